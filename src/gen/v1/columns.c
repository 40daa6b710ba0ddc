/* Generator 1's columns: what each is made of, from its height, slope and climate. */
#include "gen/v1/v1.h"

#include "assets/blocks/builtin_blocks.h"
#include "base/hash.h"
#include "base/maths.h"
#include "gen/noise/noise.h"

enum { RIMMED = FWI_PADDED + 2 }; /* with a rim for slopes */

void fwi_v1_init_columns(fwi_v1 *v1)
{
    const uint64_t seed = v1->desc->seed;
    v1->patches = (fw_noise){.seed = fwi_block_noise_seed(seed, 0),
                             .frequency = 1 / 330.0,
                             .octaves = 4,
                             .gain = 0.55,
                             .no_simd = !v1->simd};
    v1->heat = (fw_noise){.seed = fwi_block_noise_seed(seed, 1),
                          .frequency = 1 / fwi_max(v1->desc->blocks.biome_size, 1),
                          .octaves = 3,
                          .gain = 0.4,
                          .no_simd = !v1->simd};
    fwi_rock_noises_init(seed, v1->simd, v1->rock);
}

/* What is constant over a footprint. Heights are in metres. */
typedef struct rules {
    const fwi_v1 *v1;
    uint32_t level;
    float per_step, base;
    float sea, rock_line, snow_line;
    float water;   /* as in a column */
    float blur;    /* how far the belts of height wander */
    float cooling; /* for each metre above the base */
    float overhangs;
    bool caves;
} rules;

typedef struct sample {
    float patches, heat, mouths;
    int64_t x, z;
} sample;

static float level_or(fw_level level, double absent)
{
    return (float)(level.enabled ? level.height : absent);
}

static rules make_rules(const fwi_v1 *v1, uint32_t level)
{
    const fw_world_desc *desc = v1->desc;
    const double relief = fwi_max(v1->generator.max_height - v1->generator.min_height, 1);
    return (rules){.v1 = v1,
                   .level = level,
                   .per_step = 1 / (float)(1 << level),
                   .base = (float)v1->generator.base,
                   .sea =
                       (float)(desc->sea_level.enabled ? v1->generator.base : -4 * FW_MAX_HEIGHT),
                   .rock_line = level_or(desc->terrain.rock_line, 4 * FW_MAX_HEIGHT),
                   .snow_line = level_or(desc->terrain.snow_line, 4 * FW_MAX_HEIGHT),
                   .water = desc->sea_level.enabled ? 0 : -INFINITY,
                   .blur = (float)fwi_min(relief / 12, 350),
                   .cooling = desc->blocks.biome_size > 0 ? (float)(1.3 / relief) : 0,
                   .overhangs = level < FWI_CANOPY_LEVEL ? (float)desc->blocks.overhangs : 0,
                   .caves = level == 0 && desc->blocks.caves > 0};
}

static void lay(fwi_column *column, fwi_builtin surface, fwi_builtin soil, float fertility)
{
    column->surface = (uint16_t)surface;
    column->soil = (uint16_t)soil;
    column->fertility = fertility;
    column->biome = surface == FWI_SAND        ? FWI_BIOME_DESERT
                    : surface == FWI_SNOW      ? FWI_BIOME_SNOW
                    : surface == FWI_DRY_GRASS ? FWI_BIOME_SAVANNA
                                               : FWI_BIOME_TEMPERATE;
}

