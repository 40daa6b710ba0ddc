#include "io/file.h"

#include "base/error.h"
#include "base/memory.h"
#include "os/file.h"

fwi_span fwi_path_extension(const char *path)
{
    const char *dot = strrchr(fwi_path_name(path), '.');
    return fwi_span_of(dot ? dot + 1 : "");
}

static bool is_absolute(fwi_span path)
{
    const size_t slash = fwi_span_find(path, "/\\");
    return slash < path.length && (slash == 0 || (slash == 2 && path.text[1] == ':'));
}

char *fwi_path_beside(const char *beside, fwi_span path, const fw_allocator *allocator)
{
    const size_t folder = is_absolute(path) ? 0 : (size_t)(fwi_path_name(beside) - beside);
    char *joined = fwi_alloc(allocator, folder + path.length + 1);
    if (!joined)
        return NULL;
    memcpy(joined, beside, folder);
    memcpy(joined + folder, path.text, path.length);
    joined[folder + path.length] = '\0';
    for (char *c = joined + folder; *c; c++)
        if (*c == '\\')
            *c = '/';
    return joined;
}

bool fwi_path_exists(const char *path)
{
    fwi_os_info info;
    return fwi_os_inspect(path, &info) != FWI_OS_NOT_FOUND;
}

bool fwi_path_is_folder(const char *path)
{
    fwi_os_info info;
    return fwi_os_inspect(path, &info) == 0 && info.kind == FWI_OS_FOLDER;
}

fw_result fwi_path_failure(const char *path, const char *action, fwi_os_code code, fw_error *error)
{
    return FWI_FAIL(error, FW_ERROR_FILE, "%s: cannot %s: %s", path, action, fwi_os_message(code));
}

fw_result fwi_file_open(const char *path, fwi_file *out_file, fw_error *error)
{
    /* Look before opening: opening a pipe would wait for a writer. */
    fwi_os_info info;
    const fwi_os_code code = fwi_os_inspect(path, &info);
    if (code)
        return fwi_path_failure(path, "open", code, error);
    if (info.kind == FWI_OS_FOLDER)
        return FWI_FAIL(error, FW_ERROR_FILE, "%s: is a directory, not a file", path);
    if (info.kind != FWI_OS_REGULAR_FILE)
        return FWI_FAIL(error, FW_ERROR_FILE, "%s: is not a regular file", path);
    if (info.size == 0)
        return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: the file is empty", path);

    *out_file = (fwi_file){path, fopen(path, "rb"), info.size};
    return out_file->stream ? FW_OK : fwi_path_failure(path, "open", fwi_os_last_failure(), error);
}

fw_result fwi_file_read(const fwi_file *file, void *out, size_t size, fw_error *error)
{
    if (fread(out, 1, size, file->stream) == size)
        return FW_OK;
    if (ferror(file->stream))
        return fwi_path_failure(file->path, "read", fwi_os_last_failure(), error);
    return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: the file is truncated", file->path);
}

fw_result fwi_file_read_at(const fwi_file *file, uint64_t offset, void *out, size_t size,
                           fw_error *error)
{
    const fwi_os_code code = fwi_os_seek_stream(file->stream, offset);
    if (code)
        return fwi_path_failure(file->path, "read", code, error);
    return fwi_file_read(file, out, size, error);
}

fw_result fwi_file_read_all(const fwi_file *file, const fw_allocator *allocator,
                            fwi_contents *out_contents, fw_error *error)
{
    const size_t size = (size_t)file->size;
    uint8_t *bytes = fwi_alloc(allocator, size);
    if (!bytes)
        return FWI_NO_MEMORY(error, file->path);
    const fw_result result = fwi_file_read(file, bytes, size, error);
    if (result == FW_OK)
        *out_contents = (fwi_contents){file->path, bytes, size};
    else
        fwi_free(*allocator, bytes);
    return result;
}

void fwi_file_close(const fwi_file *file)
{
    (void)fclose(file->stream);
}
