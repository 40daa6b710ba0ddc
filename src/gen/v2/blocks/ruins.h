/* The built-in structures. */
#ifndef FWI_RUINS_H
#define FWI_RUINS_H

#include <farwood/land.h>

enum { FWI_BUILTIN_STRUCTURES = 2, FWI_MOST_RUIN_VOXELS = 1024 };

typedef struct fwi_ruin_model {
    fw_voxels voxels;
    fw_voxel room[FWI_MOST_RUIN_VOXELS];
} fwi_ruin_model;

/* The row points into `model`. */
fw_structure_desc fwi_builtin_structure(uint32_t index, fwi_ruin_model *model);

#endif
