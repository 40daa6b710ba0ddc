/* The scene is walked twice: to count its triangles and find its joints, and then to add them. */
#include "io/model/gltf/gltf_primitives.h"

#include <algorithm>

extern "C" {
#include "io/model/gltf/gltf_scene.h"
}

namespace fwi_gltf
{

/* Nodes that share children can make a small file stand for billions of instances. */
enum { MAX_DEPTH = 1024, MAX_VISITS = 1 << 23 };

static const affine identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

struct node_state {
    int parent = -1;
    bool placed = false;
    affine to_scene = identity;
};

struct walk {
    const tinygltf::Model &model;
    fwi_model_builder *builder;
    accessors numbers{model, {}};
    materials surfaces{model, builder, {}};
    std::vector<node_state> nodes{model.nodes.size()};
    std::map<int, std::vector<affine>> skins{};
    uint32_t visits = 0, triangles = 0;
};

using visitor = void (*)(walk &w, const tinygltf::Node &node, const affine &to_scene);

static affine multiply(const affine &outer, const affine &inner)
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

static affine from_columns(const double columns[16])
{
    affine matrix;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 4; j++)
            matrix.rows[i][j] = columns[4 * j + i];
    return matrix;
}

/* Overwrites as many of the numbers as the file gives. */
template <size_t N> static void take(const std::vector<double> &given, double (&numbers)[N])
{
    std::copy_n(given.begin(), std::min(given.size(), N), numbers);
}

static affine local_matrix(const tinygltf::Node &node)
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

static void check_depth(uint32_t depth)
{
    if (depth >= MAX_DEPTH)
        fail(FW_ERROR_LIMIT, "its nodes form a cycle, or are over the limit of %d levels",
             MAX_DEPTH);
}

static void count_visit(walk &w)
{
    if (++w.visits > MAX_VISITS)
        fail(FW_ERROR_LIMIT, "is over the limit of %d placed nodes and primitives", MAX_VISITS);
}

static void walk_nodes(walk &w, visitor visit, const std::vector<int> &indices, const affine &outer,
                       uint32_t depth)
{
    for (const int index : indices) {
        const tinygltf::Node &node = find(w.model.nodes, index, "node");
        check_depth(depth);
        count_visit(w);
        const affine to_scene = multiply(outer, local_matrix(node));
        w.nodes[size_t(index)].to_scene = to_scene;
        w.nodes[size_t(index)].placed = true;
        if (node.mesh != -1)
            visit(w, node, to_scene);
        walk_nodes(w, visit, node.children, to_scene, depth + 1);
    }
}

static void count_instance(walk &w, const tinygltf::Node &node, const affine &)
{
    for (const auto &primitive : find(w.model.meshes, node.mesh, "mesh").primitives) {
        count_visit(w);
        w.triangles += count_triangles(w.numbers, primitive);
        if (w.triangles > FW_MAX_MODEL_TRIANGLES)
            fail(FW_ERROR_LIMIT, "is over the model limit of %d triangles", FW_MAX_MODEL_TRIANGLES);
    }
}

static void find_parents(walk &w)
{
    for (size_t i = 0; i < w.nodes.size(); i++)
        for (const int child : w.model.nodes[i].children)
            if (size_t(child) < w.nodes.size())
                w.nodes[size_t(child)].parent = int(i);
}

/* Some exporters leave the skeleton out of the scene, where the walk does not reach it. */
static affine place_joint(walk &w, int index, uint32_t depth)
{
    const tinygltf::Node &node = find(w.model.nodes, index, "node");
    node_state &state = w.nodes[size_t(index)];
    if (!state.placed) {
        check_depth(depth);
        const affine outer = state.parent < 0 ? identity : place_joint(w, state.parent, depth + 1);
        state.to_scene = multiply(outer, local_matrix(node));
        state.placed = true;
    }
    return state.to_scene;
}

/* Each joint's matrix from the mesh to the scene. Index -1 has none. */
static const std::vector<affine> &pose_skin(walk &w, int index)
{
    std::vector<affine> &matrices = w.skins[index];
    if (index == -1 || !matrices.empty())
        return matrices;
    const tinygltf::Skin &skin = find(w.model.skins, index, "skin");
    const array inverse_binds = w.numbers.read(skin.inverseBindMatrices, 16);
    for (const int joint : skin.joints) {
        const float *stored = inverse_binds.at(uint32_t(matrices.size()));
        double columns[16];
        if (stored)
            std::copy_n(stored, 16, columns);
        matrices.push_back(
            multiply(place_joint(w, joint, 0), stored ? from_columns(columns) : identity));
    }
    return matrices;
}

static void add_instance(walk &w, const tinygltf::Node &node, const affine &to_scene)
{
    const tinygltf::Mesh &mesh = w.model.meshes[size_t(node.mesh)];
    const instance shown = {node.mesh, to_scene, node.weights.empty() ? mesh.weights : node.weights,
                            pose_skin(w, node.skin)};
    for (const tinygltf::Primitive &primitive : mesh.primitives)
        add_triangles(w.numbers, w.surfaces, primitive, shown, w.builder);
}

/* The root nodes of the default scene, or of the first scene if the file names no default. */
static std::vector<int> find_roots(const tinygltf::Model &model)
{
    if (model.defaultScene == -1)
        return model.scenes.empty() ? std::vector<int>() : model.scenes[0].nodes;
    return find(model.scenes, model.defaultScene, "scene").nodes;
}

static fw_result read_scene(const tinygltf::Model &model, fwi_model_builder *builder,
                            fw_error *error)
{
    walk w{model, builder};
    const std::vector<int> roots = find_roots(model);
    walk_nodes(w, count_instance, roots, identity, 0);
    const fw_result result =
        fwi_builder_reserve(builder, w.triangles, uint32_t(model.materials.size()), error);
    if (result != FW_OK)
        return result;

    find_parents(w);
    w.visits = 0;
    walk_nodes(w, add_instance, roots, identity, 0);
    if (builder->count == 0)
        fail(FW_ERROR_FORMAT, "every triangle has an index out of range");
    if (builder->count < w.triangles)
        FWI_WARN(builder->load, "%s: triangles with an index out of range are left out: %u of %u",
                 builder->path, w.triangles - builder->count, w.triangles);
    return FW_OK;
}

} // namespace fwi_gltf

fw_result fwi_gltf_read(fwi_model_builder *builder, fw_error *error)
{
    try {
        const fwi_gltf::contents file(builder->path, builder->load->allocator);
        if (file.result != FW_OK)
            return FWI_FAIL(error, file.result, "%s", file.cause.message);
        return fwi_gltf::read_scene(fwi_gltf::parse(file), builder, error);
    } catch (const fwi_gltf::failure &failure) {
        return FWI_FAIL(error, failure.result, "%s: %s", builder->path, failure.cause.message);
    } catch (const std::bad_alloc &) {
        return FWI_NO_MEMORY(error, builder->path);
    } catch (const std::exception &exception) {
        return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: is not a valid model: %s", builder->path,
                        exception.what());
    }
}
