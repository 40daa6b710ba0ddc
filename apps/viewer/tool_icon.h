/* Paints a small picture of a tool for smooth ground. It needs no GL. */
#ifndef VIEWER_TOOL_ICON_H
#define VIEWER_TOOL_ICON_H

#include "viewer/block_icon.h"
#include "viewer/ground_tool.h"

/* `color` is that of its material, for a road or for paint. */
void tool_icon_paint(tool_kind kind, const uint8_t color[3], block_icon *out);

#endif
