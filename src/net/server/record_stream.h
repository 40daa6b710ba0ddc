/*
 * Keeps one client supplied with the records in its area of interest, and with every change to
 * them.
 */
#ifndef FWI_NET_SERVER_RECORD_STREAM_H
#define FWI_NET_SERVER_RECORD_STREAM_H

#include "net/server/held_records.h"
#include "net/server/interest.h"
#include "net/server/record_queue.h"
#include "net/server/update_queue.h"

/*
 * A sweep walks the octrees of records from the top, nearest first. It sends the records that the
 * client lacks, and has the client forget those that it no longer needs.
 */
typedef struct fwi_sweep {
    fwi_record_queue queue; /* empty once the sweep is over */
    uint64_t bytes;         /* of the client's memory, for the records visited so far */
    size_t records;
    bool has_sent;
} fwi_sweep;

typedef struct fwi_record_stream {
    const fwi_peer *peer;
    fwi_update_queue *updates;
    fwi_held_records held;
    uint64_t view_budget; /* bytes of the client's memory, beyond which views get no more */
    fwi_sweep sweep;
    bool needs_sweep;           /* a new sweep, after or in place of the one under way */
    bool started;               /* the client was told that it has the nearest records */
    uint64_t requested, served; /* revisions of the client's areas */
    fwi_interest interest;
} fwi_record_stream;

/* The work that the sweeps of all clients have done in one tick. Start from {0}. */
typedef struct fwi_sweep_budget {
    uint32_t visits, records;
    size_t bytes;
} fwi_sweep_budget;

bool fwi_sweep_budget_is_spent(const fwi_sweep_budget *budget);

/* `peer` and `updates` must outlive it. */
void fwi_record_stream_init(fwi_record_stream *stream, const fwi_peer *peer,
                            fwi_update_queue *updates, const fw_allocator *allocator);
void fwi_record_stream_destroy(fwi_record_stream *stream);

/* Reads the radius and the memory limit from a join message. */
void fwi_record_stream_read_limits(fwi_record_stream *stream, const fw_world *world,
                                   fwi_reader *in);
void fwi_record_stream_read_areas(fwi_record_stream *stream, fwi_reader *in);

/* Has the client forget all its records, and starts to send them again. */
void fwi_record_stream_reset(fwi_record_stream *stream, const fw_world *world);

/* Moves the area of interest with the player, and starts a sweep if one is needed. */
void fwi_record_stream_follow(fwi_record_stream *stream, const fw_world *world, fw_vec3 player);

/* Passes on a changed record. `difference` is NULL if its entries are as they were. */
void fwi_record_stream_change(fwi_record_stream *stream, const fw_world *world,
                              const fwi_record *now, const fwi_writer *difference);

/*
 * Continues the sweep until it ends, the budget is spent or the send window is nearly full. The
 * world's records must not change between the tick's last change, above, and this.
 */
void fwi_record_stream_sweep(fwi_record_stream *stream, const fw_world *world,
                             fwi_sweep_budget *budget);

#endif
