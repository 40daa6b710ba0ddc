/* On smooth ground, turns presses into edits of whatever is under the crosshair. */
#ifndef VIEWER_GROUND_TOOL_H
#define VIEWER_GROUND_TOOL_H

#include "viewer/input.h"

#include <farwood/edit.h>

typedef struct ground_tool {
    const fw_world *world;
    uint32_t tool; /* an index into the brushes and then the species */
    double radius; /* of the brushes */
    double level;  /* the height that the present stroke flattens to */
} ground_tool;

ground_tool ground_tool_open(const fw_world *world);

/* `aim` starts at the eye. True if the press asks for an edit. */
bool ground_tool_press(ground_tool *b, press p, const fw_ray *aim, fw_edit *out);

/* Writes the name of the selected tool. */
void ground_tool_describe(const ground_tool *b, char *out, size_t capacity);

#endif
