/* Playing on a server. */
#ifndef VISIT_H
#define VISIT_H

#include "common/remote.h"
#include "viewer/figures.h"

typedef struct visit {
    remote remote; /* it has no client if the world is this machine's own */
    const char *address;
    int name_locks; /* a descriptor, or 0 for none */
    bool lost;      /* it is not connected now, for the reason in `error` */
    fw_error error;
    uint64_t refusals;    /* that were shown */
    uint32_t most_others; /* that were ever in sight */
    double seconds;
} visit;

/* Returns once it plays. Close it even if this fails. */
bool visit_open(visit *v, const arguments *args, fw_view_desc *out_view, fw_error *error);
void visit_close(visit *v);

const fw_player *visit_self(const visit *v);

/* False, with the reason, if the server has just refused an edit. */
bool visit_step(visit *v, const fw_client_input *input, double seconds, fw_error *error);

/* False, with a line for the player, while edits are not reaching the server's disk. */
bool visit_is_well(const visit *v, fw_error *warning);

/* A line on where the player is, and as whom. */
void visit_describe(const visit *v, char *out, size_t capacity);

/* Fills in up to `capacity`, and returns how many. */
size_t visit_figures(const visit *v, figure *out, size_t capacity);

#endif
