#ifndef FWI_MODEL_MESH_H
#define FWI_MODEL_MESH_H

#include "mesh/mesh.h"

/* One tier of a model, in as many meshes as 16-bit indices need. NULL when out of memory. */
fw_mesh *fwi_model_mesh(const fw_allocator *allocator, const fw_model *model, uint32_t tier);

#endif
