/* What a glTF material means for colour. */
#ifndef FWI_GLTF_MATERIALS_H
#define FWI_GLTF_MATERIALS_H

#include "io/model/gltf/gltf_file.h"

namespace fwi_gltf
{

struct material {
    double colour[4] = {1, 1, 1, 1}; /* linear, with alpha */
    bool two_sided = false;
    int image = -1;
    uint32_t texture = FWI_NO_TEXTURE; /* in the builder */
    int uv_set = 0;
    double uv_matrix[2][3] = {};
};

struct materials {
    const tinygltf::Model &model;
    fwi_model_builder *builder;
    std::map<int, material> decoded;

    /* Index -1 gives the default material. A material's first use may add a texture to the builder,
     * which has room for one a material. */
    const material &read(int index);
};

} // namespace fwi_gltf

#endif
