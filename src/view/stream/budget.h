/* Trades detail for memory, without swinging back and forth. */
#ifndef FWI_BUDGET_H
#define FWI_BUDGET_H

#include <stdbool.h>

typedef struct fwi_budget {
    double bytes;
    double detail; /* a factor on how far out each level reaches */
    bool raised;   /* the detail has been raised since the focus last moved */
    bool stuck;    /* a rise did not fit, so no other is tried until the focus moves */
} fwi_budget;

/* `demand` is the bytes that the present detail needs once loaded. True if the detail changed. */
static inline bool fwi_budget_adapt(fwi_budget *budget, double demand, bool idle, bool moved)
{
    const double step = 0.9, least = 1e-6;
    if (moved)
        budget->raised = budget->stuck = false;
    if (demand > 0.95 * budget->bytes && budget->detail > least) {
        budget->detail *= step;
        budget->stuck = budget->raised;
        return true;
    }
    /* Memory goes with the square of the detail, so one step up from here should still fit. */
    if (demand < 0.7 * budget->bytes && budget->detail < 1 && idle && !budget->stuck) {
        budget->detail = budget->detail < 0.99 * step ? budget->detail / step : 1;
        budget->raised = true;
        return true;
    }
    return false;
}

#endif
