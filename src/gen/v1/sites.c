#include "gen/v1/sites.h"

#include "base/hash.h"
#include "base/maths.h"
#include "world/blocks/builtin_blocks.h"
#include "world/ground/ground.h"

enum { RIMMED = FWI_PADDED + 2 }; /* with a rim for slopes */

#define CRUST 10.0f /* metres of rock over caves, away from their mouths */

void fwi_sites_init(fw_world *world)
{
    const double climate = fwi_max(world->desc->blocks.biome_size, 1);
    const fw_noise noises[FWI_BLOCK_NOISES] = {
        [FWI_NOISE_PATCHES] = {.frequency = 1 / 330.0, .octaves = 4, .gain = 0.55},
        [FWI_NOISE_HEAT] = {.frequency = 1 / climate, .octaves = 3, .gain = 0.4},
        [FWI_NOISE_MOUTHS] = {.frequency = 1 / 140.0},
        [FWI_NOISE_LEDGES] = {.frequency = 1 / 61.0, .octaves = 2, .gain = 0.4},
        [FWI_NOISE_TUNNEL_A] = {.frequency = 1 / 83.0},
        [FWI_NOISE_TUNNEL_B] = {.frequency = 1 / 101.0},
        [FWI_NOISE_CAVERNS] = {.frequency = 1 / 93.0},
        [FWI_NOISE_WALLS] = {.frequency = 1 / 13.0}};
    for (unsigned i = 0; i < FWI_BLOCK_NOISES; i++) {
        world->blocks->noises[i] = noises[i];
        world->blocks->noises[i].seed = fwi_hash(fwi_hash(world->desc->seed, FWI_SALT_BLOCKS), i);
        world->blocks->noises[i].no_simd = !world->simd;
    }
}

/* What is constant over a footprint. Heights are in metres. */
typedef struct rules {
    const fw_world *world;
    uint32_t level;
    float per_step, base;
    float sea, rock_line, snow_line;
    float blur;    /* how far the belts of height wander */
    float cooling; /* for each metre above the base */
    float overhangs;
    bool caves;
} rules;

typedef struct sample {
    float lowest; /* of the column and its four neighbours */
    float patches, heat, mouths;
    int64_t x, z;
} sample;

static float level_or(fw_level level, double absent)
{
    return (float)(level.enabled ? level.height : absent);
}

static rules make_rules(const fw_world *world, uint32_t level)
{
    const fw_world_desc *desc = world->desc;
    const double relief = fwi_max(world->source.max_height - world->source.min_height, 1);
    return (rules){.world = world,
                   .level = level,
                   .per_step = 1 / (float)(1 << level),
                   .base = (float)world->blocks->base,
                   .sea =
                       (float)(desc->sea_level.enabled ? world->blocks->base : -4 * FW_MAX_HEIGHT),
                   .rock_line = level_or(desc->terrain.rock_line, 4 * FW_MAX_HEIGHT),
                   .snow_line = level_or(desc->terrain.snow_line, 4 * FW_MAX_HEIGHT),
                   .blur = (float)fwi_min(relief / 12, 350),
                   .cooling = desc->blocks.biome_size > 0 ? (float)(1.3 / relief) : 0,
                   .overhangs = level < FWI_CANOPY_LEVEL ? (float)desc->blocks.overhangs : 0,
                   .caves = level == 0 && desc->blocks.caves > 0};
}

static float saturate(float a)
{
    return fwi_minf(fwi_maxf(a, 0), 1);
}

static void lay(fwi_site *site, fwi_builtin surface, fwi_builtin soil, float fertility)
{
    site->surface = (uint16_t)surface;
    site->soil = (uint16_t)soil;
    site->fertility = fertility;
}

static void choose_cover(const rules *r, const sample *s, fwi_site *site)
{
    const float above_sea = site->metres - r->sea;
    const float belt = site->metres + s->patches * r->blur;
    const float steep = site->gradient + s->patches * 0.5f;
    const float warmth = r->cooling > 0 ? s->heat + s->patches * 0.07f : 0;
    const float heat = warmth - fwi_maxf(site->metres - r->base, 0) * r->cooling;
    const bool snowy = belt > r->snow_line || warmth < -0.3f;

    if (above_sea < 1.8f + s->patches * 4) {
        const bool sandy = above_sea > s->patches * 16 - 9 && steep < 0.8f;
        lay(site, sandy ? FWI_SAND : FWI_GRAVEL, sandy ? FWI_SAND : FWI_STONE, 0);
    } else if (steep > (snowy ? 1.25f : 1.05f)) {
        const float strata = (site->metres + s->patches * 60) * (1 / 53.0f);
        const bool dark = r->level < 5 && strata - floorf(strata) < 0.12f + s->patches * 0.5f;
        const fwi_builtin rock = heat > 0.13f ? FWI_SANDSTONE : dark ? FWI_SLATE : FWI_STONE;
        lay(site, rock, rock, 0);
    } else if (belt > r->rock_line) {
        lay(site, snowy ? FWI_SNOW : steep < 0.45f ? FWI_GRAVEL : FWI_STONE, FWI_STONE, 0);
    } else if (snowy) {
        lay(site, FWI_SNOW, FWI_DIRT, 0.6f);
    } else if (heat > 0.19f) {
        lay(site, FWI_SAND, FWI_SANDSTONE, 0.1f);
    } else if (heat > 0.11f) {
        lay(site, FWI_DRY_GRASS, FWI_DIRT, 0.12f);
    } else {
        lay(site, FWI_GRASS, FWI_DIRT, 1);
    }
}

