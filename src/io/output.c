#include "io/output.h"

#include "io/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_PATH_BYTES = 4096, MAX_NAME_ATTEMPTS = 1000 };

/* The functions below return 0 or an errno value. */

static int write_all(int descriptor, const char *bytes, size_t size)
{
    while (size > 0) {
        const ssize_t written = write(descriptor, bytes, size);
        if (written < 0 && errno == EINTR)
            continue;
        if (written <= 0)
            return written < 0 ? errno : EIO;
        bytes += written;
        size -= (size_t)written;
    }
    return 0;
}

static int close_after(int descriptor, int code)
{
    return close(descriptor) != 0 && code == 0 ? errno : code;
}

static int write_in_place(const char *path, const void *bytes, size_t size)
{
    const int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    return descriptor < 0 ? errno : close_after(descriptor, write_all(descriptor, bytes, size));
}

/* Not mkstemp, whose file only its owner could read. */
static int create_beside(const char *path, char out_path[MAX_PATH_BYTES], int *out_descriptor)
{
    const int folder = (int)(fwi_path_name(path) - path);
    for (int attempt = 0; attempt < MAX_NAME_ATTEMPTS; attempt++) {
        if (snprintf(out_path, MAX_PATH_BYTES, "%.*s.farwood-%ld-%d.tmp", folder, path,
                     (long)getpid(), attempt) >= MAX_PATH_BYTES)
            return ENAMETOOLONG;
        *out_descriptor = open(out_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (*out_descriptor >= 0)
            return 0;
        if (errno != EEXIST)
            return errno;
    }
    return EEXIST;
}

static int replace(const char *path, const struct stat *old, const void *bytes, size_t size)
{
    char temporary[MAX_PATH_BYTES];
    int descriptor = -1;
    int code = create_beside(path, temporary, &descriptor);
    if (code != 0)
        return code;
    /* Some file systems have no modes, and the contents matter more. */
    if (old)
        (void)fchmod(descriptor, old->st_mode & 0777);

    code = write_all(descriptor, bytes, size);
    if (code == 0 && fsync(descriptor) != 0 && errno != EINVAL)
        code = errno;
    code = close_after(descriptor, code);
    if (code == 0 && rename(temporary, path) != 0)
        code = errno;
    if (code != 0)
        (void)unlink(temporary);
    return code;
}

fw_result fwi_output_write(const char *path, const void *bytes, size_t size, fw_error *error)
{
    /* lstat, because /dev/stdout is a link that may lead to a regular file. */
    struct stat status;
    const bool exists = lstat(path, &status) == 0;
    const int code = exists && !S_ISREG(status.st_mode)
                         ? write_in_place(path, bytes, size)
                         : replace(path, exists ? &status : NULL, bytes, size);
    return code == 0 ? FW_OK : fwi_path_failure(path, "write", code, error);
}
