# Kernels are compiled twice: with the rest as portable C, and here for the processor's vector unit.
file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS *_kernel.c)
add_library(farwood_simd OBJECT ${kernel_sources})
farwood_compile(farwood_simd)
target_compile_definitions(farwood_simd PRIVATE FWI_SIMD_BUILD)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$" AND NOT MSVC)
    target_compile_options(farwood_simd PRIVATE -mavx2 -mbmi -mbmi2 -mlzcnt)
    if(WIN32 AND CMAKE_C_COMPILER_ID STREQUAL "GNU") # it cannot align its stack for AVX there
        target_compile_options(farwood_simd PRIVATE -Wa,-muse-unaligned-vector-move)
    endif()
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS base/*.c assets/*.c gen/*.c world/*.c light/*.c
                                            motion/*.c sim/*.c mesh/*.c view/*.c codec/*.c)
farwood_library(farwood farwood "${PROJECT_DESCRIPTION}" SOURCES ${sources}
                OBJECTS $<TARGET_OBJECTS:farwood_simd> PACKAGES Threads FLAGS "-lm -pthread")

# The core touches no file. Each library that does takes its own hidden copy of these objects.
if(FARWOOD_IO OR FARWOOD_STORE OR FARWOOD_NET)
    add_library(farwood_os OBJECT os/atomic_file.c os/path.c os/posix.c)
    farwood_compile(farwood_os)
endif()

foreach(folder gl io store net)
    string(TOUPPER ${folder} option)
    if(FARWOOD_${option})
        add_subdirectory(${folder})
    endif()
endforeach()
