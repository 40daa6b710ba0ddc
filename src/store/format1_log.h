/* The write-ahead log that a writer of format 1 leaves beside a save when it is killed. */
#ifndef FWI_FORMAT1_LOG_H
#define FWI_FORMAT1_LOG_H

#include "store/pager.h"

/* An empty one does not count. */
bool fwi_format1_log_exists(const fwi_save_file *file);

typedef enum fwi_log_owner {
    FWI_LOG_OF_THIS_FILE,
    FWI_LOG_IN_DOUBT,
    FWI_LOG_OF_ANOTHER
} fwi_log_owner;

/*
 * Lays its commits over the file, unless it plainly is another's. It writes nothing, so it works on
 * a full disk and in a read-only folder.
 */
fwi_os_code fwi_format1_log_apply(fwi_pager *pager, fwi_log_owner *out_owner);

/*
 * Marks the log as this file's, before its pages are written there. A power cut may keep the file's
 * new time and none of those pages, which would look like a restored backup.
 */
void fwi_format1_log_claim(const fwi_save_file *file);

/* With the other files of format 1. `keep` only gives the log another name. */
void fwi_format1_log_remove(const fwi_save_file *file, bool keep);

#endif
