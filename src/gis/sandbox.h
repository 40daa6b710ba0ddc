/*
 * A thread on which the kernel refuses sockets, new programs and the opening of files for writing.
 * A raster can name other datasets, and libraries such as netCDF's fetch those by their own means,
 * which no option of GDAL's reaches.
 */
#ifndef FWI_SANDBOX_H
#define FWI_SANDBOX_H

#include <farwood/base.h>

/* False on a system without seccomp filters, such as an emulator. */
bool fwi_sandbox_is_available(void);

/*
 * Runs `job` on such a thread, or on this one if there can be none, and waits for it. Meanwhile
 * `*logger` is a stand-in whose warnings reach the real one afterwards, on this thread. False if
 * resources ran out before the job could start.
 */
bool fwi_sandbox_run(void (*job)(void *user), void *user, fw_logger *logger);

#endif
