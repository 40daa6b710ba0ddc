/* The write-ahead log that a writer of format 1 leaves beside a save when it is killed. */
#ifndef FWI_FORMAT1_LOG_H
#define FWI_FORMAT1_LOG_H

#include "store/pager.h"

/* An empty one does not count. */
bool fwi_format1_log_exists(const fwi_save_file *file);

/*
 * Lays its commits over the file, unless it plainly is another's. It writes nothing, so it works on
 * a full disk and in a read-only folder. Returns 0 or an errno value.
 */
int fwi_format1_log_apply(fwi_pager *pager, bool *out_belongs);

/* With the other files of format 1. `keep` only gives the log another name. */
void fwi_format1_log_remove(const fwi_save_file *file, bool keep);

#endif
