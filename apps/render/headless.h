/* An OpenGL context with no window and no display, through EGL. */
#ifndef HEADLESS_H
#define HEADLESS_H

#include <farwood/base.h>

typedef struct headless {
    void *display, *context;
    bool es;
} headless;

/* Creates a context and makes it current. A graphics card is preferred to a software rasteriser. */
bool headless_open(headless *gl, fw_error *error);

/* The same for OpenGL ES 3.0, or any later version. */
bool headless_open_es(headless *gl, fw_error *error);

void headless_close(headless *gl);

#endif
