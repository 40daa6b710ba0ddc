#include "net/wire/link.h"

enum {
    HEAD_BYTES = 1 + 4, /* the kind and the sequence number */
    PACKET_OVERHEAD = HEAD_BYTES + crypto_aead_chacha20poly1305_IETF_ABYTES,
    MIN_COMPRESSED_BYTES = 512,
    MAX_IDLE_BUFFER_BYTES = 64 * 1024
};

void fwi_link_init(fwi_link *link, const fw_transport *transport, uint32_t peer,
                   const fw_allocator *allocator)
{
    *link = (fwi_link){.transport = transport,
                       .peer = peer,
                       .outbox.allocator = allocator,
                       .inbox.allocator = allocator};
}

void fwi_link_destroy(fwi_link *link)
{
    fwi_free(*link->outbox.allocator, link->outbox.buffer.data);
    fwi_free(*link->inbox.allocator, link->inbox.buffer.data);
    sodium_memzero(link, sizeof *link);
}

bool fwi_link_set_keys(fwi_link *link, const fwi_key_pair *own, const uint8_t *other, fwi_role role,
                       const uint8_t *password_key)
{
    link->encrypted = fwi_session_keys_derive(own, other, role, password_key, &link->keys);
    return link->encrypted;
}

void fwi_link_break(fwi_link *link)
{
    link->broken = true;
}

/* A packet's kind and number are its nonce, so neither can be changed. */
void fwi_link_send(fwi_link *link, fwi_packet_kind kind, const void *bytes, size_t size)
{
    const bool reliable = !fwi_is_unreliable(kind);
    uint8_t packet[FW_MAX_MESSAGE], nonce[crypto_aead_chacha20poly1305_IETF_NPUBBYTES] = {0};
    uint32_t *number = &link->sent[fwi_is_unordered(kind) ? 2 : !reliable];
    link->broken |= *number == UINT32_MAX || size > sizeof packet - PACKET_OVERHEAD;
    if (link->broken)
        return;
    packet[0] = (uint8_t)kind;
    if (kind < FWI_PACKET_STREAM) {
        memcpy(packet + 1, bytes, size++);
    } else {
        ++*number;
        for (int i = 0; i < 4; i++)
            packet[1 + i] = (uint8_t)(*number >> 8 * i);
        memcpy(nonce, packet, HEAD_BYTES);
        crypto_aead_chacha20poly1305_ietf_encrypt(packet + HEAD_BYTES, NULL, bytes, size, NULL, 0,
                                                  NULL, nonce, link->keys.sending);
        size += PACKET_OVERHEAD;
    }
    link->broken =
        !link->transport->send(link->transport->user, link->peer, packet, size, reliable);
}

fwi_reader fwi_link_decrypt(fwi_link *link, const uint8_t *packet, size_t size, uint8_t *plaintext)
{
    const fwi_reader failure = {.failed = true};
    if (!link->encrypted || size < PACKET_OVERHEAD || size > FW_MAX_MESSAGE)
        return failure;
    const bool reliable = !fwi_is_unreliable((fwi_packet_kind)packet[0]);
    const uint32_t number = (uint32_t)fwi_get_fixed(&(fwi_reader){packet + 1, 4, false}, 4);
    uint32_t *last = fwi_is_unordered((fwi_packet_kind)packet[0])
                         ? &link->replay_window[number % FWI_REPLAY_WINDOW]
                         : &link->received[!reliable];
    uint8_t nonce[crypto_aead_chacha20poly1305_IETF_NPUBBYTES] = {0};
    memcpy(nonce, packet, HEAD_BYTES);
    if (number <= *last || (reliable && number != *last + 1) ||
        crypto_aead_chacha20poly1305_ietf_decrypt(plaintext, NULL, NULL, packet + HEAD_BYTES,
                                                  size - HEAD_BYTES, NULL, 0, nonce,
                                                  link->keys.receiving) != 0)
        return failure;
    *last = number;
    size -= PACKET_OVERHEAD;
    if (packet[0] == FWI_PACKET_STREAM) {
        fwi_put_bytes(&link->inbox, plaintext, size);
        link->bytes_in += size;
        link->broken |= link->inbox.failed;
    }
    return (fwi_reader){plaintext, size, false};
}

