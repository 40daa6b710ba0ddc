/* A server and its clients in one process, over a transport with lag and loss, in simulated time.
 */
#ifndef NET_FAKE_NETWORK_H
#define NET_FAKE_NETWORK_H

#include "support/test.h"

#include "support/hooks.h"
#include "support/quarry.h"
#include "support/survey.h"
#include "support/worlds.h"

#include <farwood/client.h>
#include <farwood/server.h>

enum { MAX_ENDPOINTS = 64 };

typedef struct delayed_event {
    struct delayed_event *next;
    fw_peer_event event;
    double due;
    uint8_t bytes[];
} delayed_event;

typedef struct event_queue {
    delayed_event *first;
    double last_reliable; /* when the last reliable message is due, so that they keep their order */
    size_t queued;
} event_queue;

typedef struct endpoint {
    struct network *network;
    fw_client *client;
    event_queue in;
    bool connected;
    uint32_t peer;     /* the server's number for its present connection */
    bool frozen, deaf; /* its client is not updated; its client receives nothing */
    double pace;       /* how fast its client's clock runs */
    fw_client_input input;
    fw_result result;
    fw_error error;
    uint64_t received;
} endpoint;

typedef struct network {
    fw_world *world;
    fw_server *server;
    double now, lag, loss; /* seconds, each way; a reliable message that is lost comes late */
    double doubling;       /* the chance that a datagram comes twice */
    double bandwidth;      /* reliable bytes a second, to the server and to each client; 0 is any */
    uint64_t dice;
    event_queue in;
    delayed_event *held;
    endpoint endpoints[MAX_ENDPOINTS];
    uint32_t endpoint_count;
    bool rejoins;   /* the transports of clients that are added from now on can reconnect */
    char log[8192]; /* what the server's logger and `left` were told */
    /* If set, it sees each message that a client sends, and may change it. */
    void (*tap)(uint32_t peer, uint8_t *bytes, size_t size);
} network;

/* Flat and wooded, with its ground near 0. */
fw_world_desc meadow(fw_ground ground);

/* Takes over the world. It replaces the transport, the logger and the `left` hook of `desc`. */
network *network_open(fw_world *world, fw_server_desc desc);
void network_close(network *w);

/* Ends the server without a word to its clients, and drops what was under way. */
void network_kill_server(network *w);

/* Starts another server, on a world that it owns in place of the old one. */
void network_restart(network *w, fw_world *world, fw_server_desc desc);

/* Tells only the client that its connection is gone, and drops what was under way to it. */
void network_cut(endpoint *s);

/* A connection with no client, for a test to speak through. */
endpoint *network_connect(network *w);
fw_transport endpoint_transport(endpoint *s);

/* Starts to join, with the name `p0`, `p1` and so on unless it is set. */
endpoint *network_add(network *w, fw_client_desc desc);

/* The same, and runs until it plays or has failed. */
endpoint *network_join(network *w, fw_client_desc desc);

void network_run(network *w, int ticks);

/* The server's state of that endpoint's player. Its id is 0 if the server has no such player. */
fw_player player_on_server(const network *w, const endpoint *s);

static inline const fw_world *world_of(const endpoint *s)
{
    return fw_client_world(s->client);
}

static inline fw_client_stats stats_of(const endpoint *s)
{
    return fw_client_statistics(s->client);
}

static inline const fw_player *self_of(const endpoint *s)
{
    return fw_client_players(s->client, &(size_t){0});
}

static inline uint32_t id_of(const endpoint *s)
{
    return self_of(s)->id;
}

/* The next event of that kind, which must be there. Those before it are dropped. */
fw_event next_on_server(const network *w, fw_event_kind kind);
fw_event next_on_client(const endpoint *s, fw_event_kind kind);

/* A server whose players start on a stone floor of 9 by 9 blocks, far above a meadow. */
enum { FLOOR = 40 };
network *open_floor(fw_server_desc desc);

/* An `admit` hook that starts everyone near the origin, on the world that is its `user`. */
bool start_at_origin(void *world, fw_player *player);

#endif
