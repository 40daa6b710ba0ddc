# Installs what belongs to no one library, and describes the .deb and the tarball.
include(CMakePackageConfigHelpers)

install(DIRECTORY include/farwood TYPE INCLUDE)
install(FILES LICENSE README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

# A new major version may have upgrade steps, so a project that asks for an older one must opt in.
write_basic_package_version_file(farwood-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/farwood-config.cmake "${PROJECT_BINARY_DIR}/farwood-config-version.cmake"
        DESTINATION "${FARWOOD_PACKAGE_DIR}")

if(FARWOOD_APPS)
    install(TARGETS farwood_program farwood_server)
    if(NOT CMAKE_CROSSCOMPILING)
        farwood_man_page(farwood_program farwood "explore, draw, query and edit outdoor worlds")
        farwood_man_page(farwood_server farwood-server "share a world between players")
    endif()
endif()

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ)
    find_program(FARWOOD_DPKG dpkg-shlibdeps)
    if(FARWOOD_DPKG)
        list(APPEND CPACK_GENERATOR DEB)
    endif()
    set(CPACK_PACKAGE_CONTACT "The Farwood authors")
    set(CPACK_PACKAGE_VENDOR "The Farwood authors")
    set(CPACK_STRIP_FILES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    # To link the static libraries beyond the core.
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS "pkg-config, libepoxy-dev, libcglm-dev, libicu-dev, \
libpng-dev, libstb-dev, zlib1g-dev, libdraco-dev, libmeshoptimizer-dev, \
libsqlite3-dev, libzstd-dev, libenet-dev, libsodium-dev")
    if(FARWOOD_APPS) # what is loaded at run time, which dpkg-shlibdeps cannot see
        set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl1, libgl1, libopengl0")
        set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libgl1-mesa-dri, fonts-dejavu-core, gdal-bin")
    endif()
    include(CPack)
endif()
