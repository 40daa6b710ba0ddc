/* The lines around the block that the player aims at. */
#ifndef VIEWER_OUTLINE_H
#define VIEWER_OUTLINE_H

#include <farwood/gl.h>

#include <epoxy/gl.h>

/* Boxes, in metres from the lowest corner of `place`. With none there is no outline. */
typedef struct outline {
    fw_block_place place;
    fw_shape_box boxes[2 * FW_MAX_SHAPE_BOXES];
    uint32_t count;
} outline;

/* Visits the edges of the boxes as one solid, so none where two boxes meet flush. */
typedef void (*edge_visitor)(void *user, const float from[3], const float to[3]);
void outline_visit_edges(const outline *o, edge_visitor visit, void *user);

typedef struct outline_renderer {
    GLuint program, vertex_array;
} outline_renderer;

bool outline_renderer_open(outline_renderer *r, fw_error *error);
void outline_renderer_close(outline_renderer *r);

/* It tests and writes depth, so it may be drawn before the world. */
void outline_draw(const outline_renderer *r, const outline *o, const fw_camera *camera,
                  bool reversed_depth);

#endif
