file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
file(GLOB shaders CONFIGURE_DEPENDS shaders/*.glsl shaders/common/*.glsl)
farwood_library(farwood_gl gl "Farwood's OpenGL renderer" SOURCES ${sources}
                MODULES epoxy:epoxy cglm:cglm)

set(parts host/prelude common/atmosphere common/block_light common/top_down common/fragment
          common/clouds common/shadows common/lighting common/water common/model_light host/shade)
list(TRANSFORM parts REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/shaders/\\0.glsl")
set(host_shading "${CMAKE_CURRENT_BINARY_DIR}/host_shading.glsl")
set(join "${CMAKE_CURRENT_SOURCE_DIR}/shaders/host/join.cmake")
add_custom_command(OUTPUT "${host_shading}"
                   COMMAND "${CMAKE_COMMAND}" "-DINPUTS=${parts}" "-DOUTPUT=${host_shading}" -P "${join}"
                   DEPENDS ${parts} "${join}" VERBATIM)
farwood_embed(farwood_gl ${shaders} "${host_shading}")
