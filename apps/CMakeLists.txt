find_package(PkgConfig REQUIRED)
pkg_check_modules(sdl2 REQUIRED IMPORTED_TARGET GLOBAL sdl2)
pkg_check_modules(cjson REQUIRED IMPORTED_TARGET GLOBAL libcjson)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET GLOBAL imgui)

# What both programs need. It has no GL and no SDL.
file(GLOB common_sources CONFIGURE_DEPENDS common/*.c)
add_library(farwood_common STATIC ${common_sources})
target_include_directories(farwood_common PUBLIC . "${PROJECT_SOURCE_DIR}/src") # for os/
target_link_libraries(farwood_common PUBLIC farwood_io farwood_store farwood_net PkgConfig::cjson)
farwood_strict(farwood_common)

# What the program, its benchmarks and the tests need to put a world on a picture.
file(GLOB render_sources CONFIGURE_DEPENDS render/*.c)
add_library(farwood_render STATIC ${render_sources})
target_link_libraries(farwood_render PUBLIC farwood_common farwood_gl PkgConfig::epoxy)
farwood_embed(farwood_render render/person.glb)
farwood_strict(farwood_render)

# A library, so that tests can step the viewer frame by frame.
file(GLOB viewer_sources CONFIGURE_DEPENDS viewer/*.c viewer/*.cpp)
add_library(farwood_viewer STATIC ${viewer_sources})
target_link_libraries(farwood_viewer PUBLIC farwood_render PkgConfig::sdl2
                                     PRIVATE PkgConfig::imgui ${CMAKE_DL_LIBS})
target_include_directories(farwood_viewer PRIVATE "${PROJECT_SOURCE_DIR}/src") # to read .ini text
farwood_embed(farwood_viewer viewer/outline.vert.glsl)
farwood_strict(farwood_viewer)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS cli/*.c)
add_executable(farwood_program ${sources})
set_target_properties(farwood_program PROPERTIES OUTPUT_NAME farwood
                                                 RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_link_libraries(farwood_program PRIVATE farwood_viewer farwood_bench PkgConfig::libpng)
farwood_strict(farwood_program)

file(GLOB server_sources CONFIGURE_DEPENDS server/*.c)
add_executable(farwood_server ${server_sources})
set_target_properties(farwood_server PROPERTIES OUTPUT_NAME farwood-server
                                                RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_link_libraries(farwood_server PRIVATE farwood_common)
farwood_strict(farwood_server)
