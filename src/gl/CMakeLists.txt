file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
file(GLOB_RECURSE shaders CONFIGURE_DEPENDS shaders/*.glsl)
farwood_library(farwood_gl gl "Farwood's OpenGL renderer" SOURCES ${sources}
                MODULES epoxy:epoxy cglm:cglm)
farwood_embed(farwood_gl ${shaders})
