#include "net/server/moving_blocks.h"

fw_result fwi_moving_blocks_start(fwi_moving_blocks *moving, fw_world *world,
                                  const fw_server_desc *desc, fw_error *error)
{
    if (!desc->sim)
        return FW_OK;
    moving->allocator = &fw_world_description(world)->allocator;
    moving->logger = &desc->logger;
    moving->places = fwi_alloc(moving->allocator, desc->max_players * sizeof *moving->places);
    return moving->places ? fw_sim_create(world, desc->sim, &moving->sim, error)
                          : FWI_NO_MEMORY(error, "the server");
}

void fwi_moving_blocks_destroy(fwi_moving_blocks *moving)
{
    if (moving->places)
        fwi_free(*moving->allocator, moving->places);
    fw_sim_destroy(moving->sim);
}

_Static_assert(FW_TICK_RATE % FW_SIM_RATE == 0, "a step is due every so many ticks");

void fwi_moving_blocks_tick(fwi_moving_blocks *moving, const fwi_sessions *sessions,
                            fwi_preparer *preparer)
{
    if (!moving->sim || ++moving->ticks % (FW_TICK_RATE / FW_SIM_RATE) != 0)
        return;
    uint32_t count = 0;
    FWI_EACH_PLAYER (sessions, session) {
        if (fwi_is_prepared(preparer, session->player.mover.position))
            moving->places[count++] = session->player.mover.position;
    }
    fw_error cause, warning;
    const bool is_failing = fw_sim_focus(moving->sim, moving->places, count, &cause) != FW_OK ||
                            fw_sim_step(moving->sim, &cause) != FW_OK;
    if (is_failing && !moving->is_failing) {
        fwi_explain(&warning, "some liquids or falling blocks cannot move: %s", cause.message);
        fwi_warn(moving->logger, &warning);
    }
    moving->is_failing = is_failing;
}
