/*
 * The game's messages from one client: checks their rate, and holds each until the inputs and edits
 * that the player made before it are done.
 */
#ifndef FWI_NET_SERVER_MESSAGE_INBOX_H
#define FWI_NET_SERVER_MESSAGE_INBOX_H

#include "net/server/command_queue.h"
#include "net/server/update_queue.h"
#include "net/wire/game_message.h"

/* Start from {0}. Messages of the stream are numbered from 1, and wait in a ring. */
typedef struct fwi_message_inbox {
    fwi_event_queue *events;
    const fw_player *player;
    fwi_reassembly reassembly;
    struct fwi_waiting_message {
        fwi_kept_event *event;
        fwi_moment moment;
        uint64_t after_edit;
    } waiting[FWI_MAX_PENDING_MESSAGES];
    uint64_t released; /* how many have gone into the queue of events */
    size_t waiting_bytes;
    fwi_token_bucket message_limit, byte_limit, datagram_limit, datagram_byte_limit;
    bool owes_ack;
} fwi_message_inbox;

/* Call it when the player enters the world. It tells the client the rates. */
void fwi_inbox_start(fwi_message_inbox *inbox, fwi_event_queue *events, const fw_player *player,
                     fwi_message_rates rates, fwi_update_queue *updates);

/* Releases every whole message, since its player leaves. `time` is the server's, here and below. */
void fwi_inbox_end(fwi_message_inbox *inbox, double time);

void fwi_inbox_pass_time(fwi_message_inbox *inbox, double seconds);

/* These close the peer if it floods, or if memory runs out. */
void fwi_inbox_read_fragment(fwi_message_inbox *inbox, fwi_peer *peer,
                             const fwi_command_queue *commands, double time, fwi_reader *in);
void fwi_inbox_read_datagram(fwi_message_inbox *inbox, fwi_peer *peer, double time, fwi_reader *in);

/* Releases the messages whose turn has come. */
void fwi_inbox_release(fwi_message_inbox *inbox, const fwi_command_queue *commands, double time);

/* Tells the client how much has arrived, if it does not know. */
void fwi_inbox_acknowledge(fwi_message_inbox *inbox, fwi_update_queue *updates);

/* An event's `seen_at`. A client can claim any moment, so it is kept within FW_MAX_REWIND. */
static inline double fwi_seen_at(uint64_t seen_ms, double time)
{
    return seen_ms ? fwi_clamp((double)seen_ms / 1000, time - FW_MAX_REWIND, time) : time;
}

#endif
