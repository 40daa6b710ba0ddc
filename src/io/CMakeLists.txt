file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp ../gis/*.c)
file(GLOB presets CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/worlds/*.ini")
farwood_library(farwood_io io "World files, heightmaps and models for Farwood" SOURCES ${sources}
                OBJECTS $<TARGET_OBJECTS:farwood_os>
                MODULES icu:icu-i18n icuuc:icu-uc libpng:libpng>=1.6 zlib:zlib draco:draco
                PACKAGES meshoptimizer FLAGS "-lmeshoptimizer -lstdc++")
farwood_embed(farwood_io ${presets})
set_target_properties(farwood_io PROPERTIES CXX_STANDARD 17)

# The glTF reader needs the C++ library, which a host project with only C would not link.
set(cxx_library ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER cxx_library INCLUDE REGEX "c\\+\\+")
target_link_libraries(farwood_io PRIVATE ${cxx_library})
if(BUILD_SHARED_LIBS)
    target_link_libraries(farwood_io_shared PRIVATE ${cxx_library})
endif()

# Only the headers: image_jpeg.c and gltf_file.cpp say why.
find_package(PkgConfig REQUIRED)
pkg_check_modules(stb REQUIRED stb)
pkg_check_modules(tinygltf REQUIRED tinygltf>=2.7)
pkg_check_modules(json REQUIRED nlohmann_json)
target_include_directories(farwood_io SYSTEM PRIVATE ${stb_INCLUDE_DIRS} ${tinygltf_INCLUDE_DIRS}
                                                     ${json_INCLUDE_DIRS})

# GDAL is loaded at run time, by the name that the linker would have used.
pkg_check_modules(gdal REQUIRED gdal>=3.4)
list(GET gdal_LINK_LIBRARIES 0 gdal_library)
get_filename_component(gdal_library "${gdal_library}" REALPATH)
string(REGEX MATCH "libgdal\\.so\\.[0-9]+" gdal_library "${gdal_library}")
target_include_directories(farwood_io SYSTEM PRIVATE ${gdal_INCLUDE_DIRS})
target_compile_definitions(farwood_io PRIVATE "FWI_GDAL_LIBRARY=\"${gdal_library}\"")
