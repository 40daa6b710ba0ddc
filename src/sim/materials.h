/* What the rules need to know of each block, packed so that it stays in the processor's cache. */
#ifndef FWI_MATERIALS_H
#define FWI_MATERIALS_H

#include "world/world.h"

/* The strength of a liquid in a cell is 0 for none, its level from 1 to 7, or one of these. */
enum { FWI_POURING = 8, FWI_SOURCE = 9, FWI_STRENGTHS };

typedef struct fwi_material {
    /* Its liquid's number from 1, or that of the liquid that can waterlog it; else 0. */
    uint16_t liquid;
    uint8_t strength;
    uint8_t closed; /* a bit for each fw_face through which no liquid enters or leaves */
    bool yields;    /* liquids and falling blocks take its place: air, plants and liquids */
    bool soaks;     /* it has a dry and a waterlogged state */
    bool falls;
    uint8_t unused;
} fwi_material;

typedef struct fwi_liquid {
    uint16_t blocks[FWI_STRENGTHS]; /* by strength */
    uint8_t thinner[FWI_STRENGTHS]; /* the strength that each strength gives the cell beside it */
    uint16_t hardened;              /* what another liquid turns it into, or air */
    uint8_t delay;
    bool renews;
} fwi_liquid;

typedef struct fwi_materials {
    const fw_block_type *types;
    fwi_material *by_id;
    fwi_liquid *liquids; /* the first stands for none */
    uint16_t wall;       /* an id past the registry's, for the cells that must not change */
    uint16_t sea;        /* the number of the sea's liquid, or 0 if the world has no sea */
} fwi_materials;

/* False when out of memory. Destroy them even then. */
bool fwi_materials_init(fwi_materials *materials, const fw_world *world);
void fwi_materials_destroy(fwi_materials *materials, const fw_allocator *allocator);

#endif
