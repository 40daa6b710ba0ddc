/*
 * The surface of a tile's rivers and lakes.
 *
 * It has the ground's own triangles, lifted to the water's level, and the samples on both sides of
 * a shore are always vertices. So at any level of detail the depth is exact across each triangle,
 * and the water neither floats over the ground nor sinks into it.
 */
#include "mesh/ground/tile.h"

#include "base/maths.h"
#include "base/memory.h"
#include "world/ground/water.h"
#include "world/ground/water_paint.h"

/* A narrower river, in samples, would break into puddles. It is only painted. */
#define NARROWEST_SURFACE 1.5f

enum { NOT_LIFTED = UINT16_MAX };

/* The samples around one, `stride` apart and within the tile. */
typedef struct sample_block {
    uint32_t i0, i1, j0, j1;
} sample_block;

static sample_block samples_around(uint32_t i, uint32_t j, uint32_t stride)
{
    return (sample_block){i > 0 ? i - stride : 0, fwi_minu(i + stride, FWI_PATCH_STEPS),
                          j > 0 ? j - stride : 0, fwi_minu(j + stride, FWI_PATCH_STEPS)};
}

static void keep_shore(fwi_tile_work *work, uint32_t i, uint32_t j)
{
    const sample_block b = samples_around(i, j, work->wet_stride);
    for (uint32_t v = b.j0; v <= b.j1; v += work->wet_stride)
        for (uint32_t u = b.i0; u <= b.i1; u += work->wet_stride)
            if (!work->wet[fwi_tile_index(u, v)])
                work->kept[fwi_tile_index(u, v)] = work->kept[fwi_tile_index(i, j)] = true;
}

void fwi_tile_find_water(const fw_world *world, fwi_tile_work *work, uint32_t stride)
{
    const fwi_patch *patch = &work->patch;
    work->wet_count = 0;
    work->wet_stride = stride;
    if (!patch->has_water)
        return;
    const float sea = fwi_sea_height(world);
    const float spacing = (float)stride * fwi_maxf(work->step_x, work->step_z);
    const float narrowest = work->key.level > 0 ? NARROWEST_SURFACE * spacing : 0;
    for (uint32_t j = 0; j <= FWI_PATCH_STEPS; j += stride) {
        for (uint32_t i = 0; i <= FWI_PATCH_STEPS; i += stride) {
            const size_t n = fwi_patch_index(i, j);
            const bool wet = fwi_is_wet(patch->water[n], patch->heights[n], sea) &&
                             (patch->widths[n] >= narrowest || !fwi_patch_flows(patch, n));
            work->wet[fwi_tile_index(i, j)] = wet;
            work->wet_count += wet;
        }
    }
    for (uint32_t j = 0; work->wet_count > 0 && j <= FWI_PATCH_STEPS; j += stride)
        for (uint32_t i = 0; i <= FWI_PATCH_STEPS; i += stride)
            if (work->wet[fwi_tile_index(i, j)])
                keep_shore(work, i, j);
}

/* The water at a sample, or the sum of that at several. */
typedef struct water_sample {
    double level, slope_x, slope_z, flow_x, flow_z;
    float width;
    uint32_t count;
} water_sample;

/* The patch has a border, so neighbouring tiles agree on this. */
static double slope_of_water(const float *level, size_t pitch, float step)
{
    const float before = *(level - pitch), after = level[pitch];
    const int known = (before > -INFINITY) + (after > -INFINITY);
    return known ? ((after > -INFINITY ? after : *level) - (before > -INFINITY ? before : *level)) /
                       ((float)known * step)
                 : 0;
}

/* Adds a wet sample, with its level carried along its slope by that many metres. */
static void add_water_sample(const fwi_tile_work *work, size_t n, float east, float south,
                             water_sample *sum)
{
    const fwi_patch *patch = &work->patch;
    sum->count++;
    sum->level += patch->water[n];
    if (!fwi_patch_flows(patch, n))
        return;
    const double slope_x = slope_of_water(&patch->water[n], 1, work->step_x);
    const double slope_z = slope_of_water(&patch->water[n], FWI_PATCH_PITCH, work->step_z);
    sum->level += fwi_clamp(slope_x, -1, 1) * east + fwi_clamp(slope_z, -1, 1) * south;
    sum->slope_x += slope_x;
    sum->slope_z += slope_z;
    sum->flow_x += patch->flow_x[n];
    sum->flow_z += patch->flow_z[n];
    sum->width = fwi_maxf(sum->width, patch->widths[n]);
}

/*
 * A dry sample takes the mean of the water around it, but is never left above the ground. Where a
 * river's level is known under its bank, that is used, since the next tile knows it too.
 */
