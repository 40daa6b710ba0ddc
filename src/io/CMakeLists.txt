file(GLOB sources CONFIGURE_DEPENDS *.c)
file(GLOB presets CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/worlds/*.ini")
farwood_library(farwood_io io "World files, heightmaps and models for Farwood" SOURCES ${sources}
                MODULES assimp:assimp icu:icu-i18n icuuc:icu-uc
                        libpng:libpng>=1.6 zlib:zlib
                PACKAGES meshoptimizer FLAGS -lmeshoptimizer)
farwood_embed(farwood_io ${presets})

# Only the headers: png_codec.c says why.
find_package(PkgConfig REQUIRED)
pkg_check_modules(stb REQUIRED stb)
target_include_directories(farwood_io SYSTEM PRIVATE ${stb_INCLUDE_DIRS})

# GDAL is loaded at run time, by the name that the linker would have used.
pkg_check_modules(gdal REQUIRED gdal>=3.4)
list(GET gdal_LINK_LIBRARIES 0 gdal_library)
get_filename_component(gdal_library "${gdal_library}" REALPATH)
string(REGEX MATCH "libgdal\\.so\\.[0-9]+" gdal_library "${gdal_library}")
target_include_directories(farwood_io SYSTEM PRIVATE ${gdal_INCLUDE_DIRS})
target_compile_definitions(farwood_io PRIVATE "FWI_GDAL_LIBRARY=\"${gdal_library}\"")
