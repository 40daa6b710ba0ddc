#include "sim/step.h"

#include "base/maths.h"

enum { TURN_WORK = 64 };

void fwi_sim_release_working_memory(fw_sim *sim)
{
    fwi_schedule_clear(&sim->schedule);
    fwi_terrain_cache_clear(&sim->cache);
    fwi_moves_release(&sim->moves, sim->allocator);
    fwi_free(*sim->allocator, sim->scratch);
    sim->scratch = NULL;
}

static bool schedule_disturbed(void *user, fwi_record_key key, size_t box)
{
    fw_sim *sim = user;
    return fwi_schedule_add(&sim->schedule, key, sim->next_cause + (uint32_t)box);
}

static fw_result find_work(fw_sim *sim, fwi_editor *editor, fw_error *error)
{
    fw_result result = fwi_foci_wake(&sim->foci, editor, &sim->schedule, error);
    if (result == FW_OK)
        result = fwi_disturbances_record(editor, schedule_disturbed, sim, error);
    if (result == FW_OK) {
        sim->next_cause += (uint32_t)editor->disturbances.count;
        fwi_disturbances_clear(&editor->disturbances, sim->allocator);
    }
    return result;
}

/* False when out of memory. */
static bool prepare(fw_sim *sim, const fwi_editor *editor)
{
    if (sim->tree_revision != editor->table.draft->tree_revision)
        fwi_terrain_cache_clear(&sim->cache);
    sim->tree_revision = editor->table.draft->tree_revision;
    fwi_moves_clear(&sim->moves);
    if (!sim->scratch && (sim->scratch = fwi_alloc(sim->allocator, sizeof *sim->scratch)))
        memset(&sim->scratch->marks, 0, sizeof sim->scratch->marks);
    return sim->scratch != NULL;
}

static fw_result take_turn(const fw_sim *sim, fwi_chunk_visit *visit, const fwi_turn *turn,
                           fw_error *error)
{
    fwi_table *table = &visit->editor->table;
    fwi_record marked;
    visit->work += TURN_WORK;
    fw_result result = fwi_table_read(table, table->draft, turn->chunk, true, &marked, error);
    const uint32_t age = fwi_foci_age_if_awake(&sim->foci, turn->chunk, marked.words);
    fwi_record_key notes = turn->chunk;
    notes.kind = FWI_FLOW_RECORD;
    if (result == FW_OK && age != FWI_UNEDITED &&
        !fwi_table_is_damaged(table, table->draft, notes)) {
        const fwi_move_group next = {turn->chunk, .age = fwi_minu(age + 1, FW_SIM_UNATTENDED_STEPS),
                                     .cause = turn->cause};
        result = fwi_visit_chunk(visit, marked.words, next, error);
    }
    fwi_words_release(sim->allocator, marked.words);
    return result;
}

/* False when out of memory. */
static bool schedule_new_marks(fw_sim *sim)
{
    const fwi_move_list *list = &sim->moves.lists[FWI_NEW_MARKS];
    const fwi_move_group *groups = list->groups.data;
    for (size_t i = 0; i < list->group_count; i++)
        if (!fwi_schedule_add(&sim->schedule, groups[i].chunk, groups[i].cause))
            return false;
    return true;
}

/* The step's own edits disturb only what the rules have marked. */
static fw_result apply_moves(fw_sim *sim, fwi_editor *editor, fw_error *error)
{
    uint64_t changes = 0;
    editor->disturbances.is_tracked = false;
    editor->world->edits->reader.failure = FW_OK; /* of a chunk that was left for later */
    const fw_result result = fwi_moves_apply(&sim->moves, editor, &changes, error);
    editor->disturbances.is_tracked = true;
    fwi_table_end_step(&editor->table, result == FW_OK);
    sim->stats.changes += result == FW_OK ? changes : 0;
    return result;
}

/*
 * A chunk whose edits are damaged keeps its marks, but gets no more turns. The logger has been
 * told, and the step does not fail, or no save with such marks could be stepped until its repair.
 */
static fw_result move_within_budget(fw_sim *sim, fwi_editor *editor, fw_error *error)
{
    const size_t count = fwi_schedule_count(&sim->schedule);
    const fwi_turn *plan = prepare(sim, editor) ? fwi_schedule_plan(&sim->schedule) : NULL;
    if (!plan)
        return FWI_NO_MEMORY(error, "the simulation");
    fwi_chunk_visit visit = {editor, &sim->materials, &sim->cache, sim->scratch, &sim->moves, 0};
    fw_result unread = FW_OK;
    size_t taken = 0;
    for (; taken < count && visit.work < sim->budget; taken++) {
        const fwi_turn *turn = &plan[taken];
        fw_error cause;
        const fw_result result = take_turn(sim, &visit, turn, &cause);
        if (result == FW_OK || result == FW_ERROR_FORMAT)
            continue;
        if (result == FW_ERROR_OUT_OF_MEMORY ||
            !fwi_schedule_add(&sim->schedule, turn->chunk, turn->cause))
            return FWI_NO_MEMORY(error, "the simulation");
        unread = FWI_FAIL(error, result, "%s", cause.message);
    }
    if (!schedule_new_marks(sim))
        return FWI_NO_MEMORY(error, "the simulation");
    const fw_result result = apply_moves(sim, editor, error);
    if (result != FW_OK)
        return result;
    fwi_schedule_finish(&sim->schedule, taken);
    sim->stats.work += visit.work;
    return unread;
}

fw_result fwi_sim_step(fw_sim *sim, fwi_editor *editor, fw_error *error)
{
    fw_result result = find_work(sim, editor, error);
    if (result == FW_OK && fwi_schedule_count(&sim->schedule) > 0)
        result = move_within_budget(sim, editor, error);
    if (fwi_schedule_count(&sim->schedule) == 0)
        fwi_sim_release_working_memory(sim);
    return result;
}
