/*
 * A tile's shape, as a right-triangulated irregular network (Evans, Kirkpatrick and Townsend,
 * 2001). Every sample but the corners halves one longer edge, and is a vertex only if that edge
 * would miss it by too much.
 */
#include "mesh/ground/tile.h"

#include "base/maths.h"
#include "base/memory.h"
#include "world/ground/ground.h"

enum { STEPS = FWI_PATCH_STEPS, SIDE = FWI_PATCH_SIDE, SQUARE = FWI_TILE_SQUARE };

/* The distance in a tile's arrays from the middle of a square to the ends of its diagonal. */
static uint32_t diagonal(uint32_t i, uint32_t j, uint32_t half)
{
    const bool even = ((i ^ j) & (2 * half)) == 0;
    return even ? half * (SIDE + 1) : half * (SIDE - 1);
}

static float midway(const float *heights, uint32_t n, uint32_t reach)
{
    return (heights[n - reach] + heights[n + reach]) * 0.5f;
}

/*
 * Marks the vertices among the samples `half` apart that coarser grids lack. A vertex needs the
 * two at the right angles beside it, or the mesh would crack, so marks spread to coarser samples.
 */
static void mark(const float *heights, uint32_t half, float tolerance, bool *kept)
{
    for (uint32_t j = 0; j <= STEPS; j += half) {
        const bool on_row = (j & half) == 0; /* else on a column */
        for (uint32_t i = on_row ? half : 0; i <= STEPS; i += 2 * half) {
            const uint32_t n = fwi_tile_index(i, j), along = on_row ? half : half * SIDE;
            if (!kept[n] && fabsf(heights[n] - midway(heights, n, along)) <= tolerance)
                continue;
            const uint32_t beside = on_row ? half * SIDE : half, at = on_row ? j : i;
            kept[n] = true;
            if (at > 0)
                kept[n - beside] = true;
            if (at < STEPS)
                kept[n + beside] = true;
        }
    }
    for (uint32_t j = half; j < STEPS; j += 2 * half) {
        for (uint32_t i = half; i < STEPS; i += 2 * half) {
            const uint32_t n = fwi_tile_index(i, j), along = diagonal(i, j, half);
            if (!kept[n] && fabsf(heights[n] - midway(heights, n, along)) <= tolerance)
                continue;
            const uint32_t beside = 2 * half * SIDE - along;
            kept[n] = kept[n - beside] = kept[n + beside] = true;
        }
    }
}

/* The reverse walk: moves each sample that is no vertex onto the edge that passes it. */
static void flatten(float *surface, uint32_t half, const bool *kept)
{
    for (uint32_t j = half; j < STEPS; j += 2 * half) {
        for (uint32_t i = half; i < STEPS; i += 2 * half) {
            const uint32_t n = fwi_tile_index(i, j);
            surface[n] = kept[n] ? surface[n] : midway(surface, n, diagonal(i, j, half));
        }
    }
    for (uint32_t j = 0; j <= STEPS; j += half) {
        const bool on_row = (j & half) == 0;
        for (uint32_t i = on_row ? half : 0; i <= STEPS; i += 2 * half) {
            const uint32_t n = fwi_tile_index(i, j);
            surface[n] = kept[n] ? surface[n] : midway(surface, n, on_row ? half : half * SIDE);
        }
    }
}

/*
 * How far the ground may stray between samples. It cannot be known without finer ones, so it is
 * taken as half of how far the samples stray from every other one, as it is for fractal land.
 */
static float unseen_error(const fwi_patch *patch)
{
    float worst[SIDE] = {0};
    for (uint32_t j = 0; j <= STEPS; j++) {
        const float *row = &patch->heights[fwi_patch_index(0, j)];
        for (int i = 0; i <= STEPS; i++) {
            const float across = fabsf(row[i - 1] + row[i + 1] - 2 * row[i]);
            const float down =
                fabsf(row[i - FWI_PATCH_PITCH] + row[i + FWI_PATCH_PITCH] - 2 * row[i]);
            worst[i] = fwi_maxf(worst[i], fwi_maxf(across, down));
        }
    }
    for (int i = 1; i <= STEPS; i++)
        worst[0] = fwi_maxf(worst[0], worst[i]);
    return worst[0] * 0.25f;
}

