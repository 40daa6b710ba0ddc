/*
 * The targets for network messages. Each plays the other end in this process, with its keys.
 *
 * An input is a session: for each packet its kind, 2 bytes for a size, and its bytes before they
 * are sealed. Kind 0 lets a tick pass. The seeds are recorded between a real client and server.
 */
#include "fuzz.h"

#include "net/wire/link.h"

#include <farwood/client.h>
#include <farwood/server.h>

enum { MOST_TICKS = 60 };

/* What a client or a server takes for its transport. */
typedef struct port {
    fw_transport transport;
    fwi_link link; /* the other end's */
    fw_transport inwards;
    fwi_key_pair keys;
    fwi_writer queue;
    size_t done;
    bool greeted, dropped;
    struct port *relay;  /* gets what is sent, if set */
    fwi_writer *session; /* and what this gets is recorded there */
} port;

static const fw_allocator plain_heap = {0};

static bool enqueue(void *user, uint32_t peer, const void *bytes, size_t size, bool reliable)
{
    (void)peer, (void)reliable;
    fwi_put_count(&((port *)user)->queue, size);
    fwi_put_bytes(&((port *)user)->queue, bytes, size);
    return true;
}

static bool receive(void *user, fw_peer_event *out)
{
    port *p = user;
    *out = (fw_peer_event){.kind = p->greeted ? FW_PEER_MESSAGE : FW_PEER_CONNECTED};
    if (!p->greeted)
        return p->greeted = true;
    if (p->dropped || p->done == p->queue.size)
        return false;
    fwi_reader in = {(uint8_t *)p->queue.buffer.data + p->done, p->queue.size - p->done, false};
    out->size = (size_t)fwi_get_count(&in, FW_MAX_MESSAGE);
    out->bytes = fwi_get_bytes(&in, out->size);
    p->done = p->queue.size - in.left;
    return true;
}

static void deliver(port *p, uint8_t kind, const uint8_t *bytes, size_t size)
{
    if (kind)
        fwi_link_send(&p->link, kind, bytes, size);
    if (!p->session)
        return;
    fwi_put_fixed(p->session, kind, 1);
    fwi_put_fixed(p->session, size, 2);
    fwi_put_bytes(p->session, bytes, size);
}

static bool take_packet(void *user, uint32_t peer, const void *bytes, size_t size, bool reliable)
{
    static const uint8_t no_password[FWI_KEY_BYTES];
    static uint8_t room[FW_MAX_MESSAGE];
    (void)peer;
    port *p = user;
    const uint8_t *packet = bytes;
    assert_in_range(size, 1, reliable ? FW_MAX_MESSAGE : FW_MAX_DATAGRAM);
    if (packet[0] == FWI_PACKET_HELLO || packet[0] == FWI_PACKET_CHALLENGE)
        fwi_link_set_keys(
            &p->link, &p->keys, packet + (packet[0] == FWI_PACKET_HELLO ? size - FWI_KEY_BYTES : 1),
            packet[0] == FWI_PACKET_HELLO ? FWI_AS_SERVER : FWI_AS_CLIENT, no_password);
    if (packet[0] >= FWI_PACKET_STREAM && p->relay) {
        const fwi_reader in = fwi_link_decrypt(&p->link, packet, size, room);
        deliver(p->relay, packet[0], in.bytes, in.left);
    }
    return true;
}

static void drop(void *user, uint32_t peer)
{
    (void)peer;
    ((port *)user)->dropped = true;
}

/* With `greeting`, the other end opens as an honest one does. */
static void port_open(port *p, fwi_packet_kind greeting)
{
    *p = (port){.transport = {receive, take_packet, drop, .user = p},
                .link.transport = &p->inwards,
                .inwards = {.send = enqueue, .user = p}};
    p->queue = p->link.inbox = p->link.outbox = (fwi_writer){.allocator = &plain_heap};
    fwi_key_pair_make(&p->keys);
    uint8_t hello[12 + FWI_KEY_BYTES] = {
        'f', 'a', 'r', 'w', 'o', 'o', 'd', 0, FWI_PROTOCOL_VERSION};
    uint8_t challenge[FWI_KEY_BYTES + 1] = {0}; /* of a server with no password and no key */
    memcpy(hello + 12, p->keys.public, FWI_KEY_BYTES);
    memcpy(challenge, p->keys.public, FWI_KEY_BYTES);
    if (greeting == FWI_PACKET_HELLO)
        fwi_link_send(&p->link, greeting, hello, sizeof hello);
    else if (greeting)
        fwi_link_send(&p->link, greeting, challenge, sizeof challenge);
}

static void port_close(port *p)
{
    fwi_link_destroy(&p->link);
    fwi_free(plain_heap, p->queue.buffer.data);
}

typedef struct ends {
    fw_world *world;
    fw_server *server;
    fw_client *client;
    port at_server, at_client;
    fw_result result;
} ends;

