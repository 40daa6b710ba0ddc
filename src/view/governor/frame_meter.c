#include "view/governor/frame_meter.h"

#define MEASURE_MS 500
#define PATIENCE_MS 3000 /* a camera that keeps moving may never finish loading */

/* The first frames after a change pay for new buffers and shaders, or were queued before it. */
enum { SETTLING_FRAMES = 3, FEWEST_FRAMES = 5 };

void fwi_frame_meter_restart(fwi_frame_meter *meter)
{
    meter->count = meter->skipped = 0;
    meter->total_ms = meter->waited_ms = 0;
}

/* A median would not do: under vsync it hides that nearly half the frames are late. */
static double mean_without_hitches(const fwi_frame_meter *meter)
{
    const uint32_t kept = meter->count - (meter->count + 9) / 10;
    double sum = 0;
    for (uint32_t i = 0; i < kept; i++)
        sum += meter->frames[i];
    return sum / kept;
}

double fwi_frame_meter_add(fwi_frame_meter *meter, double ms, bool loading)
{
    if (meter->skipped < SETTLING_FRAMES) {
        meter->skipped++;
        return 0;
    }
    if (loading && meter->waited_ms < PATIENCE_MS) {
        meter->waited_ms += ms;
        meter->count = 0;
        meter->total_ms = 0;
        return 0;
    }
    uint32_t at = meter->count++;
    for (; at > 0 && meter->frames[at - 1] > ms; at--)
        meter->frames[at] = meter->frames[at - 1];
    meter->frames[at] = ms;
    meter->total_ms += ms;
    if (meter->count < FWI_METER_FRAMES &&
        (meter->count < FEWEST_FRAMES || meter->total_ms < MEASURE_MS))
        return 0;
    const double usual = mean_without_hitches(meter);
    meter->count = 0;
    meter->total_ms = 0;
    if (!loading)
        meter->waited_ms = 0;
    return usual;
}
