/* The entities that the server has told this client of, and where they are drawn. */
#ifndef FWI_NET_CLIENT_REMOTE_ENTITIES_H
#define FWI_NET_CLIENT_REMOTE_ENTITIES_H

#include <farwood/props.h>

#include "net/wire/hit_shape.h"
#include "net/wire/protocol.h"

/* Start from the allocator alone. */
typedef struct fwi_remote_entities {
    const fw_allocator *allocator;
    fw_props *props;  /* of the client's world, where the solid entities are */
    fwi_buffer by_id; /* in order */
    size_t count;
    double drawn_tick;
    fwi_buffer drawn, shapes; /* an fw_entity and an fwi_hit_shape for each that is drawn */
    size_t drawn_count;
} fwi_remote_entities;

/* Call either before the world is destroyed. */
void fwi_remote_entities_destroy(fwi_remote_entities *entities);
void fwi_remote_entities_clear(fwi_remote_entities *entities);

/* Applies FWI_ITEM_ENTITIES. Nothing is drawn until the next interpolation. */
fw_result fwi_remote_entities_read_item(fwi_remote_entities *entities, const fw_world *world,
                                        fwi_reader *in, fw_error *error);

/* Reads the rest of a datagram of poses. */
void fwi_remote_entities_read_poses(fwi_remote_entities *entities, fwi_reader *in);

/* Fills `drawn` for that moment. `latest_tick` is the last that the server was heard at. */
void fwi_remote_entities_interpolate(fwi_remote_entities *entities, double tick,
                                     uint64_t latest_tick);

/* The solid entity whose box a prop is, or 0. */
fw_entity_id fwi_remote_entity_of_prop(const fwi_remote_entities *entities, fw_prop_id prop);

/* Whether there is such an entity, and it is not yet drawn where its box is. */
bool fwi_remote_entities_prop_has_moved(const fwi_remote_entities *entities, fw_prop_id prop);

#endif
