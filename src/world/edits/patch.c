#include "world/edits/patch.h"

#include "base/error.h"
#include "base/maths.h"
#include "world/edits/coarse_cell.h"
#include "world/edits/data_edits.h"
#include "world/edits/paint.h"
#include "world/world.h"

/* A record that has changed, and the part of it. */
typedef struct patched {
    int32_t at[3];
    uint8_t low[3], high[3];
    uint8_t kind; /* one edit patches records of one kind */
} patched;

/* Adds what lies from `from` up to, but without, `to`. Returns the first run that is not used up.
 */
static uint32_t copy_runs(const fwi_words *old, uint32_t n, uint32_t end, uint32_t from,
                          uint32_t to, fwi_run_list *out)
{
    for (; old && n < end && fwi_run_first(old->at[n]) < to; n++) {
        const uint32_t first = fwi_maxu(fwi_run_first(old->at[n]), from);
        const uint32_t after = fwi_minu(fwi_run_last(old->at[n]) + 1, to);
        if (first < after)
            fwi_runs_add(out, first, after - 1, (uint32_t)old->at[n]);
        if (fwi_run_last(old->at[n]) >= to)
            break;
    }
    return n;
}

/* Lists what the old runs from number `n` on hold under the patch, with the unedited places. */
static void list_covered(const fwi_words *old, uint32_t n, const fwi_run_list *patch,
                         fwi_run_list *out)
{
    out->count = 0;
    for (const uint64_t *run = patch->at; run < patch->at + patch->count; run++) {
        for (uint32_t place = fwi_run_first(*run), last; place <= fwi_run_last(*run);
             place = last + 1) {
            last = fwi_run_last(*run);
            const uint32_t value =
                fwi_runs_value(fwi_words_array(old), &n, fwi_words_count(old), place, &last);
            fwi_runs_add(out, place, last, value);
        }
    }
}

/* Undoing reads the log backwards, so the mark for the coarser levels goes in first. */
static bool log_undo(fwi_editor *editor, fwi_record_key key, const fwi_words *old, uint32_t first)
{
    fwi_edit_scratch *scratch = editor->scratch;
    if (key.level > 0 || !editor->history.is_logging)
        return true;
    list_covered(old, first, &scratch->patch, &scratch->covered);
    return (scratch->patched_count > 0 ||
            fwi_history_log(&editor->history, &(fwi_undo_entry){.kind = FWI_UNDO_CARRY_UP},
                            NULL)) &&
           fwi_history_log(&editor->history,
                           &(fwi_undo_entry){key, scratch->covered.count, .kind = FWI_UNDO_RUNS},
                           scratch->covered.at);
}

static fw_result overlay(fwi_editor *editor, fwi_record_key key, bool *out_changed, fw_error *error)
{
    const fwi_run_list *patch = &editor->scratch->patch;
    fwi_run_list *merged = &editor->scratch->merged;
    fwi_record_slot *slot;
    *out_changed = false;
    const fw_result result = fwi_table_find(&editor->table, key, &slot, error);
    if (result != FW_OK || patch->count == 0)
        return result;

    /* The old runs that the patch overlaps or could join. */
    const fwi_words *old = slot ? slot->words : NULL;
    const uint32_t after = fwi_run_last(patch->at[patch->count - 1]) + 1;
    fwi_runs_expect(old, after);
    uint32_t begin = fwi_runs_seek(old, 0, fwi_maxu(fwi_run_first(patch->at[0]), 1) - 1);
    uint32_t end = fwi_runs_seek(old, begin, after);
    end += end < fwi_words_count(old) && fwi_run_first(old->at[end]) <= after;

    const uint32_t first_overlapped = begin;
    uint32_t n = begin, from = 0;
    merged->count = 0;
    for (const uint64_t *run = patch->at; run < patch->at + patch->count; run++) {
        n = copy_runs(old, n, end, from, fwi_run_first(*run), merged);
        if ((uint32_t)*run != FWI_UNEDITED)
            fwi_runs_add(merged, fwi_run_first(*run), fwi_run_last(*run), (uint32_t)*run);
        from = fwi_run_last(*run) + 1;
    }
    copy_runs(old, n, end, from, FWI_CHUNK_BLOCKS, merged);

    uint32_t first = 0, count = merged->count;
    for (; old && begin < end && first < count && old->at[begin] == merged->at[first]; first++)
        begin++;
    for (; old && begin < end && first < count && old->at[end - 1] == merged->at[count - 1];
         count--)
        end--;
    *out_changed = begin < end || first < count;
    if (!*out_changed)
        return FW_OK;
    if (!log_undo(editor, key, old, first_overlapped))
        return FWI_NO_MEMORY(error, "the edit");
    return fwi_table_splice(&editor->table, key, begin, end - begin, &merged->at[first],
                            count - first, error);
}

