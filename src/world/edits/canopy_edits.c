/* Keeps the canopy's cells in step with the records of trees. */
#include "world/edits/canopy_cells.h"

#include "base/error.h"
#include "world/edits/patch.h"
#include "world/edits/plots.h"

/* A felling clears the cells to which its tree was the nearest, out to this many metres. */
#define CLEARING_REACH 40.0

enum {
    CLEARING_SIDE = (int)(2 * CLEARING_REACH / FWI_CANOPY_STEP) + 2,
    MOST_CELLS = (CLEARING_SIDE + 2) * (CLEARING_SIDE + 2)
};

/* A damaged record of the canopy must not keep a tree from being felled or planted. */
static fw_result write_cells(fwi_editor *editor, const fwi_cells *cells, const uint32_t *values,
                             fw_error *error)
{
    const bool was_logging = editor->history.is_logging;
    editor->history.is_logging = false;
    const fwi_cells records = fwi_cells_coarser(*cells, FWI_CHUNK_SHIFT);
    fw_result result = FW_OK;
    for (int64_t row = records.low[2]; row < records.high[2] && result == FW_OK; row++) {
        for (int64_t column = records.low[0]; column < records.high[0] && result == FW_OK;
             column++) {
            const fwi_cells part = fwi_cells_common(fwi_chunk_cells(column, 0, row, 0, 0), cells);
            editor->scratch->patch.count = 0;
            FWI_EACH_CELL(part)
            {
                const uint32_t place = fwi_place(x, 0, z);
                fwi_runs_add(&editor->scratch->patch, place, place,
                             values[fwi_cells_index(cells, x, y, z)]);
            }
            result = fwi_patch_overlay(
                editor, fwi_key_at(FWI_CANOPY_RECORD, column, 0, row, cells->level), error);
            result = result == FW_ERROR_FORMAT ? FW_OK : result;
        }
    }
    editor->history.is_logging = was_logging;
    return result;
}

static uint32_t mean_of_four(const uint32_t *north_west, size_t pitch)
{
    fwi_canopy_cell sum = {0};
    uint32_t densest = 0;
    for (size_t i = 0; i < 4; i++) {
        const fwi_canopy_cell cell = fwi_canopy_unpack(north_west[i / 2 * pitch + i % 2]);
        sum.cleared += cell.cleared;
        sum.planted += cell.planted;
        sum.species = cell.planted > densest ? cell.species : sum.species;
        densest = fwi_maxu(densest, cell.planted);
    }
    return fwi_canopy_pack(
        (fwi_canopy_cell){(sum.cleared + 2) / 4, (sum.planted + 2) / 4, sum.species});
}

/* Writes cells of level 0, and then those above them for as long as any changes. */
static fw_result write_all_levels(fwi_editor *editor, fwi_cells cells, uint32_t *values,
                                  fw_error *error)
{
    fwi_edits *edits = editor->world->edits;
    for (;;) {
        uint32_t old[MOST_CELLS];
        fwi_canopy_cells_read(edits, &cells, old);
        if (memcmp(old, values, fwi_cells_count(&cells) * sizeof *old) == 0)
            return FW_OK;
        const fw_result result = write_cells(editor, &cells, values, error);
        if (result != FW_OK || cells.level + 1 == FWI_BLOCK_LEVELS)
            return result;
        cells = fwi_cells_coarser(cells, 1);
        const fwi_cells below = {{2 * cells.low[0], 0, 2 * cells.low[2]},
                                 {2 * cells.high[0], 1, 2 * cells.high[2]},
                                 cells.level - 1};
        fwi_canopy_cells_read(edits, &below, old);
        FWI_EACH_CELL(cells)
        {
            values[fwi_cells_index(&cells, x, y, z)] = mean_of_four(
                &old[fwi_cells_index(&below, 2 * x, y, 2 * z)], fwi_cells_size(&below, 0));
        }
    }
}

static fwi_cells cells_around(double x, double z, double reach)
{
    return (fwi_cells){
        {fwi_floor((x - reach) / FWI_CANOPY_STEP), 0, fwi_floor((z - reach) / FWI_CANOPY_STEP)},
        {fwi_floor((x + reach) / FWI_CANOPY_STEP) + 1, 1,
         fwi_floor((z + reach) / FWI_CANOPY_STEP) + 1},
        0};
}

