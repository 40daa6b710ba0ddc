file(GLOB sources CONFIGURE_DEPENDS *.c)
file(GLOB presets CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/worlds/*.ini")
farwood_library(farwood_io io "World files, heightmaps and models for Farwood" SOURCES ${sources}
                MODULES assimp:assimp icu:icu-i18n icuuc:icu-uc
                        libtiff:libtiff-4>=4.1 libpng:libpng>=1.6 zlib:zlib
                PACKAGES meshoptimizer FLAGS -lmeshoptimizer)
farwood_embed(farwood_io ${presets})

# Only the headers: png_codec.c says why.
find_package(PkgConfig REQUIRED)
pkg_check_modules(stb REQUIRED stb)
target_include_directories(farwood_io SYSTEM PRIVATE ${stb_INCLUDE_DIRS})
