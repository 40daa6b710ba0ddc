/* The time of day, as both ends advance it and as bytes. */
#ifndef FWI_NET_WIRE_CLOCK_H
#define FWI_NET_WIRE_CLOCK_H

#include <farwood/events.h>

#include "base/maths.h"
#include "codec/bytes.h"

static inline bool fwi_clock_is_valid(const fw_clock *clock)
{
    return clock->hour >= 0 && clock->hour <= 24 &&
           (clock->day_seconds == 0 || (clock->day_seconds >= 1 && clock->day_seconds <= 1e9));
}

/* `seconds` must not be negative. Afterwards the hour is below 24. */
static inline void fwi_clock_advance(fw_clock *clock, double seconds)
{
    const double hours = clock->day_seconds > 0 ? 24 * seconds / clock->day_seconds : 0;
    const double total = clock->hour + hours;
    clock->hour = fmod(total, 24);
    clock->day += (uint32_t)((total - clock->hour) / 24 + 0.5);
}

static inline void fwi_clock_write(const fw_clock *clock, fwi_writer *out)
{
    fwi_put_double(out, clock->hour);
    fwi_put_count(out, clock->day);
    fwi_put_double(out, clock->day_seconds);
}

static inline fw_clock fwi_clock_read(fwi_reader *in)
{
    fw_clock clock = {.hour = fwi_get_double(in)};
    clock.day = (uint32_t)fwi_get_count(in, UINT32_MAX);
    clock.day_seconds = fwi_get_double(in);
    in->failed |= !fwi_clock_is_valid(&clock);
    return clock;
}

#endif
