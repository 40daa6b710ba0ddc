/* Raises, lowers and flattens smooth ground. */
#include "world/edits/ground_edits.h"

#include "base/error.h"
#include "base/maths.h"
#include "world/blocks/blocks.h"
#include "world/edits/edit_kinds.h"
#include "world/ground/ground.h"

enum { WIDEST_BRUSH_CELLS = 2048 };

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

/* The corners of a part of one record, before an edit. */
typedef struct old_ground {
    fw_axis x, z;
    float generated[FWI_CHUNK * FWI_CHUNK], heights[FWI_CHUNK * FWI_CHUNK];
} old_ground;

static bool read_part(const fw_world *world, const fwi_cells *part, old_ground *out)
{
    out->x = (fw_axis){0, world->cell_x, part->low[0], fwi_cells_size(part, 0)};
    out->z = (fw_axis){0, world->cell_z, part->low[2], fwi_cells_size(part, 2)};
    if (!fwi_ground_generate(world, &out->x, &out->z, out->generated))
        return false;
    memcpy(out->heights, out->generated, fwi_cells_count(part) * sizeof *out->heights);
    return fwi_relief_apply(world, &out->x, &out->z, out->heights);
}

static fw_result write_part(fwi_editor *editor, const fwi_cells *part, const old_ground *old,
                            const float *heights, fw_error *error)
{
    fwi_cells changed = {0};
    editor->scratch->patch.count = 0;
    FWI_EACH_CELL(*part)
    {
        const size_t n = fwi_cells_index(part, x, y, z);
        if (heights[n] == old->heights[n])
            continue;
        const float height = (float)fwi_clamp(heights[n], -FW_MAX_HEIGHT, FW_MAX_HEIGHT);
        const uint32_t place = fwi_place(x, 0, z);
        uint32_t value = FWI_UNEDITED;
        if (!is_back_at(old->generated[n], old->heights[n], height))
            memcpy(&value, &height, sizeof value);
        fwi_runs_add(&editor->scratch->patch, place, place, value);
        editor->summary->lowest = fwi_minf(editor->summary->lowest, height);
        editor->summary->highest = fwi_maxf(editor->summary->highest, height);
        changed = fwi_cells_around(changed, &(fwi_cells){{x, 0, z}, {x + 1, 1, z + 1}, 0});
    }
    return fwi_cells_are_empty(&changed)
               ? FW_OK
               : fwi_patch_apply(editor, FWI_GROUND_RECORD, &changed, error);
}

fw_result fwi_ground_write(fwi_editor *editor, const fwi_cells *part, const float *heights,
                           fw_error *error)
{
    old_ground old;
    return read_part(editor->world, part, &old) ? write_part(editor, part, &old, heights, error)
                                                : FWI_GENERATOR_FAILED(editor->world, error);
}

fw_result fwi_ground_check_place(const fw_world *world, fw_vec3 place, fw_error *error)
{
    if (fwi_is_blocks(world))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "only smooth ground is reshaped, and world.ground is blocks");
    const double farthest =
        fwi_min(FW_MAX_COORDINATE, 0x1p35 * fwi_min(world->cell_x, world->cell_z));
    if (!(fabs(place.x) <= farthest && fabs(place.z) <= farthest))
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "the ground is edited only within %g m of the origin", farthest);
    if (!(fabs(place.y) <= FW_MAX_HEIGHT))
        return FWI_FAIL(error, FW_ERROR_LIMIT, "the height is %g, but must be within %.0f m of 0",
                        place.y, FW_MAX_HEIGHT);
    return FW_OK;
}

fw_result fwi_ground_check_size(const fw_world *world, const char *name, double size,
                                uint32_t most_cells, fw_error *error)
{
    const double most = most_cells * fwi_min(world->cell_x, world->cell_z);
    if (size > 0 && size <= most)
        return FW_OK;
    return FWI_FAIL(error, size > 0 ? FW_ERROR_LIMIT : FW_ERROR_INVALID_ARGUMENT,
                    "the %s is %g, but must be above 0 and at most %g m (%u cells)", name, size,
                    most, most_cells);
}

fwi_cells fwi_corners_around(const fw_world *world, double x, double z, double radius)
{
    const double wide = world->cell_x, deep = world->cell_z;
    return (fwi_cells){{fwi_floor((x - radius) / wide), 0, fwi_floor((z - radius) / deep)},
                       {fwi_floor((x + radius) / wide) + 2, 1, fwi_floor((z + radius) / deep) + 2},
                       0};
}

static fw_result brush_record(fwi_editor *editor, const brush *b, const fwi_cells *part,
                              fw_error *error)
{
    const fw_world *world = editor->world;
    old_ground old;
    if (!read_part(world, part, &old))
        return FWI_GENERATOR_FAILED(editor->world, error);
    float heights[FWI_CHUNK * FWI_CHUNK] = {0};
    for (uint32_t j = 0, n = 0; j < old.z.count; j++) {
        for (uint32_t i = 0; i < old.x.count; i++, n++) {
            const double weight =
                weight_at(world, b, fwi_axis_at(&old.x, i), fwi_axis_at(&old.z, j));
            const double kept = b->levels ? old.heights[n] * (1 - weight) : old.heights[n];
            heights[n] = (float)(kept + b->amount * weight);
        }
    }
    return write_part(editor, part, &old, heights, error);
}

static fw_result apply_brush(fwi_editor *editor, const brush *b, fw_error *error)
{
    const fw_world *world = editor->world;
    fw_result result = fwi_ground_check_place(world, (fw_vec3){b->x, b->amount, b->z}, error);
    if (result == FW_OK)
        result = fwi_ground_check_size(world, "radius", b->radius, WIDEST_BRUSH_CELLS, error);
    if (result != FW_OK)
        return result;
    const fwi_cells corners = fwi_corners_around(world, b->x, b->z, b->radius);
    const fwi_cells records = fwi_cells_coarser(corners, FWI_CHUNK_SHIFT);
    FWI_EACH_CELL(records)
    {
        const fwi_cells part = fwi_cells_common(fwi_chunk_cells(x, y, z, 0, 0), &corners);
        result = brush_record(editor, b, &part, error);
        if (result != FW_OK)
            return result;
    }
    const double wide = b->radius + 2 * world->cell_x, deep = b->radius + 2 * world->cell_z;
    return fwi_edits_fault(world->edits,
                           (fw_region){b->x - wide, b->z - deep, b->x + wide, b->z + deep}, error);
}

fw_result fwi_edit_raise(fwi_editor *editor, const fw_raise_edit *raise, fw_error *error)
{
    return apply_brush(editor, &(brush){raise->x, raise->z, raise->radius, 0, raise->amount, false},
                       error);
}

fw_result fwi_edit_flatten(fwi_editor *editor, const fw_flatten_edit *flatten, fw_error *error)
{
    return apply_brush(
        editor, &(brush){flatten->x, flatten->z, flatten->radius, 0.75, flatten->height, true},
        error);
}
