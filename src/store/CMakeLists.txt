file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
farwood_library(farwood_store store "Farwood's saves" SOURCES ${sources}
                OBJECTS $<TARGET_OBJECTS:farwood_os>
                MODULES sqlite:sqlite3>=3.31 zstd:libzstd)
