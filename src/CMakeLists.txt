# Declares one of Farwood's libraries, with the alias farwood::ALIAS.
function(farwood_library target alias)
    add_library(${target} ${ARGN})
    add_library(farwood::${alias} ALIAS ${target})
    target_include_directories(${target} PUBLIC "${PROJECT_SOURCE_DIR}/include"
                                         PRIVATE "${PROJECT_SOURCE_DIR}/src")
    farwood_strict(${target})
endfunction()

file(GLOB core_sources CONFIGURE_DEPENDS base/*.c texture/*.c model/*.c world/*.c world/*/*.c
                                         mesh/*.c view/*.c codec/*.c)
farwood_library(farwood farwood ${core_sources})
target_link_libraries(farwood PRIVATE Threads::Threads)
if(UNIX)
    target_link_libraries(farwood PUBLIC m)
endif()

# Kernels are compiled twice: above as portable C, and here for the processor's vector unit.
file(GLOB kernel_sources CONFIGURE_DEPENDS */*_kernel.c)
add_library(farwood_simd OBJECT ${kernel_sources})
target_include_directories(farwood_simd PRIVATE "${PROJECT_SOURCE_DIR}/include" .)
target_compile_definitions(farwood_simd PRIVATE FWI_SIMD_BUILD)
set_target_properties(farwood_simd PROPERTIES POSITION_INDEPENDENT_CODE ON)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$" AND NOT MSVC)
    target_compile_options(farwood_simd PRIVATE -mavx2 -mbmi -mbmi2 -mlzcnt) # all with BMI2 have LZCNT
endif()
farwood_strict(farwood_simd)
target_sources(farwood PRIVATE $<TARGET_OBJECTS:farwood_simd>)

if(FARWOOD_GL)
    add_subdirectory(gl)
endif()
if(FARWOOD_IO)
    add_subdirectory(io)
endif()
if(FARWOOD_STORE)
    add_subdirectory(store)
endif()
if(FARWOOD_NET)
    add_subdirectory(net)
endif()
