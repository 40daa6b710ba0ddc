#include "store/files.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* SQLite takes no longer ones, with its own suffixes. */
enum { LONGEST_PATH = 500 };

_Static_assert(FWI_PATH_BYTES >= PATH_MAX, "realpath() needs the room");

static fw_result refuse(const char *name, const char *action, int code, fw_error *error)
{
    return FWI_FAIL(error, FW_ERROR_FILE, "%s: cannot %s: %s", name, action, strerror(code));
}

static fw_result refuse_to_overwrite(const char *name, fw_error *error)
{
    return FWI_FAIL(error, FW_ERROR_FILE, "%s: exists already, and is never overwritten", name);
}

static fwi_path with_suffix(const char *path, const char *suffix)
{
    fwi_path joined;
    (void)snprintf(joined.text, sizeof joined.text, "%.*s%s", LONGEST_PATH, path, suffix);
    return joined;
}

static fwi_path folder_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    fwi_path folder = {"."};
    if (slash)
        (void)snprintf(folder.text, sizeof folder.text, "%.*s", (int)(slash - path + 1), path);
    return folder;
}

static fw_result check_length(const char *name, size_t length, fw_error *error)
{
    return length <= LONGEST_PATH
               ? FW_OK
               : FWI_FAIL(error, FW_ERROR_LIMIT, "%.200s: a save's full path has at most %d bytes",
                          name, LONGEST_PATH);
}

fw_result fwi_path_of_save(const char *name, fwi_path *out, fw_error *error)
{
    struct stat status;
    if (!realpath(name, out->text) || stat(out->text, &status) != 0) {
        const int code = errno;
        const fw_result result = refuse(name, "open", code, error);
        return code == ENOENT ? FW_ERROR_NOT_FOUND : result;
    }
    if (!S_ISREG(status.st_mode))
        return FWI_FAIL(error, FW_ERROR_FILE, "%s: is %s", name,
                        S_ISDIR(status.st_mode) ? "a directory, not a save" : "not a regular file");
    return check_length(name, strlen(out->text), error);
}

fw_result fwi_path_for_save(const char *name, fwi_path *out, fw_error *error)
{
    struct stat status;
    if (lstat(name, &status) == 0)
        return refuse_to_overwrite(name, error);
    if (errno != ENOENT || !realpath(folder_of(name).text, out->text))
        return refuse(name, "create", errno, error);
    const char *slash = strrchr(name, '/'), *last = slash ? slash + 1 : name;
    const size_t folder = strlen(out->text);
    (void)snprintf(out->text + folder, sizeof out->text - folder, "/%s", last);
    return check_length(name, folder + 1 + strlen(last), error);
}

bool fwi_path_is_writable(const char *path)
{
    return faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) == 0 &&
           faccessat(AT_FDCWD, folder_of(path).text, W_OK, AT_EACCESS) == 0;
}

bool fwi_path_has_log(const char *path)
{
    return access(with_suffix(path, "-wal").text, F_OK) == 0;
}

bool fwi_path_has_index(const char *path)
{
    return access(with_suffix(path, "-shm").text, F_OK) == 0;
}

static fw_result name_holder(int descriptor, const char *name, fw_error *error)
{
    char text[32] = "";
    const long holder = read(descriptor, text, sizeof text - 1) > 0 ? strtol(text, NULL, 10) : 0;
    return holder > 0
               ? FWI_FAIL(error, FW_ERROR_BUSY,
                          "%s: is locked: another writer, process %ld, has it open", name, holder)
               : FWI_FAIL(error, FW_ERROR_BUSY, "%s: is locked: another writer has it open", name);
}

fw_result fwi_lock_take(fwi_lock *lock, const char *path, const char *name, fw_error *error)
{
    lock->path = with_suffix(path, "-lock");
    while (!lock->held) {
        lock->descriptor = open(lock->path.text, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
        if (lock->descriptor < 0)
            return refuse(name, "write in its folder", errno, error);
        fw_result result = FW_OK;
        if (flock(lock->descriptor, LOCK_EX | LOCK_NB) != 0)
            result = errno == EWOULDBLOCK ? name_holder(lock->descriptor, name, error)
                                          : refuse(name, "lock", errno, error);

        /* The last holder may have removed the file in between. */
        struct stat ours, named;
        lock->held = result == FW_OK && fstat(lock->descriptor, &ours) == 0 &&
                     stat(lock->path.text, &named) == 0 && ours.st_ino == named.st_ino;
        if (!lock->held)
            close(lock->descriptor);
        if (result != FW_OK)
            return result;
    }
    (void)dprintf(lock->descriptor, "%-20ld\n", (long)getpid()); /* only for the message above */
    return FW_OK;
}

void fwi_lock_release(fwi_lock *lock)
{
    if (!lock->held)
        return;
    (void)unlink(lock->path.text);
    close(lock->descriptor);
    lock->held = false;
}

/* These three return 0 or an errno value. */

static int make_empty(const char *path)
{
    (void)unlink(path);
    const int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return descriptor < 0 || close(descriptor) != 0 ? errno : 0;
}

static int make_durable(const char *path)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return errno;
    const int code = fsync(descriptor) == 0 || errno == EINVAL ? 0 : errno;
    close(descriptor);
    return code;
}

/* Some file systems have no hard links. There the lock alone keeps other savers away. */
static int give_name(const char *draft, const char *path)
{
    if (link(draft, path) == 0)
        return 0;
    return errno == EEXIST || rename(draft, path) != 0 ? errno : 0;
}

static void remove_log(const char *path)
{
    (void)unlink(with_suffix(path, "-wal").text);
    (void)unlink(with_suffix(path, "-shm").text);
}

void fwi_file_remove(const char *path)
{
    (void)unlink(path);
    remove_log(path);
}

fw_result fwi_file_install(const char *path, const char *name,
                           fw_result (*fill)(void *user, const char *draft, fw_error *error),
                           void *user, fw_error *error)
{
    if (access(path, F_OK) == 0)
        return refuse_to_overwrite(name, error);
    remove_log(path); /* that of a save that was deleted would be played into this one */

    const fwi_path draft = with_suffix(path, "-tmp");
    int code = make_empty(draft.text);
    const fw_result result = code ? FW_OK : fill(user, draft.text, error);
    if (!code && result == FW_OK)
        code = make_durable(draft.text);
    if (!code && result == FW_OK)
        code = give_name(draft.text, path);
    (void)unlink(draft.text);
    if (!code && result == FW_OK)
        (void)make_durable(folder_of(path).text); /* a folder need not be readable */
    return code ? refuse(name, "create", code, error) : result;
}
