/*
 * The height of the water along each channel. It is the lowest that the ground has been on the way
 * there, so it never rises and needs no dyke. It is no lower than the next lake or the sea.
 */
#include "gen/v2/land/solve.h"

#include "base/hash.h"
#include "base/maths.h"
#include "base/memory.h"
#include "gen/v2/land/sampling.h"

enum { PIECES = FWI_SPAN_PIECES };

#define LEAST_DROP 0.004f /* metres in each piece, outside lakes */
#define FALL_SLOPE 5.0f
#define WIDE_PLAIN 40.0f /* metres; the last two reaches of a tributary may lie in it */

/* Each array has an entry for the start of each piece, in the order of the spans. */
typedef struct profile {
    const fwi_solve *solve;
    float *ground, *lakes, *masks;
    float *least; /* the level of the next lake, or a little above the sea */
    float *level;
} profile;

static uint32_t start_of(const fwi_river_reach *reach)
{
    return reach->first_span * PIECES;
}

static uint32_t end_of(const fwi_river_reach *reach)
{
    return (reach->first_span + reach->span_count) * PIECES;
}

static void survey_ground(const profile *p)
{
    const fwi_globe *globe = p->solve->globe;
    const fwi_continent *c = p->solve->continent;
    for (uint32_t first = 0, end = c->span_count * PIECES; first < end; first += FWI_MOST_POINTS) {
        const uint32_t count = fwi_minu(FWI_MOST_POINTS, end - first);
        fwi_points points;
        for (uint32_t i = 0; i < count; i++) {
            const fwi_channel_span *span = &c->spans[(first + i) / PIECES];
            points.x.at[i] = c->west + span->x[i % PIECES];
            points.z.at[i] = c->north + span->z[i % PIECES];
        }
        fwi_points_finish(&points, count);
        FWI_PICK_KERNEL(globe->simd, fwi_continent_uncut)
        (globe, c, &points, &p->ground[first], &p->lakes[first], &p->masks[first]);
    }
}

static void find_least_levels(const profile *p)
{
    const fwi_continent *c = p->solve->continent;
    for (uint32_t i = c->reach_count; i-- > 0;) {
        const fwi_river_reach *reach = &c->reaches[i];
        float least =
            reach->next == FWI_NO_REACH ? 0 : p->least[start_of(&c->reaches[reach->next])];
        for (uint32_t n = end_of(reach); n-- > start_of(reach);) {
            /* An outlet keeps its lake's level until it is well past the rim. */
            if (p->masks[n] > 0.25f)
                least = fwi_maxf(least, p->lakes[n]);
            else if (!reach->in_sea && p->ground[n] > 0)
                least = fwi_maxf(least, 0.05f);
            p->least[n] = least;
        }
    }
}

/* The start of each reach holds the lowest level that has arrived there. */
static void run_downhill(const profile *p)
{
    const fwi_continent *c = p->solve->continent;
    for (uint32_t i = 0; i < c->reach_count; i++)
        p->level[start_of(&c->reaches[i])] = INFINITY;
    for (uint32_t i = 0; i < c->reach_count; i++) {
        const fwi_river_reach *reach = &c->reaches[i];
        const fwi_channel_span *span = &c->spans[reach->first_span];
        const float below = span->freeboard + 0.2f + 4 * span->side * span->side;
        float level = reach->in_sea ? 0 : p->level[start_of(reach)];
        for (uint32_t n = start_of(reach); n < end_of(reach); n++) {
            level = fwi_maxf(fwi_minf(level - LEAST_DROP, p->ground[n] - below), p->least[n]);
            p->level[n] = level;
        }
        if (reach->next != FWI_NO_REACH) {
            /* A river comes down to the sea while it still has banks. */
            if (c->reaches[reach->next].in_sea)
                p->level[end_of(reach) - 1] = p->least[end_of(reach) - 1];
            float *arrived = &p->level[start_of(&c->reaches[reach->next])];
            *arrived = fwi_minf(*arrived, level);
        }
    }
}

