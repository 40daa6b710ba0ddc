/* Changing a world: one call for every kind of edit, with undo and redo.
 *
 * Threads: any. Edits wait for each other, but no query or view waits for an edit: it sees the
 * world as it was before. Each view follows at its next update.
 * docs/guide/editing.md has the rules, and docs/reference/limits.md the limits. */
#ifndef FARWOOD_EDIT_H
#define FARWOOD_EDIT_H

#include <farwood/world.h>

typedef enum fw_edit_kind {
    FW_EDIT_SET = 1, /**< This and the next two need block ground. */
    FW_EDIT_FILL = 2,
    FW_EDIT_STAMP = 3,
    FW_EDIT_RAISE = 4, /**< This and the next need smooth ground. */
    FW_EDIT_FLATTEN = 5,
    FW_EDIT_FELL = 6,
    FW_EDIT_PLANT = 7,
    FW_EDIT_WRITE = 8, /**< This and the next need block ground. */
    FW_EDIT_DATA = 9,
    FW_EDIT_PAINT = 10, /**< This and the rest need smooth ground. */
    FW_EDIT_ROAD = 11,
    FW_EDIT_SMOOTH = 12,
    FW_EDIT_RAMP = 13,
    FW_EDIT_LAKE = 14
} fw_edit_kind;

typedef struct fw_set_edit {
    fw_block_place place;
    uint16_t block;
} fw_set_edit;

typedef struct fw_fill_edit {
    fw_block_box box;
    uint16_t block;
} fw_fill_edit;

/** Where the model has no voxel, the world stays as it is. */
typedef struct fw_stamp_edit {
    const fw_voxels *voxels;
    fw_block_place place;   /**< Of the model's lowest corner. */
    const uint16_t *blocks; /**< For each of the 256 colours. NULL selects blocks of that colour. */
} fw_stamp_edit;

/** The opposite of fw_world_blocks(). Only the blocks that differ from generated ones take room. */
typedef struct fw_write_edit {
    fw_block_box box;
    const uint16_t *blocks; /**< In the layout of fw_volume. FW_NO_BLOCK leaves a place as it is. */
} fw_write_edit;

/** The most bytes that one block can carry. */
#define FW_MAX_BLOCK_DATA 65536

/**
 * The game's own bytes on a block, such as a chest's contents. Any block but air can carry them,
 * generated or built. They last until the block becomes another type; a new state keeps them.
 *
 * As an edit it replaces what the block carried, with a copy of `bytes`. A `size` of 0 removes it.
 */
typedef struct fw_block_data {
    fw_block_place place;
    const void *bytes;
    uint32_t size;
    bool is_private; /**< A server tells no client of these bytes. */
} fw_block_data;

/** A round hill, which fades out at the radius. */
typedef struct fw_raise_edit {
    double x, z, radius;
    double amount; /**< Metres at the middle. Negative lowers the ground. */
} fw_raise_edit;

/** Level out to three quarters of the radius, and then blended into the ground around. */
typedef struct fw_flatten_edit {
    double x, z, radius;
    double height;
} fw_flatten_edit;

/** The most points in one line of paint. */
#define FW_MAX_LINE_POINTS 256

typedef struct fw_map_point {
    double x, z;
} fw_map_point;

/** A band of a material along a line, or a disc around one point. */
typedef struct fw_paint_edit {
    const char *material; /**< NULL takes paint away. */
    const fw_map_point *points;
    uint32_t point_count;
    double width;
    double strength; /**< From 0 to 1: how much it covers what was there. 0 selects 1. */
} fw_paint_edit;

/** The most points in one road. */
#define FW_MAX_ROAD_POINTS 65536

/** The farthest that the banks of a road or a ramp reach, in cells of the ground. */
#define FW_MAX_BANK_CELLS 128

/**
 * A way that is level across and graded along, with banks down or up to the ground around. It is
 * paved, the trees on it are felled, and it fords rivers and lakes. If it cannot join its ends or
 * reach a ford within the grade, the edit fails with FW_ERROR_INVALID_ARGUMENT.
 */
typedef struct fw_road_edit {
    const char *material; /**< NULL selects `road`. */
    const fw_map_point *points;
    uint32_t point_count;
    double width;
    double max_grade;  /**< Rise over run, at most 1. 0 selects 0.12. */
    double bank_reach; /**< Banks steepen to end within so many metres. 0 selects the limit. */
} fw_road_edit;

/** Evens out bumps, most at the middle. */
typedef struct fw_smooth_edit {
    double x, z, radius;
    double strength; /**< From 0 to 1. 0 selects 1. */
} fw_smooth_edit;

/** An even slope between two places, blended into the ground around. */
typedef struct fw_ramp_edit {
    fw_vec3 from, to;
    double width;
    double bank_reach; /**< As for a road. */
} fw_ramp_edit;

/** The farthest that a lake may reach from its place along x or z, in cells of the ground. */
#define FW_MAX_LAKE_CELLS 1024

/**
 * Fills the hollow around a place with still water, up to `level`. It replaces the lake that an
 * edit has put there before. If the water would run beyond `max_radius`, the edit fails with
 * FW_ERROR_LIMIT, and the message names the highest level that holds.
 */
typedef struct fw_lake_edit {
    double x, z;
    double level;
    bool drain; /**< Removes the lake that an edit has put there instead. */
    /** Metres along x or z. 0, or more than FW_MAX_LAKE_CELLS allows, selects that limit. */
    double max_radius;
} fw_lake_edit;

typedef struct fw_fell_edit {
    uint64_t id;
} fw_fell_edit;

