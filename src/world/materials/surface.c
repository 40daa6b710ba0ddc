#include "world/materials/surface.h"

#include "base/hash.h"
#include "base/maths.h"
#include "gen/naturals.h"
#include "world/blocks/blocks.h"
#include "world/edits/snapshot.h"
#include "world/ground/cover.h"
#include "world/ground/ground.h"
#include "world/materials/material_table.h"

#define EACH_SAMPLE_OF_PATCH(i, j)                                                                 \
    for (uint32_t j = 0; (j) < FWI_PATCH_SIDE; (j)++)                                              \
        for (uint32_t i = 0; (i) < FWI_PATCH_SIDE; (i)++)

uint32_t fwi_paint_level_of(const fw_axis *x, const fw_axis *z)
{
    return fwi_paint_level(fwi_max(x->step, z->step));
}

/* A mean over the neighbours, or the border would follow the samples in steps. */
static float share_in_biomes(const fwi_material_rule *rule, const fwi_patch *patch, size_t n)
{
    if (rule->biomes == UINT64_MAX)
        return 1;
    uint32_t sum = 0;
    for (int j = -1; j <= 1; j++) {
        const uint8_t *row = &patch->biomes[n] + j * FWI_PATCH_PITCH;
        for (int i = -1; i <= 1; i++)
            sum += (uint32_t)(rule->biomes >> row[i] & 1) << (!i + !j);
    }
    return (float)sum / 16;
}

static void apply_rules(const fwi_material_table *materials, const fw_axis *x, const fw_axis *z,
                        fwi_patch *patch)
{
    memset(patch->ruled, 0, sizeof patch->ruled);
    for (const fwi_material_rule *rule = materials->rules;
         rule < materials->rules + materials->rule_count; rule++) {
        const float blur = (float)fwi_ease(2 * fwi_max(x->step, z->step) / rule->patch_size - 0.3);
        if (rule->cover < 1)
            fw_noise_grid2(&rule->patches, x, z, patch->patches);
        if (rule->minds_ground)
            fw_noise_grid2(&rule->borders, x, z, patch->tints);
        EACH_SAMPLE_OF_PATCH(i, j)
        {
            const size_t n = fwi_patch_index(i, j);
            const fwi_rule_place place = {patch->heights[n], patch->gradients[n],
                                          share_in_biomes(rule, patch, n), patch->patches[n],
                                          patch->tints[n]};
            patch->ruled[n] = fwi_material_rule_apply(rule, &place, blur, patch->ruled[n]);
        }
    }
}

/* How much of the sea's bed shows in the colour that a generator gives it. */
static float clarity_of_sea(const fw_world *world, float height)
{
    const fw_level sea = world->desc->sea_level;
    const float depth = sea.enabled ? fwi_maxf((float)sea.height - height, 0) : 0;
    return fwi_maxf(1 - 1.35f * depth / (depth + 1.6f), 0);
}

/* A factor on the generator's colour keeps all its shades and tints. */
static void dress_naturals(const fw_world *world, uint32_t shares, float seen, uint8_t *color)
{
    float given[3] = {4, 4, 4}, wanted[3] = {4, 4, 4}; /* black could be scaled to nothing else */
    for (uint32_t natural = 0; natural < FWI_NATURALS; natural++) {
        const float share = fwi_share_of(shares, natural);
        for (int k = 0; share > 0 && k < 3; k++) {
            given[k] += share * (float)fwi_natural_color(&world->desc->materials, natural)[k];
            wanted[k] += share * (float)world->materials->shown[natural].color[k];
        }
    }
    for (int k = 0; k < 3; k++)
        color[k] = (uint8_t)fwi_minf(
            (float)(color[k] + 4) * (1 + (wanted[k] / given[k] - 1) * seen) - 3.5f, 255);
}

static void mix_in_blend(const fwi_material_table *materials, fwi_blend blend, float seen,
                         uint8_t *color)
{
    const uint8_t *first = materials->shown[fwi_blend_material(blend, 0)].color;
    const uint8_t *second = materials->shown[fwi_blend_material(blend, 1)].color;
    const float a = (float)fwi_blend_weight(blend, 0) * seen / 255;
    const float b = (float)fwi_blend_weight(blend, 1) * seen / 255;
    for (int k = 0; k < 3; k++)
        color[k] = (uint8_t)((float)color[k] * (1 - a - b) + (float)first[k] * a +
                             (float)second[k] * b + 0.5f);
}