/* The linker puts this in the place of the search, which would take most of each run. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
fw_spawn __wrap_fw_world_spawn(const fw_world *world)
{
    (void)world;
    return (fw_spawn){.position.y = 9};
}

static bool start_near_origin(void *world, fw_player *player)
{
    player->mover.position = (fw_vec3){0.5, fw_world_height(world, 0.5, 0.5), 0.5};
    return true;
}

static void start_server(ends *e, fw_ground ground, bool greeted)
{
    e->world = fuzz_world(ground);
    port_open(&e->at_server, greeted ? FWI_PACKET_HELLO : 0);
    const fw_server_desc desc = {.transport = e->at_server.transport,
                                 .hooks = {.admit = start_near_origin, .user = e->world}};
    assert_ok(fw_server_create(e->world, &desc, &e->server, NULL));
}

static void start_client(ends *e, bool greeted)
{
    port_open(&e->at_client, greeted ? FWI_PACKET_CHALLENGE : 0);
    const fw_client_desc desc = {
        .transport = e->at_client.transport, .edit_distance = 64, .allocator = fuzz_allocator()};
    assert_ok(fw_client_create(&desc, &e->client, NULL));
}

static bool change_entity(void *server, const fw_entity *entity)
{
    fw_entity changed = *entity;
    changed.yaw += 10;
    changed.data = "changed";
    changed.size = 1 + entity->size % 7;
    (void)fw_server_set_entity(server, &changed, NULL);
    return true;
}

static void add_entities(fw_server *server)
{
    for (int motion = FW_ENTITY_BY_HAND; motion <= FW_ENTITY_BODY; motion++) {
        const fw_entity_desc desc = {
            .entity = {.position = {9, 6, 4.0 * motion}, .velocity.x = 3, .pitch = 5},
            .motion = (fw_entity_motion)motion,
            .size = {1, 1, 1},
            .solid = motion == FW_ENTITY_BY_HAND,
            .lifetime = motion == FW_ENTITY_BODY ? 0.3 : 0};
        (void)fw_server_add_entity(server, &desc, NULL, NULL);
    }
}

/* The host of a small game. It reads all that it is given, and so a seed has every kind of item. */
static void host_a_game(fw_server *server)
{
    for (fw_event event; fw_server_poll(server, &event);) {
        const uint32_t id = event.player.id;
        const fw_message *message = &event.message;
        assert_true(event.seen_at >= 0 && event.seen_at <= (MOST_TICKS + 4) * FWI_STEP_SECONDS);
        if (event.kind == FW_EVENT_JOINED) {
            (void)fw_server_set_gait(server, id, &(fw_mover_desc){.speed = 3}, NULL);
            (void)fw_server_set_clock(server, &(fw_clock){9, 1, 60}, NULL);
            add_entities(server);
        } else if (event.kind == FW_EVENT_MESSAGE) {
            (void)fw_server_send_all(server, message, NULL);
            fw_server_entities(server, change_entity, server);
            const fw_ray ray = {{0, 6, 0}, {1, 0, 0}, .max_distance = 20};
            (void)fw_server_ray(server, &ray, &(fw_shooter){id, .seen_at = event.seen_at},
                                &(fw_hit){0}, NULL);
            (void)fw_server_set_value(server, id, "said", message->bytes, message->size % 16,
                                      (fw_audience)(message->kind % 3), NULL);
        }
    }
}

static void read_the_game(fw_client *client)
{
    static uint8_t bytes[FW_MAX_GAME_MESSAGE];
    for (fw_event event; fw_client_poll(client, &event);) {
        if (event.kind == FW_EVENT_MESSAGE)
            memcpy(bytes, event.message.bytes, event.message.size);
        assert_true(fw_client_value(client, 1, "said", bytes, sizeof bytes) <= FW_MAX_VALUE);
    }
    size_t count;
    const fw_entity *entities = fw_client_entities(client, &count);
    for (const fw_entity *entity = entities; count > 0; count--, entity++) {
        assert_true(
            isfinite(entity->position.x + entity->position.y + entity->position.z + entity->yaw));
        if (entity->size > 0)
            memcpy(bytes, entity->data, entity->size);
    }
    (void)fw_client_ray(client, &(fw_ray){{0, 6, 0}, {1, 0, 0}, .max_distance = 20}, &(fw_hit){0},
                        NULL);
    fw_clock clock;
    assert_true(!fw_client_clock(client, &clock) || (clock.hour >= 0 && clock.hour < 24));
}

static void tick(ends *e)
{
    const fw_client_input input = {.mover = {.move = {0.5, 0, 0}, .crouch = true}, .yaw = 30};
    fw_error error = {""};
    if (e->client)
        accepted(e->result = fw_client_update(e->client, &input, FWI_STEP_SECONDS, &error), &error);
    if (e->server)
        (void)fw_server_update(e->server, FWI_STEP_SECONDS);
    read_the_game(e->client);
    host_a_game(e->server);
}

