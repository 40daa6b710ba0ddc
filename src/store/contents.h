/* A save's description, and the identity that ties its edits to that. */
#ifndef FWI_CONTENTS_H
#define FWI_CONTENTS_H

#include <farwood/save.h>

#include "store/database.h"

/* In a transaction. The first writes the identity too. */
fw_result fwi_contents_write(fwi_database *db, const fw_world *world, const fw_view_desc *view,
                             fw_error *error);
fw_result fwi_contents_write_identity(fwi_database *db, const fw_world *world, fw_error *error);

/* Makes the stored world. `host` is as for fwi_description_read(). */
fw_result fwi_contents_read(fwi_database *db, const fw_world_desc *host, fw_world **out_world,
                            fw_view_desc *out_view, fw_error *error);

/*
 * The same where the host is not at hand: terrain from its callbacks is left blank. Such a world
 * reads and writes records, but has another fingerprint.
 */
fw_result fwi_contents_read_without_host(fwi_database *db, bool no_simd, fw_world **out_world,
                                         fw_error *error);

typedef enum fwi_likeness {
    FWI_SAME_LATTICE, /* so the coordinates in records mean the same */
    FWI_SAME_TERRAIN,
    FWI_SAME_WORLD
} fwi_likeness;

/* FW_ERROR_MISMATCH unless the world is that like the stored one; FW_ERROR_FORMAT if unknown. */
fw_result fwi_contents_compare(fwi_database *db, const fw_world *world, fwi_likeness likeness,
                               fw_error *error);

#endif
