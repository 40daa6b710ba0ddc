/*
 * The chunks that have marks, and the order in which they get their turns.
 *
 * Each chunk has a cause: the latest edit that led to its marks. The causes take turns, and within
 * a cause the chunk that has waited longest goes first. So a bucket flows at its usual speed while
 * a flood elsewhere takes all the rest of the budget.
 */
#ifndef FWI_SCHEDULE_H
#define FWI_SCHEDULE_H

#include "world/edits/record_map.h"

typedef struct fwi_turn {
    fwi_record_key chunk;
    uint32_t cause;
    uint32_t rank; /* within its cause */
} fwi_turn;

/* Starts zeroed, except for `allocator`. */
typedef struct fwi_schedule {
    const fw_allocator *allocator;
    fwi_record_map chunks;
    fwi_buffer queue; /* a turn for each chunk, with the longest wait first */
    fwi_buffer plan;
} fwi_schedule;

static inline size_t fwi_schedule_count(const fwi_schedule *schedule)
{
    return schedule->chunks.count;
}

/* Empties it, and frees all its memory. */
void fwi_schedule_clear(fwi_schedule *schedule);

/* Adds a chunk, or keeps it for another turn and raises its cause. False when out of memory. */
bool fwi_schedule_add(fwi_schedule *schedule, fwi_record_key chunk, uint32_t cause);

/* Gives a turn for each chunk, in the order for one step. NULL when out of memory. */
const fwi_turn *fwi_schedule_plan(fwi_schedule *schedule);

/*
 * Ends a step that took the first turns of its plan. Those chunks go to the back of the queue if
 * they have been added since, and otherwise leave it.
 */
void fwi_schedule_finish(fwi_schedule *schedule, size_t taken);

#endif
