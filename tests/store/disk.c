#include "store/disk.h"

#include "support/test.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SECTOR = 512, MOST_WATCHED = 1 << 21, MOST_CHANGES = 1 << 13 };

static atomic_long operations, fatal_operation, syncs;
static _Atomic disk_fault armed;
static _Atomic uint64_t limit;
static atomic_bool only_pretend;
static void (*pending_call)(void);
static long operations_until_call;

/* A sector, or with no bytes a new size. */
typedef struct change {
    off_t at;
    bool has_bytes;
    uint8_t bytes[SECTOR];
} change;

static struct {
    int descriptor;
    ino_t inode;
    uint8_t synced[MOST_WATCHED];
    size_t synced_size;
    change changes[MOST_CHANGES];
    size_t change_count;
} watched;

/* NOLINTBEGIN(bugprone-reserved-identifier): these names are the linker's */
ssize_t __real_pwrite(int descriptor, const void *bytes, size_t size, off_t at);
int __real_ftruncate(int descriptor, off_t size);
int __real_fdatasync(int descriptor);

static bool is_watched(int descriptor)
{
    struct stat status;
    return watched.inode && fstat(descriptor, &status) == 0 && status.st_ino == watched.inode;
}

static void note_synced(void)
{
    const ssize_t size = pread(watched.descriptor, watched.synced, MOST_WATCHED, 0);
    assert_in_range(size, 0, MOST_WATCHED - 1);
    watched.synced_size = (size_t)size;
    watched.change_count = 0;
}

static change *note_change(off_t at)
{
    assert_true(watched.change_count < MOST_CHANGES);
    watched.changes[watched.change_count] = (change){.at = at};
    return &watched.changes[watched.change_count++];
}

static ssize_t write_through(int descriptor, const void *bytes, size_t size, off_t at)
{
    for (size_t done = 0; done + SECTOR <= size && is_watched(descriptor); done += SECTOR) {
        change *c = note_change(at + (off_t)done);
        c->has_bytes = true;
        memcpy(c->bytes, (const uint8_t *)bytes + done, SECTOR);
    }
    return __real_pwrite(descriptor, bytes, size, at);
}

static int refuse(void)
{
    if (armed == DISK_KILLS)
        (void)raise(SIGKILL);
    errno = armed == DISK_FULL ? ENOSPC : EIO;
    return -1;
}

void disk_call_after(long number, void (*call)(void))
{
    operations_until_call = number;
    pending_call = call;
}

static void count_towards_call(void)
{
    if (pending_call && --operations_until_call == 0)
        pending_call();
}

ssize_t __wrap_pwrite(int descriptor, const void *bytes, size_t size, off_t at)
{
    const long number = ++operations;
    if (number == fatal_operation &&
        write_through(descriptor, bytes, size / 2 / SECTOR * SECTOR, at) < 0)
        return -1;
    if (disk_has_failed())
        return refuse();
    struct stat status;
    if (limit && (uint64_t)at + size > limit && fstat(descriptor, &status) == 0 &&
        at + (off_t)size > status.st_size) {
        errno = ENOSPC;
        return -1;
    }
    const ssize_t written = write_through(descriptor, bytes, size, at);
    count_towards_call();
    return written;
}

int __wrap_ftruncate(int descriptor, off_t size)
{
    if (disk_has_failed() && armed != DISK_FULL)
        return refuse();
    if (is_watched(descriptor))
        note_change(size);
    return __real_ftruncate(descriptor, size);
}

int __wrap_fdatasync(int descriptor)
{
    operations += armed != DISK_FULL;
    if (disk_has_failed() && armed != DISK_FULL)
        return refuse();
    syncs++;
    if (is_watched(descriptor))
        note_synced();
    count_towards_call();
    return only_pretend ? 0 : __real_fdatasync(descriptor);
}

void disk_cut_power(uint64_t *dice)
{
    const double share = random_between(dice, -0.2, 1.2);
    assert_true(__real_ftruncate(watched.descriptor, 0) == 0 &&
                __real_pwrite(watched.descriptor, watched.synced, watched.synced_size, 0) >= 0);
    for (const change *c = watched.changes; c < watched.changes + watched.change_count; c++)
        if (random_between(dice, 0, 1) < share)
            assert_true(c->has_bytes
                            ? __real_pwrite(watched.descriptor, c->bytes, SECTOR, c->at) > 0
                            : __real_ftruncate(watched.descriptor, c->at) == 0);
    close(watched.descriptor);
    watched.inode = 0;
}
/* NOLINTEND(bugprone-reserved-identifier) */

void disk_watch(const char *path)
{
    struct stat status;
    watched.descriptor = open(path, O_RDWR | O_CLOEXEC);
    if (watched.descriptor < 0 || fstat(watched.descriptor, &status) != 0)
        FAIL("cannot watch %s", path);
    watched.inode = status.st_ino;
    note_synced();
}

void disk_fail_at(long number, disk_fault fault)
{
    armed = fault;
    fatal_operation = number ? operations + number : 0;
}

bool disk_has_failed(void)
{
    return fatal_operation && operations >= fatal_operation;
}

void disk_limit_files(uint64_t bytes)
{
    limit = bytes;
}

void disk_really_sync(bool really)
{
    only_pretend = !really;
}

long disk_syncs(void)
{
    return syncs;
}
