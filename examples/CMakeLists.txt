add_executable(example_fly fly.c)
target_link_libraries(example_fly PRIVATE farwood::gl farwood::io PkgConfig::sdl2 PkgConfig::epoxy)
farwood_strict(example_fly)
