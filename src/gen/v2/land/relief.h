/* The ground between a continent's nodes, before rivers are cut into it. For kernels only. */
#ifndef FWI_V2_RELIEF_H
#define FWI_V2_RELIEF_H

#include "gen/noise/gullies.h"
#include "gen/v2/land/geography.h"
#include "gen/v2/land/sampling.h"

/* Gullies count heights in this many metres, and lengths in FWI_DETAIL_WAVELENGTH. */
#define GULLY_HEIGHT 3000.0f

#define BENCH 84.0f     /* metres from one bench of a mesa to the next */
#define SEA_CLIFF 26.0f /* the highest */

typedef struct relief {
    LANE_ALIGNED float height[BATCH];
    LANE_ALIGNED float x[BATCH], z[BATCH]; /* as in a span */
    LANE_ALIGNED float bumps[BATCH];       /* what a flood plain keeps of the noise; not negative */
    LANE_ALIGNED float ribs[BATCH];        /* what the side of a valley keeps: the small gullies */
    LANE_ALIGNED float swell[BATCH], notch[BATCH]; /* a factor on a half width, and metres more */
    LANE_ALIGNED float jags[BATCH]; /* metres by which the cliff beside a fall juts downstream */
    LANE_ALIGNED float rough[BATCH], mesas[BATCH], cliffs[BATCH];
    LANE_ALIGNED float lake_mask[BATCH], lake_level[BATCH];
    bool has_lake;

    /* The node north-west of each place, and the fractions from there. */
    LANE_ALIGNED uint32_t corner[BATCH];
    LANE_ALIGNED float u[BATCH], v[BATCH];
} relief;

/* Two noises from one lattice: the second has each gradient turned by a right angle. */
OUT_OF_LINE void perlin_pair(const batch *b, int layer, warp *restrict out)
{
    cells around;
    locate(b, layer, NULL, &around);
    EACH_VECTOR(b->count)
    {
        const vf u = load(&around.at.fraction[0][i]), v = load(&around.at.fraction[1][i]);
        vf first[4], second[4];
        for (int c = 0; c < 4; c++) {
            const vf gu = random_at(&around, c, 0, i), gv = random_at(&around, c, 1, i);
            const vf du = u - (float)(c & 1), dv = v - (float)(c >> 1);
            first[c] = gu * du + gv * dv;
            second[c] = gv * du - gu * dv;
        }
        const vf fu = FADE(u), fv = FADE(v);
        store(&out->x[i], blend(first, fu, fv));
        store(&out->z[i], blend(second, fu, fv));
    }
}

/* Whether all lanes have the same index, which is then in `out_first`. */
LANE_INLINE bool is_uniform(vu indices, uint32_t *out_first)
{
    memcpy(out_first, &indices, sizeof *out_first);
    return !lanes_not_zero(indices ^ *out_first);
}

/* Reads the 2 by 2 words from each index on. */
LANE_INLINE void read_corners(const uint32_t *words, uint32_t side, vu indices, vu out[4])
{
    uint32_t first;
    const bool uniform = is_uniform(indices, &first);
    for (uint32_t c = 0; c < 4; c++) {
        const uint32_t *from = &words[(c >> 1) * side + (c & 1)];
        out[c] = uniform ? splat_u(from[first]) : gather_u(from, indices);
    }
}

LANE_INLINE vf blend_bits(const vu corners[4], int shift, uint32_t mask, vf u, vf v)
{
    vf values[4];
    for (int c = 0; c < 4; c++)
        values[c] = to_float(corners[c] >> shift & mask);
    return blend(values, u, v);
}

/* A quadratic B-spline over three values, with its slope. */
LANE_INLINE field spline(const vf values[3], vf t)
{
    const vf before = values[1] - values[0], after = values[2] - values[1], rest = 1.0f - t;
    return (field){.value = values[1] + (after * (t * t) - before * (rest * rest)) * 0.5f,
                   .dx = lerp(before, after, t)};
}

/* The smooth surface of the 3 by 3 nodes from each index on, in metres and nodes. */
LANE_INLINE field smooth_nodes(const fwi_continent *c, vu indices, vf u, vf v)
{
    uint32_t first;
    const bool uniform = is_uniform(indices, &first);
    vf values[3], slopes[3];
    for (uint32_t j = 0; j < 3; j++) {
        vf row[3];
        for (uint32_t k = 0; k < 3; k++) {
            const float *from = &c->heights[j * c->side + k];
            row[k] = uniform ? splat(from[first]) : gather(from, indices);
        }
        const field along = spline(row, u);
        values[j] = along.value;
        slopes[j] = along.dx;
    }
    const field down = spline(values, v);
    return (field){down.value, spline(slopes, v).value, down.dx};
}

