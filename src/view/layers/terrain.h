/* The layer of smooth ground. */
#ifndef FWI_TERRAIN_H
#define FWI_TERRAIN_H

#include "base/maths.h"
#include "view/cull/culler.h"
#include "view/layers/tile_tree.h"
#include "view/quality.h"
#include "world/world.h"

/* All that the ground's draws depend on. It has no padding, so that it can be compared as bytes. */
typedef struct fwi_ground_key {
    fw_vec3 eye;
    fwi_volume volume;
    fwi_box near;
    uint32_t revision; /* of the tile tree */
} fwi_ground_key;

/* The draws of a cull that was repeated, so that a camera that stands still costs only a copy. */
typedef struct fwi_kept_ground {
    fwi_ground_key key; /* of the last cull */
    bool is_kept;
    fwi_buffer draws;
    uint32_t count;
} fwi_kept_ground;

typedef struct fwi_terrain {
    fwi_layer layer; /* first, so that a pointer to it can be cast to this struct */
    const fw_world *world;
    fwi_quality quality;
    uint64_t revision;  /* of the edits that its tiles know of */
    bool exact_corners; /* neighbouring tiles give a shared vertex exactly the same position */
    /* A node that is narrower than this share of its distance raises the horizon as a whole. */
    double small_share;
    fwi_tile_tree tree;
    fwi_kept_ground kept[2]; /* for the picture and for its reflection */
    fwi_buffer scratch;      /* of a cull */
} fwi_terrain;

void fwi_terrain_init(fwi_terrain *terrain, const fw_world *world, const fw_view_desc *desc);
size_t fwi_terrain_bytes(const fwi_terrain *terrain);
void fwi_terrain_destroy(fwi_terrain *terrain, const fw_allocator *allocator);

/* Brings the skirts and the tile tree up to date with the layer. False when out of memory. */
bool fwi_terrain_settle(fwi_terrain *terrain);

/* The eye's height, raised if the eye is above the true ground but under the coarse ground. */
double fwi_terrain_clear_eye(const fwi_terrain *terrain, fw_vec3 eye);

/*
 * The height of the ground as it is drawn, or NaN where none is drawn. `*hint` starts as NULL, and
 * speeds up the next call for a place nearby.
 */
float fwi_terrain_height(const fwi_terrain *terrain, double x, double z, const fwi_node **hint);

/*
 * Whether the ground as it is drawn is surely below the eye, and below `near`, a box relative to
 * the eye. If not, the near plane may cut into the ground, and let the eye see through it.
 */
bool fwi_terrain_is_below(const fwi_terrain *terrain, fw_vec3 eye, const fwi_box *near);

/*
 * In terrain_draws.c. Fills in the frame's ground and sea, and the culler's horizon if the sight
 * occludes. False when out of memory.
 */
bool fwi_terrain_cull(fwi_terrain *terrain, fwi_culler *culler, const fwi_sight *sight,
                      fwi_frame_arrays *arrays, fw_frame *frame);

#endif