static void choose_cover(const rules *r, const sample *s, fwi_column *column)
{
    const float above_sea = column->metres - r->sea;
    const float belt = column->metres + s->patches * r->blur;
    const float steep = column->gradient + s->patches * 0.5f;
    const float warmth = r->cooling > 0 ? s->heat + s->patches * 0.07f : 0;
    const float heat = warmth - fwi_maxf(column->metres - r->base, 0) * r->cooling;
    const bool snowy = belt > r->snow_line || warmth < -0.3f;

    if (above_sea < 1.8f + s->patches * 4) {
        const bool sandy = above_sea > s->patches * 16 - 9 && steep < 0.8f;
        lay(column, sandy ? FWI_SAND : FWI_GRAVEL, sandy ? FWI_SAND : FWI_STONE, 0);
    } else if (steep > (snowy ? 1.25f : 1.05f)) {
        const float strata = (column->metres + s->patches * 60) * (1 / 53.0f);
        const bool dark = r->level < 5 && strata - floorf(strata) < 0.12f + s->patches * 0.5f;
        const fwi_builtin rock = heat > 0.13f ? FWI_SANDSTONE : dark ? FWI_SLATE : FWI_STONE;
        lay(column, rock, rock, 0);
    } else if (belt > r->rock_line) {
        lay(column, snowy ? FWI_SNOW : steep < 0.45f ? FWI_GRAVEL : FWI_STONE, FWI_STONE, 0);
    } else if (snowy) {
        lay(column, FWI_SNOW, FWI_DIRT, 0.6f);
    } else if (heat > 0.19f) {
        lay(column, FWI_SAND, FWI_SANDSTONE, 0.1f);
    } else if (heat > 0.11f) {
        lay(column, FWI_DRY_GRASS, FWI_DIRT, 0.12f);
    } else {
        lay(column, FWI_GRASS, FWI_DIRT, 1);
    }
}

/* Whether a cave has taken the top block of a column at level 0. */
static bool is_hollow(const fwi_v1 *v1, const fwi_column *column, int64_t x, int64_t z)
{
    const int64_t top = fwi_floor(column->height);
    uint16_t block = column->surface;
    if (column->cave_roof >= (float)top)
        fwi_v1_fill_portable(v1, column, &(fwi_cells){{x, top - 1, z}, {x + 1, top, z + 1}, 0},
                             &block);
    return block == FW_AIR;
}

static void choose_plant(const rules *r, const sample *s, fwi_column *column)
{
    const uint64_t dice = fwi_hash_cell(r->v1->patches.seed, s->x, s->z);
    const float roll = fwi_die(dice, 0), chance = (float)r->v1->desc->blocks.plants;
    const float bloom = fwi_die(dice, 1) * 1.5f - fabsf(s->mouths); /* flowers come in drifts */
    if (column->surface == FWI_GRASS && roll < chance)
        column->plant = bloom > 0 ? FWI_TALL_GRASS : s->mouths > 0 ? FWI_POPPY : FWI_BUTTERCUP;
    else if (column->surface != FWI_SNOW && roll < chance * column->fertility)
        column->plant = FWI_SHRUB;
    if (column->plant && is_hollow(r->v1, column, s->x, s->z))
        column->plant = FW_AIR;
}

/* `h` points at the column's height, in a grid with a rim around it and rows `pitch` apart. */
static inline void describe(const rules *r, const sample *s, const float *h, ptrdiff_t pitch,
                            fwi_column *column)
{
    const float dx = h[1] - h[-1], dz = h[pitch] - h[-pitch];
    *column = (fwi_column){.water = r->water,
                           .metres = *h,
                           .gradient = sqrtf(dx * dx + dz * dz) * (0.5f * r->per_step)};
    choose_cover(r, s, column);
    column->height = (column->metres - r->base) * r->per_step + 0.5f;
    column->overhang = fwi_overhang(r->overhangs * r->per_step, column->gradient);
    column->cave_roof = -INFINITY;
    column->soil_depth = (uint8_t)(4 + fwi_minf(2 * column->gradient + column->overhang, 250));
    if (r->caves) {
        const float around = fwi_minf(fwi_minf(h[-1], h[1]), fwi_minf(h[-pitch], h[pitch]));
        const float lowest = fwi_minf(around, *h);
        const float mouth = lowest > r->sea + 12 ? fwi_cave_mouth(s->mouths) : 0;
        column->cave_roof = fwi_cave_roof(column, lowest - r->base, mouth);
    }
    if (column->overhang > 0)
        column->fertility = 0; /* nothing may be left in mid-air */

    if (r->level == 0) {
        if (column->fertility > 0)
            choose_plant(r, s, column);
        return;
    }
    if (column->metres < r->sea - 0.5f)
        column->height = fwi_minf(column->height, -0.5f); /* however shallow, it stays sea */

    /* A slope's steps are all surface: what lies a few metres down would not show from afar. */
    column->soil = column->surface;
}

