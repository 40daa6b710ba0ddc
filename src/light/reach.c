/*
 * Which light an edit may have changed, so that a view rebuilds few chunks.
 *
 * Sky light that changed came, before or after, through a changed block or the shaft under one. So
 * it is followed from there as if it were whole. It cannot have mattered in a cell that is now
 * brighter than that, nor in any cell beyond one.
 */
#include "light/solver.h"

enum {
    LARGEST_CHANGE = 8,
    MARGIN = 7, /* sky light that goes farther than this is taken to go all the way */
    SIDE = LARGEST_CHANGE + 2 * MARGIN
};

fwi_light_change fwi_light_change_bound(const fwi_cells *changed, uint32_t level)
{
    fwi_cells cells = fwi_cells_wider(*changed, fwi_light_reach_at(level) << level);
    cells.low[1] = -4 * (int64_t)FW_MAX_HEIGHT;
    return (fwi_light_change){cells, cells, false};
}

/* Places count from the corner of the solver's volume. */
typedef struct search {
    const fwi_light_solver *solver;
    bool has_dense;
    bool has_left; /* the volume */
    fwi_cells reached;
    uint8_t levels[SIDE][FWI_PADDED][SIDE];
} search;

/* Walls count as open and dense cells as water, which can only widen the search. */
static int loss_at(const search *s, const int64_t at[3])
{
    const fwi_region *region = &s->solver->region;
    const int64_t row = (at[2] + FWI_LIGHT_STEPS) * FWI_REGION_SIDE + at[1] + FWI_LIGHT_STEPS;
    const uint64_t bit = UINT64_C(1) << (at[0] + FWI_LIGHT_STEPS);
    return region->clear[row] & bit                   ? 1
           : region->murky[row] & bit || s->has_dense ? 2
                                                      : FW_MAX_LIGHT;
}

static void follow(search *s, int64_t x, int64_t y, int64_t z, int level)
{
    const fwi_light_volume *volume = &s->solver->volume;
    s->levels[z][y][x] = (uint8_t)level;
    s->reached = fwi_cells_around(s->reached, &(fwi_cells){{x, y, z}, {x + 1, y + 1, z + 1}, 0});
    for (int side = 0; side < 6 && !s->has_left; side++) {
        int64_t at[3] = {x, y, z};
        at[side / 2] += side & 1 ? 1 : -1;
        s->has_left = at[side / 2] < 0 || at[side / 2] >= fwi_cells_size(&volume->cells, side / 2);
        if (s->has_left)
            return;
        const int next = level - loss_at(s, at);
        if (next > s->levels[at[2]][at[1]][at[0]] &&
            next >= (int)fwi_light_level(volume->levels[at[2] * FWI_PADDED + at[1]][at[0]], 0))
            follow(s, at[0], at[1], at[2], next);
    }
}

static void tighten(const fwi_light_solver *solver, const fwi_cells *changed,
                    fwi_light_change *change)
{
    search s = {.solver = solver};
    for (uint32_t i = 0; i < solver->region.feature_count; i++) {
        if (fwi_region_features(&solver->region)[i].light)
            return;
        s.has_dense = true;
    }
    change->is_dark = solver->volume.is_dark;
    const int64_t *corner = solver->volume.cells.low;
    for (int64_t z = MARGIN; z < changed->high[2] - corner[2]; z++)
        for (int64_t x = MARGIN; x < changed->high[0] - corner[0]; x++)
            for (int64_t y = changed->high[1] - corner[1] - 1;
                 y >= changed->low[1] - corner[1] ||
                 (y >= MARGIN && loss_at(&s, (int64_t[]){x, y, z}) == 1);
                 y--)
                follow(&s, x, y, z, FW_MAX_LIGHT);
    for (int k = 0; k < 3 && !s.has_left; k++) {
        change->fresh.low[k] = corner[k] + s.reached.low[k];
        change->fresh.high[k] = corner[k] + s.reached.high[k];
    }
}

fwi_light_change fwi_light_change_find(const fw_world *snapshot, const fwi_cells *changed)
{
    fwi_light_change change = fwi_light_change_bound(changed, 0);
    int64_t longest = 0;
    for (int k = 0; k < 3; k++)
        if (changed->high[k] - changed->low[k] > longest)
            longest = changed->high[k] - changed->low[k];
    fwi_light_solver *solver = longest <= FWI_CHUNK ? fwi_light_solver_borrow(snapshot) : NULL;
    fwi_cells shaft = *changed;
    shaft.low[1] = solver ? fwi_sky_shaft_bottom(snapshot, changed, &solver->optics) : INT64_MIN;
    if (shaft.low[1] > INT64_MIN) {
        change.any = change.fresh = fwi_cells_wider(shaft, FWI_LIGHT_STEPS);
        const fwi_cells target = fwi_cells_wider(shaft, MARGIN);
        if (longest <= LARGEST_CHANGE && fwi_cells_size(&target, 1) <= FWI_PADDED &&
            fwi_light_solve(solver, snapshot, &target) == FW_OK)
            tighten(solver, changed, &change);
    }
    fwi_light_solver_return(snapshot, solver);
    return change;
}
