/* Joins a server's world (library farwood_net). The player's moves and edits are predicted at once,
 * and corrected if the server disagrees. Use a client from one thread at a time. */
#ifndef FARWOOD_CLIENT_H
#define FARWOOD_CLIENT_H

#include <farwood/edit.h>
#include <farwood/events.h>
#include <farwood/view.h>

/** The most edits that may await the server's answer. */
#define FW_MAX_PENDING_EDITS 64

/** The most edits in one call of fw_client_edit_group(). Any fw_build_plan fits. */
#define FW_MAX_EDIT_GROUP 16

/** The most bytes of a block's data that a client can send. */
#define FW_MAX_CLIENT_DATA 256

/** The most points in a line of paint, or in a road, that a client can send. */
#define FW_MAX_CLIENT_POINTS 32

typedef struct fw_client_desc {
    fw_transport transport;
    const char *name;         /**< As in fw_player. NULL selects "player". */
    const char *password;     /**< May be NULL. If set, the client refuses a server without one. */
    const char *cache_folder; /**< Caches the server's large files; made if needed. May be NULL. */
    uint32_t memory_mb;       /**< Limits what the server may send. 0 selects 2048. */
    /**
     * Queries see exact edits within this distance of the player. From 64 to 1024 m; 0 selects 768.
     * A view of the client's world gets all the edits that it needs, whatever this is.
     */
    double edit_distance;

    /**
     * Used in place of the server's description. A world with terrain callbacks needs this, since
     * callbacks cannot be sent. It must have the server's fingerprint, and stay valid until the
     * client has a world. The client adds any placeholders that the server's save has added.
     */
    const fw_world_desc *world;
    /** As in fw_world_desc. They serve the client, and its world unless `world` is set. */
    fw_allocator allocator;
    fw_logger logger;
    bool no_simd;

    /**
     * Keeps the player's secret key and the pinned keys of servers; made when needed. If this is
     * NULL the player is a guest, whose name is not reserved.
     */
    const char *key_folder;
    uint32_t cache_mb; /**< The most that `cache_folder` holds. 0 selects 512. */
    /** Seconds to keep trying to rejoin a lost server. 0 selects 30; FW_NONE never rejoins. */
    double rejoin_seconds;
    /**
     * Joins a server in this process, in place of `transport`, as to play alone or as the host.
     * Creating the client counts as a use of that server. From then on each may have its own
     * thread, and either may be destroyed first.
     */
    fw_server *local_server;
    /**
     * The client keeps this many bytes for you with each player and entity that it shows, as for a
     * pose. They start as zeros, and last until that one goes. At most 65,536.
     */
    uint32_t attachment_size;
} fw_client_desc;

/**
 * Creates a client, which joins during the following calls of fw_client_update(). `desc` and its
 * texts are copied. On failure `*out_client` is NULL.
 */
FW_API fw_result fw_client_create(const fw_client_desc *desc, fw_client **out_client,
                                  fw_error *error);

/**
 * Leaves the server, and destroys the world. Edits that are not yet answered may be lost. Destroy
 * all that uses the world first. Accepts NULL.
 */
FW_API void fw_client_destroy(fw_client *client);

typedef struct fw_client_input {
    fw_mover_input mover; /**< A jump is kept until the next step. */
    double yaw, pitch;    /**< Degrees. */
} fw_client_input;

/**
 * Call it each frame, `seconds` after the last call. A NULL `input` stands still. It never waits
 * for the network, but one call creates the world, and takes as long as fw_world_create().
 *
 * If the server stops or the connection is lost during play, the client rejoins by itself and keeps
 * its world. Meanwhile this function succeeds, and the statistics have an `interruption`.
 *
 * A failure ends the connection, and each later call fails in the same way: with FW_ERROR_REFUSED
 * if the server said why, FW_ERROR_BUSY if the name is in use or is another player's,
 * FW_ERROR_MISMATCH if the server's key or world has changed, or FW_ERROR_NETWORK. The world stays
 * as it was last known.
 */
FW_API fw_result fw_client_update(fw_client *client, const fw_client_input *input, double seconds,
                                  fw_error *error);

