/* The player in the world: movement, tools, and saving or sharing the edits. */
#ifndef PLAY_H
#define PLAY_H

#include "viewer/autosave.h"
#include "viewer/avatars.h"
#include "viewer/block_tool.h"
#include "viewer/connection.h"
#include "viewer/ground_tool.h"
#include "viewer/repeater.h"
#include "viewer/walker.h"

#include <farwood/sim.h>

/* It must not move in memory while it is open. */
typedef struct play {
    const fw_world *world;
    fw_view_desc view;
    controls controls;
    preferences *preferences;
    ground_tool ground_tool;
    block_tool block_tool;
    repeater repeater;
    camera_rig camera_rig;
    fw_mover body; /* while it walks */
    fw_pose body_pose;
    bool was_walking;
    double speed;
    uint32_t edits;
    fw_error notice; /* the last failure */
    double notice_at;

    loaded_world *own;
    bool from_save; /* the world is a save, whose settings cannot change */
    walker walker;
    autosave autosave;
    bool no_flow;
    fw_sim *sim; /* NULL if nothing flows */

    connection connection; /* used in place of all from `own` on, on a server */
} play;

static inline bool play_is_online(const play *p)
{
    return p->connection.remote.client != NULL;
}

static inline bool play_has_blocks(const play *p)
{
    return fw_world_description(p->world)->ground == FW_GROUND_BLOCKS;
}

/* Set `p->preferences` and the pose of `p->controls` first. Call play_close() even if this fails.
 */
bool play_open(play *p, const arguments *args, fw_error *error);

/* Returns once every edit is saved. */
bool play_finish(play *p, fw_error *error);
void play_close(play *p, bool ok);

/*
 * Moves to the world `next`, and takes ownership of it. Call play_finish() and destroy the old
 * world's views first.
 */
void play_change(play *p, loaded_world *next, const char *source, bool in_place);

const fw_mover_desc *play_gait(const play *p);
void play_step(play *p, intent wanted, double seconds);

/* Shows a message to the player for a few seconds. */
void play_tell(play *p, const fw_error *news);

/* Writes up to `capacity` avatars, and returns how many. */
size_t play_avatars(play *p, avatar *out, size_t capacity);

/* The light of the block in hand, which is dark if that gives none. */
fw_gl_moving_light play_carried_light(const play *p);

/* Writes the status line for the player, which may be empty. */
void play_describe(const play *p, char *out, size_t capacity);

#endif
