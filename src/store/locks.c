#include "store/locks.h"

#include <errno.h>
#include <fcntl.h>
#include <time.h>
#include <unistd.h>

_Static_assert(sizeof(off_t) >= 8, "the locks lie beyond 4 GB");

/* SQLite's own: a writer locks the first of these, and a reader some of the rest. */
#define SQLITE_RESERVED_BYTE ((off_t)0x40000001)
#define SQLITE_SHARED_BYTES 510

#define GATE_BYTE ((off_t)1 << 40)
#define TURN_BYTE (GATE_BYTE + 2)
#define FIRST_WRITER_BYTE ((off_t)2 << 40)
#define FIRST_SNAPSHOT_BYTE ((off_t)3 << 40)

enum { LONGEST_WAIT_US = 30000000, SHORTEST_NAP_US = 20, LONGEST_NAP_US = 2000 };

static int set_lock(int descriptor, short type, off_t start, off_t length)
{
    struct flock lock = {.l_type = type, .l_whence = SEEK_SET, .l_start = start, .l_len = length};
    if (fcntl(descriptor, F_OFD_SETLK, &lock) == 0)
        return 0;
    return errno == EAGAIN || errno == EACCES ? EBUSY : errno;
}

/* The length of a lock that another holds there, or 0. */
static off_t length_of_lock(int descriptor, off_t start, off_t length)
{
    struct flock lock = {
        .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = start, .l_len = length};
    return fcntl(descriptor, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK ? lock.l_len : 0;
}

int fwi_lock_writer(int descriptor, long *out_holder)
{
    /* Such a lock has no process id, so its length tells that. */
    const int code = set_lock(descriptor, F_WRLCK, FIRST_WRITER_BYTE, getpid());
    *out_holder = code ? (long)length_of_lock(descriptor, FIRST_WRITER_BYTE, 1) : 0;
    return code ? code : set_lock(descriptor, F_WRLCK, SQLITE_RESERVED_BYTE, 1);
}

bool fwi_is_locked_by_sqlite(int descriptor)
{
    return length_of_lock(descriptor, SQLITE_RESERVED_BYTE + 1, SQLITE_SHARED_BYTES) != 0;
}

static int wait_for(int descriptor, short type, off_t byte)
{
    for (long waited = 0, nap = SHORTEST_NAP_US;; waited += nap) {
        const int code = set_lock(descriptor, type, byte, 1);
        if (code != EBUSY || waited > LONGEST_WAIT_US)
            return code;
        nap = 2 * nap < LONGEST_NAP_US ? 2 * nap : LONGEST_NAP_US;
        (void)nanosleep(&(struct timespec){.tv_nsec = nap * 1000}, NULL);
    }
}

/* Whoever waits for the turn holds the gate, so the other side cannot take one turn after another.
 */
int fwi_lock_turn(int descriptor, bool exclusive)
{
    const short type = exclusive ? F_WRLCK : F_RDLCK;
    int code = wait_for(descriptor, type, GATE_BYTE);
    if (code)
        return code;
    code = wait_for(descriptor, type, TURN_BYTE);
    (void)set_lock(descriptor, F_UNLCK, GATE_BYTE, 1);
    return code;
}

void fwi_unlock_turn(int descriptor)
{
    (void)set_lock(descriptor, F_UNLCK, TURN_BYTE, 1);
}

int fwi_lock_snapshot(int descriptor, uint32_t stamp)
{
    return set_lock(descriptor, F_RDLCK, FIRST_SNAPSHOT_BYTE + stamp, 1);
}

bool fwi_snapshot_is_locked(int descriptor, uint32_t stamp)
{
    return length_of_lock(descriptor, FIRST_SNAPSHOT_BYTE + stamp, 1) != 0;
}

void fwi_unlock_all(int descriptor)
{
    (void)set_lock(descriptor, F_UNLCK, 0, 0);
}
