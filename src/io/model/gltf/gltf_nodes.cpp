#include "io/model/gltf/gltf_nodes.h"

#include <algorithm>
#include <cmath>

namespace fwi_gltf
{

enum { MAX_DEPTH = 1024 };

affine multiply(const affine &outer, const affine &inner)
{
    affine product;
    for (int i = 0; i < 3; i++) {
        const double *row = outer.rows[i];
        for (int j = 0; j < 4; j++)
            product.rows[i][j] = row[0] * inner.rows[0][j] + row[1] * inner.rows[1][j] +
                                 row[2] * inner.rows[2][j] + (j == 3 ? row[3] : 0);
    }
    return product;
}

static double cofactor(const affine &m, int i, int j)
{
    const double *a = m.rows[(i + 1) % 3], *b = m.rows[(i + 2) % 3];
    return a[(j + 1) % 3] * b[(j + 2) % 3] - a[(j + 2) % 3] * b[(j + 1) % 3];
}

static double determinant(const affine &m)
{
    return m.rows[0][0] * cofactor(m, 0, 0) + m.rows[0][1] * cofactor(m, 0, 1) +
           m.rows[0][2] * cofactor(m, 0, 2);
}

bool invert(const affine &matrix, affine *out_inverse)
{
    const double volume = determinant(matrix);
    if (!(fabs(volume) > 1e-18))
        return false;
    for (int i = 0; i < 3; i++) {
        double *row = out_inverse->rows[i];
        row[3] = 0;
        for (int j = 0; j < 3; j++) {
            row[j] = cofactor(matrix, j, i) / volume;
            row[3] -= row[j] * matrix.rows[j][3];
        }
    }
    return true;
}

/* Overwrites as many of the numbers as the file gives. */
template <typename Number, size_t N>
static void take(const std::vector<double> &given, Number (&numbers)[N])
{
    for (size_t i = 0; i < std::min(given.size(), N); i++)
        numbers[i] = Number(given[i]);
}

affine local_matrix(const tinygltf::Node &node)
{
    if (!node.matrix.empty()) {
        double columns[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
        take(node.matrix, columns);
        return from_columns(columns);
    }
    double translation[3] = {0}, q[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
    take(node.translation, translation);
    take(node.rotation, q);
    take(node.scale, scale);
    affine matrix;
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        matrix.rows[i][i] = (1 - 2 * (q[j] * q[j] + q[k] * q[k])) * scale[i];
        matrix.rows[i][j] = 2 * (q[i] * q[j] - q[k] * q[3]) * scale[j];
        matrix.rows[i][k] = 2 * (q[i] * q[k] + q[j] * q[3]) * scale[k];
        matrix.rows[i][3] = translation[i];
    }
    return matrix;
}

void set_rotation(const double quaternion[4], fw_transform *transform)
{
    const double *q = quaternion;
    const double length = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    for (int i = 0; i < 4; i++)
        transform->rotation[i] = std::isnormal(length) ? float(q[i] / length) : float(i == 3);
}

/*
 * Each row below is the quaternion times four times one of its own numbers. The row with the
 * largest such number loses the least to rounding (Shepperd, 1978).
 */
static void set_rotation_from(const affine &turn, fw_transform *transform)
{
    const auto &m = turn.rows;
    const double x = m[2][1] - m[1][2], y = m[0][2] - m[2][0], z = m[1][0] - m[0][1];
    const double xy = m[0][1] + m[1][0], xz = m[0][2] + m[2][0], yz = m[1][2] + m[2][1];
    const double rows[4][4] = {{1 + m[0][0] - m[1][1] - m[2][2], xy, xz, x},
                               {xy, 1 - m[0][0] + m[1][1] - m[2][2], yz, y},
                               {xz, yz, 1 - m[0][0] - m[1][1] + m[2][2], z},
                               {x, y, z, 1 + m[0][0] + m[1][1] + m[2][2]}};
    int best = 0;
    for (int i = 1; i < 4; i++)
        best = rows[i][i] > rows[best][best] ? i : best;
    set_rotation(rows[best], transform);
}

/* glTF allows a node only such matrices as have no shear. */
static fw_transform decompose(affine matrix)
{
    fw_transform transform;
    const double mirror = determinant(matrix) < 0 ? -1 : 1;
    for (int j = 0; j < 3; j++) {
        const double scale =
            mirror * std::hypot(matrix.rows[0][j], matrix.rows[1][j], matrix.rows[2][j]);
        transform.scale[j] = float(scale);
        transform.translation[j] = float(matrix.rows[j][3]);
        for (double(&row)[4] : matrix.rows)
            row[j] /= scale;
    }
    set_rotation_from(matrix, &transform);
    return transform;
}

fw_transform local_transform(const tinygltf::Node &node)
{
    if (!node.matrix.empty())
        return decompose(local_matrix(node));
    fw_transform transform = {{0}, {0}, {1, 1, 1}};
    double quaternion[4] = {0, 0, 0, 1};
    take(node.translation, transform.translation);
    take(node.rotation, quaternion);
    take(node.scale, transform.scale);
    set_rotation(quaternion, &transform);
    return transform;
}

void check_depth(uint32_t depth)
{
    if (depth >= MAX_DEPTH)
        fail(FW_ERROR_LIMIT, "its nodes form a cycle, or are over the limit of %d levels",
             MAX_DEPTH);
}

node_tree::node_tree(const tinygltf::Model &from) : model(from), nodes(from.nodes.size())
{
    for (size_t i = 0; i < nodes.size(); i++)
        for (const int child : model.nodes[i].children)
            if (size_t(child) < nodes.size())
                nodes[size_t(child)].parent = int(i);
}

int node_tree::parent(int node) const
{
    return find(nodes, node, "node").parent;
}

void node_tree::set_place(int node, const affine &to_scene)
{
    nodes[size_t(node)].to_scene = to_scene;
    nodes[size_t(node)].placed = true;
}

affine node_tree::place(int node, uint32_t depth)
{
    const node_state &state = find(nodes, node, "node");
    if (!state.placed) {
        check_depth(depth);
        const affine outer = state.parent < 0 ? IDENTITY : place(state.parent, depth + 1);
        set_place(node, multiply(outer, local_matrix(model.nodes[size_t(node)])));
    }
    return state.to_scene;
}

} // namespace fwi_gltf
