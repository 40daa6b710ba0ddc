/* Turns presses into edits of what is in the middle of the view. */
#ifndef BUILDER_H
#define BUILDER_H

#include "viewer/input.h"

#include <farwood/edit.h>

typedef struct builder {
    const fw_world *world;
    uint32_t tool; /* among blocks an id; on smooth ground the brushes, and then the species */
    double radius; /* of the brushes */
    double level;  /* that the stroke flattens to */
} builder;

builder builder_open(const fw_world *world);

/* `aim` starts at the eye. True if the press asks for an edit. */
bool builder_press(builder *b, press p, const fw_ray *aim, fw_edit *out);

/* A line on what is in hand. */
void builder_describe(const builder *b, char *out, size_t capacity);

#endif
