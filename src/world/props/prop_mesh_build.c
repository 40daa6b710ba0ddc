#include "world/props/prop_mesh.h"

#include "assets/model/model.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"

enum { LEAF_TRIANGLES = 4, DEEPEST_SPATIAL_SPLIT = 48 };

#define BOTTOM_SHARE                                                                               \
    0.02 /* of a mesh's height, in which it may be open and still have an inside                   \
          */

static fw_vec3 corner_of(const fwi_mesh_triangle *triangle, int n)
{
    const float *p = triangle->corners[n];
    return (fw_vec3){p[0], p[1], p[2]};
}

/* A sliver is left out, since rounding could turn its normal any way. */
static bool has_area(const fwi_mesh_triangle *triangle)
{
    const fw_vec3 first = corner_of(triangle, 0), u = fwi_along(corner_of(triangle, 1), first, -1),
                  v = fwi_along(corner_of(triangle, 2), first, -1), normal = fwi_cross(u, v);
    const double size = fwi_dot(u, u) + fwi_dot(v, v);
    return fwi_dot(normal, normal) > 1e-14 * size * size;
}

static fwi_mesh_triangle triangle_of(const fw_model *model, uint32_t number)
{
    fwi_mesh_triangle triangle;
    for (uint32_t n = 0; n < 3; n++)
        memcpy(triangle.corners[n], model->vertices[model->indices[0][3 * number + n]].position,
               sizeof triangle.corners[n]);
    return triangle;
}

static uint64_t hash_corner(uint64_t hash, fw_vec3 p)
{
    return fwi_hash_double(fwi_hash_double(fwi_hash_double(hash, p.x), p.y), p.z);
}

/* In a closed surface each edge is run along as often one way as the other, so the sum is 0. */
static bool is_closed(const fw_model *model, double bottom)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < model->index_counts[0] / 3; i++) {
        const fwi_mesh_triangle triangle = triangle_of(model, i);
        for (int n = 0; n < 3; n++) {
            const fw_vec3 a = corner_of(&triangle, n), b = corner_of(&triangle, (n + 1) % 3);
            if (fwi_max(a.y, b.y) > bottom)
                sum += hash_corner(hash_corner(0, a), b) - hash_corner(hash_corner(0, b), a);
        }
    }
    return sum == 0;
}

/* Three times the coordinate of its centre. */
static double centre_on(const fwi_mesh_triangle *t, int axis)
{
    return (double)t->corners[0][axis] + t->corners[1][axis] + t->corners[2][axis];
}

/* Parts the triangles at the middle of their centres' longest extent. Each side gets at least 2. */
static uint32_t split_triangles(fwi_mesh_triangle *triangles, uint32_t count)
{
    int axis = 0;
    double longest = 0, middle = 0;
    for (int k = 0; k < 3; k++) {
        double low = INFINITY, high = -INFINITY;
        for (uint32_t i = 0; i < count; i++) {
            low = fwi_min(low, centre_on(&triangles[i], k));
            high = fwi_max(high, centre_on(&triangles[i], k));
        }
        if (high - low > longest) {
            longest = high - low;
            middle = (low + high) / 2;
            axis = k;
        }
    }
    if (longest == 0)
        return count / 2;
    uint32_t below = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (centre_on(&triangles[i], axis) < middle) {
            const fwi_mesh_triangle other = triangles[below];
            triangles[below++] = triangles[i];
            triangles[i] = other;
        }
    }
    return fwi_minu(fwi_maxu(below, 2), count - 2);
}

static void build_node(fw_prop_mesh *mesh, uint32_t first, uint32_t count, int depth)
{
    fwi_mesh_node *node = &mesh->nodes[mesh->node_count++];
    *node = (fwi_mesh_node){
        {INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}, count, first};
    for (uint32_t i = first; i < first + count; i++) {
        for (int n = 0; n < 9; n++) {
            const float value = mesh->triangles[i].corners[n / 3][n % 3];
            node->low[n % 3] = fwi_minf(node->low[n % 3], value);
            node->high[n % 3] = fwi_maxf(node->high[n % 3], value);
        }
    }
    if (count <= LEAF_TRIANGLES)
        return;
    const uint32_t left =
        depth < DEEPEST_SPATIAL_SPLIT ? split_triangles(&mesh->triangles[first], count) : count / 2;
    build_node(mesh, first, left, depth + 1);
    build_node(mesh, first + left, count - left, depth + 1);
    node->count = 0;
    node->link = mesh->node_count;
}

fw_prop_mesh *fwi_prop_mesh_build(const fw_model *model, const fw_allocator *allocator)
{
    /* Every leaf but a lone one has two triangles, so there are no more nodes than triangles. */
    const uint32_t most = model->index_counts[0] / 3;
    fw_prop_mesh *mesh = fwi_alloc(
        allocator, sizeof *mesh + most * (sizeof(fwi_mesh_triangle) + sizeof(fwi_mesh_node)));
    if (!mesh)
        return NULL;
    *mesh = (fw_prop_mesh){*allocator, .bounds = fwi_no_bounds(),
                           .triangles = (fwi_mesh_triangle *)(mesh + 1)};
    atomic_init(&mesh->holders, 1);
    mesh->nodes = (fwi_mesh_node *)(mesh->triangles + most);
    uint32_t count = 0;
    for (uint32_t i = 0; i < most; i++) {
        const fwi_mesh_triangle triangle = triangle_of(model, i);
        if (!has_area(&triangle))
            continue;
        mesh->triangles[count++] = triangle;
        for (int n = 0; n < 3; n++) {
            mesh->bounds = fwi_bounds_with(mesh->bounds, corner_of(&triangle, n));
            mesh->hash = hash_corner(mesh->hash, corner_of(&triangle, n));
        }
    }
    if (count == 0)
        return mesh;
    const double low = mesh->bounds.low.y, height = mesh->bounds.high.y - low;
    mesh->closed = height > 0 && is_closed(model, low + BOTTOM_SHARE * height);
    build_node(mesh, 0, count, 0);
    return mesh;
}

fw_result fw_prop_mesh_create(const fw_model *model, const fw_allocator *allocator,
                              fw_prop_mesh **out_mesh, fw_error *error)
{
    *out_mesh = NULL;
    const fw_allocator hooks = allocator ? *allocator : (fw_allocator){0};
    if (!fwi_allocator_is_valid(&hooks))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "an allocator needs both its functions");
    const fw_result result = fwi_model_check(model, "a prop's", "mesh", error);
    if (result != FW_OK)
        return result;
    fw_prop_mesh *mesh = fwi_prop_mesh_build(model, &hooks);
    if (!mesh)
        return FWI_NO_MEMORY(error, "a prop's mesh");
    if (mesh->node_count == 0) {
        fw_prop_mesh_release(mesh);
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "a prop's mesh has no triangle with an area");
    }
    *out_mesh = mesh;
    return FW_OK;
}

void fwi_prop_mesh_hold(fw_prop_mesh *mesh)
{
    if (mesh)
        atomic_fetch_add(&mesh->holders, 1);
}

void fw_prop_mesh_release(fw_prop_mesh *mesh)
{
    if (mesh && atomic_fetch_sub(&mesh->holders, 1) == 1)
        fwi_free(mesh->allocator, mesh);
}