static fw_result recount_plantings(fwi_editor *editor, double x, double z, fw_error *error)
{
    const fw_world *world = editor->world;
    const fwi_cells cells = cells_around(x, z, 0);
    const double west = (double)cells.low[0] * FWI_CANOPY_STEP,
                 north = (double)cells.low[2] * FWI_CANOPY_STEP;
    const fw_region square = {west, north, west + FWI_CANOPY_STEP, north + FWI_CANOPY_STEP};
    uint32_t values[MOST_CELLS];
    fwi_canopy_cells_read(world->edits, &cells, values);
    fwi_canopy_cell cell = fwi_canopy_unpack(values[0]);

    fwi_words *words = fwi_edits_read(world->edits, fwi_plot_at(x, z)).words;
    double squares = 0, tallest = 0;
    for (uint32_t at = fwi_plot_seek(words, FWI_ID_PLANTED); at < fwi_words_count(words);
         at += FWI_PLANTING_WORDS) {
        const fwi_planting p = fwi_planting_at(words, at);
        const fwi_species *species = &world->flora->species[p.species];
        if (!fwi_region_has(square, p.x, p.z) || species->stand)
            continue;
        const double height = species->height * (species->desc->voxels ? 1 : p.scale);
        cell.species = height > tallest ? fwi_species_tag(species) : cell.species;
        tallest = fwi_max(tallest, height);
        squares += height * height;
    }
    fwi_words_release(editor->allocator, words);
    cell.planted =
        (uint32_t)fwi_min(squares / (FWI_CANOPY_STEP * FWI_CANOPY_STEP * FWI_PLANTED_UNIT) + 0.5,
                          FWI_DENSEST_PLANTED);
    values[0] = fwi_canopy_pack(cell);
    return write_all_levels(editor, cells, values, error);
}

typedef struct grown_tree {
    uint64_t id;
    double x, z;
} grown_tree;

/* The scattered and the listed trees of a region, whether they still stand or not. */
typedef struct grove {
    const fw_world *world;
    fw_region region;
    fwi_buffer trees;
    size_t count;
} grove;

static bool add_to_grove(grove *g, grown_tree tree)
{
    if (!fwi_reserve(&g->world->desc->allocator, &g->trees,
                     (g->count < 64 ? 64 : g->count + 1) * sizeof tree))
        return false;
    ((grown_tree *)g->trees.data)[g->count++] = tree;
    return true;
}

static bool add_scattered(void *user, const fwi_tree *found)
{
    return add_to_grove(
        user, (grown_tree){found->tree.id, found->tree.position.x, found->tree.position.z});
}

static bool add_listed(void *user, const fwi_plot *plot)
{
    grove *g = user;
    for (uint32_t i = plot->first; i < plot[1].first; i++) {
        const fw_listed_tree tree = fwi_listed_tree(&g->world->flora->listed, plot, i);
        if (fwi_region_has(g->region, tree.x, tree.z) &&
            !add_to_grove(g, (grown_tree){FWI_ID_LISTED | i, tree.x, tree.z}))
            return false;
    }
    return true;
}

static fw_result list_grove(grove *g, fw_region near, double margin, fw_error *error)
{
    g->region = (fw_region){near.x0 - margin, near.z0 - margin, near.x1 + margin, near.z1 + margin};
    g->count = 0;
    const fwi_visit outcome = fwi_trees_scatter(g->world, 0, g->region, add_scattered, g);
    if (outcome == FWI_VISIT_FAILED)
        return FWI_GENERATOR_FAILED(g->world, error);
    return outcome == FWI_VISIT_COMPLETE &&
                   fwi_listed_plots(&g->world->flora->listed, g->region, add_listed, g)
               ? FW_OK
               : FWI_NO_MEMORY(error, "the edit");
}

static double squared_way_to(const grown_tree *tree, double x, double z)
{
    return (tree->x - x) * (tree->x - x) + (tree->z - z) * (tree->z - z);
}

/* Marks the cells to which no tree of the grove is nearer. Returns the distance to the farthest. */
static double claim_cells(const grove *g, const grown_tree *tree, const fwi_cells *cells, bool *out)
{
    const grown_tree *trees = g->trees.data;
    double farthest = 0;
    FWI_EACH_CELL(*cells)
    {
        const double east = ((double)x + 0.5) * FWI_CANOPY_STEP,
                     south = ((double)z + 0.5) * FWI_CANOPY_STEP;
        const double own = squared_way_to(tree, east, south);
        bool is_nearest = own < CLEARING_REACH * CLEARING_REACH;
        for (const grown_tree *other = trees; is_nearest && other < trees + g->count; other++) {
            const double theirs = squared_way_to(other, east, south);
            is_nearest = own < theirs || (own == theirs && tree->id <= other->id);
        }
        out[fwi_cells_index(cells, x, y, z)] = is_nearest;
        farthest = is_nearest ? fwi_max(farthest, own) : farthest;
    }
    return sqrt(farthest);
}

