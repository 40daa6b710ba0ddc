/*
 * Generator 2's columns. The land's heights and levels are first rounded to cells, each alone. Each
 * column then looks at its four neighbours, so that no rounding, ledge or cave lets water out.
 */
#include "gen/v2/blocks/blocks.h"

#include "base/lanes.h"
#include "gen/noise/noise.h"
#include "gen/v2/blocks/tables.h"

/* Columns are sampled in two strips with a rim each, since one grid would not fit on the stack. */
enum { STRIP_ROWS = FWI_PADDED / 2, STRIP_PLACES = (STRIP_ROWS + 2) * (FWI_PADDED + 2) };

/* A fall cuts its bed down by at most this many blocks, and caves keep as far from every river. */
enum { DEEPEST_NOTCH = 24 };

/* A river shows from afar while a cell is at most this many times as wide as it. */
#define WIDEST_EXAGGERATION 12

typedef struct land_strip {
    float heights[STRIP_PLACES], water[STRIP_PLACES], flow_x[STRIP_PLACES], flow_z[STRIP_PLACES];
    float banks[STRIP_PLACES], widths[STRIP_PLACES];
    float temperature[STRIP_PLACES], rain[STRIP_PLACES], mesas[STRIP_PLACES];
} land_strip;

/* This is apart, so that it need not be on the stack while the land is sampled. */
typedef struct cover_strip {
    float woods[STRIP_PLACES], broad[STRIP_PLACES], fine[STRIP_PLACES], mouths[STRIP_PLACES];
    uint8_t biomes[STRIP_PLACES];
} cover_strip;

static fwi_land land_of_strip(land_strip *s)
{
    return (fwi_land){.heights = s->heights,
                      .water = s->water,
                      .flow_x = s->flow_x,
                      .flow_z = s->flow_z,
                      .banks = s->banks,
                      .widths = s->widths,
                      .temperature = s->temperature,
                      .rain = s->rain,
                      .mesas = s->mesas};
}

static fwi_cover cover_of_strip(cover_strip *s)
{
    return (fwi_cover){.biomes = s->biomes, .woods = s->woods, .broad = s->broad, .fine = s->fine};
}

/* One place of the land, in the cells of a level. */
typedef struct rounded_place {
    float height; /* as in a column */
    float water;  /* a whole number; -INFINITY if the place is dry */
    bool is_river;
} rounded_place;

static float whole_cells(float a)
{
    return (float)fwi_floor(a);
}

static rounded_place flood_place(float height, float water, bool is_river)
{
    return (rounded_place){fwi_minf(height, water - 0.5f), water, is_river};
}

/* At level 0. However shallow a brook is, it gets a block of water, or it would have gaps. */
static inline rounded_place round_to_blocks(float metres, float water, bool flows)
{
    if (water - metres > 0.25f && water >= 0)
        return flood_place(metres + 0.5f, whole_cells(water + 0.5f), flows);
    const float level = water > metres && water >= 0 ? whole_cells(water + 0.5f) : 0;
    const bool is_wet = metres + 0.5f < level;
    return (rounded_place){metres + 0.5f, is_wet ? level : -INFINITY, is_wet && flows && level > 0};
}

/* A lake's level is rounded up, and the mesher lowers its surface by the column's offset. */
static inline rounded_place round_to_cells(const land_strip *s, size_t n, float step)
{
    const float metres = s->heights[n], water = s->water[n], height = metres / step + 0.5f;
    if (water > metres && water >= 0) {
        const bool flows = s->flow_x[n] != 0 || s->flow_z[n] != 0;
        return flood_place(height,
                           flows ? whole_cells(water / step + 0.5f)
                                 : -whole_cells(-whole_cells(water + 0.5f) / step),
                           flows);
    }
    if (metres < -0.5f)
        return flood_place(height, 0, false);

    /* A river that is narrower than a cell would slip between the samples. */
    const float banks = s->banks[n], width = s->widths[n];
    if (banks + width / 2 >= 0.55f * step || width * WIDEST_EXAGGERATION < step)
        return (rounded_place){height, -INFINITY, false};
    const float level = water >= 0 ? water : metres - fwi_minf(0.2f * banks, 0.5f * step);
    return flood_place(height, whole_cells(fwi_maxf(level, 0) / step + 0.5f), true);
}

/* A place and its neighbours to the west, east, north and south. */
typedef struct place_cross {
    rounded_place own, around[4];
    float gradient;
} place_cross;

