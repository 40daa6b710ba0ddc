/*
 * Shares one budget among the searches for paths.
 *
 * Most searches are short, so each starts with a small limit on its work. One that gives up is
 * repeated with larger limits. Those long searches have a queue and a few places of their own, so a
 * goal that cannot be reached holds nobody up.
 */
#ifndef FWI_NET_SERVER_ENTITIES_SEARCHES_H
#define FWI_NET_SERVER_ENTITIES_SEARCHES_H

#include <farwood/paths.h>

#include "net/server/entities/entity.h"
#include "world/ground/preparer.h"

/* Searches that run at once. This bounds their memory. */
enum { FWI_MOST_SEARCHES = 8 };

/* One mover's searches. Start from the first two members. */
typedef struct fwi_seeker {
    const fwi_entity *entity;
    fw_path *path;
    /* Its place in the queue of short searches, and in that of long ones. It may be in both. */
    struct fwi_seeker *previous[2], *next[2];
    bool waits[2];
    bool runs, runs_long;
    uint32_t long_searches; /* that have given up in a row */
    uint64_t rested_tick;   /* before which it gets no more of those */

    fw_vec3 start, goal;    /* of the search that was started last */
    fw_path_status outcome; /* of the one that ended last, at `ended_tick` */
    uint64_t ended_tick;
} fwi_seeker;

/* Start from {0}. */
typedef struct fwi_searches {
    fwi_seeker *first[2], *last[2];
    fwi_seeker *running[FWI_MOST_SEARCHES];
    uint32_t turn;
    fwi_preparer *preparer; /* a search starts once the land at both its ends is ready */
} fwi_searches;

static inline bool fwi_seeker_is_busy(const fwi_seeker *seeker)
{
    return seeker->runs || seeker->waits[0];
}

/* Asks for a short search from where the mover will then be. It replaces a long one that runs. */
void fwi_searches_ask(fwi_searches *searches, fwi_seeker *seeker);

/* After this the seeker may be freed. */
void fwi_searches_cancel(fwi_searches *searches, fwi_seeker *seeker);

void fwi_searches_run(fwi_searches *searches, uint64_t tick, uint32_t budget);

#endif
