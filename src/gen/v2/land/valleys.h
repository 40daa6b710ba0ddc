/*
 * What the channels near a place do to its ground. For kernels only.
 *
 * Each piece of channel sets three limits: a valley that ground may not exceed, a bank that it must
 * reach, and a bed. They combine by minimum and maximum, so the ground is continuous and the order
 * of the pieces does not matter.
 */
#ifndef FWI_VALLEYS_H
#define FWI_VALLEYS_H

#include "base/bits.h"
#include "base/lanes.h"
#include "gen/v2/land/sampling.h"

/*
 * A piece cuts nothing upstream of itself and raises nothing downstream, beyond this slope. Or a
 * steep river would undercut its own banks. It is steeper than any fall, and eases away from the
 * water, so that it draws no line across the valley.
 */
#define HEADWALL 7.0f

/* Places as in a span, with their ground before any river is cut. */
typedef struct uncut {
    const float *x, *z, *height;
    const float *bumps, *ribs, *swell, *notch, *jags; /* as in `relief` */
} uncut;

typedef struct valleys {
    LANE_ALIGNED float floor[FWI_MOST_POINTS], bank[FWI_MOST_POINTS], bed[FWI_MOST_POINTS];

    /* The nearest piece. `level` and `piece` are set only if `edge` is less than was asked for. */
    LANE_ALIGNED float edge[FWI_MOST_POINTS], level[FWI_MOST_POINTS];
    uint32_t piece[FWI_MOST_POINTS]; /* counted through all spans */
} valleys;

LANE_INLINE void meet_span(const fwi_continent *c, uint32_t span, const uncut *at, uint32_t n,
                           valleys *restrict out)
{
    const fwi_channel_span *s = &c->spans[span];
    const float height = at->height[n];
    const float half_width = s->half_width * at->swell[n] + at->notch[n];
    const float per_square = 1 / (half_width * half_width);
    const float per_fade = 1 / (s->influence - s->plain);
    for (uint32_t k = 0; k < FWI_SPAN_PIECES; k += LANES) {
        const vf x0 = load(&s->x[k]), z0 = load(&s->z[k]), top = load(&s->level[k]);
        const vf dx = load(&s->x[k + 1]) - x0, dz = load(&s->z[k + 1]) - z0;
        const vf px = at->x[n] - x0, pz = at->z[n] - z0, length = vsqrt(dx * dx + dz * dz);
        const vf per_length = 1.0f / length, along = (px * dx + pz * dz) * per_length;
        const vf within = vmin(vmax(along, splat(0)), length), beyond = along - within;
        const vf aside = (px * dz - pz * dx) * per_length, off = aside * aside + beyond * beyond;
        const vf edge = vsqrt(off) - half_width, dry = vmax(edge, splat(0));
        const vf grade = (top - load(&s->level[k + 1])) * per_length, level = top - grade * within;
        const vf inland = vabs(aside) - half_width;
        const vf sheer = saturate(1.0f - (inland - s->plain) * (1 / 60.0f));
        const vf slope = 0.8f + (HEADWALL - 0.8f) * sheer * sheer;
        const vf wall = vmax(-beyond, splat(0)) * slope;

        /* Away from the water the valley takes its height from further up, so cliffs are ragged. */
        const vf shifted = along - saturate((inland - 2.0f) * (1 / 16.0f)) * at->jags[n];
        const vf base =
            top - grade * vmin(vmax(shifted, splat(0)), length) + vmax(-shifted, splat(0)) * slope;
        const vf rise = vmin(dry * 0.4f, splat(s->freeboard));
        const vf outside = vmax(edge - s->plain, splat(0)), fade = saturate(outside * per_fade);
        const vf side = outside * s->side;
        const vf ribs = vmax(vmin(splat(at->ribs[n]), side), side * -0.6f);
        const vf target = base + rise + vmin(dry * 0.1f, splat(at->bumps[n])) + side + ribs;
        const vf kept = 1.0f - fade * fade * (3.0f - 2.0f * fade);
        const vf floor = height - vmax(height - target, splat(0)) * kept;
        out->floor[n] = fwi_minf(out->floor[n], least_lane(floor));

        const vf behind = vmax(edge - 5.0f, splat(0)), drop = behind * behind;
        const vf bank = level + rise - 0.12f * behind - drop * (0.002f + drop * 2e-5f) -
                        vmax(beyond, splat(0)) * slope - load(&s->sunk[k]);
        out->bank[n] = fwi_maxf(out->bank[n], -least_lane(-bank));

        /* Water is as thick on a fall as above it, which also digs a pool at its foot. */
        const vf depth = s->depth + 1.5f * vmin(grade, splat(5));
        const vf bed = level + vmin(off * per_square - 1.0f, splat(0)) * depth +
                       dry * (0.5f + 0.35f * dry) + wall;
        out->bed[n] = fwi_minf(out->bed[n], least_lane(bed));

        /* A wide piece must not claim the end of a narrow, steep one above it. */
        const vf claim = edge + wall * 0.5f;
        const float least = least_lane(claim);
        if (least >= out->edge[n])
            continue;
        float levels[LANES];
        store(levels, level);
        const uint32_t lane = lowest_bit(lanes_not_negative(least - claim));
        out->edge[n] = least;
        out->level[n] = levels[lane];
        out->piece[n] = span * FWI_SPAN_PIECES + k + lane;
    }
}

