/* A square of ground, sampled and painted. Tiles and maps are both made of these. */
#ifndef FWI_PATCH_H
#define FWI_PATCH_H

#include "gen/land.h"

enum {
    FWI_PATCH_STEPS = 64,
    FWI_PATCH_SIDE = FWI_PATCH_STEPS + 1,
    FWI_PATCH_PITCH = FWI_PATCH_SIDE + 2,                  /* a border of one, for slopes */
    FWI_PATCH_ROOM = FWI_PATCH_PITCH * FWI_PATCH_PITCH + 8 /* and slack for the last vector */
};

typedef struct fwi_patch {
    float heights[FWI_PATCH_ROOM];
    float gradients[FWI_PATCH_ROOM]; /* rise over run */

    /* As in fwi_land. They are set only if `has_land` is. */
    bool has_land;
    float water[FWI_PATCH_ROOM], flow_x[FWI_PATCH_ROOM], flow_z[FWI_PATCH_ROOM];
    float banks[FWI_PATCH_ROOM], widths[FWI_PATCH_ROOM];
    float temperature[FWI_PATCH_ROOM], rain[FWI_PATCH_ROOM], mesas[FWI_PATCH_ROOM];

    /* As in fwi_cover, whose noises go to `patches` and `tints`. These too need `has_land`. */
    uint8_t biomes[FWI_PATCH_ROOM];
    float woods[FWI_PATCH_ROOM], soils[FWI_COVER_PAINTS][FWI_PATCH_ROOM];

    /* A river or a lake may show. Then `water` and the flows are set, with the lakes of edits. */
    bool has_water;

    /* The canopy, from the world's trees. */
    float cover[FWI_PATCH_ROOM];     /* the share of the ground that trees hide */
    float crowns[3][FWI_PATCH_ROOM]; /* their colour */
    float stems;                     /* the mean number of trees on a square metre */

    /* The paint, from the generator, as RGBA bytes in memory. */
    uint32_t colors[FWI_PATCH_ROOM];
    uint32_t normals[FWI_PATCH_ROOM];

    /* If it is wanted, the generator also gives the shares of its materials: see shares.h. */
    bool wants_naturals;
    uint32_t naturals[FWI_PATCH_ROOM];

    /* The world's materials, once they are in `colors`. Set only if `has_materials` is. */
    bool has_materials;
    uint32_t ruled[FWI_PATCH_ROOM];      /* the fwi_blend that the rules lay */
    uint32_t underneath[FWI_PATCH_ROOM]; /* the colour without rules or paint; alpha is clarity */
    uint32_t laid[FWI_PATCH_ROOM];       /* with them, but without the water that may follow */

    /* Working space for the canopy and the paint. */
    float tints[FWI_PATCH_ROOM], patches[FWI_PATCH_ROOM], noise[FWI_PATCH_ROOM];
    float weights[FWI_PATCH_ROOM], room[FWI_PATCH_ROOM], listed[FWI_PATCH_ROOM];
    uint32_t keys[FWI_PATCH_ROOM];
} fwi_patch;

static inline size_t fwi_patch_index(uint32_t i, uint32_t j)
{
    return (size_t)(j + 1) * FWI_PATCH_PITCH + i + 1;
}

/* For kernels. One run over all rows; what it leaves in the border columns is never read. */
#define FWI_EACH_VECTOR_OF_PATCH(n)                                                                \
    for (size_t n = fwi_patch_index(0, 0);                                                         \
         (n) <= fwi_patch_index(FWI_PATCH_STEPS, FWI_PATCH_STEPS); (n) += LANES)

#endif
