add_library(store_support STATIC support.c)
target_link_libraries(store_support PUBLIC test_support io_fixture farwood_store PkgConfig::sqlite)

farwood_test(saves LIBRARIES store_support LABELS threads)
farwood_test(save_faults LIBRARIES store_support)
farwood_test(old_saves LIBRARIES store_support)
target_compile_definitions(test_old_saves PRIVATE "FIXTURES=\"${CMAKE_CURRENT_SOURCE_DIR}/fixtures\"")
