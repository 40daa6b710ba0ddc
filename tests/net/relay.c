#include "net/relay.h"

#include <math.h>
#include <netinet/in.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#define QUEUE_SECONDS 0.1

enum { HEADER_BYTES = 28, LARGEST_PAYLOAD = 1500, MOST_UNDER_WAY = 8192 };

typedef struct packet {
    double due;
    size_t size;
    char bytes[LARGEST_PAYLOAD];
} packet;

/* The packets that are on their way to one end, and the socket that faces that end. */
typedef struct direction {
    int socket;
    struct sockaddr_in end;
    packet ring[MOST_UNDER_WAY];
    uint64_t added, sent;
    double busy_until;
} direction;

struct relay {
    relay_path path;
    direction to_client, to_server;
    relay_counts counts;
    uint64_t dice;
    char address[32];
    pthread_t thread;
    atomic_bool closing;
};

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static bool is_lost(relay *r)
{
    r->dice = r->dice * 6364136223846793005u + 1442695040888963407u;
    return (double)(r->dice >> 11) * 0x1p-53 < r->path.loss;
}

static void take_in(relay *r, direction *from, direction *to)
{
    const relay_path *path = &r->path;
    packet p;
    socklen_t length = sizeof from->end;
    for (ssize_t size; (size = recvfrom(from->socket, p.bytes, sizeof p.bytes, MSG_DONTWAIT,
                                        (struct sockaddr *)&from->end, &length)) >= 0;) {
        const double now = seconds_now();
        const size_t whole = (size_t)size + HEADER_BYTES;
        const bool too_large = path->largest_packet && whole > path->largest_packet;
        r->counts.too_large += too_large;
        if (too_large || is_lost(r) || to->busy_until > now + QUEUE_SECONDS ||
            to->added - to->sent == MOST_UNDER_WAY)
            continue;
        to->busy_until = fmax(to->busy_until, now) +
                         (path->bytes_per_second > 0 ? (double)whole / path->bytes_per_second : 0);
        p.size = (size_t)size;
        p.due = to->busy_until + path->round_trip / 2;
        to->ring[to->added++ % MOST_UNDER_WAY] = p;
    }
}

/* Returns the bytes that it sent. */
static uint64_t deliver(direction *to)
{
    uint64_t bytes = 0;
    for (const double now = seconds_now(); to->sent < to->added; to->sent++) {
        const packet *p = &to->ring[to->sent % MOST_UNDER_WAY];
        if (p->due > now)
            break;
        (void)sendto(to->socket, p->bytes, p->size, 0, (const struct sockaddr *)&to->end,
                     sizeof to->end);
        bytes += p->size + HEADER_BYTES;
    }
    return bytes;
}

static void *run(void *user)
{
    relay *r = user;
    while (!atomic_load(&r->closing)) {
        struct pollfd sockets[] = {{r->to_client.socket, POLLIN, 0},
                                   {r->to_server.socket, POLLIN, 0}};
        (void)poll(sockets, 2, 1);
        take_in(r, &r->to_client, &r->to_server);
        take_in(r, &r->to_server, &r->to_client);
        r->counts.bytes_to_client += deliver(&r->to_client);
        (void)deliver(&r->to_server);
    }
    return NULL;
}

static struct sockaddr_in on_loopback(uint16_t port)
{
    return (struct sockaddr_in){
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

static bool open_socket(direction *d)
{
    const struct sockaddr_in own = on_loopback(0);
    d->socket = socket(AF_INET, SOCK_DGRAM, 0);
    return d->socket >= 0 &&
           setsockopt(d->socket, SOL_SOCKET, SO_RCVBUF, &(int){4 << 20}, sizeof(int)) == 0 &&
           bind(d->socket, (const struct sockaddr *)&own, sizeof own) == 0;
}

relay *relay_open(const char *server, relay_path path)
{
    const char *colon = strchr(server, ':');
    relay *r = colon ? calloc(1, sizeof *r) : NULL;
    if (!r)
        return NULL;
    r->path = path;
    r->to_server.end = on_loopback((uint16_t)strtol(colon + 1, NULL, 10));
    struct sockaddr_in own = {0};
    if (!open_socket(&r->to_client) || !open_socket(&r->to_server) ||
        getsockname(r->to_client.socket, (struct sockaddr *)&own, &(socklen_t){sizeof own}) != 0 ||
        pthread_create(&r->thread, NULL, run, r) != 0) {
        free(r);
        return NULL;
    }
    (void)snprintf(r->address, sizeof r->address, "127.0.0.1:%u", ntohs(own.sin_port));
    return r;
}

relay_counts relay_close(relay *r)
{
    atomic_store(&r->closing, true);
    pthread_join(r->thread, NULL);
    close(r->to_client.socket);
    close(r->to_server.socket);
    const relay_counts counts = r->counts;
    free(r);
    return counts;
}

const char *relay_address(const relay *r)
{
    return r->address;
}
