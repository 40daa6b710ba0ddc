/* The public functions of a simulation. */
#include "base/maths.h"
#include "sim/step.h"
#include "world/edits/edit_kinds.h"
#include "world/lifetime.h"

enum { DEFAULT_BUDGET = 1 << 16, DEFAULT_DISTANCE = 128, MOST_DISTANCE = 4096, DEFAULT_MB = 32 };

#define NO_SIM(error) FWI_NULL_HANDLE(error, "the simulation")

static fw_result check_desc(const fw_world *world, const fw_sim_desc *desc, fw_error *error)
{
    if (world->areas)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "a client's world can have no simulation: its server moves the blocks");
    if (!(desc->distance >= 0 && desc->distance <= MOST_DISTANCE))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "a simulation's distance is %g; it must be from 0 to %d", desc->distance,
                        MOST_DISTANCE);
    return FW_OK;
}

static void free_sim(fw_sim *sim)
{
    fwi_sim_release_working_memory(sim);
    fwi_materials_destroy(&sim->materials, sim->allocator);
    fwi_free(*sim->allocator, sim->foci.list.data);
    fwi_free(*sim->allocator, sim);
}

/* False if the world has a simulation already. */
static bool start_tracking(const fw_world *world, bool is_saved)
{
    fwi_editor *editor = fwi_transaction_begin(world);
    fwi_disturbances *log = &editor->disturbances;
    const bool is_free = !log->is_tracked;
    if (is_free) {
        log->is_tracked = true;
        log->is_saved = is_saved;
    }
    fwi_transaction_end(editor, FW_CAUSE_SIM, 0);
    return is_free;
}

fw_result fw_sim_create(fw_world *world, const fw_sim_desc *desc, fw_sim **out_sim, fw_error *error)
{
    if (!out_sim)
        return FWI_NULL_HANDLE(error, "out_sim");
    *out_sim = NULL;
    const fw_sim_desc own = desc ? *desc : (fw_sim_desc){0};
    fw_result result = fwi_world_check_open(world, error);
    if (result == FW_OK)
        result = check_desc(world, &own, error);
    if (result != FW_OK)
        return result;
    const fw_allocator *allocator = &world->desc->allocator;
    fw_sim *sim = fwi_alloc(allocator, sizeof *sim);
    if (!sim)
        return FWI_NO_MEMORY(error, "the simulation");
    const double distance = own.distance > 0 ? own.distance : DEFAULT_DISTANCE;
    const uint64_t bytes = (own.memory_mb ? own.memory_mb : DEFAULT_MB) * UINT64_C(1000000);
    *sim =
        (fw_sim){.world = world,
                 .allocator = allocator,
                 .budget = own.budget ? own.budget : DEFAULT_BUDGET,
                 .foci.reach = (int32_t)-fwi_floor(-distance / FWI_CHUNK),
                 .next_cause = 1,
                 .schedule.allocator = allocator,
                 .cache = {allocator, .capacity = (size_t)(bytes / sizeof(fwi_generated_chunk))}};
    if (!fwi_materials_init(&sim->materials, world))
        result = FWI_NO_MEMORY(error, "the simulation");
    else if (!start_tracking(world, !own.save_after_first_step))
        result = FWI_FAIL(error, FW_ERROR_BUSY, "the world has a simulation already");
    if (result != FW_OK) {
        free_sim(sim);
        return result;
    }
    fwi_world_add_user(world);
    *out_sim = sim;
    return FW_OK;
}

/* A log that cannot be recorded now stays, for the next commit or the next simulation. */
void fw_sim_destroy(fw_sim *sim)
{
    if (!sim)
        return;
    fw_world *world = sim->world;
    fwi_editor *editor = fwi_transaction_begin(world);
    fwi_disturbances *log = &editor->disturbances;
    log->is_tracked = false;
    if (log->is_saved && fwi_world_check_open(world, NULL) == FW_OK)
        (void)fwi_disturbances_save(editor);
    if (!log->is_saved || log->recorded == log->count)
        fwi_disturbances_clear(log, sim->allocator);
    fwi_transaction_end(editor, FW_CAUSE_SIM, 0);
    free_sim(sim);
    fwi_world_remove_user(world);
}

static bool is_at_rest(const fw_sim *sim)
{
    const fwi_disturbances *log = &sim->world->edits->editor->disturbances;
    return sim->foci.has_resumed && !sim->foci.has_moved &&
           fwi_schedule_count(&sim->schedule) == 0 &&
           !atomic_load_explicit(&log->any, memory_order_acquire);
}

fw_result fw_sim_step(fw_sim *sim, fw_error *error)
{
    if (!sim)
        return NO_SIM(error);
    fw_result result = fwi_world_check_open(sim->world, error);
    if (result != FW_OK)
        return result;
    sim->stats.steps++;
    if (is_at_rest(sim))
        return FW_OK;
    fwi_editor *editor = fwi_transaction_begin(sim->world);
    editor->disturbances.is_saved = true;
    result = fwi_sim_step(sim, editor, error);
    fwi_transaction_end(editor, FW_CAUSE_SIM, 0);
    return result;
}

fw_result fw_sim_update(fw_sim *sim, double seconds, fw_error *error)
{
    if (!sim)
        return NO_SIM(error);
    if (!(seconds >= 0))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "seconds is %g; it must be 0 or more",
                        seconds);
    const double period = 1.0 / FW_SIM_RATE, rounding = 1e-9;
    sim->seconds += seconds;
    if (sim->seconds < period - rounding)
        return FW_OK;
    sim->seconds = sim->seconds < 2 * period - rounding ? sim->seconds - period : 0;
    return fw_sim_step(sim, error);
}

fw_result fw_sim_focus(fw_sim *sim, const fw_vec3 *places, uint32_t count, fw_error *error)
{
    if (!sim)
        return NO_SIM(error);
    if (count > 0 && !places)
        return FWI_NULL_HANDLE(error, "places");
    for (uint32_t i = 0; i < count; i++)
        if (!fwi_in_range(places[i]))
            return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                            "focus %u must be within %g m of the origin", i, FW_MAX_COORDINATE);
    return fwi_foci_set(&sim->foci, sim->world, places, count)
               ? FW_OK
               : FWI_NO_MEMORY(error, "the simulation");
}

fw_result fw_sim_disturb(fw_sim *sim, fw_block_box box, fw_error *error)
{
    if (!sim)
        return NO_SIM(error);
    fwi_cells cells;
    fw_result result = fwi_world_check_open(sim->world, error);
    if (result == FW_OK)
        result = fwi_edit_check_box(sim->world, box, &cells, error);
    if (result != FW_OK)
        return result;
    fwi_editor *editor = fwi_transaction_begin(sim->world);
    const bool added = fwi_disturbances_add(&editor->disturbances, sim->allocator, &cells);
    fwi_disturbances_end_step(&editor->disturbances, sim->allocator, added);
    fwi_transaction_end(editor, FW_CAUSE_SIM, 0);
    return added ? FW_OK : FWI_NO_MEMORY(error, "the simulation");
}

fw_sim_stats fw_sim_statistics(const fw_sim *sim)
{
    if (!sim)
        return (fw_sim_stats){0};
    fw_sim_stats stats = sim->stats;
    stats.at_rest = is_at_rest(sim);
    stats.active_chunks = (uint32_t)fwi_schedule_count(&sim->schedule);
    return stats;
}
