#include "net/client/rejoin.h"

#include "base/error.h"

#define PAUSE_SECONDS 0.25 /* before each attempt */

void fwi_rejoin_begin(fwi_rejoin *rejoin, fw_result result, const char *why)
{
    rejoin->waited = 0;
    if (rejoin->active)
        return;
    rejoin->active = true;
    rejoin->result = FWI_FAIL(&rejoin->cause, result, "%s", why);
    rejoin->seconds = 0;
}

fwi_rejoin_action fwi_rejoin_update(fwi_rejoin *rejoin, double seconds, bool attempting,
                                    double limit_seconds)
{
    if (!rejoin->active)
        return FWI_REJOIN_WAIT;
    rejoin->seconds += seconds;
    rejoin->waited += seconds;
    if (attempting)
        return FWI_REJOIN_WAIT;
    if (rejoin->seconds > limit_seconds)
        return FWI_REJOIN_GIVE_UP;
    if (rejoin->waited < PAUSE_SECONDS)
        return FWI_REJOIN_WAIT;
    rejoin->waited = 0;
    return FWI_REJOIN_CONNECT;
}

void fwi_rejoin_end(fwi_rejoin *rejoin, bool succeeded)
{
    rejoin->successes += rejoin->active && succeeded;
    rejoin->active = false;
}