/* The same ones in each run, so that the server's answers in a seed have something to answer. */
static void act_a_little(ends *e, int tick_number)
{
    const fw_world *world = e->client ? fw_client_world(e->client) : NULL;
    if (!world || tick_number % 4)
        return;
    static const uint8_t said[1030] = "hello";
    const fw_message messages[] = {
        {1, said, 6, false}, {2, said, 9, true}, {5, said, sizeof said, false}};
    (void)fw_client_send(e->client, messages + tick_number / 4 % 3, NULL);
    const bool blocks = fw_world_description(world)->ground == FW_GROUND_BLOCKS;
    static const fw_map_point line[] = {{-3, 2}, {4, 1}};
    const fw_edit of_ground[] = {
        {FW_EDIT_PLANT, .plant = {.x = 3, .z = 2}},
        {FW_EDIT_FLATTEN, .flatten = {2, 1, 3, 1}},
        {FW_EDIT_RAISE, .raise = {-2, 1, 3, 1}},
        {FW_EDIT_PAINT, .paint = {"sand", line, 2, 2, .strength = 0}},
        {FW_EDIT_RAMP, .ramp = {{-3, 0, 0}, {3, 1, 2}, 2, .bank_reach = 0}},
        {FW_EDIT_ROAD, .road = {NULL, line, 2, 2, 1, .bank_reach = 0}}};
    const fw_edit of_blocks[] = {{FW_EDIT_PLANT, .plant = {.x = 3, .z = 90}},
                                 {FW_EDIT_SET, .set = {{1, 3, 2}, 1}},
                                 {FW_EDIT_FILL, .fill = {{{1, -1, 2}, {2, 1, 3}}, 0}}};
    const size_t turn = (size_t)tick_number / 4;
    (void)fw_client_edit(e->client,
                         blocks ? &of_blocks[turn % COUNT(of_blocks)]
                                : &of_ground[turn % COUNT(of_ground)],
                         NULL, NULL);
}

static void close_ends(ends *e)
{
    e->at_client.relay = e->at_server.relay = NULL;
    fw_client_destroy(e->client);
    fw_server_destroy(e->server);
    fw_world_destroy(e->world);
    if (e->client)
        port_close(&e->at_client);
    if (e->server)
        port_close(&e->at_server);
}

/* The first byte's lowest bit is the server's ground, and its highest skips the honest greeting. */
static bool replay(bool to_server, const uint8_t *bytes, size_t size)
{
    fwi_reader in = {bytes, size, false};
    const uint64_t first = fwi_get_fixed(&in, 1);
    ends e = {0};
    port *p = to_server ? &e.at_server : &e.at_client;
    if (to_server)
        start_server(&e, first & 1, first < 128);
    else
        start_client(&e, first < 128);
    tick(&e);
    for (int ticks = 0; in.left > 0 && !in.failed && !p->dropped && ticks < MOST_TICKS;) {
        const uint8_t kind = (uint8_t)fwi_get_fixed(&in, 1);
        const size_t length = (size_t)fwi_get_fixed(&in, 2),
                     there = length < in.left ? length : in.left;
        const uint8_t *packet = fwi_get_bytes(&in, there);
        if (kind && there) {
            deliver(p, kind, packet, there);
        } else {
            act_a_little(&e, ticks++);
            tick(&e);
        }
    }
    tick(&e);
    const fw_world *world = to_server ? e.world : fw_client_world(e.client);
    if (world)
        question(world);
    const bool taken = to_server ? fw_server_statistics(e.server).players == 1
                                 : fw_client_statistics(e.client).playing;
    close_ends(&e);
    return taken;
}

static void record(bool to_server, seed_sink add)
{
    for (uint8_t ground = 0; ground < 2; ground++) {
        fwi_writer session = {.allocator = &plain_heap};
        ends e = {0};
        start_server(&e, ground, true);
        tick(&e);
        start_client(&e, true);
        e.at_client.relay = &e.at_server;
        e.at_server.relay = &e.at_client;
        port *p = to_server ? &e.at_server : &e.at_client;
        p->session = &session;
        fwi_put_fixed(&session, ground, 1);
        for (int ticks = -1; ticks < 24; ticks++) {
            act_a_little(&e, ticks);
            if (ticks >= 0 && !to_server)
                deliver(p, 0, (const uint8_t *)"", 0);
            tick(&e);
            if (to_server)
                deliver(p, 0, (const uint8_t *)"", 0);
        }
        assert_true(e.result == FW_OK && fw_server_statistics(e.server).edits >= 2);
        close_ends(&e);
        add(session.buffer.data, session.size);
        fwi_free(plain_heap, session.buffer.data);
    }
}

static bool run_server(const uint8_t *bytes, size_t size)
{
    return replay(true, bytes, size);
}

static bool run_client(const uint8_t *bytes, size_t size)
{
    return replay(false, bytes, size);
}

static void seed_server(seed_sink add)
{
    record(true, add);
}

static void seed_client(seed_sink add)
{
    record(false, add);
}

const fuzz_target server_target = {"server", run_server, seed_server, 60},
                  client_target = {"client", run_client, seed_client, 60};
