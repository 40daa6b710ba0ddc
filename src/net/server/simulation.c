#include "net/server/simulation.h"

#include "net/server/edit_rules.h"

/* After this long without inputs a player is stepped anyway, so that it cannot hang in the air. */
#define IDLE_SECONDS 2

fw_result fwi_simulation_start(fwi_simulation *simulation, fw_world *world, fwi_event_queue *events,
                               const fw_server_desc *desc, fw_error *error)
{
    simulation->world = world;
    simulation->desc = desc;
    simulation->events = events;
    const fw_collider_desc cache = {.memory_mb = 16 + desc->max_players / 32};
    fw_result result = fw_collider_create(world, &cache, &simulation->collider, error);
    if (result == FW_OK)
        result = fwi_mover_desc_check(simulation->collider, &desc->mover, error);
    if (result == FW_OK)
        result = fwi_preparer_create(world, &simulation->preparer, error);
    if (result != FW_OK)
        return result;
    simulation->spawn = fw_world_spawn(world);
    return isnan(simulation->spawn.position.y) ? FWI_GENERATOR_FAILED(world, error) : FW_OK;
}

void fwi_simulation_destroy(fwi_simulation *simulation)
{
    fwi_preparer_destroy(simulation->preparer);
    fw_collider_destroy(simulation->collider);
}

/* Players start on a spiral around the spawn, so that they do not stand in one another. */
void fwi_simulation_spawn(const fwi_simulation *simulation, fw_player *player)
{
    const fw_vec3 centre = simulation->spawn.position;
    const double turn = player->id % 64, out = 1.5 * sqrt(turn);
    const double x = floor(centre.x + out * fwi_sin(137.5 * turn)) + 0.5;
    const double z = floor(centre.z + out * fwi_cos(137.5 * turn)) + 0.5;
    fw_mover mover = {.position = {x, fw_world_height(simulation->world, x, z), z}};
    (void)fw_mover_place(simulation->collider, &simulation->desc->mover, x, z, &mover, NULL);
    /* Where the ground cannot be read, the spawn in the air is still a valid place. */
    player->mover.position = isnan(mover.position.y) ? centre : mover.position;
    player->yaw = simulation->spawn.yaw;
}

/* What is at a place just before the edit with that index is made. */
static uint16_t block_before(const fw_world *world, const fw_edit *edits, uint32_t index,
                             fw_block_place at)
{
    while (index-- > 0) {
        const fw_edit *e = &edits[index];
        if (e->kind == FW_EDIT_DATA)
            continue;
        const bool is_set = e->kind == FW_EDIT_SET;
        const fw_block_box b = is_set ? (fw_block_box){e->set.place, e->set.place} : e->fill.box;
        if (at.x >= b.low.x && at.y >= b.low.y && at.z >= b.low.z && at.x <= b.high.x &&
            at.y <= b.high.y && at.z <= b.high.z)
            return is_set ? e->set.block : e->fill.block;
    }
    return fw_world_block(world, at);
}

static fwi_edit_status try_edits(fwi_simulation *simulation, const fwi_sessions *sessions,
                                 const fwi_session *session, const fw_edit *edits, uint32_t count,
                                 uint16_t *out_replaced)
{
    const fw_server_desc *desc = simulation->desc;
    const fwi_edit_rules rules = {simulation->world, simulation->collider, &desc->hooks,
                                  desc->reach, desc->clients_write_data};
    const fwi_edit_status status = fwi_edit_rules_check(&rules, sessions, session, edits, count);
    if (status != FWI_EDIT_ACCEPTED)
        return status;
    for (uint32_t i = 0; i < count; i++)
        if (edits[i].kind == FW_EDIT_SET)
            out_replaced[i] = block_before(simulation->world, edits, i, edits[i].set.place);
    return fw_world_edit(simulation->world, edits, count, NULL) == FW_OK ? FWI_EDIT_ACCEPTED
                                                                         : FWI_EDIT_FAILED;
}

static void answer_edits(fwi_simulation *simulation, fwi_session *session, uint32_t count,
                         fwi_edit_status status)
{
    const bool accepted = status == FWI_EDIT_ACCEPTED;
    for (uint32_t i = 0; i < count; i++) {
        simulation->edits += accepted;
        simulation->refused_edits += !accepted;
        fwi_put_count(fwi_update_add(&session->updates, FWI_ITEM_EDIT_STATUS), status);
        fwi_save_acks_add_edit(&session->save_acks, accepted, fwi_simulation_mark(simulation));
    }
    fwi_update_set_urgent(&session->updates);
}

