/* The default scene of a .gltf or .glb file, in the pose that its nodes are stored in. */
#ifndef FWI_GLTF_SCENE_H
#define FWI_GLTF_SCENE_H

#include "io/model/builder.h"

/* Adds the file's triangles to a builder in which only `path` and `load` are set. */
fw_result fwi_gltf_read(fwi_model_builder *builder, fw_error *error);

#endif
