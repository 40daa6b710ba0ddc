#include "net/wire/game_message.h"

#include "base/error.h"

struct fwi_shared_message {
    uint32_t users;
    fwi_moment moment;
    fw_message message;
    uint8_t bytes[];
};

fw_result fwi_game_message_check(const fw_message *message, fw_error *error)
{
    if (!message)
        return FWI_NULL_HANDLE(error, "the message");
    if (message->size > FW_MAX_GAME_MESSAGE)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "the message has %zu bytes; the limit is %d",
                        message->size, FW_MAX_GAME_MESSAGE);
    if (message->size > 0 && !message->bytes)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "the message has a size, but no bytes");
    return FW_OK;
}

void fwi_message_datagram_write(const fw_message *message, uint64_t seen_ms, fwi_writer *out)
{
    fwi_put_count(out, message->kind);
    fwi_put_count(out, seen_ms);
    fwi_put_bytes(out, message->bytes, message->size);
}

fw_message fwi_message_datagram_read(fwi_reader *in, uint64_t *out_seen_ms)
{
    fw_message message = {.kind = (uint16_t)fwi_get_count(in, UINT16_MAX), .unreliable = true};
    *out_seen_ms = fwi_get_count(in, UINT64_MAX);
    in->failed |= in->left > FWI_MAX_DATAGRAM_MESSAGE;
    message.size = in->left;
    message.bytes = fwi_get_bytes(in, in->left);
    return message;
}

fwi_shared_message *fwi_message_share(const fw_allocator *allocator, const fw_message *message,
                                      fwi_moment moment)
{
    fwi_shared_message *shared = fwi_alloc(allocator, sizeof *shared + message->size);
    if (!shared)
        return NULL;
    *shared = (fwi_shared_message){.users = 1, .moment = moment, .message = *message};
    shared->message.bytes = shared->bytes;
    if (message->size > 0)
        memcpy(shared->bytes, message->bytes, message->size);
    return shared;
}

void fwi_shared_message_release(const fw_allocator *allocator, fwi_shared_message *shared)
{
    if (--shared->users == 0)
        fwi_free(*allocator, shared);
}

static fwi_shared_message **slots_of(const fwi_outbox *outbox)
{
    return (fwi_shared_message **)outbox->messages.data;
}

static void remove_first(fwi_outbox *outbox)
{
    fwi_shared_message *shared = slots_of(outbox)[outbox->first++];
    outbox->bytes -= sizeof *shared + shared->message.size;
    outbox->written = 0;
    fwi_shared_message_release(outbox->allocator, shared);
}

void fwi_outbox_clear(fwi_outbox *outbox)
{
    while (!fwi_outbox_is_empty(outbox))
        remove_first(outbox);
    fwi_free(*outbox->allocator, outbox->messages.data);
    *outbox = (fwi_outbox){.allocator = outbox->allocator};
}

bool fwi_outbox_reserve(fwi_outbox *outbox)
{
    const size_t slot_size = sizeof(fwi_shared_message *);
    if (outbox->first > outbox->end / 2) {
        outbox->end -= outbox->first;
        memmove(outbox->messages.data, (const void *)(slots_of(outbox) + outbox->first),
                outbox->end * slot_size);
        outbox->first = 0;
    }
    return fwi_reserve(outbox->allocator, &outbox->messages, (outbox->end + 1) * slot_size);
}

void fwi_outbox_add(fwi_outbox *outbox, fwi_shared_message *shared)
{
    shared->users++;
    slots_of(outbox)[outbox->end++] = shared;
    outbox->bytes += sizeof *shared + shared->message.size;
}

/* Every fragment but the last is full, so none needs a length. */
static size_t fragment_size(size_t left)
{
    return left < FWI_FRAGMENT_BYTES ? left : FWI_FRAGMENT_BYTES;
}

size_t fwi_outbox_write_fragment(fwi_outbox *outbox, fwi_writer *out)
{
    const fwi_shared_message *shared = slots_of(outbox)[outbox->first];
    const fw_message *message = &shared->message;
    if (outbox->written == 0) {
        fwi_put_count(out, message->size);
        fwi_put_count(out, 2u * message->kind + message->unreliable);
        fwi_put_count(out, shared->moment.after_input);
        fwi_put_count(out, shared->moment.seen_ms);
    }
    const size_t size = fragment_size(message->size - outbox->written);
    fwi_put_bytes(out, shared->bytes + outbox->written, size);
    outbox->written += size;
    if (outbox->written == message->size)
        remove_first(outbox);
    return size;
}

bool fwi_reassembly_read(fwi_reassembly *reassembly, const fwi_event_queue *events, fwi_reader *in,
                         fwi_kept_event **out_event)
{
    *out_event = NULL;
    if (!reassembly->event) {
        const size_t size = (size_t)fwi_get_count(in, FW_MAX_GAME_MESSAGE);
        const uint64_t kind = fwi_get_count(in, 2 * UINT16_MAX + 1);
        reassembly->moment.after_input = fwi_get_count(in, UINT64_MAX);
        reassembly->moment.seen_ms = fwi_get_count(in, UINT64_MAX);
        if (in->failed)
            return true;
        const fw_message message = {(uint16_t)(kind / 2), NULL, size, kind & 1};
        reassembly->event =
            fwi_event_keep(events, &(fw_event){.kind = FW_EVENT_MESSAGE, .message = message});
        reassembly->filled = 0;
        if (!reassembly->event)
            return false;
    }
    const size_t left = reassembly->event->event.message.size - reassembly->filled;
    const size_t size = fragment_size(left);
    const uint8_t *bytes = fwi_get_bytes(in, size);
    if (!bytes)
        return true;
    memcpy(reassembly->event->payload + reassembly->filled, bytes, size);
    reassembly->filled += size;
    reassembly->bytes += size;
    if (size == left) {
        *out_event = reassembly->event;
        reassembly->event = NULL;
        reassembly->messages++;
    }
    return true;
}
