/* The os layer on POSIX systems. Its locks and fwi_os_history_of() need Linux. */
#include "os/file.h"
#include "os/process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

_Static_assert(FWI_PATH_BYTES >= PATH_MAX, "realpath() needs the room");
_Static_assert(sizeof(off_t) >= 8, "a save's locks lie beyond 4 GB");

/* Indexed by the negated code. */
static const int named_failures[] = {
    [-FWI_OS_NOT_FOUND] = ENOENT,
    [-FWI_OS_NOT_A_FOLDER] = ENOTDIR,
    [-FWI_OS_EXISTS] = EEXIST,
    [-FWI_OS_BUSY] = EBUSY,
    [-FWI_OS_DISK_FULL] = ENOSPC,
    [-FWI_OS_NO_MEMORY] = ENOMEM,
    [-FWI_OS_PATH_TOO_LONG] = ENAMETOOLONG,
    [-FWI_OS_STALE] = ESTALE,
};

fwi_os_code fwi_os_last_failure(void)
{
    for (int i = 1; i < (int)(sizeof named_failures / sizeof *named_failures); i++)
        if (named_failures[i] == errno)
            return -i;
    return errno > 0 ? errno : EIO;
}

const char *fwi_os_message(fwi_os_code code)
{
    return strerror(code < 0 ? named_failures[-code] : code);
}

/* For a system call that returns 0 on success. */
static fwi_os_code code_of(int returned)
{
    return returned == 0 ? 0 : fwi_os_last_failure();
}

uint32_t fwi_os_process_id(void)
{
    return (uint32_t)getpid();
}

fwi_os_code fwi_os_random(void *out, size_t size)
{
    return getentropy(out, size) == 0 ? 0 : fwi_os_last_failure();
}

void fwi_os_sleep(uint32_t microseconds)
{
    const struct timespec span = {microseconds / 1000000, (long)(microseconds % 1000000) * 1000};
    (void)nanosleep(&span, NULL);
}

static fwi_os_code inspect(const char *path, int flags, fwi_os_info *out)
{
    struct stat status;
    *out = (fwi_os_info){.kind = FWI_OS_SPECIAL};
    if (fstatat(AT_FDCWD, path, &status, flags) != 0)
        return fwi_os_last_failure();
    if (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode))
        out->kind = S_ISREG(status.st_mode) ? FWI_OS_REGULAR_FILE : FWI_OS_FOLDER;
    out->size = (uint64_t)status.st_size;
    out->modified = status.st_mtime;
    return 0;
}

fwi_os_code fwi_os_inspect(const char *path, fwi_os_info *out)
{
    return inspect(path, 0, out);
}

fwi_os_code fwi_os_inspect_link(const char *path, fwi_os_info *out)
{
    return inspect(path, AT_SYMLINK_NOFOLLOW, out);
}

fwi_os_code fwi_os_resolve(const char *path, fwi_path *out)
{
    return realpath(path, out->text) ? 0 : fwi_os_last_failure();
}

fwi_os_code fwi_os_remove(const char *path)
{
    return code_of(unlink(path));
}

fwi_os_code fwi_os_rename(const char *from, const char *to)
{
    return code_of(rename(from, to));
}

/* A folder need not be readable, so a failure is ignored. */
static void sync_folder_of(const char *path)
{
    const int folder = open(fwi_path_folder(path).text, O_RDONLY | O_CLOEXEC);
    if (folder < 0)
        return;
    (void)fsync(folder);
    close(folder);
}

fwi_os_code fwi_os_rename_exclusive(const char *from, const char *to)
{
    if (link(from, to) == 0)
        (void)unlink(from);
    else if (errno == EEXIST || access(to, F_OK) == 0)
        return FWI_OS_EXISTS;
    else if (rename(from, to) != 0) /* some file systems have no hard links */
        return fwi_os_last_failure();
    sync_folder_of(to);
    return 0;
}

