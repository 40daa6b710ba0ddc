/* Evens out smooth ground, by blending it with a blurred copy of itself. */
#include "world/edits/edit_kinds.h"

#include "base/error.h"
#include "base/maths.h"
#include "world/edits/ground_edits.h"
#include "world/ground/ground.h"

enum { MOST_SMOOTHED_CELLS = 512, BLUR_PASSES = 2 };

/* Each pass averages over this share of the radius to either side. */
#define BLUR_SHARE 0.2

typedef struct smoothing {
    const fw_smooth_edit *edit;
    fwi_cells corners; /* those under the brush */
    fwi_cells sampled; /* and all that their averages take in */
    float *heights, *blurred, *row;
} smoothing;

static uint32_t blur_reach(double radius, double cell)
{
    return (uint32_t)fwi_max(BLUR_SHARE * radius / cell + 0.5, 1);
}

/* A moving average, which keeps any even slope. The first and last `reach` values stay. */
static void blur_line(float *values, size_t stride, uint32_t count, uint32_t reach, float *copy)
{
    double sum = 0;
    for (uint32_t i = 0; i < count; i++)
        copy[i] = values[i * stride];
    for (uint32_t i = 0; i < 2 * reach; i++)
        sum += copy[i];
    for (uint32_t i = reach; i + reach < count; i++) {
        sum += copy[i + reach];
        values[i * stride] = (float)(sum / (2 * reach + 1));
        sum -= copy[i - reach];
    }
}

static fw_result smooth_record(fwi_editor *editor, const smoothing *s, const fwi_cells *part,
                               fw_error *error)
{
    const fw_world *world = editor->world;
    const fw_smooth_edit *e = s->edit;
    float heights[FWI_CHUNK * FWI_CHUNK];
    FWI_EACH_CELL(*part)
    {
        const double east = (double)x * world->cell_x - e->x,
                     south = (double)z * world->cell_z - e->z;
        const bool is_middle = fabs(east) < world->cell_x && fabs(south) < world->cell_z;
        const double weight =
            is_middle ? 1 : fwi_ease(2 - 2 * sqrt(east * east + south * south) / e->radius);
        const size_t n = fwi_cells_index(&s->sampled, x, y, z);
        heights[fwi_cells_index(part, x, y, z)] =
            (float)(s->heights[n] +
                    (s->blurred[n] - s->heights[n]) * weight * (e->strength > 0 ? e->strength : 1));
    }
    return fwi_ground_write(editor, part, heights, error);
}

static fw_result blur_and_blend(fwi_editor *editor, const smoothing *s, fw_error *error)
{
    const fw_world *world = editor->world;
    const fw_axis across = {0, world->cell_x, s->sampled.low[0], fwi_cells_size(&s->sampled, 0)};
    const fw_axis down = {0, world->cell_z, s->sampled.low[2], fwi_cells_size(&s->sampled, 2)};
    if (!fwi_ground_grid(world, &across, &down, s->heights))
        return FWI_GENERATOR_FAILED(editor->world, error);
    memcpy(s->blurred, s->heights, fwi_cells_count(&s->sampled) * sizeof *s->blurred);
    for (int pass = 0; pass < BLUR_PASSES; pass++) {
        for (size_t j = 0; j < down.count; j++)
            blur_line(&s->blurred[j * across.count], 1, across.count,
                      blur_reach(s->edit->radius, across.step), s->row);
        for (size_t i = 0; i < across.count; i++)
            blur_line(&s->blurred[i], across.count, down.count,
                      blur_reach(s->edit->radius, down.step), s->row);
    }
    const fwi_cells records = fwi_cells_coarser(s->corners, FWI_CHUNK_SHIFT);
    FWI_EACH_CELL(records)
    {
        const fwi_cells part = fwi_cells_common(fwi_chunk_cells(x, y, z, 0, 0), &s->corners);
        const fw_result result = smooth_record(editor, s, &part, error);
        if (result != FW_OK)
            return result;
    }
    return fwi_edits_fault(world->edits,
                           (fw_region){fwi_axis_at(&across, 0), fwi_axis_at(&down, 0),
                                       fwi_axis_at(&across, across.count),
                                       fwi_axis_at(&down, down.count)},
                           error);
}

fw_result fwi_edit_smooth(fwi_editor *editor, const fw_smooth_edit *smooth, fw_error *error)
{
    const fw_world *world = editor->world;
    fw_result result = fwi_ground_check_place(world, (fw_vec3){smooth->x, 0, smooth->z}, error);
    if (result == FW_OK)
        result = fwi_ground_check_size(world, "radius", smooth->radius, MOST_SMOOTHED_CELLS, error);
    if (result != FW_OK)
        return result;
    if (!(smooth->strength >= 0 && smooth->strength <= 1))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "the strength is %g, but must be from 0 to 1", smooth->strength);

    smoothing s = {smooth, fwi_corners_around(world, smooth->x, smooth->z, smooth->radius),
                   .heights = NULL};
    s.sampled = s.corners;
    for (int k = 0; k < 3; k += 2) {
        const int64_t border =
            (int64_t)BLUR_PASSES * blur_reach(smooth->radius, k ? world->cell_z : world->cell_x);
        s.sampled.low[k] -= border;
        s.sampled.high[k] += border;
    }
    const size_t count = fwi_cells_count(&s.sampled);
    const size_t longest = fwi_maxu(fwi_cells_size(&s.sampled, 0), fwi_cells_size(&s.sampled, 2));
    s.heights = fwi_alloc(editor->allocator, (2 * count + longest) * sizeof *s.heights);
    if (!s.heights)
        return FWI_NO_MEMORY(error, "the edit");
    s.blurred = s.heights + count;
    s.row = s.blurred + count;
    result = blur_and_blend(editor, &s, error);
    fwi_free(*editor->allocator, s.heights);
    return result;
}
