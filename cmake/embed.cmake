# Turns files into C arrays that end in a 0. Included, it defines farwood_embed().
# As a script it does the work.

if(CMAKE_SCRIPT_MODE_FILE)
    file(READ "${INPUT}" bytes HEX)
    string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
    file(WRITE "${OUTPUT}" "static const char ${NAME}[] = {${bytes}0};\n")
    return()
endif()

# For each file such as sky.glsl, the target can include "sky.glsl.h" to get `sky_glsl`.
function(farwood_embed target)
    set(folder "${PROJECT_BINARY_DIR}/embedded/${target}")
    foreach(file IN LISTS ARGN)
        get_filename_component(input "${file}" ABSOLUTE)
        get_filename_component(name "${file}" NAME)
        string(MAKE_C_IDENTIFIER "${name}" identifier)
        add_custom_command(
            OUTPUT "${folder}/${name}.h"
            COMMAND "${CMAKE_COMMAND}" "-DINPUT=${input}" "-DOUTPUT=${folder}/${name}.h"
                    "-DNAME=${identifier}" -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
            DEPENDS "${input}" "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
            VERBATIM)
        target_sources(${target} PRIVATE "${folder}/${name}.h")
    endforeach()
    target_include_directories(${target} PRIVATE "${folder}")
endfunction()
