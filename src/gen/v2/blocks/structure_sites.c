#include "gen/v2/blocks/structure_sites.h"

#include "gen/noise/noise.h"
#include "gen/v2/blocks/pools.h"
#include "gen/v2/blocks/tables.h"

/* The ground is sampled on a grid over a structure, and this many blocks around it. */
enum { SURVEY_SIDE = 5, SURVEY_PLACES = SURVEY_SIDE * SURVEY_SIDE, SURVEY_MARGIN = 2 };

/* No structure stands higher above the lowest ground under it. A column's headroom must hold it. */
enum { TALLEST_FOUNDATION = 200 };

/* Places the structure of square `i`, `k` by its hash alone. False if the square has none. */
static bool roll_structure(const fwi_structure *kind, int64_t i, int64_t k, fwi_structure_site *out)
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
    *out =
        (fwi_structure_site){kind, dice, turns, {{x, 0, z}, {x + width, size[1], z + length}, 0}};
    return true;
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

/* Sets the heights of the site's box. */
static fwi_site_verdict settle_structure(const fwi_v2 *v2, fwi_structure_site *site)
{
    const fwi_structure *kind = site->kind;
    ground_survey ground;
    if (!survey_ground(v2, &site->box, &ground))
        return FWI_SITE_FAILED;
    if (!(kind->biomes >> ground.biome & 1) || ground.gradient > kind->max_gradient)
        return FWI_SITE_REFUSED;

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
        return FWI_SITE_REFUSED;

    /* Its rooms must not open the bed of a river or the side of a cave's pool. */
    const fwi_cells around = fwi_cells_wider(site->box, 1);
    const bool goes_deep = is_buried || (float)site->box.low[1] < ground.highest - FWI_CRUST / 2;
    if (goes_deep && fwi_pools_touch(v2, &around, false))
        return FWI_SITE_REFUSED;
    const bool suits = kind->place == FW_STRUCTURE_ON_SEA_BED
                           ? ground.highest < -1 && site->box.high[1] < 0
                       : is_buried ? ground.is_dry || ground.highest < -1
                                   : ground.is_dry && !ground.has_cave_mouth;
    return suits ? FWI_SITE_SUITS : FWI_SITE_REFUSED;
}

/* A structure gives way to one of an earlier kind whose ground suits it. */
fwi_site_verdict fwi_place_structure(const fwi_v2 *v2, fwi_structure_site *site)
{
    const fwi_site_verdict verdict = settle_structure(v2, site);
    for (const fwi_structure *kind = v2->blocks->structures.rows;
         verdict == FWI_SITE_SUITS && kind < site->kind; kind++) {
        if ((kind->place == FW_STRUCTURE_UNDERGROUND) !=
            (site->kind->place == FW_STRUCTURE_UNDERGROUND))
            continue;
        const fwi_cells squares = squares_under(kind, &site->box);
        FWI_EACH_CELL(squares)
        {
            fwi_structure_site other;
            if (!roll_structure(kind, x, z, &other) || !fwi_plans_overlap(&other.box, &site->box))
                continue;
            const fwi_site_verdict rival = settle_structure(v2, &other);
            if (rival != FWI_SITE_REFUSED)
                return rival == FWI_SITE_SUITS ? FWI_SITE_REFUSED : FWI_SITE_FAILED;
        }
    }
    return verdict;
}

bool fwi_each_roll(const fwi_v2 *v2, const fwi_cells *area, uint32_t level, fwi_roll_visitor visit,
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
            fwi_structure_site site;
            if (roll_structure(kind, x, z, &site) && fwi_plans_overlap(&site.box, area) &&
                !visit(user, &site))
                return false;
        }
    }
    return true;
}

typedef struct structure_listing {
    const fwi_v2 *v2;
    fw_region region;
    fw_site_visitor visit;
    void *user;
    bool has_failed;
} structure_listing;

static bool list_structure(void *user, fwi_structure_site *site)
{
    structure_listing *list = user;
    const fwi_cells *box = &site->box;
    const double width = fwi_cells_size(box, 0), length = fwi_cells_size(box, 2);
    const double x = (double)box->low[0] + width / 2, z = (double)box->low[2] + length / 2;
    const fw_region *region = &list->region;
    if (x < region->x0 || x >= region->x1 || z < region->z0 || z >= region->z1)
        return true;
    const fwi_site_verdict verdict = fwi_place_structure(list->v2, site);
    list->has_failed = verdict == FWI_SITE_FAILED;
    if (verdict != FWI_SITE_SUITS)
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
    (void)fwi_each_roll(v2, &area, 0, list_structure, &list);
    return list.has_failed ? FWI_NO_MEMORY(error, "a continent") : FW_OK;
}
