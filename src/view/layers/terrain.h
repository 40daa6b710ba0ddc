/* The layer of smooth ground. */
#ifndef FWI_TERRAIN_H
#define FWI_TERRAIN_H

#include "base/maths.h"
#include "view/cull/culler.h"
#include "view/quality.h"
#include "world/world.h"

typedef struct fwi_terrain {
    fwi_layer layer; /* first, so that a pointer to it can be cast to this struct */
    const fw_world *world;
    fwi_quality quality;
    uint64_t revision;  /* of the edits that its tiles know of */
    bool exact_corners; /* neighbouring tiles give a shared vertex exactly the same position */
} fwi_terrain;

void fwi_terrain_init(fwi_terrain *terrain, const fw_world *world, const fw_view_desc *desc);

/* Chooses how deep skirts must go. Call it after each update, before the layer is refitted. */
void fwi_terrain_stitch(fwi_terrain *terrain);

static inline uint32_t fwi_skirt_rings(const fwi_node *node)
{
    return fwi_maxu(fwi_maxu(node->marks[0], node->marks[1]),
                    fwi_maxu(node->marks[2], node->marks[3]));
}

/* The eye's height, raised if the eye is above the true ground but under the coarse ground. */
double fwi_terrain_clear_eye(const fwi_terrain *terrain, fw_vec3 eye);

/*
 * The height of the ground as it is drawn, or NaN where none is drawn. `*hint` starts as NULL, and
 * speeds up the next call for a place nearby.
 */
float fwi_terrain_height(const fwi_terrain *terrain, double x, double z, const fwi_node **hint);

/* Fills in the frame's ground and sea. False when out of memory. */
bool fwi_terrain_cull(fwi_terrain *terrain, fwi_culler *culler, const fwi_sight *sight,
                      fwi_frame_arrays *arrays, fw_frame *frame);

#endif
