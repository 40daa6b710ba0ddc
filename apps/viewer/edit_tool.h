/* Turns presses into edits of what is in the middle of the view. */
#ifndef VIEWER_EDIT_TOOL_H
#define VIEWER_EDIT_TOOL_H

#include "viewer/input.h"

#include <farwood/edit.h>

typedef struct edit_tool {
    const fw_world *world;
    uint32_t tool; /* among blocks an id; on smooth ground the brushes, and then the species */
    double radius; /* of the brushes */
    double level;  /* that the stroke flattens to */
} edit_tool;

edit_tool edit_tool_open(const fw_world *world);

/* `aim` starts at the eye. True if the press asks for an edit. */
bool edit_tool_press(edit_tool *b, press p, const fw_ray *aim, fw_edit *out);

/* A line on what is in hand. */
void edit_tool_describe(const edit_tool *b, char *out, size_t capacity);

#endif
