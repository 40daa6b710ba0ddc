/* The models and voxel files that a world file names, each loaded once for an upward axis. */
#ifndef FWI_TREE_MODELS_H
#define FWI_TREE_MODELS_H

#include "io/model/up_axis.h"

/* One of the two files is NULL. */
typedef struct fwi_tree_model {
    char *path;
    bool turned;
    fw_model_file *model;
    fw_vox_file *vox;
} fwi_tree_model;

/* Starts zeroed. It has room for a model for each species, and one for trees.model. */
typedef struct fwi_tree_models {
    fwi_tree_model models[FW_MAX_SPECIES + 1];
    uint32_t count;
} fwi_tree_models;

/* Sets one of the two outputs, by the path's extension, and clears the other. */
fw_result fwi_tree_models_get(fwi_tree_models *models, const char *path, fwi_up up,
                              const fw_load_desc *desc, const fw_model **out_model,
                              const fw_voxels **out_voxels, fw_error *error);

void fwi_tree_models_free(fwi_tree_models *models, const fw_allocator *allocator);

#endif
