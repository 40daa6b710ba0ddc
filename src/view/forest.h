/* The layer of trees: cells of them near the camera, drawn as instances of a few meshes. */
#ifndef FWI_FOREST_H
#define FWI_FOREST_H

#include "mesh/plants.h"
#include "view/ledger.h"
#include "view/terrain.h"

enum { FWI_FOREST_MESHES = FWI_PLANT_TIERS * FWI_SPECIES_COUNT };

typedef struct fwi_forest {
    fwi_layer layer;
    const fw_world *world;
    fwi_quality quality;
    int64_t squares; /* along one side of a cell */
    uint32_t mesh_ids[FWI_FOREST_MESHES];
    size_t mesh_bytes;

    fwi_buffer survivors, found, instances;
    fw_batch batches[FWI_FOREST_MESHES];
} fwi_forest;

/* Also makes the trees' meshes, for the first update to hand over. False when out of memory. */
bool fwi_forest_init(fwi_forest *forest, const fw_world *world, const fw_view_desc *desc,
                     fwi_ledger *ledger);

/* Fills in the frame's trees, standing on `terrain` as it is drawn. False when out of memory. */
bool fwi_forest_cull(fwi_forest *forest, const fwi_terrain *terrain, fwi_culler *culler,
                     const fwi_sight *sight, double range, fw_frame *frame);

/* Beyond what its cells are charged. */
size_t fwi_forest_bytes(const fwi_forest *forest);

/* Frees the frame's arrays if they are larger than the cells that are left account for. */
void fwi_forest_trim(fwi_forest *forest, const fw_allocator *allocator);
void fwi_forest_destroy(fwi_forest *forest, const fw_allocator *allocator);

#endif
