#include "net/wire.h"

#include <stdio.h>

fw_world_desc meadow(fw_ground ground)
{
    return (fw_world_desc){.seed = 4,
                           .ground = ground,
                           .terrain = {.shape = FW_SHAPE_HILLS, .amplitude = 3, .octaves = 2},
                           .trees = {.density = 1, .min_chance = 0.3, .height = 7, .clearing = 5}};
}

static void post(wire *w, lane *to, fw_peer_event event, bool reliable)
{
    double due = w->now + w->lag;
    while (random_between(&w->dice, 0, 1) < w->loss) {
        if (!reliable)
            return;
        due += 2 * w->lag + 0.05;
    }
    due = reliable ? (to->last_reliable = fmax(due, to->last_reliable))
                   : due + random_between(&w->dice, 0, w->lag / 4);
    parcel *p = malloc(sizeof *p + event.size), **link = &to->first;
    *p = (parcel){.event = event, .due = due};
    if (event.size)
        p->event.bytes = memcpy(p->bytes, event.bytes, event.size);
    if (w->tap && to == &w->in)
        w->tap(event.peer, p->bytes, event.size);
    while (*link && (*link)->due <= due)
        link = &(*link)->next;
    p->next = *link;
    *link = p;
    to->queued += event.size;
}

static bool take(wire *w, lane *from, fw_peer_event *out)
{
    free(w->held);
    w->held = from->first && from->first->due <= w->now + 1e-9 ? from->first : NULL;
    if (!w->held)
        return false;
    from->first = w->held->next;
    from->queued -= w->held->event.size;
    *out = w->held->event;
    return true;
}

/* NULL unless that is the present connection of a seat. Each new one is MOST_SEATS further on. */
static seat *seat_of(wire *w, uint32_t peer)
{
    seat *s = &w->seats[peer % MOST_SEATS];
    return s->connected && s->peer == peer ? s : NULL;
}

static bool server_receive(void *user, fw_peer_event *out)
{
    wire *w = user;
    while (take(w, &w->in, out))
        if (seat_of(w, out->peer))
            return true;
    return false;
}

static bool server_send(void *user, uint32_t peer, const void *bytes, size_t size, bool reliable)
{
    wire *w = user;
    assert_in_range(size, 1, reliable ? FW_MAX_MESSAGE : FW_MAX_DATAGRAM);
    seat *s = seat_of(w, peer);
    if (!s)
        return true;
    s->received += size;
    post(w, &s->in, (fw_peer_event){FW_PEER_MESSAGE, 0, bytes, size}, reliable);
    return true;
}

static void server_drop(void *user, uint32_t peer)
{
    wire *w = user;
    seat *s = seat_of(w, peer);
    if (!s)
        return;
    s->connected = false;
    post(w, &s->in, (fw_peer_event){.kind = FW_PEER_DISCONNECTED}, true);
}

static bool seat_receive(void *user, fw_peer_event *out)
{
    seat *s = user;
    return !s->deaf && take(s->wire, &s->in, out);
}

static bool seat_send(void *user, uint32_t peer, const void *bytes, size_t size, bool reliable)
{
    seat *s = user;
    peer += s->peer;
    post(s->wire, &s->wire->in, (fw_peer_event){FW_PEER_MESSAGE, peer, bytes, size}, reliable);
    return true;
}

static void seat_drop(void *user, uint32_t peer)
{
    seat *s = user;
    peer += s->peer;
    post(s->wire, &s->wire->in, (fw_peer_event){.kind = FW_PEER_DISCONNECTED, .peer = peer}, true);
}

static void clear(wire *w, lane *l)
{
    const double now = w->now;
    w->now = INFINITY;
    while (take(w, l, &(fw_peer_event){0}))
        continue;
    w->now = now;
}

static void connect_seat(seat *s)
{
    s->connected = true;
    post(s->wire, &s->wire->in, (fw_peer_event){.kind = FW_PEER_CONNECTED, .peer = s->peer}, true);
    post(s->wire, &s->in, (fw_peer_event){.kind = FW_PEER_CONNECTED}, true);
}

static bool seat_reconnect(void *user)
{
    seat *s = user;
    clear(s->wire, &s->in);
    s->connected = false;
    s->peer += MOST_SEATS;
    if (s->wire->server)
        connect_seat(s);
    return true;
}

