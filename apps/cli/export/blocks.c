/* A region of blocks, cut out as a closed solid, with a shape for each texture and look. */
#include "scene.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_SIDE = 1024, MOST_BLOCKS = 1 << 28, DEPTH = 8 /* under the lowest ground */ };

/* Trees stand above the ground's height. The export looks this many blocks higher, and no more. */
enum { HEADROOM = 96 };

typedef struct block_export {
    glb_scene *scene;
    const fw_registry *registry;
    fw_block_box box;
    fw_volume volume;
} block_export;

static const fw_tile *tile_of(const block_export *q, const fw_quad *quad)
{
    return q->registry->types[quad->block].tiles[quad->face < FW_FACE_CROSS_A ? quad->face : 0];
}

static bool are_alike(const block_export *q, const fw_quad *a, const fw_quad *b)
{
    return tile_of(q, a) == tile_of(q, b) &&
           q->registry->types[a->block].look == q->registry->types[b->block].look;
}

static bool coincide(const fw_corner *a, const fw_corner *b)
{
    return a->position[0] == b->position[0] && a->position[1] == b->position[1] &&
           a->position[2] == b->position[2];
}

/* The triangle of a model is a quad that repeats a corner. */
static bool has_area(const fw_corner *a, const fw_corner *b, const fw_corner *c)
{
    return !coincide(a, b) && !coincide(b, c) && !coincide(c, a);
}

static void add_quad(const block_export *q, const fw_quad *quad, byte_list *vertices,
                     byte_list *indices)
{
    static const uint8_t white[4] = {255, 255, 255, 255};
    const uint8_t *color =
        tile_of(q, quad)
            ? white
            : q->registry->types[quad->block].colors[quad->face < FW_FACE_CROSS_A ? quad->face : 0];
    const fw_vec3 origin = q->scene->origin;
    const float shift[3] = {(float)(q->box.low.x - origin.x), (float)q->box.low.y,
                            (float)(q->box.low.z - origin.z)};
    const uint32_t n = (uint32_t)(vertices->size / sizeof(fw_model_vertex));
    fw_corner corners[4];
    fw_quad_shape_corners(quad, q->registry, corners);
    for (uint32_t k = 1; k < 3; k++)
        if (has_area(&corners[0], &corners[k], &corners[k + 1]))
            byte_list_add(indices, (uint32_t[]){n, n + k, n + k + 1}, sizeof(uint32_t[3]));
    for (const fw_corner *c = corners; c < corners + 4; c++) {
        fw_model_vertex vertex = {.uv = {c->uv[0], c->uv[1]}};
        for (int k = 0; k < 3; k++)
            vertex.position[k] = c->position[k] + shift[k];
        memcpy(vertex.normal, c->normal, sizeof vertex.normal);
        memcpy(vertex.color, color, sizeof vertex.color);
        byte_list_add(vertices, &vertex, sizeof vertex);
    }
}

/* Merged faces repeat their texture, so each tile leaves the atlas for a picture of its own. */
static fw_image cut_tile(const fw_atlas *atlas, const fw_tile *tile, byte_list *pixels)
{
    const size_t cell = atlas->cell_size, across = atlas->side / cell;
    const size_t x = tile->first_cell % across * cell, y = tile->first_cell / across * cell;
    for (size_t row = 0; row < cell; row++)
        byte_list_add(pixels, atlas->levels[0] + ((y + row) * atlas->side + x) * 4, cell * 4);
    return (fw_image){pixels->data, atlas->cell_size, atlas->cell_size};
}

/* Exports and removes the quads that share the first one's material. Returns how many are left. */
static size_t add_alike(const block_export *q, fw_quad *quads, size_t count)
{
    const fw_quad first = *quads;
    byte_list vertices = {0}, indices = {0}, pixels = {0};
    size_t left = 0;
    for (size_t n = 0; n < count; n++) {
        if (are_alike(q, &first, &quads[n]))
            add_quad(q, &quads[n], &vertices, &indices);
        else
            quads[left++] = quads[n];
    }
    const fw_block_look look = q->registry->types[first.block].look;
    const fw_tile *tile = tile_of(q, &first);
    const glb_shape shape = {(const void *)vertices.data,
                             (const void *)indices.data,
                             vertices.size / sizeof(fw_model_vertex),
                             indices.size / sizeof(uint32_t),
                             tile ? cut_tile(q->registry->atlas, tile, &pixels) : (fw_image){0},
                             .sharp = true,
                             .cut_out = look == FW_LOOK_CUT_OUT || look == FW_LOOK_CROSS,
                             .translucent = look == FW_LOOK_TRANSLUCENT,
                             .two_sided = look == FW_LOOK_CROSS};
    glb *file = &q->scene->file;
    q->scene->triangles += shape.index_count / 3;
    file->buffer.failed |= vertices.failed || indices.failed || pixels.failed;
    if (!file->buffer.failed)
        glb_add_shape(file, &shape);
    free(vertices.data);
    free(indices.data);
    free(pixels.data);
    return left;
}

