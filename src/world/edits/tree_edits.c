/* Fells and plants. */
#include "world/edits/edit_kinds.h"

#include "base/error.h"
#include "base/hash.h"
#include "world/blocks/blocks.h"
#include "world/edits/canopy_cells.h"
#include "world/edits/data_edits.h"
#include "world/edits/plots.h"

/*
 * Edited blocks lie over trees. So where a new tree meets air that was dug, or rises above all that
 * is generated, its blocks become edits too; and felling it clears them.
 */
static fw_result reconcile_chunk(fwi_editor *editor, const fwi_block_tree *tree, bool planted,
                                 const fwi_cells *part, fwi_record_key key, fw_error *error)
{
    const fw_world *world = editor->world;
    fwi_edit_scratch *scratch = editor->scratch;
    int64_t bottom, ceiling;
    fwi_blocks_span(world, 0, &bottom, &ceiling);
    fwi_record_slot *slot;
    const fw_result result = fwi_table_find(&editor->table, key, &slot, error);
    if (result != FW_OK || (!slot && part->high[1] <= ceiling))
        return result;
    memset(scratch->blocks, 0, fwi_cells_count(part) * sizeof *scratch->blocks);
    fwi_block_tree_grow(&world->flora->species[tree->species], tree, part, scratch->blocks);

    scratch->patch.count = 0;
    for (int64_t y = part->low[1]; y < part->high[1]; y++) {
        for (int64_t z = part->low[2]; z < part->high[2]; z++) {
            const uint32_t first = fwi_place(part->low[0], y, z);
            const uint16_t *grown = &scratch->blocks[fwi_cells_index(part, part->low[0], y, z)];
            uint32_t edited[FWI_CHUNK];
            fwi_runs_expand(slot ? slot->words : NULL, first, fwi_cells_size(part, 0), edited);
            for (uint32_t i = 0; i < fwi_cells_size(part, 0); i++) {
                const bool hidden =
                    edited[i] == FW_AIR || (edited[i] == FWI_UNEDITED && y >= ceiling);
                if (grown[i] != FW_AIR && (planted ? hidden : edited[i] == grown[i]))
                    fwi_runs_add(&scratch->patch, first + i, first + i,
                                 planted ? grown[i] : FW_AIR);
            }
        }
    }
    return fwi_patch_apply(editor, FWI_BLOCK_RECORD, part, error);
}

fwi_cells fwi_tree_cells(const fw_world *world, const fwi_tree *found)
{
    const int64_t east = fwi_floor(found->tree.position.x),
                  south = fwi_floor(found->tree.position.z);
    if (!fwi_is_blocks(world))
        return (fwi_cells){{east, 0, south}, {east + 1, 1, south + 1}, 0};
    const fwi_block_tree tree = fwi_block_tree_of(world, found);
    const int64_t wide =
        (int64_t)(world->flora->species[found->species].radius * found->tree.scale +
                  found->tree.height / 14) +
        6;
    return (fwi_cells){{east - wide, tree.y - wide, south - wide},
                       {east + wide, tree.y + tree.height + 6, south + wide},
                       0};
}

static fw_result reconcile(fwi_editor *editor, const fwi_tree *found, bool planted, fw_error *error)
{
    const fw_world *world = editor->world;
    if (!fwi_is_blocks(world))
        return FW_OK;
    const fwi_block_tree tree = fwi_block_tree_of(world, found);
    const fwi_cells cells = fwi_tree_cells(world, found);
    const fwi_cells chunks = fwi_cells_coarser(cells, FWI_CHUNK_SHIFT);
    FWI_EACH_CELL(chunks)
    {
        const fwi_cells part = fwi_cells_common(fwi_chunk_cells(x, y, z, 0, 0), &cells);
        const fw_result result = reconcile_chunk(editor, &tree, planted, &part,
                                                 fwi_key_at(FWI_BLOCK_RECORD, x, y, z, 0), error);
        if (result != FW_OK)
            return result;
    }
    return FW_OK;
}

