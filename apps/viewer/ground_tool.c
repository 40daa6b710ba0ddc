#include "viewer/ground_tool.h"

#include <farwood/geography.h>
#include <farwood/materials.h>

#include <math.h>
#include <stdio.h>

#define RISE_PER_RADIUS 0.06
#define LONGEST_DAB 16 /* in widths; the aim has jumped to other ground if it has moved farther */

_Static_assert((int)TOOL_KINDS == HOTBAR_SLOTS, "each tool has a number key");

const tool_info tool_infos[TOOL_KINDS] = {{"raise", "raise", "lower", SIZE_OF_BRUSH},
                                          {"flatten", "flatten", "lower", SIZE_OF_BRUSH},
                                          {"smooth", "smooth", NULL, SIZE_OF_BRUSH},
                                          {"ramp", "set an end", "take it back", SIZE_OF_WAY},
                                          {"road", "add a point", "take it back", SIZE_OF_WAY},
                                          {"paint", "paint", "erase", SIZE_OF_PAINT},
                                          {"eraser", "erase", NULL, SIZE_OF_PAINT},
                                          {"lake", "fill the hollow", "drain", SIZE_OF_LAKE},
                                          {"tree", "plant", "fell", TOOL_SIZES}};

const tool_size_info tool_size_infos[TOOL_SIZES] = {
    {"Radius", 3, 384}, {"Width", 1.5, 48}, {"Width", 1, 128}, {"Depth", 0.25, 64}};

static uint32_t material_named(const fw_world *world, const char *name, uint32_t otherwise)
{
    uint32_t count;
    const fw_material *materials = fw_world_materials(world, &count);
    for (uint32_t i = 0; name && i < count; i++)
        if (strcmp(materials[i].name, name) == 0)
            return i;
    return otherwise;
}

static const char *material_name(const ground_tool *tool, uint32_t number)
{
    return fw_world_materials(tool->world, &(uint32_t){0})[number].name;
}

static const char *species_name(const ground_tool *tool)
{
    return fw_world_description(tool->world)->trees.species[tool->species].name;
}

static double size_in_hand(const ground_tool *tool)
{
    const tool_size size = tool_infos[tool->kind].size;
    return size < TOOL_SIZES ? tool->sizes[size] : 0;
}

ground_tool ground_tool_open(const fw_world *world, bool is_online)
{
    const uint32_t road = material_named(world, "road", 0);
    return (ground_tool){world,         is_online,     .sizes = {6, 6, 4, 2}, .max_grade = 0.12,
                         .paint = road, .paving = road};
}

void ground_tool_choose(ground_tool *tool, tool_kind kind)
{
    tool->course_count = kind == tool->kind ? tool->course_count : 0;
    tool->kind = kind;
    tool->was_used = true;
}

void ground_tool_describe(const ground_tool *tool, char *out, size_t capacity)
{
    const char *name = tool_infos[tool->kind].name;
    const double size = size_in_hand(tool);
    if (tool->kind == TOOL_TREE)
        (void)snprintf(out, capacity, "%s", species_name(tool));
    else if (tool->kind == TOOL_PAINT)
        (void)snprintf(out, capacity, "paint %s, %.3g m", material_name(tool, tool->paint), size);
    else if (tool->kind == TOOL_ROAD && strcmp(material_name(tool, tool->paving), name) != 0)
        (void)snprintf(out, capacity, "road of %s, %.3g m", material_name(tool, tool->paving),
                       size);
    else
        (void)snprintf(out, capacity, "%s, %.3g m%s", name, size,
                       tool->kind == TOOL_LAKE ? " deep" : "");
}

/* The number of the tool's material or species, and how many there are. NULL if it has neither. */
static uint32_t *variant_of(ground_tool *tool, uint32_t *out_count)
{
    *out_count = fw_world_description(tool->world)->trees.species_count;
    if (tool->kind == TOOL_PAINT)
        (void)fw_world_materials(tool->world, out_count);
    return tool->kind == TOOL_PAINT  ? &tool->paint
           : tool->kind == TOOL_TREE ? &tool->species
                                     : NULL;
}

