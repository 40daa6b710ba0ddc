/* The default scene of a .gltf or .glb file, in the pose that its nodes are stored in. */
#ifndef FWI_GLTF_SCENE_H
#define FWI_GLTF_SCENE_H

#include "io/model/model_soup.h"

/* Fills a soup that has only its path and its `load`. */
fw_result fwi_gltf_read(fwi_soup *soup, fw_error *error);

#endif
