/* How the viewer draws the world: its view, and the switches that show how that works. */
#ifndef SCENE_H
#define SCENE_H

#include "stage/stage.h"
#include "stage/tracer.h"
#include "viewer/figures.h"

typedef struct switches {
    bool frustum, occlusion, billboards, wireframe, frozen;
    double hour;
    /* A change to these makes a new view. */
    bool lod, ambient_occlusion, threads;
} switches;

/* It must stay where it is. */
typedef struct scene {
    stage stage;
    figures figures;
    tracer tracer;
    switches switches;
    fw_view_desc view; /* before the switches */
    fw_camera focus;   /* that it streams and culls for */
    fw_camera eye;     /* that it was last drawn from */
} scene;

/* Needs a GL context, and the tracer open. Close it even if this fails. */
bool scene_open(scene *s, const fw_world *world, fw_view_desc view, bool baseline, fw_error *error);
void scene_close(scene *s);

/* Drops the view, as it must before its world ends. */
void scene_leave(scene *s);

/* Makes a new view, from `view` and the switches. */
bool scene_restart(scene *s, const fw_world *world, fw_error *error);

/* Streams, culls and draws into the stage's canvas. */
bool scene_draw(scene *s, const fw_camera *camera, double seconds, const figure *all, size_t count,
                fw_error *error);

#endif