/* What a column has learnt of its neighbours. */
typedef struct shore {
    float held;   /* the highest water that it holds back */
    float lowest; /* the least height of the five */
    bool is_near_water, is_near_river;
} shore;

/* Near the eye, ground rises to hold all water. From afar a river sinks between its banks. */
static inline shore settle_water(const place_cross *c, uint32_t level, fwi_column *column)
{
    const bool is_wet = c->own.water > -INFINITY;
    shore found = {-INFINITY, c->own.height, is_wet, c->own.is_river};
    float water = c->own.water, lowest_water = water, highest_water = water;
    for (const rounded_place *other = c->around; other < c->around + 4; other++) {
        found.lowest = fwi_minf(found.lowest, other->height);
        highest_water = fwi_maxf(highest_water, other->water);
    }
    column->water = water;
    column->height = c->own.height;
    if (highest_water == -INFINITY)
        return found;

    for (const rounded_place *other = c->around; other < c->around + 4; other++) {
        if (other->water > -INFINITY) {
            found.is_near_water = true;
            found.is_near_river |= other->is_river;
            lowest_water = fwi_minf(lowest_water, other->water);
            if (level == 0 || !other->is_river)
                found.held = fwi_maxf(found.held, other->water);
        } else if (level > 0 && c->own.is_river) {
            water = fwi_minf(water, whole_cells(other->height));
        }
    }
    column->water = water;
    column->height = is_wet ? fwi_minf(c->own.height, water - 0.5f)
                            : fwi_maxf(c->own.height, found.held + 0.01f);

    /* A step's face is water down to the water below, and not rock with water on top. */
    if (level == 0 && lowest_water < water) {
        column->spill = (uint8_t)fwi_minf(water - lowest_water, UINT8_MAX);
        const float deepest = c->own.height - (float)(c->own.is_river ? DEEPEST_NOTCH : 2);
        column->height = fwi_minf(column->height, fwi_maxf(lowest_water - 0.5f, deepest));
    }
    return found;
}

static float unit_clamp(float a)
{
    return fwi_minf(fwi_maxf(a, 0), 1);
}

static inline void add_caves(const shore *found, float banks, float mouths, fwi_column *column)
{
    const float notch = found->is_near_river ? 1 : unit_clamp((14 - banks) / 12);
    const float lowest = found->lowest - 0.5f - DEEPEST_NOTCH * notch;
    const float mouth =
        found->is_near_water || banks < 16 || lowest < 12 ? 0 : fwi_cave_mouth(mouths);
    column->cave_roof = fwi_cave_roof(column, lowest, mouth);
    column->crust = (uint8_t)fwi_minf(column->height - fwi_cave_roof(column, lowest, 0), UINT8_MAX);
}

/* Whether a cave has taken the top block of a column at level 0. */
static bool has_lost_top(const fwi_v2 *v2, const fwi_column *column, int64_t x, int64_t z)
{
    const int64_t top = fwi_floor(column->height);
    uint16_t block = column->surface;
    if (column->cave_roof >= (float)top)
        fwi_v2_fill_portable(v2, column, &(fwi_cells){{x, top - 1, z}, {x + 1, top, z + 1}, 0},
                             &block);
    return block == FW_AIR;
}

