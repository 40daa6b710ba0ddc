/* What server.h and client.h share (library farwood_net): players and transports.
 *
 * Use each object from one thread at a time. ENet, zstd and libsodium take their memory from the C
 * heap. docs/reference/server.md has the rules, and says what is not protected. */
#ifndef FARWOOD_NET_H
#define FARWOOD_NET_H

#include <farwood/mover.h>

/** Server ticks in a second. Each input moves a player by one tick. */
#define FW_TICK_RATE 30
#define FW_DEFAULT_PORT 47474
#define FW_MAX_PEERS 4095
/** The peer number of each player whose client has a `local_server`. */
#define FW_LOCAL_PEER FW_MAX_PEERS
/** The most bytes in a player's name, and in a transport's reliable and unreliable messages. */
#define FW_MAX_PLAYER_NAME 32
#define FW_MAX_MESSAGE 16384
#define FW_MAX_DATAGRAM 1024
/** A public key is written as this many of the characters 0-9 and a-f. */
#define FW_KEY_DIGITS 64

typedef struct fw_player {
    uint32_t id; /**< From 1. The server does not reuse an id while it runs. */
    /** UTF-8, without control characters and those that reverse or hide text. */
    char name[FW_MAX_PLAYER_NAME + 1];
    fw_mover mover;
    double yaw, pitch; /**< Where the player looks, in degrees. */
    uint32_t peer;     /**< On the server, the transport's peer number. On a client, 0. */
    /** The key that owns the name, or "" for a guest. A client knows only its own player's. */
    char key[FW_KEY_DIGITS + 1];
    void
        *attachment; /**< Only from fw_client_players(). See `attachment_size` in fw_client_desc. */
} fw_player;

typedef enum fw_peer_event_kind {
    FW_PEER_CONNECTED = 1,
    FW_PEER_MESSAGE = 2,
    FW_PEER_DISCONNECTED = 3
} fw_peer_event_kind;

typedef struct fw_peer_event {
    fw_peer_event_kind kind;
    uint32_t peer; /**< Below FW_MAX_PEERS; may be reused after a disconnect. The server is 0. */
    const void *bytes; /**< One whole message, valid until the next call to the transport. */
    size_t size;
} fw_peer_event;

/**
 * Carries Farwood's packets, which are encrypted already, and nothing else: a game sends its own
 * with fw_client_send() and fw_server_send(). None of its functions may block.
 */
typedef struct fw_transport {
    /** Gives the next event. False if there is none now. */
    bool (*receive)(void *user, fw_peer_event *out_event);
    /**
     * Reliable messages must arrive once each, in order. Others may be lost, duplicated or late.
     * Returning false ends the connection.
     */
    bool (*send)(void *user, uint32_t peer, const void *bytes, size_t size, bool reliable);
    /** Disconnects a peer, after delivering what was sent if it can. No event of it may follow. */
    void (*drop)(void *user, uint32_t peer);
    /** Called at the end of each update. May be NULL. */
    void (*flush)(void *user);
    void *user;
    /**
     * For a client: drops the connection, and starts a new one to the same server. Returns false if
     * it cannot now. If this is NULL the client never rejoins.
     */
    bool (*reconnect)(void *user);
    /** For a client: the name under which it pins the server's key. NULL pins no key. */
    const char *address;
} fw_transport;

/** A transport over UDP and IPv4. No packet is larger than 1280 bytes, with its headers. */
typedef struct fw_enet fw_enet;

typedef struct fw_enet_desc {
    /**
     * "HOST:PORT", or "HOST" for FW_DEFAULT_PORT. NULL or an empty host selects 127.0.0.1. To
     * listen, port 0 takes any that is free. Looking up a host name may block.
     */
    const char *address;
    bool listen; /**< True for a server. False connects to the address, for a client. */
    /** Must be true to listen on an address that other machines can reach. */
    bool beyond_loopback;
    uint32_t max_peers; /**< 0 selects 320. */
    fw_allocator allocator;
} fw_enet_desc;

/** Opens a socket. `desc` may be NULL. On failure `*out_enet` is NULL. */
FW_API fw_result fw_enet_create(const fw_enet_desc *desc, fw_enet **out_enet, fw_error *error);

/** Destroy its server or client first. Accepts NULL. */
FW_API void fw_enet_destroy(fw_enet *enet);

/** The transport is valid as long as `enet` is. */
FW_API fw_transport fw_enet_transport(fw_enet *enet);

typedef struct fw_enet_stats {
    char address[64];                    /**< Where it listens or connects, with the port. */
    uint64_t bytes_sent, bytes_received; /**< With the headers of ENet, UDP and IP. */
} fw_enet_stats;

FW_API fw_enet_stats fw_enet_statistics(const fw_enet *enet);

#endif
