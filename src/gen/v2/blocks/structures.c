#include "gen/v2/blocks/structures.h"

#include "gen/noise/noise.h"
#include "gen/v2/blocks/blocks.h"
#include "gen/v2/blocks/pools.h"
#include "gen/v2/blocks/tables.h"

/* The ground is sampled on a grid over a structure, and this many blocks around it. */
enum { SURVEY_SIDE = 5, SURVEY_PLACES = SURVEY_SIDE * SURVEY_SIDE, SURVEY_MARGIN = 2 };

/* A foundation reaches this far into the ground, where a cave or a ledge may have taken some. */
enum { FOOTING_DEPTH = 3 };

/* No structure stands higher above the lowest ground under it. A column's headroom must hold it. */
enum { TALLEST_FOUNDATION = 200 };

typedef struct structure_site {
    const fwi_structure *kind;
    uint64_t dice;
    unsigned turns;
    fwi_cells box; /* at level 0; its heights are set once it has been surveyed */
} structure_site;

/* Places the structure of square `i`, `k` by its hash alone. False if the square has none. */
static bool roll_structure(const fwi_structure *kind, int64_t i, int64_t k, structure_site *out)
{
    const uint64_t dice = fwi_hash_cell(kind->seed, i, k);
    if (fwi_die(dice, 0) >= kind->chance)
        return false;
    const unsigned turns = (unsigned)(dice >> 62);
    const uint32_t *size = kind->blueprint.grids->size;
    const int64_t width = size[turns & 1 ? 2 : 0], length = size[turns & 1 ? 0 : 2];
    const int64_t x =
        i * kind->spacing + (int64_t)((double)(kind->spacing - width + 1) * fwi_die(dice, 1));
    const int64_t z =
        k * kind->spacing + (int64_t)((double)(kind->spacing - length + 1) * fwi_die(dice, 2));
    *out = (structure_site){kind, dice, turns, {{x, 0, z}, {x + width, size[1], z + length}, 0}};
    return true;
}

static bool plans_overlap(const fwi_cells *a, const fwi_cells *b)
{
    return a->low[0] < b->high[0] && b->low[0] < a->high[0] && a->low[2] < b->high[2] &&
           b->low[2] < a->high[2];
}

/* The squares of a kind that the plan of `area` touches, as one layer of cells. */
static fwi_cells squares_under(const fwi_structure *kind, const fwi_cells *area)
{
    const double spacing = (double)kind->spacing;
    fwi_cells squares = {.high[1] = 1};
    for (int k = 0; k < 3; k += 2) {
        squares.low[k] = fwi_floor((double)area->low[k] / spacing);
        squares.high[k] = fwi_floor((double)(area->high[k] - 1) / spacing) + 1;
    }
    return squares;
}

typedef struct ground_survey {
    float lowest, highest, mean, gradient;
    bool is_dry, has_cave_mouth;
    uint8_t biome;
} ground_survey;

