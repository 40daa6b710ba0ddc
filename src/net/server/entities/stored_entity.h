/* A saved entity as bytes. docs/formats/save.md specifies them. */
#ifndef FWI_NET_SERVER_ENTITIES_STORED_ENTITY_H
#define FWI_NET_SERVER_ENTITIES_STORED_ENTITY_H

#include "net/server/entities/entity.h"

enum { FWI_STORED_HEAD_BYTES = 2 + 2 + 4 }; /* a mark, the size and a checksum */

/* Appends one entity, with a head by which a reader finds it and verifies it. */
void fwi_stored_entity_write(const fwi_entity *entity, fwi_writer *out);

/* Fills in the head at `start`, for all the bytes after it. */
void fwi_stored_entity_seal(fwi_writer *out, size_t start);

/*
 * Makes the next entity of `in`, which must not be empty. If that is damaged it fails with
 * FW_ERROR_FORMAT, and moves `in` on to the next one that is sound, or else to the end.
 */
fw_result fwi_stored_entity_read(const fw_world *world, fwi_reader *in, fwi_entity **out,
                                 fw_error *error);

#endif
