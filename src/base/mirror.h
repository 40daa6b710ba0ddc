/* The plane of water that a frame's reflection is drawn for. The view and the renderer share it. */
#ifndef FWI_MIRROR_H
#define FWI_MIRROR_H

#include <farwood/frame.h>

/* Relative to the camera. Under water it is the surface overhead. */
static inline float fwi_mirror_y(const fw_frame *frame)
{
    return frame->inland.exists ? frame->inland.y : frame->sea.y;
}

static inline bool fwi_is_under_inland_water(const fw_frame *frame)
{
    return frame->inland.exists && frame->sea.underwater;
}

#endif
