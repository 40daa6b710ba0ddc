# Turns a program's --help into its man page. Included, it defines farwood_man_page(); as a script it
# does the work.

if(NOT CMAKE_SCRIPT_MODE_FILE)
    function(farwood_man_page target name summary)
        set(page "${PROJECT_BINARY_DIR}/${name}.1")
        add_custom_command(
            OUTPUT "${page}"
            COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:${target}>" "-DNAME=${name}"
                    "-DSUMMARY=${summary}" "-DVERSION=${PROJECT_VERSION}" "-DOUTPUT=${page}"
                    -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
            DEPENDS ${target} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
            VERBATIM)
        add_custom_target(${target}_man ALL DEPENDS "${page}")
        install(FILES "${page}" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
    endfunction()
    return()
endif()

function(read_help out)
    execute_process(COMMAND "${PROGRAM}" ${ARGN} --help OUTPUT_VARIABLE text
                    COMMAND_ERROR_IS_FATAL ANY)
    set(${out} "${text}" PARENT_SCOPE)
endfunction()

function(add_verbatim text)
    string(REPLACE "\\" "\\e" text "${text}")
    string(REPLACE "-" "\\-" text "${text}")
    string(REGEX REPLACE "\n([.'])" "\n\\\\&\\1" text "${text}")
    set(page "${page}.nf\n${text}.fi\n" PARENT_SCOPE)
endfunction()

string(TOUPPER "${NAME}" title)
set(page ".TH ${title} 1 \"\" \"Farwood ${VERSION}\"\n.SH NAME\n${NAME} \\- ${SUMMARY}\n")
string(APPEND page ".SH DESCRIPTION\n")
read_help(overview)
add_verbatim("${overview}")

# Each command's help repeats what the overview says of them all.
string(REGEX MATCH "\nWORLD is .*\n  --help[^\n]*\n" common "${overview}")
string(REGEX MATCHALL "\n  [a-z]+ " commands "${overview}")
foreach(command IN LISTS commands)
    string(STRIP "${command}" command)
    read_help(help ${command})
    string(REPLACE "${common}" "" help "${help}")
    string(APPEND page ".SS ${NAME} ${command}\n")
    add_verbatim("${help}")
endforeach()

string(APPEND page ".SH EXIT STATUS\n0 when done, 1 for bad input or a failure, and 2 for wrong usage.\n"
                   ".SH SEE ALSO\nThe manual, in share/doc/farwood under the same prefix.\n")
file(WRITE "${OUTPUT}" "${page}")
