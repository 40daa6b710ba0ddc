/* Records of edits as rows, and the two parts that sum them up: the summary and the used names. */
#ifndef FWI_RECORD_ROWS_H
#define FWI_RECORD_ROWS_H

#include "codec/records.h"
#include "store/rows.h"

static inline fwi_row fwi_record_row(fwi_record_key key)
{
    return (fwi_row){FWI_RECORDS, NULL, {key.kind, key.level, key.x, key.z, key.y}};
}

/* False if no record can have the row's key. */
bool fwi_record_key_of(const fwi_row *row, fwi_record_key *out);

/* For qsort(), of anything that starts with a key. It is the order of the table. */
int fwi_compare_record_keys(const void *a, const void *b);

/* As the read() of an fwi_record_source. */
fw_result fwi_record_load(fwi_database *db, const fw_world *world, fwi_record *record,
                          bool *out_found, fw_error *error);

/* After FW_ERROR_FORMAT the summary is still true, but bounds nothing. */
fw_result fwi_summary_load(fwi_database *db, fwi_summary *out, fw_error *error);

/* Adds the names that the records use: from their part if `trust`, or else from each record. */
fw_result fwi_used_names_load(fwi_database *db, const fw_world *world, bool trust,
                              fwi_used_names *names, fw_error *error);

/* Writes the records of one world. Start from {0}. */
typedef struct fwi_record_saver {
    fwi_used_names names;
    size_t saved_names; /* bytes of their list that the file has, plus 1; 0 if unknown */
    fwi_writer bytes;
    fwi_record_scratch scratch;
} fwi_record_saver;

void fwi_record_saver_init(fwi_record_saver *saver, const fw_allocator *allocator);
void fwi_record_saver_destroy(fwi_record_saver *saver);

/* These three need a transaction. After one that failed, set `saved_names` to 0. */
fw_result fwi_record_saver_put_batch(fwi_record_saver *saver, fwi_database *db,
                                     const fw_world *world, fwi_batch *batch, fw_error *error);
fw_result fwi_record_saver_put_summary(fwi_record_saver *saver, fwi_database *db,
                                       const fwi_summary *summary, fw_error *error);
fw_result fwi_record_saver_put_names(fwi_record_saver *saver, fwi_database *db, fw_error *error);

#endif
