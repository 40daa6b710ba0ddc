#include "net/fake_network.h"

#include <stdio.h>

fw_world_desc meadow(fw_ground ground)
{
    return (fw_world_desc){.seed = 4,
                           .ground = ground,
                           .terrain = {.shape = FW_SHAPE_HILLS, .amplitude = 3, .octaves = 2},
                           .trees = {.density = 1, .min_chance = 0.3, .height = 7, .clearing = 5}};
}

static void post_once(network *w, event_queue *to, fw_peer_event event, bool reliable)
{
    double due = w->now + w->lag;
    while (random_between(&w->dice, 0, 1) < w->loss) {
        if (!reliable)
            return;
        due += 2 * w->lag + 0.05;
    }
    if (reliable && w->bandwidth > 0)
        due = fmax(due, to->last_reliable) + (double)event.size / w->bandwidth;
    due = reliable ? (to->last_reliable = fmax(due, to->last_reliable))
                   : due + random_between(&w->dice, 0, w->lag / 4);
    delayed_event *p = malloc(sizeof *p + event.size), **link = &to->first;
    *p = (delayed_event){.event = event, .due = due};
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

static void post(network *w, event_queue *to, fw_peer_event event, bool reliable)
{
    post_once(w, to, event, reliable);
    if (!reliable && w->doubling > 0 && random_between(&w->dice, 0, 1) < w->doubling)
        post_once(w, to, event, false);
}

static bool take(network *w, event_queue *from, fw_peer_event *out)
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

/* NULL unless that is the present connection of an endpoint. Each new one is MAX_ENDPOINTS further
 * on. */
static endpoint *endpoint_of(network *w, uint32_t peer)
{
    endpoint *s = &w->endpoints[peer % MAX_ENDPOINTS];
    return s->connected && s->peer == peer ? s : NULL;
}

static bool server_receive(void *user, fw_peer_event *out)
{
    network *w = user;
    while (take(w, &w->in, out))
        if (endpoint_of(w, out->peer))
            return true;
    return false;
}

static bool server_send(void *user, uint32_t peer, const void *bytes, size_t size, bool reliable)
{
    network *w = user;
    assert_in_range(size, 1, reliable ? FW_MAX_MESSAGE : FW_MAX_DATAGRAM);
    endpoint *s = endpoint_of(w, peer);
    if (!s)
        return true;
    s->received += size;
    post(w, &s->in, (fw_peer_event){FW_PEER_MESSAGE, 0, bytes, size}, reliable);
    return true;
}

static void server_drop(void *user, uint32_t peer)
{
    network *w = user;
    endpoint *s = endpoint_of(w, peer);
    if (!s)
        return;
    s->connected = false;
    post(w, &s->in, (fw_peer_event){.kind = FW_PEER_DISCONNECTED}, true);
}

static bool endpoint_receive(void *user, fw_peer_event *out)
{
    endpoint *s = user;
    return !s->deaf && take(s->network, &s->in, out);
}

static bool endpoint_send(void *user, uint32_t peer, const void *bytes, size_t size, bool reliable)
{
    endpoint *s = user;
    peer += s->peer;
    post(s->network, &s->network->in, (fw_peer_event){FW_PEER_MESSAGE, peer, bytes, size},
         reliable);
    return true;
}

static void endpoint_drop(void *user, uint32_t peer)
{
    endpoint *s = user;
    peer += s->peer;
    post(s->network, &s->network->in, (fw_peer_event){.kind = FW_PEER_DISCONNECTED, .peer = peer},
         true);
}

static void clear(network *w, event_queue *l)
{
    const double now = w->now;
    w->now = INFINITY;
    while (take(w, l, &(fw_peer_event){0}))
        continue;
    w->now = now;
}

static void connect_endpoint(endpoint *s)
{
    s->connected = true;
    post(s->network, &s->network->in, (fw_peer_event){.kind = FW_PEER_CONNECTED, .peer = s->peer},
         true);
    post(s->network, &s->in, (fw_peer_event){.kind = FW_PEER_CONNECTED}, true);
}

static bool endpoint_reconnect(void *user)
{
    endpoint *s = user;
    clear(s->network, &s->in);
    s->connected = false;
    s->peer += MAX_ENDPOINTS;
    if (s->network->server)
        connect_endpoint(s);
    return true;
}

fw_transport endpoint_transport(endpoint *s)
{
    return (fw_transport){endpoint_receive,
                          endpoint_send,
                          endpoint_drop,
                          .user = s,
                          .reconnect = s->network->rejoins ? endpoint_reconnect : NULL,
                          .address = "Wire:1"};
}

void network_cut(endpoint *s)
{
    clear(s->network, &s->in);
    s->connected = false;
    post(s->network, &s->in, (fw_peer_event){.kind = FW_PEER_DISCONNECTED}, true);
}

static network *current; /* the hooks' `user` is the test's */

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

void network_restart(network *w, fw_world *world, fw_server_desc desc)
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

network *network_open(fw_world *world, fw_server_desc desc)
{
    network *w = current = calloc(1, sizeof *w);
    network_restart(w, world, desc);
    return w;
}

static bool start_on_floor(void *user, fw_player *player)
{
    (void)user;
    player->mover.position = (fw_vec3){0.5, FLOOR + 1, 0.5};
    return true;
}

network *open_floor(fw_server_desc desc)
{
    fw_world *world = make_world(meadow(FW_GROUND_BLOCKS));
    fill_with(world, box_from(-4, FLOOR, -4, 4, FLOOR, 4), "stone");
    desc.hooks.admit = start_on_floor;
    return network_open(world, desc);
}

void network_kill_server(network *w)
{
    for (endpoint *s = w->endpoints; s < w->endpoints + w->endpoint_count; s++)
        network_cut(s);
    fw_server_destroy(w->server);
    w->server = NULL;
}

void network_close(network *w)
{
    for (uint32_t i = 0; i < w->endpoint_count; i++)
        fw_client_destroy(w->endpoints[i].client);
    fw_server_destroy(w->server);
    for (uint32_t i = 0; i < w->endpoint_count; i++)
        clear(w, &w->endpoints[i].in);
    clear(w, &w->in);
    fw_world_destroy(w->world);
    free(w);
}

endpoint *network_connect(network *w)
{
    assert_true(w->endpoint_count < MAX_ENDPOINTS);
    endpoint *s = &w->endpoints[w->endpoint_count];
    *s = (endpoint){.network = w, .peer = w->endpoint_count++, .pace = 1};
    connect_endpoint(s);
    return s;
}

endpoint *network_add(network *w, fw_client_desc desc)
{
    char name[16];
    (void)snprintf(name, sizeof name, "p%u", w->endpoint_count);
    endpoint *s = network_connect(w);
    desc.name = desc.name ? desc.name : name;
    desc.transport = endpoint_transport(s);
    s->result = fw_client_create(&desc, &s->client, &s->error);
    return s;
}

endpoint *network_join(network *w, fw_client_desc desc)
{
    endpoint *s = network_add(w, desc);
    for (int n = 0; n < 900 && s->result == FW_OK && !world_of(s); n++)
        network_run(w, 1);
    assert_true(s->result != FW_OK || world_of(s));
    return s;
}

void network_run(network *w, int ticks)
{
    for (; ticks > 0; ticks--) {
        w->now += 1.0 / FW_TICK_RATE;
        for (endpoint *s = w->endpoints; s < w->endpoints + w->endpoint_count; s++)
            if (s->client && !s->frozen)
                s->result =
                    fw_client_update(s->client, &s->input, s->pace / FW_TICK_RATE, &s->error);
        if (w->server)
            (void)fw_server_update(w->server, 1.0 / FW_TICK_RATE);
    }
}

fw_event next_on_server(const network *w, fw_event_kind kind)
{
    for (fw_event event; fw_server_poll(w->server, &event);)
        if (event.kind == kind)
            return event;
    FAIL("the server has no event of kind %d", kind);
}

fw_event next_on_client(const endpoint *s, fw_event_kind kind)
{
    for (fw_event event; fw_client_poll(s->client, &event);)
        if (event.kind == kind)
            return event;
    FAIL("the client has no event of kind %d", kind);
}

static bool is_another(void *user, const fw_player *player)
{
    fw_player *sought = user;
    if (strcmp(player->name, sought->name) == 0)
        *sought = *player;
    return sought->id == 0;
}

fw_player player_on_server(const network *w, const endpoint *s)
{
    fw_player sought = {0};
    memcpy(sought.name, self_of(s)->name, sizeof sought.name);
    fw_server_players(w->server, is_another, &sought);
    return sought;
}
