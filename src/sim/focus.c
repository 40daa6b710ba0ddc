#include "sim/focus.h"

#include <farwood/sim.h>

#include "base/maths.h"
#include "world/edits/replication.h"

typedef struct focus {
    fwi_record_key chunk;
    bool is_new;
} focus;

bool fwi_foci_set(fwi_foci *foci, const fw_world *world, const fw_vec3 *places, uint32_t count)
{
    if (!fwi_reserve(&world->desc->allocator, &foci->list, count * sizeof(focus)))
        return false;
    focus *list = foci->list.data;
    for (uint32_t i = 0; i < count; i++) {
        const fwi_record_key chunk = fwi_replication_key_at(world, FWI_BLOCK_RECORD, places[i]);
        if (i >= foci->count || !fwi_keys_are_equal(list[i].chunk, chunk)) {
            list[i] = (focus){chunk, true};
            foci->has_moved = true;
        }
    }
    foci->count = count;
    foci->are_given = true;
    return true;
}

static fwi_cells chunks_near(const fwi_foci *foci, const focus *f)
{
    const int64_t reach = foci->reach, x = f->chunk.x, y = f->chunk.y, z = f->chunk.z;
    return (fwi_cells){
        {x - reach, y - reach, z - reach}, {x + reach + 1, y + reach + 1, z + reach + 1}, 0};
}

uint32_t fwi_foci_age_if_awake(const fwi_foci *foci, fwi_record_key chunk, const fwi_words *marked)
{
    if (fwi_words_count(marked) == 0)
        return FWI_UNEDITED;
    uint32_t age;
    fwi_runs_expand(marked, FWI_PENDING_AGE, 1, &age);
    bool is_awake = age < FW_SIM_UNATTENDED_STEPS || !foci->are_given;
    for (uint32_t i = 0; i < foci->count && !is_awake; i++) {
        const fwi_cells near = chunks_near(foci, (const focus *)foci->list.data + i);
        is_awake = fwi_key_overlaps(chunk, &near);
    }
    return is_awake ? fwi_minu(age, FW_SIM_UNATTENDED_STEPS) : FWI_UNEDITED;
}

typedef struct search {
    const fwi_foci *foci;
    fwi_table *table;
    fwi_schedule *schedule;
    const fwi_cells *chunks; /* NULL for all */
    fw_error *error;
} search;

static fw_result wake_below(const search *s, fwi_record_key key)
{
    if (s->chunks && !fwi_key_overlaps(key, s->chunks))
        return FW_OK;
    fwi_record_slot *slot;
    fw_result result = fwi_table_find(s->table, key, &slot, s->error);
    if (result != FW_OK || !slot)
        return result;
    if (key.level == 0)
        return fwi_foci_age_if_awake(s->foci, key, slot->words) == FWI_UNEDITED ||
                       fwi_schedule_add(s->schedule, key, 0)
                   ? FW_OK
                   : FWI_NO_MEMORY(s->error, "the simulation");
    for (int i = 0, children = slot->children; i < 8 && result == FW_OK; i++)
        if (children >> i & 1)
            result = wake_below(s, fwi_key_child(key, i));
    return result;
}

fw_result fwi_foci_wake(fwi_foci *foci, fwi_editor *editor, fwi_schedule *schedule, fw_error *error)
{
    const fwi_record_key top = fwi_key_top(FWI_PENDING_RECORD);
    const search everywhere = {foci, &editor->table, schedule, NULL, error};
    fw_result result = foci->has_resumed ? FW_OK : wake_below(&everywhere, top);
    foci->has_resumed = result == FW_OK;
    for (uint32_t i = 0; i < foci->count && result == FW_OK; i++) {
        focus *f = (focus *)foci->list.data + i;
        const fwi_cells near = chunks_near(foci, f);
        if (f->is_new)
            result = wake_below(&(search){foci, &editor->table, schedule, &near, error}, top);
        f->is_new = result != FW_OK;
    }
    foci->has_moved = result != FW_OK;
    return result;
}
