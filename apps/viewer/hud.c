#include "viewer/hud.h"

#include "stage/program.h"
#include "stage/support.h"

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_easy_font.h>
#pragma GCC diagnostic pop

enum { MOST_QUADS = 2048 };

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

void hud_set_text(hud *h, char *text)
{
    static float quads[MOST_QUADS][4][4], corners[MOST_QUADS][6][2];
    const int count = stb_easy_font_print(6, 6, text, NULL, quads, sizeof quads);
    for (int q = 0; q < count; q++) {
        static const int order[6] = {0, 1, 2, 0, 2, 3};
        for (int k = 0; k < 6; k++) {
            corners[q][k][0] = quads[q][order[k]][0];
            corners[q][k][1] = quads[q][order[k]][1];
        }
    }
    h->vertex_count = 6 * count;
    glBindBuffer(GL_ARRAY_BUFFER, h->buffer);
    glBufferData(GL_ARRAY_BUFFER, count * (GLsizeiptr)sizeof *corners, corners, GL_DYNAMIC_DRAW);
}

void hud_draw(const hud *h, uint32_t width, uint32_t height, bool crosshair)
{
    const float scale = height > 1400 ? 4 : 2;
    glUseProgram(h->program);
    glUniform2f(glGetUniformLocation(h->program, "u_pixel"), 2 * scale / (float)width,
                2 * scale / (float)height);
    glBindVertexArray(h->vertex_array);
    glDrawArraysInstanced(GL_TRIANGLES, 0, h->vertex_count, 2);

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
