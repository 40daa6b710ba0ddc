/* Reads edited smooth ground: heights that replace those at some corners of the lattice. */
#include "world/edits/ground_edits.h"

#include "base/maths.h"
#include "world/ground/ground.h"

enum { WINDOW = FWI_CHUNK + 1 };

fwi_range fwi_relief_range(const fw_world *world)
{
    const fwi_summary edited = fwi_edits_summary(world->edits);
    return (fwi_range){fwi_min(world->generator->min_height, edited.lowest),
                       fwi_max(world->generator->max_height, edited.highest)};
}

bool fwi_relief_touches(const fw_world *world, fw_region region)
{
    const fwi_cells b = fwi_edits_summary(world->edits).bounds[FWI_GROUND_RECORD];
    return !fwi_cells_are_empty(&b) && region.x1 >= (double)(b.low[0] - 1) * world->cell_x &&
           region.x0 <= (double)b.high[0] * world->cell_x &&
           region.z1 >= (double)(b.low[2] - 1) * world->cell_z &&
           region.z0 <= (double)b.high[2] * world->cell_z;
}

/* Samples along one axis that lie over one record, in the cells of a level's lattice. */
typedef struct stretch {
    fw_axis samples;
    uint32_t begin, end;
    fw_axis corners; /* around them, in metres */
} stretch;

/* Steps that are powers of two of the cell's size stay exact, and so hit corners. */
static stretch start(const fw_axis *axis, double cell)
{
    return (stretch){.samples = {axis->origin / cell, axis->step / cell, axis->first, axis->count},
                     .corners.step = cell};
}

static bool advance(stretch *s)
{
    s->begin = s->end;
    if (s->begin == s->samples.count)
        return false;
    int64_t last = s->corners.first = fwi_floor(fwi_axis_at(&s->samples, s->begin));
    for (s->end++; s->end < s->samples.count; s->end++) {
        const int64_t cell = fwi_floor(fwi_axis_at(&s->samples, s->end));
        if (cell >> FWI_CHUNK_SHIFT != s->corners.first >> FWI_CHUNK_SHIFT)
            break;
        last = cell;
    }
    s->corners.count = (uint32_t)(last - s->corners.first + 2);
    return true;
}

bool fwi_lattice_read(fwi_edits *edits, fwi_record_kind kind, const fwi_cells *window,
                      const fwi_cells *bounds, uint32_t *out)
{
    const fwi_cells within = fwi_cells_common(*window, bounds);
    if (fwi_cells_are_empty(&within))
        return false;
    const fwi_cells records = fwi_cells_coarser(within, FWI_CHUNK_SHIFT);
    memset(out, 0xff, fwi_cells_count(window) * sizeof *out);
    FWI_EACH_CELL(records)
    {
        fwi_words *runs = fwi_edits_read(edits, fwi_key_at(kind, x, y, z, window->level)).words;
        const fwi_cells part = fwi_cells_common(fwi_chunk_cells(x, y, z, 0, 0), &within);
        for (int64_t row = part.low[2]; runs && row < part.high[2]; row++)
            fwi_runs_expand(runs, fwi_place(part.low[0], 0, row), fwi_cells_size(&part, 0),
                            &out[fwi_cells_index(window, part.low[0], 0, row)]);
        fwi_words_release(edits->editor->allocator, runs);
    }
    uint32_t all = FWI_UNEDITED;
    for (size_t n = 0; n < fwi_cells_count(window); n++)
        all &= out[n];
    return all != FWI_UNEDITED;
}

/* Between corners a sample is only painted, and takes its height from all four if one is edited. */
static bool lay_over(const fw_world *world, const stretch *x, const stretch *z,
                     const uint32_t *values, float *heights)
{
    const uint32_t pitch = x->corners.count;
    float corners[WINDOW * WINDOW];
    bool have_corners = false;
    for (uint32_t j = z->begin; j < z->end; j++) {
        for (uint32_t i = x->begin; i < x->end; i++) {
            const double across = fwi_axis_at(&x->samples, i), down = fwi_axis_at(&z->samples, j);
            const int64_t column = fwi_floor(across), row = fwi_floor(down);
            const float u = (float)(across - (double)column), v = (float)(down - (double)row);
            const size_t n = (size_t)((row - z->corners.first) * pitch + column - x->corners.first);
            const size_t east = u > 0, south = v > 0 ? pitch : 0;
            float *out = &heights[(size_t)j * x->samples.count + i];
            if ((values[n] & values[n + east] & values[n + south] & values[n + south + east]) ==
                FWI_UNEDITED)
                continue;
            if (!east && !south) {
                *out = fwi_run_height(values[n]);
                continue;
            }
            if (!have_corners) {
                if (!fwi_ground_generate(world, &x->corners, &z->corners, corners))
                    return false;
                for (uint32_t k = 0; k < pitch * z->corners.count; k++)
                    corners[k] = values[k] == FWI_UNEDITED ? corners[k] : fwi_run_height(values[k]);
                have_corners = true;
            }
            const float *c = &corners[n], north = c[0] + (c[east] - c[0]) * u;
            *out = north + (c[south] + (c[south + east] - c[south]) * u - north) * v;
        }
    }
    return true;
}

bool fwi_relief_apply(const fw_world *world, const fw_axis *x, const fw_axis *z, float *heights)
{
    fwi_cells bounds = fwi_edits_summary(world->edits).bounds[FWI_GROUND_RECORD];
    if (fwi_cells_are_empty(&bounds))
        return true;
    uint32_t level = 0;
    while (level + 1 < FWI_BLOCK_LEVELS && x->step >= world->cell_x * (2 << level) &&
           z->step >= world->cell_z * (2 << level))
        level++;
    bounds = fwi_cells_coarser(bounds, level);

    for (stretch down = start(z, world->cell_z * (1 << level)); advance(&down);) {
        for (stretch across = start(x, world->cell_x * (1 << level)); advance(&across);) {
            const fw_axis u = across.corners, v = down.corners;
            const fwi_cells window = {
                {u.first, 0, v.first}, {u.first + u.count, 1, v.first + v.count}, level};
            uint32_t values[WINDOW * WINDOW];
            if (fwi_lattice_read(world->edits, FWI_GROUND_RECORD, &window, &bounds, values) &&
                !lay_over(world, &across, &down, values, heights))
                return false;
        }
    }
    return true;
}
