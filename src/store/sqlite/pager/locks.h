/*
 * The locks on a save: one writer, a readers-writer lock called the turn, and snapshots.
 */
#ifndef FWI_LOCKS_H
#define FWI_LOCKS_H

#include "os/file.h"

/* Makes this the one writer. FWI_OS_BUSY if another is; `*out_holder` is then its process, or 0. */
fwi_os_code fwi_lock_writer(fwi_os_file handle, long *out_holder);

/* Whether a program has the file open through SQLite's own locks, as release 1 does. */
bool fwi_is_locked_by_sqlite(fwi_os_file handle);

/* Readers share the turn, and a commit holds it alone. FWI_OS_BUSY after waiting too long. */
fwi_os_code fwi_lock_turn(fwi_os_file handle, bool exclusive);
void fwi_unlock_turn(fwi_os_file handle);

/* Tells the writer that a reader needs the state with that stamp. */
fwi_os_code fwi_lock_snapshot(fwi_os_file handle, uint32_t stamp);
bool fwi_snapshot_is_locked(fwi_os_file handle, uint32_t stamp);

#endif