static bool survey_ground(const fwi_v2 *v2, const fwi_cells *box, ground_survey *out)
{
    enum { MIDDLE = SURVEY_PLACES / 2, LAST = SURVEY_SIDE - 1 };
    const double dx = (fwi_cells_size(box, 0) + 2.0 * SURVEY_MARGIN) / LAST;
    const double dz = (fwi_cells_size(box, 2) + 2.0 * SURVEY_MARGIN) / LAST;
    fwi_points points;
    for (uint32_t n = 0; n < SURVEY_PLACES; n++) {
        const uint32_t i = n % SURVEY_SIDE, k = n / SURVEY_SIDE;
        points.x.at[n] = (double)(box->low[0] - SURVEY_MARGIN) + dx * i;
        points.z.at[n] = (double)(box->low[2] - SURVEY_MARGIN) + dz * k;
    }
    fwi_points_finish(&points, SURVEY_PLACES);
    float values[11][FWI_MOST_POINTS], *mouths = values[10];
    uint8_t biomes[FWI_MOST_POINTS];
    const fwi_land land = {.heights = values[0],
                           .water = values[1],
                           .banks = values[2],
                           .widths = values[3],
                           .temperature = values[4],
                           .rain = values[5],
                           .mesas = values[6]};
    if (!fwi_geography_land_at(v2->geography, &points, &land))
        return false;
    fwi_biomes_cover_at(
        &v2->biomes, &points, &land,
        &(fwi_cover){.biomes = biomes, .woods = values[7], .broad = values[8], .fine = values[9]});
    FWI_PICK_KERNEL(v2->simd, fwi_perlin_points)
    (&v2->blocks->rock[FWI_NOISE_MOUTHS], &points, mouths);

    /* No river can pass between the samples if each is farther from one than this. */
    const float gap = fwi_minf((float)(0.71 * fwi_max(dx, dz)), FWI_FAR_FROM_BANKS - 1);
    *out = (ground_survey){INFINITY, -INFINITY, .is_dry = true, .biome = biomes[MIDDLE]};
    for (uint32_t n = 0; n < SURVEY_PLACES; n++) {
        const float height = land.heights[n];
        out->lowest = fwi_minf(out->lowest, height);
        out->highest = fwi_maxf(out->highest, height);
        out->mean += height / SURVEY_PLACES;
        out->is_dry &= height > fwi_maxf(land.water[n], 0) + 0.5f && land.banks[n] > gap;
        out->has_cave_mouth |=
            v2->desc->blocks.caves > 0 && height > 12 && fwi_cave_mouth(mouths[n]) > 0.5f;
    }
    out->gradient = (out->highest - out->lowest) / (float)(LAST * fwi_max(dx, dz));
    return true;
}

typedef enum site_verdict { SITE_FAILED, SITE_REFUSED, SITE_SUITS } site_verdict;

/* Sets the heights of the site's box. */
static site_verdict settle_structure(const fwi_v2 *v2, structure_site *site)
{
    const fwi_structure *kind = site->kind;
    ground_survey ground;
    if (!survey_ground(v2, &site->box, &ground))
        return SITE_FAILED;
    if (!(kind->biomes >> ground.biome & 1) || ground.gradient > kind->max_gradient)
        return SITE_REFUSED;

    /* A floor above the mean has more foundation under it than ground to clear out of it. */
    const bool is_buried = kind->place == FW_STRUCTURE_UNDERGROUND;
    const int64_t height = kind->blueprint.grids->size[1];
    const int64_t floor = is_buried
                              ? fwi_floor(ground.lowest) - kind->depth - height
                              : fwi_floor(0.75f * ground.mean + 0.25f * ground.highest + 0.5f);
    site->box.low[1] = floor - (is_buried ? 0 : kind->sink);
    site->box.high[1] = site->box.low[1] + height;
    if ((float)floor < kind->lowest || (float)floor > kind->highest ||
        (float)floor - ground.lowest > TALLEST_FOUNDATION)
        return SITE_REFUSED;

    /* Its rooms must not open the bed of a river or the side of a cave's pool. */
    const fwi_cells around = fwi_cells_wider(site->box, 1);
    const bool goes_deep = is_buried || (float)site->box.low[1] < ground.highest - FWI_CRUST / 2;
    if (goes_deep && fwi_pools_touch(v2, &around, false))
        return SITE_REFUSED;
    const bool suits = kind->place == FW_STRUCTURE_ON_SEA_BED
                           ? ground.highest < -1 && site->box.high[1] < 0
                       : is_buried ? ground.is_dry || ground.highest < -1
                                   : ground.is_dry && !ground.has_cave_mouth;
    return suits ? SITE_SUITS : SITE_REFUSED;
}

/* A structure gives way to one of an earlier kind whose ground suits it. */
static site_verdict place_structure(const fwi_v2 *v2, structure_site *site)
{
    const site_verdict verdict = settle_structure(v2, site);
    for (const fwi_structure *kind = v2->blocks->structures.rows;
         verdict == SITE_SUITS && kind < site->kind; kind++) {
        if ((kind->place == FW_STRUCTURE_UNDERGROUND) !=
            (site->kind->place == FW_STRUCTURE_UNDERGROUND))
            continue;
        const fwi_cells squares = squares_under(kind, &site->box);
        FWI_EACH_CELL(squares)
        {
            structure_site other;
            if (!roll_structure(kind, x, z, &other) || !plans_overlap(&other.box, &site->box))
                continue;
            const site_verdict rival = settle_structure(v2, &other);
            if (rival != SITE_REFUSED)
                return rival == SITE_SUITS ? SITE_REFUSED : SITE_FAILED;
        }
    }
    return verdict;
}

