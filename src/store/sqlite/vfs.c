#include "store/sqlite/vfs.h"

#include <stdio.h>

typedef struct vfs_file {
    sqlite3_file base;
    fwi_vfs *vfs;
} vfs_file;

static fwi_vfs *vfs_of(const sqlite3_file *file)
{
    return ((const vfs_file *)file)->vfs;
}

static int result_of(fwi_vfs *vfs, fwi_os_code code, int failure)
{
    if (!code)
        return SQLITE_OK;
    vfs->code = code;
    return failure;
}

static int file_size(sqlite3_file *file, sqlite3_int64 *out_size)
{
    const fwi_vfs *vfs = vfs_of(file);
    *out_size = (sqlite3_int64)fwi_pager_size(vfs->pager, vfs->writes);
    return SQLITE_OK;
}

static int file_read(sqlite3_file *file, void *out, int size, sqlite3_int64 offset)
{
    fwi_vfs *vfs = vfs_of(file);
    sqlite3_int64 end;
    file_size(file, &end);
    const int code = fwi_pager_read(vfs->pager, vfs->writes, out, (size_t)size, (uint64_t)offset);
    return !code && offset + size > end ? SQLITE_IOERR_SHORT_READ
                                        : result_of(vfs, code, SQLITE_IOERR_READ);
}

static int file_write(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset)
{
    fwi_vfs *vfs = vfs_of(file);
    return result_of(vfs, fwi_pager_write(vfs->pager, bytes, (size_t)size, (uint64_t)offset),
                     SQLITE_IOERR_WRITE);
}

static int file_truncate(sqlite3_file *file, sqlite3_int64 size)
{
    fwi_pager_truncate(vfs_of(file)->pager, (uint64_t)size);
    return SQLITE_OK;
}

/* For closing, and for the sector size and the device's traits, where 0 selects the defaults. */
static int file_nothing(sqlite3_file *file)
{
    (void)file;
    return 0;
}

/* For syncing, locking and unlocking, which the pager does instead. */
static int file_skip(sqlite3_file *file, int level)
{
    (void)file, (void)level;
    return SQLITE_OK;
}

static int file_is_reserved(sqlite3_file *file, int *out_reserved)
{
    (void)file;
    *out_reserved = 0;
    return SQLITE_OK;
}

static int file_control(sqlite3_file *file, int operation, void *argument)
{
    (void)file, (void)operation, (void)argument;
    return SQLITE_NOTFOUND;
}

static int vfs_open(sqlite3_vfs *base, const char *name, sqlite3_file *file, int flags,
                    int *out_flags)
{
    static const sqlite3_io_methods methods = {.iVersion = 1,
                                               .xClose = file_nothing,
                                               .xRead = file_read,
                                               .xWrite = file_write,
                                               .xTruncate = file_truncate,
                                               .xSync = file_skip,
                                               .xFileSize = file_size,
                                               .xLock = file_skip,
                                               .xUnlock = file_skip,
                                               .xCheckReservedLock = file_is_reserved,
                                               .xFileControl = file_control,
                                               .xSectorSize = file_nothing,
                                               .xDeviceCharacteristics = file_nothing};
    (void)name;
    const bool is_database = flags & SQLITE_OPEN_MAIN_DB;
    *(vfs_file *)file = (vfs_file){{is_database ? &methods : NULL}, base->pAppData};
    if (out_flags)
        *out_flags = flags;
    return is_database ? SQLITE_OK : SQLITE_CANTOPEN;
}

static int vfs_delete(sqlite3_vfs *base, const char *name, int sync_folder)
{
    (void)base, (void)name, (void)sync_folder;
    return SQLITE_OK;
}

/* There is never a journal or a log beside the file. */
static int vfs_access(sqlite3_vfs *base, const char *name, int flags, int *out_exists)
{
    (void)base, (void)name, (void)flags;
    *out_exists = 0;
    return SQLITE_OK;
}

static int vfs_full_path(sqlite3_vfs *base, const char *name, int capacity, char *out)
{
    (void)base;
    sqlite3_snprintf(capacity, out, "%s", name);
    return SQLITE_OK;
}

int fwi_vfs_register(fwi_vfs *vfs, fwi_pager *pager, bool writes)
{
    const sqlite3_vfs *system = sqlite3_vfs_find(NULL);
    if (!system)
        return SQLITE_NOMEM;
    *vfs = (fwi_vfs){.base = {.iVersion = 1,
                              .szOsFile = sizeof(vfs_file),
                              .mxPathname = sizeof vfs->name,
                              .zName = vfs->name,
                              .pAppData = vfs,
                              .xOpen = vfs_open,
                              .xDelete = vfs_delete,
                              .xAccess = vfs_access,
                              .xFullPathname = vfs_full_path,
                              .xRandomness = system->xRandomness,
                              .xSleep = system->xSleep,
                              .xCurrentTime = system->xCurrentTime},
                     .pager = pager,
                     .writes = writes};
    (void)snprintf(vfs->name, sizeof vfs->name, "farwood-%p", (void *)vfs);
    return sqlite3_vfs_register(&vfs->base, 0);
}

void fwi_vfs_unregister(fwi_vfs *vfs)
{
    if (vfs->pager)
        sqlite3_vfs_unregister(&vfs->base);
}