fw_result fwi_patch_overlay(fwi_editor *editor, fwi_record_key key, fw_error *error)
{
    bool changed;
    return overlay(editor, key, &changed, error);
}

static fw_result overlay_among_data(fwi_editor *editor, fwi_record_key key, const fwi_cells *part,
                                    bool *out_changed, fw_error *error)
{
    fwi_carriers carriers;
    fw_result result = fwi_carriers_list(&carriers, editor, part, error);
    if (result == FW_OK)
        result = overlay(editor, key, out_changed, error);
    return fwi_carriers_drop_changed(&carriers, result, error);
}

/* False when out of memory. */
static bool note_unsettled(fwi_editor *editor, const fwi_cells *part)
{
    fwi_edit_scratch *scratch = editor->scratch;
    if (!editor->world->generator->ops->land && !editor->summary->has_top[FWI_LAKE_RECORD])
        return true;
    if (!fwi_reserve(editor->allocator, &scratch->unsettled,
                     (scratch->unsettled_count + 1) * sizeof *part))
        return false;
    ((fwi_cells *)scratch->unsettled.data)[scratch->unsettled_count++] = *part;
    return true;
}

fw_result fwi_patch_apply(fwi_editor *editor, fwi_record_kind kind, const fwi_cells *part,
                          fw_error *error)
{
    fwi_edit_scratch *scratch = editor->scratch;
    patched t = {.kind = (uint8_t)kind};
    for (int k = 0; k < 3; k++) {
        t.at[k] = (int32_t)(part->low[k] >> FWI_CHUNK_SHIFT);
        t.low[k] = (uint8_t)(part->low[k] & (FWI_CHUNK - 1));
        t.high[k] = (uint8_t)(t.low[k] + fwi_cells_size(part, k));
    }
    const fwi_record_key key = fwi_key_at(kind, t.at[0], t.at[1], t.at[2], 0);
    fwi_table_prefetch(&editor->table, key, 3);
    bool changed = false;
    const fw_result result = fwi_summary_has_data(editor->summary)
                                 ? overlay_among_data(editor, key, part, &changed, error)
                                 : overlay(editor, key, &changed, error);
    if (result != FW_OK || !changed)
        return result;
    if (!fwi_reserve(editor->allocator, &scratch->patched,
                     (scratch->patched_count + 1) * sizeof t) ||
        (fwi_kind_holds_heights(kind) && !note_unsettled(editor, part)) ||
        (kind == FWI_BLOCK_RECORD &&
         !fwi_disturbances_add(&editor->disturbances, editor->allocator, part)))
        return FWI_NO_MEMORY(error, "the edit");
    ((patched *)scratch->patched.data)[scratch->patched_count++] = t;
    if (kind < FWI_COUNT(editor->summary->bounds))
        editor->summary->bounds[kind] = fwi_cells_around(editor->summary->bounds[kind], part);
    return FW_OK;
}

fw_result fwi_patch_apply_runs(fwi_editor *editor, fwi_record_key key, const uint64_t *runs,
                               uint32_t count, fw_error *error)
{
    fwi_run_list *patch = &editor->scratch->patch;
    fwi_cells part = {0};
    for (patch->count = 0; patch->count < count; patch->count++) {
        patch->at[patch->count] = runs[patch->count];
        const fwi_cells box = fwi_run_box(key, runs[patch->count]);
        part = fwi_cells_around(part, &box);
    }
    return fwi_patch_apply(editor, key.kind, &part, error);
}

static uint16_t glow_of(const fwi_registry *registry, uint32_t value, uint32_t level)
{
    return level > 0 ? fwi_coarse_glow(value, level)
                     : fwi_light_of_color(registry->shown.types[(uint16_t)value].light) & 0xeee0;
}

/*
 * What stands for eight cells, which are numbered like a record's children. Two built ones are
 * enough, so that poles and walls stay in sight for as long as they are two cells long; a lone
 * block soon drops out.
 */
