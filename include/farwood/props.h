/* Solid boxes and meshes that the host puts in a world. Movers, bodies, rays and paths meet them.
 *
 * Props are not drawn, saved or sent: a game adds the same ones to its server's world and to each
 * client's. No motion depends on their ids or on the order in which they were added.
 *
 * Threads: any, also while others read the world. docs/reference/movement.md has the rules. */
#ifndef FARWOOD_PROPS_H
#define FARWOOD_PROPS_H

#include <farwood/world.h>

#define FW_MAX_PROPS 1048576
/** No part of a prop may be farther than this from its position along any of its axes, in metres.
 */
#define FW_MAX_PROP_REACH 4096.0

/** The props of one world, which owns them. */
typedef struct fw_props fw_props;

/** Props are no edits, so even a world that the host may only read has some, as a client's does. */
FW_API fw_props *fw_world_props(const fw_world *world);

/** Triangles that any number of props share, in any number of worlds. It never changes. */
typedef struct fw_prop_mesh fw_prop_mesh;

/**
 * Copies the full tier of `model`, in its own units and around its own origin. The caller releases
 * the mesh with fw_prop_mesh_release().
 *
 * `allocator` may be NULL. On failure `*out_mesh` is NULL.
 */
FW_API fw_result fw_prop_mesh_create(const fw_model *model, const fw_allocator *allocator,
                                     fw_prop_mesh **out_mesh, fw_error *error);

/**
 * The mesh lives on for as long as a prop has it, and until the next use of each collider that met
 * that prop. Accepts NULL.
 */
FW_API void fw_prop_mesh_release(fw_prop_mesh *mesh);

/** Never 0, and never given to another prop of the world, even after this one is removed. */
typedef uint64_t fw_prop_id;

/** A box, or a mesh if it has one. */
typedef struct fw_prop {
    fw_vec3 position;   /**< Of the middle of a box's bottom, or of a mesh's origin. */
    double yaw;         /**< At 0 its -Z side faces north, and at 90 east. */
    fw_vec3 size;       /**< Of a box, in metres: at least 0.001 along each axis. */
    fw_prop_mesh *mesh; /**< NULL for a box. */
    double scale;       /**< Metres for each of the mesh's units. 0 selects 1. */
    uint64_t user;      /**< The host's own. */
} fw_prop;

/** `prop` is copied. `out_id` may be NULL; on failure `*out_id` is 0. */
FW_API fw_result fw_props_add(fw_props *props, const fw_prop *prop, fw_prop_id *out_id,
                              fw_error *error);

/**
 * Replaces all of a prop, as to move it, or on failure nothing. FW_ERROR_NOT_FOUND if there is
 * none. It allocates nothing, and is cheap enough for every tick.
 */
FW_API fw_result fw_props_set(fw_props *props, fw_prop_id id, const fw_prop *prop, fw_error *error);

/** False if there is no such prop. */
FW_API bool fw_props_remove(fw_props *props, fw_prop_id id);

/** Copies a prop out. False if there is none. Its mesh is valid for as long as the prop has it. */
FW_API bool fw_props_get(const fw_props *props, fw_prop_id id, fw_prop *out_prop);

/** Is given the corners of a box. It may call anything. */
typedef void (*fw_prop_change_visitor)(void *user, fw_vec3 low, fw_vec3 high);

/**
 * Visits boxes that hold every place where a prop has come or gone since `*revision`, and brings
 * that up to date. Start it at 0. A caller that is thousands of changes behind gets one box for
 * all.
 */
FW_API void fw_props_changes(const fw_props *props, uint64_t *revision,
                             fw_prop_change_visitor visit, void *user);

#endif
