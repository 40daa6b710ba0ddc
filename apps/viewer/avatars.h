/* Turns the players into animated figures for the renderer. */
#ifndef VIEWER_AVATARS_H
#define VIEWER_AVATARS_H

#include <farwood/gl.h>
#include <farwood/model_files.h>
#include <farwood/mover.h>

enum { MOST_AVATARS = 128 };

typedef struct avatar {
    fw_mover mover;
    double yaw;
    fw_pose *pose;    /* lasts from frame to frame */
    uint32_t seed;    /* chooses the colour of its tunic */
    const char *name; /* may be NULL */
    bool only_shadow;
} avatar;

typedef struct avatars {
    fw_figure_file *person;
    fw_gl_figure figure;
    fw_gl_instance instances[MOST_AVATARS];
} avatars;

/* The renderer holds the figure until it is destroyed. */
bool avatars_open(avatars *a, fw_gl *gl, fw_error *error);
void avatars_close(avatars *a);

/* Moves each pose on by `seconds`, and puts at most MOST_AVATARS figures into `look`. */
void avatars_show(avatars *a, const avatar *all, size_t count, double seconds,
                  fw_gl_draw_desc *look);

#endif