/* Return false to stop. The site has only been rolled. */
typedef bool (*roll_visitor)(void *user, structure_site *site);

/* Visits those that show at a level, and whose plan touches that of `area`. False if stopped. */
static bool each_roll(const fwi_v2 *v2, const fwi_cells *area, uint32_t level, roll_visitor visit,
                      void *user)
{
    const fwi_structures *structures = &v2->blocks->structures;
    for (const fwi_structure *kind = structures->rows; kind < structures->rows + structures->count;
         kind++) {
        if (level >= kind->blueprint.level_count ||
            (level && kind->place == FW_STRUCTURE_UNDERGROUND))
            continue;
        const fwi_cells squares = squares_under(kind, area);
        FWI_EACH_CELL(squares)
        {
            structure_site site;
            if (roll_structure(kind, x, z, &site) && plans_overlap(&site.box, area) &&
                !visit(user, &site))
                return false;
        }
    }
    return true;
}

/* The blocks under some cells, and `margin` more on each side. */
static fwi_cells area_under(const fwi_cells *cells, int64_t margin)
{
    fwi_cells area = {0};
    for (int k = 0; k < 3; k += 2) {
        area.low[k] = cells->low[k] * (1 << cells->level) - margin;
        area.high[k] = cells->high[k] * (1 << cells->level) + margin;
    }
    return area;
}

/* The cells that a structure's merged grid takes. They are within half a cell of its true place. */
static fwi_cells cells_of_site(const structure_site *site, uint32_t level)
{
    const uint32_t *size = site->kind->blueprint.grids[level].size;
    fwi_cells cells = {.level = level};
    for (int k = 0; k < 3; k++) {
        cells.low[k] = (site->box.low[k] + (1 << level) / 2) >> level;
        cells.high[k] = cells.low[k] + size[site->turns & 1 ? 2 - k : k];
    }
    return cells;
}

/* Merging may move a structure's edge by up to a cell and a half. */
static int64_t merging_margin(uint32_t level)
{
    return level ? 2 << level : 0;
}

static bool is_in_clearing(const fwi_v2 *v2, const structure_site *site, int64_t x, int64_t z)
{
    const fwi_cells *box = &site->box;
    const int64_t dx = x < box->low[0]     ? box->low[0] - x
                       : x >= box->high[0] ? x + 1 - box->high[0]
                                           : 0;
    const int64_t dz = z < box->low[2]     ? box->low[2] - z
                       : z >= box->high[2] ? z + 1 - box->high[2]
                                           : 0;
    const int64_t reach = v2->blocks->structures.clearing;
    return site->kind->place == FW_STRUCTURE_ON_LAND && dx <= reach && dz <= reach &&
           dx * dx + dz * dz <= reach * reach;
}

typedef struct column_marking {
    const fwi_v2 *v2;
    const fwi_cells *cells;
    fwi_column *columns;
} column_marking;

static bool mark_columns_under(void *user, structure_site *site)
{
    const column_marking *m = user;
    if (site->kind->place == FW_STRUCTURE_UNDERGROUND)
        return true;
    const site_verdict verdict = place_structure(m->v2, site);
    if (verdict != SITE_SUITS)
        return verdict != SITE_FAILED;
    const fwi_cells *cells = m->cells, own = cells_of_site(site, cells->level);
    const int64_t step = 1 << cells->level;
    fwi_column *column = m->columns;
    for (int64_t z = cells->low[2]; z < cells->high[2]; z++) {
        for (int64_t x = cells->low[0]; x < cells->high[0]; x++, column++) {
            const bool is_under =
                plans_overlap(&own, &(fwi_cells){{x, 0, z}, {x + 1, 1, z + 1}, 0});
            const double above =
                (double)(own.high[1] - fwi_floor(column->height) + 1) / FWI_HEADROOM_UNIT;
            if (is_under)
                column->headroom = (uint8_t)fwi_clamp(above, column->headroom, UINT8_MAX);
            if (is_under || is_in_clearing(m->v2, site, x * step + step / 2, z * step + step / 2))
                column->fertility = 0;
        }
    }
    return true;
}

