/* The write-ahead log that a writer of format 1 leaves beside a save when it is killed. */
#ifndef FWI_FORMAT1_LOG_H
#define FWI_FORMAT1_LOG_H

#include "store/sqlite/pager/pager.h"

/* An empty log does not count. */
bool fwi_format1_log_exists(const fwi_save_file *file);

typedef enum fwi_log_owner {
    FWI_LOG_OF_THIS_FILE,
    FWI_LOG_IN_DOUBT,
    FWI_LOG_OF_ANOTHER
} fwi_log_owner;

/*
 * Lays the log's commits over the file, unless the log plainly belongs to another. Writes nothing,
 * so it works on a full disk and in a read-only folder.
 */
fwi_os_code fwi_format1_log_apply(fwi_pager *pager, const fw_allocator *allocator,
                                  fwi_log_owner *out_owner);

/*
 * Marks the log as this file's, before its pages are written there. A power cut may keep the file's
 * new time and none of those pages, which would look like a restored backup.
 */
void fwi_format1_log_claim(const fwi_save_file *file);

/* Also deletes format 1's other side files. With `keep` the log is only renamed. */
void fwi_format1_log_remove(const fwi_save_file *file, bool keep);

#endif
