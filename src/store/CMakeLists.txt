find_package(PkgConfig REQUIRED)
pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET GLOBAL sqlite3>=3.31)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)

file(GLOB store_sources CONFIGURE_DEPENDS *.c)
farwood_library(farwood_store store ${store_sources})
target_link_libraries(farwood_store PUBLIC farwood PRIVATE PkgConfig::sqlite PkgConfig::zstd)
