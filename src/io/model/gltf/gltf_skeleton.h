/* A figure's joints: the nodes that its meshes follow, with their ancestors. */
#ifndef FWI_GLTF_SKELETON_H
#define FWI_GLTF_SKELETON_H

#include "io/model/gltf/gltf_accessors.h"
#include "io/model/gltf/gltf_nodes.h"

namespace fwi_gltf
{

/* How a node's mesh becomes part of a figure. */
struct binding {
    affine to_figure;            /* places its vertices about where they are at rest */
    std::vector<uint8_t> joints; /* for each joint of its skin; a mesh without a skin has one */
};

class skeleton
{
  public:
    skeleton(const tinygltf::Model &from, node_tree &tree);

    /* False if the file has no skin and moves no node. */
    bool can_move() const;

    /* Adds the joints that a node's mesh follows. */
    binding bind(int node, accessors &numbers);

    /* -1 if nothing follows the node. */
    int joint_of(int node) const;

    /* Gives the joints to the figure. */
    void write(fwi_figure_parts *out) const;

  private:
    struct joint {
        int node, parent; /* either may be -1 */
        bool bound;
        affine unbind;
    };

    int add(int node, int parent);
    int add_node(int node, uint32_t depth);
    uint8_t bind_joint(int node, const affine &unbind);
    binding bind_skin(const tinygltf::Skin &skin, accessors &numbers);
    binding bind_rigid(int node);

    const tinygltf::Model &model;
    node_tree &nodes;
    std::vector<bool> moves; /* for each node: it is in a skin, or is animated */
    std::vector<joint> joints;
    std::map<int, int> joint_of_node;
    std::map<int, binding> skins;
};

/* Zeroed memory that lives as long as the figure. */
template <typename T> T *allocate(fwi_figure_parts *parts, size_t count)
{
    void *memory = fwi_arena_alloc(&parts->arena, count * sizeof(T));
    if (!memory)
        throw std::bad_alloc();
    return static_cast<T *>(memory);
}

/* Null for an empty name. */
const char *keep_name(fwi_figure_parts *parts, const std::string &name);

} // namespace fwi_gltf

#endif
