/* The scene is walked twice: to count its triangles and find its joints, and then to add them. */
#include "io/gltf_scene.h"

#include "io/gltf_accessors.h"
#include "io/gltf_primitives.h"

/* Nodes that share children can make a small file stand for billions of instances. */
enum { DEEPEST = 1024, MOST_VISITS = 1 << 23 };

static const fwi_gltf_matrix identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

typedef struct node_state {
    const fwi_gltf_object *parent; /* NULL for a root */
    bool placed;
    fwi_gltf_matrix to_scene;
} node_state;

typedef struct walk walk;
struct walk {
    fwi_gltf *gltf;
    fwi_soup *soup;
    node_state *nodes;
    bool (*visit)(walk *w, const fwi_gltf_object *node, fwi_gltf_instance *instance);
    uint32_t visits, triangles;
};

static fwi_gltf_matrix multiply(const fwi_gltf_matrix *outer, const fwi_gltf_matrix *inner)
{
    fwi_gltf_matrix product;
    for (int i = 0; i < 3; i++) {
        const double *row = outer->rows[i];
        for (int j = 0; j < 4; j++)
            product.rows[i][j] = row[0] * inner->rows[0][j] + row[1] * inner->rows[1][j] +
                                 row[2] * inner->rows[2][j] + (j == 3 ? row[3] : 0);
    }
    return product;
}

static fwi_gltf_matrix from_columns(const double columns[16])
{
    fwi_gltf_matrix matrix;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 4; j++)
            matrix.rows[i][j] = columns[4 * j + i];
    return matrix;
}

static fwi_gltf_matrix local_matrix(const cJSON *node)
{
    if (fwi_json_member(node, "matrix")) {
        double columns[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};
        fwi_json_numbers(node, "matrix", columns, 16);
        return from_columns(columns);
    }
    double translation[3] = {0}, q[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
    fwi_json_numbers(node, "translation", translation, 3);
    fwi_json_numbers(node, "rotation", q, 4);
    fwi_json_numbers(node, "scale", scale, 3);
    fwi_gltf_matrix matrix;
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        matrix.rows[i][i] = (1 - 2 * (q[j] * q[j] + q[k] * q[k])) * scale[i];
        matrix.rows[i][j] = 2 * (q[i] * q[j] - q[k] * q[3]) * scale[j];
        matrix.rows[i][k] = 2 * (q[i] * q[k] + q[j] * q[3]) * scale[k];
        matrix.rows[i][3] = translation[i];
    }
    return matrix;
}

static bool check_depth(const walk *w, uint32_t depth)
{
    return depth < DEEPEST ||
           FWI_GLTF_FAIL(w->gltf, FW_ERROR_LIMIT,
                         "its nodes form a cycle, or are over the limit of %d levels", DEEPEST);
}

static bool count_visit(walk *w)
{
    return ++w->visits <= MOST_VISITS ||
           FWI_GLTF_FAIL(w->gltf, FW_ERROR_LIMIT,
                         "is over the limit of %d placed nodes and primitives", MOST_VISITS);
}

static bool walk_nodes(walk *w, const cJSON *references, const fwi_gltf_matrix *outer,
                       uint32_t depth)
{
    const cJSON *reference;
    cJSON_ArrayForEach (reference, references) {
        const fwi_gltf_object *node = fwi_gltf_find(w->gltf, FWI_GLTF_NODE, reference);
        if (!node || !check_depth(w, depth) || !count_visit(w))
            return false;
        const fwi_gltf_matrix local = local_matrix(node->json);
        fwi_gltf_instance instance = {.matrix = multiply(outer, &local)};
        w->nodes[node->index].to_scene = instance.matrix;
        w->nodes[node->index].placed = true;
        const cJSON *mesh = fwi_json_member(node->json, "mesh");
        if (mesh) {
            instance.mesh = fwi_gltf_find(w->gltf, FWI_GLTF_MESH, mesh);
            if (!instance.mesh || !w->visit(w, node, &instance))
                return false;
        }
        if (!walk_nodes(w, fwi_json_member(node->json, "children"), &instance.matrix, depth + 1))
            return false;
    }
    return true;
}

static bool count_instance(walk *w, const fwi_gltf_object *node, fwi_gltf_instance *instance)
{
    (void)node;
    fwi_gltf *gltf = w->gltf;
    const cJSON *primitives = fwi_json_member(instance->mesh->json, "primitives"), *primitive;
    cJSON_ArrayForEach (primitive, primitives) {
        uint32_t count;
        if (!count_visit(w) || !fwi_gltf_count_triangles(gltf, primitive, &count))
            return false;
        w->triangles += count;
        gltf->result = fwi_soup_check_count(w->soup, w->triangles, gltf->error);
        if (gltf->result != FW_OK)
            return false;
    }
    return true;
}

static void find_parents(const walk *w)
{
    const uint32_t count = w->gltf->counts[FWI_GLTF_NODE];
    for (uint32_t i = 0; i < count; i++) {
        const fwi_gltf_object *node = &w->gltf->objects[FWI_GLTF_NODE][i];
        const cJSON *children = fwi_json_member(node->json, "children"), *child;
        cJSON_ArrayForEach (child, children)
            if ((uint32_t)child->valueint < count)
                w->nodes[child->valueint].parent = node;
    }
}

