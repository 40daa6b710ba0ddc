#include "net/server/entities/movers.h"

#include "motion/prefetch.h"

enum { LOOK_AHEAD = 3 }; /* steps that one read from memory takes */

static void prefetch_ahead(const fwi_entity_table *table, uint32_t slot)
{
    if (slot + 2 * LOOK_AHEAD >= table->slot_end)
        return;
    const fwi_entity_slot *soon = fwi_slot_at(table, slot + LOOK_AHEAD);
    fwi_collider_prefetch(table->collider, soon[LOOK_AHEAD].position, soon->position);
    fwi_entity_prefetch(soon->entity, offsetof(fwi_entity, id));
}

static void step_mover(const fwi_entity_table *table, fwi_searches *searches, fwi_entity *entity,
                       double seconds)
{
    if (entity->journey != FW_JOURNEY_NONE)
        fwi_journey_steer(searches, table, entity, seconds);
    (void)fw_mover_step(table->collider, &entity->gait, &entity->input, seconds, &entity->state,
                        NULL);
    fwi_journey_note_step(entity);
    if (entity->input.move.x != 0 || entity->input.move.z != 0)
        entity->yaw = entity->heading;
}

void fwi_entity_movers_step(fwi_entity_movers *movers, fwi_entity_table *table,
                            fwi_searches *searches, const fwi_sessions *sessions, double seconds)
{
    if (!table->collider)
        return;
    const size_t most = (size_t)table->slot_end + sessions->end;
    fw_pusher *pushers = fwi_reserve(table->allocator, &movers->pushers, most * sizeof *pushers)
                             ? movers->pushers.data
                             : NULL;
    size_t count = 0;
    for (uint32_t slot = 0; slot < table->slot_end; slot++) {
        fwi_entity *entity = fwi_awake_in(table, slot);
        if (!entity || fwi_slot_at(table, slot)->motion != FW_ENTITY_MOVER ||
            !fwi_is_prepared(table->preparer, entity->state.position))
            continue;
        prefetch_ahead(table, slot);
        step_mover(table, searches, entity, seconds);
        if (pushers)
            pushers[count++] = (fw_pusher){.mover = &entity->state, .desc = &entity->gait};
    }
    if (count == 0)
        return;
    FWI_EACH_PLAYER (sessions, session)
        pushers[count++] = (fw_pusher){&session->player.mover, &session->gait, INFINITY};
    (void)fw_movers_push(table->collider, pushers, count, NULL);
}
