function(farwood_example name source)
    add_executable(example_${name} ${source})
    target_link_libraries(example_${name} PRIVATE ${ARGN})
    set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
    farwood_strict(example_${name})
endfunction()

farwood_example(walk walk.c farwood::gl farwood::io PkgConfig::sdl2 PkgConfig::epoxy)
farwood_example(custom custom.c farwood::farwood)
farwood_example(headless headless.c farwood::farwood)

add_library(skirmish_rules STATIC skirmish/game.c skirmish/level.c)
target_include_directories(skirmish_rules INTERFACE .)
target_compile_definitions(skirmish_rules
                           INTERFACE "LEVEL=\"${CMAKE_CURRENT_SOURCE_DIR}/skirmish/island.level\"")
target_link_libraries(skirmish_rules PUBLIC farwood::io farwood::store)
farwood_strict(skirmish_rules)
farwood_example(skirmish "skirmish/main.c;skirmish/draw.c" skirmish_rules farwood::gl PkgConfig::sdl2
                PkgConfig::epoxy)

find_package(raylib 5.5 QUIET)
if(raylib_FOUND)
    farwood_example(raylib_gl raylib_gl.c farwood::gl farwood::io raylib)
    farwood_example(raylib_meshes raylib_meshes.c farwood::farwood raylib)
endif()
