/* The scene is walked twice: to count its triangles and find its joints, and then to add them. */
#include "io/model/gltf/gltf_animations.h"
#include "io/model/gltf/gltf_primitives.h"

extern "C" {
#include "io/model/gltf/gltf_scene.h"
}

namespace fwi_gltf
{

/* Nodes that share children can make a small file stand for billions of instances. */
enum { MAX_VISITS = 1 << 23 };

struct walk {
    const tinygltf::Model &model;
    fwi_model_builder *builder;
    accessors numbers{model, {}};
    materials surfaces{model, builder, {}};
    node_tree nodes{model};
    skeleton bones{model, nodes};
    std::map<int, std::vector<affine>> skins{};
    uint32_t visits = 0, triangles = 0;
};

using visitor = void (*)(walk &w, int node, const affine &to_scene);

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
        w.nodes.set_place(index, to_scene);
        if (node.mesh != -1)
            visit(w, index, to_scene);
        walk_nodes(w, visit, node.children, to_scene, depth + 1);
    }
}

static void count_instance(walk &w, int index, const affine &)
{
    const tinygltf::Node &node = w.model.nodes[size_t(index)];
    for (const auto &primitive : find(w.model.meshes, node.mesh, "mesh").primitives) {
        count_visit(w);
        w.triangles += count_triangles(w.numbers, primitive);
        if (w.triangles > FW_MAX_MODEL_TRIANGLES)
            fail(FW_ERROR_LIMIT, "is over the model limit of %d triangles", FW_MAX_MODEL_TRIANGLES);
    }
}

/* Each joint's matrix from the mesh to the scene. Index -1 has none. */
static const std::vector<affine> &pose_skin(walk &w, int index)
{
    std::vector<affine> &matrices = w.skins[index];
    if (index == -1 || !matrices.empty())
        return matrices;
    const tinygltf::Skin &skin = find(w.model.skins, index, "skin");
    const array inverse_binds = w.numbers.read(skin.inverseBindMatrices, 16);
    for (const int joint : skin.joints)
        matrices.push_back(multiply(w.nodes.place(joint),
                                    from_columns(inverse_binds.at(uint32_t(matrices.size())))));
    return matrices;
}

static void add_instance(walk &w, int index, const affine &to_scene)
{
    const tinygltf::Node &node = w.model.nodes[size_t(index)];
    const tinygltf::Mesh &mesh = w.model.meshes[size_t(node.mesh)];
    const bool stays_in_pose = !w.builder->has_joints;
    const binding bound = stays_in_pose ? binding{to_scene, {}} : w.bones.bind(index, w.numbers);
    const instance shown = {node.mesh, bound.to_figure,
                            node.weights.empty() ? mesh.weights : node.weights,
                            pose_skin(w, stays_in_pose ? node.skin : -1), bound.joints};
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
    walk_nodes(w, count_instance, roots, IDENTITY, 0);
    builder->has_joints = builder->figure && w.bones.can_move();
    const fw_result result =
        fwi_builder_reserve(builder, w.triangles, uint32_t(model.materials.size()), error);
    if (result != FW_OK)
        return result;

    w.visits = 0;
    walk_nodes(w, add_instance, roots, IDENTITY, 0);
    if (builder->count == 0)
        fail(FW_ERROR_FORMAT, "every triangle has an index out of range");
    if (builder->count < w.triangles)
        FWI_WARN(builder->load, "%s: triangles with an index out of range are left out: %u of %u",
                 builder->path, w.triangles - builder->count, w.triangles);
    if (builder->figure) {
        w.bones.write(builder->figure);
        read_animations(w.numbers, w.bones, builder);
    }
    return FW_OK;
}

} // namespace fwi_gltf

fw_result fwi_gltf_read(fwi_model_builder *builder, fw_error *error)
{
    try {
        const fwi_gltf::contents file(builder->path, builder->load->allocator, builder->bytes,
                                      builder->size);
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
