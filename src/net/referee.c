/*
 * Moves players and judges their edits, in the very order in which each made them. It never makes
 * up an input for one that is late, so a client that nothing else disturbs predicts exactly.
 */
#include "net/server.h"

#include "base/maths.h"

#define IDLE_SECONDS 2 /* after this, one that sends no inputs no longer hangs in the air */

void fwi_referee_inputs(fwi_session *session, fwi_reader *in)
{
    const uint64_t before = fwi_get_count(in, session->inputs_done);
    const uint64_t count = fwi_get_count(in, session->stage == FWI_PLAYING ? FWI_MOST_INPUTS : 0);
    for (uint64_t number = before + 1; number <= before + count; number++) {
        const uint8_t *bytes = fwi_get_bytes(in, sizeof(fwi_input));
        if (bytes && number == session->inputs_received + 1)
            memcpy(&session->inputs[++session->inputs_received % FWI_MOST_INPUTS], bytes,
                   sizeof(fwi_input));
    }
}

void fwi_referee_edit(const fw_server *server, fwi_session *session, fwi_reader *in)
{
    in->failed |= session->edits_received - session->edits_done == FW_MAX_PENDING_EDITS;
    const uint64_t after_input = fwi_get_count(in, session->inputs_done + FWI_MOST_INPUTS);
    const fw_edit edit = fwi_edit_read(server->world, in);
    if (!fwi_is_read_whole(in))
        return;
    const size_t at = ++session->edits_received % FW_MAX_PENDING_EDITS;
    session->edits[at].edit = edit;
    session->edits[at].after_input = after_input;
}

static bool is_within(fw_vec3 head, double reach, double x, double y, double z)
{
    const fw_vec3 apart = fwi_along((fw_vec3){x, y, z}, head, -1);
    return fwi_dot(apart, apart) <= reach * reach;
}

static double farther(double from, int32_t a, int32_t b)
{
    return 0.5 + (fabs(a + 0.5 - from) > fabs(b + 0.5 - from) ? a : b);
}

/* The map comes first, so that nobody makes the server load edits from far away. */
static bool reaches_ground(const fw_world *world, fw_vec3 head, double reach, double x, double z)
{
    return is_within(head, reach, x, head.y, z) &&
           is_within(head, reach, x, fw_world_height(world, x, z), z);
}

static fwi_verdict judge_reach(const fw_server *server, const fw_player *player, const fw_edit *e)
{
    const fw_world *world = server->world;
    const double reach = server->desc.reach, height = server->desc.mover.height;
    const fw_vec3 head =
        fwi_along(player->mover.position, (fw_vec3){0, 0.9, 0}, height > 0 ? height : 1.8);
    bool near;
    if (e->kind == FW_EDIT_SET || e->kind == FW_EDIT_FILL) {
        const fw_block_box b =
            e->kind == FW_EDIT_SET ? (fw_block_box){e->set.place, e->set.place} : e->fill.box;
        near = is_within(head, reach, farther(head.x, b.low.x, b.high.x),
                         farther(head.y, b.low.y, b.high.y), farther(head.z, b.low.z, b.high.z));
    } else if (e->kind == FW_EDIT_RAISE) {
        near = e->raise.radius <= reach && fabs(e->raise.amount) <= reach &&
               reaches_ground(world, head, reach, e->raise.x, e->raise.z);
    } else if (e->kind == FW_EDIT_FLATTEN) {
        near = e->flatten.radius <= reach && fabs(e->flatten.height - head.y) <= reach &&
               reaches_ground(world, head, reach, e->flatten.x, e->flatten.z);
    } else if (e->kind == FW_EDIT_PLANT) {
        near = reaches_ground(world, head, reach, e->plant.x, e->plant.z);
    } else {
        fw_tree tree;
        if (fw_world_tree(world, e->fell.id, &tree, NULL) != FW_OK)
            return FWI_IMPOSSIBLE;
        const fw_vec3 foot = tree.position;
        near = is_within(head, reach + tree.trunk_radius, foot.x,
                         fwi_clamp(head.y, foot.y, foot.y + tree.height), foot.z);
    }
    return near ? FWI_ACCEPTED : FWI_TOO_FAR;
}