static uint32_t merge_blocks(const fwi_registry *registry, const uint32_t *cells, uint32_t level)
{
    uint16_t built[8];
    uint32_t count = 0, dug = 0, top = 0, top_light = 0;
    uint16_t glow = 0;
    for (uint32_t i = 8; i-- > 0;) { /* the upper ones first: they win a tie */
        if (cells[i] == FWI_UNEDITED)
            continue;
        const uint32_t height = fwi_coarse_height(cells[i], level - 1) + (i >> 2 << level) / 2;
        const uint16_t light =
            level <= FWI_LAST_GLOWING_LEVEL ? glow_of(registry, cells[i], level - 1) : 0;
        if (light) {
            glow = fwi_light_max(glow, light);
            top_light = fwi_maxu(top_light, height);
        }
        if ((uint16_t)cells[i] == FW_NO_BLOCK)
            continue;
        const uint16_t block = fwi_far_block(registry, (uint16_t)cells[i]);
        top = fwi_maxu(top, height);
        if (registry->looks[1][block] == FW_LOOK_INVISIBLE)
            dug++;
        else
            built[count++] = block;
    }
    top = fwi_maxu(top, top_light);
    if (count < (level == 1 ? 1 : 2)) {
        if (dug >= 4)
            return fwi_coarse_value(FW_AIR, top, glow);
        /* The height stays short of all ones, which with a white glow would be FWI_UNEDITED. */
        return glow ? fwi_coarse_value(FW_NO_BLOCK, fwi_minu(top_light, 126), glow) : FWI_UNEDITED;
    }

    uint32_t best = 0, most = 0;
    for (uint32_t i = 0; i < count && most < count - i; i++) {
        uint32_t same = 0;
        for (uint32_t j = i; j < count; j++)
            same += built[j] == built[i];
        best = same > most ? i : best;
        most = same > most ? same : most;
    }
    return fwi_coarse_value(built[best], top, glow);
}

/* The height of smooth ground is sampled at every level, and never averaged. */
static uint32_t merge(const fwi_editor *editor, fwi_record_key key, const uint32_t *cells)
{
    if (key.kind == FWI_PAINT_RECORD)
        return fwi_paint_merge(cells);
    return key.kind == FWI_BLOCK_RECORD ? merge_blocks(editor->world->registry, cells, key.level)
                                        : cells[0];
}

/* The cells from `low` to `high` of one row, which are all over one child. */
static void merge_row(fwi_editor *editor, fwi_record_key key, const fwi_words *child, uint32_t low,
                      uint32_t high, uint32_t y, uint32_t z)
{
    union {
        uint32_t cells[FWI_CHUNK];
        uint64_t pairs[FWI_CHUNK / 2];
    } rows[4];
    const uint32_t count = high - low;
    for (uint32_t r = 0; r < 4; r++)
        fwi_runs_expand(child, fwi_place(2 * low, 2 * y + (r >> 1), 2 * z + (r & 1)), 2 * count,
                        rows[r].cells);

    /* Neighbours that have the same eight parts are merged once. */
    for (uint32_t x = 0, end; x < count; x = end) {
        for (end = x + 1; end < count; end++) {
            uint64_t differs = 0;
            for (int r = 0; r < 4; r++)
                differs |= rows[r].pairs[x] ^ rows[r].pairs[end];
            if (differs)
                break;
        }
        uint32_t cells[8];
        for (size_t r = 0; r < 4; r++)
            memcpy(&cells[2 * r], &rows[r].pairs[x], sizeof(uint64_t));
        fwi_runs_add(&editor->scratch->patch, fwi_place(low + x, y, z),
                     fwi_place(low + end - 1, y, z), merge(editor, key, cells));
    }
}

static void merge_children(fwi_editor *editor, fwi_record_key key, fwi_words *const *children,
                           const patched *t)
{
    enum { HALF = FWI_CHUNK / 2 };
    bool full[8]; /* of one value, which then needs no look at its cells */
    uint32_t values[8] = {0};
    for (int i = 0; i < 8; i++) {
        const uint64_t run = fwi_words_count(children[i]) ? children[i]->at[0] : 0;
        const uint32_t v = (uint32_t)run;
        full[i] = run == fwi_run(0, FWI_CHUNK_BLOCKS - 1, v);
        if (full[i])
            values[i] = merge(editor, key, (uint32_t[]){v, v, v, v, v, v, v, v});
    }
    editor->scratch->patch.count = 0;
    for (uint32_t y = t->low[1]; y < t->high[1]; y++) {
        for (uint32_t z = t->low[2]; z < t->high[2]; z++) {
            for (uint32_t x = t->low[0], end; x < t->high[0]; x = end) {
                const uint32_t i = x / HALF | z / HALF << 1 | y / HALF << 2;
                end = fwi_minu(t->high[0], x < HALF ? HALF : FWI_CHUNK);
                if (full[i])
                    fwi_runs_add(&editor->scratch->patch, fwi_place(x, y, z),
                                 fwi_place(end - 1, y, z), values[i]);
                else
                    merge_row(editor, key, children[i], x, end, y, z);
            }
        }
    }
}

