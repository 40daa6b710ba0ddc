#include "world/edits/disturbances.h"

#include "base/error.h"
#include "world/edits/patch.h"

/* Beyond this many, the boxes that start in one chunk become one box around them. */
enum { MOST_EXACT_BOXES = 1 << 17, KEPT_BOXES = 1024 };

/* Whether `b` continues `a` along one axis, so that the box around both holds nothing else. */
static bool continues(const fwi_cells *a, const fwi_cells *b)
{
    int same = 0, touching = 0;
    for (int k = 0; k < 3; k++) {
        same += a->low[k] == b->low[k] && a->high[k] == b->high[k];
        touching += a->high[k] == b->low[k];
    }
    return same == 2 && touching == 1;
}

/* A fill comes chunk by chunk, and ends up as one box. */
bool fwi_disturbances_add(fwi_disturbances *log, const fw_allocator *allocator,
                          const fwi_cells *cells)
{
    if (!log->is_tracked)
        return true;
    if (!fwi_reserve(allocator, &log->boxes, (log->count + 1) * sizeof *cells))
        return false;
    fwi_cells *boxes = log->boxes.data, box = *cells;
    while (log->count > log->kept && continues(&boxes[log->count - 1], &box))
        box = fwi_cells_around(box, &boxes[--log->count]);
    boxes[log->count++] = box;
    return true;
}

typedef struct chunk_box {
    fwi_record_key key;
    uint32_t number; /* from 1 */
} chunk_box;

/* A box for which the map has no memory stays as it is. */
static void compact(fwi_disturbances *log, const fw_allocator *allocator)
{
    fwi_cells *boxes = log->boxes.data;
    fwi_record_map map = {0};
    size_t count = 0;
    for (size_t i = 0; i < log->count; i++) {
        const fwi_cells chunks = fwi_cells_coarser(boxes[i], FWI_CHUNK_SHIFT);
        const fwi_record_key key =
            fwi_key_at(FWI_PENDING_RECORD, chunks.low[0], chunks.low[1], chunks.low[2], 0);
        chunk_box *found = fwi_map_put(&map, sizeof *found, key, allocator);
        if (found && found->number > 0) {
            boxes[found->number - 1] = fwi_cells_around(boxes[found->number - 1], &boxes[i]);
            continue;
        }
        boxes[count++] = boxes[i];
        if (found)
            found->number = (uint32_t)count;
    }
    fwi_free(*allocator, map.entries);
    log->count = log->compacted = count;
    log->recorded = 0;
}

void fwi_disturbances_end_step(fwi_disturbances *log, const fw_allocator *allocator, bool keep)
{
    log->count = keep ? log->count : log->kept;
    if (log->count > MOST_EXACT_BOXES + 2 * log->compacted)
        compact(log, allocator);
    log->kept = log->count;
    atomic_store_explicit(&log->any, log->count > 0, memory_order_release);
}

void fwi_disturbances_clear(fwi_disturbances *log, const fw_allocator *allocator)
{
    log->count = log->kept = log->recorded = log->compacted = 0;
    atomic_store_explicit(&log->any, false, memory_order_release);
    if (!log->is_tracked || log->boxes.size > KEPT_BOXES * sizeof(fwi_cells)) {
        fwi_free(*allocator, log->boxes.data);
        log->boxes = (fwi_buffer){0};
    }
}

fw_result fwi_pending_record_add(fwi_editor *editor, fwi_record_key key, const uint64_t *runs,
                                 uint32_t count, uint32_t age, fw_error *error)
{
    fwi_record_slot *slot;
    fw_result result = fwi_table_find(&editor->table, key, &slot, error);
    if (result != FW_OK || count == 0 || (slot && slot->damaged))
        return result;
    const fwi_words *old = slot ? slot->words : NULL;
    const uint32_t end = fwi_words_count(old);
    uint32_t old_age;
    fwi_runs_expand(old, FWI_PENDING_AGE, 1, &old_age);

    fwi_run_list *patch = &editor->scratch->patch;
    patch->count = 0;
    if (age < old_age)
        fwi_runs_add(patch, FWI_PENDING_AGE, FWI_PENDING_AGE, age);
    uint32_t next = fwi_runs_seek(old, 0, fwi_run_first(runs[0]));
    for (const uint64_t *run = runs; run < runs + count; run++) {
        for (uint32_t row = fwi_run_first(*run), last; row <= fwi_run_last(*run); row = last + 1) {
            last = fwi_run_last(*run);
            const uint32_t value = fwi_runs_value(fwi_words_array(old), &next, end, row, &last);
            fwi_runs_add(patch, row, last, value & (uint32_t)*run);
        }
    }
    return fwi_patch_overlay(editor, key, error);
}

static fw_result mark_part(fwi_editor *editor, fwi_record_key key, const fwi_cells *part,
                           fw_error *error)
{
    const uint32_t marks = UINT32_MAX >> (FWI_CHUNK - fwi_cells_size(part, 0))
                                             << (part->low[0] & (FWI_CHUNK - 1));
    uint64_t runs[FWI_CHUNK];
    uint32_t count = 0;
    for (int64_t y = part->low[1]; y < part->high[1]; y++) {
        const uint32_t row = FWI_PENDING_FALLS + (fwi_place(0, y, part->low[2]) >> FWI_CHUNK_SHIFT);
        runs[count++] = fwi_run(row, row + fwi_cells_size(part, 2) - 1, ~marks);
    }
    return fwi_pending_record_add(editor, key, runs, count, 0, error);
}

static fw_result record_box(fwi_editor *editor, size_t number, fwi_pending_visitor visit,
                            void *user, fw_error *error)
{
    const fwi_disturbances *log = &editor->disturbances;
    fwi_cells cells = ((const fwi_cells *)log->boxes.data)[number];
    for (int k = 0; k < 3; k++) {
        cells.low[k]--;
        cells.high[k]++;
    }
    const fwi_cells chunks = fwi_cells_coarser(cells, FWI_CHUNK_SHIFT);
    FWI_EACH_CELL(chunks)
    {
        const fwi_record_key key = fwi_key_at(FWI_PENDING_RECORD, x, y, z, 0);
        const fwi_cells part = fwi_cells_common(fwi_chunk_cells(x, y, z, 0, 0), &cells);
        const fw_result result =
            number < log->recorded ? FW_OK : mark_part(editor, key, &part, error);
        if (result != FW_OK)
            return result;
        if (visit && !visit(user, key, number))
            return FWI_NO_MEMORY(error, "the simulation");
    }
    return FW_OK;
}

fw_result fwi_disturbances_record(fwi_editor *editor, fwi_pending_visitor visit, void *user,
                                  fw_error *error)
{
    fwi_disturbances *log = &editor->disturbances;
    editor->history.is_logging = false;
    fw_result result =
        fwi_editor_provide_scratch(editor) ? FW_OK : FWI_NO_MEMORY(error, "the simulation");
    for (size_t n = visit ? 0 : log->recorded; n < log->count && result == FW_OK; n++)
        result = record_box(editor, n, visit, user, error);
    fwi_table_end_step(&editor->table, result == FW_OK);
    if (result == FW_OK)
        log->recorded = log->count;
    return result;
}

bool fwi_disturbances_save(fwi_editor *editor)
{
    const fwi_disturbances *log = &editor->disturbances;
    return !log->is_saved || log->recorded == log->count ||
           fwi_disturbances_record(editor, NULL, NULL, NULL) != FW_ERROR_OUT_OF_MEMORY;
}
