/* What the host and the players agree on: messages, values and entities. */
#ifndef NIGHTFALL_COMMON_H
#define NIGHTFALL_COMMON_H

#include "level.h"

#include <farwood/events.h>
#include <farwood/farwood.h>

#include <math.h>
#include <string.h>

/* Metres from the eyes, for building and for a blow. */
#define REACH 5.0
#define BLOW_REACH 2.6

#define DEGREES 57.29577951308232 /* in a radian */

enum { MOST_PLAYERS = 8, MOST_CHAT = 120, FULL_ENERGY = 100 };

typedef enum message_kind {
    MESSAGE_LEVEL, /* from the host: the text of the level */
    MESSAGE_CHAT,  /* in both directions: text */
    /* The rest come from players, and each is an order. */
    MESSAGE_STRIKE,
    MESSAGE_SHOOT,
    MESSAGE_CRAFT,
    MESSAGE_STORE,
    MESSAGE_TAKE
} message_kind;

/* A player only says what it wants. The host decides what comes of that. */
typedef struct order {
    float yaw, pitch;
    uint32_t item;
} order;

/* A player's value "pack", which only that player sees, and the data of a chest. */
typedef struct pack {
    uint8_t counts[MOST_ITEMS];
} pack;

/* A player's value "vitals", which everyone sees, and the data of an enemy. */
typedef struct vitals {
    uint8_t health, energy;
    uint8_t attacks; /* counts up, so that a player who misses an update still sees the change */
} vitals;

/* An entity's kind is one of these, plus the number of its fighter or shot in the level. */
enum { FIRST_ENEMY = 0, FIRST_SHOT = MOST_KINDS };

static inline bool is_night(double hour)
{
    return hour < 5.5 || hour >= 18.5;
}

static inline fw_vec3 direction_of(double yaw, double pitch)
{
    fw_camera camera = {0};
    fw_camera_look(&camera, yaw, pitch);
    return camera.forward;
}

static inline fw_vec3 raised(fw_vec3 place, double height)
{
    return (fw_vec3){place.x, place.y + height, place.z};
}

static inline double distance_between(fw_vec3 a, fw_vec3 b)
{
    return hypot(hypot(a.x - b.x, a.z - b.z), a.y - b.y);
}

static inline fw_mover_desc gait_of(const fighter_kind *kind)
{
    return (fw_mover_desc){.radius = 0.3 * kind->size,
                           .height = 1.8 * kind->size,
                           .speed = kind->speed,
                           .swims = true};
}

static inline fw_vec3 eyes_of(const fighter_kind *kind, const fw_mover *mover)
{
    const fw_mover_desc gait = gait_of(kind);
    return raised(mover->position, fw_mover_eye_height(&gait, mover));
}

static inline vitals vitals_of_enemy(const fw_entity *enemy)
{
    vitals v = {0};
    if (enemy->size == sizeof v)
        memcpy(&v, enemy->data, sizeof v);
    return v;
}

static inline const char *name_of_block(const fw_world *world, uint16_t block)
{
    const char *name = fw_world_registry(world)->types[block].name;
    return name ? name : "";
}

/* False if the block is no chest. */
static inline bool read_chest(const fw_world *world, fw_block_place place, pack *out)
{
    fw_block_data data;
    *out = (pack){0};
    return strcmp(name_of_block(world, fw_world_block(world, place)), "chest") == 0 &&
           fw_world_block_data(world, place, out, sizeof *out, &data, NULL) == FW_OK;
}

#endif
