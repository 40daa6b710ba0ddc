# Each release's examples, which must keep compiling as they are. Never edit them.
file(GLOB frozen CONFIGURE_DEPENDS */*.c */skirmish/*.c)
find_package(raylib 5.5 QUIET)
if(NOT raylib_FOUND)
    list(FILTER frozen EXCLUDE REGEX "/raylib_[a-z]+.c$")
endif()
add_library(frozen_examples OBJECT ${frozen})
target_link_libraries(frozen_examples PRIVATE farwood::farwood PkgConfig::sdl2 PkgConfig::epoxy
                                              $<TARGET_NAME_IF_EXISTS:raylib>)
target_compile_options(frozen_examples PRIVATE -O0 -Werror -Wno-missing-field-initializers)

add_test(NAME symbols COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check-symbols" $<TARGET_FILE:farwood>
                              $<TARGET_FILE:farwood_gl> $<TARGET_FILE:farwood_io>
                              $<TARGET_FILE:farwood_store> $<TARGET_FILE:farwood_net>)
add_test(NAME layers COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check-layers")
