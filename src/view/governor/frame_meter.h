/* Turns the times of single frames into measurements that a governor can act on. */
#ifndef FWI_FRAME_METER_H
#define FWI_FRAME_METER_H

#include <stdbool.h>
#include <stdint.h>

enum { FWI_METER_FRAMES = 128 };

/* Starts zeroed. */
typedef struct fwi_frame_meter {
    double frames[FWI_METER_FRAMES]; /* from the fastest */
    uint32_t count;
    uint32_t skipped; /* since the last restart */
    double total_ms, waited_ms;
} fwi_frame_meter;

/* Forgets the frames so far. Call it when they no longer say what the next will cost. */
void fwi_frame_meter_restart(fwi_frame_meter *meter);

/* Returns the usual time of a frame when this one completes a measurement, and otherwise 0. */
double fwi_frame_meter_add(fwi_frame_meter *meter, double ms, bool loading);

#endif