/* From 1 on a thin line to 0 within a painted area. `total` is the paint's weight at the place. */
static float thinness_of_paint(fwi_paint_reader *paint, double x, double z, uint32_t total)
{
    const double reach = 1.4 * FWI_PAINT_STEP * (1 << paint->level);
    uint32_t beside = total;
    for (int diagonal = 0; diagonal < 2; diagonal++) {
        for (int turn = 0; turn < 2; turn++) {
            const double east = diagonal || turn ? reach : 0;
            const double south = !turn ? reach : diagonal ? -reach : 0;
            beside = fwi_minu(beside,
                              fwi_maxu(fwi_blend_total(fwi_paint_at(paint, x + east, z + south)),
                                       fwi_blend_total(fwi_paint_at(paint, x - east, z - south))));
        }
    }
    return fwi_minf(1.5f * (float)(total - beside) / (float)total, 1);
}

/*
 * Crowns hide a painted area. A line shows through them, so that a road can be followed in woods.
 * From afar it also regains what it has lost to the mean with the ground beside it.
 */
static void lay_paint(const fwi_material_table *materials, fwi_paint_reader *paint, double x,
                      double z, float clarity, uint8_t *color, uint32_t *normal)
{
    const fwi_blend blend = fwi_paint_at(paint, x, z);
    const uint32_t total = fwi_blend_total(blend);
    if (!total)
        return;
    const float crowns = (float)(*normal >> 24) / 255;
    const float gain = fwi_minf((float)fwi_clamp(0.45 * paint->level, 1, 2.2), 255 / (float)total);
    const float thin = crowns > 0.1f || gain > 1 ? thinness_of_paint(paint, x, z, total) : 0;
    const float shown = 1 + (gain - 1) * thin;
    mix_in_blend(materials, blend, clarity * (1 - crowns + crowns * thin) * shown, color);
    *normal -= (uint32_t)(crowns * thin * shown * 0.99f * (float)total) << 24;
}

void fwi_materials_lay(const fw_world *world, const fw_axis *x, const fw_axis *z, fwi_patch *patch)
{
    const fwi_material_table *materials = world->materials;
    const uint32_t level = fwi_paint_level_of(x, z);
    const fw_region region = {fwi_axis_at(x, 1), fwi_axis_at(z, 1), fwi_axis_at(x, FWI_PATCH_SIDE),
                              fwi_axis_at(z, FWI_PATCH_SIDE)};
    const bool is_painted = fwi_paint_touches(world, region, level);
    patch->has_materials = is_painted || materials->rule_count || materials->dresses_naturals;
    if (!patch->has_materials)
        return;

    apply_rules(materials, x, z, patch);
    fwi_paint_reader paint = fwi_paint_begin(world, level);
    EACH_SAMPLE_OF_PATCH(i, j)
    {
        const size_t n = fwi_patch_index(i, j);
        uint8_t *color = (uint8_t *)&patch->colors[n];
        const float clarity = clarity_of_sea(world, patch->heights[n]);
        const float crowns = (float)(patch->normals[n] >> 24) / 255;
        if (materials->dresses_naturals)
            dress_naturals(world, patch->naturals[n], clarity * (1 - crowns), color);
        patch->underneath[n] = (patch->colors[n] & 0xffffffu) | (uint32_t)(clarity * 255) << 24;
        if (patch->ruled[n])
            mix_in_blend(materials, patch->ruled[n], clarity * (1 - crowns), color);
        if (is_painted)
            lay_paint(materials, &paint, fwi_axis_at(x, i + 1), fwi_axis_at(z, j + 1), clarity,
                      color, &patch->normals[n]);
        patch->laid[n] = patch->colors[n];
    }
    fwi_paint_end(&paint);
}

static fwi_rule_place edited_ground_at(const fw_world *world, double x, double z)
{
    const fwi_surface ground = fwi_ground_at(world, x, z);
    return (fwi_rule_place){.height = (float)ground.height,
                            .gradient = (float)sqrt(ground.dx * ground.dx + ground.dz * ground.dz)};
}

