#include "viewer/ground_tool.h"

#include <math.h>
#include <stdio.h>

enum { RAISE, FLATTEN, FIRST_SPECIES };

#define RISE_PER_RADIUS 0.06

ground_tool ground_tool_open(const fw_world *world)
{
    return (ground_tool){world, RAISE, 6, 0};
}

static const char *species_of(const ground_tool *b)
{
    return fw_world_description(b->world)->trees.species[b->tool - FIRST_SPECIES].name;
}

void ground_tool_describe(const ground_tool *b, char *out, size_t capacity)
{
    if (b->tool >= FIRST_SPECIES)
        (void)snprintf(out, capacity, "%s", species_of(b));
    else
        (void)snprintf(out, capacity, "%s, %.0f m", b->tool == RAISE ? "raise" : "flatten",
                       b->radius);
}

/* Holding a key makes one stroke, which is a single step to undo. */
static bool edit_ground(ground_tool *b, const fw_hit *hit, bool adds, bool repeated, fw_edit *out)
{
    const fw_vec3 at = hit->position;
    const double rise = b->radius * RISE_PER_RADIUS;
    b->level = repeated ? b->level : at.y;
    if (b->tool >= FIRST_SPECIES && adds)
        *out = (fw_edit){FW_EDIT_PLANT,
                         .plant = {species_of(b), at.x, at.z, .yaw = fmod(97 * at.x, 360)}};
    else if (b->tool >= FIRST_SPECIES)
        *out = (fw_edit){FW_EDIT_FELL, .fell.id = hit->tree};
    else if (b->tool == FLATTEN && adds)
        *out = (fw_edit){FW_EDIT_FLATTEN, .flatten = {at.x, at.z, b->radius, b->level}};
    else
        *out = (fw_edit){FW_EDIT_RAISE, .raise = {at.x, at.z, b->radius, adds ? rise : -rise}};
    out->joined = repeated;
    return b->tool < FIRST_SPECIES || (!repeated && adds == (hit->kind == FW_HIT_GROUND));
}

bool ground_tool_press(ground_tool *b, press p, const fw_ray *aim, fw_edit *out)
{
    const uint32_t count = FIRST_SPECIES + fw_world_description(b->world)->trees.species_count;
    if (p.action == ACTION_NEXT)
        b->tool = (b->tool + (p.shifted ? count - 1 : 1)) % count;
    if (p.action == ACTION_SMALLER || p.action == ACTION_LARGER)
        b->radius = fmin(fmax(b->radius * (p.action == ACTION_SMALLER ? 0.5 : 2), 3), 384);

    fw_ray ray = *aim;
    ray.no_trees = b->tool < FIRST_SPECIES;
    fw_hit hit;
    return (p.action == ACTION_ADD || p.action == ACTION_TAKE) &&
           fw_world_ray(b->world, &ray, &hit, NULL) == FW_OK && hit.kind != FW_HIT_NONE &&
           edit_ground(b, &hit, p.action == ACTION_ADD, p.repeated, out);
}
