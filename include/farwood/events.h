/* A game's own messages, values and clock, and the events that servers and clients queue (library
 * farwood_net).
 *
 * docs/reference/messages.md has the rules. */
#ifndef FARWOOD_EVENTS_H
#define FARWOOD_EVENTS_H

#include <farwood/entities.h>
#include <farwood/net.h>

/** The most bytes in a game's message. */
#define FW_MAX_GAME_MESSAGE 1048576

/** An event's `seen_at` is at most this many seconds before the tick that queued it. */
#define FW_MAX_REWIND 1.0

/** The limits of one player's values: their number, and the bytes of a key and of a value. */
#define FW_MAX_VALUES 64
#define FW_MAX_VALUE_KEY 31
#define FW_MAX_VALUE 16384
/** The most bytes in all of a player's values together, and in those that are FW_FOR_ALL. */
#define FW_MAX_VALUE_TOTAL 65536
#define FW_MAX_PUBLIC_VALUE_TOTAL 1024

/** Who can read a player's value. */
typedef enum fw_audience { FW_FOR_SERVER = 0, FW_FOR_OWNER = 1, FW_FOR_ALL = 2 } fw_audience;

/** The time of day that a server shares with its clients. */
typedef struct fw_clock {
    double hour;        /**< From 0 to 24. */
    uint32_t day;       /**< Grows by one at each midnight. */
    double day_seconds; /**< The length of a day, from 1 to 1e9. With 0 the clock stands still. */
} fw_clock;

typedef struct fw_message {
    uint16_t kind; /**< The game's own number. */
    const void *bytes;
    size_t size;
    /**
     * It may be lost, and may overtake others, but it never comes twice. Otherwise it arrives
     * after the sender's earlier reliable messages and edits, unless the connection ends.
     */
    bool unreliable;
} fw_message;

/** Later releases may add kinds. Ignore any that you do not recognise. */
typedef enum fw_event_kind {
    FW_EVENT_JOINED = 1,
    FW_EVENT_LEFT = 2,
    FW_EVENT_MESSAGE = 3,
    FW_EVENT_EDIT_MADE = 4, /**< On a client, only for its own edits. So is the next. */
    FW_EVENT_EDIT_REFUSED = 5,
    FW_EVENT_CONTACT = 6,       /**< On a server: an entity that is a body has struck something. */
    FW_EVENT_ENTITY_WOKE = 7,   /**< On a server: a player came near an entity that slept. */
    FW_EVENT_ENTITY_SLEPT = 8,  /**< On a server: no player is near it any more. */
    FW_EVENT_ENTITY_EXPIRED = 9 /**< On a server: its lifetime is over, and it is gone. */
} fw_event_kind;

/** Fields that do not belong to its kind are zero. Its pointers are valid until the next poll. */
typedef struct fw_event {
    fw_event_kind kind;
    /** Who it is about, as the player then was. For a message from the server, the id is 0. */
    fw_player player;
    fw_message message; /**< Its bytes are aligned for any type. */
    /** For a message or an edit on a server: the moment that its sender saw, for fw_shooter. */
    double seen_at;
    fw_edit edit;
    uint64_t edit_number; /**< As fw_client_edit() gave it. */
    uint16_t replaced;    /**< On a server, for an FW_EDIT_SET: the block that was there. */
    const char *why;      /**< One line: why a player left, or why an edit was refused. */
    fw_entity entity;     /**< For the events of entities, as it then was. */
    fw_hit hit;           /**< What it struck. */
    double speed;         /**< How fast it struck, in metres a second. */
} fw_event;

#endif
