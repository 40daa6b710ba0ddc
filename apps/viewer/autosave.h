/*
 * Saves the player's edits and place. A world that is not itself a save gets a save in the user's
 * data folder at its first edit, and the next run of that world resumes it.
 */
#ifndef AUTOSAVE_H
#define AUTOSAVE_H

#include "viewer/controls.h"

#include <limits.h>

/* Start with `disabled` and `fresh` set, and the rest zero. */
typedef struct autosave {
    bool disabled;
    bool fresh; /* no earlier save is resumed */
    loaded_world *w;
    char stem[64];         /* from the world's name; its saves' names start with this */
    char source[PATH_MAX]; /* a preset's name or a file's real path; empty if the world is a save */
    char path[4096];       /* of the save; empty until there is one */
    double checked_at;     /* in ms */
    bool failing;
    fw_error error;
} autosave;

/* Where the player was, as a save remembers it. On foot, the position is that of the feet. */
typedef struct bookmark {
    fw_vec3 position;
    double yaw, pitch;
    bool walking, following;
} bookmark;

/*
 * Starts saving `w`. If it resumes an earlier save, `w` becomes that save's world. True if
 * `out_news` has a message for the player.
 */
bool autosave_open(autosave *a, loaded_world *w, const char *source, fw_error *out_news);

/* Reads the save's bookmark. False if the save has none. */
bool autosave_bookmark(const autosave *a, bookmark *out);

/* Call it each frame. It starts a commit every few seconds while there are edits to keep. */
void autosave_update(autosave *a, const bookmark *mark);

/* Returns once every edit is durable. */
bool autosave_finish(autosave *a, const bookmark *mark, fw_error *error);

/* After autosave_finish() has failed, writes a rescue copy and adds its path to the error. */
void autosave_rescue(const autosave *a, fw_error *error);

#endif
