#include "sim/schedule.h"

#include "base/maths.h"

/* Causes that share a count only share their turns. All later ranks count as the last. */
enum { CAUSE_COUNTS = 256, RANKS = 256 };

typedef struct entry {
    fwi_record_key chunk;
    uint32_t cause;
    bool was_added, was_taken; /* since the last plan */
} entry;

static entry *find(const fwi_schedule *schedule, fwi_record_key chunk)
{
    return fwi_map_find(&schedule->chunks, sizeof(entry), chunk);
}

void fwi_schedule_clear(fwi_schedule *schedule)
{
    fwi_free(*schedule->allocator, schedule->chunks.entries);
    fwi_free(*schedule->allocator, schedule->queue.data);
    fwi_free(*schedule->allocator, schedule->plan.data);
    *schedule = (fwi_schedule){.allocator = schedule->allocator};
}

bool fwi_schedule_add(fwi_schedule *schedule, fwi_record_key chunk, uint32_t cause)
{
    const size_t count = fwi_schedule_count(schedule);
    if (!fwi_reserve(schedule->allocator, &schedule->queue, (count + 1) * sizeof(fwi_turn)))
        return false;
    entry *e = fwi_map_put(&schedule->chunks, sizeof *e, chunk, schedule->allocator);
    if (!e)
        return false;
    ((fwi_turn *)schedule->queue.data)[count].chunk = chunk; /* it counts only if it is new */
    e->cause = fwi_maxu(e->cause, cause);
    e->was_added = true;
    return true;
}

/* A stable counting sort by rank. */
const fwi_turn *fwi_schedule_plan(fwi_schedule *schedule)
{
    const size_t count = fwi_schedule_count(schedule);
    if (!fwi_reserve(schedule->allocator, &schedule->plan, (count + 1) * sizeof(fwi_turn)))
        return NULL;
    fwi_turn *queue = schedule->queue.data, *plan = schedule->plan.data;
    uint32_t of_cause[CAUSE_COUNTS] = {0}, starts[RANKS + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        entry *e = find(schedule, queue[i].chunk);
        e->was_added = e->was_taken = false;
        queue[i].cause = e->cause;
        queue[i].rank = fwi_minu(of_cause[e->cause % CAUSE_COUNTS]++, RANKS - 1);
        starts[queue[i].rank + 1]++;
    }
    for (size_t rank = 1; rank < RANKS; rank++)
        starts[rank] += starts[rank - 1];
    for (size_t i = 0; i < count; i++)
        plan[starts[queue[i].rank]++] = queue[i];
    return plan;
}

void fwi_schedule_finish(fwi_schedule *schedule, size_t taken)
{
    fwi_turn *queue = schedule->queue.data;
    const fwi_turn *plan = schedule->plan.data;
    for (size_t i = 0; i < taken; i++)
        find(schedule, plan[i].chunk)->was_taken = true;
    size_t count = 0;
    for (size_t i = 0; i < fwi_schedule_count(schedule); i++)
        if (!find(schedule, queue[i].chunk)->was_taken)
            queue[count++] = queue[i];
    for (size_t i = 0; i < taken; i++) {
        const entry *e = find(schedule, plan[i].chunk);
        if (e->was_added)
            queue[count++] = plan[i];
        else
            fwi_map_remove(&schedule->chunks, sizeof *e, e);
    }
}
