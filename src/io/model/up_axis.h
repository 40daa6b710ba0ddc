/* Rotates a model whose upward axis is not the one that its format assumes. */
#ifndef FWI_MODEL_UP_AXIS_H
#define FWI_MODEL_UP_AXIS_H

#include <farwood/model_files.h>

/* Which axis of a file points up. The default is y for triangles, and z for voxels. */
typedef enum fwi_up { FWI_UP_DEFAULT, FWI_UP_Y, FWI_UP_Z } fwi_up;

/* The file's x, y and z become +X, -Z and +Y. */
void fwi_model_file_turn_z_up(fw_model_file *file);

/* The file's x, y and z become +X, +Y and +Z. */
void fwi_vox_file_turn_y_up(fw_vox_file *file);

#endif
