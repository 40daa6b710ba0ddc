/*
 * What the channels near a place do to its ground. For kernels only.
 *
 * Each piece of channel sets three limits: a valley that ground may not exceed, a bank that it must
 * reach, and a bed. They combine by minimum and maximum, so the ground is continuous and the order
 * of the pieces does not matter.
 */
#ifndef FWI_VALLEYS_H
#define FWI_VALLEYS_H

#include "base/lanes.h"
#include "gen/v2/land/sampling.h"

/*
 * A piece cuts nothing upstream of itself and raises nothing downstream, beyond this slope. Or a
 * steep river would undercut its own banks. It is steeper than any fall, and eases away from the
 * water, so that it draws no line across the valley.
 */
#define HEADWALL 7.0f

typedef struct valley {
    float floor, bank, bed;

    /* The nearest piece, if its edge is within the distance that was asked for. */
    const fwi_channel_span *span;
    uint32_t piece;
    float edge, level;
} valley;

/* A place as in a span, with its ground before any river is cut. */
typedef struct uncut {
    float x, z, height;
    float bumps, ribs; /* as in `relief` */
} uncut;

typedef struct limits {
    vf floor, sunken_bank, bed; /* the bank is negated, so that all three are minima */
} limits;

LANE_INLINE void meet_span(const fwi_channel_span *s, uncut at, limits *all, valley *out)
{
    const float per_square = 1 / (s->half_width * s->half_width);
    const float per_fade = 1 / (s->influence - s->plain);
    for (uint32_t k = 0; k < FWI_SPAN_PIECES; k += LANES) {
        const vf x0 = load(&s->x[k]), z0 = load(&s->z[k]), top = load(&s->level[k]);
        const vf dx = load(&s->x[k + 1]) - x0, dz = load(&s->z[k + 1]) - z0;
        const vf px = at.x - x0, pz = at.z - z0, length = vsqrt(dx * dx + dz * dz);
        const vf per_length = 1.0f / length, along = (px * dx + pz * dz) * per_length;
        const vf within = vmin(vmax(along, splat(0)), length), beyond = along - within;
        const vf aside = (px * dz - pz * dx) * per_length, off = aside * aside + beyond * beyond;
        const vf edge = vsqrt(off) - s->half_width, dry = vmax(edge, splat(0));
        const vf level = top + (load(&s->level[k + 1]) - top) * (within * per_length);
        const vf sheer = saturate(1.0f - (vabs(aside) - s->half_width - 3.0f) * (1 / 45.0f));
        const vf slope = HEADWALL * sheer * sheer, wall = vmax(-beyond, splat(0)) * slope;

        const vf rise = vmin(dry * 0.4f, splat(s->freeboard));
        const vf outside = vmax(edge - s->plain, splat(0)), fade = saturate(outside * per_fade);
        const vf side = outside * s->side;
        const vf ribs = vmax(vmin(splat(at.ribs), side), side * -0.6f);
        const vf target = level + rise + vmin(dry * 0.1f, splat(at.bumps)) + side + ribs + wall;
        const vf kept = 1.0f - fade * fade * (3.0f - 2.0f * fade);
        all->floor = vmin(all->floor, at.height - vmax(at.height - target, splat(0)) * kept);

        const vf behind = vmax(edge - 5.0f, splat(0)), drop = behind * behind;
        const vf bank = level + rise - 0.12f * behind - drop * (0.002f + drop * 2e-5f) -
                        vmax(beyond, splat(0)) * (slope + 0.5f) - load(&s->sunk[k]);
        all->sunken_bank = vmin(all->sunken_bank, -bank);

        const vf bed = level + vmin(off * per_square - 1.0f, splat(0)) * s->depth +
                       dry * (0.5f + 0.35f * dry) + wall;
        all->bed = vmin(all->bed, bed);

        /* A wide piece must not claim the end of a narrow, steep one above it. */
        const vf claim = edge + wall * 0.5f;
        if (!lanes_not_negative(out->edge - claim))
            continue;
        float edges[LANES], levels[LANES];
        store(edges, claim);
        store(levels, level);
        const float least = least_lane(claim);
        uint32_t lane = 0;
        while (edges[lane] != least)
            lane++;
        if (least < out->edge)
            *out = (valley){.span = s, .piece = k + lane, .edge = least, .level = levels[lane]};
    }
}

/* Returns false if no channel shapes the place, and then sets nothing. */
LANE_INLINE bool find_valley(const fwi_continent *c, uncut at, float within, valley *out)
{
    const float x = at.x, z = at.z;
    const uint32_t square = fwi_continent_square(c, z) * c->side + fwi_continent_square(c, x);
    limits all = {splat(at.height), splat(FWI_NO_BANKS), splat(FWI_NO_BANKS)};
    bool met = false;
    out->span = NULL;
    out->edge = within;
    for (uint32_t n = c->firsts[square]; n < c->firsts[square + 1]; n++) {
        const fwi_span_box *box = &c->boxes[c->nearby[n]];
        if (fwi_minf(fwi_minf(x - box->x0, box->x1 - x), fwi_minf(z - box->z0, box->z1 - z)) < 0)
            continue;
        meet_span(&c->spans[c->nearby[n]], at, &all, out);
        met = true;
    }
    if (!met)
        return false;
    out->floor = least_lane(all.floor);
    out->bank = -least_lane(all.sunken_bank);
    out->bed = least_lane(all.bed);
    return true;
}

#endif
