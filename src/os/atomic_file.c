#include "os/atomic_file.h"

#include "os/process.h"

/* Most file systems allow names of 255 bytes, and the file's own may use them all. */
enum { LONGEST_STEM = 200, MOST_ATTEMPTS = 1000 };

/* How much of `path` starts the temporary file's path. It ends between two characters. */
static size_t stem_length(const char *path)
{
    const char *name = fwi_path_name(path);
    size_t length = strlen(name);
    if (length > LONGEST_STEM)
        for (length = LONGEST_STEM; length > 0 && (name[length] & 0xc0) == 0x80;)
            length--;
    return (size_t)(name - path) + length;
}

fwi_os_code fwi_atomic_begin(fwi_atomic_file *atomic, const char *path, fwi_atomic_options options)
{
    *atomic = (fwi_atomic_file){.path = path, .options = options};
    const size_t stem = stem_length(path);
    if (stem + FWI_ATOMIC_SUFFIX_LENGTH >= FWI_PATH_BYTES)
        return FWI_OS_PATH_TOO_LONG;
    if (options.make_folders)
        fwi_os_make_folders_for(path, FWI_OS_PRIVATE);

    const bool usual = options.privacy == FWI_OS_USUAL;
    fwi_os_code code = FWI_OS_EXISTS;
    for (uint32_t attempt = 0; code == FWI_OS_EXISTS && attempt < MOST_ATTEMPTS; attempt++) {
        (void)snprintf(atomic->temporary.text, FWI_PATH_BYTES, "%.*s.%06x", (int)stem, path,
                       (unsigned)((fwi_os_process_id() + attempt) & 0xffffff));
        code = fwi_os_open(atomic->temporary.text, usual ? FWI_OS_CREATE : FWI_OS_CREATE_PRIVATE,
                           &atomic->file);
    }
    if (!code && usual)
        fwi_os_copy_permissions(atomic->file, path);
    return code;
}

fwi_os_code fwi_atomic_commit(const fwi_atomic_file *atomic)
{
    /* Unless the disk has the bytes first, a power cut could leave an empty file under the name. */
    fwi_os_code code = atomic->options.skip_sync ? 0 : fwi_os_sync(atomic->file);
    const fwi_os_code closing = fwi_os_close(atomic->file);
    code = code ? code : closing;
    if (!code)
        code = atomic->options.keep_existing
                   ? fwi_os_rename_exclusive(atomic->temporary.text, atomic->path)
                   : fwi_os_rename(atomic->temporary.text, atomic->path);
    if (code)
        (void)fwi_os_remove(atomic->temporary.text);
    return code;
}

void fwi_atomic_discard(const fwi_atomic_file *atomic)
{
    (void)fwi_os_close(atomic->file);
    (void)fwi_os_remove(atomic->temporary.text);
}

fwi_os_code fwi_atomic_write(const char *path, const void *bytes, size_t size,
                             fwi_atomic_options options)
{
    fwi_atomic_file atomic;
    fwi_os_code code = fwi_atomic_begin(&atomic, path, options);
    if (code)
        return code;
    code = fwi_os_write(atomic.file, bytes, size);
    if (!code)
        return fwi_atomic_commit(&atomic);
    fwi_atomic_discard(&atomic);
    return code;
}
