/* The client's end of its connection to the server. It is reused when the client rejoins. */
#ifndef FWI_NET_CLIENT_CONNECTION_H
#define FWI_NET_CLIENT_CONNECTION_H

#include <farwood/client.h>

#include "net/wire/link.h"

typedef struct fwi_connection {
    const fw_client_desc *desc;
    fwi_link link;
    bool closed;
    double silence;     /* seconds since the server was last heard */
    fwi_writer message; /* the one being written */
    fwi_buffer decompressed;
    uint8_t plaintext[FW_MAX_MESSAGE]; /* of the packet being read */
} fwi_connection;

/* `connection` must be zeroed, and `desc` must outlive it. */
void fwi_connection_init(fwi_connection *connection, const fw_client_desc *desc);
void fwi_connection_destroy(fwi_connection *connection);

/* Tells the server, and drops the connection. Does nothing if it is closed already. */
void fwi_connection_close(fwi_connection *connection);

/* Starts a new connection to the same server. False if the transport cannot now. */
bool fwi_connection_reopen(fwi_connection *connection);

void fwi_connection_pass_time(fwi_connection *connection, double seconds);
void fwi_connection_reset_silence(fwi_connection *connection);

/* Handles an event that ends the connection, which then counts as silent for ever. */
void fwi_connection_lose(fwi_connection *connection, fw_peer_event_kind event);

/* Write a message's fields to the writer that the first gives, and then call the second. */
fwi_writer *fwi_connection_begin_message(fwi_connection *connection, fwi_message_kind kind);
void fwi_connection_queue_message(fwi_connection *connection);

/* Likewise for a datagram, which starts with the acknowledgement of the server's stream. */
fwi_writer *fwi_connection_begin_datagram(fwi_connection *connection);
void fwi_connection_send_datagram(fwi_connection *connection);

/* As fwi_link_decrypt() and fwi_link_next_message(). */
fwi_reader fwi_connection_decrypt(fwi_connection *connection, const uint8_t *packet, size_t size);
bool fwi_connection_next_message(fwi_connection *connection, fwi_reader *out);

#endif
