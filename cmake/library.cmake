# Declares Farwood's libraries, and installs each with what CMake and pkg-config need to find it.
#
# Each is always built static, since the programs and the tests reach inside it. With
# BUILD_SHARED_LIBS its objects also make a shared one, and that is what others get.
include(GNUInstallDirs)

set(FARWOOD_PACKAGE_DIR "${CMAKE_INSTALL_LIBDIR}/cmake/farwood")

function(farwood_compile target)
    target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                                         PRIVATE "${PROJECT_SOURCE_DIR}/src")
    if(BUILD_SHARED_LIBS)
        set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    endif()
    farwood_strict(${target})
endfunction()

function(farwood_install_library target name file summary)
    install(TARGETS ${target} EXPORT farwood-${name} INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
    install(EXPORT farwood-${name} NAMESPACE farwood:: FILE "library-${name}.cmake"
            DESTINATION "${FARWOOD_PACKAGE_DIR}")

    # Only a static library leaves its dependencies to whoever links it.
    set(requires "")
    set(flags "")
    set(finds "")
    if(NOT name STREQUAL "farwood")
        set(requires "farwood = ${PROJECT_VERSION}")
    endif()
    if(NOT BUILD_SHARED_LIBS)
        set(flags "${library_FLAGS}")
        foreach(need IN LISTS library_MODULES)
            string(REPLACE ":" " " arguments "${need}")
            string(APPEND finds "farwood_find_module(${arguments})\n")
            string(REGEX REPLACE "^.*:" "" module "${need}")
            string(REPLACE ">=" " >= " module "${module}")
            string(APPEND requires ", ${module}")
        endforeach()
        foreach(package IN LISTS library_PACKAGES)
            string(APPEND finds "farwood_find_package(${package})\n")
        endforeach()
    endif()
    file(CONFIGURE OUTPUT "needs-${name}.cmake" CONTENT "${finds}")
    install(FILES "${CMAKE_CURRENT_BINARY_DIR}/needs-${name}.cmake"
            DESTINATION "${FARWOOD_PACKAGE_DIR}")

    # Relative to the file itself, so that the prefix can be chosen when installing, or moved.
    file(RELATIVE_PATH headers "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig"
         "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
    string(REPLACE "_" "-" module "${file}")
    configure_file("${PROJECT_SOURCE_DIR}/cmake/library.pc.in" "${module}.pc" @ONLY)
    install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${module}.pc"
            DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()

# Declares `target`, which others link as farwood::NAME.
#   MODULES   PREFIX:MODULE for each that pkg-config finds; it becomes PkgConfig::PREFIX
#   PACKAGES  those that find_package() finds, each with a target PACKAGE::PACKAGE
#   FLAGS     what pkg-config must say to link those
function(farwood_library target name summary)
    cmake_parse_arguments(PARSE_ARGV 3 library "" "FLAGS" "SOURCES;OBJECTS;MODULES;PACKAGES")
    set(links "")
    foreach(need IN LISTS library_MODULES)
        find_package(PkgConfig REQUIRED)
        string(REPLACE ":" ";" need "${need}")
        list(POP_FRONT need prefix)
        pkg_check_modules(${prefix} REQUIRED IMPORTED_TARGET GLOBAL ${need})
        list(APPEND links PkgConfig::${prefix})
    endforeach()
    foreach(package IN LISTS library_PACKAGES)
        find_package(${package} REQUIRED)
        list(APPEND links ${package}::${package})
    endforeach()

    add_library(${target} STATIC ${library_SOURCES} ${library_OBJECTS})
    farwood_compile(${target})
    set(suffixes "static")
    if(BUILD_SHARED_LIBS)
        add_library(${target}_shared SHARED $<TARGET_OBJECTS:${target}> ${library_OBJECTS})
        add_dependencies(${target}_shared ${target})
        farwood_compile(${target}_shared)
        # Structs grow between releases, so each has its own name for the loader.
        set_target_properties(${target}_shared PROPERTIES OUTPUT_NAME ${target} LINKER_LANGUAGE C
                                                          VERSION ${PROJECT_VERSION})
        if(UNIX AND NOT APPLE)
            set_target_properties(${target}_shared PROPERTIES INSTALL_RPATH "$ORIGIN")
        endif()
        list(APPEND suffixes "_shared")
    endif()
    foreach(suffix IN LISTS suffixes)
        string(REPLACE "static" "" suffix "${suffix}")
        set(public ${target}${suffix})
        target_link_libraries(${public} PRIVATE ${links})
        if(NOT name STREQUAL "farwood")
            target_link_libraries(${public} PUBLIC farwood${suffix})
        elseif(UNIX)
            target_link_libraries(${public} PUBLIC m)
        endif()
    endforeach()
    set_target_properties(${public} PROPERTIES EXPORT_NAME ${name})
    add_library(farwood::${name} ALIAS ${public})
    if(FARWOOD_INSTALL)
        farwood_install_library(${public} ${name} ${target} "${summary}")
    endif()
endfunction()
