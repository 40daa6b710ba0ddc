/* Decides when each client is sent what the other modules have queued for it. */
#ifndef FWI_NET_SERVER_SENDER_H
#define FWI_NET_SERVER_SENDER_H

#include "net/server/player_broadcast.h"

typedef struct fwi_sender {
    const fwi_accounts *accounts;
    ZSTD_CCtx *compressor;
    fwi_writer scratch;
    double flushed_at;
    size_t fragment_share; /* as of the last tick */
    bool needs_flush;      /* a link has messages that need not wait for the next tick */
    uint64_t queued_bytes; /* for all clients, as of the last flush */
    fwi_player_broadcast broadcast;
} fwi_sender;

/* `sender` must be zeroed. False when out of memory; destroy it even then. */
bool fwi_sender_init(fwi_sender *sender, const fwi_accounts *accounts,
                     const fw_allocator *allocator);
void fwi_sender_destroy(fwi_sender *sender);

/* Sends the updates and the state datagrams that are due. */
void fwi_sender_tick(fwi_sender *sender, const fwi_sessions *sessions, uint64_t tick, double now);

/* Sends a player's update, due or not. */
void fwi_sender_send_update(fwi_sender *sender, const fwi_sessions *sessions, fwi_session *session,
                            double now);

/* Says that a message was queued between ticks. */
void fwi_sender_request_flush(fwi_sender *sender);

/* After a tick or a request, resizes each send window and fills it with messages and parts. */
void fwi_sender_flush(fwi_sender *sender, const fwi_sessions *sessions,
                      const fwi_world_parts *parts, double now);

#endif
