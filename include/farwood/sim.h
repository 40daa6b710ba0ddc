/* Liquids that flow and blocks that fall. They move only when the host steps them, and only where
 * an edit has disturbed them.
 *
 * The same calls give the same blocks on every machine. Use a simulation from one thread at a time.
 * Other threads may edit its world meanwhile. docs/reference/liquids.md has the rules. */
#ifndef FARWOOD_SIM_H
#define FARWOOD_SIM_H

#include <farwood/edit.h>

/** Steps in a second, for fw_sim_update(). */
#define FW_SIM_RATE 10
/** Steps for which the effects of an edit go on where no focus is near. */
#define FW_SIM_UNATTENDED_STEPS 300

typedef struct fw_sim fw_sim;

typedef struct fw_sim_desc {
    /**
     * The work of one step, of which a changed block costs at least 1. Chunks that exceed it wait
     * for a later step. 0 selects 65,536, which takes a few milliseconds.
     */
    uint32_t budget;
    /** Metres around a focus within which flows never pause, up to 4,096. 0 selects 128. */
    double distance;
    uint32_t memory_mb; /**< For generated blocks, while anything moves. 0 selects 32. */
    /** Commits keep what edits have disturbed only once the simulation has taken a step. */
    bool save_after_first_step;
} fw_sim_desc;

/**
 * Creates a simulation, which the caller releases with fw_sim_destroy() before the world. From now
 * on each edit disturbs its surroundings. What was moving when the world was saved goes on.
 *
 * A world has at most one (FW_ERROR_BUSY), and a client's world can have none. On smooth ground it
 * does nothing. `desc` is copied; NULL selects every default. On failure `*out_sim` is NULL.
 */
FW_API fw_result fw_sim_create(fw_world *world, const fw_sim_desc *desc, fw_sim **out_sim,
                               fw_error *error);

/** What is still moving stays with the world, for its save or its next simulation. Accepts NULL. */
FW_API void fw_sim_destroy(fw_sim *sim);

/**
 * Moves liquids and falling blocks by one tick. The changes are edits with no undo history, whose
 * cause is FW_CAUSE_SIM. Other edits wait until the step ends.
 *
 * A failure loses nothing. A chunk that cannot be read is left for a later step while the others
 * move, and after any other failure the step has changed nothing.
 */
FW_API fw_result fw_sim_step(fw_sim *sim, fw_error *error);

/** Takes a step if one is due. `seconds` have passed since the last call. It never catches up. */
FW_API fw_result fw_sim_update(fw_sim *sim, double seconds, fw_error *error);

/**
 * Says where the players are, in place of the last call's places. `count` may be 0.
 *
 * After the first call, a flow that is far from every focus pauses once FW_SIM_UNATTENDED_STEPS
 * have passed since the edit that started it. It goes on when a focus comes near. Without that, a
 * sea that pours into endless caves would fill the disk.
 */
FW_API fw_result fw_sim_focus(fw_sim *sim, const fw_vec3 *places, uint32_t count, fw_error *error);

/** Disturbs a box and the blocks around it, as an edit there would. */
FW_API fw_result fw_sim_disturb(fw_sim *sim, fw_block_box box, fw_error *error);

typedef struct fw_sim_stats {
    bool at_rest;           /**< The next step has nothing to do. Paused flows do not count. */
    uint32_t active_chunks; /**< Chunks of 32³ blocks that wait for their turn. */
    uint64_t steps;         /**< This and the next two count from the simulation's creation. */
    uint64_t changes;       /**< Blocks that were changed. */
    uint64_t work;          /**< In the units of the budget. */
} fw_sim_stats;

FW_API fw_sim_stats fw_sim_statistics(const fw_sim *sim);

/**
 * Gives the velocity of the liquid at a place, which pushes movers and bodies. It is zero in a
 * source, above a liquid's surface, in lakes and in the sea. It needs no simulation. Threads: any.
 */
FW_API fw_result fw_world_current(const fw_world *world, fw_vec3 place, fw_vec3 *out_velocity,
                                  fw_error *error);

#endif
