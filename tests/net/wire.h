/* A server and its clients in one process, over a transport with lag and loss, in made-up time. */
#ifndef WIRE_H
#define WIRE_H

#include "support/test.h"

#include "support/hooks.h"
#include "support/quarry.h"
#include "support/survey.h"
#include "support/worlds.h"

#include <farwood/client.h>
#include <farwood/server.h>

enum { MOST_SEATS = 64 };

typedef struct parcel {
    struct parcel *next;
    fw_peer_event event;
    double due;
    uint8_t bytes[];
} parcel;

typedef struct lane {
    parcel *first;
    double last_reliable; /* none may arrive before the one before it */
    size_t queued;
} lane;

typedef struct seat {
    struct wire *wire;
    fw_client *client;
    lane in;
    bool connected;
    uint32_t peer;     /* the server's number for its present connection */
    bool frozen, deaf; /* it is not updated; it gets nothing */
    double pace;       /* of its clock */
    fw_client_input input;
    fw_result result;
    fw_error error;
    uint64_t received;
} seat;

typedef struct wire {
    fw_world *world;
    fw_server *server;
    double now, lag, loss; /* seconds, each way; a reliable message that is lost comes late */
    uint64_t dice;
    lane in;
    parcel *held;
    seat seats[MOST_SEATS];
    uint32_t seat_count;
    bool rejoins;   /* the transports of clients that are added from now on can reconnect */
    char log[8192]; /* what the server's logger and `left` were told */
    /* If set, it sees each message that a client sends, and may change it. */
    void (*tap)(uint32_t peer, uint8_t *bytes, size_t size);
} wire;

/* Flat and wooded, with its ground near 0. */
fw_world_desc meadow(fw_ground ground);

/* It owns the world. The transport and, unless they are set, `left` and the logger are its own. */
wire *wire_open(fw_world *world, fw_server_desc desc);
void wire_close(wire *w);

/* Ends the server without a word to its clients, and drops what was under way. */
void wire_kill_server(wire *w);

/* Starts another server, on a world that it owns in place of the old one. */
void wire_restart(wire *w, fw_world *world, fw_server_desc desc);

/* Tells only the client that its connection is gone, and drops what was under way to it. */
void wire_cut(seat *s);

/* A connection with no client, for a test to speak through. */
seat *wire_dial(wire *w);
fw_transport seat_transport(seat *s);

/* Starts to join, with the name `p0`, `p1` and so on unless it is set. */
seat *wire_add(wire *w, fw_client_desc desc);

/* The same, and runs until it plays or has failed. */
seat *wire_join(wire *w, fw_client_desc desc);

void wire_run(wire *w, int ticks);

/* As the server has it; its id is 0 if there is none. */
fw_player player_on_server(const wire *w, const seat *s);

static inline const fw_world *world_of(const seat *s)
{
    return fw_client_world(s->client);
}

static inline fw_client_stats stats_of(const seat *s)
{
    return fw_client_statistics(s->client);
}

static inline const fw_player *self_of(const seat *s)
{
    return fw_client_players(s->client, &(size_t){0});
}

/* An `admit` hook that starts everyone near the origin, on the world that is its `user`. */
bool start_at_origin(void *world, fw_player *player);

#endif
