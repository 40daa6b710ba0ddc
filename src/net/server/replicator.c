#include "net/server/replicator.h"

#include "codec/differences.h"
#include "net/wire/record_keys.h"

static bool set_watched(fw_world *world, bool watched)
{
    fwi_replication_begin(world);
    const bool changed = fwi_replication_watch(world, watched);
    fwi_replication_end(world);
    return changed;
}

fw_result fwi_replicator_start(fwi_replicator *replicator, fw_world *world, fw_error *error)
{
    if (!set_watched(world, true))
        return FWI_FAIL(error, FW_ERROR_BUSY, "the world has a server already");
    replicator->world = world;
    replicator->difference.allocator = &fw_world_description(world)->allocator;
    return FW_OK;
}

void fwi_replicator_destroy(fwi_replicator *replicator)
{
    if (!replicator->world)
        return;
    (void)set_watched(replicator->world, false);
    fwi_writer_release(&replicator->difference);
}

typedef struct change_context {
    fwi_replicator *replicator;
    const fwi_sessions *sessions;
} change_context;

static void broadcast_change(void *user, const fwi_record *now, const fwi_words *before)
{
    const change_context *context = user;
    const fw_world *world = context->replicator->world;
    if (!fwi_kind_is_sent(world, now->key.kind))
        return;
    fwi_writer *difference = fwi_packet_begin(&context->replicator->difference);
    const bool differs = fwi_difference_write(now, before, difference);
    FWI_EACH_PLAYER (context->sessions, session)
        fwi_record_stream_change(&session->records, world, now, differs ? difference : NULL);
}

static void sweep_in_turn(fwi_replicator *replicator, const fwi_sessions *sessions)
{
    fwi_sweep_budget budget = {0};
    for (uint32_t n = 0; n < sessions->end; n++) {
        replicator->last_swept = (replicator->last_swept + 1) % sessions->end;
        fwi_session *session = sessions->by_peer[replicator->last_swept];
        if (!fwi_session_is_playing(session))
            continue;
        fwi_record_stream_sweep(&session->records, replicator->world, &budget);
        if (fwi_sweep_budget_is_spent(&budget))
            return;
    }
}

void fwi_replicator_tick(fwi_replicator *replicator, const fwi_sessions *sessions)
{
    fw_world *world = replicator->world;
    FWI_EACH_PLAYER (sessions, session)
        fwi_record_stream_follow(&session->records, world, session->player.mover.position);

    /* A sweep must send the very version from which the next tick's difference is made. */
    fwi_replication_begin(world);
    fwi_replication_revisions(world, broadcast_change, &(change_context){replicator, sessions});
    sweep_in_turn(replicator, sessions);
    fwi_replication_end(world);
}
