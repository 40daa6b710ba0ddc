/* Shows levels of detail in colours. */
#ifndef LEVELS_H
#define LEVELS_H

#include "stage/stage.h"

enum { LEVEL_COLORS = 6 }; /* and then they repeat */

/* 0xrrggbbaa. */
uint32_t level_color(uint32_t level);

/* In place of fw_gl_draw(): the ground of each level under a sun of its colour, then the rest. */
bool levels_draw(const stage *s, const fw_frame *frame, fw_gl_stats *out_stats, fw_error *error);

#endif