/* `place` comes with its height and gradient. False if the host's terrain callback failed. */
static bool apply_rules_at(const fw_world *world, double x, double z, fwi_rule_place place,
                           fwi_blend *out)
{
    const fwi_material_table *materials = world->materials;
    *out = 0;
    if (isnan(place.height))
        return false;
    fwi_cover_grid cover;
    cover.biomes[0] = 0;
    if (materials->has_biome_rule &&
        !fwi_cover_sample(world, &(fw_axis){x, 1, 0, 1}, &(fw_axis){z, 1, 0, 1}, &cover))
        return false;
    for (const fwi_material_rule *rule = materials->rules;
         rule < materials->rules + materials->rule_count; rule++) {
        place.in_biome = (float)(rule->biomes >> cover.biomes[0] & 1);
        place.patches = rule->cover < 1 ? fw_noise2(&rule->patches, x, z) : 0;
        place.borders = rule->minds_ground ? fw_noise2(&rule->borders, x, z) : 0;
        *out = fwi_material_rule_apply(rule, &place, 0, *out);
    }
    return true;
}

bool fwi_bareness_clears(fwi_bareness *bareness, const fwi_tree *plant)
{
    const fw_world *world = bareness->world;
    const fwi_material_table *materials = world->materials;
    const double x = plant->tree.position.x, z = plant->tree.position.z;
    fwi_blend blend = fwi_paint_at(&bareness->paint, x, z), ruled = 0;
    if (materials->has_bare_rule && fwi_blend_total(blend) < 255) {
        const fwi_rule_place place = bareness->is_reshaped
                                         ? edited_ground_at(world, x, z)
                                         : (fwi_rule_place){.height = plant->ground_height,
                                                            .gradient = plant->ground_gradient};
        bareness->failed |= !apply_rules_at(world, x, z, place, &ruled);
    }
    blend = fwi_blend_over(blend, ruled);
    uint32_t bare = 0;
    for (int layer = 0; blend && layer < 2; layer++)
        if (materials->shown[fwi_blend_material(blend, layer)].bare)
            bare += fwi_blend_weight(blend, layer);
    return bare > 0 && (float)bare > 64 * fwi_die(fwi_mix(plant->tree.id), 3);
}

/* The generator paints only whole patches, so this is by far the slowest part of a query. */
static bool add_naturals_at(const fw_world *world, double x, double z, float share, float *weights)
{
    fwi_patch *patch = fwi_alloc(&world->desc->allocator, sizeof *patch);
    const double step_x = world->cell_x / 4, step_z = world->cell_z / 4; /* as the finest tiles */
    const fw_axis across = {0, step_x, fwi_floor(x / step_x + 0.5), 1};
    const fw_axis down = {0, step_z, fwi_floor(z / step_z + 0.5), 1};
    const bool sampled = patch && fwi_ground_natural_patch(world, across, down, true, patch);
    for (uint32_t natural = 0; sampled && natural < FWI_NATURALS; natural++)
        weights[natural] += share * fwi_share_of(patch->naturals[fwi_patch_index(0, 0)], natural);
    fwi_free(world->desc->allocator, patch);
    return sampled;
}

static const char *strongest_material(const fw_world *world, double x, double z)
{
    const fwi_material_table *materials = world->materials;
    fwi_paint_reader paint = fwi_paint_begin(world, 0);
    fwi_blend blend = fwi_paint_at(&paint, x, z), ruled = 0;
    fwi_paint_end(&paint);
    if (materials->rule_count &&
        !apply_rules_at(world, x, z, edited_ground_at(world, x, z), &ruled))
        return NULL;
    blend = fwi_blend_over(blend, ruled);

    float weights[FW_MAX_WORLD_MATERIALS] = {0};
    for (int layer = 0; layer < 2; layer++)
        weights[fwi_blend_material(blend, layer)] += (float)fwi_blend_weight(blend, layer);
    if (fwi_blend_weight(blend, 0) < 128 &&
        !add_naturals_at(world, x, z, (float)(255 - fwi_blend_total(blend)), weights))
        return NULL;
    uint32_t best = 0;
    for (uint32_t id = 1; id < materials->count; id++)
        best = weights[id] > weights[best] ? id : best;
    return materials->shown[best].name;
}

const char *fw_world_material(const fw_world *world, double x, double z)
{
    if (!world || fwi_is_blocks(world) || !fwi_in_range((fw_vec3){x, 0, z}))
        return NULL;
    fwi_snapshot snapshot;
    const fw_world *now = fwi_snapshot_take(world, &snapshot);
    const char *name = strongest_material(now, x, z);
    const bool is_damaged = fwi_ground_is_damaged(now, x, z);
    fwi_snapshot_release(&snapshot);
    return is_damaged ? NULL : name;
}
