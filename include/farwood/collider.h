/* A cache of what is solid in a world, for the things that move in it.
 * docs/reference/movement.md has the rules. */
#ifndef FARWOOD_COLLIDER_H
#define FARWOOD_COLLIDER_H

#include <farwood/world.h>

/** Metres a second that a mover or a body may have along each axis. */
#define FW_MAX_SPEED 100000.0

/**
 * A cache of ground, blocks, trunks and props, which any number of movers and bodies share. It
 * follows the world's edits, and no result depends on what it holds.
 *
 * Use it from one thread at a time. A world may have any number: give each thread its own.
 */
typedef struct fw_collider fw_collider;

typedef struct fw_collider_desc {
    uint32_t memory_mb; /**< Beyond this, the least recently used data is dropped. 0 selects 16. */
} fw_collider_desc;

/**
 * Creates a collider, which the caller releases with fw_collider_destroy() before it destroys
 * `world`.
 *
 * `desc` is copied; NULL selects every default. On failure `*out_collider` is NULL. Threads: any.
 */
FW_API fw_result fw_collider_create(const fw_world *world, const fw_collider_desc *desc,
                                    fw_collider **out_collider, fw_error *error);

/** Destroy its bodies first. Accepts NULL. */
FW_API void fw_collider_destroy(fw_collider *collider);

/** An upright cylinder, in metres. */
typedef struct fw_trunk {
    uint64_t tree; /**< The id of its tree. */
    fw_vec3 foot;  /**< The middle of its lower end. */
    double radius, height;
} fw_trunk;

/**
 * Either function may be NULL, and returns false to stop. What it is given is valid during the
 * call. It must not use the collider.
 */
typedef struct fw_shape_visitor {
    /** The corners run anticlockwise, seen from outside. */
    bool (*triangle)(void *user, const fw_vec3 corners[3]);
    bool (*trunk)(void *user, const fw_trunk *trunk);
    void *user;
} fw_shape_visitor;

/**
 * For a host's own physics engine: visits, in a repeatable order, the triangles and trunks that may
 * touch the box from `low` to `high`. They are whole, so they can reach out of it.
 *
 * Props come as triangles. Among blocks the others are the open faces of solid blocks, trees
 * included, and there are no trunks. The box may cover 2^30 blocks or cells of ground. A failure
 * may come after some visits.
 */
FW_API fw_result fw_collider_shapes(fw_collider *collider, fw_vec3 low, fw_vec3 high,
                                    const fw_shape_visitor *visitor, fw_error *error);

#endif
