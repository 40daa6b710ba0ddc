/* Shares a world: moves the players, judges their edits, and tells each what it needs. */
#ifndef FARWOOD_SERVER_H
#define FARWOOD_SERVER_H

#include <farwood/edit.h>
#include <farwood/net.h>
#include <farwood/roster.h>
#include <farwood/view.h>

typedef struct fw_server fw_server;

/** Any may be NULL. They may read and edit the world, but of the server only list the players. */
typedef struct fw_server_hooks {
    /** False refuses one who wants to join. It may change where the player starts and looks. */
    bool (*admit)(void *user, fw_player *player);
    /** `why` is one line, valid during the call. */
    void (*left)(void *user, const fw_player *player, const char *why);
    /** False refuses an edit that is within reach and rate. */
    bool (*allow)(void *user, const fw_player *player, const fw_edit *edit);
    void *user;
} fw_server_hooks;

typedef struct fw_server_desc {
    fw_transport transport;
    const char *password;     /**< NULL lets anyone in. */
    uint32_t max_players;     /**< 0 selects 256. */
    fw_mover_desc mover;      /**< Of every player. */
    double reach;             /**< Metres from a player's head to all it edits. 0 selects 12. */
    double edit_rate;         /**< Edits a second for each player. 0 selects 20. */
    const fw_view_desc *view; /**< Suggested to clients. May be NULL. */
    fw_server_hooks hooks;
    fw_logger logger; /**< Told of connections that end before they join. */
    /**
     * Holds the server's secret key, and is made if it is not there. Clients pin the key, so use
     * the same file at every start. If this is NULL the server has no key.
     */
    const char *key_file;
    /** It must outlive the server. If this is NULL, names stay reserved until the server stops. */
    fw_roster *roster;
} fw_server_desc;

/**
 * Creates a server, which uses the world's allocator. A world has at most one. Destroy the server
 * first.
 *
 * The host may go on editing the world, on any thread, and clients follow. `desc` is copied. On
 * failure `*out_server` is NULL.
 */
FW_API fw_result fw_server_create(fw_world *world, const fw_server_desc *desc,
                                  fw_server **out_server, fw_error *error);

/**
 * Tells the players, whose clients then try to rejoin, and calls `left` for each. Call
 * fw_server_saved() first, or they will report their last edits as lost. Accepts NULL.
 */
FW_API void fw_server_destroy(fw_server *server);

/** Its public key, or "" if it has none. It lives as long as the server. */
FW_API const char *fw_server_key(const fw_server *server);

/** The roster of its description, or its own. */
FW_API fw_roster *fw_server_roster(const fw_server *server);

/**
 * Takes in what has arrived, `seconds` after the last call, and runs a tick if one is due. Returns
 * the seconds until the next. What goes wrong, such as lack of memory, only drops a player.
 */
FW_API double fw_server_update(fw_server *server, double seconds);

/**
 * To acknowledge edits as saved: take a mark just before a commit starts, and hand it back once
 * that commit is durable.
 */
FW_API uint64_t fw_server_mark(const fw_server *server);
FW_API void fw_server_saved(fw_server *server, uint64_t mark);

/** Tells all players, and any who join later, that edits are not being saved, or are again. */
FW_API void fw_server_set_save_failing(fw_server *server, bool failing);

/** `player` is valid during the call. Return false to stop. */
typedef bool (*fw_player_visitor)(void *user, const fw_player *player);
FW_API void fw_server_players(const fw_server *server, fw_player_visitor visit, void *user);

/** Teleports or pushes a player. This and the next fail with FW_ERROR_NOT_FOUND if it has left. */
FW_API fw_result fw_server_move(fw_server *server, uint32_t id, const fw_mover *mover,
                                fw_error *error);
FW_API fw_result fw_server_kick(fw_server *server, uint32_t id, const char *why, fw_error *error);

typedef struct fw_server_stats {
    uint64_t ticks;
    uint32_t players;
    uint64_t edits, refused_edits;
    uint64_t held_inputs;  /**< Times that a player had to wait, for stepping faster than time. */
    uint64_t queued_bytes; /**< For all clients together. */
} fw_server_stats;

/** As of the last tick.  */
FW_API fw_server_stats fw_server_statistics(const fw_server *server);

#endif