/* `cell` is how many samples apart the finest mesh has its corners, or 1 if they are closer. */
static void measure(const fwi_tile_work *work, uint32_t cell, float unseen, fwi_tile *tile)
{
    float low = INFINITY, high = -INFINITY, error = 0;
    for (uint32_t j = 0; j <= STEPS; j += cell) {
        for (uint32_t i = 0; i <= STEPS; i += cell) {
            const float y = work->surface[fwi_tile_index(i, j)];
            const float coarse = work->coarse[fwi_tile_index(i, j)];
            low = fwi_minf(low, fwi_minf(y, coarse));
            high = fwi_maxf(high, fwi_maxf(y, coarse));
            error = fwi_maxf(error, fabsf(y - work->patch.heights[fwi_patch_index(i, j)]));
        }
    }
    tile->min_y = low;
    tile->max_y = high;
    tile->error = sqrtf(error * error + unseen * unseen);

    for (int edge = 0; edge < FWI_EDGES; edge++) {
        tile->edge_error[edge] = tile->edge_shift[edge] = 0;
        for (uint32_t k = 0; k <= STEPS; k += cell) {
            const uint32_t fixed = edge & 1 ? STEPS : 0;
            const uint32_t i = edge < FWI_NORTH ? fixed : k, j = edge < FWI_NORTH ? k : fixed;
            const float y = work->surface[fwi_tile_index(i, j)];
            tile->edge_error[edge] = fwi_maxf(
                tile->edge_error[edge], fabsf(y - work->patch.heights[fwi_patch_index(i, j)]));
            tile->edge_shift[edge] =
                fwi_maxf(tile->edge_shift[edge], fabsf(y - work->coarse[fwi_tile_index(i, j)]));
        }
    }
}

/* The first ring suits a neighbour of about the same level; the last reaches below any ground. */
static void hang_skirts(const fw_world *world, const fwi_tile_work *work, fwi_tile *tile)
{
    const float step = fwi_maxf(work->step_x, work->step_z);
    float gap = 0;
    for (int edge = 0; edge < FWI_EDGES; edge++)
        gap = fwi_maxf(gap, 2 * tile->edge_shift[edge] + 3 * tile->edge_error[edge]);

    /* On a cliff, leaning out costs a skirt some of its depth. */
    float rise = 0;
    for (uint32_t k = 0; k < STEPS; k++) {
        for (uint32_t side = 0; side <= STEPS; side += STEPS) {
            const float *row = &work->surface[fwi_tile_index(k, side)];
            const float *column = &work->surface[fwi_tile_index(side, k)];
            rise =
                fwi_maxf(rise, fwi_maxf(fabsf(row[1] - row[0]), fabsf(column[SIDE] - column[0])));
        }
    }
    tile->skirt_depth[0] = 0;
    tile->skirt_depth[1] = gap + step + rise / 8;
    tile->skirt_depth[2] = 5 * tile->skirt_depth[1];
    tile->skirt_depth[3] =
        tile->skirt_depth[2] + (tile->max_y - (float)fwi_relief_range(world).low);
}

static void find_floors(const fwi_tile_work *work, fwi_tile *tile)
{
    enum { PART = STEPS / FWI_TILE_FLOORS };
    for (uint32_t z = 0; z < FWI_TILE_FLOORS; z++) {
        float lowest[SIDE];
        for (uint32_t i = 0; i < SIDE; i++)
            lowest[i] = INFINITY;
        for (uint32_t j = z * PART; j <= (z + 1) * PART; j++) {
            const float *own = &work->surface[fwi_tile_index(0, j)];
            const float *coarse = &work->coarse[fwi_tile_index(0, j)];
            for (uint32_t i = 0; i < SIDE; i++)
                lowest[i] = fwi_minf(lowest[i], fwi_minf(own[i], coarse[i]));
        }
        for (uint32_t x = 0; x < FWI_TILE_FLOORS; x++) {
            tile->floors.heights[z][x] = INFINITY;
            for (uint32_t i = x * PART; i <= (x + 1) * PART; i++)
                tile->floors.heights[z][x] = fwi_minf(tile->floors.heights[z][x], lowest[i]);
        }
    }
}

/* Reads the parent's quarter into this tile's grid. Keeping its vertices makes morphs exact. */
static void inherit(fwi_tile_work *work, const fwi_tile *parent)
{
    fwi_tile_unpack_parent(parent, work);
    for (uint32_t half = SQUARE; half > 0; half /= 2)
        flatten(work->coarse, half, work->kept);
}

