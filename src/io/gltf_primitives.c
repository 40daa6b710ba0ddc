#include "io/gltf_primitives.h"

#include "io/gltf_accessors.h"
#include "io/gltf_materials.h"

enum { TRIANGLES = 4, TRIANGLE_STRIP, TRIANGLE_FAN };

/* Each set gives a vertex four more joints. */
enum { MOST_JOINT_SETS = 4, JOINTS_A_SET = 4 };

typedef struct morph_target {
    double weight;
    fwi_gltf_array positions, normals;
} morph_target;

typedef struct primitive {
    uint32_t mode, triangle_count;
    bool indexed;
    fwi_gltf_array indices, positions, normals, uvs, colours;
    fwi_gltf_array joints[MOST_JOINT_SETS], weights[MOST_JOINT_SETS];
    morph_target *targets; /* those with a weight */
    uint32_t target_count;
    fwi_gltf_material material;
} primitive;

static bool read_attribute(fwi_gltf *gltf, const cJSON *attributes, const char *name,
                           uint32_t least_width, fwi_gltf_array *out_array)
{
    return fwi_gltf_read_accessor(gltf, fwi_json_member(attributes, name), least_width, out_array);
}

static bool read_attribute_set(fwi_gltf *gltf, const cJSON *attributes, const char *prefix,
                               uint32_t set, uint32_t least_width, fwi_gltf_array *out_array)
{
    char name[32];
    (void)snprintf(name, sizeof name, "%s_%u", prefix, set);
    return read_attribute(gltf, attributes, name, least_width, out_array);
}

static bool read_topology(fwi_gltf *gltf, const cJSON *json, primitive *p)
{
    p->mode = fwi_json_member(json, "mode") ? fwi_json_size(json, "mode") : TRIANGLES;
    if (p->mode < TRIANGLES || p->mode > TRIANGLE_FAN)
        return true;
    if (fwi_json_extension(json, FWI_GLTF_DRACO))
        p->mode = TRIANGLES; /* Draco gives a strip back as separate triangles */
    const cJSON *indices = fwi_json_member(json, "indices");
    if (!fwi_gltf_decompress_primitive(gltf, json) ||
        !fwi_gltf_read_accessor(gltf, indices, 1, &p->indices) ||
        !read_attribute(gltf, fwi_json_member(json, "attributes"), "POSITION", 3, &p->positions))
        return false;
    p->indexed = indices != NULL;
    const uint32_t corners = p->indexed ? p->indices.count : p->positions.count;
    if (p->positions.count > 0 && corners >= 3)
        p->triangle_count = p->mode == TRIANGLES ? corners / 3 : corners - 2;
    return true;
}

bool fwi_gltf_count_triangles(fwi_gltf *gltf, const cJSON *json, uint32_t *out_count)
{
    primitive p = {0};
    const bool done = read_topology(gltf, json, &p);
    *out_count = p.triangle_count;
    return done;
}

static bool read_attributes(fwi_gltf *gltf, const cJSON *attributes, bool skinned, primitive *p)
{
    if (!read_attribute(gltf, attributes, "NORMAL", 3, &p->normals) ||
        !read_attribute(gltf, attributes, "COLOR_0", 3, &p->colours))
        return false;
    if (p->material.texture != FWI_NO_TEXTURE &&
        !read_attribute_set(gltf, attributes, "TEXCOORD", p->material.uv_set, 2, &p->uvs))
        return false;
    for (uint32_t set = 0; set < MOST_JOINT_SETS && skinned; set++)
        if (!read_attribute_set(gltf, attributes, "JOINTS", set, JOINTS_A_SET, &p->joints[set]) ||
            !read_attribute_set(gltf, attributes, "WEIGHTS", set, JOINTS_A_SET, &p->weights[set]))
            return false;
    return true;
}

static bool read_morph_targets(fwi_gltf *gltf, const cJSON *targets, const cJSON *weights,
                               primitive *p)
{
    if (!targets || !weights)
        return true;
    p->targets = fwi_gltf_allocate(gltf, (size_t)cJSON_GetArraySize(targets) * sizeof *p->targets);
    if (!p->targets)
        return false;
    for (const cJSON *target = targets->child, *weight = weights->child; target && weight;
         target = target->next, weight = weight->next) {
        if (weight->valuedouble == 0)
            continue;
        morph_target *added = &p->targets[p->target_count++];
        added->weight = weight->valuedouble;
        if (!read_attribute(gltf, target, "POSITION", 3, &added->positions) ||
            !read_attribute(gltf, target, "NORMAL", 3, &added->normals))
            return false;
    }
    return true;
}

/* False if the triangle names a vertex that is not there. */
static bool find_triangle(const primitive *p, uint32_t n, uint32_t out_vertices[3])
{
    const uint32_t separate[3] = {3 * n, 3 * n + 1, 3 * n + 2}, fan[3] = {0, n + 1, n + 2};
    const uint32_t strip[3] = {n + n % 2, n + 1 - n % 2, n + 2};
    const uint32_t *corners = p->mode == TRIANGLES      ? separate
                              : p->mode == TRIANGLE_FAN ? fan
                                                        : strip;
    for (int k = 0; k < 3; k++) {
        const float index = p->indexed ? p->indices.values[(size_t)corners[k] * p->indices.width]
                                       : (float)corners[k];
        if (!(index >= 0 && index < (float)p->positions.count))
            return false;
        out_vertices[k] = (uint32_t)index;
    }
    return true;
}

