# Benchmarks reach into the core for its kernels and its meshes, which the baselines share.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(farwood_bench STATIC ${sources})
target_include_directories(farwood_bench PUBLIC . PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_include_directories(farwood_bench SYSTEM PRIVATE ${stb_INCLUDE_DIRS})
target_link_libraries(farwood_bench PUBLIC farwood_render PkgConfig::cjson PRIVATE PkgConfig::cglm PkgConfig::sqlite)
farwood_embed(farwood_bench ../src/gl/shaders/common/atmosphere.glsl ../src/gl/shaders/solid.frag.glsl
              ../src/gl/shaders/block.frag.glsl cube.vert.glsl)
farwood_strict(farwood_bench)
