#include "net/server/message_inbox.h"

#define RATE_TOLERANCE 1.25 /* for a client whose clock runs fast */
#define LONGEST_STALL_SECONDS (FWI_TIMEOUT_SECONDS + 2)

enum { MAX_WAITING_BYTES = 2 * FW_MAX_GAME_MESSAGE };

/*
 * An honest client keeps to the rates, but the network can deliver its messages in a heap. So each
 * limit has room for a burst, and for all that the client can have under way.
 */
void fwi_inbox_start(fwi_message_inbox *inbox, fwi_event_queue *events, const fw_player *player,
                     fwi_message_rates rates, fwi_update_queue *updates)
{
    const fwi_message_rates bursts = fwi_message_bursts(rates);
    const double per_second = RATE_TOLERANCE * rates.messages;
    inbox->events = events;
    inbox->player = player;
    inbox->message_limit = fwi_full_bucket(per_second, bursts.messages + FWI_MAX_PENDING_MESSAGES);
    inbox->byte_limit = fwi_full_bucket(RATE_TOLERANCE * rates.bytes,
                                        bursts.bytes + FWI_MAX_PENDING_BYTES + FW_MAX_GAME_MESSAGE);
    inbox->datagram_limit =
        fwi_full_bucket(per_second, bursts.messages + LONGEST_STALL_SECONDS * rates.messages);
    inbox->datagram_byte_limit = fwi_full_bucket(
        RATE_TOLERANCE * rates.bytes, bursts.bytes + LONGEST_STALL_SECONDS * rates.bytes);
    fwi_writer *out = fwi_update_add(updates, FWI_ITEM_MESSAGE_RATES);
    fwi_put_double(out, rates.messages);
    fwi_put_double(out, rates.bytes);
}

void fwi_inbox_pass_time(fwi_message_inbox *inbox, double seconds)
{
    fwi_bucket_refill(&inbox->message_limit, seconds);
    fwi_bucket_refill(&inbox->byte_limit, seconds);
    fwi_bucket_refill(&inbox->datagram_limit, seconds);
    fwi_bucket_refill(&inbox->datagram_byte_limit, seconds);
}

static struct fwi_waiting_message *numbered(fwi_message_inbox *inbox, uint64_t number)
{
    return &inbox->waiting[number % FWI_MAX_PENDING_MESSAGES];
}

static void release_oldest(fwi_message_inbox *inbox, double time)
{
    const struct fwi_waiting_message *oldest = numbered(inbox, ++inbox->released);
    fw_event *event = &oldest->event->event;
    event->player = *inbox->player;
    event->seen_at = fwi_seen_at(oldest->moment.seen_ms, time);
    inbox->waiting_bytes -= event->message.size;
    fwi_events_push(inbox->events, oldest->event);
}

void fwi_inbox_end(fwi_message_inbox *inbox, double time)
{
    while (inbox->released < inbox->reassembly.messages)
        release_oldest(inbox, time);
    fwi_event_release(inbox->events, inbox->reassembly.event);
}

void fwi_inbox_read_fragment(fwi_message_inbox *inbox, fwi_peer *peer,
                             const fwi_command_queue *commands, double time, fwi_reader *in)
{
    fwi_reassembly *reassembly = &inbox->reassembly;
    const uint64_t bytes_before = reassembly->bytes;
    fwi_kept_event *whole;
    if (!fwi_reassembly_read(reassembly, inbox->events, in, &whole))
        fwi_peer_close_as(peer, FWI_PACKET_CLOSE_RETRY, "the server is out of memory");
    if (!fwi_bucket_take_many(&inbox->byte_limit, (double)(reassembly->bytes - bytes_before)) ||
        (whole && !fwi_bucket_take(&inbox->message_limit)))
        fwi_peer_close(peer, "it sent too many messages");
    inbox->owes_ack = true;
    if (!whole)
        return;
    if (!fwi_is_read_whole(in)) {
        fwi_event_release(inbox->events, whole);
        reassembly->messages--;
        return;
    }
    *numbered(inbox, reassembly->messages) =
        (struct fwi_waiting_message){whole, reassembly->moment, commands->edits_ready};
    inbox->waiting_bytes += whole->event.message.size;

    /* A client whose inputs do not come must not make the server hoard its messages. */
    while (reassembly->messages - inbox->released == FWI_MAX_PENDING_MESSAGES ||
           inbox->waiting_bytes > MAX_WAITING_BYTES)
        release_oldest(inbox, time);
}

void fwi_inbox_read_datagram(fwi_message_inbox *inbox, fwi_peer *peer, double time, fwi_reader *in)
{
    uint64_t seen_ms;
    const fw_message message = fwi_message_datagram_read(in, &seen_ms);
    if (!fwi_bucket_take(&inbox->datagram_limit) ||
        !fwi_bucket_take_many(&inbox->datagram_byte_limit, (double)message.size))
        fwi_peer_close(peer, "it sent too many messages");
    else if (!in->failed) /* it may be lost, and so it may be dropped for lack of memory too */
        (void)fwi_events_add(inbox->events, &(fw_event){.kind = FW_EVENT_MESSAGE,
                                                        .player = *inbox->player,
                                                        .message = message,
                                                        .seen_at = fwi_seen_at(seen_ms, time)});
}

void fwi_inbox_release(fwi_message_inbox *inbox, const fwi_command_queue *commands, double time)
{
    while (inbox->released < inbox->reassembly.messages) {
        const struct fwi_waiting_message *next = numbered(inbox, inbox->released + 1);
        if (next->moment.after_input > commands->inputs_done ||
            next->after_edit > commands->edits_done)
            return;
        release_oldest(inbox, time);
    }
}

void fwi_inbox_acknowledge(fwi_message_inbox *inbox, fwi_update_queue *updates)
{
    if (!inbox->owes_ack)
        return;
    inbox->owes_ack = false;
    fwi_writer *out = fwi_update_add(updates, FWI_ITEM_RECEIVED);
    fwi_put_count(out, inbox->reassembly.messages);
    fwi_put_count(out, inbox->reassembly.bytes);
}
