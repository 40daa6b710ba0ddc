pkg_check_modules(libtiff REQUIRED IMPORTED_TARGET libtiff-4)
pkg_check_modules(zlib REQUIRED IMPORTED_TARGET zlib)

add_library(io_fixture STATIC fixture.c)
target_include_directories(io_fixture PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(io_fixture PUBLIC farwood_io PkgConfig::cmocka PkgConfig::zlib)

farwood_test(world_file LIBRARIES io_fixture)
farwood_test(heightmap LIBRARIES io_fixture)
farwood_test(heightmap_world LIBRARIES io_fixture)
farwood_test(geotiff LIBRARIES io_fixture PkgConfig::libtiff)
farwood_test(png_save LIBRARIES io_fixture)
