/* When a client that has lost its server tries again, and when it gives up. */
#ifndef FWI_NET_CLIENT_REJOIN_H
#define FWI_NET_CLIENT_REJOIN_H

#include <farwood/base.h>

/* Start from {0}. */
typedef struct fwi_rejoin {
    bool active;
    fw_result result; /* with `cause`: the first interruption, which giving up reports */
    fw_error cause;
    double seconds, waited; /* since that interruption, and since the last attempt */
    uint64_t successes;
} fwi_rejoin;

typedef enum fwi_rejoin_action {
    FWI_REJOIN_WAIT,
    FWI_REJOIN_CONNECT,
    FWI_REJOIN_GIVE_UP
} fwi_rejoin_action;

/* Call it when the connection is lost, and when an attempt fails. */
void fwi_rejoin_begin(fwi_rejoin *rejoin, fw_result result, const char *why);

/* An attempt that is under way may finish, even after `limit_seconds`. */
fwi_rejoin_action fwi_rejoin_update(fwi_rejoin *rejoin, double seconds, bool attempting,
                                    double limit_seconds);

/* Does nothing unless it is active. */
void fwi_rejoin_end(fwi_rejoin *rejoin, bool succeeded);

#endif