static bool add_quads(const block_export *q)
{
    glb_scene *s = q->scene;
    fw_error *error = s->job->error;
    fw_mesher *mesher;
    const fw_quad *quads;
    size_t count = 0;
    byte_list list = {0};
    const bool ok = fw_mesher_create(NULL, &mesher, error) == FW_OK &&
                    fw_mesher_run(mesher, &q->volume, &quads, &count, error) == FW_OK &&
                    (count || REFUSE(error, "the region holds no blocks"));
    if (ok) {
        byte_list_add(&list, quads, count * sizeof *quads);
        s->file.buffer.failed |= list.failed;
        glb_place(&s->file, glb_add_mesh(&s->file, "blocks"), "blocks", (fw_vec3){0}, 0, 1);
        while (count && !list.failed)
            count = add_alike(q, (void *)list.data, count);
    }
    fw_mesher_destroy(mesher);
    free(list.data);
    return ok;
}

/* A lake may lie far above all the ground in the region. It is then wide, so a few places find it.
 */
static double highest_water(const export_job *job)
{
    enum { STEPS = 8 };
    const fw_region r = job->region;
    double highest = -INFINITY;
    for (int j = 0; j <= STEPS; j++) {
        for (int i = 0; i <= STEPS; i++) {
            fw_water water;
            if (fw_world_water(job->world, r.x0 + (r.x1 - r.x0) * i / STEPS,
                               r.z0 + (r.z1 - r.z0) * j / STEPS, &water, NULL) == FW_OK &&
                water.kind != FW_WATER_NONE)
                highest = fmax(highest, water.level);
        }
    }
    return highest;
}

/* All the blocks that the region touches. */
static bool find_box(const export_job *job, fw_block_box *out)
{
    const fw_region r = job->region;
    const fw_level sea = fw_world_description(job->world)->sea_level;
    export_job columns = *job;
    columns.region = (fw_region){floor(r.x0), floor(r.z0), ceil(r.x1) - 0.5, ceil(r.z1) - 0.5};
    const double width = ceil(r.x1) - floor(r.x0), length = ceil(r.z1) - floor(r.z0);
    if (job->width || width > LONGEST_SIDE || length > LONGEST_SIDE)
        return REFUSE(job->error, "a .glb of blocks takes no --size, and at most %d m a side",
                      LONGEST_SIDE);
    columns.width = (uint32_t)fmax(width, 2);
    columns.height = (uint32_t)fmax(length, 2);
    height_grid grid;
    const bool ok = sample_heights(&columns, LONGEST_SIDE, &grid);
    free(grid.heights);
    if (!ok)
        return false;
    const double top =
        fmax(sea.enabled ? fmax(grid.highest, sea.height) : grid.highest, highest_water(job));
    *out =
        (fw_block_box){{(int32_t)floor(r.x0), (int32_t)grid.lowest - DEPTH, (int32_t)floor(r.z0)},
                       {(int32_t)ceil(r.x1) - 1, (int32_t)top + HEADROOM, (int32_t)ceil(r.z1) - 1}};
    return true;
}

bool add_blocks(glb_scene *s)
{
    const export_job *job = s->job;
    block_export q = {s, .registry = fw_world_registry(job->world)};
    if (!find_box(job, &q.box))
        return false;
    q.volume = (fw_volume){.size_x = (uint32_t)(q.box.high.x - q.box.low.x + 1),
                           .size_y = (uint32_t)(q.box.high.y - q.box.low.y + 1),
                           .size_z = (uint32_t)(q.box.high.z - q.box.low.z + 1),
                           .no_ambient_occlusion = true,
                           .registry = q.registry};
    const uint64_t count = (uint64_t)q.volume.size_x * q.volume.size_y * q.volume.size_z;
    if (count > MOST_BLOCKS)
        return REFUSE(job->error, "the region spans %llu blocks; the limit for a .glb is %d",
                      (unsigned long long)count, MOST_BLOCKS);
    uint16_t *blocks = malloc(count * sizeof *blocks);
    q.volume.blocks = blocks;
    const bool ok = (blocks || REFUSE(job->error, "out of memory for the blocks")) &&
                    fw_world_blocks(job->world, q.box, blocks, job->error) == FW_OK &&
                    add_quads(&q);
    free(blocks);
    return ok;
}
