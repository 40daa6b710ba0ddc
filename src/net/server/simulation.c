#include "net/server/simulation.h"

#include "net/server/edit_rules.h"

/* After this long without inputs a player is stepped anyway, so that it cannot hang in the air. */
#define IDLE_SECONDS 2

fw_result fwi_simulation_start(fwi_simulation *simulation, fw_world *world,
                               const fw_server_desc *desc, fw_error *error)
{
    simulation->world = world;
    simulation->desc = desc;
    const fw_collider_desc cache = {.memory_mb = 16 + desc->max_players / 32};
    fw_result result = fw_collider_create(world, &cache, &simulation->collider, error);
    if (result == FW_OK)
        result = fwi_mover_desc_check(simulation->collider, &desc->mover, error);
    if (result != FW_OK)
        return result;
    simulation->spawn = fw_world_spawn(world);
    return isnan(simulation->spawn.position.y) ? FWI_TERRAIN_FAILED(error) : FW_OK;
}

void fwi_simulation_destroy(fwi_simulation *simulation)
{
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

static fwi_edit_status try_edits(fwi_simulation *simulation, const fwi_sessions *sessions,
                                 const fw_player *player, const fw_edit *edits, uint32_t count)
{
    const fw_server_desc *desc = simulation->desc;
    const fwi_edit_rules rules = {simulation->world, simulation->collider,
                                  &desc->mover,      &desc->hooks,
                                  desc->reach,       desc->clients_write_data};
    const fwi_edit_status status = fwi_edit_rules_check(&rules, sessions, player, edits, count);
    if (status == FWI_EDIT_ACCEPTED &&
        fw_world_edit(simulation->world, edits, count, NULL) != FW_OK)
        return FWI_EDIT_FAILED;
    return status;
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

/* False once the player has no more commands for this tick. */
static bool run_command(fwi_simulation *simulation, const fwi_sessions *sessions,
                        fwi_session *session, double now)
{
    fw_player *player = &session->player;
    fw_edit edits[FW_MAX_EDIT_GROUP];
    const fwi_command command = fwi_commands_next(&session->commands, now, edits);
    switch (command.kind) {
    case FWI_COMMAND_INPUT:
        fwi_input_apply(command.input, simulation->collider, &simulation->desc->mover,
                        &player->mover);
        player->yaw = fwi_input_unpack(command.input).yaw;
        player->pitch = fwi_input_unpack(command.input).pitch;
        return true;
    case FWI_COMMAND_EDIT:
        answer_edits(simulation, session, command.edit_count,
                     try_edits(simulation, sessions, player, edits, command.edit_count));
        return true;
    case FWI_COMMAND_EDIT_TOO_FAST:
        answer_edits(simulation, session, command.edit_count, FWI_EDIT_TOO_FAST);
        return true;
    case FWI_COMMAND_INPUT_TOO_FAST:
        simulation->held_inputs++;
        return false;
    case FWI_COMMAND_NONE:
        break;
    }
    return false;
}

void fwi_simulation_tick(fwi_simulation *simulation, const fwi_sessions *sessions, double now)
{
    FWI_EACH_PLAYER (sessions, session) {
        while (run_command(simulation, sessions, session, now))
            continue;
        const fwi_command_queue *commands = &session->commands;
        if (commands->inputs_done > 0 && now - commands->last_input_at > IDLE_SECONDS)
            fwi_input_apply((fwi_input){0}, simulation->collider, &simulation->desc->mover,
                            &session->player.mover);
    }
}
