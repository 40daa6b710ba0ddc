/* Text over the picture. */
#ifndef HUD_H
#define HUD_H

#include <farwood/base.h>

#include <epoxy/gl.h>

typedef struct hud {
    GLuint program, vertex_array, buffer;
    int quad_count;
    float scale;
} hud;

bool hud_open(hud *h, fw_error *error);
void hud_close(hud *h);

/* Each frame: the text in the corner, any labels, each above a pixel, and then the drawing. */
void hud_begin(hud *h, uint32_t height, const char *text);
void hud_add_label(hud *h, const char *text, float x, float y);
void hud_draw(const hud *h, uint32_t width, uint32_t height, bool crosshair);

#endif
