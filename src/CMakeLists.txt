# Declares one of Farwood's libraries, with the alias farwood::ALIAS.
function(farwood_library target alias)
    add_library(${target} ${ARGN})
    add_library(farwood::${alias} ALIAS ${target})
    target_include_directories(${target} PUBLIC "${PROJECT_SOURCE_DIR}/include"
                                         PRIVATE "${PROJECT_SOURCE_DIR}/src")
    farwood_strict(${target})
endfunction()

file(GLOB core_sources CONFIGURE_DEPENDS base/*.c world/*.c mesh/*.c view/*.c)
farwood_library(farwood farwood ${core_sources})
target_link_libraries(farwood PRIVATE Threads::Threads)
if(UNIX)
    target_link_libraries(farwood PUBLIC m)
endif()

if(FARWOOD_GL)
    add_subdirectory(gl)
endif()
if(FARWOOD_IO)
    add_subdirectory(io)
endif()
