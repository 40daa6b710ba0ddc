/* How the viewer draws the world: its view, and the switches that turn techniques on and off. */
#ifndef SCENE_H
#define SCENE_H

#include "render/tracer.h"
#include "viewer/auto_quality.h"
#include "viewer/avatars.h"
#include "viewer/baseline.h"
#include "viewer/outline.h"

/* Who draws the blocks: Farwood, or one of the baselines, from the fastest to the slowest. */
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
    cube_method method; /* a baseline needs `lod` off */
    /* A change to these needs a new view. */
    bool lod, ambient_occlusion, threads;
} switches;

/* It must not move in memory. */
typedef struct scene {
    const fw_world *world;
    pipeline pipeline;
    avatars avatars;
    outline_renderer outline_renderer;
    outline outline; /* for the next frame, as are the next two */
    fw_gl_moving_light carried_light;
    bool lantern;
    fw_gl_moving_light lights[2]; /* those two, as the last frame had them */
    baseline baseline;
    tracer tracer;
    switches switches;
    auto_quality auto_quality;
    savings savings; /* for the next frame, on top of the switches */
    double hour, haze, clouds;
    fw_view_desc view; /* as the world asks for it, before the switches apply */
    fw_camera focus;   /* the camera that the view streams and culls for */
    fw_camera eye;     /* the camera that the last frame was drawn from */
    fw_gl_stats drawn; /* of the last frame, by Farwood or by a baseline */
    fw_error failure;  /* why a baseline gave up; cleared by the code that shows it */
} scene;

/* Needs a GL context, and `s->tracer` open. Close the scene even if this fails. */
bool scene_open(scene *s, const fw_world *world, fw_view_desc view, bool baseline_gl,
                fw_error *error);
void scene_close(scene *s);

/* Destroys the view. Call it before the world is destroyed. */
void scene_leave(scene *s);

/* Makes a new view, from `view` and the switches. */
bool scene_restart(scene *s, const fw_world *world, fw_error *error);

/*
 * Sets `savings` from the time of the last frame, which is 0 if that says nothing about speed.
 * There are none if the user chose a quality, or while levels of detail are off.
 */
bool scene_hold_frame_rate(scene *s, double frame_rate, double frame_ms, fw_error *error);

/* Streams, culls and draws into the pipeline's canvas. */
bool scene_draw(scene *s, const fw_camera *camera, double seconds, const avatar *all, size_t count,
                fw_error *error);

bool scene_has_blocks(const scene *s);

/* Whether methods other than METHOD_FARWOOD can draw this world. */
bool scene_has_baselines(const scene *s);

/* Whether much of what is in range has yet to load. */
bool scene_is_loading(const scene *s);

/* The distance of a view without levels of detail, chosen to fit the default memory budget. */
double scene_plain_distance(const scene *s);

#endif
