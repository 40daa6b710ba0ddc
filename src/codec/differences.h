/* How a record has changed, as bytes for a world of the same fingerprint. docs/protocol.md. */
#ifndef FWI_DIFFERENCES_H
#define FWI_DIFFERENCES_H

#include <farwood/world.h>

#include "codec/bytes.h"
#include "world/edits/replication.h"

/* False if nothing differs; what it wrote is then still valid. */
FWI_EXPORT bool fwi_difference_write(const fwi_record *now, const fwi_words *before,
                                     fwi_writer *out);

/*
 * Gives new, sound words. It trusts nothing: FW_ERROR_FORMAT for nonsense, and FW_ERROR_MISMATCH if
 * the difference was not made from `before`.
 */
FWI_EXPORT fw_result fwi_difference_read(const fw_world *world, const fwi_record *before,
                                         fwi_reader *in, fwi_words **out);

#endif
