/* Joins a server's world. The player moves and edits at once, and the server has the last word. */
#ifndef FARWOOD_CLIENT_H
#define FARWOOD_CLIENT_H

#include <farwood/edit.h>
#include <farwood/net.h>
#include <farwood/view.h>

/** Edits that may await the server's answer. */
#define FW_MAX_PENDING_EDITS 64

typedef struct fw_client fw_client;

typedef struct fw_client_desc {
    fw_transport transport;
    const char *name;         /**< As in fw_player. NULL selects "player". */
    const char *password;     /**< May be NULL. With one, a server that asks for none is refused. */
    const char *cache_folder; /**< Keeps the server's large files; made when needed. May be NULL. */
    uint32_t memory_mb;       /**< For what the server sends. 0 selects 2048. */
    /**
     * Queries see exact edits within this distance of the player. From 64 to 1024 m; 0 selects 768.
     * A view of the client's world gets all the edits that it needs, whatever this is.
     */
    double edit_distance;

    /**
     * In place of the server's description, as a world with the host's own terrain needs. It must
     * have the same fingerprint, and stay valid until the client has a world. Placeholders that the
     * server's save has added are added here too.
     */
    const fw_world_desc *world;
    /** As in fw_world_desc, for the client and a world that is made from the server's. */
    fw_allocator allocator;
    fw_logger logger;
    bool no_simd;

    /**
     * Keeps the player's secret key and the pinned keys of servers; made when needed. If this is
     * NULL the player is a guest, whose name is not reserved.
     */
    const char *key_folder;
    uint32_t cache_mb; /**< The most that `cache_folder` holds. 0 selects 512. */
    /** How long it tries to rejoin a server that it has lost. 0 selects 30; FW_NONE is never. */
    double rejoin_seconds;
} fw_client_desc;

/** Only starts to join. `desc` and its texts are copied. On failure `*out_client` is NULL. */
FW_API fw_result fw_client_create(const fw_client_desc *desc, fw_client **out_client,
                                  fw_error *error);

/**
 * Leaves, and destroys the world. Edits that are not yet answered may be lost. Destroy all that
 * uses the world first. Accepts NULL.
 */
FW_API void fw_client_destroy(fw_client *client);

typedef struct fw_client_input {
    fw_mover_input mover; /**< A jump is kept until the next step. */
    double yaw, pitch;
} fw_client_input;

/**
 * Call it each frame, `seconds` after the last call. A NULL `input` stands still. It does not wait
 * for the network, but the call that makes the world takes as long as that does.
 *
 * If the server stops or the connection is lost during play, it rejoins by itself and keeps its
 * world. Meanwhile it succeeds, and its statistics have an `interruption`.
 *
 * Once it fails the connection is over, and each later call fails alike: with FW_ERROR_REFUSED if
 * the server said why, FW_ERROR_BUSY if the name is in use or is another player's,
 * FW_ERROR_MISMATCH if the server's key or world has changed, or FW_ERROR_NETWORK. The world stays
 * as it was last known.
 */
FW_API fw_result fw_client_update(fw_client *client, const fw_client_input *input, double seconds,
                                  fw_error *error);

/**
 * Makes an edit here, and asks the server to. If that refuses, it is taken back. Edits are numbered
 * from 1; `out_number` may be NULL. Stamps cannot be sent, and the server may give a planted tree
 * another id. FW_ERROR_BUSY if too many are pending, and FW_ERROR_REFUSED if the edit would bury
 * this player.
 */
FW_API fw_result fw_client_edit(fw_client *client, const fw_edit *edit, uint64_t *out_number,
                                fw_error *error);

/** Both are NULL until it plays, and then live as long as the client. */
FW_API const fw_world *fw_client_world(const fw_client *client);
FW_API const fw_view_desc *fw_client_view_description(const fw_client *client);

/**
 * This player and then those nearby, moving smoothly, for drawing. The others are a little behind
 * the latest news. None until it plays. Valid until the next update.
 */
FW_API const fw_player *fw_client_players(const fw_client *client, size_t *out_count);

typedef struct fw_client_stats {
    bool playing;    /**< It has the world with the nearest edits, and is connected. */
    double progress; /**< Of receiving the world's files, from 0 to 1. */
    uint64_t fetched_bytes, cached_bytes; /**< Of those files. */

    uint64_t edits, answered; /**< Numbers of edits. */
    uint64_t saved; /**< Those up to this, unless refused or lost, are on the server's disk. */
    uint64_t refusals;
    uint64_t refused;    /**< Bit i is set if edit `answered - i` was. No update answers more. */
    const char *refusal; /**< Why the last one was; a constant, or NULL. */

    uint64_t corrections; /**< Times that the server put the player elsewhere than predicted. */
    bool desynced;        /**< It ended because its edits did not match the server's. */

    bool streaming;    /**< Edits that it has asked for, on joining or for a view, are to come. */
    bool save_failing; /**< The server says that it cannot save edits now. */
    /** Why it is trying to rejoin, or NULL if it is not. Valid until the next update. */
    const char *interruption;
    uint64_t rejoins;
    /**
     * How many edits may have been lost with a connection: those that the server had not answered,
     * and if it stopped, those that it had not saved. The logger is told of them too.
     */
    uint64_t lost;
} fw_client_stats;

FW_API fw_client_stats fw_client_statistics(const fw_client *client);

#endif
