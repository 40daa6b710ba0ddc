/* An authoritative server (library farwood_net). It moves the players, validates their edits, and
 * replicates the world to their clients. Use a server from one thread at a time. */
#ifndef FARWOOD_SERVER_H
#define FARWOOD_SERVER_H

#include <farwood/edit.h>
#include <farwood/events.h>
#include <farwood/roster.h>
#include <farwood/sim.h>
#include <farwood/view.h>

/**
 * Any hook may be NULL. A hook may read and edit the world, read the players and the clock, and get
 * and set values. It may call no other function of the server: use fw_server_poll() for that.
 */
typedef struct fw_server_hooks {
    /** Return false to refuse a joining player. It may set where the player starts and looks. */
    bool (*admit)(void *user, fw_player *player);
    /** A player has left. `why` is one line, valid during the call. */
    void (*left)(void *user, const fw_player *player, const char *why);
    /** Return false to refuse an edit. It sees only edits that pass the server's own checks. */
    bool (*allow)(void *user, const fw_player *player, const fw_edit *edit);
    void *user;
    /**
     * The last word on an edit, or on a group of them. If it returns true the edits are made at
     * once, so it may charge the player for them. Only lack of memory, or a change to the world
     * meanwhile, can still refuse them. It never sees a group that changes one block twice.
     */
    bool (*allow_group)(void *user, const fw_player *player, const fw_edit *edits, uint32_t count);
} fw_server_hooks;

typedef struct fw_server_desc {
    fw_transport transport; /**< If this is zeroed, only clients with a `local_server` can join. */
    const char *password;   /**< NULL lets anyone in. */
    uint32_t max_players;   /**< 0 selects 256. */
    fw_mover_desc mover;    /**< The gait with which every player joins. */
    double reach;           /**< Metres from its head that a player can edit. 0 selects 12. */
    double edit_rate;       /**< Edits a second for each player. 0 selects 20. */
    const fw_view_desc *view; /**< Suggested to clients. May be NULL. */
    fw_server_hooks hooks;
    fw_logger logger; /**< Told of connections that end before they join, and of failed saves. */
    /**
     * Holds the server's secret key, and is made if it is not there. Clients pin the key, so use
     * the same file at every start. If this is NULL the server has no key.
     */
    const char *key_file;
    /** Must outlive the server. If this is NULL, the server keeps a roster in `storage`. */
    fw_roster *roster;
    /**
     * Lets players set the public data of blocks within reach, such as the text of a sign. The
     * `allow` hook should check those bytes. No player can write over private data.
     */
    bool clients_write_data;
    /**
     * If given, the server makes the world's simulation and steps it, with a focus on each player.
     * If this is NULL, no liquid flows and no block falls unless the host steps them.
     */
    const fw_sim_desc *sim;
    /**
     * From fw_save_storage(), for the save that owns the world. The server then commits by itself,
     * with the edits, values, entities and clock in each commit together, and players return to
     * where they left. If this is zeroed, values and names last until the server stops.
     */
    fw_storage storage;
    /** The clock to start with, unless the storage has one. May be NULL. */
    const fw_clock *clock;
    double message_rate;      /**< Messages a second from each player, 1 to 1000. 0 selects 100. */
    double message_byte_rate; /**< Their bytes a second, 1e3 to 1e7. 0 selects 128,000. */
    fw_entities_desc entities;
} fw_server_desc;

/**
 * Creates a server, which uses the world's allocator. A world has at most one server. Destroy
 * the server before the world.
 *
 * The host may go on editing the world, on any thread, and clients get those edits. `desc` is
 * copied. On failure `*out_server` is NULL.
 */
FW_API fw_result fw_server_create(fw_world *world, const fw_server_desc *desc,
                                  fw_server **out_server, fw_error *error);

/**
 * Disconnects the players, whose clients then try to rejoin, and calls `left` for each. With a
 * `storage` it commits and waits, and tells the logger of a failure. Without one, call
 * fw_server_saved() first, or the clients will report their last edits as lost. Accepts NULL.
 */
FW_API void fw_server_destroy(fw_server *server);

/** The server's public key, or "" if it has none. The string lives as long as the server. */
FW_API const char *fw_server_key(const fw_server *server);

/** The roster from the server's description, or else the server's own. */
FW_API fw_roster *fw_server_roster(const fw_server *server);

/**
 * Receives packets, and runs a tick if one is due. `seconds` have passed since the last call.
 * Returns the seconds until the next tick. A failure, such as lack of memory, only disconnects a
 * player.
 */
FW_API double fw_server_update(fw_server *server, double seconds);