static water_sample water_of_vertex(const fwi_tile_work *work, uint32_t i, uint32_t j, float sea)
{
    const bool is_wet = work->wet[fwi_tile_index(i, j)];
    const sample_block b = samples_around(i, j, is_wet ? 0 : work->wet_stride);
    water_sample w = {0};
    for (uint32_t v = b.j0; v <= b.j1; v += work->wet_stride)
        for (uint32_t u = b.i0; u <= b.i1; u += work->wet_stride)
            if (work->wet[fwi_tile_index(u, v)])
                add_water_sample(work, fwi_patch_index(u, v), ((float)i - (float)u) * work->step_x,
                                 ((float)j - (float)v) * work->step_z, &w);
    const double count = fwi_maxu(w.count, 1), ground = work->surface[fwi_tile_index(i, j)];
    const float own = work->patch.water[fwi_patch_index(i, j)];
    const double level = w.width > 0 && own > -INFINITY ? own : w.level / count;
    return (water_sample){is_wet ? level : fwi_min(level, fwi_max(ground, sea)),
                          w.slope_x / count,
                          w.slope_z / count,
                          w.flow_x / count,
                          w.flow_z / count,
                          w.width,
                          1};
}

static float foam_of(const water_sample *w)
{
    const double slope = sqrt(w->slope_x * w->slope_x + w->slope_z * w->slope_z);
    const double speed = sqrt(w->flow_x * w->flow_x + w->flow_z * w->flow_z);
    const double steep = fwi_max(slope - 0.015, 0);
    return (float)fwi_min(1.1 * steep / (steep + 0.16) + 0.25 * fwi_ease((speed - 2) / 2), 1);
}

static uint16_t lift_vertex(const fw_world *world, fwi_tile_work *work, uint32_t sample,
                            fw_mesh *mesh)
{
    if (work->vertex_of[sample] != NOT_LIFTED)
        return work->vertex_of[sample];
    const uint32_t i = sample % FWI_PATCH_SIDE, j = sample / FWI_PATCH_SIDE;
    const water_sample w = water_of_vertex(work, i, j, fwi_sea_height(world));
    const float level = (float)w.level, depth = level - work->surface[sample], foam = foam_of(&w);

    /* While the tile fades in, the water rides on whatever of the coarser ground would hide it. */
    const float coarse = work->coarse[sample];
    fwi_vertex vertex = {{(float)i * work->step_x, level, (float)j * work->step_z},
                         .morph = depth > 0 ? fwi_maxf(coarse - level, 0) : 0};
    fwi_pack_normal((fw_vec3){-w.slope_x, 1, -w.slope_z}, vertex.normal);
    const uint8_t *color = world->desc->materials.shallows;
    for (int k = 0; k < 3; k++)
        vertex.color[k] = (uint8_t)((float)color[k] + (float)(255 - color[k]) * foam);
    vertex.color[3] = (uint8_t)(110 + 130 * foam);
    mesh->waters[mesh->info.vertex_count] =
        (fw_water_vertex){{(float)w.flow_x, (float)w.flow_z}, depth, w.width, foam};
    return work->vertex_of[sample] = fwi_mesh_add_vertex(mesh, vertex);
}

/* Gives the samples at the corners of one of the ground's triangles, and whether any is wet. */
static bool is_triangle_wet(const fwi_tile_work *work, const fw_mesh *ground, uint32_t first,
                            uint32_t out_samples[3])
{
    bool is_wet = false;
    for (uint32_t k = 0; k < 3; k++) {
        const float *at = ground->vertices[ground->indices[first + k]].position;
        out_samples[k] = fwi_tile_index((uint32_t)fwi_floor(at[0] / work->step_x + 0.5f),
                                        (uint32_t)fwi_floor(at[2] / work->step_z + 0.5f));
        is_wet |= work->wet[out_samples[k]];
    }
    return is_wet;
}

static void summarise_water(const fwi_tile_work *work, const fw_mesh *mesh, fwi_tile *tile)
{
    double sum = 0;
    float top = -INFINITY;
    for (const fwi_vertex *v = mesh->vertices; v < mesh->vertices + mesh->info.vertex_count; v++) {
        sum += v->position[1];
        top = fwi_maxf(top, v->position[1]);
    }
    const uint32_t side = FWI_PATCH_STEPS / work->wet_stride + 1;
    tile->water = (fwi_tile_water){(float)work->wet_count / (float)(side * side),
                                   (float)(sum / mesh->info.vertex_count), top};
    tile->max_y = fwi_maxf(tile->max_y, top);
}

fw_mesh *fwi_tile_water_mesh(const fw_world *world, fwi_tile_work *work, const fw_mesh *ground,
                             fwi_tile *tile)
{
    uint32_t samples[3], index_count = 0;
    for (uint32_t n = 0; n < tile->index_count[0]; n += 3)
        index_count += is_triangle_wet(work, ground, n, samples) ? 3 : 0;
    fw_mesh *mesh = fwi_mesh_of_water(&world->desc->allocator,
                                      fwi_minu(tile->vertex_count, index_count), index_count);
    if (!mesh)
        return NULL;
    memset(work->vertex_of, 0xff, sizeof work->vertex_of);
    for (uint32_t n = 0; n < tile->index_count[0]; n += 3) {
        if (!is_triangle_wet(work, ground, n, samples))
            continue;
        for (int k = 0; k < 3; k++)
            mesh->indices[mesh->info.index_count++] = lift_vertex(world, work, samples[k], mesh);
    }
    summarise_water(work, mesh, tile);
    return mesh;
}
