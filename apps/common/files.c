#include "common/files.h"

#include "common/errors.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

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
    fwi_os_make_folders_for(path, FWI_OS_USUAL);
}

bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

static bool report_write(const char *path, fwi_os_code code, fw_error *error)
{
    return !code || REFUSE(error, "%s: cannot write: %s", path, fwi_os_message(code));
}

bool atomic_file_open(atomic_file *d, const char *path, fw_error *error)
{
    *d = (atomic_file){.path = path};
    fwi_os_code code = fwi_atomic_begin(&d->atomic, path, (fwi_atomic_options){0});
    if (!code) {
        code = fwi_os_open_stream(d->atomic.file, &d->file);
        if (code)
            fwi_atomic_discard(&d->atomic);
    }
    return report_write(path, code, error);
}

bool atomic_file_finish(atomic_file *d, fw_error *error)
{
    const bool written = !d->failed && !ferror(d->file);
    const fwi_os_code code = fclose(d->file) == 0 && written ? 0 : fwi_os_last_failure();
    d->file = NULL;
    if (code)
        fwi_atomic_discard(&d->atomic);
    return report_write(d->path, code ? code : fwi_atomic_commit(&d->atomic), error);
}

void atomic_file_discard(atomic_file *d)
{
    (void)fclose(d->file);
    d->file = NULL;
    fwi_atomic_discard(&d->atomic);
}
