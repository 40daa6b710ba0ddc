/* The numbers that server and client agree on. docs/formats/protocol.md specifies their use. */
#ifndef FWI_NET_WIRE_PROTOCOL_H
#define FWI_NET_WIRE_PROTOCOL_H

#include <farwood/net.h>

#include "codec/bytes.h"

#define FWI_MAGIC "farwood"
#define FWI_STEP_SECONDS (1.0 / FW_TICK_RATE)
#define FWI_TIMEOUT_SECONDS 10
#define FWI_MAX_TICK (UINT64_C(1) << 48) /* so that a double holds any tick exactly */

/* The only part that a client with its own description downloads. */
#define FWI_PLACEHOLDERS_PART "placeholders"

enum {
    FWI_PROTOCOL_VERSION = 3,
    FWI_KEY_BYTES = 32,     /* of every key and hash */
    FWI_TOKEN_BYTES = 16,   /* of the token by which a client claims its old connection */
    FWI_REASON_BYTES = 200, /* of the reason for closing a connection, with its final zero */
    FWI_MAX_AREAS = 16,
    FWI_MAX_PARTS = 8000,
    FWI_MAX_PENDING_INPUTS = 64, /* that the server has not applied yet */
    FWI_MAX_NEARBY = 48,         /* other players in one state datagram */
    FWI_NEARBY_METRES = 255,
    FWI_TICKS_PER_STATE = 3,
    FWI_MAX_CLIENT_MESSAGE = 1100,
    FWI_MAX_SERVER_MESSAGE = 160 << 20,
    FWI_MIN_RADIUS = 2, /* in records, around a player */
    FWI_MAX_RADIUS = 32,
    /* The send window: bytes of the stream that a server sends ahead of the acknowledgements. */
    FWI_MIN_WINDOW = 256 * 1024,
    FWI_MAX_WINDOW = 4 << 20
};

/* The first byte of whatever a transport carries. The first three kinds are not encrypted. */
typedef enum fwi_packet_kind {
    FWI_PACKET_HELLO = 1,
    FWI_PACKET_CHALLENGE,
    FWI_PACKET_REFUSAL, /* closes; if its text ends in a zero byte, the client may retry */
    FWI_PACKET_STREAM,  /* the next bytes of the reliable stream of messages */
    FWI_PACKET_DATAGRAM,
    FWI_PACKET_CLOSE,
    FWI_PACKET_CLOSE_NAME_TAKEN,
    FWI_PACKET_CLOSE_RETRY,   /* the client may rejoin */
    FWI_PACKET_GAME_DATAGRAM, /* one of the game's unreliable messages */
    FWI_PACKET_ENTITY_DATAGRAM
} fwi_packet_kind;

/* The first byte of a message in the reliable stream. */
typedef enum fwi_message_kind {
    FWI_MESSAGE_JOIN = 1, /* from the client */
    FWI_MESSAGE_WANT,
    FWI_MESSAGE_READY,
    FWI_MESSAGE_EDIT,
    FWI_MESSAGE_AREAS,
    FWI_MESSAGE_WELCOME, /* from the server */
    FWI_MESSAGE_PART,
    FWI_MESSAGE_ENTER,
    FWI_MESSAGE_UPDATE,
    FWI_MESSAGE_FRAGMENT, /* from the client */
    FWI_LAST_MESSAGE = FWI_MESSAGE_FRAGMENT
} fwi_message_kind;

/* An update message is a list of items, which a client applies atomically. */
typedef enum fwi_item_kind {
    FWI_ITEM_RECORD = 1,
    FWI_ITEM_FORGET,
    FWI_ITEM_EDIT_STATUS,
    FWI_ITEM_SAVED,
    FWI_ITEM_PLAYER,
    FWI_ITEM_START,
    FWI_ITEM_SERVED,
    FWI_ITEM_SAVE_FAILING,
    FWI_ITEM_FRAGMENT,
    FWI_ITEM_MESSAGE_RATES,
    FWI_ITEM_RECEIVED,
    FWI_ITEM_VALUE,
    FWI_ITEM_CLOCK,
    FWI_ITEM_GAIT,
    FWI_ITEM_ENTITIES,
    FWI_LAST_ITEM = FWI_ITEM_ENTITIES
} fwi_item_kind;

/* The server's answer to an edit. */
typedef enum fwi_edit_status {
    FWI_EDIT_ACCEPTED,
    FWI_EDIT_TOO_FAR,
    FWI_EDIT_TOO_FAST,
    FWI_EDIT_FORBIDDEN,
    FWI_EDIT_FAILED,
    FWI_EDIT_BURIES,
    FWI_EDIT_STATUSES
} fwi_edit_status;

/* Why an edit was refused, or NULL if it was accepted. */
static inline const char *fwi_edit_refusal(fwi_edit_status status)
{
    static const char *const reasons[FWI_EDIT_STATUSES] = {
        [FWI_EDIT_TOO_FAR] = "it is out of reach",
        [FWI_EDIT_TOO_FAST] = "edits came too fast",
        [FWI_EDIT_FORBIDDEN] = "the server's rules forbid it",
        [FWI_EDIT_FAILED] = "the server could not make it",
        [FWI_EDIT_BURIES] = "it would bury a player"};
    return reasons[status];
}

/* Datagrams of these kinds share one count, and are accepted in any order. */
static inline bool fwi_is_unordered(fwi_packet_kind kind)
{
    return kind == FWI_PACKET_GAME_DATAGRAM || kind == FWI_PACKET_ENTITY_DATAGRAM;
}

static inline bool fwi_is_unreliable(fwi_packet_kind kind)
{
    return kind == FWI_PACKET_DATAGRAM || fwi_is_unordered(kind);
}

static inline bool fwi_is_datagram(const uint8_t *packet, size_t size)
{
    return size > 0 && size <= FW_MAX_DATAGRAM && fwi_is_unreliable((fwi_packet_kind)packet[0]);
}

/* Empties a writer, and keeps its memory. */
static inline fwi_writer *fwi_packet_begin(fwi_writer *out)
{
    out->size = 0;
    out->failed = false;
    return out;
}

static inline fwi_writer *fwi_message_begin(fwi_writer *out, fwi_message_kind kind)
{
    fwi_put_fixed(fwi_packet_begin(out), kind, 1);
    return out;
}

static inline bool fwi_is_read_whole(const fwi_reader *in)
{
    return !in->failed && in->left == 0;
}

static inline void fwi_writer_release(fwi_writer *writer)
{
    fwi_free(*writer->allocator, writer->buffer.data);
}

#endif
