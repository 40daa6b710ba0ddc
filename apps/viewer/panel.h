/* The viewer's panel. */
#ifndef PANEL_H
#define PANEL_H

#include "viewer/play.h"
#include "viewer/profile.h"
#include "viewer/world_loader.h"

enum { MOST_SLIDERS = 24 };

typedef struct panel {
    scene *scene;
    world_loader *world_loader;
    const play *play;
    preferences *preferences;
    const profile *profile;

    bool restart;     /* the view must be made again; whoever does so clears it */
    action rebinding; /* ACTIONS unless it waits for a key */
    struct {
        bool switches, view, world, controls;
    } open;
    double sliders[MOST_SLIDERS];
    char seed[24], file[256];
    fw_error news;
    double map_radius[2]; /* for smooth ground and for blocks */
    costs before;         /* the last switch was flipped; zeros until one is */
} panel;

/* Needs the play's world open. */
panel panel_open(scene *s, world_loader *g, const play *playing, preferences *own,
                 const profile *measured);

/* Shows the world's settings, unless newer ones are on their way. */
void panel_adopt(panel *p);

void panel_next_seed(panel *p);

/* True if it took the event. */
bool panel_handle(panel *p, const SDL_Event *event);

void panel_draw(panel *p);

#endif
