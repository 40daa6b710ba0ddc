/*
 * Uplift against stream power, in the steady state (Tzathas and others, 2024).
 *
 * Where the two balance, a stream's slope follows from its catchment. So heights follow from the
 * drainage in one pass up from the sea, and the drainage from the heights in one pass down. Divides
 * move one node in each round, so the rounds start on a grid eight times as coarse.
 */
#include "gen/v2/land/solve.h"

#include "base/hash.h"
#include "base/maths.h"
#include "base/memory.h"

#define STEEPEST 0.92f   /* the slope at which hillsides slide */
#define LEAST_FALL 0.02f /* metres from a node to its receiver */
#define BEACH 4.5f       /* how far the first dry node stands above the sea's */

/* One level of the grid. Its node n is the solve's node `fine[n]`. */
typedef struct drainage {
    const fwi_solve *solve;
    uint32_t side, stride;
    fwi_neighbours around;
    uint64_t seed;
    float *heights, *catchments;
    uint32_t *receivers, *order;
    uint32_t *fine, *nodes; /* `nodes` lists those that drain */
    uint32_t count;
    uint8_t *marks;
    uint64_t *heap;
} drainage;

static fwi_node_kind kind_of(const drainage *d, uint32_t n)
{
    return (fwi_node_kind)d->solve->kinds[d->fine[n]];
}

/* Starts from the coarser level's heights, or from level ground if `coarse` is NULL. */
static void begin_level(drainage *d, const float *coarse)
{
    const fwi_solve *s = d->solve;
    const uint32_t half = d->side / 2;
    d->count = 0;
    for (uint32_t j = 0, n = 0; j < d->side; j++) {
        for (uint32_t i = 0; i < d->side; i++, n++) {
            const uint32_t fine = (j * s->side + i) * d->stride;
            const bool on_edge = i == 0 || j == 0 || i + 1 == d->side || j + 1 == d->side;
            d->fine[n] = on_edge ? 0 : fine;
            d->receivers[n] = n;
            d->catchments[n] = 0;
            d->heights[n] = -1 - s->sinking[fine];
            if (kind_of(d, n) == FWI_OPEN_SEA)
                continue;
            d->nodes[d->count++] = n;
            const uint64_t dice = fwi_hash(d->seed, n);
            if (!coarse) {
                d->heights[n] = 10 * fwi_die(dice, 0);
                continue;
            }
            /* Reading a little to one side keeps valleys from following the coarser grid. */
            const float x = ((float)i + 1.6f * fwi_die(dice, 0) - 0.8f) / 2;
            const float z = ((float)j + 1.6f * fwi_die(dice, 1) - 0.8f) / 2;
            const uint32_t west = fwi_minu((uint32_t)x, half - 2),
                           north = fwi_minu((uint32_t)z, half - 2);
            const float u = x - (float)west, v = z - (float)north,
                        *at = &coarse[north * half + west];
            const float top = at[0] + (at[1] - at[0]) * u;
            d->heights[n] = top + (at[half] + (at[half + 1] - at[half]) * u - top) * v;
        }
    }
}

/* Orders by height, and then by node. */
static uint64_t heap_entry(float height, uint32_t node)
{
    const float positive = height + 1024;
    uint32_t bits;
    memcpy(&bits, &positive, sizeof bits);
    return (uint64_t)bits << 32 | node;
}

