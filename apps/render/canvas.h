/* A framebuffer to draw into, with a float depth buffer that a window does not offer. */
#ifndef CANVAS_H
#define CANVAS_H

#include <farwood/base.h>

#include <epoxy/gl.h>

typedef struct canvas {
    uint32_t width, height;
    bool multisampled;
    GLuint framebuffers[2]; /* the one drawn into, and the one that multisampling resolves into */
    GLuint renderbuffers[3];
} canvas;

/* Replaces what `c` held. Close it even if this fails. */
bool canvas_open(canvas *c, uint32_t width, uint32_t height, bool multisampled, fw_error *error);
void canvas_close(canvas *c);

/* Binds the canvas and clears its depth. With `magenta` it also clears the colour, to #ff00ff. */
void canvas_begin(const canvas *c, bool reversed_depth, bool magenta);

/* Reads the pixels, top row first. */
void canvas_read(const canvas *c, uint8_t *rgba);

/* Stretches the canvas over a window of this size, and leaves the window bound. */
void canvas_show(const canvas *c, uint32_t width, uint32_t height);

/* Writes the canvas as a PNG. */
bool canvas_save(const canvas *c, const char *path, fw_error *error);

/*
 * Writes a PNG under an unused name in the working directory. `news` gives the name, or the
 * failure.
 */
bool canvas_keep(const canvas *c, fw_error *news);

#endif
