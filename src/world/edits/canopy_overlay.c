/* Reads the cells by which fellings and plantings show from afar. */
#include "world/edits/canopy_cells.h"

#include "world/blocks/blocks.h"
#include "world/edits/ground_edits.h"

/* The most cells along a side of a window. Wider grids are read in several. */
enum { CANOPY_WINDOW = 40 };

/* A lone planted tree must not darken the ground, so plantings are spread over cells of this level.
 */
enum { FINEST_PLANTED_LEVEL = 1 };

bool fwi_canopy_cells_read(fwi_edits *edits, const fwi_cells *cells, uint32_t *out)
{
    return fwi_lattice_read(edits, FWI_CANOPY_RECORD, cells, cells, out);
}

/* Samples are at most a third wider than the cells that they read. */
static uint32_t canopy_level_for(double step)
{
    uint32_t level = 0;
    while (level + 1 < FWI_BLOCK_LEVELS && FWI_CANOPY_STEP * (1 << level) < 0.75 * step)
        level++;
    return level;
}

void fwi_canopy_shown_levels(const fw_world *world, uint32_t level, uint32_t *out_first,
                             uint32_t *out_end)
{
    const bool blocks = fwi_is_blocks(world);
    const double cell = blocks ? 1 : fwi_max(world->cell_x, world->cell_z);
    uint32_t shown = blocks ? FWI_CANOPY_LEVEL : 0;
    while (level > FINEST_PLANTED_LEVEL && shown < FWI_BLOCK_LEVELS &&
           canopy_level_for(cell * (1 << shown)) < level)
        shown++;
    *out_first = shown;
    while (shown < FWI_BLOCK_LEVELS && canopy_level_for(cell * (1 << shown)) <= level)
        shown++;
    *out_end = shown;
}

fwi_change fwi_canopy_change(const fw_world *world, fwi_cells changed, uint32_t level)
{
    const int64_t step = (int64_t)FWI_CANOPY_STEP, rim = step << level >> 1;
    fwi_change change = {.is_only_seen = true};
    for (int k = 0; k < 3; k += 2) {
        change.cells.low[k] = changed.low[k] * step - rim;
        change.cells.high[k] = changed.high[k] * step + rim;
    }
    change.cells.high[1] = 1;
    if (fwi_is_blocks(world))
        fwi_blocks_span(world, 0, &change.cells.low[1], &change.cells.high[1]);
    fwi_canopy_shown_levels(world, level, &change.first_level, &change.end_level);
    return change;
}

/* Some of a grid's samples along one axis, and the cells around them. */
typedef struct sample_span {
    const fw_axis *axis;
    uint32_t begin, end;
    double cell;
} sample_span;

/* In cells, from the middle of cell 0. */
static double place_in_cells(const sample_span *span, uint32_t i)
{
    return fwi_axis_at(span->axis, i) / span->cell - 0.5;
}

static bool advance_span(sample_span *span)
{
    span->begin = span->end;
    while (span->end < span->axis->count &&
           place_in_cells(span, span->end) - place_in_cells(span, span->begin) < CANOPY_WINDOW - 3)
        span->end++;
    return span->begin < span->end;
}

typedef struct canopy_reader {
    const fw_world *world;
    bool reads_cleared, reads_planted;
    fwi_canopy_visitor visit;
    void *user;
    uint32_t tag, species; /* those that were looked up last */
} canopy_reader;

/* FW_MAX_SPECIES if the world has none with that tag. */
static uint32_t species_with_tag(canopy_reader *r, uint32_t tag)
{
    const fwi_flora *flora = r->world->flora;
    if (tag != r->tag) {
        r->tag = tag;
        r->species = FW_MAX_SPECIES;
        for (uint32_t i = flora->species_count; i-- > 0;)
            r->species = fwi_species_tag(&flora->species[i]) == tag ? i : r->species;
    }
    return r->species;
}

static void visit_sample(canopy_reader *r, uint32_t index, const uint32_t *north_west, size_t pitch,
                         float u, float v)
{
    fwi_canopy_edit edit = {0};
    float densest = 0;
    uint32_t tag = 0;
    for (size_t i = 0; i < 4; i++) {
        const fwi_canopy_cell cell = fwi_canopy_unpack(north_west[i / 2 * pitch + i % 2]);
        const float weight = (i % 2 ? u : 1 - u) * (i / 2 ? v : 1 - v);
        const float planted =
            r->reads_planted ? weight * (float)cell.planted * FWI_PLANTED_UNIT : 0;
        edit.cleared += r->reads_cleared ? weight * (float)cell.cleared / FWI_ALL_CLEARED : 0;
        edit.planted += planted;
        tag = planted > densest ? cell.species : tag;
        densest = fwi_maxf(densest, planted);
    }
    edit.species = edit.planted > 0 ? species_with_tag(r, tag) : FW_MAX_SPECIES;
    edit.planted = edit.species < FW_MAX_SPECIES ? edit.planted : 0;
    edit.cleared = fwi_minf(edit.cleared, 1);
    if (edit.cleared > 0 || edit.planted > 0)
        r->visit(r->user, index, &edit);
}

static void visit_window(canopy_reader *r, const sample_span *x, const sample_span *z,
                         uint32_t level)
{
    const fwi_cells window = {
        {fwi_floor(place_in_cells(x, x->begin)), 0, fwi_floor(place_in_cells(z, z->begin))},
        {fwi_floor(place_in_cells(x, x->end - 1)) + 2, 1,
         fwi_floor(place_in_cells(z, z->end - 1)) + 2},
        level};
    uint32_t values[CANOPY_WINDOW * CANOPY_WINDOW];
    if (!fwi_canopy_cells_read(r->world->edits, &window, values))
        return;
    const size_t pitch = fwi_cells_size(&window, 0);
    for (uint32_t j = z->begin; j < z->end; j++) {
        for (uint32_t i = x->begin; i < x->end; i++) {
            const double across = place_in_cells(x, i), down = place_in_cells(z, j);
            const int64_t column = fwi_floor(across), row = fwi_floor(down);
            const uint32_t *at = &values[fwi_cells_index(&window, column, 0, row)];
            if ((at[0] & at[1] & at[pitch] & at[pitch + 1]) != FWI_UNEDITED)
                visit_sample(r, j * x->axis->count + i, at, pitch, (float)(across - (double)column),
                             (float)(down - (double)row));
        }
    }
}

void fwi_canopy_edits_visit(const fw_world *world, const fw_axis *x, const fw_axis *z,
                            fwi_canopy_visitor visit, void *user)
{
    if (!fwi_edits_summary(world->edits).has_top[FWI_CANOPY_RECORD])
        return;
    const uint32_t first = canopy_level_for(fwi_max(x->step, z->step));
    const uint32_t last = fwi_maxu(first, FINEST_PLANTED_LEVEL);
    for (uint32_t level = first; level <= last; level++) {
        canopy_reader r = {world, level == first, level == last, visit, user, UINT32_MAX, 0};
        const double cell = FWI_CANOPY_STEP * (1 << level);
        for (sample_span down = {z, 0, 0, cell}; advance_span(&down);)
            for (sample_span across = {x, 0, 0, cell}; advance_span(&across);)
                visit_window(&r, &across, &down, level);
    }
}
