#include "net/client/message_exchange.h"

#include "base/error.h"

#define RECENT_SECONDS 0.25

enum {
    MIN_FRAGMENT_WINDOW = 8 * 1024,
    MAX_FRAGMENT_WINDOW = 256 * 1024,
    MAX_BYTES_PER_FLUSH = 24 * 1024 /* two packets, which stays within the server's limit */
};

void fwi_exchange_init(fwi_message_exchange *exchange, fwi_event_queue *events)
{
    *exchange = (fwi_message_exchange){.events = events, .outbox.allocator = events->allocator};
}

void fwi_exchange_clear(fwi_message_exchange *exchange)
{
    fwi_event_release(exchange->events, exchange->reassembly.event);
    fwi_outbox_clear(&exchange->outbox);
    fwi_exchange_init(exchange, exchange->events);
}

void fwi_exchange_pass_time(fwi_message_exchange *exchange, double seconds)
{
    fwi_bucket_refill(&exchange->message_limit, seconds);
    fwi_bucket_refill(&exchange->byte_limit, seconds);
    exchange->recent_bytes *= exchange->recent_bytes > 1 ? exp(-seconds / RECENT_SECONDS) : 0;
}

/*
 * An edit waits in the stream behind the fragments, and the player's inputs wait for the edit. So
 * no more are under way than the server has lately taken in half a second.
 */
static void queue_fragments(fwi_message_exchange *exchange, fwi_connection *connection)
{
    const double window =
        fwi_min(MIN_FRAGMENT_WINDOW + 2 * exchange->recent_bytes, MAX_FRAGMENT_WINDOW);
    while (!fwi_outbox_is_empty(&exchange->outbox) &&
           (double)(exchange->written_bytes - exchange->received_bytes) < window &&
           exchange->written_bytes - exchange->written_at_flush < MAX_BYTES_PER_FLUSH) {
        exchange->written_bytes += fwi_outbox_write_fragment(
            &exchange->outbox, fwi_connection_begin_message(connection, FWI_MESSAGE_FRAGMENT));
        fwi_connection_queue_message(connection);
    }
}

void fwi_exchange_flush(fwi_message_exchange *exchange, fwi_connection *connection)
{
    queue_fragments(exchange, connection);
    exchange->written_at_flush = exchange->written_bytes;
}

static fw_result send_in_datagram(fwi_connection *connection, const fw_message *message,
                                  fwi_moment moment, fw_error *error)
{
    fwi_writer *out = fwi_packet_begin(&connection->message);
    fwi_message_datagram_write(message, moment.seen_ms, out);
    if (out->failed)
        return FWI_NO_MEMORY(error, "the message");
    fwi_link_send(&connection->link, FWI_PACKET_GAME_DATAGRAM, out->buffer.data, out->size);
    return FW_OK;
}

static fw_result send_in_stream(fwi_message_exchange *exchange, fwi_connection *connection,
                                const fw_message *message, fwi_moment moment, fw_error *error)
{
    if (exchange->messages - exchange->received_messages >= FWI_MAX_PENDING_MESSAGES ||
        exchange->bytes - exchange->received_bytes > FWI_MAX_PENDING_BYTES)
        return FWI_FAIL(error, FW_ERROR_BUSY, "too many messages are on their way to the server");
    const fw_allocator *allocator = exchange->outbox.allocator;
    fwi_shared_message *shared = fwi_outbox_reserve(&exchange->outbox)
                                     ? fwi_message_share(allocator, message, moment)
                                     : NULL;
    if (!shared)
        return FWI_NO_MEMORY(error, "the message");
    fwi_outbox_add(&exchange->outbox, shared);
    fwi_shared_message_release(allocator, shared);
    exchange->messages++;
    exchange->bytes += message->size;
    queue_fragments(exchange, connection); /* at once, so that it comes before the next edit */
    return FW_OK;
}

fw_result fwi_exchange_send(fwi_message_exchange *exchange, fwi_connection *connection,
                            const fw_message *message, fwi_moment moment, fw_error *error)
{
    if (fwi_bucket_is_empty(&exchange->message_limit) ||
        exchange->byte_limit.tokens < (double)message->size)
        return FWI_FAIL(error, FW_ERROR_BUSY,
                        "the server takes only %g messages and %g bytes a second",
                        exchange->message_limit.per_second, exchange->byte_limit.per_second);
    const fw_result result = fwi_goes_in_datagram(message)
                                 ? send_in_datagram(connection, message, moment, error)
                                 : send_in_stream(exchange, connection, message, moment, error);
    if (result == FW_OK) {
        fwi_bucket_charge(&exchange->message_limit);
        (void)fwi_bucket_take_many(&exchange->byte_limit, (double)message->size);
    }
    return result;
}

void fwi_exchange_read_rates(fwi_message_exchange *exchange, fwi_reader *in)
{
    fwi_message_rates rates = {.messages = fwi_get_double(in)};
    rates.bytes = fwi_get_double(in);
    in->failed |= !fwi_message_rates_are_valid(rates);
    if (in->failed)
        return;
    const fwi_message_rates bursts = fwi_message_bursts(rates);
    exchange->message_limit = fwi_full_bucket(rates.messages, bursts.messages);
    exchange->byte_limit = fwi_full_bucket(rates.bytes, bursts.bytes);
}

void fwi_exchange_read_received(fwi_message_exchange *exchange, fwi_reader *in)
{
    const uint64_t messages = fwi_get_count(in, exchange->messages);
    const uint64_t bytes = fwi_get_count(in, exchange->written_bytes);
    in->failed |= bytes < exchange->received_bytes;
    if (in->failed)
        return;
    exchange->recent_bytes += (double)(bytes - exchange->received_bytes);
    exchange->received_messages = messages;
    exchange->received_bytes = bytes;
}

fw_result fwi_exchange_read_fragment(fwi_message_exchange *exchange, fwi_reader *in,
                                     fw_error *error)
{
    fwi_kept_event *whole;
    if (!fwi_reassembly_read(&exchange->reassembly, exchange->events, in, &whole))
        return FWI_NO_MEMORY(error, "the server's message");
    if (whole)
        fwi_events_push(exchange->events, whole);
    return FW_OK;
}

void fwi_exchange_read_datagram(fwi_message_exchange *exchange, fwi_reader *in)
{
    const fw_message message = fwi_message_datagram_read(in, &(uint64_t){0});
    if (!in->failed) /* it may be lost, and so it may be dropped for lack of memory too */
        (void)fwi_events_add(exchange->events,
                             &(fw_event){.kind = FW_EVENT_MESSAGE, .message = message});
}
