/* Fills, stamps and arrays of blocks. */
#include "world/edits/edit_kinds.h"

#include "base/error.h"
#include "world/blocks/blocks.h"

#define MOST_FILL_BYTES 1e9

static fw_result check_block(const fw_world *world, uint16_t block, fw_error *error)
{
    return fwi_registry_has(world->registry, block)
               ? FW_OK
               : FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "no block has the id %u", block);
}

/* A chunk that is cut along x needs a run for each row, and any other at most one a layer. */
static fw_result check_cost(const fwi_cells *cells, fw_error *error)
{
    const fwi_cells chunks = fwi_cells_coarser(*cells, FWI_CHUNK_SHIFT);
    const double cuts = (cells->low[0] % FWI_CHUNK != 0) + (cells->high[0] % FWI_CHUNK != 0);
    const double rows = (double)fwi_cells_size(cells, 1) * fwi_cells_size(cells, 2);
    const double bytes = 8 * cuts * rows + 500 * (double)fwi_cells_count(&chunks);
    if (bytes > MOST_FILL_BYTES)
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "the box is so long and thin that it needs %.0f MB; the limit for one "
                        "edit is %.0f MB",
                        bytes / 1e6, MOST_FILL_BYTES / 1e6);
    return FW_OK;
}

static fw_region footprint_of(const fwi_cells *cells)
{
    return (fw_region){(double)cells->low[0], (double)cells->low[2], (double)cells->high[0] - 1,
                       (double)cells->high[2] - 1};
}

/* Whether the patch, which lies within `part`, is what is generated there. */
static bool is_generated(fwi_editor *editor, const fwi_cells *part)
{
    fwi_edit_scratch *scratch = editor->scratch;
    const uint32_t count = scratch->patch.count, first = fwi_run_first(scratch->patch.at[0]);
    const int64_t x = part->low[0] & -FWI_CHUNK, y = part->low[1] & -FWI_CHUNK,
                  z = part->low[2] & -FWI_CHUNK;

    if (!fwi_blocks_may_be(editor->world, x + (first & 31), y + (first >> 10),
                           z + (first >> 5 & 31), (uint16_t)scratch->patch.at[0]))
        return false;
    if (!fwi_blocks_sample_unedited(editor->world, part, scratch->blocks))
        return false;
    for (const uint64_t *run = scratch->patch.at; run < scratch->patch.at + count; run++)
        for (uint32_t at = fwi_run_first(*run); at <= fwi_run_last(*run); at++)
            if (scratch->blocks[fwi_cells_index(part, x + (at & 31), y + (at >> 10),
                                                z + (at >> 5 & 31))] != (uint16_t)*run)
                return false;
    return true;
}

/*
 * Generating a block costs several times what storing it does. So a lone block is compared only if
 * dropping it could save a record, or take back an earlier edit.
 */
static bool is_worth_comparing(fwi_editor *editor, const fwi_cells *part)
{
    fwi_record_slot *slot;
    const fwi_cells chunk = fwi_cells_coarser(*part, FWI_CHUNK_SHIFT);
    const fwi_record_key key =
        fwi_key_at(FWI_BLOCK_RECORD, chunk.low[0], chunk.low[1], chunk.low[2], 0);
    if (fwi_table_find(&editor->table, key, &slot, NULL) != FW_OK || (slot && slot->damaged))
        return false;
    if (fwi_cells_count(part) > 1 || !slot || fwi_words_count(slot->words) == 0)
        return true;
    const uint32_t place = fwi_run_first(editor->scratch->patch.at[0]);
    fwi_runs_expect(slot->words, place);
    const uint32_t run = fwi_runs_seek(slot->words, 0, place);
    return run < slot->words->count && fwi_run_first(slot->words->at[run]) <= place;
}

/*
 * A patch that only repeats what is generated clears the edits there, so it takes no room. One that
 * differs anywhere is kept whole, since leaving out parts would split its runs.
 */
static fw_result apply_patch(fwi_editor *editor, const fwi_cells *part, fw_error *error)
{
    fwi_run_list *patch = &editor->scratch->patch;
    if (is_worth_comparing(editor, part) && is_generated(editor, part) &&
        fwi_edits_fault(editor->world->edits, footprint_of(part), NULL) == FW_OK)
        for (uint32_t n = 0; n < patch->count; n++)
            patch->at[n] |= FWI_UNEDITED;
    return fwi_patch_apply(editor, FWI_BLOCK_RECORD, part, error);
}

