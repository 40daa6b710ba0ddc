/* Lets a client in: keys, its name, the world's parts, and the fingerprint. */
#include "net/server.h"

#include "base/maths.h"
#include "codec/description.h"
#include "codec/used_names.h"

/* Each takes two X25519 products and two signatures, and the search for a place to stand. */
enum { CHALLENGES_PER_TICK = 8 };

static fw_result add_part(void *user, const char *name, const void *bytes, size_t size,
                          fw_error *error)
{
    fw_server *server = user;
    if (server->part_count == FWI_MOST_PARTS)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "the world has over %d parts, too many to send",
                        FWI_MOST_PARTS);
    uint8_t hash[FWI_KEY_BYTES];
    crypto_generichash(hash, sizeof hash, bytes, size, NULL, 0);
    fwi_put_text(&server->welcome, name);
    fwi_put_count(&server->welcome, size);
    fwi_put_bytes(&server->welcome, hash, sizeof hash);

    fwi_put_count(fwi_message_begin(&server->scratch, FWI_PART), server->part_count++);
    fwi_put_bytes(&server->scratch, bytes, size);
    fwi_stream_add(&server->parts, &server->scratch, server->packer);
    fwi_put_bytes(&server->part_ends, &server->parts.size, sizeof server->parts.size);
    return FW_OK;
}

static fw_result add_placeholders(fw_server *server, fw_error *error)
{
    fwi_writer list = {.allocator = server->welcome.allocator};
    fwi_placeholders_write(server->world, &list);
    fw_result result = list.failed ? FWI_NO_MEMORY(error, "the world's parts") : FW_OK;
    if (result == FW_OK && list.size > 0)
        result = add_part(server, FWI_PLACEHOLDERS_PART, list.buffer.data, list.size, error);
    fwi_free(*list.allocator, list.buffer.data);
    return result;
}

fw_result fwi_admission_init(fw_server *server, const fw_server_desc *desc, fw_error *error)
{
    server->has_password = desc->password != NULL;
    randombytes_buf(server->salt, sizeof server->salt);
    if (desc->password && !fwi_password_stretch(desc->password, server->salt, server->password_key))
        return FWI_NO_MEMORY(error, "the password");
    randombytes_buf(&server->run, sizeof server->run);
    server->fingerprint = fw_world_fingerprint(server->world);
    server->spawn = fw_world_spawn(server->world);

    fwi_put_fixed(fwi_message_begin(&server->welcome, FWI_WELCOME), server->fingerprint, 8);
    fwi_mover_desc_write(&desc->mover, &server->welcome);
    fw_result result =
        fwi_description_write(server->world, desc->view, &(fwi_part_sink){add_part, server}, error);
    if (result == FW_OK)
        result = add_placeholders(server, error);
    if (server->welcome.failed || server->parts.failed || server->part_ends.failed)
        return FWI_NO_MEMORY(error, "the world's parts");
    return result;
}

void fwi_admission_hello(fwi_session *session, fwi_reader in)
{
    const bool ours = strcmp(fwi_get_text(&in), FWI_MAGIC) == 0;
    const uint32_t protocol = (uint32_t)fwi_get_fixed(&in, 4);
    const uint8_t *key = fwi_get_bytes(&in, FWI_KEY_BYTES);
    if (ours && protocol != FWI_PROTOCOL) {
        fwi_session_dismiss(session,
                            "the server (Farwood %s) speaks protocol %d, and the client %u",
                            FW_VERSION, FWI_PROTOCOL, protocol);
    } else if (!ours || !key || in.left > 0) {
        fwi_session_dismiss(session, "it is no Farwood client");
    } else {
        memcpy(session->public_key, key, FWI_KEY_BYTES);
        session->stage = FWI_GREETED;
    }
}

static void challenge(fw_server *server, fwi_session *session)
{
    fwi_key_pair own;
    fwi_key_pair_make(&own);
    if (fwi_link_agree(&session->link, &own, session->public_key, true, server->password_key)) {
        fwi_writer *out = fwi_message_begin(&server->scratch, 0);
        fwi_put_bytes(out, own.public, FWI_KEY_BYTES);
        fwi_put_count(out, server->has_password);
        fwi_put_bytes(out, server->salt, server->has_password ? FWI_SALT_BYTES : 0);
        session->transcript = fwi_transcript_of(session->public_key, out->buffer.data, out->size);
        fwi_proof_write(&server->identity, FWI_AS_SERVER, &session->transcript, out);
        session->link.broken |= out->failed;
        fwi_link_send(&session->link, FWI_CHALLENGE, out->buffer.data, out->size);
        session->stage = FWI_CHALLENGED;
    } else {
        fwi_session_dismiss(session, "its key is unusable");
    }
    sodium_memzero(&own, sizeof own);
}

void fwi_admission_send_parts(const fw_server *server, fwi_session *session)
{
    const size_t *ends = server->part_ends.buffer.data;
    for (; session->next_part < server->part_count &&
           fwi_link_backlog(&session->link) < session->window;
         session->next_part++) {
        const uint32_t n = session->next_part;
        const size_t start = n ? ends[n - 1] : 0;
        if (session->wanted[n / 8] >> n % 8 & 1)
            fwi_put_bytes(&session->link.outbox, (const char *)server->parts.buffer.data + start,
                          ends[n] - start);
    }
}

void fwi_admission_tick(fw_server *server)
{
    uint32_t challenges = server->guess_credit < 1 ? 0 : CHALLENGES_PER_TICK;
    for (uint32_t peer = 0; peer < server->session_end; peer++) {
        fwi_session *session = server->sessions[peer];
        if (!session || *session->farewell)
            continue;
        if (session->stage == FWI_GREETED && challenges > 0) {
            challenge(server, session);
            challenges--;
        }
    }
}