LANE_INLINE void read_traits(const fwi_continent *c, size_t i, ground *restrict g,
                             relief *restrict r)
{
    /* Straight blends would crease the gullies along the grid. */
    const vf u = ramp(0, 1, load(&r->u[i])), v = ramp(0, 1, load(&r->v[i]));
    vu traits[4];
    read_corners(c->traits, c->side, load_u(&r->corner[i]), traits);
    const float share = 1.0f / FWI_WHOLE_TRAIT;
    const vf rough = blend_bits(traits, FWI_TRAIT_ROUGH, FWI_WHOLE_TRAIT, u, v) * share;
    const vf upland = blend_bits(traits, FWI_TRAIT_UPLAND, FWI_WHOLE_TRAIT, u, v) * share;
    const vf mesas = blend_bits(traits, FWI_TRAIT_MESAS, FWI_WHOLE_TRAIT, u, v) * share;
    /* Benches would turn the crests of small gullies into blades. */
    store(&r->rough[i], rough * (0.55f + 0.45f * upland) * (1.0f - 0.6f * mesas));
    store(&g->relief[i], rough * ramp(0.15f, 0.9f, upland) * (1.0f - 0.3f * mesas));
    store(&r->mesas[i], mesas);
    store(&r->cliffs[i], blend_bits(traits, FWI_TRAIT_CLIFFS, FWI_WHOLE_TRAIT, u, v) * share);

    /* No square has corners in two lakes. */
    const vu lake = (traits[0] | traits[1] | traits[2] | traits[3]) >> FWI_TRAIT_LAKE;
    vf mask = splat(0), level = splat(0);
    if (lanes_not_zero(lake)) {
        vf inside[4];
        for (int k = 0; k < 4; k++)
            inside[k] = vmin(to_float(traits[k] >> FWI_TRAIT_LAKE), splat(1));
        mask = blend(inside, u, v);
        level = gather(c->lake_levels, lake);
        r->has_lake = true;
    }
    store(&r->lake_mask[i], mask);
    store(&r->lake_level[i], level);
}

/* Sets the ground in the gullies' units. */
OUT_OF_LINE void read_nodes(const fwi_continent *c, const batch *b, ground *restrict g,
                            relief *restrict r)
{
    warp bend;
    coordinates at;
    perlin_pair(b, FWI_DETAIL_BEND, &bend);
    place_batch(b, FWI_DETAIL_NODES, &at);
    const uint32_t origin[2] = {(uint32_t)fwi_floor(c->west / FWI_NODE_STEP),
                                (uint32_t)fwi_floor(c->north / FWI_NODE_STEP)};
    /* The whole slope would turn the gullies so sharply over a crest that they would tear. */
    const float per_node = 0.55f * FWI_DETAIL_WAVELENGTH / (GULLY_HEIGHT * FWI_NODE_STEP);
    r->has_lake = false;
    EACH_VECTOR(b->count)
    {
        vu nearest[2], corner[2];
        vf from_nearest[2];
        for (int k = 0; k < 2; k++) {
            const vf node = to_float(load_u(&at.cell[k][i]) - origin[k]);
            const vf straight = load(&at.fraction[k][i]);
            const vf t = straight + load(k ? &bend.z[i] : &bend.x[i]) * (FWI_BEND / FWI_NODE_STEP);
            const vf whole = vfloor(t), rounded = vfloor(t + 0.5f);
            const vf last = splat((float)c->side - 2);
            corner[k] = to_int(vmin(vmax(node + whole, splat(0)), last));
            nearest[k] = to_int(vmin(vmax(node + rounded, splat(1)), last)) - 1;
            from_nearest[k] = t + 0.5f - rounded;
            store(k ? &r->v[i] : &r->u[i], t - whole);
            store(k ? &r->z[i] : &r->x[i], (node + straight) * FWI_NODE_STEP);
        }
        const field f =
            smooth_nodes(c, nearest[1] * c->side + nearest[0], from_nearest[0], from_nearest[1]);
        store_field(&g->height, i,
                    (field){f.value * (1 / GULLY_HEIGHT), f.dx * per_node, f.dz * per_node});
        store_u(&r->corner[i], corner[1] * c->side + corner[0]);
        read_traits(c, i, g, r);
    }
}