void fwi_message_encode(const fwi_writer *message, ZSTD_CCtx *compressor, fwi_writer *stream)
{
    const size_t size = message->size;
    void *compressed =
        compressor && size >= MIN_COMPRESSED_BYTES ? fwi_alloc(stream->allocator, size) : NULL;
    const size_t compressed_size =
        compressed ? ZSTD_compressCCtx(compressor, compressed, size, message->buffer.data, size, 1)
                   : 0;
    const bool smaller = compressed && !ZSTD_isError(compressed_size);
    stream->failed |= message->failed;
    fwi_put_count(stream, smaller ? 2 * compressed_size + 1 : 2 * size);
    fwi_put_bytes(stream, smaller ? compressed : message->buffer.data,
                  smaller ? compressed_size : size);
    fwi_free(*stream->allocator, compressed);
}

void fwi_link_queue(fwi_link *link, const fwi_writer *message, ZSTD_CCtx *compressor)
{
    fwi_message_encode(message, compressor, &link->outbox);
}

void fwi_link_queue_encoded(fwi_link *link, const void *bytes, size_t size)
{
    fwi_put_bytes(&link->outbox, bytes, size);
}

/* Drops the first `*done` bytes of a buffer, once they are at least half of it. */
static void compact(fwi_writer *box, size_t *done)
{
    if (*done == 0 || *done < box->size / 2)
        return;
    box->size -= *done;
    memmove(box->buffer.data, (char *)box->buffer.data + *done, box->size);
    *done = 0;
    if (box->size == 0 && box->buffer.size > MAX_IDLE_BUFFER_BYTES) {
        fwi_free(*box->allocator, box->buffer.data);
        box->buffer = (fwi_buffer){0};
    }
}

void fwi_link_flush(fwi_link *link, uint64_t window)
{
    link->broken |= link->outbox.failed;
    while (!link->broken && link->outbox_done < link->outbox.size &&
           link->bytes_out - link->bytes_acknowledged < window) {
        const size_t left = link->outbox.size - link->outbox_done;
        const size_t size =
            left < FW_MAX_MESSAGE - PACKET_OVERHEAD ? left : FW_MAX_MESSAGE - PACKET_OVERHEAD;
        fwi_link_send(link, FWI_PACKET_STREAM, (char *)link->outbox.buffer.data + link->outbox_done,
                      size);
        link->outbox_done += size;
        link->bytes_out += size;
    }
    compact(&link->outbox, &link->outbox_done);
}

uint64_t fwi_link_read_ack(fwi_link *link, fwi_reader *in)
{
    const uint64_t total = fwi_get_count(in, link->bytes_out);
    const uint64_t fresh = total > link->bytes_acknowledged ? total - link->bytes_acknowledged : 0;
    link->bytes_acknowledged += fresh;
    return fresh;
}

uint64_t fwi_link_backlog(const fwi_link *link)
{
    return link->outbox.size - link->outbox_done + link->bytes_out - link->bytes_acknowledged;
}

static fwi_reader decompress(fwi_link *link, fwi_reader compressed, size_t max_size,
                             fwi_buffer *decompressed)
{
    const unsigned long long size = ZSTD_getFrameContentSize(compressed.bytes, compressed.left);
    if (!decompressed || size > max_size)
        return (fwi_reader){.failed = true};
    link->broken |= !fwi_reserve(link->inbox.allocator, decompressed, (size_t)size);
    const bool whole = !link->broken && ZSTD_decompress(decompressed->data, (size_t)size,
                                                        compressed.bytes, compressed.left) == size;
    return (fwi_reader){decompressed->data, whole ? (size_t)size : 0, !whole};
}

bool fwi_link_next_message(fwi_link *link, size_t max_size, fwi_buffer *decompressed,
                           fwi_reader *out)
{
    enum { LONGEST_COUNT = 10 };
    compact(&link->inbox, &link->inbox_done);
    const size_t held = link->inbox.size - link->inbox_done;
    if (held == 0 || link->broken)
        return false;
    fwi_reader in = {(const uint8_t *)link->inbox.buffer.data + link->inbox_done, held, false};
    const uint64_t head = fwi_get_count(&in, UINT64_MAX), size = head / 2;
    *out = (fwi_reader){.failed = true};
    if (in.failed || size > max_size)
        return !in.failed || held >= LONGEST_COUNT;
    if (size > in.left)
        return false;
    link->inbox_done += held - in.left + (size_t)size;
    in.left = (size_t)size;
    *out = head & 1 ? decompress(link, in, max_size, decompressed) : in;
    return true;
}
