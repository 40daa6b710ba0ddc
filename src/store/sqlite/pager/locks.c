#include "store/sqlite/pager/locks.h"

#include "os/process.h"

/* SQLite's own writers lock this byte, and its readers lock some of the bytes after it. */
#define SQLITE_RESERVED_BYTE ((uint64_t)0x40000001)
#define SQLITE_SHARED_BYTES 510

#define GATE_BYTE ((uint64_t)1 << 40)
#define TURN_BYTE (GATE_BYTE + 2)
#define FIRST_WRITER_BYTE ((uint64_t)2 << 40)
#define FIRST_SSLEEPSHOT_BYTE ((uint64_t)3 << 40)

enum { LONGEST_WAIT_US = 30000000, SHORTEST_SLEEP_US = 20, LONGEST_SLEEP_US = 2000 };

fwi_os_code fwi_lock_writer(fwi_os_file handle, long *out_holder)
{
    /* The system does not tell who holds such a lock, so its length is the process id. */
    const fwi_os_code code =
        fwi_os_lock(handle, FWI_OS_EXCLUSIVE, FIRST_WRITER_BYTE, fwi_os_process_id());
    *out_holder = code ? (long)fwi_os_find_lock(handle, FIRST_WRITER_BYTE, 1) : 0;
    return code ? code : fwi_os_lock(handle, FWI_OS_EXCLUSIVE, SQLITE_RESERVED_BYTE, 1);
}

bool fwi_is_locked_by_sqlite(fwi_os_file handle)
{
    return fwi_os_find_lock(handle, SQLITE_RESERVED_BYTE + 1, SQLITE_SHARED_BYTES) != 0;
}

static fwi_os_code wait_for(fwi_os_file handle, fwi_os_lock_mode mode, uint64_t byte)
{
    for (uint32_t waited = 0, interval = SHORTEST_SLEEP_US;; waited += interval) {
        const fwi_os_code code = fwi_os_lock(handle, mode, byte, 1);
        if (code != FWI_OS_BUSY || waited > LONGEST_WAIT_US)
            return code;
        interval = 2 * interval < LONGEST_SLEEP_US ? 2 * interval : LONGEST_SLEEP_US;
        fwi_os_sleep(interval);
    }
}

/* Whoever waits for the turn holds the gate, so readers and commits cannot starve each other. */
fwi_os_code fwi_lock_turn(fwi_os_file handle, bool exclusive)
{
    const fwi_os_lock_mode mode = exclusive ? FWI_OS_EXCLUSIVE : FWI_OS_SHARED;
    fwi_os_code code = wait_for(handle, mode, GATE_BYTE);
    if (code)
        return code;
    code = wait_for(handle, mode, TURN_BYTE);
    fwi_os_unlock(handle, GATE_BYTE, 1);
    return code;
}

void fwi_unlock_turn(fwi_os_file handle)
{
    fwi_os_unlock(handle, TURN_BYTE, 1);
}

fwi_os_code fwi_lock_snapshot(fwi_os_file handle, uint32_t stamp)
{
    return fwi_os_lock(handle, FWI_OS_SHARED, FIRST_SSLEEPSHOT_BYTE + stamp, 1);
}

bool fwi_snapshot_is_locked(fwi_os_file handle, uint32_t stamp)
{
    return fwi_os_find_lock(handle, FIRST_SSLEEPSHOT_BYTE + stamp, 1) != 0;
}
