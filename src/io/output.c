#include "io/output.h"

#include "io/file.h"
#include "os/atomic_file.h"

static fwi_os_code write_in_place(const char *path, const void *bytes, size_t size)
{
    fwi_os_file file;
    fwi_os_code code = fwi_os_open(path, FWI_OS_OVERWRITE, &file);
    if (code)
        return code;
    code = fwi_os_write(file, bytes, size);
    const fwi_os_code closing = fwi_os_close(file);
    return code ? code : closing;
}

fw_result fwi_output_write(const char *path, const void *bytes, size_t size, fw_error *error)
{
    /* Links are not followed, because /dev/stdout is a link that may lead to a regular file. */
    fwi_os_info info;
    const fwi_os_code code =
        fwi_os_inspect_link(path, &info) == 0 && info.kind != FWI_OS_REGULAR_FILE
            ? write_in_place(path, bytes, size)
            : fwi_atomic_write(path, bytes, size, (fwi_atomic_options){0});
    return code ? fwi_path_failure(path, "write", code, error) : FW_OK;
}
