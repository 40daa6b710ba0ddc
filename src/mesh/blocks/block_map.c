/* A map of block ground: the top of each column, at the level that suits the pixels. */
#include "mesh/blocks/block_map.h"

#include "base/maths.h"
#include "base/memory.h"
#include "world/blocks/blocks.h"
#include "world/ground/water_paint.h"

typedef struct top {
    float height;          /* in metres; NaN until it is found */
    float color[3], clear; /* so far, and how much of what lies beneath still shows */
    float ink;             /* the share of a river's line, which has no relief */
} top;

typedef struct map_part {
    const fw_world *world;
    fwi_cells cells;
    fwi_footprint footprint;
    fwi_column columns[FWI_PADDED_ROWS];
    uint16_t blocks[FWI_PADDED_BLOCKS];
    top tops[FWI_PADDED_ROWS];
    float rivers[FWI_PADDED_ROWS]; /* the share of each column that a line covers */
} map_part;

/* Looks down through one column of `blocks`. */
static void look_down(const map_part *s, uint32_t x, uint32_t z, top *t)
{
    const uint32_t width = fwi_cells_size(&s->cells, 0);
    const float step = (float)(1 << s->cells.level);
    for (uint32_t y = FWI_PADDED; y-- > 0 && isnan(t->height);) {
        const fwi_registry *registry = s->world->registry;
        const uint16_t block = fwi_far_block(registry, s->blocks[(z * FWI_PADDED + y) * width + x]);
        const fw_block_type *type = &registry->shown.types[block];
        if (registry->looks[1][block] == FW_LOOK_INVISIBLE)
            continue;
        const uint8_t *color = type->colors[FW_FACE_TOP];
        const float share = type->look == FW_LOOK_TRANSLUCENT ? (float)color[3] / 255 : 1;
        for (int k = 0; k < 3; k++)
            t->color[k] += (float)color[k] * share * t->clear;
        t->clear *= 1 - share;
        if (t->clear < 0.02f)
            t->height = (float)(s->cells.low[1] + y) * step;
    }
}

/* Where a search down from `high` must resume: the sky is empty from `ceiling` up, but for edits.
 */
static int64_t skip_sky(const map_part *s, int64_t high, int64_t ceiling)
{
    if (high <= ceiling)
        return high;
    int64_t resume = ceiling;
    const fwi_cells chunks = fwi_cells_coarser(s->cells, FWI_CHUNK_SHIFT);
    for (int64_t z = chunks.low[2]; z < chunks.high[2]; z++) {
        for (int64_t x = chunks.low[0]; x < chunks.high[0]; x++) {
            const int64_t edited = fwi_edits_below(s->world->edits, x * FWI_CHUNK, high - 1,
                                                   z * FWI_CHUNK, s->cells.level);
            resume = edited >= resume ? edited + 1 : resume;
        }
    }
    return resume;
}

/* False if the generator failed. */
static bool find_tops(map_part *s)
{
    const fw_world *world = s->world;
    const uint32_t level = s->cells.level;
    const uint32_t width = fwi_cells_size(&s->cells, 0);
    const uint32_t count = width * fwi_cells_size(&s->cells, 2);
    int64_t bottom, ceiling;
    fwi_blocks_span(world, level, &bottom, &ceiling);
    s->footprint.columns = s->columns;
    if (!fwi_footprint_sample(world, &s->cells, FWI_ALL_TREES, &s->footprint))
        return false;
    const fwi_column_bounds *bounds = &s->footprint.bounds;
    ceiling = (int64_t)fwi_max((double)bounds->ceiling, ceilf(bounds->highest_water));
    for (size_t n = 0; n < count; n++)
        s->tops[n] = (top){NAN, .clear = 1};

    s->cells.low[1] = INT32_MAX;
    for (uint32_t open = 1; open;) {
        s->cells.high[1] = skip_sky(s, s->cells.low[1], ceiling);
        s->cells.low[1] = s->cells.high[1] - FWI_PADDED;
        if (s->cells.high[1] <= bottom)
            break;
        if (!fwi_blocks_fill(world, &s->footprint, &s->cells, s->blocks))
            return false;
        open = 0;
        for (uint32_t n = 0; n < count; n++) {
            look_down(s, n % width, n / width, &s->tops[n]);
            open += isnan(s->tops[n].height) != 0;
        }
    }

    /* Whole cells would shade a gentle slope in stripes, so bare ground takes its true height. */
    const float step = (float)(1 << level);
    for (size_t n = 0; level && s->footprint.has_columns && n < count; n++) {
        const float ground = s->footprint.columns[n].height * step;
        if (fabsf(ground - 1.5f * step - s->tops[n].height) <= 0.5f * step)
            s->tops[n].height = ground - 1.5f * step;
    }
    return true;
}

