/* A framebuffer to draw into, with a float depth buffer that a window does not offer. */
#ifndef CANVAS_H
#define CANVAS_H

#include <farwood/base.h>

#include <epoxy/gl.h>

typedef struct canvas {
    uint32_t width, height;
    bool multisampled;
    GLuint framebuffers[2]; /* drawn into, and resolved into if multisampled */
    GLuint renderbuffers[3];
} canvas;

/* Replaces what `c` held. Close it even if this fails. */
bool canvas_open(canvas *c, uint32_t width, uint32_t height, bool multisampled, fw_error *error);
void canvas_close(canvas *c);

/* Binds it and clears its depth; with `magenta` also its colour. */
void canvas_begin(const canvas *c, bool reversed_depth, bool magenta);

/* Top row first. */
void canvas_read(const canvas *c, uint8_t *rgba);

/* Copies it to the window, and leaves the window bound. */
void canvas_show(const canvas *c);

/* Writes it as a PNG. */
bool canvas_save(const canvas *c, const char *path, fw_error *error);

/* The same under a free name in the working directory. `news` says which, or why not. */
bool canvas_keep(const canvas *c, fw_error *news);

#endif