fwi_cells fwi_plot_cells(const fw_world *world, fwi_record_key plot)
{
    fw_vec3 low, high;
    fwi_record_box(world, plot, &low, &high);
    const fwi_reach *most = &world->flora->reaches[0];
    const int64_t rim = (int64_t)(most->radius + most->height) + 6,
                  tall = 3 * (int64_t)FW_MAX_HEIGHT;
    return (fwi_cells){{fwi_floor(low.x) - rim, -tall, fwi_floor(low.z) - rim},
                       {fwi_floor(high.x) + rim, tall, fwi_floor(high.z) + rim},
                       0};
}

static fw_result splice_plot(fwi_editor *editor, fwi_record_key plot, const uint64_t *entry,
                             bool is_wanted, fw_error *error)
{
    fwi_record_slot *slot;
    fw_result result = fwi_table_find(&editor->table, plot, &slot, error);
    const fwi_words *words = slot ? slot->words : NULL;
    if (result != FW_OK || fwi_plot_has(words, entry[0]) == is_wanted)
        return result;
    const uint32_t at = fwi_plot_seek(words, entry[0]), count = is_wanted ? FWI_PLANTING_WORDS : 0;
    const fwi_undo_entry opposite = {plot, FWI_PLANTING_WORDS,
                                     .kind = is_wanted ? FWI_UNDO_REMOVE_TREE : FWI_UNDO_ADD_TREE};
    const uint64_t *whole = is_wanted || !words ? entry : &words->at[at];
    fwi_planting changed;
    memcpy(&changed, whole, sizeof changed);
    if (!fwi_history_log(&editor->history, &opposite, whole))
        return FWI_NO_MEMORY(error, "the edit");
    result =
        fwi_table_splice(&editor->table, plot, at, FWI_PLANTING_WORDS - count, entry, count, error);
    return result == FW_OK ? fwi_canopy_follow_entry(editor, &changed, is_wanted, error) : result;
}

/* Disturbs the blocks around a tree, if it stands. */
static fw_result disturb_tree(fwi_editor *editor, uint64_t id, fw_error *error)
{
    if (!editor->disturbances.is_tracked || !fwi_is_blocks(editor->world))
        return FW_OK;
    fwi_tree found;
    const fw_result result = fwi_tree_find(editor->world, id, &found, error);
    if (result != FW_OK)
        return result == FW_ERROR_NOT_FOUND ? FW_OK : result;
    const fwi_cells cells = fwi_tree_cells(editor->world, &found);
    return fwi_disturbances_add(&editor->disturbances, editor->allocator, &cells)
               ? FW_OK
               : FWI_NO_MEMORY(error, "the edit");
}

/* A tree's blocks come and go with its entry, and no patch tells of them. */
static fw_result change_plot(fwi_editor *editor, fwi_record_key plot, const uint64_t *entry,
                             bool is_wanted, fw_error *error)
{
    if (!fwi_summary_has_data(editor->summary))
        return splice_plot(editor, plot, entry, is_wanted, error);
    const fwi_cells cells = fwi_plot_cells(editor->world, plot);
    fwi_carriers carriers;
    fw_result result = fwi_carriers_list(&carriers, editor, &cells, error);
    if (result == FW_OK)
        result = splice_plot(editor, plot, entry, is_wanted, error);
    return fwi_carriers_drop_changed(&carriers, result, error);
}

/* The tree stands either before the change or after it. */
fw_result fwi_edit_plot(fwi_editor *editor, fwi_record_key plot, const uint64_t *entry,
                        bool is_wanted, fw_error *error)
{
    fw_result result = disturb_tree(editor, entry[0], error);
    if (result == FW_OK)
        result = change_plot(editor, plot, entry, is_wanted, error);
    return result == FW_OK ? disturb_tree(editor, entry[0], error) : result;
}

fw_result fwi_edit_fell(fwi_editor *editor, uint64_t id, fw_error *error)
{
    if (fwi_id_is_fixture(id))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "%016llx is undergrowth or a prop, which cannot be felled",
                        (unsigned long long)id);
    fwi_tree found;
    fw_result result = fwi_tree_find(editor->world, id, &found, error);
    const uint64_t entry[FWI_PLANTING_WORDS] = {id}; /* a planted tree's own entry goes instead */
    if (result == FW_OK)
        result = fwi_edit_plot(editor, fwi_plot_at(found.tree.position.x, found.tree.position.z),
                               entry, !fwi_is_planted(id), error);
    return result == FW_OK ? reconcile(editor, &found, false, error) : result;
}

