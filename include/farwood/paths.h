/* Finds ways for characters, anywhere in a world, and steers movers along them.
 *
 * Threads: as for the collider. docs/reference/paths.md has the rules and the limits. */
#ifndef FARWOOD_PATHS_H
#define FARWOOD_PATHS_H

#include <farwood/mover.h>

/**
 * One character's search, the points that its last search gave, and how far along them it is.
 * Between searches it holds little more than the points, so each creature can have its own.
 */
typedef struct fw_path fw_path;

typedef struct fw_path_desc {
    fw_mover_desc mover;
    /** Feet. A place in the air or slightly in the ground snaps to where the character stands. */
    fw_vec3 start, goal;
    double tolerance; /**< The path may end this far from the goal, up to 64. 0 goes all the way. */
    double max_drop;  /**< How far it will jump down, up to 32. 0 selects 3. FW_NONE only steps. */
    bool fireproof;   /**< Otherwise it keeps out of liquids that give off light, such as lava. */
    /** It gives up after this much work, not counting the sampling. 0 selects 4,000,000. */
    uint32_t max_work;
    uint32_t memory_mb; /**< It gives up if it needs more. 0 selects 128. */
} fw_path_desc;

typedef enum fw_path_status {
    FW_PATH_NONE = 0, /**< No search has been started. */
    FW_PATH_SEARCHING = 1,
    FW_PATH_FOUND = 2,
    FW_PATH_NO_WAY = 3, /**< The start or the goal is enclosed. */
    FW_PATH_GAVE_UP = 4 /**< It has reached `max_work` or `memory_mb`. */
} fw_path_status;

/** How a character gets to a point from the one before. */
typedef enum fw_path_move {
    FW_MOVE_WALK = 0, /**< This includes steps and wading. */
    FW_MOVE_JUMP = 1,
    FW_MOVE_DROP = 2,
    FW_MOVE_CLIMB = 3,
    FW_MOVE_SWIM = 4,
    FW_MOVE_FLY = 5
} fw_path_move;

typedef struct fw_path_point {
    fw_vec3 position; /**< Of the feet. */
    fw_path_move move;
} fw_path_point;

/** After any of the last three, start another search. The progress stays until that one ends. */
typedef enum fw_path_progress {
    FW_PROGRESS_IDLE = 0, /**< There are no points. */
    FW_PROGRESS_MOVING = 1,
    FW_PROGRESS_ARRIVED = 2, /**< At the last point, which is the goal only if that was found. */
    FW_PROGRESS_STUCK = 3,   /**< It has come no nearer to the next point for a while. */
    FW_PROGRESS_STRAYED = 4, /**< It fell, or was pushed or moved, off the path. */
    FW_PROGRESS_BLOCKED = 5  /**< An edit or a prop has spoilt the way ahead. */
} fw_path_progress;

/**
 * Creates a path with no points, which the caller releases with fw_path_destroy() before it
 * destroys `collider`. All the paths and movers of a collider share its cache. On failure
 * `*out_path` is NULL.
 */
FW_API fw_result fw_path_create(fw_collider *collider, fw_path **out_path, fw_error *error);

/** Accepts NULL. */
FW_API void fw_path_destroy(fw_path *path);

/**
 * Starts a search, in place of any that is under way. It does no work yet. The old points stay
 * until the search ends, so a character can follow them meanwhile.
 *
 * `desc` is copied. On failure the path is as it was.
 */
FW_API fw_result fw_path_start(fw_path *path, const fw_path_desc *desc, fw_error *error);

/**
 * Goes on with the search until it ends or `*budget` is spent, and takes the work that it did off
 * `*budget`. So many searches can share one budget for a tick. A NULL `budget` runs to the end.
 *
 * A unit of work takes about a microsecond, and sampling the world counts. The result depends
 * neither on the budgets nor on what the collider has cached. The world may be edited between
 * calls. After a failure the call may be tried again.
 */
FW_API fw_result fw_path_search(fw_path *path, uint32_t *budget, fw_error *error);

/** The status of the search that was started last. */
FW_API fw_path_status fw_path_state(const fw_path *path);

/**
 * The points of the last search that ended, from the start on. If it did not find the goal, they
 * lead to the nearest place that it reached. There are none if the character cannot stand at the
 * start. They are valid until the next search ends.
 */
FW_API const fw_path_point *fw_path_points(const fw_path *path, size_t *out_count);

/** The sum of the distances between those points, in metres. */
FW_API double fw_path_length(const fw_path *path);

/**
 * Gives the input for a mover's next step, of `seconds`, along the points. Call it before each
 * fw_mover_step(). The input stands still unless the progress is FW_PROGRESS_MOVING.
 */
FW_API fw_result fw_path_follow(fw_path *path, const fw_mover *mover, double seconds,
                                fw_mover_input *out_input, fw_path_progress *out_progress,
                                fw_error *error);

#endif
