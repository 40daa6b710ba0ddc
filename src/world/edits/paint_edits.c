/* Lays a material along a line, or takes paint away there. */
#include "world/edits/edit_kinds.h"

#include "base/error.h"
#include "base/maths.h"
#include "world/blocks/blocks.h"
#include "world/edits/paint.h"
#include "world/materials/material_table.h"

/* Square metres that one edit may touch: as many texels as a brush may move corners. */
#define MOST_PAINTED_AREA 0x1p22
#define WIDEST_PAINT 2000.0
#define PAINT_RECORD_SIDE (FWI_CHUNK * FWI_PAINT_STEP)

typedef struct stroke {
    const fw_paint_edit *edit;
    uint32_t material; /* FWI_NO_MATERIAL takes paint away */
    double radius;     /* where the paint has half its weight */
    double border;     /* the width over which it fades */
    float strength;
} stroke;

/* Each segment of a line goes by the number of its first point. A disc is one of no length. */
typedef struct segment_list {
    uint32_t count;
    uint8_t firsts[FW_MAX_LINE_POINTS];
} segment_list;

_Static_assert(FW_MAX_LINE_POINTS <= 256, "a segment's number is a byte");

static double squared_distance_to_segment(const fw_paint_edit *edit, uint32_t first, double x,
                                          double z)
{
    const fw_map_point a = edit->points[first];
    const fw_map_point b = edit->points[fwi_minu(first + 1, edit->point_count - 1)];
    const double run_x = b.x - a.x, run_z = b.z - a.z, length = run_x * run_x + run_z * run_z;
    x -= a.x;
    z -= a.z;
    const double along = length > 0 ? fwi_clamp((x * run_x + z * run_z) / length, 0, 1) : 0;
    x -= along * run_x;
    z -= along * run_z;
    return x * x + z * z;
}

/* It falls in a straight line, so that interpolation between texels finds the true edge. */
static float coverage_at(const stroke *s, const segment_list *near, double x, double z)
{
    double least = INFINITY;
    for (uint32_t i = 0; i < near->count; i++)
        least = fwi_min(least, squared_distance_to_segment(s->edit, near->firsts[i], x, z));
    return (float)fwi_clamp(0.5 + (s->radius - sqrt(least)) / s->border, 0, 1);
}

/* The weight after a dab. It never passes `coverage`, or repeated dabs would make edges jagged. */
static uint32_t weight_after_dab(uint32_t weight, float coverage, float strength)
{
    const float gained = (float)(255 - weight) * coverage * strength;
    return fwi_maxu(weight, (uint32_t)(fwi_minf((float)weight + gained, 255 * coverage) + 0.5f));
}

static fwi_blend dab(const stroke *s, fwi_blend old, float coverage)
{
    const uint32_t first = fwi_blend_material(old, 0), second = fwi_blend_material(old, 1);
    const uint32_t total = fwi_blend_total(old);
    if (s->material == FWI_NO_MATERIAL) {
        /* The line that made a stroke takes all of it away, with its border. */
        if (total == 0 || (float)total <= 255 * coverage * s->strength + 1)
            return 0;
        const uint32_t left = 255 - weight_after_dab(255 - total, coverage, s->strength);
        const uint32_t weaker = fwi_blend_weight(old, 1) * left / total;
        return fwi_blend_of(first, left - weaker, second, weaker);
    }
    const uint32_t own = first == s->material    ? fwi_blend_weight(old, 0)
                         : second == s->material ? fwi_blend_weight(old, 1)
                                                 : 0;
    const uint32_t weight = weight_after_dab(own, coverage, s->strength);
    if (weight == own)
        return old;
    /* Of two other materials, the stronger takes the weaker's part. */
    const uint32_t others = ((total - own) * (255 - weight) + (255 - own) / 2) / (255 - own);
    return fwi_blend_of(s->material, weight, first == s->material ? second : first, others);
}

static fw_result stroke_record(fwi_editor *editor, const stroke *s, const segment_list *near,
                               bool is_covered, fwi_record_key key, fw_error *error)
{
    uint32_t texels[FWI_CHUNK * FWI_CHUNK];
    fwi_words *runs = fwi_edits_read(editor->world->edits, key).words;
    fwi_runs_expand(runs, 0, FWI_COUNT(texels), texels);
    fwi_words_release(editor->allocator, runs);

    fwi_run_list *patch = &editor->scratch->patch;
    fwi_cells changed = {0};
    patch->count = 0;
    for (uint32_t place = 0; place < FWI_COUNT(texels); place++) {
        const int64_t x = (int64_t)key.x * FWI_CHUNK + place % FWI_CHUNK;
        const int64_t z = (int64_t)key.z * FWI_CHUNK + place / FWI_CHUNK;
        const float coverage = is_covered ? 1
                                          : coverage_at(s, near, (double)x * FWI_PAINT_STEP,
                                                        (double)z * FWI_PAINT_STEP);
        const fwi_blend old = texels[place] == FWI_UNEDITED ? 0 : texels[place];
        const fwi_blend blend = coverage > 0 ? dab(s, old, coverage) : old;
        if (blend == old)
            continue;
        fwi_runs_add(patch, place, place, blend ? blend : FWI_UNEDITED);
        changed = fwi_cells_around(changed, &(fwi_cells){{x, 0, z}, {x + 1, 1, z + 1}, 0});
    }
    const fw_result result =
        patch->count ? fwi_patch_apply(editor, FWI_PAINT_RECORD, &changed, error) : FW_OK;
    if (result != FW_OK)
        return result;
    const double x = (key.x + 0.5) * PAINT_RECORD_SIDE, z = (key.z + 0.5) * PAINT_RECORD_SIDE;
    return fwi_edits_fault(editor->world->edits, (fw_region){x, z, x, z}, error);
}

