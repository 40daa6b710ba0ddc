find_package(PkgConfig REQUIRED)
pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET GLOBAL epoxy)
pkg_check_modules(cglm REQUIRED IMPORTED_TARGET GLOBAL cglm)

file(GLOB sources CONFIGURE_DEPENDS *.c)
file(GLOB shaders CONFIGURE_DEPENDS shaders/*.glsl)
farwood_library(farwood_gl gl ${sources})
farwood_embed(farwood_gl ${shaders})
target_link_libraries(farwood_gl PUBLIC farwood PRIVATE PkgConfig::epoxy PkgConfig::cglm)