static void list_box(const fwi_cells *part, uint16_t block, fwi_run_list *out)
{
    const bool whole_rows = fwi_cells_size(part, 0) == FWI_CHUNK;
    const int64_t rows = whole_rows ? fwi_cells_size(part, 2) : 1;
    out->count = 0;
    for (int64_t y = part->low[1]; y < part->high[1]; y++)
        for (int64_t z = part->low[2]; z < part->high[2]; z += rows)
            fwi_runs_add(out, fwi_place(part->low[0], y, z),
                         fwi_place(part->high[0] - 1, y, z + rows - 1), block);
}

fw_result fwi_edit_check_box(const fw_world *world, fw_block_box box, fwi_cells *out,
                             fw_error *error)
{
    const fw_result result = fwi_blocks_cells(world, box, out, error);
    return result == FW_OK ? check_cost(out, error) : result;
}

fw_result fwi_edit_fill(fwi_editor *editor, const fw_fill_edit *fill, fw_error *error)
{
    fwi_cells cells;
    fw_result result = fwi_edit_check_box(editor->world, fill->box, &cells, error);
    if (result == FW_OK)
        result = check_block(editor->world, fill->block, error);
    if (result != FW_OK)
        return result;
    const fwi_cells chunks = fwi_cells_coarser(cells, FWI_CHUNK_SHIFT);
    FWI_EACH_CELL(chunks)
    {
        const fwi_cells part = fwi_cells_common(fwi_chunk_cells(x, y, z, 0, 0), &cells);
        list_box(&part, fill->block, &editor->scratch->patch);
        result = apply_patch(editor, &part, error);
        if (result != FW_OK)
            return result;
    }
    return FW_OK;
}

/*
 * An array often comes from reading the world and changing a part. So each block is compared with
 * what is generated, and only those that differ take room.
 */
static fw_result write_chunk(fwi_editor *editor, const uint16_t *blocks, const fwi_cells *all,
                             const fwi_cells *part, fw_error *error)
{
    fwi_edit_scratch *scratch = editor->scratch;
    if (!fwi_blocks_sample_unedited(editor->world, part, scratch->blocks))
        return FWI_GENERATOR_FAILED(editor->world, error);
    scratch->patch.count = 0;
    uint16_t checked = FW_AIR;
    for (int64_t y = part->low[1]; y < part->high[1]; y++) {
        for (int64_t z = part->low[2]; z < part->high[2]; z++) {
            const uint16_t *row = &blocks[fwi_cells_index(all, part->low[0], y, z)];
            const uint16_t *generated = &scratch->blocks[fwi_cells_index(part, part->low[0], y, z)];
            const uint32_t first = fwi_place(part->low[0], y, z);
            for (uint32_t i = 0; i < fwi_cells_size(part, 0); i++) {
                if (row[i] == FW_NO_BLOCK)
                    continue;
                if (row[i] != checked && check_block(editor->world, row[i], error) != FW_OK)
                    return FW_ERROR_INVALID_ARGUMENT;
                checked = row[i];
                fwi_runs_add(&scratch->patch, first + i, first + i,
                             row[i] == generated[i] ? FWI_UNEDITED : row[i]);
            }
        }
    }
    const fw_result result = fwi_edits_fault(editor->world->edits, footprint_of(part), error);
    return result == FW_OK ? fwi_patch_apply(editor, FWI_BLOCK_RECORD, part, error) : result;
}

fw_result fwi_edit_write_blocks(fwi_editor *editor, const fw_write_edit *write, fw_error *error)
{
    fwi_cells cells;
    fw_result result = fwi_blocks_cells(editor->world, write->box, &cells, error);
    if (result != FW_OK)
        return result;
    if (!write->blocks)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "the blocks to write are NULL");
    const fwi_cells chunks = fwi_cells_coarser(cells, FWI_CHUNK_SHIFT);
    FWI_EACH_CELL(chunks)
    {
        const fwi_cells part = fwi_cells_common(fwi_chunk_cells(x, y, z, 0, 0), &cells);
        result = write_chunk(editor, write->blocks, &cells, &part, error);
        if (result != FW_OK)
            return result;
    }
    return FW_OK;
}

/* A voxel as one number, so that sorting brings those of a chunk together, in the order of runs. */
enum { COLOR_BITS = 8, CHUNK_AT = COLOR_BITS + 15, AXIS_BITS = 11 };