/* `n` is the column's index in the arrays of the land and its cover. */
LANE_INLINE void describe_column(const fwi_v2 *v2, fwi_land land, fwi_cover cover,
                                 const float *mouths, size_t n, const place_cross *c,
                                 fwi_column_place place, uint32_t level, fwi_column *column)
{
    const fw_blocks_desc *desc = &v2->desc->blocks;
    const float per_step = 1 / (float)(1 << level);
    const float beds =
        200 * unit_clamp((land.mesas[n] + 0.3f * cover.fine[n] - 0.3f) * 4) * per_step;
    *column = (fwi_column){.metres = land.heights[n],
                           .gradient = c->gradient,
                           .cave_roof = -INFINITY,
                           .biome = cover.biomes[n],
                           .woods = (uint8_t)(cover.woods[n] * 255 + 0.5f),
                           .bedding = fwi_bedding(cover.broad[n], cover.fine[n], level),
                           .bed_depth = (uint8_t)(beds > 0 ? beds + 1 : 0)};
    const shore found = settle_water(c, level, column);
    fwi_cover_site site = {.x = place.x,
                           .z = place.z,
                           .level = level,
                           .temperature = land.temperature[n],
                           .mesas = land.mesas[n],
                           .patches = cover.fine[n],
                           .drifts = level ? 0 : mouths[n],
                           .is_wet = column->water > -INFINITY,
                           .is_at_waterline = found.held > 0 && column->height < found.held + 1};
    if (site.is_wet) {
        const float metres = land.water[n] > land.heights[n] ? whole_cells(land.water[n] + 0.5f)
                             : c->own.is_river               ? land.heights[n] + 1
                                                             : 0;
        const float offset = (metres * per_step - column->water) * FWI_WATER_OFFSET_UNIT;
        column->water_offset = (int8_t)(level ? fwi_clamp(offset, INT8_MIN, INT8_MAX) : 0);
        if (c->own.is_river) {
            site.speed = sqrtf(land.flow_x[n] * land.flow_x[n] + land.flow_z[n] * land.flow_z[n]);
            column->flow = fwi_flow_code(land.flow_x[n], land.flow_z[n]);
        }
    } else if (level < FWI_CANOPY_LEVEL && c->gradient > 1) {
        const float wanted = fwi_overhang((float)desc->overhangs * per_step, c->gradient) *
                             unit_clamp(land.banks[n] / 12);
        const float room = column->height - fwi_maxf(found.held, 0) - 1;
        column->overhang = found.is_near_river ? 0 : fwi_maxf(fwi_minf(wanted, room), 0);
    }
    if (level == 0 && desc->caves > 0)
        add_caves(&found, land.banks[n], mouths[n], column);
    fwi_cover_column(&v2->blocks->covers, &site, column);
    if (column->plant && has_lost_top(v2, column, place.x, place.z))
        column->plant = column->plant_height = 0;
}

/* The axes span the rim. */
OUT_OF_LINE void describe_strip(const fwi_v2 *v2, land_strip *s, fw_axis x, fw_axis z,
                                uint32_t level, fwi_column *out)
{
    cover_strip over;
    const fwi_land land = land_of_strip(s);
    const fwi_cover cover = cover_of_strip(&over);
    fwi_biomes_cover(&v2->biomes, &x, &z, &land, &cover);
    if (level == 0) /* no other level has caves or plants */
        fw_noise_grid2(&v2->blocks->rock[FWI_NOISE_MOUTHS], &x, &z, over.mouths);

    const float step = (float)x.step;
    const size_t pitch = x.count;
    rounded_place rows[3][FWI_PADDED + 2];
    for (size_t j = 0; j < z.count; j++) {
        for (size_t i = 0, n = j * pitch; i < pitch; i++, n++)
            rows[j % 3][i] = level ? round_to_cells(s, n, step)
                                   : round_to_blocks(s->heights[n], s->water[n],
                                                     s->flow_x[n] != 0 || s->flow_z[n] != 0);
        const rounded_place *north = rows[(j + 1) % 3], *own = rows[(j + 2) % 3],
                            *south = rows[j % 3];
        for (size_t i = 1; j >= 2 && i + 1 < pitch; i++) {
            const size_t n = (j - 1) * pitch + i;
            const float dx = s->heights[n + 1] - s->heights[n - 1],
                        dz = s->heights[n + pitch] - s->heights[n - pitch];
            const place_cross cross = {own[i],
                                       {own[i - 1], own[i + 1], north[i], south[i]},
                                       sqrtf(dx * dx + dz * dz) * (0.5f / step)};
            const fwi_column_place place = {x.first + (int64_t)i, z.first + (int64_t)j - 1};
            describe_column(v2, land_of_strip(s), cover_of_strip(&over), over.mouths, n, &cross,
                            place, level, out++);
        }
    }
}

OUT_OF_LINE bool sample_strip(const fwi_v2 *v2, const fwi_cells *cells, fwi_column *out)
{
    const fw_axis inner_x = fwi_cells_axis(&v2->generator, cells, 0),
                  inner_z = fwi_cells_axis(&v2->generator, cells, 2);
    const fw_axis x = {inner_x.origin, inner_x.step, inner_x.first - 1, inner_x.count + 2},
                  z = {inner_z.origin, inner_z.step, inner_z.first - 1, inner_z.count + 2};
    land_strip s;
    const fwi_land land = land_of_strip(&s);
    if (!fwi_geography_land(v2->geography, &x, &z, &land))
        return false;
    describe_strip(v2, &s, x, z, cells->level, out);
    return true;
}

