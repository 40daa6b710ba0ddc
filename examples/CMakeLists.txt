function(farwood_example name)
    add_executable(example_${name} ${name}.c)
    target_link_libraries(example_${name} PRIVATE ${ARGN})
    farwood_strict(example_${name})
endfunction()

farwood_example(walk farwood::gl farwood::io PkgConfig::sdl2 PkgConfig::epoxy)
farwood_example(custom farwood::farwood)
farwood_example(headless farwood::farwood)
