/* A view, its renderer and a canvas: the whole way from a world to a picture. */
#ifndef STAGE_H
#define STAGE_H

#include <farwood/gl.h>

#include "stage/canvas.h"

typedef struct stage {
    fw_view *view;
    fw_gl *gl;
    canvas canvas;
    fw_quality quality;
    fw_profiler profiler;
    fw_gl_draw_desc draw;
    fw_cull_desc cull;
    const fw_frame *frame; /* the last one drawn */
} stage;

/* A GL context must be current. Close the stage even if this fails. */
bool stage_open(stage *s, const fw_world *world, fw_view_desc view, bool baseline, fw_error *error);
void stage_close(stage *s);

/* For a stage whose view was destroyed. The renderer stays, with its shaders. */
bool stage_start_view(stage *s, const fw_world *world, fw_view_desc view, fw_error *error);

/* Leaves out fog, water and sky, so that a gap in the ground shows in #ff00ff. */
void stage_show_holes(stage *s);

bool stage_update(stage *s, const fw_camera *camera, double seconds, fw_error *error);
bool stage_load(stage *s, const fw_camera *camera, fw_error *error);

/* Prepares shadows, culls, sizes the canvas to the camera's viewport, and clears it. */
bool stage_begin(stage *s, const fw_camera *camera, bool magenta, fw_error *error);

/* That, and then draws. */
bool stage_draw(stage *s, const fw_camera *camera, fw_error *error);

/* The same with the ground alone, over #ff00ff. Under a tree, sky would be no hole. */
bool stage_draw_ground(stage *s, const fw_camera *camera, fw_error *error);

/* Adds what stage_draw_ground() left out. */
bool stage_draw_rest(stage *s, fw_error *error);

/*
 * Counts the places where sky lies just below ground, or at the foot, of a picture of ground alone.
 * The camera must be level, and not so high that the ground ends above the picture's foot.
 */
size_t count_holes(const uint8_t *rgba, uint32_t width, uint32_t height);

/* The mean difference of two pictures' colours, from 0 to 1. */
double picture_difference(const uint8_t *a, const uint8_t *b, size_t pixels);

#endif