bool fwi_structures_mark_columns(const fwi_v2 *v2, const fwi_cells *cells, fwi_column *columns)
{
    const int64_t clearing = cells->level >= FWI_CANOPY_LEVEL ? v2->blocks->structures.clearing : 0;
    const fwi_cells area = area_under(cells, clearing + merging_margin(cells->level));
    return each_roll(v2, &area, cells->level, mark_columns_under,
                     &(column_marking){v2, cells, columns});
}

typedef struct footing_clearing {
    const fwi_v2 *v2;
    const fwi_column_place *places;
    uint32_t count;
    fwi_column *columns;
} footing_clearing;

static bool clear_footings_near(void *user, structure_site *site)
{
    const footing_clearing *c = user;
    bool is_placed = false;
    for (uint32_t i = 0; i < c->count; i++) {
        if (c->columns[i].fertility == 0 ||
            !is_in_clearing(c->v2, site, c->places[i].x, c->places[i].z))
            continue;
        const site_verdict verdict = is_placed ? SITE_SUITS : place_structure(c->v2, site);
        if (verdict != SITE_SUITS)
            return verdict != SITE_FAILED;
        is_placed = true;
        c->columns[i].fertility = 0;
    }
    return true;
}

/* Places that lie close together share one search. */
bool fwi_structures_clear_footings(const fwi_v2 *v2, const fwi_column_place *places, uint32_t count,
                                   fwi_column *columns)
{
    enum { WIDEST_GROUP = 256 };
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        fwi_cells group = {0};
        for (; end < count; end++) {
            const fwi_column_place at = places[end];
            const fwi_cells wider =
                fwi_cells_around(group, &(fwi_cells){{at.x, 0, at.z}, {at.x + 1, 1, at.z + 1}, 0});
            if (wider.high[0] - wider.low[0] > WIDEST_GROUP ||
                wider.high[2] - wider.low[2] > WIDEST_GROUP)
                break;
            group = wider;
        }
        const fwi_cells area = area_under(&group, v2->blocks->structures.clearing);
        if (!each_roll(v2, &area, 0, clear_footings_near,
                       &(footing_clearing){v2, &places[first], end - first, &columns[first]}))
            return false;
    }
    return true;
}

typedef struct structure_target {
    const fwi_v2 *v2;
    const fwi_column *columns;
    const fwi_cells *cells;
    uint16_t *blocks;
} structure_target;

/* Under the sea, what would be air is water, and shapes hold water. */
static uint16_t submerge(const fw_block_type *types, uint16_t block)
{
    return block == FW_AIR                           ? (uint16_t)FWI_WATER
           : types[block].waterlogged != FW_NO_BLOCK ? types[block].waterlogged
                                                     : block;
}

/* `model` is the column of the grid that lies at `x`, `z`. Ground under its top voxel is cleared.
 */
static void build_column(const structure_target *to, const structure_site *site,
                         const fwi_cells *own, const uint8_t *model, int64_t x, int64_t z)
{
    const fwi_structure *kind = site->kind;
    const fwi_cells *cells = to->cells;
    const fw_block_type *types = to->v2->blocks->palette.types;
    const uint16_t *blocks = kind->blueprint.blocks[site->turns];
    int64_t top = own->high[1];
    while (top > own->low[1] && !model[top - 1 - own->low[1]])
        top--;

    const fwi_column *column = fwi_column_at(to->columns, cells, x, z);
    const int64_t ground = fwi_floor(column->height - column->overhang);
    const uint16_t foundation =
        kind->foundation == FW_NO_BLOCK ? blocks[model[0]] : kind->foundation;
    const bool is_founded =
        model[0] && types[foundation].solid && kind->place != FW_STRUCTURE_UNDERGROUND;
    const int64_t bottom =
        is_founded && ground - FOOTING_DEPTH < own->low[1] ? ground - FOOTING_DEPTH : own->low[1];
    for (int64_t y = bottom > cells->low[1] ? bottom : cells->low[1]; y < top && y < cells->high[1];
         y++) {
        uint16_t *at = &to->blocks[fwi_cells_index(cells, x, y, z)];
        if (y < own->low[1] && y < ground && types[*at].solid)
            continue;
        const uint16_t block = y < own->low[1] ? foundation : blocks[model[y - own->low[1]]];
        *at = kind->place == FW_STRUCTURE_ON_SEA_BED && y < 0 ? submerge(types, block) : block;
    }
}

