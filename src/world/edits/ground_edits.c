/* Raises, lowers and flattens smooth ground. */
#include "world/edits/edit_kinds.h"

#include "base/error.h"
#include "base/maths.h"
#include "world/blocks/blocks.h"
#include "world/ground/ground.h"

#define MOST_CORNERS 0x1p24

typedef struct brush {
    double x, z, radius;
    double core; /* the share of the radius that gets the whole effect */
    double amount;
    bool levels; /* to `amount`, and not by it */
} brush;

/* The cell under the middle always gets it all, however small the brush. */
static double weight_at(const fw_world *world, const brush *b, double x, double z)
{
    x -= b->x;
    z -= b->z;
    if (fabs(x) < world->cell_x && fabs(z) < world->cell_z)
        return 1;
    return fwi_ease((1 - sqrt(x * x + z * z) / b->radius) / (1 - b->core));
}

/* Raising a corner and lowering it again may miss its generated height by one rounding. */
static bool is_back_at(float generated, float before, float after)
{
    return fabsf(after - generated) <= (before == generated ? 0 : fabsf(before) * 0x1p-23f);
}

static fw_result paint_record(fwi_editor *editor, const brush *b, const fwi_cells *part,
                              fw_error *error)
{
    const fw_world *world = editor->world;
    const fw_axis x = {0, world->cell_x, part->low[0], fwi_cells_size(part, 0)};
    const fw_axis z = {0, world->cell_z, part->low[2], fwi_cells_size(part, 2)};
    float generated[FWI_CHUNK * FWI_CHUNK], heights[FWI_CHUNK * FWI_CHUNK];
    if (!fwi_ground_generate(world, &x, &z, generated))
        return FWI_GENERATOR_FAILED(editor->world, error);
    memcpy(heights, generated, (size_t)x.count * z.count * sizeof *heights);
    if (!fwi_relief_apply(world, &x, &z, heights))
        return FWI_GENERATOR_FAILED(editor->world, error);
    editor->scratch->patch.count = 0;
    for (uint32_t j = 0, n = 0; j < z.count; j++) {
        for (uint32_t i = 0; i < x.count; i++, n++) {
            const double weight = weight_at(world, b, fwi_axis_at(&x, i), fwi_axis_at(&z, j));
            if (weight == 0)
                continue;
            const double kept = b->levels ? heights[n] * (1 - weight) : heights[n];
            const float height =
                (float)fwi_clamp(kept + b->amount * weight, -FW_MAX_HEIGHT, FW_MAX_HEIGHT);
            const uint32_t place = fwi_place(x.first + i, 0, z.first + j);
            uint32_t value = FWI_UNEDITED;
            if (!is_back_at(generated[n], heights[n], height))
                memcpy(&value, &height, sizeof value);
            fwi_runs_add(&editor->scratch->patch, place, place, value);
            editor->summary->lowest = fwi_minf(editor->summary->lowest, height);
            editor->summary->highest = fwi_maxf(editor->summary->highest, height);
        }
    }
    return fwi_patch_apply(editor, FWI_GROUND_RECORD, part, error);
}

static fw_result check(const fw_world *world, const brush *b, fw_error *error)
{
    if (fwi_is_blocks(world))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "only smooth ground is raised or flattened, and world.ground is blocks");
    const double cell = fwi_min(world->cell_x, world->cell_z);
    const double farthest = fwi_min(FW_MAX_COORDINATE, 0x1p35 * cell);
    if (!(fabs(b->x) <= farthest && fabs(b->z) <= farthest))
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "the ground is edited only within %g m of the origin", farthest);
    if (!(fabs(b->amount) <= FW_MAX_HEIGHT))
        return FWI_FAIL(error, FW_ERROR_LIMIT, "the height is %g, but must be within %.0f m of 0",
                        b->amount, FW_MAX_HEIGHT);
    const double widest = sqrt(MOST_CORNERS) * cell / 2;
    if (!(b->radius > 0 && b->radius <= widest))
        return FWI_FAIL(error, b->radius > 0 ? FW_ERROR_LIMIT : FW_ERROR_INVALID_ARGUMENT,
                        "the radius is %g, but must be above 0 and at most %g m (2048 cells)",
                        b->radius, widest);
    return FW_OK;
}

static fw_result paint(fwi_editor *editor, const brush *b, fw_error *error)
{
    const fw_world *world = editor->world;
    fw_result result = check(world, b, error);
    if (result != FW_OK)
        return result;
    const double wide = world->cell_x, deep = world->cell_z, r = b->radius;
    const fwi_cells corners = {
        {fwi_floor((b->x - r) / wide), 0, fwi_floor((b->z - r) / deep)},
        {fwi_floor((b->x + r) / wide) + 2, 1, fwi_floor((b->z + r) / deep) + 2},
        0};
    const fwi_cells records = fwi_cells_coarser(corners, FWI_CHUNK_SHIFT);
    FWI_EACH_CELL(records)
    {
        const fwi_cells part = fwi_cells_common(fwi_chunk_cells(x, y, z, 0, 0), &corners);
        result = paint_record(editor, b, &part, error);
        if (result != FW_OK)
            return result;
    }
    const fw_region changed = {b->x - r - 2 * wide, b->z - r - 2 * deep, b->x + r + 2 * wide,
                               b->z + r + 2 * deep};
    return fwi_edits_fault(world->edits, changed, error);
}

fw_result fwi_edit_raise(fwi_editor *editor, const fw_raise_edit *raise, fw_error *error)
{
    return paint(editor, &(brush){raise->x, raise->z, raise->radius, 0, raise->amount, false},
                 error);
}

fw_result fwi_edit_flatten(fwi_editor *editor, const fw_flatten_edit *flatten, fw_error *error)
{
    return paint(editor,
                 &(brush){flatten->x, flatten->z, flatten->radius, 0.75, flatten->height, true},
                 error);
}
