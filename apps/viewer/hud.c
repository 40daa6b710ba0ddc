#include "viewer/hud.h"

#include "common/support.h"
#include "stage/program.h"

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_easy_font.h>
#pragma GCC diagnostic pop

#include <math.h>

enum { MOST_QUADS = 4096 };

static float quads[MOST_QUADS][4][4];

/* Instance 0 is a shadow, so that the text reads on snow and sky alike. */
static const char vertex_source[] = "layout(location = 0) in vec2 a_position;\n"
                                    "uniform vec2 u_pixel;\n"
                                    "flat out float v_light;\n"
                                    "void main() {\n"
                                    "    v_light = float(gl_InstanceID);\n"
                                    "    vec2 at = (a_position + 0.5 - 0.5 * v_light) * u_pixel;\n"
                                    "    gl_Position = vec4(at.x - 1.0, 1.0 - at.y, 0.0, 1.0);\n"
                                    "}\n";
static const char fragment_source[] = "flat in float v_light;\n"
                                      "out vec4 o_color;\n"
                                      "void main() { o_color = vec4(vec3(v_light), 1.0); }\n";

bool hud_open(hud *h, fw_error *error)
{
    *h = (hud){.program = make_program("", vertex_source, fragment_source, error)};
    glGenVertexArrays(1, &h->vertex_array);
    glGenBuffers(1, &h->buffer);
    glBindVertexArray(h->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, h->buffer);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    return h->program != 0;
}

void hud_close(hud *h)
{
    if (!h->vertex_array)
        return;
    glDeleteProgram(h->program);
    glDeleteVertexArrays(1, &h->vertex_array);
    glDeleteBuffers(1, &h->buffer);
}

/* The font has only ASCII, and reads beyond its tables for any other byte. */
static void add_text(hud *h, const char *text, float x, float y, bool centred)
{
    char ascii[1024];
    size_t length = 0;
    for (const unsigned char *c = (const unsigned char *)text; *c && length + 1 < sizeof ascii; c++)
        if (*c >> 6 != 2)
            ascii[length++] = (char)((*c >= ' ' && *c <= '~') || *c == '\n' ? *c : '?');
    ascii[length] = '\0';
    if (centred)
        x = floorf(x - (float)stb_easy_font_width(ascii) / 2);
    h->quad_count += stb_easy_font_print(x, y, ascii, NULL, quads[h->quad_count],
                                         (MOST_QUADS - h->quad_count) * (int)sizeof *quads);
}

void hud_begin(hud *h, uint32_t height, const char *text)
{
    h->scale = height > 1400 ? 4 : 2;
    h->quad_count = 0;
    add_text(h, text, 6, 6, false);
}

void hud_add_label(hud *h, const char *text, float x, float y)
{
    if (h->quad_count < MOST_QUADS)
        add_text(h, text, x / h->scale, floorf(y / h->scale) - 8, true);
}

static void upload(const hud *h)
{
    static float corners[MOST_QUADS][6][2];
    for (int q = 0; q < h->quad_count; q++) {
        static const int order[6] = {0, 1, 2, 0, 2, 3};
        for (int k = 0; k < 6; k++) {
            corners[q][k][0] = quads[q][order[k]][0];
            corners[q][k][1] = quads[q][order[k]][1];
        }
    }
    glBindBuffer(GL_ARRAY_BUFFER, h->buffer);
    glBufferData(GL_ARRAY_BUFFER, h->quad_count * (GLsizeiptr)sizeof *corners, corners,
                 GL_STREAM_DRAW);
}

void hud_draw(const hud *h, uint32_t width, uint32_t height, bool crosshair)
{
    const float scale = h->scale;
    upload(h);
    glUseProgram(h->program);
    glUniform2f(glGetUniformLocation(h->program, "u_pixel"), 2 * scale / (float)width,
                2 * scale / (float)height);
    glBindVertexArray(h->vertex_array);
    glDrawArraysInstanced(GL_TRIANGLES, 0, 6 * h->quad_count, 2);

    /* Two bars with a dark rim, cleared straight into the window. */
    glEnable(GL_SCISSOR_TEST);
    for (int n = 0; crosshair && n < 4; n++) {
        const int rim = n < 2, thin = (int)scale / 2 + rim, wide = 4 * (int)scale + rim;
        const int x = n & 1 ? thin : wide, y = n & 1 ? wide : thin;
        const float light = rim ? 0 : 1;
        glScissor((int)width / 2 - x, (int)height / 2 - y, 2 * x, 2 * y);
        glClearBufferfv(GL_COLOR, 0, (float[]){light, light, light, 1});
    }
    glDisable(GL_SCISSOR_TEST);
}
