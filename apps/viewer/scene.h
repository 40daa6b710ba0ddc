/* How the viewer draws the world: its view, and the switches that show how that works. */
#ifndef SCENE_H
#define SCENE_H

#include "render/tracer.h"
#include "viewer/avatars.h"
#include "viewer/baseline.h"

/* Farwood's own, and then the baselines from the best to the worst. */
typedef enum cube_method {
    METHOD_FARWOOD,
    METHOD_STATIC,
    METHOD_INSTANCED,
    METHOD_NAIVE,
    CUBE_METHODS
} cube_method;

typedef struct switches {
    bool frustum, occlusion, billboards, shadows, reflection, foliage;
    bool wireframe, frozen, by_level;
    cube_method method; /* any other than Farwood's needs `lod` off */
    /* A change to these needs a new view. */
    bool lod, ambient_occlusion, threads;
} switches;

/* It must stay where it is. */
typedef struct scene {
    const fw_world *world;
    pipeline pipeline;
    avatars avatars;
    baseline baseline;
    tracer tracer;
    switches switches;
    double hour, haze, clouds;
    fw_view_desc view; /* before the switches */
    fw_camera focus;   /* that it streams and culls for */
    fw_camera eye;     /* that it was last drawn from */
    fw_gl_stats drawn; /* in the last frame, whoever drew it */
    fw_error failure;  /* why a baseline gave up; whoever shows it clears it */
} scene;

/* Needs a GL context, and the tracer open. Close it even if this fails. */
bool scene_open(scene *s, const fw_world *world, fw_view_desc view, bool baseline_gl,
                fw_error *error);
void scene_close(scene *s);

/* Drops the view, as it must before its world ends. */
void scene_leave(scene *s);

/* Makes a new view, from `view` and the switches. */
bool scene_restart(scene *s, const fw_world *world, fw_error *error);

/* Streams, culls and draws into the pipeline's canvas. */
bool scene_draw(scene *s, const fw_camera *camera, double seconds, const avatar *all, size_t count,
                fw_error *error);

bool scene_has_blocks(const scene *s);

/* Whether methods other than METHOD_FARWOOD can draw this world. */
bool scene_has_baselines(const scene *s);

/* Much of what is in range is still to come. */
bool scene_is_loading(const scene *s);

/* Where a view without levels of detail ends, so that it fits the usual memory budget. */
double scene_plain_distance(const scene *s);

#endif
