find_package(PkgConfig REQUIRED)
find_package(meshoptimizer CONFIG REQUIRED)
pkg_check_modules(assimp REQUIRED IMPORTED_TARGET assimp)
pkg_check_modules(inih REQUIRED IMPORTED_TARGET inih)
pkg_check_modules(libtiff REQUIRED IMPORTED_TARGET libtiff-4>=4.1)
pkg_check_modules(libpng REQUIRED IMPORTED_TARGET libpng>=1.6)
pkg_check_modules(stb REQUIRED stb)
pkg_check_modules(zlib REQUIRED IMPORTED_TARGET zlib)

file(GLOB io_sources CONFIGURE_DEPENDS *.c)
farwood_library(farwood_io io ${io_sources})
farwood_embed(farwood_io "${PROJECT_SOURCE_DIR}/worlds/blocks.ini"
                         "${PROJECT_SOURCE_DIR}/worlds/forest.ini"
                         "${PROJECT_SOURCE_DIR}/worlds/highlands.ini"
                         "${PROJECT_SOURCE_DIR}/worlds/island.ini")
target_link_libraries(farwood_io PUBLIC farwood
                                 PRIVATE PkgConfig::inih PkgConfig::libtiff PkgConfig::zlib
                                         PkgConfig::libpng PkgConfig::assimp
                                         meshoptimizer::meshoptimizer)

# Only the headers: png_codec.c says why.
target_include_directories(farwood_io SYSTEM PRIVATE ${stb_INCLUDE_DIRS})
