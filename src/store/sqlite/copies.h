/* Writes a new file of an open save: what is durable for a copy, and all there is for a rescue. */
#ifndef FWI_COPIES_H
#define FWI_COPIES_H

#include "base/thread.h"
#include "store/sqlite/database_file.h"
#include "store/store.h"

/* `reading` guards the reading connection of `from`. */
fw_result fwi_sqlite_copy(fwi_database_file *from, fwi_mutex *reading,
                          const fwi_copy_request *request, fw_error *error);
fw_result fwi_sqlite_rescue(fwi_database_file *from, fwi_mutex *reading,
                            const fwi_copy_request *request, bool *out_whole, fw_error *error);

#endif
