#include "canvas.h"

#include <epoxy/gl.h>
#include <stb_easy_font.h>

#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

static const char *const shaders[] = {
    "#version 330 core\n"
    "layout(location = 0) in vec2 place; layout(location = 1) in vec4 color;\n"
    "uniform vec2 size; out vec4 shown;\n"
    "void main() { shown = color; gl_Position = vec4((place / size - 0.5) * vec2(2, -2), 0, 1); "
    "}\n",
    "#version 330 core\n"
    "in vec4 shown; out vec4 pixel; void main() { pixel = shown; }\n"};

bool canvas_open(canvas *c)
{
    c->program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        const GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &shaders[i], NULL);
        glCompileShader(shader);
        glAttachShader(c->program, shader);
    }
    GLint linked;
    glLinkProgram(c->program);
    glGetProgramiv(c->program, GL_LINK_STATUS, &linked);

    static uint16_t indices[MOST_QUADS * 6];
    for (int i = 0; i < MOST_QUADS * 6; i++)
        indices[i] = (uint16_t)(i / 6 * 4 + (int[]){0, 1, 2, 0, 2, 3}[i % 6]);
    GLuint index_buffer;

    /* Farwood restores the state that it changes, so all of this is set only once. */
    glGenVertexArrays(1, &c->vertex_array);
    glBindVertexArray(c->vertex_array);
    glGenBuffers(1, &index_buffer);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, index_buffer);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices, GL_STATIC_DRAW);
    glGenBuffers(1, &c->buffer);
    glBindBuffer(GL_ARRAY_BUFFER, c->buffer);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, sizeof(canvas_vertex), NULL);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes an offset as a pointer. */
    const void *color = (const void *)offsetof(canvas_vertex, color);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(canvas_vertex), color);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    glUseProgram(c->program);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    return linked;
}

void canvas_begin(canvas *c, uint32_t width, uint32_t height)
{
    c->dot = fmax(floor(fmin(width / 560.0, height / 340.0)), 1);
    c->width = width / c->dot;
    c->height = height / c->dot;
    c->quad_count = 0;
}

void canvas_box(canvas *c, double x, double y, double width, double height, uint32_t color)
{
    if (c->quad_count == MOST_QUADS)
        return;
    canvas_vertex *corners = c->quads[c->quad_count++];
    for (int i = 0; i < 4; i++) {
        corners[i].x = (float)(x + (i == 1 || i == 2 ? width : 0));
        corners[i].y = (float)(y + (i >= 2 ? height : 0));
        for (int k = 0; k < 4; k++)
            corners[i].color[k] = (uint8_t)(color >> (24 - 8 * k));
    }
}

void canvas_text(canvas *c, double x, double y, double align, const char *format, ...)
{
    char text[256];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(text, sizeof text, format, values);
    va_end(values);
    for (char *at = text; *at; at++)
        if (*at < ' ' || *at > '~') /* the font has nothing else */
            *at = '?';
    const double width = stb_easy_font_width(text), left = floor(x - align * width);
    canvas_box(c, left - 2, floor(y) - 2, width + 4, LINE_HEIGHT, 0x00000070);
    c->quad_count +=
        stb_easy_font_print((float)left, (float)floor(y), text, NULL, c->quads + c->quad_count,
                            (MOST_QUADS - c->quad_count) * (int)sizeof *c->quads);
}

void canvas_end(canvas *c)
{
    glUniform2f(glGetUniformLocation(c->program, "size"), (float)c->width, (float)c->height);
    glBufferData(GL_ARRAY_BUFFER, c->quad_count * (GLsizeiptr)sizeof *c->quads, c->quads,
                 GL_STREAM_DRAW);
    glDrawElements(GL_TRIANGLES, c->quad_count * 6, GL_UNSIGNED_SHORT, NULL);
}
