#include "io/model/gltf/gltf_skeleton.h"

#include <algorithm>

namespace fwi_gltf
{

skeleton::skeleton(const tinygltf::Model &from, node_tree &tree)
    : model(from), nodes(tree), moves(from.nodes.size())
{
    const auto mark = [&](int node) {
        if (size_t(node) < moves.size())
            moves[size_t(node)] = true;
    };
    for (const tinygltf::Skin &skin : model.skins)
        std::for_each(skin.joints.begin(), skin.joints.end(), mark);
    for (const tinygltf::Animation &animation : model.animations)
        for (const tinygltf::AnimationChannel &channel : animation.channels)
            if (channel.target_path != "weights")
                mark(channel.target_node);
}

bool skeleton::can_move() const
{
    return std::find(moves.begin(), moves.end(), true) != moves.end();
}

int skeleton::joint_of(int node) const
{
    const auto found = joint_of_node.find(node);
    return node < 0 || found == joint_of_node.end() ? -1 : found->second;
}

int skeleton::add(int node, int parent)
{
    if (joints.size() == FW_MAX_JOINTS)
        fail(FW_ERROR_LIMIT, "is over the limit of %d joints, counting their parent nodes",
             FW_MAX_JOINTS);
    joints.push_back({node, parent, false, IDENTITY});
    return int(joints.size()) - 1;
}

/* Node -1 stands for the scene, which is a joint only for the meshes that never move. */
int skeleton::add_node(int node, uint32_t depth)
{
    const auto found = joint_of_node.find(node);
    if (found != joint_of_node.end())
        return found->second;
    check_depth(depth);
    const int parent = node == -1 ? -1 : nodes.parent(node);
    const int added = add(node, parent < 0 ? -1 : add_node(parent, depth + 1));
    joint_of_node[node] = added;
    return added;
}

static bool are_alike(const affine &a, const affine &b)
{
    for (int i = 0; i < 3; i++) {
        const double *row = a.rows[i];
        const double size = fabs(row[0]) + fabs(row[1]) + fabs(row[2]) + fabs(row[3]);
        for (int j = 0; j < 4; j++)
            if (!(fabs(row[j] - b.rows[i][j]) <= 1e-4 * size))
                return false;
    }
    return true;
}

/* A joint has one `unbind`. A mesh that was bound in another pose follows a child of that joint. */
uint8_t skeleton::bind_joint(int node, const affine &unbind)
{
    const int own = add_node(node, 0);
    for (size_t i = size_t(own); i < joints.size(); i++) {
        const joint &other = joints[i];
        const bool is_same_place = int(i) == own || (other.node == -1 && other.parent == own);
        if (is_same_place && other.bound && are_alike(other.unbind, unbind))
            return uint8_t(i);
    }
    const int chosen = joints[size_t(own)].bound ? add(-1, own) : own;
    joints[size_t(chosen)].bound = true;
    joints[size_t(chosen)].unbind = unbind;
    return uint8_t(chosen);
}

binding skeleton::bind_skin(const tinygltf::Skin &skin, accessors &numbers)
{
    if (skin.joints.empty())
        fail(FW_ERROR_FORMAT, "a skin has no joints");
    const array inverse_binds = numbers.read(skin.inverseBindMatrices, 16);
    binding made = {multiply(nodes.place(skin.joints[0]), from_columns(inverse_binds.at(0))), {}};
    affine back = IDENTITY;
    if (!invert(made.to_figure, &back))
        made.to_figure = IDENTITY;
    for (const int node : skin.joints) {
        find(model.nodes, node, "node");
        const affine inverse_bind = from_columns(inverse_binds.at(uint32_t(made.joints.size())));
        made.joints.push_back(bind_joint(node, multiply(inverse_bind, back)));
    }
    return made;
}

/* The mesh follows its own node if that moves, and otherwise the nearest ancestor that does. */
binding skeleton::bind_rigid(int node)
{
    affine within = IDENTITY;
    for (uint32_t depth = 0; node != -1 && !moves[size_t(node)]; node = nodes.parent(node)) {
        check_depth(depth++);
        within = multiply(local_matrix(model.nodes[size_t(node)]), within);
    }
    affine place = node == -1 ? IDENTITY : nodes.place(node), unbind = IDENTITY;
    if (!invert(place, &unbind))
        place = IDENTITY; /* an animation may yet grow it from nothing */
    return {multiply(place, within), {bind_joint(node, unbind)}};
}

binding skeleton::bind(int node, accessors &numbers)
{
    const int skin = model.nodes[size_t(node)].skin;
    if (skin == -1)
        return bind_rigid(node);
    if (!skins.count(skin))
        skins.emplace(skin, bind_skin(find(model.skins, skin, "skin"), numbers));
    return skins.at(skin);
}

const char *keep_name(fwi_figure_parts *parts, const std::string &name)
{
    if (name.empty())
        return nullptr;
    char *copy = allocate<char>(parts, name.size() + 1);
    name.copy(copy, name.size());
    return copy;
}

void skeleton::write(fwi_figure_parts *out) const
{
    const tinygltf::Node unmoved;
    auto *written = allocate<fw_joint>(out, joints.size());
    out->joints = written;
    out->joint_count = uint32_t(joints.size());
    for (const joint &from : joints) {
        const tinygltf::Node &node = from.node == -1 ? unmoved : model.nodes[size_t(from.node)];
        *written = {keep_name(out, node.name), from.parent, local_transform(node), {}};
        for (int i = 0; i < 12; i++)
            written->unbind.rows[i / 4][i % 4] = float(from.unbind.rows[i / 4][i % 4]);
        written++;
    }
}

} // namespace fwi_gltf
