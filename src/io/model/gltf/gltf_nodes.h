/* Where a glTF file's nodes stand, in the pose that it is stored in. */
#ifndef FWI_GLTF_NODES_H
#define FWI_GLTF_NODES_H

#include "io/model/gltf/gltf_file.h"

namespace fwi_gltf
{

/* A 3 by 4 matrix, whose last column is the translation. */
struct affine {
    double rows[3][4];
};

constexpr affine IDENTITY = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

affine multiply(const affine &outer, const affine &inner);

/* False if the matrix flattens space, and so has no inverse. */
bool invert(const affine &matrix, affine *out_inverse);

/* From the 16 numbers of a glTF matrix. Null gives the identity. */
template <typename Number> affine from_columns(const Number *columns)
{
    affine matrix = IDENTITY;
    for (int i = 0; i < 3 && columns; i++)
        for (int j = 0; j < 4; j++)
            matrix.rows[i][j] = columns[4 * j + i];
    return matrix;
}

/* These give a node's place within its parent. */
affine local_matrix(const tinygltf::Node &node);
fw_transform local_transform(const tinygltf::Node &node);

/* Scales a quaternion to length 1. One that has no length turns nothing. */
void set_rotation(const double quaternion[4], fw_transform *transform);

/* Fails for a node that has too many ancestors, as each node of a cycle has. */
void check_depth(uint32_t depth);

class node_tree
{
  public:
    explicit node_tree(const tinygltf::Model &from);

    /* -1 for a root. */
    int parent(int node) const;

    /* Notes where a walk of the scene found a node. */
    void set_place(int node, const affine &to_scene);

    /* Some exporters leave the skeleton out of the scene, so this finds any node's place. */
    affine place(int node, uint32_t depth = 0);

  private:
    struct node_state {
        int parent = -1;
        bool placed = false;
        affine to_scene = IDENTITY;
    };

    const tinygltf::Model &model;
    std::vector<node_state> nodes;
};

} // namespace fwi_gltf

#endif
