add_library(store_support STATIC support.c)
target_link_libraries(store_support PUBLIC test_support io_fixture farwood_store PkgConfig::sqlite)

add_library(faulty_disk OBJECT disk.c)
target_link_libraries(faulty_disk PUBLIC store_support)
target_link_options(faulty_disk PUBLIC "LINKER:--wrap=pwrite,--wrap=ftruncate,--wrap=fdatasync")

farwood_test(saves LIBRARIES store_support LABELS threads)
farwood_test(save_damage LIBRARIES store_support)
farwood_test(save_faults LIBRARIES faulty_disk)
farwood_test(save_handling LIBRARIES faulty_disk)
farwood_test(careless_user LIBRARIES faulty_disk)
farwood_test(old_saves LIBRARIES faulty_disk)
target_compile_definitions(test_old_saves PRIVATE "FIXTURES=\"${CMAKE_CURRENT_SOURCE_DIR}/fixtures\"")
