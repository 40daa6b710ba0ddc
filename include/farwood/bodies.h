/* Many moving spheres, for creatures and projectiles. They bounce, and do not spin.
 *
 * The same calls give the same results on every machine.
 * docs/reference/movement.md has the rules. */
#ifndef FARWOOD_BODIES_H
#define FARWOOD_BODIES_H

#include <farwood/collider.h>

#define FW_MAX_BODIES 1048576

/** A set of bodies that meet one another. Use it and its collider from one thread at a time. */
typedef struct fw_bodies fw_bodies;

/** Never 0, and never given to another body of the set, even after this one is removed. */
typedef uint64_t fw_body_id;

typedef struct fw_bodies_desc {
    /**
     * The cell size of the grid that finds neighbours, in metres. It affects only speed. 0 chooses
     * one to suit the bodies.
     */
    double cell_size;
} fw_bodies_desc;

/**
 * Creates an empty set, which the caller releases with fw_bodies_destroy() before it destroys
 * `collider`.
 *
 * `desc` is copied; NULL selects every default. On failure `*out_bodies` is NULL.
 */
FW_API fw_result fw_bodies_create(fw_collider *collider, const fw_bodies_desc *desc,
                                  fw_bodies **out_bodies, fw_error *error);

/** Accepts NULL. */
FW_API void fw_bodies_destroy(fw_bodies *bodies);

/** In metres and seconds. */
typedef struct fw_body {
    fw_vec3 position; /**< Of its centre. */
    fw_vec3 velocity;
    double radius;  /**< From 0.001 to FW_MAX_RADIUS. 0 selects 0.5. */
    double mass;    /**< Only ratios matter. 0 selects 1. */
    double gravity; /**< Its acceleration downwards. With 0 it flies straight. */
    /** The share of an impact's speed that comes back. Two bodies use the greater value. */
    double bounce;
    /** Applies against the world. A body rests on a slope of up to this rise over run. */
    double friction;
    uint32_t group; /**< Bodies of one group pass through one another. 0 is no group. */
    uint64_t user;  /**< The host's own. */
    /**
     * The lift on a body that is wholly in water, as a share of its weight. Above 1 it floats, as
     * wood does at 2. Above 0 the water also brakes it. With 0 it falls as it does in the air.
     */
    double buoyancy;
} fw_body;

/** `body` is copied. On failure `*out_id` is 0. */
FW_API fw_result fw_bodies_add(fw_bodies *bodies, const fw_body *body, fw_body_id *out_id,
                               fw_error *error);

/** False if there is no such body. */
FW_API bool fw_bodies_remove(fw_bodies *bodies, fw_body_id id);

/** Copies a body out, with its defaults filled in. False if there is no such body. */
FW_API bool fw_bodies_get(const fw_bodies *bodies, fw_body_id id, fw_body *out_body);

/** Replaces all of a body, or on failure nothing. FW_ERROR_NOT_FOUND if there is none. */
FW_API fw_result fw_bodies_set(fw_bodies *bodies, fw_body_id id, const fw_body *body,
                               fw_error *error);

typedef struct fw_contact {
    fw_body_id body;
    fw_body_id other;     /**< 0 if it met the world. */
    fw_vec3 position;     /**< Where they touched. */
    fw_vec3 normal;       /**< Of length 1, pointing at `body`. */
    double speed;         /**< How fast they approached along the normal, in metres a second. */
    double seconds;       /**< The time of the contact, from the start of the step. */
    uint64_t tree;        /**< The id of the tree, if it met one. */
    fw_block_place place; /**< Of the block, if it met one. */
    fw_hit_kind kind;     /**< What it met of the world; FW_HIT_NONE for another body. */
    uint16_t block;
    bool fixture;              /**< The tree is undergrowth or a prop, as in fw_tree. */
    uint64_t user, other_user; /**< Those of the bodies. */
    uint64_t prop;             /**< The id of the prop, if it met one. */
} fw_contact;

/**
 * Moves all the bodies on by `seconds`, from 0 to 1. On failure none of them moves.
 *
 * It lists the contacts in order of time. This list, like those of the functions below, belongs to
 * the set and is empty on failure. It is valid until the next call of the same function, so bodies
 * may be changed and removed while it is read.
 */
FW_API fw_result fw_bodies_step(fw_bodies *bodies, double seconds, const fw_contact **out_contacts,
                                size_t *out_count, fw_error *error);

/** Lists every body, as for drawing. */
FW_API fw_result fw_bodies_all(fw_bodies *bodies, const fw_body_id **out_ids, size_t *out_count,
                               fw_error *error);

/** Lists the bodies that have any part within `radius` metres of `place`. */
FW_API fw_result fw_bodies_near(fw_bodies *bodies, fw_vec3 place, double radius,
                                const fw_body_id **out_ids, size_t *out_count, fw_error *error);

typedef struct fw_body_pair {
    fw_body_id a, b;
} fw_body_pair;

/** Lists, once each, the pairs of any groups whose surfaces are at most `gap` metres apart. */
FW_API fw_result fw_bodies_pairs(fw_bodies *bodies, double gap, const fw_body_pair **out_pairs,
                                 size_t *out_count, fw_error *error);

#endif
