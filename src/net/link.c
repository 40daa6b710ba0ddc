#include "net/link.h"

enum { HEAD_BYTES = 1 + 4, SHORTEST_PACKED = 512, KEPT_BYTES = 64 * 1024 };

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

/* A packet's kind and number are its nonce, so neither can be changed. */
void fwi_link_send(fwi_link *link, fwi_packet_kind kind, const void *bytes, size_t size)
{
    const bool reliable = kind != FWI_DATAGRAM;
    uint8_t packet[FW_MAX_MESSAGE], nonce[crypto_aead_chacha20poly1305_IETF_NPUBBYTES] = {0};
    uint32_t *number = &link->sent[!reliable];
    link->broken |= *number == UINT32_MAX || size > sizeof packet - FWI_SEAL_BYTES;
    if (link->broken)
        return;
    packet[0] = (uint8_t)kind;
    if (kind < FWI_FRAME) {
        memcpy(packet + 1, bytes, size++);
    } else {
        ++*number;
        for (int i = 0; i < 4; i++)
            packet[1 + i] = (uint8_t)(*number >> 8 * i);
        memcpy(nonce, packet, HEAD_BYTES);
        crypto_aead_chacha20poly1305_ietf_encrypt(packet + HEAD_BYTES, NULL, bytes, size, NULL, 0,
                                                  NULL, nonce, link->sending_key);
        size += FWI_SEAL_BYTES;
    }
    link->broken =
        !link->transport->send(link->transport->user, link->peer, packet, size, reliable);
}

fwi_reader fwi_link_open(fwi_link *link, const uint8_t *packet, size_t size, uint8_t *room)
{
    const fwi_reader failure = {.failed = true};
    if (!link->sealed || size < FWI_SEAL_BYTES || size > FW_MAX_MESSAGE)
        return failure;
    const bool reliable = packet[0] != FWI_DATAGRAM;
    const uint32_t number = (uint32_t)fwi_get_fixed(&(fwi_reader){packet + 1, 4, false}, 4);
    uint32_t *last = &link->received[!reliable];
    uint8_t nonce[crypto_aead_chacha20poly1305_IETF_NPUBBYTES] = {0};
    memcpy(nonce, packet, HEAD_BYTES);
    if (number <= *last || (reliable && number != *last + 1) ||
        crypto_aead_chacha20poly1305_ietf_decrypt(room, NULL, NULL, packet + HEAD_BYTES,
                                                  size - HEAD_BYTES, NULL, 0, nonce,
                                                  link->receiving_key) != 0)
        return failure;
    *last = number;
    size -= FWI_SEAL_BYTES;
    if (packet[0] == FWI_FRAME) {
        fwi_put_bytes(&link->inbox, room, size);
        link->bytes_in += size;
        link->broken |= link->inbox.failed;
    }
    return (fwi_reader){room, size, false};
}

void fwi_stream_add(fwi_writer *stream, const fwi_writer *message, ZSTD_CCtx *packer)
{
    const size_t size = message->size;
    void *packed = packer && size >= SHORTEST_PACKED ? fwi_alloc(stream->allocator, size) : NULL;
    const size_t packed_size =
        packed ? ZSTD_compressCCtx(packer, packed, size, message->buffer.data, size, 1) : 0;
    const bool smaller = packed && !ZSTD_isError(packed_size);
    stream->failed |= message->failed;
    fwi_put_count(stream, smaller ? 2 * packed_size + 1 : 2 * size);
    fwi_put_bytes(stream, smaller ? packed : message->buffer.data, smaller ? packed_size : size);
    fwi_free(*stream->allocator, packed);
}

/* Drops what has been dealt with, once that is most of it. */
static void compact(fwi_writer *box, size_t *done)
{
    if (*done == 0 || *done < box->size / 2)
        return;
    box->size -= *done;
    memmove(box->buffer.data, (char *)box->buffer.data + *done, box->size);
    *done = 0;
    if (box->size == 0 && box->buffer.size > KEPT_BYTES) {
        fwi_free(*box->allocator, box->buffer.data);
        box->buffer = (fwi_buffer){0};
    }
}

void fwi_link_pump(fwi_link *link, uint64_t window)
{
    link->broken |= link->outbox.failed;
    while (!link->broken && link->outbox_done < link->outbox.size &&
           link->bytes_out - link->bytes_acknowledged < window) {
        const size_t left = link->outbox.size - link->outbox_done;
        const size_t size =
            left < FW_MAX_MESSAGE - FWI_SEAL_BYTES ? left : FW_MAX_MESSAGE - FWI_SEAL_BYTES;
        fwi_link_send(link, FWI_FRAME, (char *)link->outbox.buffer.data + link->outbox_done, size);
        link->outbox_done += size;
        link->bytes_out += size;
    }
    compact(&link->outbox, &link->outbox_done);
}

uint64_t fwi_link_backlog(const fwi_link *link)
{
    return link->outbox.size - link->outbox_done + link->bytes_out - link->bytes_acknowledged;
}

static fwi_reader unpack(fwi_link *link, fwi_reader packed, size_t most, fwi_buffer *room)
{
    const unsigned long long size = ZSTD_getFrameContentSize(packed.bytes, packed.left);
    if (!room || size > most)
        return (fwi_reader){.failed = true};
    link->broken |= !fwi_reserve(link->inbox.allocator, room, (size_t)size);
    const bool whole = !link->broken &&
                       ZSTD_decompress(room->data, (size_t)size, packed.bytes, packed.left) == size;
    return (fwi_reader){room->data, whole ? (size_t)size : 0, !whole};
}

bool fwi_link_next(fwi_link *link, size_t most, fwi_buffer *room, fwi_reader *out)
{
    enum { LONGEST_COUNT = 10 };
    compact(&link->inbox, &link->inbox_done);
    const size_t held = link->inbox.size - link->inbox_done;
    if (held == 0 || link->broken)
        return false;
    fwi_reader in = {(const uint8_t *)link->inbox.buffer.data + link->inbox_done, held, false};
    const uint64_t head = fwi_get_count(&in, UINT64_MAX), size = head / 2;
    *out = (fwi_reader){.failed = true};
    if (in.failed || size > most)
        return !in.failed || held >= LONGEST_COUNT;
    if (size > in.left)
        return false;
    link->inbox_done += held - in.left + (size_t)size;
    in.left = (size_t)size;
    *out = head & 1 ? unpack(link, in, most, room) : in;
    return true;
}