/* The index of what follows `n` downstream, or `n` itself at the very end. */
static uint32_t after(const fwi_continent *c, const fwi_river_reach *reach, uint32_t n)
{
    if (n + 1 < end_of(reach))
        return n + 1;
    return reach->next == FWI_NO_REACH ? n : start_of(&c->reaches[reach->next]);
}

static bool is_in_lake(const profile *p, uint32_t n)
{
    return p->masks[n] > FWI_LAKE_EDGE + 0.1f && p->level[n] == p->lakes[n];
}

static void set_levels(const profile *p, const fwi_river_reach *reach)
{
    const fwi_continent *c = p->solve->continent;
    for (uint32_t n = start_of(reach); n < end_of(reach); n++) {
        fwi_channel_span *span = &c->spans[n / PIECES];
        const uint32_t next = after(c, reach, n);
        span->level[n % PIECES] = p->level[n];
        span->level[n % PIECES + 1] = next == n ? 0 : p->level[next];
        const bool is_open = p->level[n] == 0 || (is_in_lake(p, n) && is_in_lake(p, next));
        span->sunk[n % PIECES] = is_open ? FWI_NO_BANKS : 0;
    }
}

/* Keeps a reach no higher than `level` or the valleys that it crosses. Returns its last level. */
static float follow_valleys(const profile *p, const fwi_river_reach *reach, float level,
                            float least)
{
    const fwi_continent *c = p->solve->continent;
    for (uint32_t first = start_of(reach); first < end_of(reach); first += PIECES) {
        const fwi_channel_span *span = &c->spans[first / PIECES];
        float floors[PIECES];
        FWI_PICK_KERNEL(p->solve->globe->simd, fwi_continent_valley)
        (c, span, &p->ground[first], floors);
        for (uint32_t n = first; n < first + PIECES; n++) {
            level = fwi_minf(level, p->level[n]);
            if (floors[n - first] < p->level[n] - 0.01f)
                level = fwi_minf(level, floors[n - first] - 2 * span->freeboard);
            p->level[n] = fwi_maxf(level, fwi_maxf(least, p->least[n]));
        }
    }
    return level;
}

/* A tributary comes down into the valley that the main river has cut, or it would cross on a dyke.
 */
static void lower_tributary(const profile *p, const fwi_river_reach *reach)
{
    const fwi_continent *c = p->solve->continent;
    const fwi_river_reach *below = &c->reaches[reach->next];
    const float confluence = p->level[start_of(below)];
    float level = INFINITY;
    if (reach->source_count > 0 && c->spans[below->first_span].plain > WIDE_PLAIN)
        level = follow_valleys(p, &c->reaches[reach->main_source], level, confluence);
    follow_valleys(p, reach, level, confluence);
}

static bool is_near_reach(const fwi_continent *c, const fwi_river_reach *reach, float x, float z,
                          float within)
{
    for (uint32_t n = start_of(reach); n < end_of(reach); n++) {
        const fwi_channel_span *s = &c->spans[n / PIECES];
        const uint32_t k = n % PIECES;
        const float dx = s->x[k + 1] - s->x[k], dz = s->z[k + 1] - s->z[k];
        const float px = x - s->x[k], pz = z - s->z[k],
                    apart = within + s->half_width * (1 + FWI_MOST_SWELL);
        const float t = fwi_minf(fwi_maxf((px * dx + pz * dz) / (dx * dx + dz * dz), 0), 1);
        if ((px - dx * t) * (px - dx * t) + (pz - dz * t) * (pz - dz * t) < apart * apart)
            return true;
    }
    return false;
}