static bool build_structure(void *user, structure_site *site)
{
    const structure_target *to = user;
    const site_verdict verdict = place_structure(to->v2, site);
    if (verdict != SITE_SUITS)
        return verdict != SITE_FAILED;
    const fwi_blueprint_grid *grid = &site->kind->blueprint.grids[to->cells->level];
    const fwi_cells own = cells_of_site(site, to->cells->level),
                    part = fwi_cells_common(own, to->cells);
    for (int64_t z = part.low[2]; z < part.high[2]; z++) {
        for (int64_t x = part.low[0]; x < part.high[0]; x++) {
            /* From its west, north, east and south sides. Each turn brings the next one first. */
            const int64_t from[4] = {x - own.low[0], z - own.low[2], own.high[0] - 1 - x,
                                     own.high[2] - 1 - z};
            build_column(to, site, &own,
                         fwi_blueprint_column(grid, (size_t)from[site->turns],
                                              (size_t)from[(site->turns + 1) % 4]),
                         x, z);
        }
    }
    return true;
}

bool fwi_structures_fill(const fwi_v2 *v2, const fwi_column *columns, const fwi_cells *cells,
                         uint16_t *blocks)
{
    const fwi_cells area = area_under(cells, merging_margin(cells->level));
    return each_roll(v2, &area, cells->level, build_structure,
                     &(structure_target){v2, columns, cells, blocks});
}

static bool stop_if_bright(void *user, structure_site *site)
{
    (void)user;
    return !site->kind->blueprint.emits_light;
}

bool fwi_structures_may_emit(const fwi_v2 *v2, const fwi_cells *cells)
{
    const fwi_cells area = area_under(cells, merging_margin(cells->level));
    return !each_roll(v2, &area, cells->level, stop_if_bright, NULL);
}

typedef struct structure_listing {
    const fwi_v2 *v2;
    fw_region region;
    fw_site_visitor visit;
    void *user;
    bool has_failed;
} structure_listing;

static bool list_structure(void *user, structure_site *site)
{
    structure_listing *list = user;
    const fwi_cells *box = &site->box;
    const double width = fwi_cells_size(box, 0), length = fwi_cells_size(box, 2);
    const double x = (double)box->low[0] + width / 2, z = (double)box->low[2] + length / 2;
    const fw_region *region = &list->region;
    if (x < region->x0 || x >= region->x1 || z < region->z0 || z >= region->z1)
        return true;
    const site_verdict verdict = place_structure(list->v2, site);
    list->has_failed = verdict == SITE_FAILED;
    if (verdict != SITE_SUITS)
        return !list->has_failed;
    return list->visit(list->user, &(fw_site){.id = fwi_mix(site->dice),
                                              .kind = site->kind->name,
                                              .position = {x, (double)box->low[1], z},
                                              .radius = sqrt(width * width + length * length) / 2,
                                              .yaw = 90.0 * site->turns});
}

fw_result fwi_v2_sites(const fwi_generator *generator, fw_region region, fw_site_visitor visit,
                       void *user, fw_error *error)
{
    const fwi_v2 *v2 = fwi_v2_of(generator);
    if (!v2->blocks)
        return FW_OK;
    const fwi_cells area = {{fwi_floor(region.x0), 0, fwi_floor(region.z0)},
                            {fwi_floor(region.x1) + 1, 1, fwi_floor(region.z1) + 1},
                            0};
    const fwi_structures *structures = &v2->blocks->structures;
    for (uint32_t i = 0; i < structures->count; i++) {
        const fwi_cells squares = squares_under(&structures->rows[i], &area);
        if ((double)fwi_cells_count(&squares) > 0x1p32)
            return FWI_FAIL(error, FW_ERROR_LIMIT,
                            "the region holds over 2^32 squares of the structure %s",
                            structures->rows[i].name);
    }
    structure_listing list = {v2, region, visit, user, false};
    (void)each_roll(v2, &area, 0, list_structure, &list);
    return list.has_failed ? FWI_NO_MEMORY(error, "a continent") : FW_OK;
}
