/* Shows levels of detail in colours. */
#ifndef VIEWER_LEVEL_COLORS_H
#define VIEWER_LEVEL_COLORS_H

#include "render/pipeline.h"

enum { LEVEL_COLORS = 6 }; /* and then they repeat */

/* 0xrrggbbaa. */
uint32_t level_color(uint32_t level);

/* In place of fw_gl_draw(): the ground of each level under a sun of its colour, then the rest. */
bool levels_draw(const pipeline *s, const fw_frame *frame, fw_gl_stats *out_stats, fw_error *error);

#endif
