/*
 * Saves what is done in the viewer. A world that is no save itself gets one at its first edit, in
 * the user's data folder, and the next run of that world resumes it.
 */
#ifndef AUTOSAVE_H
#define AUTOSAVE_H

#include "viewer/controls.h"

#include <limits.h>

/* Start from `disabled` and `fresh`. */
typedef struct autosave {
    bool disabled;
    bool fresh; /* no earlier save is resumed */
    loaded_world *w;
    char stem[64];         /* of the world's name, which starts the names of its saves */
    char source[PATH_MAX]; /* a preset's name or a file's real path; empty if it is a save */
    char path[4096];       /* of the save; empty until there is one */
    double checked_at;     /* in ms */
    bool failing;
    fw_error error;
} autosave;

/* What is remembered of the viewer. On foot the position is that of the feet. */
typedef struct bookmark {
    fw_vec3 position;
    double yaw, pitch;
    bool walking, following;
} bookmark;

/* Turns to a world, which resuming replaces by its save's. True if there is news for the player. */
bool autosave_open(autosave *a, loaded_world *w, const char *source, fw_error *out_news);

/* False if the save has none. */
bool autosave_bookmark(const autosave *a, bookmark *out);

/* Call it each frame. It starts a commit every few seconds while there are edits to keep. */
void autosave_update(autosave *a, const bookmark *mark);

/* Returns once all is durable. */
bool autosave_finish(autosave *a, const bookmark *mark, fw_error *error);

/* After that has failed: writes a rescue copy, and adds to the error where it is. */
void autosave_rescue(const autosave *a, fw_error *error);

#endif
