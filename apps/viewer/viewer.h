/* The viewer, frame by frame. */
#ifndef VIEWER_H
#define VIEWER_H

#include "viewer/panel.h"
#include "viewer/picker.h"
#include "viewer/play.h"
#include "viewer/window.h"

typedef struct viewer {
    preferences preferences;
    input input;
    window window;
    scene scene;
    profile profile;
    panel panel;
    play play;
    picker picker;
    icon_cache icons;
    world_loader world_loader;
    double own_fov, first_fov; /* the user's preference, and the value at the start */
    double followed_hour;      /* the last that was taken from the server's clock */
    bool follows_clock, helping, quitting;
    bool shooting, shooting_panel;
    bool unattended; /* another window has the focus, so the desktop may slow this one down */
    bool warned;     /* the player has been told that the edits cannot be saved */
} viewer;

/*
 * `v` is zeroed and must not move, and `args` must outlive it. `baselines` may be NULL, which takes
 * the comparison with other renderers off the panel. Close the viewer even if this fails.
 */
bool viewer_open(viewer *v, const arguments *args, const pose *start,
                 const cube_renderers *baselines, fw_error *error);

/* `elapsed` is the seconds since the last call. */
bool viewer_frame(viewer *v, double elapsed, fw_error *error);

/* Whether to quit. The first request is refused if the edits cannot be saved. */
bool viewer_is_over(viewer *v);

/* Saves the edits, or else writes a rescue copy. Returns `ok`, or false if saving fails. */
bool viewer_finish(viewer *v, bool ok, fw_error *error);

/* Saves the preferences and frees everything. Returns `ok`, or false if that fails. */
bool viewer_close(viewer *v, bool ok, fw_error *error);

#endif
