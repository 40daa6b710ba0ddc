# The sanitizers' presets build no programs. clang-tidy sees these files where the programs do.
add_library(edit_lines STATIC ../../apps/cli/edit_line.c ../../apps/common/errors.c)
target_include_directories(edit_lines PUBLIC ../../apps)
target_link_libraries(edit_lines PUBLIC farwood_io)
set_target_properties(edit_lines PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_library(fuzz_targets STATIC fuzz.c files.c models.c edits.c messages.c stored_entities.c)
target_link_libraries(fuzz_targets PUBLIC edit_lines test_support model_fixture farwood_net
                                          PkgConfig::sodium PkgConfig::zstd)
target_link_options(fuzz_targets INTERFACE LINKER:--wrap=fw_world_spawn)
farwood_test(fuzz LIBRARIES fuzz_targets)

# Elsewhere it is only compiled, so that it cannot rot.
add_library(fuzz_entry OBJECT libfuzzer.c)
target_link_libraries(fuzz_entry PUBLIC fuzz_targets)
if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
    add_executable(fuzzer)
    target_link_libraries(fuzzer PRIVATE fuzz_entry)
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