/* The events are made first, so that no edit is made of which the host cannot be told. */
static void run_edits(fwi_simulation *simulation, const fwi_sessions *sessions,
                      fwi_session *session, const fwi_command *command, fw_edit *edits)
{
    const uint32_t count = command->edit_count;
    fwi_kept_event *events[FW_MAX_EDIT_GROUP];
    fwi_edit_status status =
        command->kind == FWI_COMMAND_EDIT_TOO_FAST ? FWI_EDIT_TOO_FAST : FWI_EDIT_ACCEPTED;
    for (uint32_t i = 0; i < count; i++) {
        fwi_edit_confine(simulation->world, &edits[i]);
        const fw_event event = {.player = session->player,
                                .seen_at = fwi_seen_at(command->seen_ms, simulation->time),
                                .edit = edits[i],
                                .edit_number = command->last_number + i + 1 - count};
        events[i] = fwi_event_keep(simulation->events, &event);
        status = events[i] ? status : FWI_EDIT_FAILED;
    }
    uint16_t replaced[FW_MAX_EDIT_GROUP] = {0};
    if (status == FWI_EDIT_ACCEPTED)
        status = try_edits(simulation, sessions, session, edits, count, replaced);
    answer_edits(simulation, session, count, status);
    for (uint32_t i = 0; i < count; i++) {
        if (!events[i])
            continue;
        fw_event *event = &events[i]->event;
        event->why = fwi_edit_refusal(status);
        event->kind = event->why ? FW_EVENT_EDIT_REFUSED : FW_EVENT_EDIT_MADE;
        event->replaced = event->why ? 0 : replaced[i];
        fwi_events_push(simulation->events, events[i]);
    }
}

/* False once the player has no more commands for this tick. */
static bool run_command(fwi_simulation *simulation, const fwi_sessions *sessions,
                        fwi_session *session, uint64_t handled_messages, double now)
{
    fw_player *player = &session->player;
    fw_edit edits[FW_MAX_EDIT_GROUP];
    const fwi_command command = fwi_commands_next(&session->commands, now, handled_messages, edits);
    switch (command.kind) {
    case FWI_COMMAND_INPUT:
        fwi_input_apply(command.input, simulation->collider, &session->gait, &player->mover);
        player->yaw = fwi_input_unpack(command.input).yaw;
        player->pitch = fwi_input_unpack(command.input).pitch;
        return true;
    case FWI_COMMAND_EDIT:
    case FWI_COMMAND_EDIT_TOO_FAST:
        run_edits(simulation, sessions, session, &command, edits);
        return true;
    case FWI_COMMAND_INPUT_TOO_FAST:
        simulation->held_inputs++;
        return false;
    case FWI_COMMAND_NONE:
        break;
    }
    return false;
}

void fwi_simulation_tick(fwi_simulation *simulation, const fwi_sessions *sessions, uint64_t tick,
                         double now)
{
    simulation->time = (double)tick / FW_TICK_RATE;
    /* Whoever joins is first placed at the spawn, and a gait is checked at the origin. */
    (void)fwi_is_prepared(simulation->preparer, simulation->spawn.position);
    (void)fwi_is_prepared(simulation->preparer, (fw_vec3){0});
    FWI_EACH_PLAYER (sessions, session) {
        const fwi_command_queue *commands = &session->commands;
        /* The host polls between ticks, so it has seen the messages that earlier ticks released. */
        const uint64_t handled =
            simulation->events->is_polled ? session->inbox.released : UINT64_MAX;
        bool has_land;
        do { /* an edit's hook may move the player, so this is asked before each command */
            fwi_inbox_release(&session->inbox, commands, simulation->time);
            has_land = fwi_is_prepared(simulation->preparer, session->player.mover.position);
        } while (has_land && run_command(simulation, sessions, session, handled, now));
        if (has_land && commands->inputs_done > 0 && now - commands->last_input_at > IDLE_SECONDS)
            fwi_input_apply((fwi_input){0}, simulation->collider, &session->gait,
                            &session->player.mover);
    }
}
