/* A few lines of text in the corner of the window. */
#ifndef HUD_H
#define HUD_H

#include <farwood/base.h>

#include <epoxy/gl.h>

typedef struct hud {
    GLuint program, vertex_array, buffer;
    GLsizei vertex_count;
} hud;

bool hud_open(hud *h, fw_error *error);
void hud_close(hud *h);

void hud_set_text(hud *h, char *text);
void hud_draw(const hud *h, uint32_t width, uint32_t height, bool crosshair);

#endif