static uint64_t rank_of(const fw_voxel *voxel, const fwi_cells *cells)
{
    const int64_t at[3] = {cells->low[0] + voxel->x, cells->low[1] + voxel->y,
                           cells->low[2] + voxel->z};
    uint64_t rank = (uint64_t)fwi_place(at[0], at[1], at[2]) << COLOR_BITS | voxel->color;
    for (int k = 0; k < 3; k++)
        rank |= (uint64_t)((at[k] >> FWI_CHUNK_SHIFT) - (cells->low[k] >> FWI_CHUNK_SHIFT))
                << (CHUNK_AT + k * AXIS_BITS);
    return rank;
}

static int compare_ranks(const void *a, const void *b)
{
    const uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

static fw_result stamp_ranks(fwi_editor *editor, const uint64_t *ranks, uint32_t count,
                             const uint16_t *blocks, const fwi_cells *cells, fw_error *error)
{
    fwi_run_list *patch = &editor->scratch->patch;
    fw_result result = FW_OK;
    for (uint32_t i = 0; i < count && result == FW_OK;) {
        const uint64_t chunk = ranks[i] >> CHUNK_AT;
        for (patch->count = 0; i < count && ranks[i] >> CHUNK_AT == chunk; i++) {
            const uint32_t place = ranks[i] >> COLOR_BITS & (FWI_CHUNK_BLOCKS - 1);
            if (i == 0 || ranks[i] >> COLOR_BITS != ranks[i - 1] >> COLOR_BITS)
                fwi_runs_add(patch, place, place, blocks[(uint8_t)ranks[i]]);
        }
        int64_t at[3];
        for (int k = 0; k < 3; k++)
            at[k] = (cells->low[k] >> FWI_CHUNK_SHIFT) +
                    (int64_t)(chunk >> k * AXIS_BITS & ((1 << AXIS_BITS) - 1));
        const fwi_cells part = fwi_cells_common(fwi_chunk_cells(at[0], at[1], at[2], 0, 0), cells);
        result = apply_patch(editor, &part, error);
    }
    return result;
}

/* Finds the block of each colour that is used, and the box that the voxels fill. */
static fw_result survey(const fw_world *world, const fw_stamp_edit *stamp, uint16_t *out_blocks,
                        fwi_cells *out_cells, fw_error *error)
{
    const fw_voxels *model = stamp->voxels;
    const fw_block_place low = stamp->place;
    fw_result result = fwi_blocks_cells(world, (fw_block_box){low, low}, out_cells, error);
    if (result == FW_OK && (!model || (model->count && !model->voxels)))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "a stamp's voxels are NULL");
    bool known[256] = {0};
    fw_block_place high = low;
    for (uint32_t i = 0; result == FW_OK && i < model->count; i++) {
        const fw_voxel v = model->voxels[i];
        if (v.x < 0 || v.y < 0 || v.z < 0)
            return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "voxel %u has a negative place", i);
        high.x = low.x + v.x > high.x ? low.x + v.x : high.x;
        high.y = low.y + v.y > high.y ? low.y + v.y : high.y;
        high.z = low.z + v.z > high.z ? low.z + v.z : high.z;
        if (known[v.color])
            continue;
        known[v.color] = true;
        out_blocks[v.color] = stamp->blocks
                                  ? stamp->blocks[v.color]
                                  : fwi_registry_match(world->registry, model->palette[v.color]);
        result = check_block(world, out_blocks[v.color], error);
    }
    fwi_cells last;
    if (result == FW_OK)
        result = fwi_blocks_cells(world, (fw_block_box){high, high}, &last, error);
    if (result == FW_OK)
        *out_cells = fwi_cells_around(*out_cells, &last);
    return result;
}

fw_result fwi_edit_stamp(fwi_editor *editor, const fw_stamp_edit *stamp, fw_error *error)
{
    uint16_t blocks[256] = {0};
    fwi_cells cells;
    fw_result result = survey(editor->world, stamp, blocks, &cells, error);
    if (result != FW_OK)
        return result;
    const uint32_t count = stamp->voxels->count;
    uint64_t *ranks = fwi_alloc(editor->allocator, count * sizeof *ranks);
    if (!ranks)
        return FWI_NO_MEMORY(error, "the stamp");
    for (uint32_t i = 0; i < count; i++)
        ranks[i] = rank_of(&stamp->voxels->voxels[i], &cells);
    qsort(ranks, count, sizeof *ranks, compare_ranks);
    result = stamp_ranks(editor, ranks, count, blocks, &cells, error);
    fwi_free(*editor->allocator, ranks);
    return result;
}
