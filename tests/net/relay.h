/* A UDP relay on the loopback, between one client and its server, that acts as a longer path. */
#ifndef RELAY_H
#define RELAY_H

#include <stddef.h>
#include <stdint.h>

typedef struct relay_path {
    double round_trip;       /* seconds */
    double bytes_per_second; /* each way, with headers, and a queue of 0.1 s; 0 for no limit */
    double loss;             /* the share of packets, picked by a seeded die */
    size_t largest_packet;   /* with the headers of UDP and IP; 0 for no limit */
} relay_path;

typedef struct relay_counts {
    uint64_t bytes_to_client; /* with headers */
    uint64_t too_large;       /* packets */
} relay_counts;

typedef struct relay relay;

/* It runs on a thread of its own. `server` is "127.0.0.1:PORT". NULL on failure. */
relay *relay_open(const char *server, relay_path path);
relay_counts relay_close(relay *r);

/* For the client to connect to. */
const char *relay_address(const relay *r);

double seconds_now(void);

#endif
