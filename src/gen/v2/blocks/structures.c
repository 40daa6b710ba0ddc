#include "gen/v2/blocks/structures.h"

#include "gen/v2/blocks/structure_sites.h"
#include "gen/v2/blocks/tables.h"

/* A foundation reaches this far into the ground, where a cave or a ledge may have taken some. */
enum { FOOTING_DEPTH = 3 };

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
static fwi_cells cells_of_site(const fwi_structure_site *site, uint32_t level)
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

static bool is_in_clearing(const fwi_v2 *v2, const fwi_structure_site *site, int64_t x, int64_t z)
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

static bool mark_columns_under(void *user, fwi_structure_site *site)
{
    const column_marking *m = user;
    if (site->kind->place == FW_STRUCTURE_UNDERGROUND)
        return true;
    const fwi_site_verdict verdict = fwi_place_structure(m->v2, site);
    if (verdict != FWI_SITE_SUITS)
        return verdict != FWI_SITE_FAILED;
    const fwi_cells *cells = m->cells, own = cells_of_site(site, cells->level);
    const int64_t step = 1 << cells->level;
    fwi_column *column = m->columns;
    for (int64_t z = cells->low[2]; z < cells->high[2]; z++) {
        for (int64_t x = cells->low[0]; x < cells->high[0]; x++, column++) {
            const bool is_under =
                fwi_plans_overlap(&own, &(fwi_cells){{x, 0, z}, {x + 1, 1, z + 1}, 0});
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
    return fwi_each_roll(v2, &area, cells->level, mark_columns_under,
                         &(column_marking){v2, cells, columns});
}

typedef struct footing_clearing {
    const fwi_v2 *v2;
    const fwi_column_place *places;
    uint32_t count;
    fwi_column *columns;
} footing_clearing;

static bool clear_footings_near(void *user, fwi_structure_site *site)
{
    const footing_clearing *c = user;
    bool is_placed = false;
    for (uint32_t i = 0; i < c->count; i++) {
        if (c->columns[i].fertility == 0 ||
            !is_in_clearing(c->v2, site, c->places[i].x, c->places[i].z))
            continue;
        const fwi_site_verdict verdict =
            is_placed ? FWI_SITE_SUITS : fwi_place_structure(c->v2, site);
        if (verdict != FWI_SITE_SUITS)
            return verdict != FWI_SITE_FAILED;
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
        if (!fwi_each_roll(v2, &area, 0, clear_footings_near,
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
static void build_column(const structure_target *to, const fwi_structure_site *site,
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

static bool build_structure(void *user, fwi_structure_site *site)
{
    const structure_target *to = user;
    const fwi_site_verdict verdict = fwi_place_structure(to->v2, site);
    if (verdict != FWI_SITE_SUITS)
        return verdict != FWI_SITE_FAILED;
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
    return fwi_each_roll(v2, &area, cells->level, build_structure,
                         &(structure_target){v2, columns, cells, blocks});
}

static bool stop_if_bright(void *user, fwi_structure_site *site)
{
    (void)user;
    return !site->kind->blueprint.emits_light;
}

bool fwi_structures_may_emit(const fwi_v2 *v2, const fwi_cells *cells)
{
    const fwi_cells area = area_under(cells, merging_margin(cells->level));
    return !fwi_each_roll(v2, &area, cells->level, stop_if_bright, NULL);
}