/* Some exporters leave the skeleton out of the scene, where the walk does not reach it. */
static bool place_joint(const walk *w, const fwi_gltf_object *node, uint32_t depth)
{
    node_state *state = &w->nodes[node->index];
    if (state->placed)
        return true;
    if (!check_depth(w, depth) || (state->parent && !place_joint(w, state->parent, depth + 1)))
        return false;
    const fwi_gltf_matrix local = local_matrix(node->json);
    state->to_scene =
        multiply(state->parent ? &w->nodes[state->parent->index].to_scene : &identity, &local);
    state->placed = true;
    return true;
}

/* Keeps in the skin each joint's matrix from the mesh to the scene. */
static bool pose_skin(const walk *w, fwi_gltf_object *skin)
{
    fwi_gltf *gltf = w->gltf;
    const cJSON *joints = fwi_json_member(skin->json, "joints"), *reference;
    fwi_gltf_array inverse_binds;
    if (!fwi_gltf_read_accessor(gltf, fwi_json_member(skin->json, "inverseBindMatrices"), 16,
                                &inverse_binds))
        return false;
    skin->decoded_size = (size_t)cJSON_GetArraySize(joints) * sizeof(fwi_gltf_matrix);
    fwi_gltf_matrix *matrices = skin->decoded = fwi_gltf_allocate(gltf, skin->decoded_size);
    if (!matrices)
        return false;
    uint32_t number = 0;
    cJSON_ArrayForEach (reference, joints) {
        const fwi_gltf_object *joint = fwi_gltf_find(gltf, FWI_GLTF_NODE, reference);
        if (!joint || !place_joint(w, joint, 0))
            return false;
        const float *stored = fwi_gltf_element(&inverse_binds, number);
        double columns[16];
        for (int i = 0; i < 16 && stored; i++)
            columns[i] = stored[i];
        const fwi_gltf_matrix inverse_bind = stored ? from_columns(columns) : identity;
        matrices[number++] = multiply(&w->nodes[joint->index].to_scene, &inverse_bind);
    }
    return true;
}

static bool add_instance(walk *w, const fwi_gltf_object *node, fwi_gltf_instance *instance)
{
    const cJSON *skin_reference = fwi_json_member(node->json, "skin");
    if (skin_reference) {
        fwi_gltf_object *skin = fwi_gltf_find(w->gltf, FWI_GLTF_SKIN, skin_reference);
        if (!skin || (!skin->decoded && !pose_skin(w, skin)))
            return false;
        instance->joints = skin->decoded;
        instance->joint_count = (uint32_t)(skin->decoded_size / sizeof *instance->joints);
    }
    const cJSON *mesh = instance->mesh->json, *own_weights = fwi_json_member(node->json, "weights");
    instance->morph_weights = own_weights ? own_weights : fwi_json_member(mesh, "weights");
    const cJSON *primitives = fwi_json_member(mesh, "primitives"), *primitive;
    cJSON_ArrayForEach (primitive, primitives)
        if (!fwi_gltf_add_triangles(w->gltf, primitive, instance, w->soup))
            return false;
    return true;
}

/* Those of the first scene, if the file chooses none. NULL if it has no scene. */
static bool find_roots(fwi_gltf *gltf, const cJSON **out_roots)
{
    const cJSON *chosen = fwi_json_member(gltf->json, "scene");
    *out_roots = NULL;
    if (!chosen && gltf->counts[FWI_GLTF_SCENE] == 0)
        return true;
    const fwi_gltf_object *scene =
        chosen ? fwi_gltf_find(gltf, FWI_GLTF_SCENE, chosen) : gltf->objects[FWI_GLTF_SCENE];
    if (scene)
        *out_roots = fwi_json_member(scene->json, "nodes");
    return scene != NULL;
}

static bool read_scene(walk *w)
{
    fwi_gltf *gltf = w->gltf;
    const cJSON *roots;
    w->nodes = fwi_gltf_allocate(gltf, gltf->counts[FWI_GLTF_NODE] * sizeof *w->nodes);
    w->visit = count_instance;
    if (!w->nodes || !find_roots(gltf, &roots) || !walk_nodes(w, roots, &identity, 0))
        return false;
    gltf->result =
        fwi_soup_reserve(w->soup, w->triangles, gltf->counts[FWI_GLTF_MATERIAL], gltf->error);
    if (gltf->result != FW_OK)
        return false;

    find_parents(w);
    w->visit = add_instance;
    w->visits = 0;
    if (!walk_nodes(w, roots, &identity, 0))
        return false;
    if (w->soup->count == 0)
        return FWI_GLTF_FAIL(gltf, FW_ERROR_FORMAT, "%s",
                             "every triangle has an index out of range");
    if (w->soup->count < w->triangles)
        FWI_WARN(gltf->load, "%s: triangles with an index out of range are left out: %u of %u",
                 gltf->path, w->triangles - w->soup->count, w->triangles);
    return true;
}

fw_result fwi_gltf_read(fwi_soup *soup, fw_error *error)
{
    fwi_gltf gltf = {.path = soup->path, .load = soup->load, .error = error};
    walk w = {.gltf = &gltf, .soup = soup};
    const bool done = fwi_gltf_open(&gltf) && read_scene(&w);
    fwi_free(soup->load->allocator, w.nodes);
    fwi_gltf_close(&gltf);
    return done ? FW_OK : gltf.result;
}
