/*
 * Once in each round trip the window grows, unless the round trip has grown or many packets were
 * lost. As in TCP Vegas, delay is the main sign, so that a path's stray losses cost little.
 */
#include "net/congestion.h"

#include "base/maths.h"
#include "net/link.h"

enum {
    LEAST_WINDOW = ENET_PROTOCOL_MAXIMUM_WINDOW_SIZE,
    JITTER_MS = 20 /* each end answers only once in a frame */
};

#define HEAVY_LOSS 0.1

static double growth(fwi_congestion *c, const ENetPeer *peer)
{
    /* ENet resets both counts every ten seconds. */
    const bool reset = peer->packetsSent < c->sent_before || peer->packetsLost < c->lost_before;
    const double sent = peer->packetsSent - (reset ? 0 : c->sent_before);
    const double lost = peer->packetsLost - (reset ? 0 : c->lost_before);
    const bool lossy = lost > HEAVY_LOSS * sent;
    const bool queueing = peer->roundTripTime > c->quiet_round_trip * 1.25 + JITTER_MS;
    c->congested |= lossy || queueing;
    return lossy ? 0.7 : queueing ? 0.9 : c->congested ? 1.15 : 2;
}

void fwi_congestion_adjust(fwi_congestion *c, ENetPeer *peer, size_t queued)
{
    /*
     * ENet sends again after the round trip and four times this. The packets of one burst all take
     * the same time, so it would fall to nothing, and the next burst would be sent twice.
     */
    peer->roundTripTimeVariance =
        fwi_maxu(peer->roundTripTimeVariance, peer->roundTripTime / 8 + JITTER_MS / 2);

    const uint32_t now = peer->host->serviceTime;
    if (now - c->round_began_at < peer->roundTripTime + JITTER_MS / 2)
        return;
    if (peer->windowSize <= LEAST_WINDOW || peer->roundTripTime < c->quiet_round_trip)
        c->quiet_round_trip = peer->roundTripTime;

    /* A window that is not filled says nothing about the path. */
    const double factor = growth(c, peer);
    const double window = fwi_min(peer->windowSize * factor, 2 * (double)queued);
    peer->windowSize = (uint32_t)fwi_clamp(window, LEAST_WINDOW, FWI_LARGEST_WINDOW);
    c->congested &= queued > 0;
    c->round_began_at = now;
    c->sent_before = peer->packetsSent;
    c->lost_before = peer->packetsLost;
}
