/* Characters that walk, jump, climb, swim and fly, with the same result on every machine.
 *
 * Threads: as for the collider. docs/reference/movement.md has the rules and the ranges. */
#ifndef FARWOOD_MOVER_H
#define FARWOOD_MOVER_H

#include <farwood/collider.h>
#include <farwood/edit.h>

/**
 * A kind of character, in metres and seconds. It may differ from one step to the next. Use FW_NONE
 * for one with no speed, gravity, step or the like.
 */
typedef struct fw_mover_desc {
    double radius;           /**< Among blocks, half the side of its box. 0 selects 0.3. */
    double height;           /**< 0 selects 1.8. */
    double speed;            /**< Over dry ground, measured on the map. 0 selects 4.5. */
    double swim_speed;       /**< Wading slows it towards this too. 0 selects half its speed. */
    double acceleration;     /**< On the ground and in water; it brakes as fast. 0 selects 40. */
    double air_acceleration; /**< 0 selects 10. */
    double gravity;          /**< 0 selects 20. */
    double jump_height;      /**< 0 selects 1.25. */
    double step_height;      /**< It walks up a ledge this high. 0 selects 0.5; among blocks, 1. */
    double max_slope;        /**< Degrees. It slides down steeper smooth ground. 0 selects 50. */
    double wade_depth;       /**< Deeper water is deep. 0 selects two thirds of its height. */
    bool swims;              /**< Otherwise deep water stops it like a wall. */
    double climb_speed;      /**< Up and down ladders. 0 selects two thirds of its speed. */
    double sprint_speed;     /**< 0 selects 1.6 times its speed. With FW_NONE it cannot sprint. */
    double crouch_speed;     /**< 0 selects a third of its speed. */
    double crouch_height;    /**< 0 selects 0.8 of its height. With FW_NONE it cannot crouch. */
    bool flies;              /**< It has no weight, and heeds `y` of its move. */
} fw_mover_desc;

typedef enum fw_stance {
    FW_STANCE_AIRBORNE = 0,
    FW_STANCE_GROUNDED = 1,
    FW_STANCE_WADING = 2,  /**< On the ground, in shallow water. */
    FW_STANCE_SLIDING = 3, /**< On ground that is too steep for it. */
    FW_STANCE_SWIMMING = 4,
    FW_STANCE_CLIMBING = 5, /**< It holds on to a climbable block. */
    FW_STANCE_FLYING = 6
} fw_stance;

/** All of a character's state. Copy it to rewind, and write to it to teleport or to push. */
typedef struct fw_mover {
    fw_vec3 position; /**< Of the middle of its feet. */
    fw_vec3 velocity; /**< Metres a second. */
    fw_stance stance; /**< A step writes this field, and never reads it. */
    bool crouching;   /**< It stays so until it has room to stand. */
} fw_mover;

typedef struct fw_mover_input {
    /**
     * Where it wants to go, as a share of its speed: anything longer than 1 counts as 1. Only a
     * swimmer, a climber and a flier heed `y`. With 0 a swimmer floats up, and a climber holds
     * still unless it pushes against a wall, which takes it up.
     */
    fw_vec3 move;
    bool jump;   /**< Heeded while it is grounded or wading. On a ladder or in flight it rises. */
    bool sprint; /**< Heeded on foot and in flight. */
    bool crouch; /**< It wins over `sprint`. While it crouches, it does not walk off a ledge. */
} fw_mover_input;

/**
 * Checks `desc`, which may be NULL, and gives it with the defaults that a step in `world` would
 * fill in. The result moves just as `desc` does. On failure `*out_desc` is as it was. Threads: any.
 */
FW_API fw_result fw_mover_resolve(const fw_world *world, const fw_mover_desc *desc,
                                  fw_mover_desc *out_desc, fw_error *error);

/**
 * How far the top of its head, and its eyes, are above its feet. Both are lower while it crouches.
 * `desc` may be NULL, and a NULL `mover` stands upright. Threads: any.
 */
FW_API double fw_mover_height(const fw_mover_desc *desc, const fw_mover *mover);
FW_API double fw_mover_eye_height(const fw_mover_desc *desc, const fw_mover *mover);

/**
 * Moves a character on by `seconds`, from 0 to 1. Two machines agree if they take the same steps.
 *
 * A NULL `desc` selects every default, and a NULL `input` stands still. Nothing is kept. On failure
 * `*mover` is as it was.
 */
FW_API fw_result fw_mover_step(fw_collider *collider, const fw_mover_desc *desc,
                               const fw_mover_input *input, double seconds, fw_mover *mover,
                               fw_error *error);

/** One of the characters that fw_movers_push() parts. */
typedef struct fw_pusher {
    fw_mover *mover;
    const fw_mover_desc *desc; /**< NULL selects every default. */
    /** Only ratios matter. 0 selects 1. With INFINITY it pushes others, and is never moved. */
    double mass;
} fw_pusher;

/**
 * Moves characters that overlap apart, across the map and as far as walls allow. Call it once in a
 * tick, after their steps. It writes only their positions, and on failure none of them.
 *
 * Its time grows in step with `count`, which may be up to 16,777,216. The same array gives the same
 * result on every machine.
 */
FW_API fw_result fw_movers_push(fw_collider *collider, const fw_pusher *pushers, size_t count,
                                fw_error *error);

/**
 * Whether such a character can stand at `place`: within the bounds, on ground that is not too steep
 * or in deep water, and clear of trunks, blocks and props. On failure `*out_walkable` is false.
 *
 * On smooth ground `place.y` makes no difference. Among blocks the feet are at the bottom of the
 * block that holds `place`, or on that block if it is a slab or another shape. So fw_world_height()
 * gives the `y` of the surface. On any ground, the top of a prop counts if it is a low step above
 * the ground, or from 1 m below `place` to a low step above it.
 */
FW_API fw_result fw_mover_walkable(fw_collider *collider, const fw_mover_desc *desc, fw_vec3 place,
                                   bool *out_walkable, fw_error *error);

/**
 * Stands a character on the surface at `x`, `z`, or at a walkable place nearby. It tries a few
 * dozen places, out to 70 m, and then the tops of the props there. If none is walkable it fails
 * with FW_ERROR_NOT_FOUND, and leaves
 * `*out_mover` as it was.
 */
FW_API fw_result fw_mover_place(fw_collider *collider, const fw_mover_desc *desc, double x,
                                double z, fw_mover *out_mover, fw_error *error);

/**
 * Fails with FW_ERROR_REFUSED if `edit` would bury the character: put blocks where it is, and leave
 * it no open way to step aside. Its next step would then take it through solid ground. Call this
 * before a player's edit. A NULL `edit` asks whether the character is buried already.
 *
 * Smooth ground buries nobody. An edit is never refused for a character that was buried before it.
 */
FW_API fw_result fw_mover_check_edit(fw_collider *collider, const fw_mover_desc *desc,
                                     const fw_mover *mover, const fw_edit *edit, fw_error *error);

#endif