fwi_os_code fwi_os_touch(const char *path)
{
    return code_of(utimensat(AT_FDCWD, path, NULL, 0));
}

fwi_os_code fwi_os_make_folder(const char *path, fwi_os_privacy privacy)
{
    return code_of(mkdir(path, privacy == FWI_OS_PRIVATE ? 0700 : 0777));
}

fwi_os_code fwi_os_list(const char *folder, bool (*visit)(void *user, const char *name), void *user)
{
    DIR *stream = opendir(folder);
    if (!stream)
        return fwi_os_last_failure();
    fwi_os_code code = 0;
    for (bool more = true; more;) {
        errno = 0;
        const struct dirent *entry = readdir(stream);
        if (!entry) {
            code = code_of(errno);
            break;
        }
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            more = visit(user, entry->d_name);
    }
    (void)closedir(stream);
    return code;
}

static int descriptor_of(fwi_os_file file)
{
    return (int)file.handle;
}

fwi_os_code fwi_os_open(const char *path, fwi_os_open_mode mode, fwi_os_file *out)
{
    static const int flags[] = {
        [FWI_OS_READ] = O_RDONLY,
        [FWI_OS_UPDATE] = O_RDWR,
        [FWI_OS_UPDATE_NO_LINK] = O_RDWR | O_NOFOLLOW,
        [FWI_OS_OVERWRITE] = O_WRONLY | O_CREAT | O_TRUNC,
        [FWI_OS_CREATE] = O_RDWR | O_CREAT | O_EXCL,
        [FWI_OS_CREATE_PRIVATE] = O_RDWR | O_CREAT | O_EXCL,
    };
    out->handle = open(path, flags[mode] | O_CLOEXEC, mode == FWI_OS_CREATE_PRIVATE ? 0600 : 0666);
    return out->handle >= 0 ? 0 : fwi_os_last_failure();
}

fwi_os_code fwi_os_close(fwi_os_file file)
{
    return code_of(close(descriptor_of(file)));
}

fwi_os_code fwi_os_read_at(fwi_os_file file, void *out, size_t size, uint64_t offset)
{
    for (size_t done = 0; done < size;) {
        const ssize_t got =
            pread(descriptor_of(file), (char *)out + done, size - done, (off_t)(offset + done));
        if (got < 0 && errno != EINTR)
            return fwi_os_last_failure();
        if (got == 0) {
            memset((char *)out + done, 0, size - done);
            break;
        }
        done += got > 0 ? (size_t)got : 0;
    }
    return 0;
}

/* Counts what one write() or pwrite() has put. */
static fwi_os_code advance(ssize_t put, size_t *done)
{
    if (put < 0)
        return errno == EINTR ? 0 : fwi_os_last_failure();
    *done += (size_t)put;
    return put == 0 ? EIO : 0;
}

fwi_os_code fwi_os_write_at(fwi_os_file file, const void *bytes, size_t size, uint64_t offset)
{
    fwi_os_code code = 0;
    for (size_t done = 0; !code && done < size;)
        code = advance(pwrite(descriptor_of(file), (const char *)bytes + done, size - done,
                              (off_t)(offset + done)),
                       &done);
    return code;
}

fwi_os_code fwi_os_write(fwi_os_file file, const void *bytes, size_t size)
{
    fwi_os_code code = 0;
    for (size_t done = 0; !code && done < size;)
        code = advance(write(descriptor_of(file), (const char *)bytes + done, size - done), &done);
    return code;
}

/* Not fstat(): once it has read the times, the next write changes them on the disk. */
fwi_os_code fwi_os_size(fwi_os_file file, uint64_t *out_size)
{
    const off_t end = lseek(descriptor_of(file), 0, SEEK_END);
    *out_size = end < 0 ? 0 : (uint64_t)end;
    return end < 0 ? fwi_os_last_failure() : 0;
}

fwi_os_code fwi_os_set_size(fwi_os_file file, uint64_t size)
{
    return code_of(ftruncate(descriptor_of(file), (off_t)size));
}