/* A skinned vertex follows the weighted mean of its joints, and its node does not move it. */
static fwi_gltf_matrix vertex_matrix(const primitive *p, const fwi_gltf_instance *instance,
                                     uint32_t vertex)
{
    fwi_gltf_matrix sum = {0};
    double total = 0;
    for (int set = 0; set < MOST_JOINT_SETS; set++) {
        const float *joints = fwi_gltf_element(&p->joints[set], vertex);
        const float *weights = fwi_gltf_element(&p->weights[set], vertex);
        for (int k = 0; k < JOINTS_A_SET && joints && weights; k++) {
            if (!(weights[k] > 0 && joints[k] >= 0 && joints[k] < (double)instance->joint_count))
                continue;
            const fwi_gltf_matrix *joint = &instance->joints[(uint32_t)joints[k]];
            for (int i = 0; i < 12; i++)
                sum.rows[i / 4][i % 4] += weights[k] * joint->rows[i / 4][i % 4];
            total += weights[k];
        }
    }
    if (total == 0)
        return instance->matrix;
    for (int i = 0; i < 12; i++)
        sum.rows[i / 4][i % 4] /= total;
    return sum;
}

static void add_scaled(double sum[3], const fwi_gltf_array *array, uint32_t vertex, double scale)
{
    const float *element = fwi_gltf_element(array, vertex);
    for (int i = 0; i < 3 && element; i++)
        sum[i] += scale * element[i];
}

/* Returns whether the vertex is mirrored. Normals go by the cofactors, which unlike an inverse
 * exist even for a flattened node. */
static bool place_vertex(const primitive *p, const fwi_gltf_instance *instance, uint32_t vertex,
                         fwi_vertex *out)
{
    double position[3] = {0}, normal[3] = {0};
    add_scaled(position, &p->positions, vertex, 1);
    add_scaled(normal, &p->normals, vertex, 1);
    for (uint32_t i = 0; i < p->target_count; i++) {
        add_scaled(position, &p->targets[i].positions, vertex, p->targets[i].weight);
        add_scaled(normal, &p->targets[i].normals, vertex, p->targets[i].weight);
    }

    const fwi_gltf_matrix matrix = vertex_matrix(p, instance, vertex);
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

static void paint_vertex(const primitive *p, uint32_t vertex, fwi_vertex *out)
{
    const float *tint = fwi_gltf_element(&p->colours, vertex);
    for (int c = 0; c < 3; c++)
        out->colour[c] = fwi_srgb_from_linear(p->material.colour[c] * (tint ? tint[c] : 1));
    const float *uv = fwi_gltf_element(&p->uvs, vertex);
    for (int i = 0; i < 2; i++) {
        const double *row = p->material.uv_matrix[i];
        out->uv[i] = uv ? row[0] * uv[0] + row[1] * uv[1] + row[2] : 0;
    }
}

static bool add_triangles(fwi_gltf *gltf, const primitive *p, const fwi_gltf_instance *instance,
                          fwi_soup *soup)
{
    const fwi_face face = {.texture = p->uvs.count ? p->material.texture : FWI_NO_TEXTURE,
                           .two_sided = p->material.two_sided};
    for (uint32_t n = 0; n < p->triangle_count; n++) {
        uint32_t indices[3];
        if (!find_triangle(p, n, indices))
            continue;
        fwi_vertex vertices[3];
        bool mirrored = false;
        for (int k = 0; k < 3; k++) {
            mirrored = place_vertex(p, instance, indices[k], &vertices[k]);
            paint_vertex(p, indices[k], &vertices[k]);
        }
        if (mirrored) {
            const fwi_vertex first = vertices[0];
            vertices[0] = vertices[2];
            vertices[2] = first;
        }
        if (!fwi_soup_add(soup, vertices, face))
            return FWI_GLTF_FAIL(gltf, FW_ERROR_FORMAT,
                                 "triangle %u of mesh %u has a corner that is not finite", n,
                                 instance->mesh->index);
    }
    return true;
}

bool fwi_gltf_add_triangles(fwi_gltf *gltf, const cJSON *json, const fwi_gltf_instance *instance,
                            fwi_soup *soup)
{
    primitive p = {0};
    if (!read_topology(gltf, json, &p))
        return false;
    if (p.triangle_count == 0)
        return true;
    const bool done =
        fwi_gltf_read_material(gltf, fwi_json_member(json, "material"), soup, &p.material) &&
        read_attributes(gltf, fwi_json_member(json, "attributes"), instance->joints != NULL, &p) &&
        read_morph_targets(gltf, fwi_json_member(json, "targets"), instance->morph_weights, &p) &&
        add_triangles(gltf, &p, instance, soup);
    fwi_free(gltf->load->allocator, p.targets);
    return done;
}