static void join(fw_server *server, fwi_session *session, fwi_reader *in)
{
    const char *name = fwi_get_text(in);
    fwi_interest_read_limits(&session->interest, server->world, in);
    const uint8_t *token = fwi_get_bytes(in, sizeof session->token);
    session->rejoining = fwi_get_count(in, 1);
    fwi_proof_read(in, FWI_AS_CLIENT, &session->transcript, session->player.key);
    in->failed |= !fwi_name_is_plain(name);
    if (!token || !fwi_is_read_whole(in))
        return;
    memcpy(session->token, token, sizeof session->token);
    memcpy(session->player.name, name, strlen(name) + 1);
    fwi_ownership_check(server, session);
    uint32_t others = 0;
    for (uint32_t peer = 0; peer < server->session_end; peer++)
        others += fwi_has_joined(server->sessions[peer]);
    if (others >= server->desc.max_players)
        fwi_session_dismiss(session, "the server is full, with %u players", others);
    fwi_stream_add(&session->link.outbox, &server->welcome, server->packer);
    session->stage = FWI_WELCOMED;
}

/* On a spiral around the spawn, so that newcomers do not stand in one another. */
static fw_vec3 place_to_stand(const fw_server *server, uint32_t id)
{
    const double turn = id % 64, out = 1.5 * sqrt(turn);
    const double x = floor(server->spawn.position.x + out * fwi_sin(137.5 * turn)) + 0.5;
    const double z = floor(server->spawn.position.z + out * fwi_cos(137.5 * turn)) + 0.5;
    fw_mover mover = {.position = {x, fw_world_height(server->world, x, z), z}};
    (void)fw_mover_place(server->collider, &server->desc.mover, x, z, &mover, NULL);
    return mover.position;
}

static void tell_of(fwi_session *listener, const fwi_session *session, bool present)
{
    fwi_put_fixed(&listener->news, FWI_ITEM_PLAYER, 1);
    fwi_put_count(&listener->news, session->link.peer);
    fwi_put_count(&listener->news, present ? session->player.id : 0);
    if (present)
        fwi_put_text(&listener->news, session->player.name);
}

void fwi_admission_announce(fw_server *server, const fwi_session *session, bool present)
{
    FWI_EACH_PLAYER(server, other)
    {
        tell_of(other, session, present);
    }
}

static void enter(fw_server *server, fwi_session *session, unsigned long long fingerprint)
{
    if (fingerprint != server->fingerprint) {
        fwi_session_dismiss(
            session,
            "the worlds differ: the server's fingerprint is %016llx, and the client's "
            "%016llx",
            (unsigned long long)server->fingerprint, fingerprint);
        return;
    }
    const fw_server_hooks *hooks = &server->desc.hooks;
    if (!fwi_ownership_allows(server, session))
        return;
    fw_player *player = &session->player;
    player->id = ++server->last_id;
    player->peer = session->link.peer;
    player->mover.position = place_to_stand(server, player->id);
    player->yaw = server->spawn.yaw;
    fw_player admitted = *player;
    if (hooks->admit && !hooks->admit(hooks->user, &admitted)) {
        fwi_session_dismiss(session, "the server does not admit \"%s\"", player->name);
        return;
    }
    fwi_ownership_reserve(server, session);
    const fwi_input look =
        fwi_input_pack(&(fw_client_input){.yaw = admitted.yaw, .pitch = admitted.pitch});
    player->yaw = fwi_input_unpack(look).yaw;
    player->pitch = fwi_input_unpack(look).pitch;
    if (fwi_mover_is_sound(&admitted.mover))
        player->mover = admitted.mover;
    else
        fwi_session_dismiss(session, "there is no place for it to start");

    fwi_put_count(fwi_message_begin(&server->scratch, FWI_ENTER), player->id);
    fwi_mover_write(&player->mover, &server->scratch);
    fwi_put_bytes(&server->scratch, &look, sizeof look);
    fwi_put_fixed(&server->scratch, server->run, sizeof server->run);
    fwi_stream_add(&session->link.outbox, &server->scratch, NULL);
    if (server->save_failing)
        fwi_dispatch_save_state(server, session);
    if (session->rejoining) { /* it has the records and the edits of its last connection */
        fwi_interest_start_over(&session->interest, server->world);
        fwi_referee_await_save(server, session);
    }
    fwi_admission_announce(server, session, true);
    FWI_EACH_PLAYER(server, other)
    {
        tell_of(session, other, true);
    }
    session->stage = FWI_PLAYING;
    session->flushed_at = server->now;
    session->snapshot_tick = server->tick + player->id % FWI_TICKS_PER_SNAPSHOT;
    session->edit_credit = server->desc.edit_rate + 1;
    server->stats.players++;
}

void fwi_admission_message(fw_server *server, fwi_session *session, fwi_message_kind kind,
                           fwi_reader *in)
{
    server->has_unsent = true; /* each of these is answered */
    if (kind == FWI_JOIN && session->stage == FWI_CHALLENGED) {
        join(server, session, in);
    } else if (kind == FWI_WANT && session->stage == FWI_WELCOMED) {
        const size_t size = (server->part_count + 7) / 8;
        const uint8_t *bits = fwi_get_bytes(in, size);
        if (bits)
            memcpy(session->wanted, bits, size);
        session->stage = FWI_LOADING;
    } else if (kind == FWI_READY && session->stage == FWI_LOADING && in->left == 8) {
        enter(server, session, fwi_get_fixed(in, 8));
    } else {
        in->failed = true;
    }
}