enum { MOST_MEETINGS = 512 };

/* Pairs of a place and a span that may shape it. */
typedef struct meetings {
    uint32_t places[MOST_MEETINGS + FWI_NEARBY_SLACK], spans[MOST_MEETINGS + FWI_NEARBY_SLACK];
} meetings;

OUT_OF_LINE void hold_meetings(const fwi_continent *c, const uncut *at, meetings *restrict m,
                               uint32_t count, valleys *restrict out)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t n = m->places[i], span = m->spans[i];
        const fwi_span_box *box = &c->boxes[span];
        const float x = at->x[n], z = at->z[n];
        m->places[kept] = n;
        m->spans[kept] = span;
        kept +=
            fwi_minf(fwi_minf(x - box->x0, box->x1 - x), fwi_minf(z - box->z0, box->z1 - z)) >= 0;
    }
    for (uint32_t i = 0; i < kept; i++)
        meet_span(c, m->spans[i], at, m->places[i], out);
}

/*
 * It lists pairs, sifts them, and then works through them. Those loops have few branches that
 * depend on the place, which the processor could not predict when places are far apart.
 */
LANE_INLINE void find_valleys(const fwi_continent *c, const uncut *at, uint32_t count, float within,
                              valleys *restrict out)
{
    LANE_ALIGNED uint32_t squares[FWI_MOST_POINTS];
    const vf last = splat((float)c->side - 1);
    for (uint32_t i = 0; i < count; i += LANES) {
        const vf x = vmin(vmax(load(&at->x[i]) * (1 / FWI_NODE_STEP), splat(0)), last);
        const vf z = vmin(vmax(load(&at->z[i]) * (1 / FWI_NODE_STEP), splat(0)), last);
        store_u(&squares[i], to_int(z) * c->side + to_int(x));
        store(&out->floor[i], load(&at->height[i]));
        store(&out->bank[i], splat(-FWI_NO_BANKS));
        store(&out->bed[i], splat(FWI_NO_BANKS));
        store(&out->edge[i], splat(within));
    }
    meetings m;
    uint32_t listed = 0;
    for (uint32_t n = 0; n < count; n++) {
        uint32_t first = c->firsts[squares[n]];
        const uint32_t end = c->firsts[squares[n] + 1];
        do {
            memcpy(&m.spans[listed], &c->nearby[first], FWI_NEARBY_SLACK * sizeof *m.spans);
            for (uint32_t k = 0; k < FWI_NEARBY_SLACK; k += LANES)
                store_u(&m.places[listed + k], splat_u(n));
            listed += fwi_minu(end - first, FWI_NEARBY_SLACK);
            first += FWI_NEARBY_SLACK;
            if (listed > MOST_MEETINGS) {
                hold_meetings(c, at, &m, listed, out);
                listed = 0;
            }
        } while (first < end);
    }
    hold_meetings(c, at, &m, listed, out);
}

#endif
