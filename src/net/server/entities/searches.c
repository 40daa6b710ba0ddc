#include "net/server/entities/searches.h"

#define SHORT_WORK 10000u /* each long search in a row has eight times as much as the last */

enum {
    MOST_LONG_SEARCHES = 2, /* in a row */
    REST_TICKS = 30 * FW_TICK_RATE,
    LONG_PLACES = 2,
    SEARCH_MB = 32,
    LEAST_SLICE = 50
};

static void join_queue(fwi_searches *searches, fwi_seeker *seeker, bool is_long)
{
    if (seeker->waits[is_long])
        return;
    fwi_seeker *last = searches->last[is_long];
    seeker->waits[is_long] = true;
    seeker->previous[is_long] = last;
    seeker->next[is_long] = NULL;
    *(last ? &last->next[is_long] : &searches->first[is_long]) = seeker;
    searches->last[is_long] = seeker;
}

static void leave_queue(fwi_searches *searches, fwi_seeker *seeker, bool is_long)
{
    if (!seeker->waits[is_long])
        return;
    fwi_seeker *previous = seeker->previous[is_long], *next = seeker->next[is_long];
    *(previous ? &previous->next[is_long] : &searches->first[is_long]) = next;
    *(next ? &next->previous[is_long] : &searches->last[is_long]) = previous;
    seeker->waits[is_long] = false;
}

static void leave_place(fwi_searches *searches, fwi_seeker *seeker)
{
    for (size_t i = 0; i < FWI_MOST_SEARCHES; i++)
        if (searches->running[i] == seeker)
            searches->running[i] = NULL;
    seeker->runs = seeker->runs_long = false;
}

void fwi_searches_ask(fwi_searches *searches, fwi_seeker *seeker)
{
    if (seeker->runs_long)
        leave_place(searches, seeker);
    if (!seeker->runs)
        join_queue(searches, seeker, false);
}

void fwi_searches_cancel(fwi_searches *searches, fwi_seeker *seeker)
{
    leave_queue(searches, seeker, false);
    leave_queue(searches, seeker, true);
    leave_place(searches, seeker);
}

static void end_search(fwi_searches *searches, fwi_seeker *seeker, fw_path_status outcome,
                       uint64_t tick)
{
    seeker->long_searches =
        outcome == FW_PATH_GAVE_UP ? seeker->long_searches + seeker->runs_long : 0;
    if (seeker->long_searches == MOST_LONG_SEARCHES) {
        seeker->long_searches = 0;
        seeker->rested_tick = tick + REST_TICKS;
    }
    leave_place(searches, seeker);
    seeker->outcome = outcome;
    seeker->ended_tick = tick;
    if (outcome == FW_PATH_GAVE_UP && tick >= seeker->rested_tick)
        join_queue(searches, seeker, true);
    else
        leave_queue(searches, seeker, true);
}

static bool may_start(const fwi_searches *searches, const fwi_seeker *seeker, bool is_long)
{
    return !(is_long && fwi_seeker_is_busy(seeker)) && /* its short search may be enough */
           fwi_is_prepared(searches->preparer, seeker->entity->state.position) &&
           fwi_is_prepared(searches->preparer, seeker->entity->goal);
}

/* Gives a free place to the seeker that has waited longest. */
static void start_search(fwi_searches *searches, size_t place, uint64_t tick)
{
    const bool is_long = place < LONG_PLACES;
    fwi_seeker *seeker = searches->first[is_long];
    while (seeker && !may_start(searches, seeker, is_long))
        seeker = seeker->next[is_long];
    if (!seeker)
        return;
    leave_queue(searches, seeker, is_long);
    searches->running[place] = seeker;
    seeker->runs = true;
    seeker->runs_long = is_long;
    seeker->start = seeker->entity->state.position;
    seeker->goal = seeker->entity->goal;
    const fw_path_desc desc = {.mover = seeker->entity->gait,
                               .start = seeker->start,
                               .goal = seeker->goal,
                               .max_work = SHORT_WORK
                                           << (is_long ? 3 + 3 * seeker->long_searches : 0),
                               .memory_mb = SEARCH_MB};
    if (fw_path_start(seeker->path, &desc, NULL) != FW_OK)
        end_search(searches, seeker, FW_PATH_NO_WAY, tick);
}

void fwi_searches_run(fwi_searches *searches, uint64_t tick, uint32_t budget)
{
    const uint32_t slice = fwi_maxu(budget / FWI_MOST_SEARCHES, LEAST_SLICE);
    for (uint32_t idle = 0; budget > 0 && idle < FWI_MOST_SEARCHES;) {
        const size_t place = searches->turn++ % FWI_MOST_SEARCHES;
        if (!searches->running[place])
            start_search(searches, place, tick);
        fwi_seeker *seeker = searches->running[place];
        idle = seeker ? 0 : idle + 1;
        if (!seeker)
            continue;
        const uint32_t granted = fwi_minu(slice, budget);
        uint32_t left = granted;
        const bool failed = fw_path_search(seeker->path, &left, NULL) != FW_OK;
        budget -= fwi_maxu(granted - left, 1);
        const fw_path_status status = failed ? FW_PATH_NO_WAY : fw_path_state(seeker->path);
        if (status != FW_PATH_SEARCHING)
            end_search(searches, seeker, status, tick);
    }
}