fwi_os_code fwi_os_sync(fwi_os_file file)
{
#ifdef __APPLE__
    return fcntl(descriptor_of(file), F_FULLFSYNC) == 0 ? 0 : code_of(fsync(descriptor_of(file)));
#else
    return fdatasync(descriptor_of(file)) == 0 || errno == EINVAL ? 0 : fwi_os_last_failure();
#endif
}

bool fwi_os_is_at(fwi_os_file file, const char *path)
{
    struct stat ours, named;
    return fstat(descriptor_of(file), &ours) == 0 && stat(path, &named) == 0 &&
           ours.st_ino == named.st_ino && ours.st_dev == named.st_dev;
}

/* Some file systems have no permissions, and the contents matter more, so failure is ignored. */
void fwi_os_copy_permissions(fwi_os_file file, const char *path)
{
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISREG(status.st_mode))
        (void)fchmod(descriptor_of(file), status.st_mode & 0777);
}

fwi_os_code fwi_os_open_stream(fwi_os_file file, FILE **out_stream)
{
    const int copy = fcntl(descriptor_of(file), F_DUPFD_CLOEXEC, 0);
    *out_stream = copy < 0 ? NULL : fdopen(copy, "wb");
    const fwi_os_code code = *out_stream ? 0 : fwi_os_last_failure();
    if (code && copy >= 0)
        close(copy);
    return code;
}

fwi_os_code fwi_os_seek_stream(FILE *stream, uint64_t offset)
{
    return code_of(fseeko(stream, (off_t)offset, SEEK_SET));
}

fwi_os_code fwi_os_history_of(fwi_os_file file, fwi_os_history *out)
{
    struct statx status;
    if (statx(descriptor_of(file), "", AT_EMPTY_PATH, STATX_BASIC_STATS | STATX_BTIME, &status))
        return fwi_os_last_failure();
    *out = (fwi_os_history){.created = {status.stx_btime.tv_sec, status.stx_btime.tv_nsec},
                            .modified = {status.stx_mtime.tv_sec, status.stx_mtime.tv_nsec},
                            .changed = {status.stx_ctime.tv_sec, status.stx_ctime.tv_nsec},
                            .name_count = status.stx_nlink};
    return 0;
}

fwi_os_code fwi_os_set_modified(fwi_os_file file, int64_t seconds)
{
    const struct timespec times[] = {{0, UTIME_OMIT}, {(time_t)seconds, 0}};
    const fwi_os_code code = code_of(futimens(descriptor_of(file), times));
    return code ? code : code_of(fsync(descriptor_of(file)));
}

static struct flock range_lock(short type, uint64_t start, uint64_t length)
{
    return (struct flock){
        .l_type = type, .l_whence = SEEK_SET, .l_start = (off_t)start, .l_len = (off_t)length};
}

fwi_os_code fwi_os_lock(fwi_os_file file, fwi_os_lock_mode mode, uint64_t start, uint64_t length)
{
    struct flock lock = range_lock(mode == FWI_OS_EXCLUSIVE ? F_WRLCK : F_RDLCK, start, length);
    if (fcntl(descriptor_of(file), F_OFD_SETLK, &lock) == 0)
        return 0;
    return errno == EAGAIN || errno == EACCES ? FWI_OS_BUSY : fwi_os_last_failure();
}

void fwi_os_unlock(fwi_os_file file, uint64_t start, uint64_t length)
{
    struct flock lock = range_lock(F_UNLCK, start, length);
    (void)fcntl(descriptor_of(file), F_OFD_SETLK, &lock);
}

void fwi_os_unlock_all(fwi_os_file file)
{
    fwi_os_unlock(file, 0, 0); /* a length of 0 has no end */
}

uint64_t fwi_os_find_lock(fwi_os_file file, uint64_t start, uint64_t length)
{
    struct flock lock = range_lock(F_WRLCK, start, length);
    return fcntl(descriptor_of(file), F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK
               ? (uint64_t)lock.l_len
               : 0;
}
