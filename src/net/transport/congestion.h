/*
 * Sizes the window of an ENet peer. By itself ENet keeps 64 kB in flight on any path, which is
 * 0.6 MB/s at a round trip of 100 ms.
 */
#ifndef FWI_CONGESTION_H
#define FWI_CONGESTION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <enet/enet.h>

enum { FWI_RATE_ROUNDS = 4 };

/* Start from {0} for each connection. Times are ENet's, in milliseconds. */
typedef struct fwi_congestion {
    uint32_t window;
    uint32_t rounds, round_began_at;
    uint32_t sent_before, lost_before; /* the peer's counts at that time */
    size_t delivered;                  /* bytes in this round, which the caller adds to */
    double rates[FWI_RATE_ROUNDS];     /* bytes a millisecond, in the last rounds */
    uint32_t quiet_round_trip;         /* with no queue on the path */
    bool congested;                    /* at any time since the peer was last idle */
} fwi_congestion;

/* Call it before each flush, while the peer has `queued` bytes that are not yet acknowledged. */
void fwi_congestion_adjust(fwi_congestion *congestion, ENetPeer *peer, size_t queued);

#endif
