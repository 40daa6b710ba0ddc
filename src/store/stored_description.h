/* A save's description, and its identity: the fingerprints that tie the edits to that world. */
#ifndef FWI_STORED_DESCRIPTION_H
#define FWI_STORED_DESCRIPTION_H

#include <farwood/save.h>

#include "store/connection.h"

/* Within a commit. The first also stores the identity. */
fw_result fwi_stored_description_put(fwi_connection c, const fw_world *world,
                                     const fw_view_desc *view, fw_error *error);
fw_result fwi_stored_identity_put(fwi_connection c, const fw_world *world, fw_error *error);

fw_result fwi_stored_identity_get(fwi_connection c, fw_save_identity *out, fw_error *error);

/* Makes the stored world. `host` is as for fwi_description_read(). */
fw_result fwi_stored_world_create(fwi_connection c, const fw_world_desc *host, fw_world **out_world,
                                  fw_view_desc *out_view, fw_error *error);

/*
 * The same without the host's terrain callbacks, whose terrain is left blank. Such a world can read
 * and write records, but its fingerprint is not the stored one.
 */
fw_result fwi_stored_world_create_without_host(fwi_connection c, bool no_simd, fw_world **out_world,
                                               fw_error *error);

typedef enum fwi_world_match {
    FWI_SAME_LATTICE, /* the coordinates in records mean the same in both worlds */
    FWI_SAME_TERRAIN,
    FWI_SAME_WORLD
} fwi_world_match;

/* FW_ERROR_MISMATCH unless `world` matches that closely. FW_ERROR_FORMAT if the identity is lost.
 */
fw_result fwi_stored_world_compare(fwi_connection c, const fw_world *world, fwi_world_match match,
                                   fw_error *error);

#endif