/* From afar a river is a ditch of one cell with a film of water, so a line stands for it. */
static bool chart_rivers(map_part *s)
{
    const fwi_generator *generator = s->world->generator;
    if (!generator->ops->river_pieces || s->cells.level < FWI_CANOPY_LEVEL)
        return true;
    const fw_axis x = fwi_cells_axis(generator, &s->cells, 0),
                  z = fwi_cells_axis(generator, &s->cells, 2);
    if (!fwi_chart_rivers(s->world, x, z, s->rivers))
        return false;
    const uint32_t ink = fwi_river_line_color(s->world, true);
    for (size_t n = 0; n < (size_t)x.count * z.count; n++) {
        const fwi_column *column = &s->columns[n];
        top *t = &s->tops[n];
        if (column->water > column->height && !column->flow &&
            column->metres < fwi_water_metres(column, s->cells.level) - 1)
            continue; /* a lake or the sea */
        if (column->water > column->height)
            t->height = column->metres - (float)x.step;
        const float cover = fwi_maxf(s->rivers[n], column->flow ? 0.7f : 0);
        for (int k = 0; k < 3; k++)
            t->color[k] += ((float)((const uint8_t *)&ink)[k] - t->color[k]) * cover;
        t->ink = cover;
    }
    return true;
}

static void paint(const map_part *s, const top *t, uint8_t *out)
{
    const ptrdiff_t width = fwi_cells_size(&s->cells, 0);
    const double run = 2 << s->cells.level;
    const fw_vec3 normal = {(t[-1].height - t[1].height) * (1 - t->ink), run,
                            (t[-width].height - t[width].height) * (1 - t->ink)};
    const double light =
        fwi_map_light(fwi_is_finite(normal) && t->clear == 0 ? normal : (fw_vec3){0, 1, 0});
    for (int k = 0; k < 3; k++)
        out[k] = (uint8_t)fwi_min(t->color[k] * light, 255);
    out[3] = 255;
}

static int64_t cell_at(const fw_axis *axis, uint32_t i, uint32_t level)
{
    return fwi_floor(fwi_axis_at(axis, i)) >> level;
}

/*
 * The end of the run of pixels, from `first` on, that one map_part serves. They lie in one chunk,
 * and are so close together that no cell is sampled in vain.
 */
static uint32_t end_of_run(const fw_axis *axis, uint32_t first, uint32_t level)
{
    const int64_t chunk = cell_at(axis, first, level) >> FWI_CHUNK_SHIFT;
    uint32_t end = first + 1;
    while (end < axis->count && cell_at(axis, end, level) >> FWI_CHUNK_SHIFT == chunk &&
           cell_at(axis, end, level) - cell_at(axis, end - 1, level) <= 3)
        end++;
    return end;
}

fw_result fwi_block_map(const fw_world *world, fw_region region, uint32_t width, uint32_t height,
                        uint8_t *out_rgba, fw_error *error)
{
    map_part *s = fwi_alloc_zeroed(&world->desc->allocator, sizeof *s);
    if (!s)
        return FWI_NO_MEMORY(error, "the map");
    s->world = world;
    const double step_x = (region.x1 - region.x0) / width,
                 step_z = (region.z1 - region.z0) / height;
    const fw_axis x = {region.x0 + step_x / 2, step_x, 0, width};
    const fw_axis z = {region.z0 + step_z / 2, step_z, 0, height};
    uint32_t level = 0;
    while (level + 1 < FWI_BLOCK_LEVELS && 1.5 * (1 << level) < fwi_min(step_x, step_z))
        level++;

    for (uint32_t j0 = 0, j1; j0 < height; j0 = j1) {
        j1 = end_of_run(&z, j0, level);
        for (uint32_t i0 = 0, i1; i0 < width; i0 = i1) {
            i1 = end_of_run(&x, i0, level);
            /* Slopes need one cell more on every side. */
            s->cells =
                (fwi_cells){{cell_at(&x, i0, level) - 1, 0, cell_at(&z, j0, level) - 1},
                            {cell_at(&x, i1 - 1, level) + 2, 1, cell_at(&z, j1 - 1, level) + 2},
                            level};
            if (!find_tops(s) || !chart_rivers(s)) {
                fwi_free(world->desc->allocator, s);
                return FWI_GENERATOR_FAILED(world, error);
            }
            for (uint32_t j = j0; j < j1; j++) {
                const top *row = &s->tops[(cell_at(&z, j, level) - s->cells.low[2]) *
                                          fwi_cells_size(&s->cells, 0)];
                for (uint32_t i = i0; i < i1; i++)
                    paint(s, &row[cell_at(&x, i, level) - s->cells.low[0]],
                          &out_rgba[((size_t)j * width + i) * 4]);
            }
        }
    }
    fwi_free(world->desc->allocator, s);
    return FW_OK;
}