static fwi_verdict judge_burial(fw_server *server, const fw_edit *edit)
{
    FWI_EACH_PLAYER(server, session)
    {
        const fw_result result = fw_mover_check_edit(server->collider, &server->desc.mover,
                                                     &session->player.mover, edit, NULL);
        if (result != FW_OK)
            return result == FW_ERROR_REFUSED ? FWI_BURIES : FWI_IMPOSSIBLE;
    }
    return FWI_ACCEPTED;
}

static fwi_verdict judge(fw_server *server, fwi_session *session, const fw_edit *edit)
{
    const fw_server_hooks *hooks = &server->desc.hooks;
    if (session->edit_credit < 1)
        return FWI_TOO_FAST;
    session->edit_credit--;
    fwi_verdict verdict = judge_reach(server, &session->player, edit);
    if (verdict == FWI_ACCEPTED)
        verdict = judge_burial(server, edit);
    if (verdict != FWI_ACCEPTED)
        return verdict;
    if (hooks->allow && !hooks->allow(hooks->user, &session->player, edit))
        return FWI_FORBIDDEN;
    return fw_world_edit(server->world, edit, 1, NULL) == FW_OK ? FWI_ACCEPTED : FWI_IMPOSSIBLE;
}

void fwi_referee_await_save(const fw_server *server, fwi_session *session)
{
    /* With no room, the last mark moves on, which only tells the client later. */
    session->mark_count += session->mark_count < FWI_MOST_MARKS;
    session->marks[session->mark_count - 1].mark = fw_server_mark(server);
    session->marks[session->mark_count - 1].edits = session->edits_done;
    session->marks[session->mark_count - 1].accepted = session->edits_accepted;
}

static void settle_edit(fw_server *server, fwi_session *session)
{
    const fwi_verdict verdict =
        judge(server, session, &session->edits[++session->edits_done % FW_MAX_PENDING_EDITS].edit);
    ++*(verdict == FWI_ACCEPTED ? &server->stats.edits : &server->stats.refused_edits);
    fwi_put_fixed(&session->news, FWI_ITEM_VERDICT, 1);
    fwi_put_count(&session->news, verdict);
    session->urgent = true;
    session->edits_accepted += verdict == FWI_ACCEPTED;
    fwi_referee_await_save(server, session);
}

static bool take_turn(fw_server *server, fwi_session *session)
{
    if (session->edits_done < session->edits_received &&
        session->edits[(session->edits_done + 1) % FW_MAX_PENDING_EDITS].after_input <=
            session->inputs_done) {
        settle_edit(server, session);
        return true;
    }
    const fwi_input input = session->inputs[(session->inputs_done + 1) % FWI_MOST_INPUTS];
    if (session->inputs_done == session->inputs_received ||
        input.edits != (uint8_t)session->edits_done)
        return false;
    if (session->input_credit < 1) {
        server->stats.held_inputs++;
        return false;
    }
    session->input_credit--;
    session->inputs_done++;
    session->moved_at = server->now;
    fwi_input_apply(input, server->collider, &server->desc.mover, &session->player.mover);
    session->player.yaw = fwi_input_unpack(input).yaw;
    session->player.pitch = fwi_input_unpack(input).pitch;
    return true;
}

void fwi_referee_tick(fw_server *server, fwi_session *session)
{
    while (take_turn(server, session))
        continue;
    if (session->inputs_done > 0 && server->now - session->moved_at > IDLE_SECONDS)
        fwi_input_apply((fwi_input){0}, server->collider, &server->desc.mover,
                        &session->player.mover);
}

uint64_t fw_server_mark(const fw_server *server)
{
    return server->stats.edits;
}

void fw_server_saved(fw_server *server, uint64_t mark)
{
    FWI_EACH_PLAYER(server, session)
    {
        uint32_t count = 0;
        while (count < session->mark_count && session->marks[count].mark <= mark)
            count++;
        if (count == 0)
            continue;
        fwi_put_fixed(&session->news, FWI_ITEM_SAVED, 1);
        fwi_put_count(&session->news, session->marks[count - 1].edits);
        fwi_put_count(&session->news, session->marks[count - 1].accepted);
        session->mark_count -= count;
        memmove(session->marks, session->marks + count,
                session->mark_count * sizeof *session->marks);
    }
}