static fw_result mark_clearing(fwi_editor *editor, grove *g, uint64_t id, bool is_felled,
                               fw_error *error)
{
    fw_region near;
    if (!fwi_tree_locate(g->world, id, &near))
        return FW_OK;
    const double margin = fwi_min(1.5 * g->world->desc->trees.spacing, CLEARING_REACH);
    fw_result result = list_grove(g, near, margin, error);
    grown_tree tree = {~id, 0, 0};
    for (size_t i = 0; i < g->count && tree.id != id; i++)
        tree = ((const grown_tree *)g->trees.data)[i];
    if (result != FW_OK || tree.id != id) /* it grew in a description that has been replaced */
        return result;

    /* A tree can take a cell from this one only from within twice that cell's distance. */
    const fwi_cells cells = cells_around(tree.x, tree.z, CLEARING_REACH);
    bool is_claimed[MOST_CELLS] = {0};
    const double farthest = claim_cells(g, &tree, &cells, is_claimed);
    if (2 * farthest >= margin) {
        result =
            list_grove(g, (fw_region){tree.x, tree.z, tree.x, tree.z}, 2 * farthest + 1, error);
        if (result != FW_OK)
            return result;
        claim_cells(g, &tree, &cells, is_claimed);
    }
    uint32_t values[MOST_CELLS];
    fwi_canopy_cells_read(g->world->edits, &cells, values);
    for (size_t n = 0; n < fwi_cells_count(&cells); n++) {
        fwi_canopy_cell cell = fwi_canopy_unpack(values[n]);
        cell.cleared = is_felled ? FWI_ALL_CLEARED : 0;
        values[n] = is_claimed[n] ? fwi_canopy_pack(cell) : values[n];
    }
    return write_all_levels(editor, cells, values, error);
}

fw_result fwi_canopy_follow_entry(fwi_editor *editor, const fwi_planting *entry, bool is_there,
                                  fw_error *error)
{
    /* A part of the canopy in a save would keep later runs from deriving the whole. */
    if (editor->lacks_canopy)
        return FW_OK;
    if (fwi_is_planted(entry->id))
        return recount_plantings(editor, entry->x, entry->z, error);
    grove g = {.world = editor->world};
    const fw_result result = mark_clearing(editor, &g, entry->id, is_there, error);
    fwi_free(*editor->allocator, g.trees.data);
    return result;
}

/* Empties the records of the canopy, or follows the entries of those of trees. */
static fw_result remake_below(fwi_editor *editor, fwi_record_key key, fw_error *error)
{
    const fwi_record record = fwi_edits_read(editor->world->edits, key);
    const uint32_t count = fwi_words_count(record.words);
    fw_result result = FW_OK;
    if (key.kind == FWI_CANOPY_RECORD && count > 0)
        result = fwi_table_splice(&editor->table, key, 0, count, NULL, 0, error);
    for (uint32_t at = 0; key.kind == FWI_TREE_RECORD && at < count && result == FW_OK;
         at += FWI_PLANTING_WORDS) {
        const fwi_planting entry = fwi_planting_at(record.words, at);
        result = fwi_canopy_follow_entry(editor, &entry, true, error);
    }
    fwi_words_release(editor->allocator, record.words);
    for (int i = 0; i < 4 && result == FW_OK; i++)
        if (record.children >> i & 1)
            result = remake_below(editor, fwi_key_child(key, i), error);
    return result;
}

fw_result fwi_records_derive(fw_world *world, fw_error *error)
{
    fwi_editor *editor = fwi_transaction_begin(world);
    fw_result result =
        fwi_editor_provide_scratch(editor) ? FW_OK : FWI_NO_MEMORY(error, "the canopy");
    if (result == FW_OK)
        result = remake_below(editor, fwi_key_top(FWI_CANOPY_RECORD), error);
    if (result == FW_OK)
        result = remake_below(editor, fwi_key_top(FWI_TREE_RECORD), error);
    if (result == FW_OK && editor->draft.edits.reader.failure != FW_OK)
        result =
            FWI_FAIL(error, editor->draft.edits.reader.failure, "some trees could not be read");
    fwi_table_end_step(&editor->table, result == FW_OK);
    editor->lacks_canopy = result != FW_OK && !editor->summary->has_top[FWI_CANOPY_RECORD];
    editor->table.derived_count = editor->table.dirty_count;
    fwi_transaction_end(editor, FW_CAUSE_EDIT, 0);
    return result;
}
