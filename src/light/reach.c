/*
 * Which light an edit may have changed, so that a view rebuilds few chunks.
 *
 * Sky light that changed came through a changed block, or through the shaft under one. From there
 * it went through cells that lack the whole sky, since at any other it would start afresh.
 */
#include "light/solver.h"

#include "base/maths.h"

enum { SIDE = FWI_REGION_SIDE, LARGEST_CHANGE = 8 };

fwi_light_change fwi_light_change_bound(const fwi_cells *changed, uint32_t level)
{
    fwi_cells cells = fwi_cells_wider(*changed, fwi_light_reach_at(level) << level);
    cells.low[1] = -4 * (int64_t)FW_MAX_HEIGHT;
    return (fwi_light_change){cells, cells};
}

/* In the region's cells. */
typedef struct reached_box {
    uint64_t columns;
    uint32_t low[3], high[3]; /* x is unused; both ends are included */
} reached_box;

/* Marks the changed cells and the shaft under them, which ends within the target. */
static void seed(const fwi_region *region, const fwi_cells *changed, uint64_t *set,
                 reached_box *box)
{
    const uint32_t bottom = (uint32_t)(changed->low[1] - region->cells.low[1]);
    *box = (reached_box){
        ((UINT64_C(1) << fwi_cells_size(changed, 0)) - 1) << FWI_LIGHT_STEPS,
        {0, bottom, FWI_LIGHT_STEPS},
        {0, region->height - FWI_LIGHT_STEPS - 1, region->depth - FWI_LIGHT_STEPS - 1}};
    for (uint32_t z = box->low[2]; z <= box->high[2]; z++) {
        uint64_t columns = box->columns;
        for (uint32_t y = box->high[1]; y >= FWI_LIGHT_STEPS; y--) {
            columns &= y < bottom ? region->clear[z * SIDE + y] : UINT64_MAX;
            if (!columns)
                break;
            set[z * SIDE + y] = columns;
            box->low[1] = fwi_minu(box->low[1], y);
        }
    }
}

/* Takes one step. Walls and dense cells count as open, which can only widen the box. */
static bool grow(const fwi_region *region, const uint64_t *open, const uint64_t *from, uint64_t *to,
                 reached_box *box)
{
    const reached_box before = *box;
    bool grew = false;
    for (uint32_t z = before.low[2] - 1; z <= before.high[2] + 1; z++) {
        for (uint32_t y = before.low[1] - 1; y <= before.high[1] + 1; y++) {
            const size_t row = z * SIDE + y;
            const uint64_t cells = fwi_flood_neighbours(region, from, row, false) & open[row];
            to[row] = from[row] | cells;
            if (to[row] == from[row])
                continue;
            grew = true;
            *box = (reached_box){box->columns | cells,
                                 {0, fwi_minu(box->low[1], y), fwi_minu(box->low[2], z)},
                                 {0, fwi_maxu(box->high[1], y), fwi_maxu(box->high[2], z)}};
        }
    }
    return grew;
}

static fwi_cells cells_of(const fwi_region *region, const reached_box *box)
{
    const int64_t *corner = region->cells.low;
    fwi_cells cells = {{corner[0], corner[1] + box->low[1], corner[2] + box->low[2]},
                       {corner[0], corner[1] + box->high[1] + 1, corner[2] + box->high[2] + 1},
                       0};
    for (uint64_t left = box->columns; left; left >>= 1)
        cells.high[0]++;
    for (uint64_t left = box->columns; !(left & 1); left >>= 1)
        cells.low[0]++;
    return cells;
}

static void tighten(fwi_light_solver *solver, const fwi_cells *changed, fwi_light_change *change)
{
    const fwi_region *region = &solver->region;
    fwi_flood *flood = &solver->flood;
    const size_t rows = (size_t)region->depth * SIDE;
    reached_box box;
    for (size_t i = 0; i < 2; i++)
        memset(flood->reached[i], 0, rows * sizeof(uint64_t));
    seed(region, changed, flood->reached[0], &box);

    uint64_t *open = flood->pending;
    bool has_lights = false;
    fwi_flood_find_direct(region, flood);
    for (size_t row = 0; row < rows; row++)
        open[row] = (region->clear[row] | region->murky[row]) & ~flood->direct[row];
    for (uint32_t i = 0; i < region->feature_count; i++) {
        const fwi_region_feature *feature = &fwi_region_features(region)[i];
        open[feature->row] |= feature->absorption ? feature->cells : 0;
        has_lights |= feature->light != 0;
    }

    /* The last step would read beyond the region, so it is taken for granted. */
    uint32_t steps = 0;
    while (steps < FWI_LIGHT_STEPS - 1 &&
           grow(region, open, flood->reached[steps % 2], flood->reached[!(steps % 2)], &box))
        steps++;
    const fwi_cells sky = fwi_cells_wider(cells_of(region, &box), steps == FWI_LIGHT_STEPS - 1);
    change->any = fwi_cells_around(fwi_cells_wider(*changed, FWI_LIGHT_STEPS), &sky);
    change->fresh = has_lights ? change->any : sky;
}

fwi_light_change fwi_light_change_find(const fw_world *snapshot, const fwi_cells *changed)
{
    fwi_light_change change = fwi_light_change_bound(changed, 0);
    int64_t longest = 0;
    for (int k = 0; k < 3; k++)
        longest = changed->high[k] - changed->low[k] > longest ? changed->high[k] - changed->low[k]
                                                               : longest;
    fwi_light_solver *solver = longest <= FWI_CHUNK ? fwi_light_solver_borrow(snapshot) : NULL;
    const int64_t bottom =
        solver ? fwi_sky_shaft_bottom(snapshot, changed, &solver->optics) : INT64_MIN;
    if (bottom > INT64_MIN) {
        change.any.low[1] = change.fresh.low[1] = bottom - FWI_LIGHT_STEPS;
        fwi_cells target = *changed;
        target.low[1] = bottom;
        if (longest <= LARGEST_CHANGE && fwi_cells_size(&target, 1) <= FWI_PADDED &&
            fwi_region_gather(&solver->region, snapshot, &target, UINT32_MAX, &solver->optics) ==
                FW_OK)
            tighten(solver, changed, &change);
    }
    fwi_light_solver_return(snapshot, solver);
    return change;
}
