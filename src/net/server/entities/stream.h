/*
 * Tells one client of the entities near it, within a budget of bytes.
 *
 * A pose in motion goes in a datagram, since the next one replaces it. All else goes in the
 * reliable stream: entering, leaving, data, and the pose at which an entity has come to rest. So
 * the client ends up right whatever is lost, and never acknowledges a pose.
 */
#ifndef FWI_NET_SERVER_ENTITIES_STREAM_H
#define FWI_NET_SERVER_ENTITIES_STREAM_H

#include "net/server/entities/table.h"
#include "net/server/update_queue.h"

/* Start from {0}, and free `known.data`. */
typedef struct fwi_entity_stream {
    fwi_buffer known; /* the entities that the client has, in order of id */
    uint32_t count;
    double radius;       /* holds the nearest FWI_NEARBY_ENTITIES; 0 until it is first found */
    double debt;         /* bytes by which the budget was overdrawn */
    uint64_t turn_tick;  /* of its last turn */
    fw_vec3 surveyed_at; /* where the player was when all squares in range were last looked at */
    bool is_behind;      /* some entities in range have yet to enter */
} fwi_entity_stream;

/* What all streams share. Start from the description and the allocator of `changes`. */
typedef struct fwi_entity_sender {
    const fw_entities_desc *desc;
    fwi_buffer offers, entering;
    fwi_writer changes;
    uint32_t mark;
} fwi_entity_sender;

void fwi_entity_sender_destroy(fwi_entity_sender *sender);

/* A client keeps an entity until it is this far away, so that none flickers at the edge. */
static inline double fwi_leaving_distance(double radius)
{
    return radius * 1.0625 + 2;
}

/* Call it once in FWI_TICKS_PER_STATE ticks, with the place of the client's player. */
void fwi_entity_stream_send(fwi_entity_stream *stream, fwi_entity_sender *sender,
                            const fwi_entity_table *table, fw_vec3 place, fwi_peer *peer,
                            fwi_update_queue *updates);

#endif