/* Halves a box of records until each part is one record, or is out of every segment's reach. */
static fw_result stroke_records(fwi_editor *editor, const stroke *s, const segment_list *candidates,
                                fwi_cells box, fw_error *error)
{
    const double wide = fwi_cells_size(&box, 0) * PAINT_RECORD_SIDE;
    const double deep = fwi_cells_size(&box, 2) * PAINT_RECORD_SIDE;
    const double x = (double)box.low[0] * PAINT_RECORD_SIDE + wide / 2;
    const double z = (double)box.low[2] * PAINT_RECORD_SIDE + deep / 2;
    const double slack = sqrt(wide * wide + deep * deep) / 2 + s->border / 2;
    segment_list near;
    near.count = 0;
    bool is_covered = false;
    for (uint32_t i = 0; i < candidates->count; i++) {
        const double apart =
            sqrt(squared_distance_to_segment(s->edit, candidates->firsts[i], x, z));
        is_covered |= apart <= s->radius - slack;
        if (apart < s->radius + slack)
            near.firsts[near.count++] = candidates->firsts[i];
    }
    if (near.count == 0)
        return FW_OK;
    const int axis = wide >= deep ? 0 : 2;
    if (fwi_cells_size(&box, axis) == 1)
        return stroke_record(editor, s, &near, is_covered,
                             fwi_key_at(FWI_PAINT_RECORD, box.low[0], 0, box.low[2], 0), error);
    fwi_cells rest = box;
    box.high[axis] = rest.low[axis] = box.low[axis] + fwi_cells_size(&box, axis) / 2;
    const fw_result result = stroke_records(editor, s, &near, box, error);
    return result == FW_OK ? stroke_records(editor, s, &near, rest, error) : result;
}

static fw_result check_paint_line(const fw_paint_edit *paint, fw_error *error)
{
    if (!paint->points || paint->point_count == 0)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "paint needs at least one point");
    if (paint->point_count > FW_MAX_LINE_POINTS)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "the line has %u points; the limit is %d",
                        paint->point_count, FW_MAX_LINE_POINTS);
    double length = 0;
    for (uint32_t i = 0; i < paint->point_count; i++) {
        const fw_map_point at = paint->points[i], last = paint->points[i ? i - 1 : 0];
        if (!fwi_in_range((fw_vec3){at.x, 0, at.z}))
            return FWI_FAIL(error, FW_ERROR_LIMIT,
                            "the ground is painted only within %g m of the origin",
                            FW_MAX_COORDINATE);
        length += fwi_distance((fw_vec3){at.x, 0, at.z}, (fw_vec3){last.x, 0, last.z});
    }
    const double longest =
        MOST_PAINTED_AREA / (paint->width + 2 * PAINT_RECORD_SIDE) - paint->width;
    if (length > longest)
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "the line is %.0f m long; at a width of %g m the limit is %.0f m", length,
                        paint->width, longest);
    return FW_OK;
}

fw_result fwi_edit_check_paint(const fw_world *world, const fw_paint_edit *paint, fw_error *error)
{
    if (fwi_is_blocks(world))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "only smooth ground is painted, and world.ground is blocks");
    if (!(paint->width > 0 && paint->width <= WIDEST_PAINT))
        return FWI_FAIL(error, paint->width > 0 ? FW_ERROR_LIMIT : FW_ERROR_INVALID_ARGUMENT,
                        "the width is %g, but must be above 0 and at most %g m", paint->width,
                        WIDEST_PAINT);
    if (!(paint->strength >= 0 && paint->strength <= 1))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "the strength is %g, but must be from 0 to 1", paint->strength);
    const fw_result result =
        paint->material ? fwi_materials_check_name(world->materials, paint->material, error)
                        : FW_OK;
    return result == FW_OK ? check_paint_line(paint, error) : result;
}

fw_result fwi_edit_paint(fwi_editor *editor, const fw_paint_edit *paint, fw_error *error)
{
    const fw_world *world = editor->world;
    fw_result result = fwi_edit_check_paint(world, paint, error);
    if (result == FW_OK) /* only records of one kind may wait to be carried up */
        result = fwi_patch_carry_up(editor, error);
    if (result != FW_OK)
        return result;

    /* A narrower line would break up between texels. */
    stroke s = {paint, FWI_NO_MATERIAL, fwi_max(paint->width / 2, 0.8 * FWI_PAINT_STEP),
                fwi_clamp(paint->width / 8, 2 * FWI_PAINT_STEP, 4),
                paint->strength > 0 ? (float)paint->strength : 1};
    if (paint->material)
        s.material = fwi_materials_find(world->materials, paint->material);

    segment_list all = {.count = fwi_maxu(paint->point_count - 1, 1)};
    fwi_cells box = {0};
    const double reach = s.radius + s.border;
    for (uint32_t i = 0; i < paint->point_count; i++) {
        const fw_map_point at = paint->points[i];
        const fwi_cells around = {{fwi_floor((at.x - reach) / PAINT_RECORD_SIDE), 0,
                                   fwi_floor((at.z - reach) / PAINT_RECORD_SIDE)},
                                  {fwi_floor((at.x + reach) / PAINT_RECORD_SIDE) + 1, 1,
                                   fwi_floor((at.z + reach) / PAINT_RECORD_SIDE) + 1},
                                  0};
        box = fwi_cells_around(box, &around);
        all.firsts[i] = (uint8_t)i;
    }
    return stroke_records(editor, &s, &all, box, error);
}
