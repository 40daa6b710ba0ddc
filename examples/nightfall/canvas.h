/* Flat boxes and text over the picture. Places are in dots, from the top left. */
#ifndef NIGHTFALL_CANVAS_H
#define NIGHTFALL_CANVAS_H

#include <stdbool.h>
#include <stdint.h>

enum { MOST_QUADS = 16384, LINE_HEIGHT = 12 };

typedef struct canvas_vertex {
    float x, y, z;
    uint8_t color[4];
} canvas_vertex;

typedef struct canvas {
    uint32_t program, vertex_array, buffer;
    double width, height, dot; /* in dots, and the pixels of a dot */
    int quad_count;
    canvas_vertex quads[MOST_QUADS][4];
} canvas;

bool canvas_open(canvas *c);
void canvas_begin(canvas *c, uint32_t width, uint32_t height);

/* Colours are 0xrrggbbaa. */
void canvas_box(canvas *c, double x, double y, double width, double height, uint32_t color);

/* `align` is 0 if x is the text's left, 0.5 if it is the middle, and 1 if it is the right. */
void canvas_text(canvas *c, double x, double y, double align, const char *format, ...);

void canvas_end(canvas *c);

#endif
