/* Parts: named bytes of any size, kept in pieces. Those of the description are kept twice. */
#ifndef FWI_PARTS_H
#define FWI_PARTS_H

#include "codec/description.h"
#include "store/rows.h"

/* These follow the edits, and can be made again from the other rows. They have one copy. */
#define FWI_SUMMARY_PART "summary"
#define FWI_NAMES_PART "names"
#define FWI_DIGEST_PART "digest"

bool fwi_part_is_derived(const char *name);

fw_result fwi_part_put(fwi_database *db, const char *name, const void *bytes, size_t size,
                       fw_error *error);

/* The same for what a writer holds, which may have run out of memory. */
fw_result fwi_part_put_written(fwi_database *db, const char *name, const fwi_writer *bytes,
                               fw_error *error);

/*
 * For a part of one piece. The bytes are valid until the connection's next call. A part that is
 * missing or damaged in each of its copies gives FW_ERROR_FORMAT.
 */
fw_result fwi_part_peek(fwi_database *db, const char *name, fwi_reader *out, fw_error *error);

fwi_part_source fwi_parts_source(fwi_database *db);

/* Replaces a description. A piece that is there already is not written again. */
typedef struct fwi_parts_writer {
    fwi_database *db;
    fwi_writer written; /* keys */
} fwi_parts_writer;

/* The write() of an fwi_part_sink, whose user is an fwi_parts_writer. */
fw_result fwi_parts_write(void *writer, const char *name, const void *bytes, size_t size,
                          fw_error *error);

/* Unless `result` is a failure, drops the description's other parts. Frees the writer. */
fw_result fwi_parts_finish(fwi_parts_writer *writer, fw_result result, fw_error *error);

/* Gives each sound piece of the description its second copy. */
fw_result fwi_parts_duplicate(fwi_database *db, fw_error *error);

#endif
