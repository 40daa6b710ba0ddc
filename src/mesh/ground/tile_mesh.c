/* Turns a tile's shape into triangles: the surface first, then each ring of skirts. */
#include "mesh/ground/tile.h"

#include "base/ground_layout.h"
#include "base/maths.h"

#include <string.h>

enum { STEPS = FWI_PATCH_STEPS, SIDE = FWI_PATCH_SIDE, NO_VERTEX = UINT16_MAX };

typedef struct point {
    uint32_t i, j;
} point;

typedef struct builder {
    fwi_tile_work *work;
    fw_mesh *mesh;
} builder;

static fwi_vertex make_vertex(const builder *b, point p)
{
    const uint32_t n = fwi_tile_index(p.i, p.j);
    const float y = b->work->surface[n];
    fwi_vertex vertex = {{(float)p.i * b->work->step_x, y, (float)p.j * b->work->step_z},
                         .morph = b->work->coarse[n] - y};
    memcpy(vertex.color, &b->work->patch.colors[fwi_patch_index(p.i, p.j)], 4);
    memcpy(vertex.normal, &b->work->patch.normals[fwi_patch_index(p.i, p.j)], 4);
    return vertex;
}

/* Numbered in order of first use, which suits a vertex cache. */
static uint16_t shared_vertex(const builder *b, point p)
{
    uint16_t *index = &b->work->vertex_of[fwi_tile_index(p.i, p.j)];
    if (*index == NO_VERTEX)
        *index = fwi_mesh_add_vertex(b->mesh, make_vertex(b, p));
    return *index;
}

static void add_facet(const builder *b, const point corners[3])
{
    fwi_vertex vertices[3];
    fw_vec3 at[3];
    for (int k = 0; k < 3; k++) {
        vertices[k] = make_vertex(b, corners[k]);
        at[k] =
            (fw_vec3){vertices[k].position[0], vertices[k].position[1], vertices[k].position[2]};
    }
    const size_t middle = fwi_patch_index((corners[0].i + corners[1].i + corners[2].i + 1) / 3,
                                          (corners[0].j + corners[1].j + corners[2].j + 1) / 3);
    uint8_t normal[4];
    fwi_pack_normal(fwi_cross(fwi_along(at[1], at[0], -1), fwi_along(at[2], at[0], -1)), normal);
    uint16_t indices[3];
    for (int k = 0; k < 3; k++) {
        memcpy(vertices[k].color, &b->work->patch.colors[middle], 4);
        memcpy(vertices[k].normal, normal, 4);
        indices[k] = fwi_mesh_add_vertex(b->mesh, vertices[k]);
    }
    fwi_mesh_add_triangle(b->mesh, indices[0], indices[1], indices[2]);
}

/* From `from` to `to` is the long side; the three run anticlockwise seen from above. */
static void add_triangles(const builder *b, point from, point to, point apex)
{
    const point middle = {(from.i + to.i) / 2, (from.j + to.j) / 2};
    const bool divisible = (((from.i + to.i) | (from.j + to.j)) & 1) == 0;
    if (divisible && b->work->kept[fwi_tile_index(middle.i, middle.j)]) {
        add_triangles(b, apex, from, middle);
        add_triangles(b, to, apex, middle);
    } else if (b->work->flat) {
        add_facet(b, (point[]){from, to, apex});
    } else {
        const uint16_t first = shared_vertex(b, from), second = shared_vertex(b, to);
        fwi_mesh_add_triangle(b->mesh, first, second, shared_vertex(b, apex));
    }
}

/* Lists the vertices on the rim, anticlockwise from above. */
static uint32_t trace_rim(const fwi_tile_work *work, point rim[4 * STEPS])
{
    uint32_t count = 0;
    for (uint32_t n = 0; n < 4 * STEPS; n++) {
        const uint32_t k = n % STEPS;
        const point sides[4] = {{0, k}, {k, STEPS}, {STEPS, STEPS - k}, {STEPS - k, 0}};
        const point p = sides[n / STEPS];
        if (work->kept[fwi_tile_index(p.i, p.j)])
            rim[count++] = p;
    }
    return count;
}

