/* How a record has changed, as bytes for a world of the same fingerprint.
 * docs/formats/protocol.md specifies them. */
#ifndef FWI_DIFFERENCES_H
#define FWI_DIFFERENCES_H

#include <farwood/world.h>

#include "codec/bytes.h"
#include "world/edits/replication.h"

/* Returns false if nothing differs. The bytes that it wrote are valid even then. */
FWI_EXPORT bool fwi_difference_write(const fwi_record *now, const fwi_words *before,
                                     fwi_writer *out);

/*
 * Applies untrusted bytes to `before`, and gives new words that the caller releases. Fails with
 * FW_ERROR_FORMAT if they are malformed, and FW_ERROR_MISMATCH if they were not made from `before`.
 */
FWI_EXPORT fw_result fwi_difference_read(const fw_world *world, const fwi_record *before,
                                         fwi_reader *in, fwi_words **out);

#endif