/* One cell, as after most edits by hand: its eight lie in two short stretches of one child. */
static void merge_cell(fwi_editor *editor, fwi_record_key key, const fwi_words *child,
                       const uint8_t *at)
{
    uint32_t cells[8], n = 0;
    for (uint32_t i = 0; i < 8; i++) {
        const uint32_t place =
            fwi_place(2 * at[0] + (i & 1), 2 * at[1] + (i >> 2), 2 * at[2] + (i >> 1 & 1));
        n = fwi_runs_seek(child, n, place);
        const bool edited = n < fwi_words_count(child) && fwi_run_first(child->at[n]) <= place;
        cells[i] = edited ? (uint32_t)child->at[n] : FWI_UNEDITED;
    }
    const uint32_t place = fwi_place(at[0], at[1], at[2]);
    editor->scratch->patch.count = 0;
    fwi_runs_add(&editor->scratch->patch, place, place, merge(editor, key, cells));
}

static fw_result remake(fwi_editor *editor, fwi_record_key key, const patched *t, bool *out_changed,
                        fw_error *error)
{
    if (t->high[0] + t->high[1] + t->high[2] == t->low[0] + t->low[1] + t->low[2] + 3) {
        fwi_record_slot *child;
        const fw_result found = fwi_table_find(
            &editor->table,
            fwi_key_child(key, t->low[0] >> 4 | t->low[2] >> 4 << 1 | t->low[1] >> 4 << 2), &child,
            error);
        if (found != FW_OK)
            return found;
        merge_cell(editor, key, child ? child->words : NULL, t->low);
        return overlay(editor, key, out_changed, error);
    }
    fwi_words *children[8] = {0};
    fw_result result = FW_OK;
    for (int i = 0; i < 8 && result == FW_OK; i++) {
        const int half[3] = {i & 1, i >> 2, i >> 1 & 1};
        bool needed = true;
        for (int k = 0; k < 3; k++)
            needed &= half[k] ? t->high[k] > FWI_CHUNK / 2 : t->low[k] < FWI_CHUNK / 2;
        fwi_record_slot *slot = NULL;
        if (needed)
            result = fwi_table_find(&editor->table, fwi_key_child(key, i), &slot, error);
        children[i] = slot ? fwi_words_hold(slot->words) : NULL;
    }
    if (result == FW_OK)
        merge_children(editor, key, children, t);
    for (int i = 0; i < 8; i++)
        fwi_words_release(editor->allocator, children[i]);
    return result == FW_OK ? overlay(editor, key, out_changed, error) : result;
}

static int compare_places(const void *a, const void *b)
{
    return memcmp(((const patched *)a)->at, ((const patched *)b)->at, sizeof((patched *)0)->at);
}

/* Turns the list into that of the parents. */
static size_t go_up(patched *list, size_t count)
{
    for (patched *t = list; t < list + count; t++) {
        for (int k = 0; k < 3; k++) {
            t->low[k] = (uint8_t)(((t->at[k] & 1) * FWI_CHUNK + t->low[k]) / 2);
            t->high[k] = (uint8_t)(((t->at[k] & 1) * FWI_CHUNK + t->high[k] + 1) / 2);
            t->at[k] >>= 1;
        }
    }
    if (count > 1)
        qsort(list, count, sizeof *list, compare_places);
    size_t parents = 0;
    for (const patched *t = list; t < list + count; t++) {
        if (parents == 0 || compare_places(t, &list[parents - 1]) != 0)
            list[parents++] = *t;
        patched *parent = &list[parents - 1];
        for (int k = 0; k < 3; k++) {
            parent->low[k] = (uint8_t)fwi_minu(parent->low[k], t->low[k]);
            parent->high[k] = (uint8_t)fwi_maxu(parent->high[k], t->high[k]);
        }
    }
    return parents;
}

fw_result fwi_patch_carry_up(fwi_editor *editor, fw_error *error)
{
    patched *list = editor->scratch->patched.data;
    size_t count = editor->scratch->patched_count;
    editor->scratch->patched_count = 0;
    for (uint32_t level = 1; count > 0 && level < FWI_BLOCK_LEVELS; level++) {
        const size_t parents = go_up(list, count);
        count = 0;
        for (const patched *t = list; t < list + parents; t++) {
            bool changed;
            const fw_result result =
                remake(editor, fwi_key_at(t->kind, t->at[0], t->at[1], t->at[2], level), t,
                       &changed, error);
            if (result != FW_OK)
                return result;
            if (changed)
                list[count++] = *t;
        }
    }
    return FW_OK;
}