/* Skirts lean out under the neighbour a little, so that they close the seam from above too. */
static float flare(uint32_t at, float step)
{
    return at == 0 ? -step / FWI_SKIRT_STEEPNESS : at == STEPS ? step / FWI_SKIRT_STEEPNESS : 0;
}

static void add_skirts(const builder *b, const point *rim, uint32_t count, fwi_tile *tile)
{
    uint16_t upper[4 * STEPS], lower[4 * STEPS];
    for (uint32_t k = 0; k < count; k++)
        upper[k] = shared_vertex(b, rim[k]);

    tile->index_count[0] = b->mesh->info.index_count;
    for (int ring = 1; ring <= FWI_SKIRT_RINGS; ring++) {
        for (uint32_t k = 0; k < count; k++) {
            fwi_vertex vertex = make_vertex(b, rim[k]);
            vertex.position[0] += flare(rim[k].i, b->work->step_x);
            vertex.position[1] -= tile->skirt_depth[ring];
            vertex.position[2] += flare(rim[k].j, b->work->step_z);
            lower[k] = fwi_mesh_add_vertex(b->mesh, vertex);
        }
        for (uint32_t k = 0; k < count; k++) {
            const uint32_t next = (k + 1) % count;
            fwi_mesh_add_triangle(b->mesh, upper[k], lower[k], lower[next]);
            fwi_mesh_add_triangle(b->mesh, upper[k], lower[next], upper[next]);
        }
        tile->index_count[ring] = b->mesh->info.index_count;
        memcpy(upper, lower, count * sizeof *upper);
    }
}

static void copy_map(const uint32_t *from, uint8_t *to)
{
    for (uint32_t j = 0; j < SIDE; j++)
        memcpy(&to[(size_t)j * SIDE * 4], &from[fwi_patch_index(0, j)], SIDE * sizeof *from);
}

fw_mesh *fwi_tile_mesh(const fw_allocator *allocator, fwi_tile_work *work, fwi_tile *tile)
{
    point rim[4 * STEPS];
    const uint32_t rim_count = trace_rim(work, rim);
    const uint32_t kept = tile->vertex_count;
    const uint32_t triangles = 2 * kept - rim_count - 2; /* Euler's formula */
    const uint32_t vertices = work->flat ? 3 * triangles + rim_count : kept;

    fw_mesh *mesh = fwi_mesh_of_ground(allocator, vertices + FWI_SKIRT_RINGS * rim_count,
                                       3 * (triangles + FWI_SKIRT_RINGS * 2 * rim_count),
                                       work->flat ? 0 : SIDE, fwi_tile_material_bytes(work));
    if (!mesh)
        return NULL;
    mesh->size_x = work->step_x * STEPS;
    mesh->size_z = work->step_z * STEPS;
    if (!work->flat) {
        copy_map(work->patch.colors, mesh->maps);
        copy_map(work->patch.normals, mesh->maps + (size_t)FWI_TILE_SAMPLES * 4);
    }

    memset(work->vertex_of, 0xff, sizeof work->vertex_of);
    const builder b = {work, mesh};
    const point middle = {STEPS / 2, STEPS / 2};
    const point corners[5] = {{0, 0}, {0, STEPS}, {STEPS, STEPS}, {STEPS, 0}, {0, 0}};
    for (int k = 0; k < 4; k++)
        add_triangles(&b, corners[k], corners[k + 1], middle);
    add_skirts(&b, rim, rim_count, tile);
    if (!work->flat)
        mesh->bytes = (size_t)mesh->info.vertex_count * FWI_GROUND_VERTEX_BYTES +
                      mesh->info.index_count * sizeof *mesh->indices +
                      (size_t)FWI_TILE_SAMPLES * FWI_GROUND_TEXEL_BYTES;
    if (work->material_size)
        fwi_tile_copy_materials(work, mesh);
    return mesh;
}
