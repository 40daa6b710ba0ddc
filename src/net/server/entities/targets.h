/* Finds the first player or entity that a ray or a flying body meets. */
#ifndef FWI_NET_SERVER_ENTITIES_TARGETS_H
#define FWI_NET_SERVER_ENTITIES_TARGETS_H

#include "net/server/entities/rewind.h"

typedef struct fwi_targets {
    const fwi_entity_table *table;
    const fwi_sessions *sessions;
    fw_shooter shooter; /* is never met */
    fwi_rewind moment;
    bool for_body; /* passes other bodies and solid boxes, which its own step has met */
} fwi_targets;

/* `ray` is as for fwi_shape_sweep(). If it meets nothing, `*out_hit` is as it was. */
bool fwi_targets_sweep(const fwi_targets *targets, const fw_ray *ray, fw_hit *out_hit);

/* The solid entity whose box a prop is, or NULL. */
fwi_entity *fwi_entity_of_prop(const fwi_entity_table *table, fw_prop_id prop);

/* Does the work of fw_server_ray(). */
fw_result fwi_targets_cast(const fwi_targets *targets, const fw_ray *ray, fw_hit *out_hit,
                           fw_error *error);

#endif
