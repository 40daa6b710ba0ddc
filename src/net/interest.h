/* Keeps each client supplied with the records in its scope, and with every change to them. */
#ifndef FWI_INTEREST_H
#define FWI_INTEREST_H

#include <farwood/server.h>

#include "net/held_records.h"
#include "net/record_queue.h"
#include "net/scope.h"

/* A sweep walks through a client's records, nearest first. It sends and forgets as it goes. */
typedef struct fwi_sweep {
    fwi_record_queue queue; /* empty once the sweep is over */
    uint64_t bytes;         /* that the client needs for the records so far */
    size_t records;
    bool has_sent;
} fwi_sweep;

typedef struct fwi_interest {
    fwi_held_records held;
    uint64_t view_budget; /* bytes of the client's memory, beyond which views get no more */
    fwi_sweep sweep;
    bool needs_sweep;         /* a new one, after or in place of the one under way */
    bool started;             /* the client was told that it has the nearest records */
    uint64_t asked, answered; /* revisions of the client's areas */

    fwi_writer items; /* of records, for the next update */
    fwi_record_key last_key;
    fwi_scope scope;
} fwi_interest;

void fwi_interest_init(fwi_interest *interest, const fw_allocator *allocator);
void fwi_interest_destroy(fwi_interest *interest);

/* Reads the radius and the memory that a client gives on joining. */
void fwi_interest_read_limits(fwi_interest *interest, const fw_world *world, fwi_reader *in);
void fwi_interest_read_areas(fwi_interest *interest, fwi_reader *in);

/* Has the client forget all that it holds, and sends its scope afresh. */
void fwi_interest_start_over(fwi_interest *interest, const fw_world *world);

void fwi_interest_tick(fw_server *server);

#endif