bool fwi_v2_columns(const fwi_generator *generator, const fwi_cells *cells, fwi_column *out)
{
    const fwi_v2 *v2 = fwi_v2_of(generator);
    fwi_column *next = out;
    for (int64_t z = cells->low[2]; z < cells->high[2]; z += STRIP_ROWS) {
        const fwi_cells strip = fwi_cells_strip(*cells, z, STRIP_ROWS);
        if (!sample_strip(v2, &strip, next))
            return false;
        next += (size_t)fwi_cells_size(&strip, 0) * fwi_cells_size(&strip, 2);
    }
    return fwi_structures_mark_columns(v2, cells, out);
}

/* Samples the places, each moved by `dx` and `dz`, into the start of the arrays of `land`. */
static bool sample_beside(const fwi_v2 *v2, const fwi_column_place *places, uint32_t count, int dx,
                          int dz, fwi_points *points, const fwi_land *land)
{
    for (uint32_t i = 0; i < count; i++) {
        points->x.at[i] = (double)(places[i].x + dx) + 0.5;
        points->z.at[i] = (double)(places[i].z + dz) + 0.5;
    }
    fwi_points_finish(points, count);
    return fwi_geography_land_at(v2->geography, points, land);
}

_Static_assert((int)FWI_MOST_FOOTINGS <= FWI_MOST_POINTS, "one set of points holds all footings");

/* The first four have the places themselves, and then their neighbours on each side. */
typedef struct footing_samples {
    float heights[5][FWI_MOST_POINTS], water[5][FWI_MOST_POINTS];
    float flow_x[5][FWI_MOST_POINTS], flow_z[5][FWI_MOST_POINTS];
    float banks[FWI_MOST_POINTS], widths[FWI_MOST_POINTS];
    float temperature[FWI_MOST_POINTS], rain[FWI_MOST_POINTS], mesas[FWI_MOST_POINTS];
    float woods[FWI_MOST_POINTS], broad[FWI_MOST_POINTS], fine[FWI_MOST_POINTS];
    float mouths[FWI_MOST_POINTS];
    uint8_t biomes[FWI_MOST_POINTS];
} footing_samples;

static bool describe_footings(const fwi_v2 *v2, const fwi_column_place *places, uint32_t count,
                              fwi_column *out)
{
    static const int sides[5][2] = {{0, 0}, {-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    footing_samples s;
    fwi_points points;
    fwi_land land;
    for (size_t k = 5; k-- > 0;) { /* so that `points` and `land` end as those of the places */
        land = (fwi_land){.heights = s.heights[k],
                          .water = s.water[k],
                          .flow_x = s.flow_x[k],
                          .flow_z = s.flow_z[k]};
        if (k == 0) {
            land.banks = s.banks;
            land.widths = s.widths;
            land.temperature = s.temperature;
            land.rain = s.rain;
            land.mesas = s.mesas;
        }
        if (!sample_beside(v2, places, count, sides[k][0], sides[k][1], &points, &land))
            return false;
    }
    const fwi_cover cover = {
        .biomes = s.biomes, .woods = s.woods, .broad = s.broad, .fine = s.fine};
    fwi_biomes_cover_at(&v2->biomes, &points, &land, &cover);
    FWI_PICK_KERNEL(v2->simd, fwi_perlin_points)
    (&v2->blocks->rock[FWI_NOISE_MOUTHS], &points, s.mouths);

    for (uint32_t i = 0; i < count; i++) {
        rounded_place rounded[5];
        float h[5];
        for (size_t k = 0; k < 5; k++) {
            h[k] = s.heights[k][i];
            rounded[k] =
                round_to_blocks(h[k], s.water[k][i], s.flow_x[k][i] != 0 || s.flow_z[k][i] != 0);
        }
        const float dx = h[2] - h[1], dz = h[4] - h[3];
        const place_cross cross = {rounded[0],
                                   {rounded[1], rounded[2], rounded[3], rounded[4]},
                                   sqrtf(dx * dx + dz * dz) * 0.5f};
        describe_column(v2, land, cover, s.mouths, i, &cross, places[i], 0, &out[i]);
        if (out[i].fertility > 0 && has_lost_top(v2, &out[i], places[i].x, places[i].z))
            out[i].fertility = 0;
    }
    return true;
}

bool fwi_v2_footings(const fwi_generator *generator, const fwi_column_place *places, uint32_t count,
                     fwi_column *out)
{
    const fwi_v2 *v2 = fwi_v2_of(generator);
    return count == 0 || (describe_footings(v2, places, count, out) &&
                          fwi_structures_clear_footings(v2, places, count, out));
}
