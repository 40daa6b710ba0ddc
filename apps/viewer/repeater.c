#include "viewer/repeater.h"

#include <math.h>

#define FIRST_WAIT 0.3 /* seconds; longer than a slow click */

void repeater_start(repeater *r, press pressed)
{
    *r = (repeater){true, true, pressed, FIRST_WAIT};
    r->pressed.repeated = true;
}

void repeater_stop(repeater *r)
{
    r->is_active = false;
}

bool repeater_step(repeater *r, const input *in, double seconds, double interval)
{
    r->is_active = r->is_active && input_is_held(in, r->pressed.action);
    r->wait -= r->is_new ? 0 : seconds;
    r->is_new = false;
    if (!r->is_active || r->wait > 0)
        return false;
    r->wait = fmax(r->wait + interval, 0);
    return true;
}
