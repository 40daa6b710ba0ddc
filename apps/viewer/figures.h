/* Draws people: a few boxes each, which swing as they walk. */
#ifndef FIGURES_H
#define FIGURES_H

#include <farwood/gl.h>

#include <epoxy/gl.h>

typedef struct figure {
    fw_vec3 feet;
    double yaw, pitch;
    double stride, speed; /* metres walked so far, and a second */
    uint32_t seed;        /* of its colours */
    const char *name;     /* may be NULL */
} figure;

typedef struct figures {
    GLuint program, vertex_array;
} figures;

bool figures_open(figures *f, fw_error *error);
void figures_close(figures *f);

/* Into the bound framebuffer, whose depth is that of fw_gl. */
void figures_draw(const figures *f, const fw_camera *camera, const fw_frame *frame,
                  const fw_gl_draw_desc *look, const figure *all, size_t count);

/* Where a place is in the picture, in pixels from the top left. False if it is behind the eye. */
bool place_in_picture(const fw_camera *camera, fw_vec3 place, float out[2]);

#endif
