# Someone else's project. With FARWOOD_URL it fetches the source, and else it finds the package.
cmake_minimum_required(VERSION 3.21)
project(outsider LANGUAGES C CXX)

add_executable(outsider outsider.c headers.cpp)
set_target_properties(outsider PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF CXX_STANDARD 17
                                          CXX_EXTENSIONS OFF NO_SYSTEM_FROM_IMPORTED ON)
target_compile_options(outsider PRIVATE -Wall -Wextra -Wpedantic -Werror)

if(FARWOOD_URL)
    include(FetchContent)
    set(FARWOOD_STORE ON)
    FetchContent_Declare(farwood GIT_REPOSITORY "${FARWOOD_URL}" GIT_TAG main)
    FetchContent_MakeAvailable(farwood)
    target_link_libraries(outsider PRIVATE farwood::farwood farwood::store)
else()
    find_package(farwood 2.0 REQUIRED COMPONENTS gl io store net)
    target_link_libraries(outsider PRIVATE farwood::farwood farwood::gl farwood::io farwood::store
                                           farwood::net)
    target_compile_definitions(outsider PRIVATE WITH_ALL)
endif()
