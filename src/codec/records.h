/* Records of edits as bytes. Blocks, species and materials go by name, so ids may differ. */
#ifndef FWI_RECORDS_H
#define FWI_RECORDS_H

#include <farwood/world.h>

#include "codec/used_names.h"
#include "world/edits/record.h"

/* No record has more bytes than this. */
enum { FWI_MOST_RECORD_BYTES = 1 << 30 };

/* Zero it once. Writing a record leaves it zeroed. */
typedef struct fwi_record_scratch {
    uint16_t first_use[FW_NO_BLOCK + 1];
} fwi_record_scratch;

FWI_EXPORT void fwi_record_write(const fw_world *world, const fwi_record *record,
                                 fwi_record_scratch *scratch, fwi_writer *out);

/* Fills in the record for `record->key` from untrusted bytes. */
FWI_EXPORT fw_result fwi_record_read(const fw_world *world, fwi_reader in, fwi_record *record,
                                     fw_error *error);

/* Adds the names in those bytes of a record, whether the world has them or not. */
FWI_EXPORT fw_result fwi_record_read_names(const fw_world *world, fwi_reader in, fwi_record_key key,
                                           fwi_used_names *names, fw_error *error);

/* The contents of a data record, which are the same in a save and on the network. */
void fwi_data_record_write(const fwi_words *words, fwi_writer *out);

/* Fails only when out of memory. Malformed bytes fail the reader. The caller releases the words. */
bool fwi_data_record_read(const fw_world *world, fwi_record_key key, fwi_reader *in,
                          fwi_words **out);

FWI_EXPORT void fwi_summary_write(const fwi_summary *summary, fwi_writer *out);
FWI_EXPORT bool fwi_summary_read(fwi_reader *in, fwi_summary *out);

/* A summary that holds for any edits, once the caller has set `has_top`. */
FWI_EXPORT fwi_summary fwi_summary_of_anything(void);

/*
 * A hash of what gives meaning to the coordinates in records: the kind of ground, and its lattice.
 */
FWI_EXPORT uint64_t fwi_records_lattice(const fw_world *world);

#endif
