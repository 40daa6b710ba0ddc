/* The meshes and impostors of a world's models, which a view's workers make once. */
#ifndef FWI_FOREST_MODELS_H
#define FWI_FOREST_MODELS_H

#include "view/stream/streamer.h"

typedef struct fwi_forest_models {
    fwi_layer layer; /* first, so that a pointer to it can be cast to this struct */
    const fw_world *world;
    uint32_t count;
    bool ready;  /* every mesh and impostor has gone to the renderer */
    bool urgent; /* the last selection gave these jobs the highest urgency */

    fw_impostor *baking[FW_MAX_SPECIES]; /* freed in the update after `ready` is set */
    fw_impostor impostors[FW_MAX_SPECIES];
    uint32_t mesh_ids[FW_MAX_SPECIES][FW_MODEL_TIERS];
    size_t renderer_bytes;
} fwi_forest_models;

/* Zero `models` first. Adds their layer, if it is not there yet. False when out of memory. */
bool fwi_forest_models_start(fwi_forest_models *models, const fw_world *world,
                             fwi_streamer *streamer);

/* Frees the impostors' pixels. No job and no fw_changes may still be using them. */
void fwi_forest_models_release(fwi_forest_models *models, const fw_allocator *allocator);

#endif
