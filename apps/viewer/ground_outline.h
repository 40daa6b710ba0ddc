/* The lines on smooth ground that show where the tool in hand would work. */
#ifndef VIEWER_GROUND_OUTLINE_H
#define VIEWER_GROUND_OUTLINE_H

#include "viewer/ground_tool.h"

typedef struct ground_outline {
    void (*line)(void *user, fw_vec3 from, fw_vec3 to);
    void (*point)(void *user, fw_vec3 at);
    void *user;
} ground_outline;

/* `aimed` is the place under the crosshair, or NULL if there is none. */
void ground_outline_trace(const ground_tool *tool, const fw_vec3 *aimed, const ground_outline *out);

typedef struct course_figures {
    double length, rise; /* from its first point to its last */
    bool is_too_steep;
} course_figures;

/* Of the course so far, carried on to `aimed`. */
course_figures course_measure(const ground_tool *tool, const fw_vec3 *aimed);

#endif
