/* Shows levels of detail in colours. */
#ifndef VIEWER_LEVEL_COLORS_H
#define VIEWER_LEVEL_COLORS_H

#include "render/pipeline.h"

enum { LEVEL_COLORS = 6 }; /* higher levels repeat the colours */

/* 0xrrggbbaa. */
uint32_t level_color(uint32_t level);

/*
 * Replaces fw_gl_draw(). It draws each level's ground under a sun of that level's colour, and then
 * the rest.
 */
bool level_colors_draw(const pipeline *s, const fw_frame *frame, fw_gl_stats *out_stats,
                       fw_error *error);

#endif
