file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
farwood_library(farwood_net net "Farwood's server and client" SOURCES ${sources}
                OBJECTS $<TARGET_OBJECTS:farwood_os>
                MODULES enet:libenet>=1.3.12 sodium:libsodium>=1.0.13 zstd:libzstd)
