#include "io/model/gltf/gltf_primitives.h"

#include <algorithm>

namespace fwi_gltf
{

/* Each set gives a vertex four more joints. */
enum { MAX_JOINT_SETS = 4, JOINTS_A_SET = 4 };

struct morph_target {
    double weight;
    array positions, normals;
};

struct primitive {
    int mode;
    uint32_t triangle_count;
    bool indexed;
    array indices, positions, normals, uvs, colours;
    array joints[MAX_JOINT_SETS], weights[MAX_JOINT_SETS];
    std::vector<morph_target> targets; /* those with a weight */
    material surface;
};

static primitive read_topology(accessors &numbers, const tinygltf::Primitive &source)
{
    primitive p{};
    p.mode = source.mode;
    if (p.mode < TINYGLTF_MODE_TRIANGLES || p.mode > TINYGLTF_MODE_TRIANGLE_FAN)
        return p;
    if (source.extensions.count(DRACO))
        p.mode = TINYGLTF_MODE_TRIANGLES; /* Draco gives a strip back as separate triangles */
    p.indexed = source.indices != -1;
    p.indices = numbers.read(source.indices, 1);
    p.positions = numbers.read(source.attributes, "POSITION", 3);
    const uint32_t corners = p.indexed ? p.indices.count : p.positions.count;
    if (p.positions.count > 0 && corners >= 3)
        p.triangle_count = p.mode == TINYGLTF_MODE_TRIANGLES ? corners / 3 : corners - 2;
    return p;
}

uint32_t count_triangles(accessors &numbers, const tinygltf::Primitive &source)
{
    return read_topology(numbers, source).triangle_count;
}

static void read_attributes(accessors &numbers, const tinygltf::Primitive &source,
                            const instance &shown, primitive &p)
{
    const auto &names = source.attributes;
    p.normals = numbers.read(names, "NORMAL", 3);
    p.colours = numbers.read(names, "COLOR_0", 3);
    if (p.surface.texture != FWI_NO_TEXTURE)
        p.uvs = numbers.read(names, "TEXCOORD_" + std::to_string(p.surface.uv_set), 2);
    const bool is_skinned = !shown.joints.empty() || shown.figure_joints.size() > 1;
    for (int set = 0; set < MAX_JOINT_SETS && is_skinned; set++) {
        p.joints[set] = numbers.read(names, "JOINTS_" + std::to_string(set), JOINTS_A_SET);
        p.weights[set] = numbers.read(names, "WEIGHTS_" + std::to_string(set), JOINTS_A_SET);
    }
    for (size_t i = 0; i < source.targets.size() && i < shown.morph_weights.size(); i++)
        if (shown.morph_weights[i] != 0)
            p.targets.push_back({shown.morph_weights[i],
                                 numbers.read(source.targets[i], "POSITION", 3),
                                 numbers.read(source.targets[i], "NORMAL", 3)});
}

/* False if the triangle names a vertex that is not there. */
static bool find_triangle(const primitive &p, uint32_t n, uint32_t out_vertices[3])
{
    const uint32_t separate[3] = {3 * n, 3 * n + 1, 3 * n + 2}, fan[3] = {0, n + 1, n + 2};
    const uint32_t strip[3] = {n + n % 2, n + 1 - n % 2, n + 2};
    const uint32_t *corners = p.mode == TINYGLTF_MODE_TRIANGLES      ? separate
                              : p.mode == TINYGLTF_MODE_TRIANGLE_FAN ? fan
                                                                     : strip;
    for (int k = 0; k < 3; k++) {
        const float index =
            p.indexed ? p.indices.values[(size_t)corners[k] * p.indices.width] : (float)corners[k];
        if (!(index >= 0 && index < (float)p.positions.count))
            return false;
        out_vertices[k] = (uint32_t)index;
    }
    return true;
}

struct influence {
    float weight;
    uint32_t joint; /* of the skin */
};

/* Lists the joints that move a vertex, of the first `joint_count`, and returns how many they are.
 */
static int find_influences(const primitive &p, uint32_t vertex, size_t joint_count,
                           influence out[MAX_JOINT_SETS * JOINTS_A_SET])
{
    int count = 0;
    for (int set = 0; set < MAX_JOINT_SETS; set++) {
        const float *joints = p.joints[set].at(vertex);
        const float *weights = p.weights[set].at(vertex);
        for (int k = 0; k < JOINTS_A_SET && joints && weights; k++)
            if (weights[k] > 0 && joints[k] >= 0 && joints[k] < double(joint_count))
                out[count++] = {weights[k], uint32_t(joints[k])};
    }
    return count;
}

/* A skinned vertex follows the weighted mean of its joints, and its node does not move it. */
static affine vertex_matrix(const primitive &p, const instance &shown, uint32_t vertex)
{
    influence all[MAX_JOINT_SETS * JOINTS_A_SET];
    const int count = find_influences(p, vertex, shown.joints.size(), all);
    if (count == 0)
        return shown.matrix;
    affine sum = {};
    double total = 0;
    for (const influence *one = all; one < all + count; one++) {
        for (int i = 0; i < 12; i++)
            sum.rows[i / 4][i % 4] += one->weight * shown.joints[one->joint].rows[i / 4][i % 4];
        total += one->weight;
    }
    for (int i = 0; i < 12; i++)
        sum.rows[i / 4][i % 4] /= total;
    return sum;
}

/* Keeps the four strongest joints. The strongest takes what rounding leaves over. */
static fw_vertex_joints weigh_vertex(const primitive &p, const instance &shown, uint32_t vertex)
{
    if (shown.figure_joints.empty())
        return {};
    influence all[MAX_JOINT_SETS * JOINTS_A_SET] = {};
    const int count = find_influences(p, vertex, shown.figure_joints.size(), all);
    std::sort(all, all + count, [](influence a, influence b) { return a.weight > b.weight; });
    const double total = double(all[0].weight) + all[1].weight + all[2].weight + all[3].weight;
    fw_vertex_joints kept = {{shown.figure_joints[all[0].joint]}, {255}};
    for (int k = 1; k < std::min(count, 4); k++) {
        kept.joints[k] = shown.figure_joints[all[k].joint];
        kept.weights[k] = fwi_colour_byte(all[k].weight / total);
        kept.weights[0] = uint8_t(kept.weights[0] - kept.weights[k]);
    }
    return kept;
}

static void add_scaled(double sum[3], const array &values, uint32_t vertex, double scale)
{
    const float *element = values.at(vertex);
    for (int i = 0; i < 3 && element; i++)
        sum[i] += scale * element[i];
}

/* Returns whether the vertex is mirrored. Normals go by the cofactors, which unlike an inverse
 * exist even for a flattened node. */
static bool place_vertex(const primitive &p, const instance &shown, uint32_t vertex,
                         fwi_input_vertex *out)
{
    double position[3] = {0}, normal[3] = {0};
    add_scaled(position, p.positions, vertex, 1);
    add_scaled(normal, p.normals, vertex, 1);
    for (const morph_target &target : p.targets) {
        add_scaled(position, target.positions, vertex, target.weight);
        add_scaled(normal, target.normals, vertex, target.weight);
    }

    const affine matrix = vertex_matrix(p, shown, vertex);
    double determinant = 0;
    for (int i = 0; i < 3; i++) {
        const double *row = matrix.rows[i], *a = matrix.rows[(i + 1) % 3],
                     *b = matrix.rows[(i + 2) % 3];
        out->position[i] =
            row[0] * position[0] + row[1] * position[1] + row[2] * position[2] + row[3];
        out->normal[i] = 0;
        for (int j = 0; j < 3; j++)
            out->normal[i] +=
                (a[(j + 1) % 3] * b[(j + 2) % 3] - a[(j + 2) % 3] * b[(j + 1) % 3]) * normal[j];
        determinant += row[0] * (a[1] * b[2] - a[2] * b[1]);
    }
    for (int i = 0; i < 3 && determinant < 0; i++)
        out->normal[i] = -out->normal[i];
    return determinant < 0;
}

static void paint_vertex(const primitive &p, uint32_t vertex, fwi_input_vertex *out)
{
    const float *tint = p.colours.at(vertex);
    for (int c = 0; c < 3; c++)
        out->colour[c] = fwi_srgb_from_linear(p.surface.colour[c] * (tint ? tint[c] : 1));
    const float *uv = p.uvs.at(vertex);
    for (int i = 0; i < 2; i++) {
        const double *row = p.surface.uv_matrix[i];
        out->uv[i] = uv ? row[0] * uv[0] + row[1] * uv[1] + row[2] : 0;
    }
}

void add_triangles(accessors &numbers, materials &surfaces, const tinygltf::Primitive &source,
                   const instance &shown, fwi_model_builder *builder)
{
    primitive p = read_topology(numbers, source);
    if (p.triangle_count == 0)
        return;
    p.surface = surfaces.read(source.material);
    read_attributes(numbers, source, shown, p);

    fwi_model_face face = {};
    face.texture = p.uvs.count ? p.surface.texture : FWI_NO_TEXTURE;
    face.two_sided = p.surface.two_sided;
    for (uint32_t n = 0; n < p.triangle_count; n++) {
        uint32_t indices[3];
        if (!find_triangle(p, n, indices))
            continue;
        fwi_input_vertex vertices[3];
        bool mirrored = false;
        for (int k = 0; k < 3; k++) {
            mirrored = place_vertex(p, shown, indices[k], &vertices[k]);
            paint_vertex(p, indices[k], &vertices[k]);
            vertices[k].joints = weigh_vertex(p, shown, indices[k]);
        }
        if (mirrored)
            std::swap(vertices[0], vertices[2]);
        if (!fwi_builder_add(builder, vertices, face))
            fail(FW_ERROR_FORMAT, "triangle %u of mesh %d has a corner that is not finite", n,
                 shown.mesh);
    }
}

} // namespace fwi_gltf