typedef struct fw_plant_edit {
    const char *species; /**< NULL selects the first. */
    double x, z;
    double yaw;
    double scale;     /**< At most its species' `max_scale`. 0 selects 1, or that if it is less. */
    uint64_t *out_id; /**< May be NULL. */
} fw_plant_edit;

typedef struct fw_edit {
    fw_edit_kind kind;
    union {
        fw_set_edit set;
        fw_fill_edit fill;
        fw_stamp_edit stamp;
        fw_raise_edit raise;
        fw_flatten_edit flatten;
        fw_fell_edit fell;
        fw_plant_edit plant;
        fw_write_edit write;
        fw_block_data data;
        fw_paint_edit paint;
        fw_road_edit road;
        fw_smooth_edit smooth;
        fw_ramp_edit ramp;
        fw_lake_edit lake;
    };
    /* These three are read from a call's first edit, and hold for the whole call. */
    bool joined;  /**< The call is undone together with the call before, as one stroke. */
    bool no_undo; /**< The call adds no step to undo, and leaves the other steps as they are. */
    uint32_t tag; /**< Any number, such as a player's. It comes back in fw_change. */
} fw_edit;

/** Applies `count` edits in order, as one step to undo: all of them, or on failure none. */
FW_API fw_result fw_world_edit(fw_world *world, const fw_edit *edits, uint32_t count,
                               fw_error *error);

/**
 * Undoing gives each place of the last step what it held before that step. These fail with
 * FW_ERROR_NOT_FOUND if there is no such step. A new step drops the steps to redo.
 */
FW_API fw_result fw_world_undo(fw_world *world, fw_error *error);
FW_API fw_result fw_world_redo(fw_world *world, fw_error *error);

/**
 * Copies a block's data into `buffer`, at which `out_data->bytes` then points. The `size` is 0 if
 * the block has none. With a NULL `buffer` it gives all but the bytes.
 *
 * Fails with FW_ERROR_LIMIT if the data exceeds `capacity`, and still gives its size.
 */
FW_API fw_result fw_world_block_data(const fw_world *world, fw_block_place place, void *buffer,
                                     size_t capacity, fw_block_data *out_data, fw_error *error);

/**
 * `data` and its bytes are valid during the call. Return false to stop. The visits show no edit
 * made meanwhile.
 */
typedef bool (*fw_block_data_visitor)(void *user, const fw_block_data *data);

/**
 * Visits the data of each block in `box` that has any, in a repeatable order. The box may be as
 * large as the world. If a save's copy of some is damaged, it visits the rest and then fails.
 */
FW_API fw_result fw_world_block_data_in(const fw_world *world, fw_block_box box,
                                        fw_block_data_visitor visit, void *user, fw_error *error);

typedef struct fw_edit_stats {
    uint64_t revision; /**< Grows whenever the world changes. */
    uint32_t undo_steps, redo_steps;
    uint64_t resident_bytes; /**< Of the edits that are in memory. */
    uint64_t history_bytes;  /**< Of the steps. */
    uint64_t loads;          /**< Records that were read from its save. */
} fw_edit_stats;

FW_API fw_edit_stats fw_world_edit_statistics(const fw_world *world);

typedef enum fw_change_kind {
    FW_CHANGE_BLOCK = 1,
    FW_CHANGE_GROUND = 2,     /**< Smooth ground was raised or lowered within `box`. */
    FW_CHANGE_TREE_ADDED = 3, /**< Among blocks, do not count on changes for its blocks too. */
    FW_CHANGE_TREE_REMOVED = 4,
    FW_CHANGE_OVERFLOW = 5, /**< The details were lost, as when the feed is full. Anything within
                               `box` may have changed. */
    FW_CHANGE_DATA = 6,     /**< The data of the block at `place` was set, changed or removed. */
    FW_CHANGE_WATER = 7,    /**< Water came or went within `box`, and hid or bared its trees. */
    FW_CHANGE_PAINT = 8     /**< Paint changed within `box`, and with it the undergrowth. */
} fw_change_kind;

typedef enum fw_change_cause {
    FW_CAUSE_EDIT = 1,
    FW_CAUSE_UNDO = 2,
    FW_CAUSE_REDO = 3,
    /** On a client: the server sent edits, refused one, or took those that are now far away. */
    FW_CAUSE_SERVER = 4,
    FW_CAUSE_SIM = 5 /**< A liquid flowed or a block fell: see sim.h. */
} fw_change_cause;

typedef struct fw_change {
    fw_change_kind kind;
    fw_change_cause cause;
    uint32_t tag;                  /**< Of the edit. 0 for the other causes. */
    fw_block_place place;          /**< Of the block, or of the tree's foot. */
    uint16_t old_block, new_block; /**< They always differ, for FW_CHANGE_BLOCK. */
    fw_block_box box; /**< Around all that changed. On smooth ground y means nothing. */
    uint64_t tree;    /**< Its id. */
} fw_change;

/** A queue of all that changes in a world, whichever thread or call changed it. */
typedef struct fw_change_feed fw_change_feed;

/**
 * Creates a feed of the changes from now on, which holds `capacity` of them; 0 selects 65,536.
 * Release it with fw_change_feed_destroy(), before its world. On failure `*out_feed` is NULL.
 */
FW_API fw_result fw_change_feed_create(fw_world *world, uint32_t capacity,
                                       fw_change_feed **out_feed, fw_error *error);

/** Accepts NULL. */
FW_API void fw_change_feed_destroy(fw_change_feed *feed);

/**
 * Takes the oldest change, or returns false if there is none. A call that sets a place twice gives
 * one change of a kind, and the changes of one call come in no set order. You may edit between two
 * calls.
 */
FW_API bool fw_change_feed_next(fw_change_feed *feed, fw_change *out_change);

#endif