bool fwi_site_is_hollow(const fw_world *world, const fwi_site *site, int64_t x, int64_t z)
{
    const int64_t top = fwi_floor(site->height);
    uint16_t block = site->surface;
    if (site->roof >= (float)top)
        fwi_sites_fill_portable(world, site, &(fwi_cells){{x, top - 1, z}, {x + 1, top, z + 1}, 0},
                                &block);
    return block == FW_AIR;
}

static void choose_plant(const rules *r, const sample *s, fwi_site *site)
{
    const uint64_t dice = fwi_hash_cell(r->world->blocks->noises[0].seed, s->x, s->z);
    const float roll = fwi_die(dice, 0), chance = (float)r->world->desc->blocks.plants;
    const float bloom = fwi_die(dice, 1) * 1.5f - fabsf(s->mouths); /* flowers come in drifts */
    if (site->surface == FWI_GRASS && roll < chance)
        site->plant = bloom > 0 ? FWI_TALL_GRASS : s->mouths > 0 ? FWI_POPPY : FWI_BUTTERCUP;
    else if (site->surface != FWI_SNOW && roll < chance * site->fertility)
        site->plant = FWI_SHRUB;
    if (site->plant && fwi_site_is_hollow(r->world, site, s->x, s->z))
        site->plant = FW_AIR;
}

static void describe(const rules *r, const sample *s, fwi_site *site)
{
    choose_cover(r, s, site);
    site->height = (site->metres - r->base) * r->per_step + 0.5f;
    site->jut = r->overhangs * r->per_step * fwi_minf(site->gradient, FWI_STEEPEST_JUT) *
                saturate((site->gradient - 1.15f) * 1.2f);
    site->roof = -INFINITY;
    site->soil_depth = (uint16_t)(4 + fwi_minf(2 * site->gradient + site->jut, 250));
    if (r->caves) {
        const float mouth = s->lowest > r->sea + 12 ? saturate((s->mouths - 0.1f) * 25) : 0;
        site->roof = s->lowest - r->base - site->jut - CRUST * (1 + site->gradient) * (1 - mouth) +
                     mouth * (site->height - (s->lowest - r->base) + 2 * site->jut + 1);
    }
    if (site->jut > 0)
        site->fertility = 0; /* nothing may be left in mid-air */

    if (r->level == 0) {
        if (site->fertility > 0)
            choose_plant(r, s, site);
        return;
    }
    if (site->metres < r->sea - 0.5f)
        site->height = fwi_minf(site->height, -0.5f); /* however shallow, it stays sea */

    /* A slope's steps are all surface: what lies a few metres down would not show from afar. */
    site->soil = site->surface;
}

void fwi_sites_sample(const fw_world *world, const fwi_cells *cells, fwi_site *out)
{
    const rules r = make_rules(world, cells->level);
    const fw_axis x = fwi_cells_axis(world, cells, 0), z = fwi_cells_axis(world, cells, 2);
    float heights[RIMMED * RIMMED];
    fwi_ground_generate(world, &(fw_axis){x.origin, x.step, x.first - 1, x.count + 2},
                        &(fw_axis){z.origin, z.step, z.first - 1, z.count + 2}, heights);

    const fw_noise *noises = world->blocks->noises;
    float patches[FWI_PADDED_ROWS], heat[FWI_PADDED_ROWS], mouths[FWI_PADDED_ROWS];
    fw_noise_grid2(&noises[FWI_NOISE_PATCHES], &x, &z, patches);
    fw_noise_grid2(&noises[FWI_NOISE_HEAT], &x, &z, heat);
    fw_noise_grid2(&noises[FWI_NOISE_MOUTHS], &x, &z, mouths);

    const ptrdiff_t pitch = (ptrdiff_t)x.count + 2;
    for (uint32_t j = 0, n = 0; j < z.count; j++) {
        for (uint32_t i = 0; i < x.count; i++, n++) {
            const float *h = &heights[(j + 1) * pitch + i + 1];
            const float dx = h[1] - h[-1], dz = h[pitch] - h[-pitch];
            const float around = fwi_minf(fwi_minf(h[-1], h[1]), fwi_minf(h[-pitch], h[pitch]));
            const sample s = {.lowest = fwi_minf(around, *h),
                              .patches = patches[n],
                              .heat = heat[n],
                              .mouths = mouths[n],
                              .x = x.first + i,
                              .z = z.first + j};
            out[n] = (fwi_site){.metres = *h,
                                .gradient = sqrtf(dx * dx + dz * dz) * (0.5f * r.per_step)};
            describe(&r, &s, &out[n]);
        }
    }
}