/**
 * Makes an edit locally and sends it to the server. A refused edit is rolled back. Edits are
 * numbered from 1; `out_number` may be NULL. Stamps cannot be sent, and the server may give a
 * planted tree another id. FW_ERROR_BUSY if too many are pending, and FW_ERROR_REFUSED if the edit
 * would bury this player. A line has at most FW_MAX_CLIENT_POINTS. A block's data must be public,
 * and the server refuses it unless it has `clients_write_data`.
 */
FW_API fw_result fw_client_edit(fw_client *client, const fw_edit *edit, uint64_t *out_number,
                                fw_error *error);

/**
 * Like fw_client_edit(), for edits that the server must make all or none of, such as the halves of
 * a door. If there are several, each must be an FW_EDIT_SET, FW_EDIT_FILL or FW_EDIT_DATA. Each has
 * its own number, and `out_number` gets the last.
 */
FW_API fw_result fw_client_edit_group(fw_client *client, const fw_edit *edits, uint32_t count,
                                      uint64_t *out_number, fw_error *error);

/**
 * Copies a message, and sends it to the server. FW_ERROR_LIMIT if it is too large, FW_ERROR_BUSY
 * if it would exceed the server's rates or too much is under way, and FW_ERROR_NETWORK unless the
 * client plays. After a failure nothing is sent, and the connection is as it was.
 */
FW_API fw_result fw_client_send(fw_client *client, const fw_message *message, fw_error *error);

/**
 * Takes the oldest event, or returns false if there is none. Take them all after each update. You
 * may call any function between two polls. A host that needs no events need not poll.
 */
FW_API bool fw_client_poll(fw_client *client, fw_event *out_event);

/**
 * Reads a value of this client's player, or one of another player that is FW_FOR_ALL. It copies up
 * to `capacity` bytes, and returns the value's whole size, or 0 if there is none.
 */
FW_API size_t fw_client_value(const fw_client *client, uint32_t player, const char *key,
                              void *out_bytes, size_t capacity);

/** False, with `*out_clock` as it was, unless the server has sent a clock. */
FW_API bool fw_client_clock(const fw_client *client, fw_clock *out_clock);

/** The player's gait as the server set it; all defaults before. It lives as long as the client. */
FW_API const fw_mover_desc *fw_client_gait(const fw_client *client);

/** The client owns both. They are NULL until it first plays, and then live as long as it does. */
FW_API const fw_world *fw_client_world(const fw_client *client);
FW_API const fw_view_desc *fw_client_view_description(const fw_client *client);

/**
 * The players to draw: this client's first, and then those nearby. The others are interpolated, and
 * so are shown slightly in the past. The count is 0 until the client plays. The array is valid
 * until the next update.
 */
FW_API const fw_player *fw_client_players(const fw_client *client, size_t *out_count);

typedef struct fw_client_stats {
    bool playing;    /**< The client is connected, and has the world with its nearest edits. */
    double progress; /**< Of downloading the world's files, from 0 to 1. */
    /** Of those files: the bytes that were downloaded, and those found in the cache. */
    uint64_t fetched_bytes, cached_bytes;

    uint64_t edits, answered; /**< How many edits were made, and how many have an answer. */
    /** Edits up to this number are on the server's disk, unless they were refused or lost. */
    uint64_t saved;
    uint64_t refusals; /**< How many edits were refused. */
    /** Bit i is set if edit `answered - i` was refused. One update answers at most 64 edits. */
    uint64_t refused;
    const char *refusal; /**< Why the last refused edit was refused: a constant string, or NULL. */

    uint64_t corrections; /**< Times that the server put the player elsewhere than predicted. */
    bool desynced;        /**< The client failed because its edits did not match the server's. */

    bool streaming;    /**< Edits that the player or a view needs have yet to arrive. */
    bool save_failing; /**< The server says that it cannot save edits now. */
    /** Why the client is trying to rejoin, or NULL if it is not. Valid until the next update. */
    const char *interruption;
    uint64_t rejoins; /**< Times that the client has rejoined. */
    /**
     * How many edits may have been lost with a connection: those that the server had not answered,
     * and if the server stopped, those that it had not saved. The logger is told of them too.
     */
    uint64_t lost;
} fw_client_stats;

FW_API fw_client_stats fw_client_statistics(const fw_client *client);

#endif
