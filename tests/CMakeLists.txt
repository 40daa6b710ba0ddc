find_package(PkgConfig REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

# Builds test_NAME.c, in the calling folder, into a ctest test.
function(farwood_test name)
    cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LIBRARIES;LABELS")
    add_executable(test_${name} test_${name}.c ${test_SOURCES})
    target_include_directories(test_${name} PRIVATE "${PROJECT_SOURCE_DIR}/src"
                                                    "${PROJECT_SOURCE_DIR}/tests")
    target_link_libraries(test_${name} PRIVATE farwood PkgConfig::cmocka ${test_LIBRARIES})
    add_test(NAME ${name} COMMAND test_${name})
    set_tests_properties(${name} PROPERTIES LABELS "${test_LABELS}")
endfunction()

if(FARWOOD_IO)
    add_subdirectory(io)
endif()
