/* Builds roads and ramps. */
#include "world/edits/edit_kinds.h"

#include "base/error.h"
#include "world/edits/ground_edits.h"
#include "world/edits/plots.h"
#include "world/edits/roads/way.h"

#define USUAL_GRADE 0.12
#define ROAD_BANK_SLOPE 0.67 /* 1 in 1.5, at which loose earth comes to rest */
#define RAMP_BANK_SLOPE 0.5
#define VERGE 1.5 /* metres beside a road that are cleared of trunks */

enum { WIDEST_WAY_CELLS = 256 };

typedef struct roadside {
    fwi_editor *editor;
    const fwi_way *way;
    uint32_t stretch;
    fwi_buffer trees; /* those to fell, as fw_tree */
    size_t count;
} roadside;

/* False when out of memory. */
static bool mark_if_on_road(void *user, const fwi_tree *found)
{
    roadside *r = user;
    const fw_tree *tree = &found->tree;
    const uint32_t first = r->stretch * FWI_STRETCH_PIECES;
    double distance = INFINITY;
    for (uint32_t i = first; i < first + FWI_STRETCH_PIECES && i + 1 < r->way->count; i++)
        distance = fwi_min(
            distance,
            fwi_foot_on_piece(&r->way->stations[i], tree->position.x, tree->position.z).distance);
    if (tree->fixture || distance > r->way->width / 2 + VERGE + tree->trunk_radius)
        return true;
    if (!fwi_reserve(r->editor->allocator, &r->trees, (r->count + 1) * sizeof *tree))
        return false;
    ((fw_tree *)r->trees.data)[r->count++] = *tree;
    return true;
}

static fw_result clear_stretch(roadside *r, fw_error *error)
{
    const fw_world *world = r->editor->world;
    const fw_region box = r->way->stretches[r->stretch];
    const double reach = r->way->width / 2 + VERGE + world->flora->reaches[0].trunk;
    const fw_region near = {box.x0 - reach, box.z0 - reach, box.x1 + reach, box.z1 + reach};
    r->count = 0;
    const fwi_visit outcome = fwi_trees_visit(world, 0, near, mark_if_on_road, r);
    if (outcome != FWI_VISIT_COMPLETE)
        return outcome == FWI_VISIT_FAILED ? FWI_GENERATOR_FAILED(world, error)
                                           : FWI_NO_MEMORY(error, "the edit");
    fw_result result = fwi_edits_fault(world->edits, near, error);
    for (size_t i = 0; i < r->count && result == FW_OK; i++)
        result = fwi_edit_fell(r->editor, ((const fw_tree *)r->trees.data)[i].id, error);
    return result;
}

static fw_result fell_trees_on(fwi_editor *editor, const fwi_way *way, fw_error *error)
{
    roadside r = {.editor = editor, .way = way};
    fw_result result = FW_OK;
    for (; r.stretch < fwi_way_stretch_count(way) && result == FW_OK; r.stretch++)
        result = clear_stretch(&r, error);
    fwi_free(*editor->allocator, r.trees.data);
    return result;
}

static fw_result pave(fwi_editor *editor, const fwi_way *way, const char *material, fw_error *error)
{
    fw_result result = FW_OK;
    for (uint32_t first = 0; first + 1 < way->line_count && result == FW_OK;
         first += FW_MAX_LINE_POINTS - 1) {
        const uint32_t count = fwi_minu(way->line_count - first, FW_MAX_LINE_POINTS);
        result = fwi_edit_paint(
            editor, &(fw_paint_edit){material, &way->line[first], count, way->width, 1}, error);
    }
    return result;
}

static fw_result check_bank_reach(double reach, fw_error *error)
{
    if (reach >= 0)
        return FW_OK;
    return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                    "the banks' reach is %g, but must be at least 0", reach);
}

