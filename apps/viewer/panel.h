/* The viewer's panel, and its list of keys. */
#ifndef PANEL_H
#define PANEL_H

#include "viewer/chunk_map.h"
#include "viewer/grower.h"
#include "viewer/preferences.h"
#include "viewer/profile.h"

enum { MOST_DIALS = 24 };

typedef struct panel {
    scene *scene;
    grower *grower;
    preferences *preferences;
    const profile *profile;

    bool helping;
    bool restart;     /* the view must be made again; whoever does so clears it */
    action rebinding; /* ACTIONS unless it waits for a key */
    double dials[MOST_DIALS];
    char seed[24], file[256];
    fw_error news;
    chunk_map map;
    const char *switched; /* last, and what frames cost before that */
    costs before;
} panel;

panel panel_open(scene *s, grower *g, preferences *p, const profile *measured);

/* Shows the world's settings, unless newer ones are on their way. */
void panel_adopt(panel *p, const fw_world *world);

/* True if it took the event. */
bool panel_handle(panel *p, const SDL_Event *event);

/* A world that is `fixed` cannot be regrown, and one that is `remote` not even exchanged. */
void panel_draw(panel *p, const fw_world *world, bool fixed, bool remote);

#endif
