/* Changing a world: one call for every kind of edit, with undo and redo.
 *
 * Threads: any. Each view follows at its next update. docs/editing.md has the rules and limits. */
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
    FW_EDIT_PLANT = 7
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
    };
    bool joined; /**< On a call's first edit: it is undone with the call before, as one stroke. */
} fw_edit;

/** Applies `count` edits in order, as one step to undo: all of them, or on failure none. */
FW_API fw_result fw_world_edit(fw_world *world, const fw_edit *edits, uint32_t count,
                               fw_error *error);

/** FW_ERROR_NOT_FOUND if there is no such step. A new edit drops those to redo. */
FW_API fw_result fw_world_undo(fw_world *world, fw_error *error);
FW_API fw_result fw_world_redo(fw_world *world, fw_error *error);

typedef struct fw_edit_stats {
    uint64_t revision; /**< Grows whenever the world changes. */
    uint32_t undo_steps, redo_steps;
    uint64_t resident_bytes; /**< Of the edits that are in memory. */
    uint64_t history_bytes;  /**< Of the steps. */
    uint64_t loads;          /**< Records that were read from its save. */
} fw_edit_stats;

FW_API fw_edit_stats fw_world_edit_statistics(const fw_world *world);

#endif
