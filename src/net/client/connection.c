#include "net/client/connection.h"

#include "base/maths.h"

void fwi_connection_init(fwi_connection *connection, const fw_client_desc *desc)
{
    connection->desc = desc;
    connection->message.allocator = &desc->allocator;
    fwi_link_init(&connection->link, &desc->transport, 0, &desc->allocator);
}

void fwi_connection_destroy(fwi_connection *connection)
{
    fwi_link_destroy(&connection->link);
    fwi_writer_release(&connection->message);
    fwi_free(connection->desc->allocator, connection->decompressed.data);
}

void fwi_connection_close(fwi_connection *connection)
{
    const fw_transport *transport = &connection->desc->transport;
    if (connection->closed)
        return;
    connection->closed = true;
    if (connection->link.encrypted) {
        fwi_link_flush(&connection->link, UINT64_MAX); /* it may hold the host's last message */
        fwi_link_send(&connection->link, FWI_PACKET_CLOSE, "", 0);
    }
    transport->drop(transport->user, 0);
    if (transport->flush)
        transport->flush(transport->user);
}

bool fwi_connection_reopen(fwi_connection *connection)
{
    const fw_client_desc *desc = connection->desc;
    if (!desc->transport.reconnect(desc->transport.user))
        return false;
    fwi_link_destroy(&connection->link);
    fwi_link_init(&connection->link, &desc->transport, 0, &desc->allocator);
    connection->closed = false;
    connection->silence = 0;
    return true;
}

void fwi_connection_pass_time(fwi_connection *connection, double seconds)
{
    connection->silence += seconds;
}

void fwi_connection_reset_silence(fwi_connection *connection)
{
    connection->silence = 0;
}

void fwi_connection_lose(fwi_connection *connection, fw_peer_event_kind event)
{
    connection->closed = event == FW_PEER_DISCONNECTED;
    connection->silence = INFINITY;
}

fwi_writer *fwi_connection_begin_message(fwi_connection *connection, fwi_message_kind kind)
{
    return fwi_message_begin(&connection->message, kind);
}

void fwi_connection_queue_message(fwi_connection *connection)
{
    fwi_link_queue(&connection->link, &connection->message, NULL);
}

fwi_writer *fwi_connection_begin_datagram(fwi_connection *connection)
{
    fwi_put_count(fwi_packet_begin(&connection->message), connection->link.bytes_in);
    return &connection->message;
}

void fwi_connection_send_datagram(fwi_connection *connection)
{
    const fwi_writer *out = &connection->message;
    if (!out->failed)
        fwi_link_send(&connection->link, FWI_PACKET_DATAGRAM, out->buffer.data, out->size);
}

fwi_reader fwi_connection_decrypt(fwi_connection *connection, const uint8_t *packet, size_t size)
{
    const fwi_reader in = fwi_link_decrypt(&connection->link, packet, size, connection->plaintext);
    if (!in.failed)
        connection->silence = 0;
    return in;
}

bool fwi_connection_next_message(fwi_connection *connection, fwi_reader *out)
{
    const size_t max_size =
        (size_t)fwi_min(FWI_MAX_SERVER_MESSAGE, connection->desc->memory_mb * 1e6);
    return fwi_link_next_message(&connection->link, max_size, &connection->decompressed, out) &&
           !connection->link.broken;
}