/* It goes through every material and species on the way, so that a gamepad can reach them all. */
static void take_next_tool(ground_tool *tool, bool backwards)
{
    uint32_t count, *variant = variant_of(tool, &count);
    if (variant && (backwards ? *variant > 0 : *variant + 1 < count)) {
        *variant = backwards ? *variant - 1 : *variant + 1;
        return;
    }
    ground_tool_choose(tool, (tool->kind + (backwards ? TOOL_KINDS - 1 : 1)) % TOOL_KINDS);
    variant = variant_of(tool, &count);
    if (variant)
        *variant = backwards ? count - 1 : 0;
}

static void resize_tool(ground_tool *tool, double factor)
{
    const tool_size size = tool_infos[tool->kind].size;
    if (size < TOOL_SIZES)
        tool->sizes[size] = fmin(fmax(tool->sizes[size] * factor, tool_size_infos[size].least),
                                 tool_size_infos[size].most);
}

static void pick_material(ground_tool *tool, fw_vec3 at)
{
    if (tool->kind != TOOL_ROAD)
        ground_tool_choose(tool, TOOL_PAINT);
    uint32_t *material = tool->kind == TOOL_ROAD ? &tool->paving : &tool->paint;
    *material = material_named(tool->world, fw_world_material(tool->world, at.x, at.z), *material);
}

static double map_distance(fw_vec3 a, fw_vec3 b)
{
    return hypot(a.x - b.x, a.z - b.z);
}

static bool build_course(ground_tool *tool, fw_edit *out)
{
    if (tool->course_count < 2)
        return false;
    for (uint32_t i = 0; i < tool->course_count; i++)
        tool->line[i] = (fw_map_point){tool->course[i].x, tool->course[i].z};
    const double width = size_in_hand(tool);
    *out = tool->kind == TOOL_RAMP
               ? (fw_edit){FW_EDIT_RAMP,
                           .ramp = {tool->course[0], tool->course[1], width, .bank_reach = 0}}
               : (fw_edit){FW_EDIT_ROAD,
                           .road = {material_name(tool, tool->paving), tool->line,
                                    tool->course_count, width, tool->max_grade, .bank_reach = 0}};
    return true;
}

/* A second click on the last point builds the road, since a gamepad has no button left for that. */
static bool extend_course(ground_tool *tool, fw_vec3 at, fw_edit *out)
{
    const bool is_one_leg = tool->kind == TOOL_RAMP || tool->is_online;
    if (is_one_leg && tool->course_count == 2) /* that leg was refused */
        tool->course_count = 1;
    if (tool->course_count > 0 &&
        map_distance(at, tool->course[tool->course_count - 1]) < size_in_hand(tool) / 3)
        return build_course(tool, out);
    tool->course_count -= tool->course_count == MOST_COURSE_POINTS;
    tool->course[tool->course_count++] = at;
    return is_one_leg && build_course(tool, out);
}

/* Paint goes along a line from the last dab, so that a quick stroke leaves no gaps. */
static fw_edit dab_of_paint(ground_tool *tool, fw_vec3 at, bool erases)
{
    const double width = size_in_hand(tool);
    const fw_vec3 last = tool->stroke_end;
    tool->line[0] = (fw_map_point){at.x, at.z};
    tool->line[1] = (fw_map_point){last.x, last.z};
    const uint32_t count =
        tool->is_in_stroke && map_distance(at, last) < LONGEST_DAB * width ? 2 : 1;
    return (fw_edit){FW_EDIT_PAINT, .paint = {erases ? NULL : material_name(tool, tool->paint),
                                              tool->line, count, width, 1}};
}

