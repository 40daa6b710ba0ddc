/* A view, its renderer and a canvas: the whole way from a world to a picture. */
#ifndef RENDER_PIPELINE_H
#define RENDER_PIPELINE_H

#include <farwood/gl.h>

#include "render/canvas.h"

typedef struct pipeline {
    fw_view *view;
    fw_gl *gl;
    canvas canvas;
    fw_quality quality;
    bool no_multisampling; /* which high quality otherwise has */
    fw_profiler profiler;
    fw_gl_draw_desc draw;
    fw_cull_desc cull;
    const fw_frame *frame; /* the last one drawn */
} pipeline;

/* A GL context must be current. Close the pipeline even if this fails. */
bool pipeline_open(pipeline *s, const fw_world *world, fw_view_desc view, bool baseline,
                   fw_error *error);
void pipeline_close(pipeline *s);

/* Gives a new view to a pipeline whose view was destroyed. The renderer and its shaders stay. */
bool pipeline_start_view(pipeline *s, const fw_world *world, fw_view_desc view, fw_error *error);

/* Leaves out fog, water and sky, so that a gap in the ground shows in #ff00ff. */
void pipeline_show_holes(pipeline *s);

bool pipeline_update(pipeline *s, const fw_camera *camera, double seconds, fw_error *error);
bool pipeline_load(pipeline *s, const fw_camera *camera, fw_error *error);

/* Prepares shadows, culls, sizes the canvas to the camera's viewport, and clears it. */
bool pipeline_begin(pipeline *s, const fw_camera *camera, bool magenta, fw_error *error);

/* Calls pipeline_begin(), and then draws. */
bool pipeline_draw(pipeline *s, const fw_camera *camera, fw_error *error);

/* Draws only the ground, over #ff00ff, to look for holes. Sky under a tree would look like one. */
bool pipeline_draw_ground(pipeline *s, const fw_camera *camera, fw_error *error);

/* Adds what pipeline_draw_ground() left out. */
bool pipeline_draw_rest(pipeline *s, fw_error *error);

/*
 * In a picture of the ground alone, counts the places where sky lies just below ground or at the
 * bottom edge. The camera must be level, and low enough that the ground reaches that edge.
 */
size_t count_holes(const uint8_t *rgba, uint32_t width, uint32_t height);

/* The mean difference of two pictures' colours, from 0 to 1. */
double picture_difference(const uint8_t *a, const uint8_t *b, size_t pixels);

#endif
