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
    play *play;
    preferences *preferences;
    const profile *profile;

    bool restart;     /* the view must be made again; cleared by the code that does so */
    action rebinding; /* the action that waits for a new key, or ACTIONS for none */
    struct {
        bool switches, view, world, controls, tool;
    } open;
    double sliders[MOST_SLIDERS];
    char seed[24], file[256];
    fw_error news;
    double map_radius[2]; /* for smooth ground and for blocks */
    costs before;         /* from before the last switch was flipped; zero until then */
} panel;

/* `playing` must have its world open. */
panel panel_open(scene *s, world_loader *loader, play *playing, preferences *own,
                 const profile *measured);

/* Copies the world's settings into the widgets, unless a newer world is still loading. */
void panel_adopt(panel *p);

void panel_next_seed(panel *p);

/* True if the panel consumed the event. */
bool panel_handle(panel *p, const SDL_Event *event);

void panel_draw(panel *p);

#endif
