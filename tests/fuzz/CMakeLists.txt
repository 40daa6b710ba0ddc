add_library(fuzz_targets STATIC fuzz.c files.c edits.c messages.c ../../apps/edit_line.c
                                ../../apps/common/support.c)
target_include_directories(fuzz_targets PRIVATE ../../apps)
target_link_libraries(fuzz_targets PUBLIC test_support io_fixture farwood_net PkgConfig::sodium
                                          PkgConfig::net_zstd)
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
