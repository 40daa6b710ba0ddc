/* Lets SQLite see a pager as its one file. SQLite then neither locks nor journals anything. */
#ifndef FWI_VFS_H
#define FWI_VFS_H

#include "store/sqlite/pager/pager.h"

#include <sqlite3.h>

/* It must not move while it is registered. */
typedef struct fwi_vfs {
    sqlite3_vfs base;
    char name[40];
    fwi_pager *pager;
    bool writes;      /* it sees the commit under way */
    fwi_os_code code; /* of the last failure */
} fwi_vfs;

/* Returns an SQLite code. Give `vfs->name` to sqlite3_open_v2(). */
int fwi_vfs_register(fwi_vfs *vfs, fwi_pager *pager, bool writes);

/* Accepts a zeroed fwi_vfs. */
void fwi_vfs_unregister(fwi_vfs *vfs);

#endif
