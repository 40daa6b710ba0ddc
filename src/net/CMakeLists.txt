find_package(PkgConfig REQUIRED)
pkg_check_modules(enet REQUIRED IMPORTED_TARGET libenet>=1.3.12)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET GLOBAL libsodium>=1.0.13)
pkg_check_modules(net_zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)

file(GLOB net_sources CONFIGURE_DEPENDS *.c)
farwood_library(farwood_net net ${net_sources})
target_link_libraries(farwood_net PUBLIC farwood
                                  PRIVATE PkgConfig::enet PkgConfig::sodium PkgConfig::net_zstd)
