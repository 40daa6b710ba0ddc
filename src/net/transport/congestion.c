/*
 * Once in each round trip the window grows. If the round trip has grown, or many packets were lost,
 * it falls to what the path has been seen to deliver, as in BBR (Cardwell et al. 2016). So a path's
 * stray losses cost little, and its queue stays short.
 */
#include "net/transport/congestion.h"

#include "base/maths.h"
#include "net/wire/protocol.h"

enum {
    MIN_WINDOW = ENET_PROTOCOL_MAXIMUM_WINDOW_SIZE,
    JITTER_MS = 20 /* each end answers only once in a frame */
};

#define HEAVY_LOSS 0.1
#define FIRST_GROWTH 2.5
#define LATER_GROWTH 1.15
#define IDLE_DECAY 0.8

static bool is_congested(const fwi_congestion *c, const ENetPeer *peer)
{
    /* ENet resets both counts every ten seconds. */
    const bool reset = peer->packetsSent < c->sent_before || peer->packetsLost < c->lost_before;
    const double sent = peer->packetsSent - (reset ? 0 : c->sent_before);
    const double lost = peer->packetsLost - (reset ? 0 : c->lost_before);
    /* One lost datagram of acknowledgements counts as a loss of each packet that it answers. */
    return lost > HEAVY_LOSS * sent + ENET_PROTOCOL_MAXIMUM_PACKET_COMMANDS ||
           peer->roundTripTime > c->quiet_round_trip * 1.25 + JITTER_MS;
}

static double best_rate(const fwi_congestion *c)
{
    double best = 0;
    for (size_t i = 0; i < FWI_RATE_ROUNDS; i++)
        best = fwi_max(best, c->rates[i]);
    return best;
}

static void end_round(fwi_congestion *c, const ENetPeer *peer, size_t queued, uint32_t elapsed)
{
    c->rates[c->rounds++ % FWI_RATE_ROUNDS] = (double)c->delivered / elapsed;
    const bool quiet = c->delivered < FW_MAX_MESSAGE && c->window <= MIN_WINDOW;
    if (quiet || peer->roundTripTime < c->quiet_round_trip)
        c->quiet_round_trip = peer->roundTripTime;
    double window = c->window * (c->congested ? LATER_GROWTH : FIRST_GROWTH);
    if (is_congested(c, peer)) {
        window = fwi_min(c->window, best_rate(c) * (c->quiet_round_trip + JITTER_MS));
        c->congested = true;
    }
    /* A window that is not filled says nothing about the path, and slowly closes. */
    window = fwi_min(window, fwi_max(2 * (double)queued, c->window * IDLE_DECAY));
    c->window = (uint32_t)fwi_clamp(window, MIN_WINDOW, FWI_MAX_WINDOW);
    c->congested &= !quiet;
    c->delivered = 0;
    c->sent_before = peer->packetsSent;
    c->lost_before = peer->packetsLost;
}

void fwi_congestion_adjust(fwi_congestion *c, ENetPeer *peer, size_t queued)
{
    const uint32_t elapsed = peer->host->serviceTime - c->round_began_at;
    if (c->window == 0 || elapsed >= peer->roundTripTime + JITTER_MS / 2) {
        end_round(c, peer, queued, fwi_maxu(elapsed, 1));
        c->round_began_at = peer->host->serviceTime;
    }
    peer->windowSize = c->window; /* every time, since ENet resets it when any peer comes or goes */

    /*
     * ENet resends after the round trip plus four times the variance. The packets of one burst all
     * take the same time, so the variance would fall to zero and the next burst be sent twice.
     */
    peer->roundTripTimeVariance =
        fwi_maxu(peer->roundTripTimeVariance, peer->roundTripTime / 5 + JITTER_MS / 2);
}