static void heap_push(uint64_t *heap, uint32_t at, uint64_t entry)
{
    for (; at > 0 && heap[(at - 1) / 2] > entry; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = entry;
}

/* `count` is what remains afterwards. */
static uint32_t heap_pop(uint64_t *heap, uint32_t count)
{
    const uint32_t node = (uint32_t)heap[0];
    uint32_t at = 0;
    for (uint32_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += heap[child + 1] < heap[child];
        if (child == count)
            break;
        heap[at] = heap[child];
    }
    heap_push(heap, at, heap[count]);
    return node;
}

/* A priority flood (Barnes and others, 2014), after which every node has a lower neighbour. */
static void fill_pits(drainage *d)
{
    memset(d->marks, 0, (size_t)d->side * d->side);
    for (uint32_t i = 0; i < d->count; i++)
        d->marks[d->nodes[i]] = 1;
    uint32_t count = 0;
    for (uint32_t i = 0; i < d->count; i++) {
        const uint32_t n = d->nodes[i];
        for (int k = 0; k < 4 && d->marks[n]; k++) {
            const uint32_t beside = n + d->around.steps[k];
            if (kind_of(d, beside) != FWI_OPEN_SEA)
                continue;
            d->marks[n] = 0;
            d->heights[n] = fwi_maxf(d->heights[n], d->heights[beside] + LEAST_FALL);
            heap_push(d->heap, count++, heap_entry(d->heights[n], n));
        }
    }
    while (count > 0) {
        const uint32_t n = heap_pop(d->heap, --count);
        for (int k = 0; k < 8; k++) {
            const uint32_t next = n + d->around.steps[k];
            if (!d->marks[next])
                continue;
            /* A random rise keeps streams from crossing a filled pit in straight lines. */
            const float roll = fwi_die(fwi_hash(d->seed, next), 2);
            const float least = d->heights[n] + LEAST_FALL * (1 + 30 * roll * roll * roll);
            d->marks[next] = 0;
            d->heights[next] = fwi_maxf(d->heights[next], least);
            heap_push(d->heap, count++, heap_entry(d->heights[next], next));
        }
    }
}

/* Always taking the steepest way would give straight streams in eight directions. */
static void choose_receivers(drainage *d)
{
    for (uint32_t i = 0; i < d->count; i++) {
        const uint32_t n = d->nodes[i];
        const uint64_t dice = fwi_hash(d->seed + 1, n);
        const float height = d->heights[n];
        float best = 0;
        uint32_t step = 0;
        for (int k = 0; k < 8; k++) {
            const float liking =
                (float)(int32_t)((dice >> (8 * k) & 255) + 90) * (k < 4 ? 1 : 0.66f);
            const float score = (height - d->heights[n + d->around.steps[k]]) * liking;
            step = score > best ? d->around.steps[k] : step;
            best = fwi_maxf(best, score);
        }
        d->receivers[n] = n + step;
    }
}

/* Where two streams would cross on the diagonals of a square, one joins the other instead. */
static void uncross(drainage *d)
{
    for (uint32_t i = 0; i < d->count; i++) {
        const uint32_t n = d->nodes[i], to = d->receivers[n];
        const uint32_t beside = to > n ? to - d->side : to + d->side, other = n + to - beside;
        if (beside != n + 1 && beside + 1 != n)
            continue;
        if (d->receivers[beside] != other && d->receivers[other] != beside)
            continue;
        const uint32_t upper = d->receivers[beside] == other ? beside : other;
        if (d->heights[d->receivers[upper]] < d->heights[n])
            d->receivers[n] = d->receivers[upper];
        else
            d->receivers[upper] = to;
    }
}

/* Sets the order and the catchments. */
static void gather_streams(drainage *d)
{
    enum { LISTED = 255 };
    uint8_t *sources = d->marks;
    memset(sources, LISTED - 16, (size_t)d->side * d->side); /* so that no sea node comes due */
    for (uint32_t i = 0; i < d->count; i++) {
        sources[d->nodes[i]] = 0;
        d->catchments[d->nodes[i]] = FWI_NODE_AREA * (float)(d->stride * d->stride);
    }
    for (uint32_t i = 0; i < d->count; i++)
        sources[d->receivers[d->nodes[i]]]++;
    uint32_t listed = 0;
    for (uint32_t i = 0; i < d->count; i++) {
        d->order[listed] = d->nodes[i];
        listed += sources[d->nodes[i]] == 0;
    }
    for (uint32_t i = 0; i < listed; i++) {
        const uint32_t n = d->order[i], to = d->receivers[n];
        d->catchments[to] += d->catchments[n];
        d->order[listed] = to;
        listed += --sources[to] == 0;
    }
}

/* The fall from a node to its receiver, whose height is `below`. */
static float steady_fall(const drainage *d, uint32_t n, float below)
{
    const fwi_solve *s = d->solve;
    const uint32_t to = d->receivers[n], fine = d->fine[n], apart = to > n ? to - n : n - to;
    if (s->kinds[fine] != FWI_DRY_LAND)
        return LEAST_FALL;
    const float run =
        FWI_NODE_STEP * (float)d->stride * (apart == 1 || apart == d->side ? 1 : 1.41421356f);
    const float per_root = 1 / sqrtf(d->catchments[n]);
    float fall = run * fwi_minf(s->steepness[fine] * per_root, STEEPEST);
    /* A drowned valley soon reaches the surface, or the sea would wind far into a plain. */
    if (below < 0)
        fall = fwi_maxf(fall, fwi_minf(run * 0.012f, 3 - below));
    /* Only large rivers have had the time to cut far into a plateau, so they run in canyons. */
    if (s->plateaus[fine] > below) {
        const float gorge = run * fwi_minf(0.8f / d->catchments[n], STEEPEST);
        fall = fwi_maxf(fall, fwi_minf(gorge, s->plateaus[fine] - below));
    }
    return fall + (kind_of(d, to) == FWI_DRY_LAND ? LEAST_FALL : BEACH);
}

/* Moves the heights part of the way, since whole steps make divides swing to and fro. */
static void approach_balance(drainage *d, float share, float *steady)
{
    for (uint32_t i = d->count; i-- > 0;) {
        const uint32_t n = d->order[i], to = d->receivers[n];
        const float below = d->receivers[to] == to ? d->heights[to] : steady[to];
        steady[n] = below + steady_fall(d, n, below);
        d->heights[n] = fwi_maxf(d->heights[n] + (steady[n] - d->heights[n]) * share,
                                 d->heights[to] + LEAST_FALL);
    }
}

bool fwi_solve_erosion(fwi_solve *s)
{
    static const int rounds[] = {24, 10, 6, 5}; /* for each level, from the coarsest */
    uint64_t *block = fwi_alloc(&s->globe->allocator, s->count * (8 + 4 + 4 + 1));
    if (!block)
        return false;
    drainage d = {.solve = s,
                  .catchments = s->catchments,
                  .receivers = s->receivers,
                  .order = s->order,
                  .heap = block,
                  .fine = (uint32_t *)(block + s->count)};
    d.nodes = d.fine + s->count;
    d.marks = (uint8_t *)(d.nodes + s->count);
    for (uint32_t level = 0; level < FWI_COUNT(rounds); level++) {
        const float *coarse = d.heights;
        d.stride = 8u >> level;
        d.side = s->side / d.stride;
        d.around = fwi_neighbours_of(d.side);
        d.seed = fwi_hash(fwi_hash(s->continent->plate.seed, FWI_PLATE_DRAINAGE), level);
        d.heights = level & 1 ? s->continent->heights : s->scratch[0];
        begin_level(&d, coarse);
        fill_pits(&d);
        for (int round = 0; round < rounds[level]; round++) {
            choose_receivers(&d);
            if (d.stride == 1 && round + 1 == rounds[level])
                uncross(&d);
            gather_streams(&d);
            approach_balance(&d, round == 0 ? 0.7f : 0.45f, s->scratch[1]);
        }
    }
    s->order_count = d.count;
    fwi_free(s->globe->allocator, block);
    return true;
}
