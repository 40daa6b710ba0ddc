/*
 * The digest: the sum of the checksums of all other rows. Rows that are each sound but come from
 * different commits, as in a copy that was torn, do not add up to it.
 */
#ifndef FWI_DIGEST_H
#define FWI_DIGEST_H

#include "store/sqlite/database.h"

/* Call it last in each transaction that stores rows. A digest that is missing or damaged is
 * computed again. */
fw_result fwi_digest_update(fwi_database *db, fw_error *error);

/*
 * Reads every row. FW_ERROR_FORMAT unless they add up, and `with_contents` unless each is sound
 * too, since a copy can be torn within a long row. A file of format 1 has no digest, and passes.
 */
fw_result fwi_digest_verify(fwi_database *db, bool with_contents, fw_error *error);

#endif