/* Hard beds wear into cliffs, and the soft ones between them into benches. */
LANE_INLINE vf cut_benches(vf height, vf mesas, vf knolls)
{
    /* The wave makes some beds thick and others thin. */
    const vf even = (height + knolls * 22.0f) * (1 / BENCH);
    const vf beds = even + 0.2f * wave(even * 0.27f), within = beds - vfloor(beds);
    const vf stepped = 0.5f * within + 0.5f * ramp(0.48f, 0.72f, within);
    return height + (stepped - within) * mesas * ramp(10, 50, height) * BENCH;
}

static void shape_relief(const fwi_continent *c, const batch *b, relief *restrict r)
{
    enum { LARGE_GULLIES = 2 };
    static const float depths[] = {0.19f, 0.145f, 0.1f, 0.07f, 0.048f};
    ground g;
    read_nodes(c, b, &g, r);
    for (int layer = FWI_DETAIL_GULLIES; layer < FWI_DETAIL_NODES; layer++) {
        /* A large gully on a valley's floor would lie lower than the river beside it. */
        if (layer == FWI_DETAIL_GULLIES + LARGE_GULLIES) {
            memcpy(g.relief, r->rough, sizeof g.relief);
            memcpy(r->ribs, g.height.value, sizeof r->ribs);
        }
        cut_gullies(b, layer, depths[layer - FWI_DETAIL_GULLIES], &g);
    }

    warp wiggle;
    LANE_ALIGNED float knolls[BATCH], grain[BATCH];
    perlin_pair(b, FWI_DETAIL_WIGGLE, &wiggle);
    perlin_values(b, FWI_DETAIL_KNOLLS, NULL, knolls);
    perlin_values(b, FWI_DETAIL_GRAIN, NULL, grain);
    EACH_VECTOR(b->count)
    {
        const vf rough = load(&g.relief[i]), knoll = load(&knolls[i]), ripple = load(&wiggle.x[i]);
        const vf bumps = ripple * (0.7f + 4.5f * rough) + load(&grain[i]) * (0.16f + 1.3f * rough);
        vf height = load(&g.height.value[i]) * GULLY_HEIGHT;
        store(&r->ribs[i],
              height - load(&r->ribs[i]) * GULLY_HEIGHT + bumps + knoll * 12.0f * rough);

        /* Knolls are low at the shore, or it would break into ponds, and gone at a plate's edge. */
        const vf heave = 2.5f + 10.0f * ramp(2, 40, vabs(height)) + 10.0f * rough;
        height += (knoll * heave + bumps) * ramp(FWI_DEEPEST_SEA + 1, FWI_DEEPEST_SEA + 60, height);
        height = cut_benches(height, load(&r->mesas[i]), knoll + 0.25f * ripple);
        const vf cliff = saturate((height - 0.5f) * (3.0f / (1.0f + 30.0f * rough)));
        height += load(&r->cliffs[i]) * SEA_CLIFF * cliff * (1.0f - ramp(0, 120, height));
        store(&r->height[i], height);
        store(&r->bumps[i], vmax(bumps * 0.5f + 0.15f, splat(0)));
        store(&r->swell[i],
              1.0f + vmin(vmax(ripple * 0.45f, splat(-0.08f)), splat(FWI_MOST_SWELL)));
        store(&r->notch[i],
              vmin(vmax(load(&grain[i]) * 2.0f + 0.1f, splat(-0.35f)), splat(FWI_MOST_NOTCH)));
        store(&r->jags[i], vabs(ripple * 34.0f + load(&grain[i]) * 9.0f + 3.0f));
        store(&r->x[i], load(&r->x[i]) + ripple * FWI_WIGGLE);
        store(&r->z[i], load(&r->z[i]) + load(&wiggle.z[i]) * FWI_WIGGLE);

        const vf mask = load(&r->lake_mask[i]);
        store(&r->lake_mask[i], mask + (knoll * 1.1f + ripple * 0.15f) * mask * (1.0f - mask));
    }
}

/* Raises whatever is too low along a lake's edge, so that the lake cannot spill. */
LANE_INLINE vf raise_rim(const relief *r, size_t i, vf height)
{
    const vf off_edge = vabs(load(&r->lake_mask[i]) - FWI_LAKE_EDGE);
    const vf rim = load(&r->lake_level[i]) + 1.2f + 2.0f * load(&r->bumps[i]);
    return height + vmax(rim - height, splat(0)) * ramp(0.48f, 0.04f, off_edge);
}

#endif