/* Returns NULL when out of memory. */
static fwi_tile *shape(const fw_world *world, fwi_tile_work *work, float tolerance,
                       const fwi_tile *parent)
{
    memset(work->kept, 0, sizeof work->kept);
    if (parent)
        inherit(work, parent);
    for (uint32_t j = 0; j <= STEPS; j++)
        memcpy(&work->surface[fwi_tile_index(0, j)], &work->patch.heights[fwi_patch_index(0, j)],
               SIDE * sizeof(float));
    for (uint32_t j = 0; j <= STEPS; j += SQUARE)
        for (uint32_t i = 0; i <= STEPS; i += SQUARE)
            work->kept[fwi_tile_index(i, j)] = true;

    /* The two finest levels have samples between the ground's corners; those are only painted. */
    const uint32_t level = work->key.level, finest = STEPS / FWI_TILE_CELLS;
    const uint32_t cell = level < 2 ? finest >> level : 1;
    for (uint32_t k = 0; level == 0 && k <= STEPS; k += cell) /* so that neighbours match */
        work->kept[fwi_tile_index(k, 0)] = work->kept[fwi_tile_index(k, STEPS)] =
            work->kept[fwi_tile_index(0, k)] = work->kept[fwi_tile_index(STEPS, k)] = true;
    const float step = fwi_minf(work->step_x, work->step_z);
    const float unseen = level > 2 ? unseen_error(&work->patch) : 0;

    /* Where the samples themselves miss much, vertices that miss less are wasted. */
    const float limit = level == 0 || work->flat ? 0 : fwi_maxf(tolerance * step, 0.7f * unseen);
    fwi_tile_find_water(world, work, work->flat ? finest : cell);
    for (uint32_t half = work->flat ? finest : cell; half < SQUARE; half *= 2)
        mark(work->surface, half, limit, work->kept);
    for (uint32_t half = SQUARE / 2; half > 0; half /= 2)
        flatten(work->surface, half, work->kept);

    if (!parent)
        memcpy(work->coarse, work->surface, sizeof work->coarse);
    fwi_tile *tile = fwi_tile_pack(&world->desc->allocator, work);
    if (!tile)
        return NULL;
    tile->trees = work->patch.stems * work->step_x * work->step_z * STEPS * STEPS;
    measure(work, cell, unseen, tile);
    find_floors(work, tile);
    hang_skirts(world, work, tile);
    return tile;
}

fw_result fwi_tile_build(const fw_world *world, fwi_tile_key key, float tolerance,
                         const fwi_tile *parent, fwi_tile **out_tile, fw_mesh **out_mesh)
{
    *out_tile = NULL;
    *out_mesh = NULL;
    fwi_tile_work *work = fwi_alloc(&world->desc->allocator, sizeof *work);
    if (!work)
        return FW_ERROR_OUT_OF_MEMORY;
    const fw_axis x = {0, fwi_tile_step(world->cell_x, key.level), key.x * STEPS, FWI_PATCH_SIDE};
    const fw_axis z = {0, fwi_tile_step(world->cell_z, key.level), key.z * STEPS, FWI_PATCH_SIDE};
    work->key = key;
    work->step_x = (float)x.step;
    work->step_z = (float)z.step;
    work->flat = world->desc->terrain.shading == FW_SHADING_FLAT;

    fw_result result = FW_ERROR_TERRAIN;
    if (fwi_ground_patch(world, x, z, &work->patch)) {
        fwi_tile *tile =
            fwi_tile_find_materials(world, work) ? shape(world, work, tolerance, parent) : NULL;
        *out_mesh = tile ? fwi_tile_mesh(&world->desc->allocator, work, tile) : NULL;
        if (*out_mesh && work->wet_count > 0) {
            (*out_mesh)->next = fwi_tile_water_mesh(world, work, *out_mesh, tile);
            if (!(*out_mesh)->next) {
                fwi_mesh_destroy(&world->desc->allocator, *out_mesh);
                *out_mesh = NULL;
            }
        }
        if (*out_mesh)
            *out_tile = tile;
        else
            fwi_free(world->desc->allocator, tile);
        fwi_free(world->desc->allocator, work->blends);
        result = *out_mesh ? FW_OK : FW_ERROR_OUT_OF_MEMORY;
    }
    fwi_free(world->desc->allocator, work);
    return result;
}
