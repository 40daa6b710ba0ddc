#include "store/sqlite/pager/save_file.h"

#include "base/error.h"
#include "store/sqlite/pager/locks.h"

enum { LONGEST_PATH = FWI_PATH_BYTES - 32 }; /* the rest is for a suffix */

#define TEMPORARY_SUFFIX "-tmp"

static fw_result refuse(const fwi_save_file *file, const char *action, fwi_os_code code,
                        fw_error *error)
{
    return FWI_FAIL(error, FW_ERROR_FILE, "%s: cannot %s: %s", file->name, action,
                    code == FWI_OS_DISK_FULL ? "the disk is full" : fwi_os_message(code));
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

static fw_result check_length(const fwi_save_file *file, size_t length, fw_error *error)
{
    return length <= LONGEST_PATH
               ? FW_OK
               : FWI_FAIL(error, FW_ERROR_LIMIT, "%.200s: a save's full path has at most %d bytes",
                          file->name, LONGEST_PATH);
}

static fw_result find_existing(fwi_save_file *file, fw_error *error)
{
    fwi_os_info info;
    fwi_os_code code = fwi_os_resolve(file->name, &file->path);
    code = code ? code : fwi_os_inspect(file->path.text, &info);
    if (code) {
        const fw_result result = refuse(file, "open", code, error);
        return code == FWI_OS_NOT_FOUND ? FW_ERROR_NOT_FOUND : result;
    }
    if (info.kind != FWI_OS_REGULAR_FILE)
        return FWI_FAIL(error, FW_ERROR_FILE, "%s: is %s", file->name,
                        info.kind == FWI_OS_FOLDER ? "a directory, not a save"
                                                   : "not a regular file");
    return check_length(file, strlen(file->path.text), error);
}

static fw_result find_new(fwi_save_file *file, fw_error *error)
{
    const char *name = file->name;
    char *path = file->path.text;
    fwi_os_info info;
    fwi_os_code code = fwi_os_inspect_link(name, &info);
    if (!code)
        return refuse_to_overwrite(file, error);
    if (code == FWI_OS_NOT_FOUND)
        code = fwi_os_resolve(fwi_path_folder(name).text, &file->path);
    if (code)
        return refuse(file, "create", code, error);
    const char *last = fwi_path_name(name);
    const size_t folder = strlen(path);
    (void)snprintf(path + folder, FWI_PATH_BYTES - folder, "/%s", last);
    return check_length(file, folder + 1 + strlen(last), error);
}

static fw_result lock(const fwi_save_file *file, fwi_os_file handle, fw_error *error)
{
    long holder;
    const fwi_os_code code = fwi_lock_writer(handle, &holder);
    if (code != FWI_OS_BUSY)
        return code ? refuse(file, "lock", code, error) : FW_OK;
    return holder ? FWI_FAIL(error, FW_ERROR_BUSY,
                             "%s: is locked: another writer, process %ld, has it open", file->name,
                             holder)
                  : FWI_FAIL(error, FW_ERROR_BUSY, "%s: is locked: another writer has it open",
                             file->name);
}

/* A temporary file that a kill left behind is unlinked and not emptied: it may have a second name.
 */
static fw_result open_temporary(fwi_save_file *file, fw_error *error)
{
    const fwi_path temporary = fwi_path_with_suffix(&file->path, TEMPORARY_SUFFIX);
    fwi_os_file earlier;
    if (fwi_os_open(temporary.text, FWI_OS_UPDATE_NO_LINK, &earlier) == 0) {
        const fw_result result = lock(file, earlier, error);
        if (result == FW_OK && fwi_os_is_at(earlier, temporary.text))
            (void)fwi_os_remove(temporary.text);
        (void)fwi_os_close(earlier);
        if (result != FW_OK)
            return result;
    }
    const fwi_os_code code = fwi_os_open(temporary.text, FWI_OS_CREATE, &file->handle);
    return code ? refuse(file, "write in its folder", code, error) : FW_OK;
}

static fw_result open_existing(fwi_save_file *file, fw_error *error)
{
    const bool writes = file->access == FWI_WRITE;
    const fwi_os_code code =
        fwi_os_open(file->path.text, writes ? FWI_OS_UPDATE : FWI_OS_READ, &file->handle);
    return code ? refuse(file, writes ? "write" : "open", code, error) : FW_OK;
}

fw_result fwi_save_file_open(fwi_save_file *file, const char *name, fwi_access access,
                             fw_error *error)
{
    *file = (fwi_save_file){.name = name, .access = access};
    fw_result result = (access == FWI_CREATE ? find_new : find_existing)(file, error);
    if (result == FW_OK)
        result = (access == FWI_CREATE ? open_temporary : open_existing)(file, error);
    file->open = result == FW_OK;
    return file->open && access != FWI_READ ? lock(file, file->handle, error) : result;
}

fw_result fwi_save_file_publish(fwi_save_file *file, fw_error *error)
{
    const fwi_path temporary = fwi_path_with_suffix(&file->path, TEMPORARY_SUFFIX);
    if (!fwi_os_is_at(file->handle, temporary.text))
        return refuse(file, "create", FWI_OS_NOT_FOUND, error);
    const fwi_os_code code = fwi_os_rename_exclusive(temporary.text, file->path.text);
    if (code)
        return code == FWI_OS_EXISTS ? refuse_to_overwrite(file, error)
                                     : refuse(file, "create", code, error);
    file->access = FWI_WRITE;
    return FW_OK;
}

void fwi_save_file_close(fwi_save_file *file)
{
    if (!file->open)
        return;
    const fwi_path temporary = fwi_path_with_suffix(&file->path, TEMPORARY_SUFFIX);
    if (file->access == FWI_CREATE && fwi_os_is_at(file->handle, temporary.text))
        (void)fwi_os_remove(temporary.text);
    fwi_os_unlock_all(file->handle);
    (void)fwi_os_close(file->handle);
    file->open = false;
}

bool fwi_save_file_has_its_path(const fwi_save_file *file)
{
    return fwi_os_is_at(file->handle, file->path.text);
}
