#include "mesh/model_mesh.h"

#include "base/maths.h"
#include "base/memory.h"

/* WebGL always restarts a primitive at the index 65,535, so no vertex may have it. */
enum { MOST_VERTICES = 65535 };

/* Where each of the model's vertices went, and in which mesh, counted from 1. */
typedef struct placing {
    uint32_t mesh;
    uint16_t index;
} placing;

static uint16_t place(fw_mesh *mesh, uint32_t number, const fw_model_vertex *from, placing *at)
{
    if (at->mesh == number)
        return at->index;
    fwi_vertex vertex = {0};
    memcpy(vertex.position, from->position, sizeof vertex.position);
    memcpy(vertex.color, from->color, sizeof vertex.color);
    fwi_pack_normal((fw_vec3){from->normal[0], from->normal[1], from->normal[2]}, vertex.normal);
    if (mesh->uvs)
        memcpy(mesh->uvs[mesh->info.vertex_count], from->uv, sizeof from->uv);
    *at = (placing){number, fwi_mesh_add_vertex(mesh, vertex)};
    return at->index;
}

/* How many of the indices fit in one mesh, and the vertices that they use. */
static uint32_t count_fitting(const uint32_t *indices, uint32_t count, uint32_t mark,
                              placing *places, uint32_t *out_vertices)
{
    uint32_t taken = 0;
    for (; taken < count && *out_vertices + 3 <= MOST_VERTICES; taken += 3) {
        for (uint32_t k = 0; k < 3; k++) {
            *out_vertices += places[indices[taken + k]].mesh != mark;
            places[indices[taken + k]].mesh = mark;
        }
    }
    return taken;
}

fw_mesh *fwi_model_mesh(const fw_allocator *allocator, const fw_model *model, uint32_t tier)
{
    placing *places = fwi_alloc_zeroed(allocator, model->vertex_count * sizeof *places);
    const uint32_t *indices = model->indices[tier], *end = indices + model->index_counts[tier];
    fw_mesh *first = NULL, **link = &first;
    for (uint32_t number = 1; places && indices < end; number += 2, link = &(*link)->next) {
        uint32_t vertices = 0;
        const uint32_t count =
            count_fitting(indices, (uint32_t)(end - indices), number, places, &vertices);
        fw_mesh *mesh = *link = fwi_mesh_create(allocator, vertices, count, 0, &model->texture);
        if (!mesh)
            break;
        for (const uint32_t *last = indices + count; indices < last; indices++)
            mesh->indices[mesh->info.index_count++] =
                place(mesh, number + 1, &model->vertices[*indices], &places[*indices]);
    }
    fwi_free(*allocator, places);
    if (indices == end)
        return first;
    fwi_mesh_destroy(allocator, first);
    return NULL;
}