/* Two reaches have their confluence's level from where their waters may first touch. */
static void pool_with(const profile *p, const fwi_river_reach *reach, const fwi_river_reach *other)
{
    const fwi_continent *c = p->solve->continent;
    const float confluence = p->level[start_of(&c->reaches[reach->next])];
    uint32_t first = end_of(reach) - 1;
    for (uint32_t n = first; n > start_of(reach) && n + 3 > first; n--) {
        const fwi_channel_span *s = &c->spans[n / PIECES];
        if (is_near_reach(c, other, s->x[n % PIECES], s->z[n % PIECES],
                          s->half_width * (1 + FWI_MOST_SWELL) + 8))
            first = n - 1;
    }
    for (uint32_t n = first; n < end_of(reach); n++)
        p->level[n] = fwi_maxf(confluence, p->least[n]);
}

/* It goes upstream, because a pool may reach the confluence above it. */
static void pool_confluences(const profile *p)
{
    const fwi_solve *s = p->solve;
    const fwi_continent *c = s->continent;
    const fwi_neighbours around = fwi_neighbours_of(s->side);
    for (uint32_t i = c->reach_count; i-- > 0;) {
        const fwi_river_reach *reach = &c->reaches[i];
        const bool joins = reach->next != FWI_NO_REACH && c->reaches[reach->next].source_count > 1;
        for (int k = 0; joins && k < 8; k++) {
            const uint32_t meeting = s->receivers[reach->node], n = meeting + around.steps[k];
            if (n != reach->node && s->receivers[n] == meeting && fwi_is_river(s, n))
                pool_with(p, reach, &c->reaches[s->reach_of[n]]);
        }
        /* A tributary may also touch the first piece below its confluence. */
        const uint32_t start = start_of(reach);
        if (reach->source_count > 1)
            p->level[start] = fwi_maxf(p->level[start + 1], p->least[start]);
    }
}

/* Where a piece drops far more than the next one, its lower end moves up to make a fall. */
static void make_falls(fwi_channel_span *span, uint64_t dice)
{
    for (int k = 0; k + 1 < PIECES; k++) {
        const float drop = span->level[k] - span->level[k + 1];
        const float next_drop = span->level[k + 1] - span->level[k + 2];
        if (drop < 5 || (drop < 3 * next_drop && (dice >> (4 * k) & 15) != 0))
            continue;
        const float dx = span->x[k + 1] - span->x[k], dz = span->z[k + 1] - span->z[k];
        const float share = fwi_maxf(drop / FALL_SLOPE, 2.5f) / sqrtf(dx * dx + dz * dz);
        if (share > 0.8f)
            continue;
        span->x[k + 1] = span->x[k] + dx * share;
        span->z[k + 1] = span->z[k] + dz * share;
        k++;
    }
}

bool fwi_solve_levels(fwi_solve *s)
{
    const fwi_continent *c = s->continent;
    const size_t count = (size_t)c->span_count * PIECES;
    float *block = fwi_alloc(&s->globe->allocator, 5 * count * sizeof *block);
    if (!block)
        return false;
    const profile p = {
        s, block, block + count, block + 2 * count, block + 3 * count, block + 4 * count};
    survey_ground(&p);
    find_least_levels(&p);
    run_downhill(&p);
    for (uint32_t i = 0; i < c->reach_count; i++)
        set_levels(&p, &c->reaches[i]);
    for (uint32_t i = 0; i < c->reach_count; i++) {
        const fwi_river_reach *reach = &c->reaches[i];
        if (reach->next != FWI_NO_REACH && c->reaches[reach->next].main_source != i)
            lower_tributary(&p, reach);
    }
    pool_confluences(&p);
    for (uint32_t i = 0; i < c->reach_count; i++)
        set_levels(&p, &c->reaches[i]);
    const uint64_t seed = fwi_hash(c->plate.seed, FWI_PLATE_FALLS);
    for (uint32_t i = 0; i < c->span_count; i++)
        make_falls(&c->spans[i], fwi_hash(seed, i));
    fwi_free(s->globe->allocator, block);
    return true;
}
