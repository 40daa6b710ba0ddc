/* One entity on the server. */
#ifndef FWI_NET_SERVER_ENTITIES_ENTITY_H
#define FWI_NET_SERVER_ENTITIES_ENTITY_H

#include <farwood/props.h>

#include "base/memory.h"
#include "net/wire/entity_pose.h"
#include "net/wire/hit_shape.h"

/* No id is this high, so that the difference of two fits a signed number. */
#define FWI_END_OF_ENTITY_IDS (UINT64_C(1) << 62)

/* The slot of an entity that sleeps. */
#define FWI_NO_SLOT UINT32_MAX

typedef struct fwi_entity_bytes {
    void *bytes; /* NULL if there are none */
    size_t size;
} fwi_entity_bytes;

/* What each tick reads comes first. */
typedef struct fwi_entity {
    fw_mover state; /* only a mover has a stance, or crouches */
    double yaw, pitch;
    fw_entity_motion motion;
    bool saved, never_sleeps, solid;
    bool gone; /* it was removed, and stays for a moment so that clients are told where it ended */
    double lifetime;      /* seconds left, or 0 */
    uint64_t placed_tick; /* when it was added or woke; once it is gone, when it went */

    struct fwi_square *square;
    uint32_t member;        /* its place in that square */
    uint32_t slot;          /* FWI_NO_SLOT while it sleeps */
    uint32_t data_revision; /* counts the changes of `data` */

    fwi_entity_bytes data;
    fw_journey journey;
    struct fwi_route *route; /* while it is awake and has a journey, if there was memory */
    fw_mover_input input;
    double heading;     /* the yaw of that input */
    fw_mover_desc gait; /* with its defaults */

    fw_entity_id id;
    uint16_t kind;
    fw_vec3 size; /* as in fwi_hit_shape, while it stands upright */
    fw_vec3 goal;
    fw_vec3 origin; /* where it was at `origin_tick`, when it was added or woke */
    uint64_t origin_tick;
    fwi_entity_bytes private_data;
    fw_prop_id prop;

    fw_body body;
    fw_shooter shooter;
    fw_body_id body_id;   /* 0 until a tick has put it among the flying bodies */
    double flown_seconds; /* of the step under way */
    /* A contact that goes on is reported once. These say what it touched lately. */
    uint64_t touched_world_tick, touched_target_tick;
    fw_shooter touched_target;
} fwi_entity;

/* Checks all that a host may set. */
fw_result fwi_entity_check(const fw_entity *given, fw_error *error);

/* Checks `desc`, and makes an entity of it that belongs nowhere yet. It has no id. */
fw_result fwi_entity_create(const fw_world *world, const fw_entity_desc *desc, fwi_entity **out,
                            fw_error *error);
void fwi_entity_destroy(fwi_entity *entity, const fw_allocator *allocator);

/* Copies both kinds of data, which may be the entity's own, or on failure neither. */
fw_result fwi_entity_set_data(fwi_entity *entity, const fw_entity *given,
                              const fw_allocator *allocator, bool *out_changed, fw_error *error);

void fwi_entity_set_input(fwi_entity *entity, const fw_mover_input *input);

fw_entity fwi_entity_show(const fwi_entity *entity);
fwi_hit_shape fwi_entity_shape(const fwi_entity *entity);

static inline fwi_entity_pose fwi_entity_pose_of(const fwi_entity *entity)
{
    return (fwi_entity_pose){entity->state.position, entity->yaw, entity->pitch,
                             entity->state.stance, entity->state.crouching};
}

/* Starts to read the first bytes of an entity, which may be NULL. */
static inline void fwi_entity_prefetch(const fwi_entity *entity, size_t bytes)
{
    for (size_t at = 0; entity && at < bytes + 63; at += 64)
        FWI_PREFETCH_LINE((const char *)entity + at);
}

#endif