fw_transport seat_transport(seat *s)
{
    return (fw_transport){seat_receive,
                          seat_send,
                          seat_drop,
                          .user = s,
                          .reconnect = s->wire->rejoins ? seat_reconnect : NULL,
                          .address = "Wire:1"};
}

void wire_cut(seat *s)
{
    clear(s->wire, &s->in);
    s->connected = false;
    post(s->wire, &s->in, (fw_peer_event){.kind = FW_PEER_DISCONNECTED}, true);
}

static wire *current; /* the hooks' `user` is the test's */

static void note(void *user, const char *message)
{
    (void)user;
    const size_t length = strlen(current->log);
    (void)snprintf(current->log + length, sizeof current->log - length, "%s\n", message);
}

static void note_leaving(void *user, const fw_player *player, const char *why)
{
    note(user, player->name);
    note(user, why);
}

bool start_at_origin(void *world, fw_player *player)
{
    const double x = player->id % 4 + 0.5;
    player->mover.position = (fw_vec3){x, fw_world_height(world, x, 0.5), 0.5};
    return true;
}

void wire_restart(wire *w, fw_world *world, fw_server_desc desc)
{
    if (world != w->world)
        fw_world_destroy(w->world);
    w->world = world;
    clear(w, &w->in);
    desc.transport = (fw_transport){server_receive, server_send, server_drop, .user = w};
    desc.logger = (fw_logger){note, NULL};
    desc.hooks.left = note_leaving;
    desc.hooks.admit = desc.hooks.admit ? desc.hooks.admit : start_at_origin;
    desc.hooks.user = world;
    fw_error error;
    if (fw_server_create(world, &desc, &w->server, &error) != FW_OK)
        FAIL("%s", error.message);
}

wire *wire_open(fw_world *world, fw_server_desc desc)
{
    wire *w = current = calloc(1, sizeof *w);
    wire_restart(w, world, desc);
    return w;
}

void wire_kill_server(wire *w)
{
    for (seat *s = w->seats; s < w->seats + w->seat_count; s++)
        wire_cut(s);
    fw_server_destroy(w->server);
    w->server = NULL;
}

void wire_close(wire *w)
{
    for (uint32_t i = 0; i < w->seat_count; i++)
        fw_client_destroy(w->seats[i].client);
    fw_server_destroy(w->server);
    for (uint32_t i = 0; i < w->seat_count; i++)
        clear(w, &w->seats[i].in);
    clear(w, &w->in);
    fw_world_destroy(w->world);
    free(w);
}

seat *wire_dial(wire *w)
{
    assert_true(w->seat_count < MOST_SEATS);
    seat *s = &w->seats[w->seat_count];
    *s = (seat){.wire = w, .peer = w->seat_count++, .pace = 1};
    connect_seat(s);
    return s;
}

seat *wire_add(wire *w, fw_client_desc desc)
{
    char name[16];
    (void)snprintf(name, sizeof name, "p%u", w->seat_count);
    seat *s = wire_dial(w);
    desc.name = desc.name ? desc.name : name;
    desc.transport = seat_transport(s);
    s->result = fw_client_create(&desc, &s->client, &s->error);
    return s;
}

seat *wire_join(wire *w, fw_client_desc desc)
{
    seat *s = wire_add(w, desc);
    for (int n = 0; n < 900 && s->result == FW_OK && !world_of(s); n++)
        wire_run(w, 1);
    assert_true(s->result != FW_OK || world_of(s));
    return s;
}

void wire_run(wire *w, int ticks)
{
    for (; ticks > 0; ticks--) {
        w->now += 1.0 / FW_TICK_RATE;
        for (seat *s = w->seats; s < w->seats + w->seat_count; s++)
            if (s->client && !s->frozen)
                s->result =
                    fw_client_update(s->client, &s->input, s->pace / FW_TICK_RATE, &s->error);
        if (w->server)
            (void)fw_server_update(w->server, 1.0 / FW_TICK_RATE);
    }
}

static bool is_another(void *user, const fw_player *player)
{
    fw_player *sought = user;
    if (strcmp(player->name, sought->name) == 0)
        *sought = *player;
    return sought->id == 0;
}

fw_player player_on_server(const wire *w, const seat *s)
{
    fw_player sought = {0};
    memcpy(sought.name, self_of(s)->name, sizeof sought.name);
    fw_server_players(w->server, is_another, &sought);
    return sought;
}
