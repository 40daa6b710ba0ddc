/* Samples a glTF file's animations into evenly spaced frames. */
#ifndef FWI_GLTF_ANIMATIONS_H
#define FWI_GLTF_ANIMATIONS_H

#include "io/model/gltf/gltf_skeleton.h"

namespace fwi_gltf
{

/* The builder's figure must have its joints already. */
void read_animations(accessors &numbers, const skeleton &bones, fwi_model_builder *builder);

} // namespace fwi_gltf

#endif