/**
 * Takes the oldest event, or returns false if there is none. Take them all after each update. You
 * may call any function between two polls. A host that needs no events need not poll.
 */
FW_API bool fw_server_poll(fw_server *server, fw_event *out_event);

/**
 * Saves everything now, and waits until it is durable. Call it when no event waits, and in place of
 * fw_save_commit(). FW_ERROR_INVALID_ARGUMENT if the server has no `storage`.
 */
FW_API fw_result fw_server_commit(fw_server *server, fw_error *error);

/**
 * For a server with no `storage`, these tell clients which of their edits are saved. Take a mark
 * just before a commit starts, and pass it to fw_server_saved() once that commit is durable.
 */
FW_API uint64_t fw_server_mark(const fw_server *server);
FW_API void fw_server_saved(fw_server *server, uint64_t mark);

/** Tells all players, and any who join later, whether saving edits is failing. */
FW_API void fw_server_set_save_failing(fw_server *server, bool failing);

/** `player` is valid during the call. Return false to stop. */
typedef bool (*fw_player_visitor)(void *user, const fw_player *player);
FW_API void fw_server_players(const fw_server *server, fw_player_visitor visit, void *user);

/** False if no player has the id. */
FW_API bool fw_server_player(const fw_server *server, uint32_t id, fw_player *out_player);

/**
 * Teleports or pushes a player. FW_ERROR_NOT_FOUND if no player has the id. On a continent that is
 * not solved yet, the player stays still until the server's own thread has solved it.
 */
FW_API fw_result fw_server_move(fw_server *server, uint32_t id, const fw_mover *mover,
                                fw_error *error);

/** Disconnects a player. `why` is shown to it, and may be NULL. Fails as fw_server_move(). */
FW_API fw_result fw_server_kick(fw_server *server, uint32_t id, const char *why, fw_error *error);

/**
 * Sets how a player moves, from its next step until it leaves. `gait` is copied; NULL selects the
 * server's `mover`. Fails as fw_server_move().
 */
FW_API fw_result fw_server_set_gait(fw_server *server, uint32_t id, const fw_mover_desc *gait,
                                    fw_error *error);

/** The gait as it was set, or NULL if no player has the id. Valid until the next update. */
FW_API const fw_mover_desc *fw_server_gait(const fw_server *server, uint32_t id);

/**
 * Copies a message, and sends it to a player. FW_ERROR_NOT_FOUND if no player has the id,
 * FW_ERROR_LIMIT if the message is too large, and FW_ERROR_BUSY if too much awaits that player.
 */
FW_API fw_result fw_server_send(fw_server *server, uint32_t player, const fw_message *message,
                                fw_error *error);

/**
 * These send to the players within `radius` metres of a place, or to all. On failure nobody gets
 * the message. They are busy only if all those players are; one that falls far behind the others is
 * disconnected.
 */
FW_API fw_result fw_server_send_near(fw_server *server, fw_vec3 place, double radius,
                                     const fw_message *message, fw_error *error);
FW_API fw_result fw_server_send_all(fw_server *server, const fw_message *message, fw_error *error);

/**
 * Keeps a copy of `bytes` under the player's name, and sends it to its audience if it has changed.
 * A `size` of 0 removes the value. FW_ERROR_LIMIT beyond the limits in events.h.
 *
 * The id of a player who has left is still good until the update after its FW_EVENT_LEFT is polled.
 * Then it gives FW_ERROR_NOT_FOUND.
 */
FW_API fw_result fw_server_set_value(fw_server *server, uint32_t player, const char *key,
                                     const void *bytes, size_t size, fw_audience audience,
                                     fw_error *error);

/** Copies up to `capacity` bytes. Returns the value's whole size, or 0 if there is none. */
FW_API size_t fw_server_value(const fw_server *server, uint32_t player, const char *key,
                              void *out_bytes, size_t capacity);

/** All zero if the server keeps no clock. */
FW_API fw_clock fw_server_clock(const fw_server *server);

/** From now on the server keeps a clock, even if it had none. */
FW_API fw_result fw_server_set_clock(fw_server *server, const fw_clock *clock, fw_error *error);

typedef struct fw_server_stats {
    uint64_t ticks;
    uint32_t players;
    uint64_t edits, refused_edits;
    uint64_t held_inputs;  /**< Times that an input was delayed because its client ran too fast. */
    uint64_t queued_bytes; /**< Unsent or unacknowledged, for all clients together. */
    uint64_t moved_blocks; /**< Changed by the server's own simulation. */
    uint32_t entities, awake_entities; /**< In memory. */
} fw_server_stats;

/** The figures are as of the last tick. */
FW_API fw_server_stats fw_server_statistics(const fw_server *server);

#endif
