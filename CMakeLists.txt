cmake_minimum_required(VERSION 3.21)
file(STRINGS include/farwood/base.h version REGEX "^#define FW_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(farwood VERSION ${version} DESCRIPTION "Outdoor worlds that reach the horizon" LANGUAGES C)

# Within another project, only the core is built unless more is asked for.
option(FARWOOD_GL "Build the OpenGL renderer (libepoxy, cglm)" ${PROJECT_IS_TOP_LEVEL})
option(FARWOOD_IO "Build the file readers (ICU, GDAL, libpng, stb, tinygltf, Draco, meshoptimizer)"
       ${PROJECT_IS_TOP_LEVEL})
option(FARWOOD_STORE "Build saves (SQLite, zstd)" ${PROJECT_IS_TOP_LEVEL})
option(FARWOOD_NET "Build the server and the client (ENet, zstd, libsodium)" ${PROJECT_IS_TOP_LEVEL})
option(FARWOOD_APPS "Build the programs (SDL2, Dear ImGui, cJSON, EGL)" ${PROJECT_IS_TOP_LEVEL})
option(FARWOOD_TESTS "Build the tests (cmocka)" ${PROJECT_IS_TOP_LEVEL})
option(FARWOOD_INSTALL "Install what is built" ${PROJECT_IS_TOP_LEVEL})
option(FARWOOD_WERROR "Treat warnings in the product's source as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    add_compile_definitions(_GNU_SOURCE)
endif()

# A fused multiply-add would change a world's bits. The other two flags change no result: they let
# loops with square roots and comparisons vectorise.
if(MSVC)
    add_compile_options(/fp:precise /utf-8 $<$<COMPILE_LANG_AND_ID:C,MSVC>:/experimental:c11atomics>)
    set(CMAKE_WINDOWS_EXPORT_ALL_SYMBOLS ON)
else()
    add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math -Wall -Wextra)
endif()

function(farwood_strict target)
    if(NOT MSVC)
        target_compile_options(${target} PRIVATE -Wconversion -Wshadow -Wvla
                                                 $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes>
                                                 $<$<BOOL:${FARWOOD_WERROR}>:-Werror>)
    endif()
    if(MINGW) # its isfinite() narrows in a branch that is never taken
        target_compile_options(${target} PRIVATE -Wno-float-conversion)
    endif()
endfunction()

include(cmake/embed.cmake)
include(cmake/library.cmake)
include(cmake/man.cmake)
find_package(Threads REQUIRED)

if(FARWOOD_IO)
    enable_language(CXX) # only for the files that call tinygltf and Dear ImGui
endif()
add_subdirectory(src)
if(FARWOOD_APPS)
    if(NOT FARWOOD_GL OR NOT FARWOOD_IO OR NOT FARWOOD_STORE OR NOT FARWOOD_NET)
        message(FATAL_ERROR "FARWOOD_APPS needs FARWOOD_GL, _IO, _STORE and _NET")
    endif()
    add_subdirectory(apps)
    add_subdirectory(bench)
    add_subdirectory(examples)
endif()
if(FARWOOD_INSTALL)
    include(cmake/package.cmake)
endif()
if(FARWOOD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
