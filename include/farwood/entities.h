/* Entities: the creatures and things that a server moves and its clients see (library farwood_net).
 *
 * Threads: as for the server or the client. docs/reference/entities.md has the rules. */
#ifndef FARWOOD_ENTITIES_H
#define FARWOOD_ENTITIES_H

#include <farwood/bodies.h>
#include <farwood/net.h>

/** The most bytes of an entity's data, and of its private data. */
#define FW_MAX_ENTITY_DATA 1024
/** The most entities that a server holds in memory, awake or asleep. */
#define FW_MAX_ENTITIES 1048576
/** The longest side of an entity's box, in metres. */
#define FW_MAX_ENTITY_SIZE 64.0

typedef struct fw_server fw_server;
typedef struct fw_client fw_client;

/** Never 0. No other entity of the same world and storage ever has it. */
typedef uint64_t fw_entity_id;

/** Part of fw_server_desc. Every zero selects a default. */
typedef struct fw_entities_desc {
    /** Metres on the map within which players see entities, and wake them. 0 selects 128. */
    double range;
    uint32_t bytes_per_second; /**< Of entities, for each client. 0 selects 18,000. */
    uint32_t path_work; /**< As in fw_path_search(), for all entities in a tick. 0 selects 2,000. */
} fw_entities_desc;

/** How a mover is getting on since fw_server_send_entity(). */
typedef enum fw_journey {
    FW_JOURNEY_NONE = 0,      /**< It has not been sent, or has been steered since. */
    FW_JOURNEY_SEARCHING = 1, /**< It waits for a path. */
    FW_JOURNEY_MOVING = 2,
    FW_JOURNEY_ARRIVED = 3,
    /** It has come as near as it can. It tries again now and then, and when the goal moves. */
    FW_JOURNEY_NO_WAY = 4
} fw_journey;

typedef struct fw_entity {
    fw_entity_id id;
    uint16_t kind;     /**< The game's own number. */
    fw_vec3 position;  /**< The centre of a body, and the middle of the feet of any other. */
    fw_vec3 velocity;  /**< On a client, how fast it is seen to move. */
    double yaw, pitch; /**< Degrees. */
    fw_stance stance;  /**< Of a mover. */
    const void *data;  /**< The game's own bytes, which clients get. */
    size_t size;
    const void *private_data; /**< More of them, which never leave the server. */
    size_t private_size;
    bool crouching;     /**< Of a mover. */
    bool asleep;        /**< On a server: no player is near, so it stays as it is. */
    fw_journey journey; /**< On a server. */
    void *attachment;   /**< On a client. See `attachment_size` in fw_client_desc. */
} fw_entity;

typedef enum fw_entity_motion {
    FW_ENTITY_BY_HAND = 0, /**< It stays where the host puts it. */
    FW_ENTITY_MOVER = 1,   /**< It walks as the host steers it, and faces the way that it goes. */
    FW_ENTITY_BODY = 2     /**< It flies, bounces and reports its contacts. */
} fw_entity_motion;

/** Who casts a ray or threw a body. It is never hit itself. */
typedef struct fw_shooter {
    uint32_t player;
    fw_entity_id entity;
    /** From the player's event. A ray meets others where they were then, up to FW_MAX_REWIND ago. 0
     * is now. */
    double seen_at;
} fw_shooter;

typedef struct fw_entity_desc {
    fw_entity entity;        /**< Gives its kind, and all that fw_server_set_entity() sets. */
    fw_entity_motion motion; /**< The next three must be zero unless they are for this motion. */
    fw_mover_desc mover;     /**< For a mover. Its radius and height are what rays hit. */
    fw_body body;            /**< For a body. Its position and velocity are the entity's. */
    fw_shooter shooter;      /**< For a body. */
    /** For one that is moved by hand: the box that rays hit, turned by its yaw. May be zero. */
    fw_vec3 size;
    bool solid;      /**< That box stops movers and bodies too, as a prop does. */
    bool saved;      /**< It is kept in the server's storage, with the place where it is. */
    double lifetime; /**< It is removed after so many seconds awake. 0 is for ever. */
    bool never_sleeps;
} fw_entity_desc;

/**
 * Adds an entity, which is awake for at least a second. `desc` and its bytes are copied. `out_id`
 * may be NULL; on failure `*out_id` is 0.
 */
FW_API fw_result fw_server_add_entity(fw_server *server, const fw_entity_desc *desc,
                                      fw_entity_id *out_id, fw_error *error);

/**
 * False if there is no such entity. The functions below then give FW_ERROR_NOT_FOUND. They all work
 * on one that sleeps too. After a restart a saved entity is not there until it first wakes.
 */
FW_API bool fw_server_remove_entity(fw_server *server, fw_entity_id id);

/** Its bytes are valid until they are changed, or until the next update. */
FW_API bool fw_server_entity(const fw_server *server, fw_entity_id id, fw_entity *out_entity);

/** Sets the position, velocity, yaw, pitch and both kinds of data of the entity with that id. */
FW_API fw_result fw_server_set_entity(fw_server *server, const fw_entity *entity, fw_error *error);

/** A mover keeps to this input until it is steered or sent again. NULL stops it. */
FW_API fw_result fw_server_steer_entity(fw_server *server, fw_entity_id id,
                                        const fw_mover_input *input, fw_error *error);

/**
 * Sends a mover to a place. The server finds a path, within a budget for each tick, and steers
 * along it. It is cheap to call this in every tick for a goal that moves. The entity's `journey`
 * tells how it is going.
 */
FW_API fw_result fw_server_send_entity(fw_server *server, fw_entity_id id, fw_vec3 goal,
                                       fw_error *error);

/** `entity` is valid during the call, which may add, change and remove any. False stops. */
typedef bool (*fw_entity_visitor)(void *user, const fw_entity *entity);

/** These visit the entities that are awake: all of them, or those within `radius` of a place. */
FW_API void fw_server_entities(fw_server *server, fw_entity_visitor visit, void *user);
FW_API void fw_server_entities_near(fw_server *server, fw_vec3 place, double radius,
                                    fw_entity_visitor visit, void *user);

/** Like fw_world_ray(), and it hits players and entities too. `shooter` may be NULL. */
FW_API fw_result fw_server_ray(fw_server *server, const fw_ray *ray, const fw_shooter *shooter,
                               fw_hit *out_hit, fw_error *error);

/**
 * The nearby entities, to draw. Like the other players they are interpolated, and so are shown
 * slightly in the past. The array and its bytes are valid until the next update.
 */
FW_API const fw_entity *fw_client_entities(const fw_client *client, size_t *out_count);

/** Like fw_world_ray(), and it hits the other players and the entities where they are drawn. */
FW_API fw_result fw_client_ray(const fw_client *client, const fw_ray *ray, fw_hit *out_hit,
                               fw_error *error);

#endif