/* A number that a division takes to 0 would round down one way here, and another way there. */
static double flushed(double value)
{
    return value != 0 && fabs(value) < 1e-300 ? 0 : value;
}

static fw_result describe(const fw_world *world, const fw_plant_edit *plant, fwi_planting *out,
                          fw_error *error)
{
    const uint32_t species = plant->species ? fwi_flora_find(world->flora, plant->species) : 0;
    if (species == FW_MAX_SPECIES)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "there is no species \"%.80s\"",
                        plant->species);
    const double most = world->flora->species[species].desc->max_scale;
    const double scale = plant->scale == 0 ? fwi_min(1, most) : plant->scale;
    if (!fwi_in_range((fw_vec3){plant->x, plant->yaw, plant->z}) ||
        !(scale >= 0.1 && scale <= most))
        return FWI_FAIL(
            error, FW_ERROR_INVALID_ARGUMENT,
            "a tree must stand within %g m of the origin, at a scale from 0.1 to its species' %g",
            FW_MAX_COORDINATE, most);
    if (!fwi_blocks_have_columns(world))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "no tree grows on a host's own blocks");
    const double x = flushed(plant->x), z = flushed(plant->z);
    const double foot =
        fwi_is_blocks(world) ? floor(fwi_blocks_height(world, floor(x) + 0.5, floor(z) + 0.5)) : 0;
    if (isnan(foot))
        return FWI_GENERATOR_FAILED(world, error);
    if (foot + world->flora->reaches[0].height + 8 > FW_MAX_HEIGHT)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "the tree would reach above %.0f m", FW_MAX_HEIGHT);
    const double yaw = flushed(plant->yaw) - 360 * floor(flushed(plant->yaw) / 360);
    *out = (fwi_planting){0, x, z, yaw, scale, species, (int32_t)foot};
    return fwi_edits_fault(world->edits, (fw_region){x, z, x, z}, error);
}

/* From its place, so that machines that plant the same trees in another order mostly agree. */
static fw_result choose_id(fwi_editor *editor, fwi_record_key plot, fwi_planting *entry,
                           fw_error *error)
{
    fwi_record_slot *slot;
    const fw_result result = fwi_table_find(&editor->table, plot, &slot, error);
    if (result != FW_OK)
        return result;
    const uint64_t first = fwi_hash_double(fwi_hash_double(0, entry->x), entry->z);
    for (uint64_t n = 0; n < FWI_MOST_PLANTED; n++) {
        entry->id = fwi_planted_id(plot, first + n);
        if (!slot || !fwi_plot_has(slot->words, entry->id))
            return FW_OK;
    }
    return FWI_FAIL(error, FW_ERROR_LIMIT,
                    "%d trees are planted in this square of %.0f m, which is the limit",
                    FWI_MOST_PLANTED, FWI_PLOT);
}

fw_result fwi_edit_plant(fwi_editor *editor, const fw_plant_edit *plant, fw_error *error)
{
    fwi_planting entry;
    fw_result result = describe(editor->world, plant, &entry, error);
    if (result != FW_OK)
        return result;
    editor->summary->planted = true;

    const fwi_record_key plot = fwi_plot_at(entry.x, entry.z);
    fwi_tree found;
    result = choose_id(editor, plot, &entry, error);
    uint64_t words[FWI_PLANTING_WORDS];
    memcpy(words, &entry, sizeof words);
    if (result == FW_OK)
        result = fwi_edit_plot(editor, plot, words, true, error);
    if (result == FW_OK)
        result = fwi_tree_find(editor->world, entry.id, &found, error);
    if (result == FW_OK && plant->out_id)
        *plant->out_id = entry.id;
    return result == FW_OK ? reconcile(editor, &found, true, error) : result;
}
