/* What a view does with the rivers and lakes of its tiles. */
#ifndef FWI_INLAND_WATER_H
#define FWI_INLAND_WATER_H

#include "view/layers/terrain.h"
#include "view/stream/streamer.h"

/* Start from zero. */
typedef struct fwi_inland_water {
    bool is_possible;     /* in this world, as of the last update */
    fw_level mirror;      /* the water that fills most of the picture, unless that is the sea */
    double mirror_chosen; /* the view's seconds at the time */
} fwi_inland_water;

/* Follows an update. `is_still` says that no time has passed in it. */
void fwi_inland_water_follow(fwi_inland_water *water, const fwi_terrain *terrain,
                             const fw_camera *camera, double seconds, bool is_still);

/* The level of the river or lake that an eye is in, if it is in one. */
fw_level fwi_inland_water_around(const fwi_inland_water *water, const fwi_terrain *terrain,
                                 fw_vec3 eye);

/* Lists the water over the frame's ground. False when out of memory. */
bool fwi_inland_water_cull(const fwi_inland_water *water, const fwi_streamer *streamer,
                           fwi_frame_arrays *arrays, fw_frame *frame);

#endif
