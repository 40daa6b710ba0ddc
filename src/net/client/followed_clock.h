/* The client's copy of the server's clock. It runs by itself, and jitter never turns it back. */
#ifndef FWI_NET_CLIENT_FOLLOWED_CLOCK_H
#define FWI_NET_CLIENT_FOLLOWED_CLOCK_H

#include "net/wire/clock.h"

/* Start from {0}. */
typedef struct fwi_followed_clock {
    bool is_known;
    fw_clock clock;
    double seconds_behind; /* what it has yet to make up, by running faster or slower */
} fwi_followed_clock;

static inline void fwi_followed_clock_pass_time(fwi_followed_clock *followed, double seconds)
{
    const double extra = fwi_clamp(followed->seconds_behind, -seconds / 2, seconds / 2);
    followed->seconds_behind -= extra;
    fwi_clock_advance(&followed->clock, seconds + extra);
}

/* Applies FWI_ITEM_CLOCK. A difference of over a second is no jitter, so the clock jumps. */
static inline void fwi_followed_clock_read_item(fwi_followed_clock *followed, fwi_reader *in)
{
    const fw_clock sent = fwi_clock_read(in), own = followed->clock;
    if (in->failed)
        return;
    const double days = (double)sent.day - own.day + (sent.hour - own.hour) / 24;
    const double behind = days * sent.day_seconds;
    if (sent.day_seconds > 0 && sent.day_seconds == own.day_seconds && fabs(behind) <= 1)
        followed->seconds_behind = behind;
    else
        *followed = (fwi_followed_clock){.is_known = true, .clock = sent};
}

#endif
