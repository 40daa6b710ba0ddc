/*
 * The locks on a save. They belong to an open file description, and not to a name or a process.
 * So they hold under every name of the file, and whatever else the process opens and closes.
 *
 * Calls that return an int give 0 or an errno value.
 */
#ifndef FWI_LOCKS_H
#define FWI_LOCKS_H

#include <farwood/base.h>

/* Makes this the one writer. EBUSY if another is; `*out_holder` is then its process, or 0. */
int fwi_lock_writer(int descriptor, long *out_holder);

/* Whether a program has the file open through SQLite's own locks, as release 1 does. */
bool fwi_is_locked_by_sqlite(int descriptor);

/* Readers share a turn, and a commit has one alone. EBUSY after waiting too long. */
int fwi_lock_turn(int descriptor, bool exclusive);
void fwi_unlock_turn(int descriptor);

/* Tells the writer that a reader needs the state with that stamp. */
int fwi_lock_snapshot(int descriptor, uint32_t stamp);
bool fwi_snapshot_is_locked(int descriptor, uint32_t stamp);

/* Closing is not enough, since a forked child may share the description. */
void fwi_unlock_all(int descriptor);

#endif
