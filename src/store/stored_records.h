/* Records of edits in a store, and the two parts that sum them up: the summary and the used names.
 */
#ifndef FWI_STORED_RECORDS_H
#define FWI_STORED_RECORDS_H

#include "store/connection.h"

/* For qsort(), of any struct that starts with a key. Stores write fastest in this order. */
int fwi_compare_record_keys(const void *a, const void *b);

/* As the read() of an fwi_record_source. */
fw_result fwi_stored_record_load(fwi_connection c, const fw_world *world, fwi_record *record,
                                 bool *out_found, fw_error *error);

/* After FW_ERROR_FORMAT, `*out` is a summary that holds for any edits. */
fw_result fwi_stored_summary_load(fwi_connection c, fwi_summary *out, fw_error *error);

/* Adds the names that the records use: from their part if `trust_part`, or else from each record.
 */
fw_result fwi_stored_names_load(fwi_connection c, const fw_world *world, bool trust_part,
                                fwi_used_names *names, fw_error *error);

/* Puts the records of one world into a store, and collects the names that they use. */
typedef struct fwi_record_writer fwi_record_writer;

/* Borrows the allocator. NULL when out of memory. */
fwi_record_writer *fwi_record_writer_create(const fw_allocator *allocator);

/* Accepts NULL. */
void fwi_record_writer_destroy(fwi_record_writer *writer);

/*
 * Starts from the names that a store's records use already, as fwi_stored_names_load() finds them.
 * The second function is then fwi_used_names_provide() for those names.
 */
fw_result fwi_record_writer_load_names(fwi_record_writer *writer, fwi_connection c,
                                       const fw_world *world, bool trust_part, fw_error *error);
fw_result fwi_record_writer_provide_names(fwi_record_writer *writer, fw_world **world,
                                          fw_error *error);

/* These three work within a commit. The first sorts the batch. */
fw_result fwi_record_writer_put_batch(fwi_record_writer *writer, fwi_connection c,
                                      const fw_world *world, fwi_batch *batch, fw_error *error);
fw_result fwi_record_writer_put_summary(fwi_record_writer *writer, fwi_connection c,
                                        const fwi_summary *summary, fw_error *error);
fw_result fwi_record_writer_put_names(const fwi_record_writer *writer, fwi_connection c,
                                      fw_error *error);

/* After a commit that put the names. They are not put again until there are more. */
void fwi_record_writer_committed(fwi_record_writer *writer);

#endif
