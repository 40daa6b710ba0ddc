#include "store/files.h"

#include "base/error.h"
#include "store/locks.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_PATH = FWI_PATH_BYTES - 32 }; /* the rest is for a suffix */

_Static_assert(FWI_PATH_BYTES >= PATH_MAX, "realpath() needs the room");

#define DRAFT_SUFFIX "-tmp"

static fw_result refuse(const fwi_save_file *file, const char *action, int code, fw_error *error)
{
    return FWI_FAIL(error, FW_ERROR_FILE, "%s: cannot %s: %s", file->name, action,
                    code == ENOSPC ? "the disk is full" : strerror(code));
}

static fw_result refuse_to_overwrite(const fwi_save_file *file, fw_error *error)
{
    return FWI_FAIL(error, FW_ERROR_FILE, "%s: exists already, and is never overwritten",
                    file->name);
}

fwi_path fwi_path_with_suffix(const fwi_path *path, const char *suffix)
{
    fwi_path joined;
    (void)snprintf(joined.text, sizeof joined.text, "%.*s%s", LONGEST_PATH, path->text, suffix);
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

static fw_result check_length(const fwi_save_file *file, size_t length, fw_error *error)
{
    return length <= LONGEST_PATH
               ? FW_OK
               : FWI_FAIL(error, FW_ERROR_LIMIT, "%.200s: a save's full path has at most %d bytes",
                          file->name, LONGEST_PATH);
}

static fw_result find_existing(fwi_save_file *file, fw_error *error)
{
    struct stat status;
    if (!realpath(file->name, file->path.text) || stat(file->path.text, &status) != 0) {
        const int code = errno;
        const fw_result result = refuse(file, "open", code, error);
        return code == ENOENT ? FW_ERROR_NOT_FOUND : result;
    }
    if (!S_ISREG(status.st_mode))
        return FWI_FAIL(error, FW_ERROR_FILE, "%s: is %s", file->name,
                        S_ISDIR(status.st_mode) ? "a directory, not a save" : "not a regular file");
    return check_length(file, strlen(file->path.text), error);
}

static fw_result find_new(fwi_save_file *file, fw_error *error)
{
    const char *name = file->name;
    char *path = file->path.text;
    struct stat status;
    if (lstat(name, &status) == 0)
        return refuse_to_overwrite(file, error);
    if (errno != ENOENT || !realpath(folder_of(name).text, path))
        return refuse(file, "create", errno, error);
    const char *slash = strrchr(name, '/'), *last = slash ? slash + 1 : name;
    const size_t folder = strlen(path);
    (void)snprintf(path + folder, FWI_PATH_BYTES - folder, "/%s", last);
    return check_length(file, folder + 1 + strlen(last), error);
}

static fw_result lock(const fwi_save_file *file, int descriptor, fw_error *error)
{
    long holder;
    const int code = fwi_lock_writer(descriptor, &holder);
    if (code != EBUSY)
        return code ? refuse(file, "lock", code, error) : FW_OK;
    return holder ? FWI_FAIL(error, FW_ERROR_BUSY,
                             "%s: is locked: another writer, process %ld, has it open", file->name,
                             holder)
                  : FWI_FAIL(error, FW_ERROR_BUSY, "%s: is locked: another writer has it open",
                             file->name);
}

static bool is_at(int descriptor, const fwi_path *path)
{
    struct stat ours, named;
    return fstat(descriptor, &ours) == 0 && stat(path->text, &named) == 0 &&
           ours.st_ino == named.st_ino && ours.st_dev == named.st_dev;
}

/* A draft that a kill left behind is unlinked and not emptied: it may have a second name. */
static fw_result open_draft(fwi_save_file *file, fw_error *error)
{
    const fwi_path draft = fwi_path_with_suffix(&file->path, DRAFT_SUFFIX);
    const int earlier = open(draft.text, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
    if (earlier >= 0) {
        const fw_result result = lock(file, earlier, error);
        if (result == FW_OK && is_at(earlier, &draft))
            (void)unlink(draft.text);
        close(earlier);
        if (result != FW_OK)
            return result;
    }
    file->descriptor = open(draft.text, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return file->descriptor < 0 ? refuse(file, "write in its folder", errno, error) : FW_OK;
}

static fw_result open_existing(fwi_save_file *file, fw_error *error)
{
    const bool writes = file->access == FWI_WRITE;
    file->descriptor = open(file->path.text, (writes ? O_RDWR : O_RDONLY) | O_CLOEXEC);
    return file->descriptor < 0 ? refuse(file, writes ? "write" : "open", errno, error) : FW_OK;
}

fw_result fwi_save_file_open(fwi_save_file *file, const char *name, fwi_access access,
                             fw_error *error)
{
    *file = (fwi_save_file){.name = name, .access = access};
    fw_result result = (access == FWI_CREATE ? find_new : find_existing)(file, error);
    if (result == FW_OK)
        result = (access == FWI_CREATE ? open_draft : open_existing)(file, error);
    file->open = result == FW_OK;
    return file->open && access != FWI_READ ? lock(file, file->descriptor, error) : result;
}

/* A folder need not be readable, so this may fail. */
static void sync_folder(const fwi_path *path)
{
    const int descriptor = open(folder_of(path->text).text, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return;
    (void)fsync(descriptor);
    close(descriptor);
}

fw_result fwi_save_file_publish(fwi_save_file *file, fw_error *error)
{
    const fwi_path draft = fwi_path_with_suffix(&file->path, DRAFT_SUFFIX);
    if (!is_at(file->descriptor, &draft))
        return refuse(file, "create", ENOENT, error);
    if (link(draft.text, file->path.text) == 0)
        (void)unlink(draft.text);
    else if (errno == EEXIST || access(file->path.text, F_OK) == 0)
        return refuse_to_overwrite(file, error);
    else if (rename(draft.text, file->path.text) != 0) /* some file systems have no hard links */
        return refuse(file, "create", errno, error);
    file->access = FWI_WRITE;
    sync_folder(&file->path);
    return FW_OK;
}

void fwi_save_file_close(fwi_save_file *file)
{
    if (!file->open)
        return;
    const fwi_path draft = fwi_path_with_suffix(&file->path, DRAFT_SUFFIX);
    if (file->access == FWI_CREATE && is_at(file->descriptor, &draft))
        (void)unlink(draft.text);
    fwi_unlock_all(file->descriptor);
    close(file->descriptor);
    file->open = false;
}

bool fwi_save_file_has_its_path(const fwi_save_file *file)
{
    return is_at(file->descriptor, &file->path);
}

int fwi_read_at(int descriptor, void *out, size_t size, uint64_t offset)
{
    for (size_t done = 0; done < size;) {
        const ssize_t got =
            pread(descriptor, (char *)out + done, size - done, (off_t)(offset + done));
        if (got < 0 && errno != EINTR)
            return errno;
        if (got == 0) {
            memset((char *)out + done, 0, size - done);
            break;
        }
        done += got > 0 ? (size_t)got : 0;
    }
    return 0;
}

int fwi_write_at(int descriptor, const void *bytes, size_t size, uint64_t offset)
{
    for (size_t done = 0; done < size;) {
        const ssize_t put =
            pwrite(descriptor, (const char *)bytes + done, size - done, (off_t)(offset + done));
        if (put < 0 && errno != EINTR)
            return errno;
        done += put > 0 ? (size_t)put : 0;
    }
    return 0;
}

/* Asking fstat() for the times as well would make the next write change them on the disk. */
int fwi_size_of(int descriptor, uint64_t *out_size)
{
    const off_t end = lseek(descriptor, 0, SEEK_END);
    *out_size = end < 0 ? 0 : (uint64_t)end;
    return end < 0 ? errno : 0;
}

int fwi_set_size(int descriptor, uint64_t size)
{
    return ftruncate(descriptor, (off_t)size) == 0 ? 0 : errno;
}

int fwi_sync(int descriptor)
{
#ifdef __APPLE__
    return fcntl(descriptor, F_FULLFSYNC) == 0 || fsync(descriptor) == 0 ? 0 : errno;
#else
    return fdatasync(descriptor) == 0 || errno == EINVAL ? 0 : errno;
#endif
}
