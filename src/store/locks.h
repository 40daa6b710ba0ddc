/*
 * The locks on a save. They belong to an open file description, and not to a name or a process.
 * So they hold under every name of the file, and whatever else the process opens and closes.
 */
#ifndef FWI_LOCKS_H
#define FWI_LOCKS_H

#include "os/file.h"

/* Makes this the one writer. FWI_OS_BUSY if another is; `*out_holder` is then its process, or 0. */
fwi_os_code fwi_lock_writer(fwi_os_file handle, long *out_holder);

/* Whether a program has the file open through SQLite's own locks, as release 1 does. */
bool fwi_is_locked_by_sqlite(fwi_os_file handle);

/* Readers share a turn, and a commit has one alone. FWI_OS_BUSY after waiting too long. */
fwi_os_code fwi_lock_turn(fwi_os_file handle, bool exclusive);
void fwi_unlock_turn(fwi_os_file handle);

/* Tells the writer that a reader needs the state with that stamp. */
fwi_os_code fwi_lock_snapshot(fwi_os_file handle, uint32_t stamp);
bool fwi_snapshot_is_locked(fwi_os_file handle, uint32_t stamp);

#endif
