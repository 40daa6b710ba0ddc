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
 * Runs `job` on a sandboxed thread and waits for it, or runs it on this thread if the system has no
 * sandbox. Warnings to `*logger` are held until the job ends, and then delivered on this thread.
 * Returns false if resources ran out before the job could start.
 */
bool fwi_sandbox_run(void (*job)(void *user), void *user, fw_logger *logger);

#endif
