/* Playing on a server. */
#ifndef VISIT_H
#define VISIT_H

#include "common/remote.h"
#include "viewer/figures.h"

typedef struct visit {
    remote remote; /* it has no client if the world is this machine's own */
    const char *address;
    bool lost;
    fw_error error;
    uint64_t refusals;    /* that were shown */
    uint32_t most_others; /* that were ever in sight */
    double seconds;
} visit;

/* Returns once it plays. Close its `remote` even if this fails. */
bool visit_open(visit *v, const arguments *args, fw_view_desc *out_view, fw_error *error);

const fw_player *visit_self(const visit *v);

/* False, with the reason, if the server has just refused an edit. */
bool visit_step(visit *v, const fw_client_input *input, double seconds, fw_error *error);

/* Fills in up to `capacity`, and returns how many. */
size_t visit_figures(const visit *v, figure *out, size_t capacity);

#endif
