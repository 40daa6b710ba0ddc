find_package(PkgConfig REQUIRED)
pkg_check_modules(sdl2 REQUIRED IMPORTED_TARGET GLOBAL sdl2)
pkg_check_modules(cjson REQUIRED IMPORTED_TARGET GLOBAL libcjson)
pkg_check_modules(stb REQUIRED stb)

# What the program, its benchmarks and the tests need to put a world on a picture.
file(GLOB stage_sources CONFIGURE_DEPENDS stage/*.c)
add_library(farwood_stage STATIC ${stage_sources})
target_include_directories(farwood_stage PUBLIC .)
target_link_libraries(farwood_stage PUBLIC farwood_gl farwood_io farwood_store PkgConfig::epoxy)
farwood_strict(farwood_stage)

file(GLOB sources CONFIGURE_DEPENDS *.c viewer/*.c)
add_executable(farwood_program ${sources})
set_target_properties(farwood_program PROPERTIES OUTPUT_NAME farwood
                                                 RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_include_directories(farwood_program SYSTEM PRIVATE ${stb_INCLUDE_DIRS})
target_link_libraries(farwood_program PRIVATE farwood_stage farwood_bench PkgConfig::sdl2
                                              PkgConfig::cjson)
farwood_embed(farwood_program viewer/figure.vert.glsl)
farwood_strict(farwood_program)
