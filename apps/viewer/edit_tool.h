/* Turns key presses into edits of whatever is under the crosshair. */
#ifndef VIEWER_EDIT_TOOL_H
#define VIEWER_EDIT_TOOL_H

#include "viewer/input.h"

#include <farwood/edit.h>

typedef struct edit_tool {
    const fw_world *world;
    /*
     * Among blocks, a block's id. On smooth ground, an index into the brushes and then the species.
     */
    uint32_t tool;
    double radius; /* of the brushes */
    double level;  /* the height that the present stroke flattens to */
} edit_tool;

edit_tool edit_tool_open(const fw_world *world);

/* `aim` starts at the eye. True if the press asks for an edit. */
bool edit_tool_press(edit_tool *b, press p, const fw_ray *aim, fw_edit *out);

/* Writes a line that names the selected tool. */
void edit_tool_describe(const edit_tool *b, char *out, size_t capacity);

#endif
