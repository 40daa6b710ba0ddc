/* The client's end of the game's messages. It keeps to the server's rates, and paces fragments. */
#ifndef FWI_NET_CLIENT_MESSAGE_EXCHANGE_H
#define FWI_NET_CLIENT_MESSAGE_EXCHANGE_H

#include "net/client/connection.h"
#include "net/wire/game_message.h"
#include "net/wire/token_bucket.h"

/* All of it belongs to one connection. */
typedef struct fwi_message_exchange {
    fwi_event_queue *events;
    fwi_reassembly reassembly;
    fwi_outbox outbox;
    fwi_token_bucket message_limit, byte_limit;
    /* Of the messages that go in the stream: how much the host gave, and the server has. */
    uint64_t messages, bytes, received_messages, received_bytes;
    uint64_t written_bytes;
    uint64_t written_at_flush;
    double recent_bytes; /* that the server acknowledged, decaying with age */
} fwi_message_exchange;

void fwi_exchange_init(fwi_message_exchange *exchange, fwi_event_queue *events);

/* Drops all that is under way, and leaves it as it was after fwi_exchange_init(). */
void fwi_exchange_clear(fwi_message_exchange *exchange);

void fwi_exchange_pass_time(fwi_message_exchange *exchange, double seconds);

/* As fw_client_send(). */
fw_result fwi_exchange_send(fwi_message_exchange *exchange, fwi_connection *connection,
                            const fw_message *message, fwi_moment moment, fw_error *error);

/* Queues the fragments that may go now. Call it just before each flush of the link. */
void fwi_exchange_flush(fwi_message_exchange *exchange, fwi_connection *connection);

/* These read FWI_ITEM_MESSAGE_RATES, FWI_ITEM_RECEIVED, FWI_ITEM_FRAGMENT and a game's datagram. */
void fwi_exchange_read_rates(fwi_message_exchange *exchange, fwi_reader *in);
void fwi_exchange_read_received(fwi_message_exchange *exchange, fwi_reader *in);
fw_result fwi_exchange_read_fragment(fwi_message_exchange *exchange, fwi_reader *in,
                                     fw_error *error);
void fwi_exchange_read_datagram(fwi_message_exchange *exchange, fwi_reader *in);

#endif
