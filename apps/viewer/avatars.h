/* Draws the players, each as a few boxes that swing as the player walks. */
#ifndef VIEWER_AVATARS_H
#define VIEWER_AVATARS_H

#include <farwood/gl.h>

#include <epoxy/gl.h>

typedef struct avatar {
    fw_vec3 feet;
    double yaw, pitch;
    double stride, speed; /* metres walked so far, and metres per second */
    uint32_t seed;        /* chooses its colours */
    const char *name;     /* may be NULL */
} avatar;

typedef struct avatars {
    GLuint program, vertex_array;
} avatars;

bool avatars_open(avatars *f, fw_error *error);
void avatars_close(avatars *f);

/* Draws into the bound framebuffer, and shares its depth buffer with fw_gl. */
void avatars_draw(const avatars *f, const fw_camera *camera, const fw_frame *frame,
                  const fw_gl_draw_desc *look, const avatar *all, size_t count);

/* Projects a place to pixels from the picture's top left. False if it is behind the eye. */
bool place_in_picture(const fw_camera *camera, fw_vec3 place, float out[2]);

#endif
