/* Keeps what is done in the viewer: in the world's save, or from the first edit in a new one. */
#ifndef KEEPER_H
#define KEEPER_H

#include "viewer/controls.h"

typedef struct keeper {
    loaded *w;
    char source[256]; /* the end of its name */
    bool disabled;
    char path[4096];   /* of the save; empty until there is one */
    double checked_at; /* in ms */
    bool failing;
    fw_error error;
} keeper;

/* What is remembered of the viewer. On foot the position is that of the feet. */
typedef struct bookmark {
    fw_vec3 position;
    double yaw, pitch;
    bool walking, following;
} bookmark;

/* Also gives the save's bookmark; false if it has none. */
bool keeper_open(keeper *k, loaded *w, const char *source, bool disabled, bookmark *out);

/* Call it each frame. It starts a commit every few seconds while there are edits to keep. */
void keeper_tend(keeper *k, const bookmark *mark);

/* Returns once all is durable. */
bool keeper_finish(keeper *k, const bookmark *mark, fw_error *error);

#endif
