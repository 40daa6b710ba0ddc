#include "net/server/entities/rewind.h"

void fwi_past_destroy(fwi_past *past, const fw_allocator *allocator)
{
    for (size_t i = 0; i < FWI_PAST_TICKS; i++) {
        fwi_free(*allocator, past->frames[i].entities.data);
        fwi_free(*allocator, past->frames[i].players.data);
    }
}

static uint32_t make_room(const fw_allocator *allocator, fwi_buffer *poses, uint32_t count)
{
    return fwi_reserve(allocator, poses, count * sizeof(fwi_past_pose)) ? count : 0;
}

fwi_past_tick *fwi_past_begin(fwi_past *past, const fwi_entity_table *table,
                              const fwi_sessions *sessions)
{
    fwi_past_tick *frame = &past->frames[past->count++ % FWI_PAST_TICKS];
    frame->tick = table->tick;
    frame->longest_move = 0;
    frame->entity_count = make_room(table->allocator, &frame->entities, table->slot_end);
    frame->player_count = make_room(table->allocator, &frame->players, sessions->end);
    fwi_past_pose *poses = frame->players.data;
    for (uint32_t peer = 0; peer < frame->player_count; peer++) {
        const fwi_session *session = sessions->by_peer[peer];
        const fw_player *player = fwi_session_is_playing(session) ? &session->player : NULL;
        poses[peer] = player ? (fwi_past_pose){player->mover.position, .player = player->id,
                                               .crouching = player->mover.crouching}
                             : (fwi_past_pose){0};
    }
    return frame;
}

fwi_rewind fwi_rewind_to(const fwi_past *past, double seen_at)
{
    fwi_rewind moment = {0};
    if (past->count == 0 || seen_at == 0)
        return moment;
    const fwi_past_tick *newest = &past->frames[(past->count - 1) % FWI_PAST_TICKS];
    const double tick =
        fwi_max(seen_at * FW_TICK_RATE, (double)newest->tick - FW_MAX_REWIND * FW_TICK_RATE);
    if (tick > (double)newest->tick)
        return moment;
    moment.before = moment.after = newest;
    for (uint64_t back = 2;
         (double)moment.before->tick > tick && back <= FWI_PAST_TICKS && back <= past->count;
         back++) {
        moment.after = moment.before;
        moment.before = &past->frames[(past->count - back) % FWI_PAST_TICKS];
        moment.farthest += moment.after->longest_move;
    }
    const double ticks = fwi_max((double)(moment.after->tick - moment.before->tick), 1);
    moment.share = fwi_clamp((tick - (double)moment.before->tick) / ticks, 0, 1);
    return moment;
}

/* Clients do not draw a teleport as a flight either. `from` may be NULL. */
static fw_mover blend(const fwi_rewind *moment, const fwi_past_pose *from, const fwi_past_pose *to,
                      bool is_body)
{
    from = from ? from : to;
    const fw_vec3 way = fwi_along(to->position, from->position, -1);
    const double ticks = (double)(moment->after->tick - moment->before->tick);
    const double share =
        is_body || !fwi_is_teleport(way, ticks) ? moment->share : floor(moment->share);
    return (fw_mover){.position = fwi_along(from->position, way, share),
                      .crouching = from->crouching};
}

/* NULL if the frame is from before the entity had its slot. */
static const fwi_past_pose *entity_in(const fwi_past_tick *frame, const fwi_entity *entity)
{
    return frame->tick > entity->origin_tick && entity->slot < frame->entity_count
               ? (const fwi_past_pose *)frame->entities.data + entity->slot
               : NULL;
}

bool fwi_rewind_entity(const fwi_rewind *moment, const fwi_entity *entity, fwi_hit_shape *out_shape)
{
    *out_shape = fwi_entity_shape(entity);
    if (!moment->after)
        return true;
    const fwi_past_pose *from = entity_in(moment->before, entity);
    const fwi_past_pose *to = entity_in(moment->after, entity);
    if (!to)
        return false;
    const fw_mover then = blend(moment, from, to, entity->motion == FW_ENTITY_BODY);
    if (entity->motion == FW_ENTITY_MOVER)
        *out_shape = fwi_mover_shape(&entity->gait, &then);
    out_shape->position = then.position;
    const double yaw = (double)to->yaw, turn = from ? remainder(yaw - (double)from->yaw, 360) : 0;
    out_shape->yaw = yaw - turn * (1 - moment->share);
    return true;
}

static const fwi_past_pose *player_in(const fwi_past_tick *frame, const fwi_session *session)
{
    const fwi_past_pose *poses = frame->players.data;
    const uint32_t peer = session->peer.link.peer;
    return peer < frame->player_count && poses[peer].player == session->player.id ? &poses[peer]
                                                                                  : NULL;
}

bool fwi_rewind_player(const fwi_rewind *moment, const fwi_session *session, fw_mover *out_mover)
{
    const fwi_past_pose *to = moment->after ? player_in(moment->after, session) : NULL;
    *out_mover =
        to ? blend(moment, player_in(moment->before, session), to, false) : session->player.mover;
    return to || !moment->after;
}
