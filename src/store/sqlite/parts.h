/* Parts: named bytes of any size, kept in pieces. Those of the description are kept twice. */
#ifndef FWI_PARTS_H
#define FWI_PARTS_H

#include "store/connection.h"
#include "store/sqlite/database.h"

#define FWI_DIGEST_PART "digest"

/* A derived part can be made again from the other rows, so it has only one copy. */
bool fwi_part_is_derived(const char *name);

/* These four are as connection.h describes them. Rewriting an unchanged piece costs no write. */
fw_result fwi_part_get(fwi_database *db, const char *name, fwi_reader *out, fw_error *error);
fw_result fwi_part_put(fwi_database *db, const char *name, const void *bytes, size_t size,
                       fw_error *error);
fwi_part_source fwi_parts_source(fwi_database *db);
fw_result fwi_parts_replace(fwi_database *db, fwi_description_writer write, void *user,
                            fw_error *error);

/* Gives each sound piece of the description its second copy. */
fw_result fwi_parts_duplicate(fwi_database *db, fw_error *error);

#endif