static double bank_reach_of(const fw_world *world, double asked)
{
    const double most = FW_MAX_BANK_CELLS * fwi_min(world->cell_x, world->cell_z);
    return asked > 0 ? fwi_min(asked, most) : most;
}

static fw_result check_road(const fw_world *world, const fw_road_edit *road, fw_error *error)
{
    if (!road->points || road->point_count < 2)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "a road needs at least two points");
    if (road->point_count > FW_MAX_ROAD_POINTS)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "the road has %u points; the limit is %d",
                        road->point_count, FW_MAX_ROAD_POINTS);
    fw_result result = FW_OK;
    for (uint32_t i = 0; i < road->point_count && result == FW_OK; i++)
        result = fwi_ground_check_place(world, (fw_vec3){road->points[i].x, 0, road->points[i].z},
                                        error);
    if (result == FW_OK)
        result = fwi_ground_check_size(world, "width", road->width, WIDEST_WAY_CELLS, error);
    if (result == FW_OK && !(road->max_grade >= 0 && road->max_grade <= 1))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "the grade is %g%%, but must be from 0 to 100%%", 100 * road->max_grade);
    return result == FW_OK ? check_bank_reach(road->bank_reach, error) : result;
}

fw_result fwi_edit_road(fwi_editor *editor, const fw_road_edit *road, fw_error *error)
{
    const fw_world *world = editor->world;
    const char *material = road->material ? road->material : "road";
    fw_result result = check_road(world, road, error);
    if (result == FW_OK)
        result = fwi_edit_check_paint(
            world, &(fw_paint_edit){material, road->points, 1, road->width, 1}, error);
    if (result != FW_OK)
        return result;

    const double grade = road->max_grade > 0 ? road->max_grade : USUAL_GRADE;
    const fwi_earthworks works = {fwi_max(ROAD_BANK_SLOPE, 2 * grade),
                                  bank_reach_of(world, road->bank_reach), true};
    fwi_way way = {.world = world, .width = road->width};
    result = fwi_way_lay_out(&way, road->points, road->point_count, error);
    if (result == FW_OK)
        result = fwi_way_grade(&way, grade, error);
    if (result == FW_OK)
        result = fell_trees_on(editor, &way, error);
    if (result == FW_OK)
        result = pave(editor, &way, material, error);
    if (result == FW_OK) /* the heights come last, since the water then follows them */
        result = fwi_patch_carry_up(editor, error);
    if (result == FW_OK)
        result = fwi_way_build(editor, &way, &works, error);
    fwi_way_release(&way);
    return result;
}

fw_result fwi_edit_ramp(fwi_editor *editor, const fw_ramp_edit *ramp, fw_error *error)
{
    const fw_world *world = editor->world;
    fw_result result = fwi_ground_check_place(world, ramp->from, error);
    if (result == FW_OK)
        result = fwi_ground_check_place(world, ramp->to, error);
    if (result == FW_OK)
        result = fwi_ground_check_size(world, "width", ramp->width, WIDEST_WAY_CELLS, error);
    if (result == FW_OK)
        result = check_bank_reach(ramp->bank_reach, error);
    if (result != FW_OK)
        return result;

    fwi_way way = {.world = world, .width = ramp->width};
    result = fwi_way_lay_out(
        &way, (fw_map_point[]){{ramp->from.x, ramp->from.z}, {ramp->to.x, ramp->to.z}}, 2, error);
    if (result == FW_OK) {
        const double grade = (ramp->to.y - ramp->from.y) / way.stations[way.count - 1].along;
        for (fwi_station *s = way.stations; s < way.stations + way.count; s++)
            s->height = ramp->from.y + grade * s->along;
        /* A bank that is gentler than the ramp would undercut it from its foot. */
        const fwi_earthworks works = {fwi_max(RAMP_BANK_SLOPE, 2 * fabs(grade)),
                                      bank_reach_of(world, ramp->bank_reach), false};
        result = fwi_way_build(editor, &way, &works, error);
    }
    fwi_way_release(&way);
    return result;
}
