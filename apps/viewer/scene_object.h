/* The GL state for the viewer's own objects, which share the world's depth buffer. */
#ifndef VIEWER_SCENE_OBJECT_H
#define VIEWER_SCENE_OBJECT_H

#include <farwood/gl.h>

#include <epoxy/gl.h>

/* Binds both, and sets the program's `u_view` and `u_projection`. */
void scene_object_begin(GLuint program, GLuint vertex_array, const fw_camera *camera,
                        bool reversed_depth);
void scene_object_end(bool reversed_depth);

#endif
