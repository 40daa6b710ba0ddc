#include "world/ground/preparer.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/thread.h"
#include "world/world.h"

#include <stdatomic.h>

/*
 * Places are grouped into squares. What lies ahead of a square takes in all that its neighbours
 * need, so whoever walks on into one of them finds it ready.
 */
#define ASKED_SIDE 4096.0
#define NEEDED_REACH (ASKED_SIDE / 2 + 2048)
#define AHEAD_REACH (NEEDED_REACH + ASKED_SIDE)

enum { ASKED_BUCKETS = 256, UPDATES_UNTIL_FORGOTTEN = 150, UPDATES_UNTIL_RETRY = 60 };

typedef struct asked_square {
    struct asked_square *next; /* in its bucket */
    int64_t x, z;
    uint64_t first_asked, last_asked; /* numbers of updates */
    bool is_ready, is_ready_ahead;
    fwi_land_hold hold;
} asked_square;

struct fwi_preparer {
    const fw_world *world;
    uint64_t updates, retry_at;
    asked_square *buckets[ASKED_BUCKETS];

    /* The thread does one region and ends, so it shares nothing else, and needs no lock. */
    fwi_thread thread;
    fw_region region;
    bool is_running, failed;
    atomic_bool is_done;
};

static fw_region around_square(const asked_square *square, double reach)
{
    return fwi_square_around((fw_vec3){((double)square->x + 0.5) * ASKED_SIDE, 0,
                                       ((double)square->z + 0.5) * ASKED_SIDE},
                             reach);
}

fw_result fwi_preparer_create(const fw_world *world, fwi_preparer **out_preparer, fw_error *error)
{
    *out_preparer = NULL;
    if (!world->generator->ops->prepare)
        return FW_OK;
    *out_preparer = fwi_alloc_zeroed(&world->desc->allocator, sizeof **out_preparer);
    if (!*out_preparer)
        return FWI_NO_MEMORY(error, "preparing the land");
    (*out_preparer)->world = world;
    return FW_OK;
}

static void forget_square(const fwi_preparer *p, asked_square **link)
{
    asked_square *square = *link;
    *link = square->next;
    fwi_land_set_hold(p->world, &square->hold, NULL);
    fwi_free(p->world->desc->allocator, square);
}

void fwi_preparer_destroy(fwi_preparer *p)
{
    if (!p)
        return;
    if (p->is_running)
        fwi_thread_join(p->thread);
    for (size_t i = 0; i < ASKED_BUCKETS; i++)
        while (p->buckets[i])
            forget_square(p, &p->buckets[i]);
    fwi_free(p->world->desc->allocator, p);
}

bool fwi_preparer_ask(fwi_preparer *p, fw_vec3 place)
{
    const int64_t x = fwi_floor(place.x / ASKED_SIDE), z = fwi_floor(place.z / ASKED_SIDE);
    asked_square **link = &p->buckets[fwi_hash_cell(0, x, z) % ASKED_BUCKETS];
    while (*link && ((*link)->x != x || (*link)->z != z))
        link = &(*link)->next;
    if (!*link) {
        const asked_square fresh = {.x = x, .z = z, .first_asked = p->updates};
        *link = fwi_alloc(&p->world->desc->allocator, sizeof fresh);
        if (!*link)
            return fwi_land_is_ready(p->world, around_square(&fresh, NEEDED_REACH));
        **link = fresh;
        const fw_region held = around_square(&fresh, AHEAD_REACH);
        fwi_land_set_hold(p->world, &(*link)->hold, &held);
    } else if ((*link)->last_asked == p->updates) {
        return (*link)->is_ready;
    }
    asked_square *square = *link;
    square->last_asked = p->updates;
    square->is_ready =
        square->is_ready || fwi_land_is_ready(p->world, around_square(square, NEEDED_REACH));
    return square->is_ready;
}

static void *prepare_in_background(void *user)
{
    fwi_preparer *p = user;
    fwi_thread_set_background();
    p->failed = !fwi_land_prepare(p->world, p->region);
    atomic_store(&p->is_done, true);
    return NULL;
}

static void report_failed_solve(fwi_preparer *p)
{
    fw_error warning;
    fwi_explain(&warning, "out of memory for the continent at %.0f, %.0f; whoever is on it waits",
                (p->region.x0 + p->region.x1) / 2, (p->region.z0 + p->region.z1) / 2);
    fwi_warn(&p->world->desc->logger, &warning);
    p->retry_at = p->updates + UPDATES_UNTIL_RETRY;
}

/* A square in which somebody waits goes before one that only looks ahead, and then the older. */
static bool is_more_urgent(const asked_square *a, const asked_square *b)
{
    return a->is_ready != b->is_ready ? b->is_ready : a->first_asked < b->first_asked;
}

/* Also forgets the squares that are out of use. NULL if all is ready. */
static const asked_square *find_unprepared(fwi_preparer *p)
{
    const asked_square *chosen = NULL;
    for (size_t i = 0; i < ASKED_BUCKETS; i++) {
        for (asked_square **link = &p->buckets[i]; *link;) {
            asked_square *square = *link;
            if (p->updates > square->last_asked + UPDATES_UNTIL_FORGOTTEN) {
                forget_square(p, link);
                continue;
            }
            link = &square->next;
            if (square->is_ready_ahead)
                continue;
            square->is_ready_ahead =
                fwi_land_is_ready(p->world, around_square(square, AHEAD_REACH));
            square->is_ready = square->is_ready || square->is_ready_ahead ||
                               fwi_land_is_ready(p->world, around_square(square, NEEDED_REACH));
            if (!square->is_ready_ahead && (!chosen || is_more_urgent(square, chosen)))
                chosen = square;
        }
    }
    return chosen;
}

void fwi_preparer_update(fwi_preparer *p)
{
    if (!p)
        return;
    p->updates++;
    if (p->is_running) {
        if (!atomic_load(&p->is_done))
            return;
        fwi_thread_join(p->thread);
        p->is_running = false;
        if (p->failed)
            report_failed_solve(p);
    }
    const asked_square *square = find_unprepared(p);
    if (!square || p->updates < p->retry_at)
        return;
    p->region = around_square(square, square->is_ready ? AHEAD_REACH : NEEDED_REACH);
    atomic_store(&p->is_done, false);
    p->is_running = fwi_thread_start(&p->thread, prepare_in_background, p);
    /* Without a thread, a stall is better than a wait that never ends. */
    if (!p->is_running && !fwi_land_prepare(p->world, p->region))
        report_failed_solve(p);
}
