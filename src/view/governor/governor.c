/*
 * Under vsync a frame never looks faster than the display, and a useful cut may not show until
 * several add up to a whole refresh. So nothing here predicts a cost. Slow frames get more and more
 * cuts, until the target is met or none is left. Then each is given back on trial, and made again
 * only if it is missed. Headroom is found by the same trial, at growing intervals.
 */
#include <farwood/governor.h>

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "view/governor/frame_meter.h"

#define DETAIL_STEP 0.8

/* Factors on frame times. The gap between the first two keeps the dials from swinging. */
#define MET 1.05
#define SLOW 1.15
#define CUT_IS_MISSED 1.1   /* short of the target, a smaller gain is not worth a step */
#define CUTS_ARE_MISSED 1.2 /* nor is this worth several */
#define HEAVIER 1.3
#define LIGHTER 0.7

#define SHORTEST_REST_MS 15e3
#define LONGEST_REST_MS 120e3

typedef struct dials {
    uint8_t steps[FW_MAX_DIALS];
} dials;

struct fw_governor {
    fw_allocator allocator;
    double target_ms;
    struct {
        uint8_t dial, step; /* it is in force while the dial has more steps than this */
    } cuts[FW_MAX_CUTS];
    uint32_t cut_count;

    fwi_frame_meter meter;
    fw_governor_state state;
    dials now;
    double clock_ms, measured_ms;

    /* While steady or short. */
    double settled_at, settled_ms;
    double rest_ms;     /* until the next trial */
    double heavy_at;    /* when frames were last not clearly lighter than `settled_ms` */
    double restored_at; /* when a trial last found headroom; 0 if none has */
    bool was_slow;      /* in the measurement before */

    /* While cutting or restoring. */
    dials before; /* restoring stops here, since this is known to be slow */
    double before_ms;
    uint32_t stride;         /* how many cuts were last made at once */
    double best_ms, last_ms; /* at the start of restoring, and before this trial */
    uint32_t tried;          /* the dial on trial */
    uint32_t refused;        /* a bit for each dial whose step was missed */
    bool probing;            /* for headroom, and none has been found yet */
};

static fw_result check(const fw_governor_desc *desc, fw_error *error)
{
    if (!fwi_allocator_is_valid(&desc->allocator))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "an allocator needs both its functions");
    if (!(desc->target_ms >= 0 && desc->target_ms <= 1000))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "target_ms must be from 0 to 1000");
    if (desc->cut_count > FW_MAX_CUTS)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "there are %u cuts; the limit is %d",
                        desc->cut_count, FW_MAX_CUTS);
    if (desc->cut_count && !desc->cuts)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "the cuts are NULL");
    for (uint32_t i = 0; i < desc->cut_count; i++)
        if (desc->cuts[i] >= FW_MAX_DIALS)
            return FWI_FAIL(error, FW_ERROR_LIMIT, "cut %u turns dial %d; the last dial is %d", i,
                            desc->cuts[i], FW_MAX_DIALS - 1);
    return FW_OK;
}

fw_result fw_governor_create(const fw_governor_desc *desc, fw_governor **out_governor,
                             fw_error *error)
{
    *out_governor = NULL;
    const fw_governor_desc d = desc ? *desc : (fw_governor_desc){0};
    const fw_result result = check(&d, error);
    if (result != FW_OK)
        return result;
    fw_governor *g = fwi_alloc(&d.allocator, sizeof *g);
    if (!g)
        return FWI_NO_MEMORY(error, "the governor");
    *g = (fw_governor){.allocator = d.allocator,
                       .target_ms = d.target_ms > 0 ? d.target_ms : 1000.0 / 60,
                       .cut_count = d.cut_count ? d.cut_count : 5,
                       .rest_ms = SHORTEST_REST_MS};
    dials counts = {0};
    for (uint32_t i = 0; i < g->cut_count; i++) {
        g->cuts[i].dial = d.cut_count ? d.cuts[i] : FW_DIAL_DETAIL;
        g->cuts[i].step = counts.steps[g->cuts[i].dial]++;
    }
    *out_governor = g;
    return FW_OK;
}

void fw_governor_destroy(fw_governor *governor)
{
    if (governor)
        fwi_free(governor->allocator, governor);
}

static bool meets_target(const fw_governor *g, double ms)
{
    return ms <= MET * g->target_ms;
}

static void rest_longer(fw_governor *g)
{
    g->rest_ms = fwi_min(2 * g->rest_ms, LONGEST_REST_MS);
}

static void settle(fw_governor *g, double ms)
{
    g->state = ms <= SLOW * g->target_ms ? FW_GOVERNOR_STEADY : FW_GOVERNOR_SHORT;
    g->settled_at = g->heavy_at = g->clock_ms;
    g->settled_ms = ms;
    g->was_slow = false;
}

/* Gives back the last cut that may be tried. False if there is none. */
static bool try_restoring(fw_governor *g)
{
    for (uint32_t i = g->cut_count; i-- > 0;) {
        const uint32_t dial = g->cuts[i].dial, step = g->cuts[i].step;
        if (g->now.steps[dial] == step + 1 && step >= g->before.steps[dial] &&
            !(g->refused >> dial & 1)) {
            g->state = FW_GOVERNOR_RESTORING;
            g->tried = dial;
            g->now.steps[dial]--;
            return true;
        }
    }
    return false;
}

