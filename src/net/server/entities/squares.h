/* The map in squares. Entities are found, woken and saved by the square that they are in. */
#ifndef FWI_NET_SERVER_ENTITIES_SQUARES_H
#define FWI_NET_SERVER_ENTITIES_SQUARES_H

#include <farwood/world.h>

#include "base/maths.h"
#include "net/server/entities/pointer_map.h"

enum { FWI_SQUARE_METRES = 32 };

typedef struct fwi_square_member {
    struct fwi_entity *entity;
    uint32_t slot; /* a copy of the entity's, which spares a search from reading the entity */
} fwi_square_member;

typedef struct fwi_square {
    int32_t x, z;
    fwi_square_member *members;
    uint32_t count, capacity;
    uint32_t sleepers;
    bool loaded;            /* what the storage has for it is in memory */
    bool unreadable;        /* the last try to load it failed, and the logger was told */
    uint64_t watched_until; /* the tick until which a player counts as near */
    uint64_t newcomer_tick; /* the last after which an entity was added, woken or put here */
    /* If its saved entities have changed, the tick before which they are to be stored. Else 0. */
    uint64_t store_tick;
    struct fwi_square *next_unstored;
} fwi_square;

/* Start from the allocator alone. */
typedef struct fwi_squares {
    const fw_allocator *allocator;
    fwi_pointer_map by_place;
    size_t pruned; /* the entry of `by_place` that was looked at last */
} fwi_squares;

/* Where and until when a player has kept the squares around it awake. Start from {0}. */
typedef struct fwi_entity_watch {
    fw_vec3 place;
    uint64_t due_tick;
} fwi_entity_watch;

/* From the first square to the last along each axis. */
typedef struct fwi_square_range {
    int32_t x0, z0, x1, z1;
} fwi_square_range;

static inline int32_t fwi_square_number(double metres)
{
    return (int32_t)fwi_floor(fwi_clamp(metres, -FW_MAX_COORDINATE, FW_MAX_COORDINATE) /
                              FWI_SQUARE_METRES);
}

/* The squares that touch the rectangle around `a` and `b`, widened by `margin`. */
fwi_square_range fwi_squares_around(fw_vec3 a, fw_vec3 b, double margin);

/* Whether any part of the square at `x`, `z` is within `radius` of `place` on the map. */
bool fwi_square_is_near(int32_t x, int32_t z, fw_vec3 place, double radius);

void fwi_squares_destroy(fwi_squares *squares);

/* The first gives NULL if there is no such square, and the second only when out of memory. */
fwi_square *fwi_squares_find(const fwi_squares *squares, int32_t x, int32_t z);
fwi_square *fwi_squares_make(fwi_squares *squares, int32_t x, int32_t z);

/* Makes room for one more member. False when out of memory. */
bool fwi_square_reserve(const fwi_squares *squares, fwi_square *square);

/* Looks at a few squares, and frees those that hold nothing and that no player is near. */
void fwi_squares_prune(fwi_squares *squares, uint64_t tick);

#endif
