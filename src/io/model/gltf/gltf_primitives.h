/* The triangles of a glTF mesh's primitive, morphed, skinned and placed. */
#ifndef FWI_GLTF_PRIMITIVES_H
#define FWI_GLTF_PRIMITIVES_H

#include "io/model/gltf/gltf_accessors.h"
#include "io/model/gltf/gltf_materials.h"
#include "io/model/gltf/gltf_nodes.h"

namespace fwi_gltf
{

/* How a node shows its mesh. */
struct instance {
    int mesh;
    affine matrix;
    const std::vector<double> &morph_weights;
    const std::vector<affine> &joints; /* from the mesh to the scene; empty without a skin */
    const std::vector<uint8_t> &figure_joints; /* those of its binding, if it is to be animated */
};

/* Counts a primitive's triangles. Points and lines have none. */
uint32_t count_triangles(accessors &numbers, const tinygltf::Primitive &source);

/* Adds the counted triangles, but for those that name a vertex that the primitive lacks. */
void add_triangles(accessors &numbers, materials &surfaces, const tinygltf::Primitive &source,
                   const instance &shown, fwi_model_builder *builder);

} // namespace fwi_gltf

#endif
