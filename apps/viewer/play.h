/* The player in the world: how it moves, what it edits, and where that is kept. */
#ifndef PLAY_H
#define PLAY_H

#include "viewer/autosave.h"
#include "viewer/avatars.h"
#include "viewer/connection.h"
#include "viewer/edit_tool.h"
#include "viewer/walker.h"

/* It must stay where it is while it is open. */
typedef struct play {
    const fw_world *world;
    fw_view_desc view;
    controls controls;
    edit_tool edit_tool;
    camera_rig camera_rig;
    fw_mover body; /* while it walks */
    bool was_walking;
    double speed;
    uint32_t edits;
    double edited_at;
    fw_error notice; /* the last failure */
    double notice_at;

    loaded_world *own;
    bool from_save; /* and not from a preset or a file, whose keys can change */
    walker walker;
    autosave autosave;

    connection connection; /* in place of those three */
} play;

/* The pose of `p->controls` is parsed already. Close it even if this fails. */
bool play_open(play *p, const arguments *args, fw_error *error);

/* Returns once all is kept. */
bool play_finish(play *p, fw_error *error);
void play_close(play *p, bool ok);

/* Goes on in another world, which it takes. Finish the old one first, and drop its views. */
void play_change(play *p, loaded_world *next, const char *source, bool in_place);

void play_press(play *p, press pressed);
void play_step(play *p, intent wanted, double seconds);

/* Shows it for some seconds. */
void play_tell(play *p, const fw_error *news);

/* Fills in up to `capacity`, and returns how many. */
size_t play_avatars(const play *p, avatar *out, size_t capacity);

/* What the player should know, as a line that may be empty. */
void play_describe(const play *p, char *out, size_t capacity);

#endif
