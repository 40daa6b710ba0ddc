# A thin front for CMake's presets: release, debug, asan and tsan.
PRESET ?= release
WORLD ?= continent
BUILD := build$(if $(filter-out release,$(PRESET)),-$(PRESET))

.PHONY: all program configure run game test test-release test-gltf test-fresh portability amalgamate \
    fuzz fuzzer install package bench pictures docs lint format clean

all: configure
	cmake --build --preset $(PRESET)

program: configure
	cmake --build --preset $(PRESET) --target farwood_program farwood_server

configure:
	@scripts/install-packages build
	@test -f $(BUILD)/build.ninja || cmake --preset $(PRESET)

run: program
	@if [ -n "$$DISPLAY$$WAYLAND_DISPLAY" ] || [ "$$(uname)" = Darwin ]; then \
	    $(BUILD)/farwood view "$(WORLD)"; \
	else \
	    $(BUILD)/farwood shot "$(WORLD)" -o $(BUILD)/farwood.png && \
	    echo "There is no display, so here is a picture: $(CURDIR)/$(BUILD)/farwood.png"; \
	fi

# examples/nightfall/README.md lists the ARGS.
game: configure
	cmake --build --preset $(PRESET) --target example_nightfall
	$(BUILD)/examples/nightfall $(ARGS)

# TESTS="golden noise" builds and runs only those.
TESTS ?=
test-targets = $(if $(TESTS),--target $(patsubst test_golden,golden,$(TESTS:%=test_%)))
test-filter = $(if $(TESTS),-R '^($(subst $() ,|,$(TESTS)))$$')

test: configure
	cmake --build --preset $(PRESET) $(test-targets)
	@scripts/install-packages test
	ctest --preset $(PRESET) $(test-filter)

# What is too slow for every change.
test-release:
	$(MAKE) test PRESET=asan
	$(MAKE) portability test-gltf

CORE_ONLY := -G Ninja -DFARWOOD_GL=OFF -DFARWOOD_IO=OFF -DFARWOOD_STORE=OFF -DFARWOOD_NET=OFF \
    -DFARWOOD_APPS=OFF -DFARWOOD_WERROR=ON

# The core's tests and pinned hashes, from other compilers and on other machines.
PORTS := aarch64 windows gcc-O0 gcc-O3 clang-O0 clang-O3
port-flags = $(if $(findstring -O,$1),-DCMAKE_C_COMPILER=$(subst -O, -DCMAKE_C_FLAGS_RELEASE=-O,$1), \
    --toolchain cmake/$1.cmake)

portability: $(PORTS:%=test-%) test-amalgamation-gcc test-amalgamation-clang

$(PORTS:%=test-%): test-%:
	@scripts/install-packages build
	@scripts/install-packages $(firstword $(subst -, ,$(*:gcc-%=build)))
	cmake -S . -B build-$* --no-warn-unused-cli $(CORE_ONLY) $(call port-flags,$*)
	cmake --build build-$* $(test-targets)
	$(if $(filter windows,$*),WINEDEBUG=-all WINEPREFIX="$(CURDIR)/build-$*/wine" wine wineboot)
	ctest --test-dir build-$* -j "$$(nproc)" --output-on-failure --no-tests=error $(test-filter)

amalgamate:
	@scripts/install-packages amalgamate
	scripts/amalgamate build/amalgamation

# With a host's flags, which would fuse multiplications if they could.
test-amalgamation-%: amalgamate
	@scripts/install-packages $(*:gcc=build)
	$* -O2 -march=native -Wall -Wextra -Werror -Wno-unused-function -c build/amalgamation/farwood.c \
	    -o build/amalgamation/$*.o
	$* -O1 -ffp-contract=off -Iinclude -Isrc -Itests tests/golden.c tests/support/worlds.c \
	    tests/support/wander.c tests/support/house.c build/amalgamation/$*.o -lm -pthread \
	    -o build/amalgamation/golden-$*
	build/amalgamation/golden-$*

test-gltf: program
	@scripts/install-packages gltf
	tests/export/validate $(BUILD)

test-fresh:
	@scripts/install-packages fresh
	tests/package/fresh-root build-fresh

FUZZ ?= hgt raw vox gltf obj csv world edit record description server client entities
FUZZ_SECONDS ?= 600

# What it learns, and any input that fails, stays in build-fuzz. Run targets side by side with -j.
fuzz: $(FUZZ:%=fuzz-%)

fuzz-%: fuzzer
	@mkdir -p build-fuzz/corpus/$*
	FUZZ_TARGET=$* FUZZ_CORPUS="$(CURDIR)/build-fuzz/corpus/$*" build-fuzz/tests/fuzz/fuzzer \
	    -max_total_time=$(FUZZ_SECONDS) -timeout=30 -artifact_prefix="$(CURDIR)/build-fuzz/$*-" \
	    "$(CURDIR)/build-fuzz/corpus/$*"

fuzzer:
	@scripts/install-packages build
	@scripts/install-packages fuzz
	@test -f build-fuzz/build.ninja || cmake --preset fuzz
	cmake --build --preset fuzz

install: all
	cmake --install $(BUILD) $(if $(PREFIX),--prefix "$(PREFIX)")

# A tarball, and on Debian a .deb, in the build folder. Configuring again finds dpkg's tools.
package:
	@scripts/install-packages build
	@scripts/install-packages package
	cmake --preset $(PRESET)
	cmake --build --preset $(PRESET) --target package

bench: program
	@$(BUILD)/farwood bench all

# The README's.
pictures: program
	@scripts/install-packages pictures
	scripts/draw-pictures $(BUILD)/farwood docs/pictures

docs:
	scripts/write-reference > docs/reference/api.md
	scripts/draw-chart > docs/pictures/speed.svg

# raylib's examples can be analysed only where it was found.
SOURCES = $(shell find include src apps bench examples tests -name '*.[ch]' -o -name '*.cpp')
UNBUILT = $(if $(wildcard $(BUILD)/examples/raylib_gl),,examples/raylib_%)

lint: all
	@scripts/install-packages lint
	@clang-format --dry-run --Werror $(SOURCES)
	@printf '%s\n' $(filter-out $(UNBUILT),$(filter %.c %.cpp,$(SOURCES))) | \
	    xargs -n 1 -P "$$(nproc)" clang-tidy --quiet -p $(BUILD)

format:
	@scripts/install-packages lint
	@clang-format -i $(SOURCES)

clean:
	rm -rf build build-*
