/* The viewer, frame by frame. */
#ifndef VIEWER_H
#define VIEWER_H

#include "viewer/panel.h"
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
    world_loader world_loader;
    double own_fov, first_fov; /* the user's, and the one that it started with */
    bool helping, quitting;
    bool shooting, shooting_panel;
    bool warned; /* that the edits cannot be saved */
} viewer;

/*
 * `v` is zeroed and must not move, and `args` must outlive it. `baselines` may be NULL, which takes
 * the comparison with other renderers off the panel. Close the viewer even if this fails.
 */
bool viewer_open(viewer *v, const arguments *args, const pose *start,
                 const cube_renderers *baselines, fw_error *error);

bool viewer_frame(viewer *v, double seconds, fw_error *error);

/* The first try to quit fails if the edits cannot be kept. */
bool viewer_is_over(viewer *v);

/* Saves the edits, or else writes a rescue copy. This and the next return `ok`, unless they fail.
 */
bool viewer_finish(viewer *v, bool ok, fw_error *error);

/* Keeps the preferences. */
bool viewer_close(viewer *v, bool ok, fw_error *error);

#endif
