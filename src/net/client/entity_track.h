/*
 * Where one entity is drawn at each moment. Between two of the server's poses it is interpolated.
 * Beyond the newest it goes on at its last pace, since a far entity may get few poses.
 */
#ifndef FWI_NET_CLIENT_ENTITY_TRACK_H
#define FWI_NET_CLIENT_ENTITY_TRACK_H

#include "net/wire/entity_pose.h"

enum { FWI_TRACK_KEYS = 6 };

typedef struct fwi_track_key {
    double tick;
    fwi_entity_pose pose;
} fwi_track_key;

/* Start from `is_body` alone. */
typedef struct fwi_entity_track {
    bool is_body; /* no speed is taken for a teleport */
    bool resting;
    uint32_t count;
    uint64_t heard_tick;                /* of the newest pose */
    fw_vec3 pace;                       /* metres a tick, beyond that pose */
    fwi_track_key keys[FWI_TRACK_KEYS]; /* the oldest first */
} fwi_entity_track;

/* Adds a pose, unless it has a newer one. What was drawn up to `drawn_tick` does not change. */
void fwi_track_add(fwi_entity_track *track, uint64_t tick, const fwi_entity_pose *pose,
                   bool resting, double drawn_tick);

/* The track must have a pose. `*out_velocity` is in metres a second. */
fwi_entity_pose fwi_track_at(const fwi_entity_track *track, double tick, fw_vec3 *out_velocity);

#endif
