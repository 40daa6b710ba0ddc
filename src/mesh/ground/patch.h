/* A square of ground, sampled and painted. Tiles and maps are both made of these. */
#ifndef FWI_PATCH_H
#define FWI_PATCH_H

#include "world/world.h"

enum {
    FWI_PATCH_STEPS = 64,
    FWI_PATCH_SIDE = FWI_PATCH_STEPS + 1,
    FWI_PATCH_PITCH = FWI_PATCH_SIDE + 2,                  /* a border of one, for slopes */
    FWI_PATCH_ROOM = FWI_PATCH_PITCH * FWI_PATCH_PITCH + 8 /* and slack for the last vector */
};

typedef struct fwi_patch {
    float heights[FWI_PATCH_ROOM];
    uint32_t colors[FWI_PATCH_ROOM]; /* RGBA bytes in memory */
    uint32_t normals[FWI_PATCH_ROOM];
    float gradients[FWI_PATCH_ROOM], tints[FWI_PATCH_ROOM], patches[FWI_PATCH_ROOM];
    float cover[FWI_PATCH_ROOM],
        crowns[3][FWI_PATCH_ROOM]; /* the share that trees hide, and their colour */
    float noise[FWI_PATCH_ROOM], weights[FWI_PATCH_ROOM], room[FWI_PATCH_ROOM],
        listed[FWI_PATCH_ROOM];
    float stems;                   /* the mean, for a square metre */
    uint32_t keys[FWI_PATCH_ROOM]; /* of each sample's place, for speckle */
} fwi_patch;

static inline size_t fwi_patch_index(uint32_t i, uint32_t j)
{
    return (size_t)(j + 1) * FWI_PATCH_PITCH + i + 1;
}

/* For kernels. One run over all rows; what it leaves in the border columns is never read. */
#define FWI_EACH_VECTOR_OF_PATCH(n)                                                                \
    for (size_t n = fwi_patch_index(0, 0);                                                         \
         (n) <= fwi_patch_index(FWI_PATCH_STEPS, FWI_PATCH_STEPS); (n) += LANES)

/* From `heights`, sets `gradients`, `cover` and `crowns`. */
FWI_DECLARE_KERNEL(void, fwi_patch_canopy,
                   (const fw_world *world, const fw_axis *x, const fw_axis *z, fwi_patch *patch));

/* Samples FWI_PATCH_SIDE places along each axis, whatever their `count`. */
FWI_DECLARE_KERNEL(void, fwi_patch_paint,
                   (const fw_world *world, fw_axis x, fw_axis z, fwi_patch *patch));

#endif
