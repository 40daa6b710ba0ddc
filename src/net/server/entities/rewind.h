/* Where the players and the entities were in the last ticks, so that a ray can be rewound. */
#ifndef FWI_NET_SERVER_ENTITIES_REWIND_H
#define FWI_NET_SERVER_ENTITIES_REWIND_H

#include "net/server/entities/table.h"
#include "net/server/sessions.h"

/* FW_MAX_REWIND, with a tick at each end. */
enum { FWI_PAST_TICKS = FW_TICK_RATE + 2 };

typedef struct fwi_past_pose {
    fw_vec3 position;
    union {
        float yaw;       /* of an entity */
        uint32_t player; /* the id of whoever had the peer number, or 0 */
    };
    bool crouching;
} fwi_past_pose;

typedef struct fwi_past_tick {
    uint64_t tick;
    fwi_buffer entities, players; /* of fwi_past_pose, by slot and by peer number */
    uint32_t entity_count, player_count;
    double longest_move; /* of any entity since the frame before */
} fwi_past_tick;

/* Start from {0}. */
typedef struct fwi_past {
    fwi_past_tick frames[FWI_PAST_TICKS]; /* a ring */
    uint64_t count;
} fwi_past;

void fwi_past_destroy(fwi_past *past, const fw_allocator *allocator);

/* Starts the frame of the table's tick, with the players in it. Memory may limit its counts. */
fwi_past_tick *fwi_past_begin(fwi_past *past, const fwi_entity_table *table,
                              const fwi_sessions *sessions);

/* Call it before the entity's slot is brought up to date. */
static inline void fwi_past_add(fwi_past_tick *frame, const fwi_entity_slot *slot)
{
    const fwi_entity *entity = slot->entity;
    const fw_vec3 at = entity->state.position;
    frame->longest_move =
        fwi_max(frame->longest_move, fabs(at.x - slot->position.x) + fabs(at.z - slot->position.z));
    if (entity->slot < frame->entity_count)
        ((fwi_past_pose *)frame->entities.data)[entity->slot] =
            (fwi_past_pose){at, {(float)entity->yaw}, entity->state.crouching};
}

/* A moment between two frames. Zeroed, it is the present. */
typedef struct fwi_rewind {
    const fwi_past_tick *before, *after;
    double share;    /* of the way from the one to the other */
    double farthest; /* that any entity has gone on the map since, up to the last tick */
} fwi_rewind;

/* `seen_at` is as in fw_shooter. */
fwi_rewind fwi_rewind_to(const fwi_past *past, double seen_at);

/* These turn the present state into that of the moment. False if it was not there yet. */
bool fwi_rewind_entity(const fwi_rewind *moment, const fwi_entity *entity,
                       fwi_hit_shape *out_shape);
bool fwi_rewind_player(const fwi_rewind *moment, const fwi_session *session, fw_mover *out_mover);

#endif