/* Holding a button makes one stroke, which is a single step to undo. */
static void use_brush(ground_tool *tool, fw_vec3 at, bool adds, fw_edit *out)
{
    const double radius = size_in_hand(tool), rise = radius * RISE_PER_RADIUS;
    tool->stroke_start = tool->is_in_stroke ? tool->stroke_start : at;
    if (tool->kind == TOOL_PAINT || tool->kind == TOOL_ERASER)
        *out = dab_of_paint(tool, at, tool->kind == TOOL_ERASER || !adds);
    else if (tool->kind == TOOL_SMOOTH)
        *out = (fw_edit){FW_EDIT_SMOOTH, .smooth = {at.x, at.z, radius, 1}};
    else if (tool->kind == TOOL_FLATTEN && adds)
        *out = (fw_edit){FW_EDIT_FLATTEN, .flatten = {at.x, at.z, radius, tool->stroke_start.y}};
    else
        *out = (fw_edit){FW_EDIT_RAISE, .raise = {at.x, at.z, radius, adds ? rise : -rise}};
    out->joined = tool->is_in_stroke;
    tool->stroke_end = at;
}

static bool edit_ground(ground_tool *tool, const fw_hit *hit, press pressed, fw_edit *out)
{
    const fw_vec3 at = hit->position;
    const bool adds = pressed.action == ACTION_ADD;
    switch (tool->kind) {
    case TOOL_RAMP:
    case TOOL_ROAD:
        return !pressed.repeated && extend_course(tool, at, out);
    case TOOL_LAKE:
        *out = (fw_edit){FW_EDIT_LAKE,
                         .lake = {at.x, at.z, at.y + size_in_hand(tool), !adds, .max_radius = 0}};
        return !pressed.repeated;
    case TOOL_TREE:
        *out = adds ? (fw_edit){FW_EDIT_PLANT, .plant = {species_name(tool), at.x, at.z,
                                                         .yaw = fmod(97 * at.x, 360)}}
                    : (fw_edit){FW_EDIT_FELL, .fell.id = hit->tree};
        return !pressed.repeated && adds == (hit->kind == FW_HIT_GROUND);
    default:
        use_brush(tool, at, adds, out);
        return true;
    }
}

bool ground_tool_aim(const ground_tool *tool, const fw_ray *aim, fw_hit *out)
{
    fw_ray ray = *aim;
    ray.no_trees = tool->kind != TOOL_TREE;
    return fw_world_ray(tool->world, &ray, out, NULL) == FW_OK && out->kind != FW_HIT_NONE;
}

bool ground_tool_press(ground_tool *tool, press pressed, const fw_ray *aim, fw_edit *out)
{
    const action asked = pressed.action;
    const bool edits = asked == ACTION_ADD || asked == ACTION_TAKE;
    const bool resizes = asked == ACTION_SMALLER || asked == ACTION_LARGER;
    tool->was_used |= edits || resizes;
    tool->is_in_stroke &= !edits || pressed.repeated;
    if (pressed.digit > 0)
        ground_tool_choose(tool, (tool_kind)(pressed.digit - 1));
    else if (asked == ACTION_NEXT)
        take_next_tool(tool, pressed.shifted);
    else if (resizes)
        resize_tool(tool, asked == ACTION_SMALLER ? 0.5 : 2);
    else if (asked == ACTION_BUILD)
        return !pressed.repeated && build_course(tool, out);
    if (asked == ACTION_TAKE && (tool->kind == TOOL_RAMP || tool->kind == TOOL_ROAD)) {
        tool->course_count -= tool->course_count > 0 && !pressed.repeated;
        return false;
    }
    fw_hit hit;
    if ((!edits && asked != ACTION_PICK) || !ground_tool_aim(tool, aim, &hit))
        return false;
    if (asked == ACTION_PICK)
        pick_material(tool, hit.position);
    return edits && edit_ground(tool, &hit, pressed, out);
}

void ground_tool_made(ground_tool *tool, const fw_edit *edit)
{
    tool->is_in_stroke = true;
    if (edit->kind == FW_EDIT_ROAD && tool->is_online)
        tool->course[0] = tool->course[1];
    tool->course_count = edit->kind == FW_EDIT_ROAD && tool->is_online;
}

bool ground_tool_cancel(ground_tool *tool)
{
    const bool had_course = tool->course_count > 0;
    tool->course_count = 0;
    return had_course;
}
