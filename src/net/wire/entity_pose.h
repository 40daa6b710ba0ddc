/* An entity's pose as it is sent, and the numbers on which both ends of that stream agree. */
#ifndef FWI_NET_WIRE_ENTITY_POSE_H
#define FWI_NET_WIRE_ENTITY_POSE_H

#include <farwood/entities.h>

#include "base/maths.h"
#include "net/wire/protocol.h"

enum {
    FWI_ENTITY_UNITS = 128,             /* in a metre */
    FWI_ANGLE_STEPS = 2048,             /* in a turn */
    FWI_SIZE_UNITS = 1024,              /* in a metre, for the size of a shape */
    FWI_SOLID_BOX = FW_ENTITY_BODY + 1, /* in place of an fw_entity_motion */
    /* A client is sent the nearest so many entities. A few more may linger until they leave. */
    FWI_NEARBY_ENTITIES = 1024,
    FWI_MAX_KNOWN_ENTITIES = 2 * FWI_NEARBY_ENTITIES,
    FWI_MAX_POSE_AGE = 63,          /* ticks */
    FWI_MAX_EXTRAPOLATED_TICKS = 45 /* beyond an entity's last pose */
};

/* What a change in the reliable stream holds, in this order. */
enum {
    FWI_CHANGE_ENTER = 1,  /* its kind and its shape */
    FWI_CHANGE_ORIGIN = 2, /* the pose with which it was added a moment ago */
    FWI_CHANGE_POSE = 4,
    FWI_CHANGE_DATA = 8,
    FWI_CHANGE_REST = 16, /* it stays at the pose */
    FWI_CHANGE_LEAVE = 32,
    FWI_CHANGE_EXACT = 64, /* the poses are not rounded */
    FWI_ALL_CHANGES = 127
};

typedef struct fwi_entity_pose {
    fw_vec3 position;
    double yaw, pitch;
    fw_stance stance;
    bool crouching;
} fwi_entity_pose;

/* Whether a move in so many ticks is too fast to be drawn as one. A body's never is. */
static inline bool fwi_is_teleport(fw_vec3 way, double ticks)
{
    const double most = 100.0 * ticks / FW_TICK_RATE;
    return fwi_dot(way, way) > most * most;
}

/* Positions are counted from this place, which is in whole metres. */
void fwi_anchor_write(fw_vec3 anchor, fwi_writer *out);
fw_vec3 fwi_anchor_read(fwi_reader *in);

/* All of a pose but its position: the yaw, the stance and the crouch, and above them the pitch. */
uint32_t fwi_look_pack(const fwi_entity_pose *pose);

enum { FWI_MAX_ROUNDED_POSE_BYTES = 3 * 6 + 4 };

/* These two write without a check of room, and return the end of what they wrote. */
static inline uint8_t *fwi_count_pack(uint64_t value, uint8_t *out)
{
    for (; value >= 128; value >>= 7)
        *out++ = (uint8_t)(value | 128);
    *out++ = (uint8_t)value;
    return out;
}

uint8_t *fwi_rounded_pose_pack(fw_vec3 position, uint32_t look, fw_vec3 anchor, uint8_t *out);

void fwi_entity_pose_write(const fwi_entity_pose *pose, bool exact, fw_vec3 anchor,
                           fwi_writer *out);
fwi_entity_pose fwi_entity_pose_read(bool exact, fw_vec3 anchor, fwi_reader *in);

void fwi_vec3_write(fw_vec3 a, fwi_writer *out);

/* Fails unless each coordinate is from `low` to `high`. */
fw_vec3 fwi_vec3_read(double low, double high, fwi_reader *in);

#endif