static void judge_trial(fw_governor *g, double ms)
{
    const bool no_slower = !meets_target(g, g->best_ms) && ms <= CUT_IS_MISSED * g->last_ms &&
                           ms <= CUTS_ARE_MISSED * g->best_ms;
    if (meets_target(g, ms) || no_slower) {
        g->last_ms = ms;
        if (g->probing) { /* the scene has become lighter, so every dial gets another trial */
            g->probing = false;
            g->refused = 0;
            g->restored_at = g->clock_ms;
        }
    } else {
        g->now.steps[g->tried]++;
        g->refused |= 1u << g->tried;
    }
    if (g->probing)
        rest_longer(g);
    if (g->probing || !try_restoring(g))
        settle(g, g->last_ms);
}

/* Makes the first `stride` cuts that are not in force. False if all are. */
static bool cut(fw_governor *g)
{
    uint32_t made = 0;
    for (uint32_t i = 0; i < g->cut_count && made < g->stride; i++) {
        if (g->now.steps[g->cuts[i].dial] == g->cuts[i].step) {
            g->now.steps[g->cuts[i].dial]++;
            made++;
        }
    }
    return made > 0;
}

static void judge_cuts(fw_governor *g, double ms)
{
    const bool met = meets_target(g, ms), single = g->stride == 1;
    g->stride *= 2;
    if (!met && cut(g))
        return;
    g->best_ms = g->last_ms = ms;
    g->refused = 0;
    g->probing = false;
    if (!met && CUTS_ARE_MISSED * ms > g->before_ms) {
        g->now = g->before;
        settle(g, g->before_ms);
        rest_longer(g);
    } else if (single || !try_restoring(g)) {
        settle(g, ms);
    }
}

static void start_cutting(fw_governor *g, double ms)
{
    /* Headroom that is soon gone again is looked for less often. */
    if (g->restored_at > 0 && g->clock_ms - g->restored_at < LONGEST_REST_MS)
        rest_longer(g);
    else if (g->state == FW_GOVERNOR_STEADY)
        g->rest_ms = SHORTEST_REST_MS;
    g->before = g->now;
    g->before_ms = ms;
    g->stride = ms > 4 * g->target_ms ? 4 : ms > 2.2 * g->target_ms ? 2 : 1;
    if (cut(g))
        g->state = FW_GOVERNOR_CUTTING;
    else
        settle(g, ms);
}

/* A probe that fails costs one trial, so the dials take turns. */
static void start_probing(fw_governor *g, double ms)
{
    g->before = (dials){0};
    g->best_ms = g->last_ms = ms;
    g->probing = true;
    if (try_restoring(g))
        return;
    g->refused = 0;
    if (!try_restoring(g) && meets_target(g, ms))
        settle(g, ms);
}

static bool is_slow(const fw_governor *g, double ms, bool rested)
{
    if (g->state == FW_GOVERNOR_STEADY)
        return ms > SLOW * g->target_ms;
    return ms > (rested ? HEAVIER : 2) * g->settled_ms; /* cuts have been tried at that speed */
}

static void watch(fw_governor *g, double ms)
{
    const bool rested = g->clock_ms - g->settled_at >= g->rest_ms;
    const bool slow = is_slow(g, ms, rested), twice = slow && g->was_slow;
    g->was_slow = slow;
    if (ms > LIGHTER * g->settled_ms)
        g->heavy_at = g->clock_ms;
    if (twice)
        start_cutting(g, ms);
    else if (!slow && (rested || g->clock_ms - g->heavy_at >= g->rest_ms / 3))
        start_probing(g, ms);
}

static void act(fw_governor *g, double ms)
{
    const dials old = g->now;
    g->measured_ms = ms;
    if (g->state == FW_GOVERNOR_CUTTING)
        judge_cuts(g, ms);
    else if (g->state == FW_GOVERNOR_RESTORING)
        judge_trial(g, ms);
    else
        watch(g, ms);
    if (memcmp(&old, &g->now, sizeof old) != 0)
        fwi_frame_meter_restart(&g->meter);
}

fw_governor_advice fw_governor_update(fw_governor *governor, double frame_ms, bool loading)
{
    fw_governor_advice advice = {.detail = 1};
    if (!governor)
        return advice;
    if (frame_ms > 0 && isfinite(frame_ms)) {
        governor->clock_ms += fwi_min(frame_ms, 1000);
        const double measured = fwi_frame_meter_add(&governor->meter, frame_ms, loading);
        if (measured > 0)
            act(governor, measured);
    } else {
        fwi_frame_meter_restart(&governor->meter);
        governor->was_slow = false;
    }
    memcpy(advice.steps, governor->now.steps, sizeof advice.steps);
    for (uint32_t i = 0; i < advice.steps[FW_DIAL_DETAIL]; i++)
        advice.detail *= DETAIL_STEP;
    advice.state = governor->state;
    advice.frame_ms = governor->measured_ms;
    return advice;
}
