#include "common/files.h"

#include "common/errors.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

bool user_folder(const char *variable, const char *fallback, char *out, size_t capacity)
{
    const char *given = getenv(variable), *home = getenv("HOME");
    int length = 0;
    if (given && *given == '/') /* the XDG specification says to ignore a relative path */
        length = snprintf(out, capacity, "%s/farwood", given);
    else if (home && *home)
        length = snprintf(out, capacity, "%s/%s/farwood", home, fallback);
    return length > 0 && (size_t)length < capacity;
}

void make_folders_for(const char *path)
{
    char folder[4096];
    for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        (void)snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        (void)mkdir(folder, 0777);
    }
}

bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

bool atomic_file_open(atomic_file *d, const char *path, fw_error *error)
{
    *d = (atomic_file){.path = path};
    (void)snprintf(d->own_path, sizeof d->own_path, "%s.%ld.tmp", path, (long)getpid());
    d->file = fopen(d->own_path, "w");
    return d->file || REFUSE(error, "%s: cannot write: %s", path, strerror(errno));
}

bool atomic_file_finish(atomic_file *d, fw_error *error)
{
    /* Unless the disk has it first, a power cut could leave an empty file under the name. */
    d->failed = d->failed || ferror(d->file) || fflush(d->file) != 0 ||
                (fsync(fileno(d->file)) != 0 && errno != EINVAL);
    const bool whole = fclose(d->file) == 0 && !d->failed && rename(d->own_path, d->path) == 0;
    d->file = NULL;
    if (whole)
        return true;
    explain(error, "%s: cannot write: %s", d->path, strerror(errno));
    (void)remove(d->own_path);
    return false;
}

void atomic_file_discard(atomic_file *d)
{
    (void)fclose(d->file);
    d->file = NULL;
    (void)remove(d->own_path);
}