bool fwi_v1_columns(const fwi_generator *generator, const fwi_cells *cells, fwi_column *out)
{
    const fwi_v1 *v1 = fwi_v1_of(generator);
    const rules r = make_rules(v1, cells->level);
    const fw_axis x = fwi_cells_axis(generator, cells, 0), z = fwi_cells_axis(generator, cells, 2);
    float heights[RIMMED * RIMMED];
    if (!fwi_v1_heights(generator, &(fw_axis){x.origin, x.step, x.first - 1, x.count + 2},
                        &(fw_axis){z.origin, z.step, z.first - 1, z.count + 2}, heights))
        return false;

    float patches[FWI_PADDED_ROWS], heat[FWI_PADDED_ROWS], mouths[FWI_PADDED_ROWS];
    fw_noise_grid2(&v1->patches, &x, &z, patches);
    fw_noise_grid2(&v1->heat, &x, &z, heat);
    const bool finest = cells->level == 0; /* no other level has caves or flowers */
    if (finest)
        fw_noise_grid2(&v1->rock[FWI_NOISE_MOUTHS], &x, &z, mouths);

    const ptrdiff_t pitch = (ptrdiff_t)x.count + 2;
    for (uint32_t j = 0, n = 0; j < z.count; j++) {
        for (uint32_t i = 0; i < x.count; i++, n++) {
            const sample s = {patches[n], heat[n], finest ? mouths[n] : 0, x.first + i,
                              z.first + j};
            describe(&r, &s, &heights[(j + 1) * pitch + i + 1], pitch, &out[n]);
        }
    }
    return true;
}

_Static_assert((int)FWI_MOST_FOOTINGS <= FWI_MOST_POINTS, "one set of points holds all footings");

bool fwi_v1_footings(const fwi_generator *generator, const fwi_column_place *places, uint32_t count,
                     fwi_column *out)
{
    enum { SIDE = 3, MIDDLE = 4, CORNERS = 1 << 0 | 1 << 2 | 1 << 6 | 1 << 8 };
    fwi_small_grid grids[FWI_MOST_FOOTINGS];
    fwi_points points;
    for (uint32_t i = 0; i < count; i++) {
        grids[i] = (fwi_small_grid){.x = {0.5, 1, places[i].x - 1, SIDE},
                                    .z = {0.5, 1, places[i].z - 1, SIDE},
                                    .unused = CORNERS};
        points.x.at[i] = fwi_axis_at(&grids[i].x, 1);
        points.z.at[i] = fwi_axis_at(&grids[i].z, 1);
    }
    fwi_points_finish(&points, count);
    if (!fwi_v1_small_grids(generator, grids, count))
        return false;

    const fwi_v1 *v1 = fwi_v1_of(generator);
    float patches[FWI_MOST_POINTS], heat[FWI_MOST_POINTS], mouths[FWI_MOST_POINTS];
    FWI_PICK_KERNEL(v1->simd, fwi_perlin_points)(&v1->patches, &points, patches);
    FWI_PICK_KERNEL(v1->simd, fwi_perlin_points)(&v1->heat, &points, heat);
    FWI_PICK_KERNEL(v1->simd, fwi_perlin_points)(&v1->rock[FWI_NOISE_MOUTHS], &points, mouths);

    const rules r = make_rules(v1, 0);
    for (uint32_t i = 0; i < count; i++) {
        const sample s = {patches[i], heat[i], mouths[i], places[i].x, places[i].z};
        describe(&r, &s, &grids[i].heights[MIDDLE], SIDE, &out[i]);
        if (is_hollow(v1, &out[i], s.x, s.z))
            out[i].fertility = 0;
    }
    return true;
}
