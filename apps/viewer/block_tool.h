/* Among blocks, turns presses into edits of the block under the crosshair. */
#ifndef VIEWER_BLOCK_TOOL_H
#define VIEWER_BLOCK_TOOL_H

#include "viewer/hotbar.h"
#include "viewer/outline.h"

#include <farwood/building.h>

typedef struct block_tool {
    const fw_world *world;
    hotbar hotbar;
} block_tool;

/* Where the player looks, and the box of its body, which no block may enter. */
typedef struct block_aim {
    fw_ray ray;
    fw_vec3 low, high;
} block_aim;

/* The plan is empty if the press asks for no edit. False, with the reason, if it cannot be made. */
bool block_tool_press(block_tool *t, press pressed, const block_aim *aim, fw_build_plan *out,
                      fw_error *error);

/* Whether a held button should go on after that plan. It stops at a door, which it would flap. */
bool block_tool_repeats(const block_tool *t, const fw_build_plan *done);

void block_tool_outline(const block_tool *t, const fw_ray *aim, outline *out);

#endif
