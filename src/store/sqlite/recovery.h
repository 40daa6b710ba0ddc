/*
 * Builds a sound save from what can be gathered, for a repair or a rescue.
 *
 * The sound rows are gathered in memory. Of their records only those at level 0 are used, and all
 * coarser ones are made anew.
 */
#ifndef FWI_RECOVERY_H
#define FWI_RECOVERY_H

#include <farwood/save.h>

#include "store/sqlite/database.h"
#include "store/sqlite/record_links.h"

/* It must not move while it is open. */
typedef struct fwi_recovery {
    fwi_database rows; /* in memory, in one open transaction. Put newer rows straight into it. */
    fwi_record_links links;
    fwi_writer lost_values; /* keys */
    bool found_rows;
    bool met_damage; /* in a row, or in the b-trees */
    bool incomplete; /* the rows do not add up to the digest */
    bool torn;       /* the rows may be from several commits */
} fwi_recovery;

/* Close it even on failure. `name` is for messages. */
fw_result fwi_recovery_open(fwi_recovery *r, const char *name, const fw_allocator *allocator,
                            fw_error *error);
void fwi_recovery_close(fwi_recovery *r);

/* Takes every sound row of a file, however damaged the file is. */
fw_result fwi_recovery_gather(fwi_recovery *r, fwi_database *from, bool may_be_torn,
                              fw_error *error);

/* Keeps the gathered description if it can be read, and else takes that of `desc->world`. */
fw_result fwi_recovery_ensure_description(fwi_recovery *r, const fw_repair_desc *desc,
                                          fw_error *error);

/*
 * Writes the new save, which needs the description to be among the rows, and then tells
 * `desc->lost` of each loss. It sets the report's records and problems.
 */
fw_result fwi_recovery_write(fwi_recovery *r, const char *path, const fw_repair_desc *desc,
                             fw_save_report *report, fw_error *error);

#endif
