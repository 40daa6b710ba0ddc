#include "view/layers/near_trees.h"

#include "base/bits.h"
#include "base/shuffles.h"
#include "view/cull/horizon_lanes.h"

#define WORD(member) (offsetof(fw_instance, member) / sizeof(uint32_t))
_Static_assert(sizeof(fw_instance) == sizeof(fwi_found), "an instance is sixteen words");
_Static_assert(FW_MAX_SPECIES <= 128, "a model's number has seven bits");

/* The LOD values at which the first two tiers end. A light model's second tier lasts down to 0. */
#define FIRST_TIER_END 0.8f
#define SECOND_TIER_END 0.4f

/* Approximates the sine of an angle in units of 2^-32 turns. */
LANE_INLINE vf wave(vu angle)
{
    const vf t = to_float(angle >> 16) * 0x1p-16f - 0.5f;
    return t * (8.0f - 16.0f * vabs(t));
}

/* Gusts roll through from the west, and each tree rocks in them at a pace of its own. */
LANE_INLINE void set_sway(const fwi_near_job *job, const fwi_clump *c, size_t i, vf lod, vu *words)
{
    const vu pace = load_u(&c->pace[i]);
    const vf gust = wave(job->gust - (to_int(load(&c->x[i]) * FWI_GUST_PER_METRE) << 16));
    const vf east = wave(pace * job->ticks + load_u(&c->traits[i]));
    const vf bend = job->sway * lod * (0.65f + 0.35f * gust) * east;
    words[WORD(sway[0])] = bits_of(bend) & lanes_above(pace, 0);
    words[WORD(sway[1])] = bits_of(bend * (vabs(east) - 0.6f)) & lanes_above(pace, 0);
}

/* The trees whose spheres are within the four sides. */
LANE_INLINE unsigned within_sides(const fwi_volume *volume, const fwi_clump *c, size_t i)
{
    const vf x = load(&c->x[i]), y = load(&c->y[i]) + load(&c->size[i]) * 0.5f, z = load(&c->z[i]);
    vf least = splat(INFINITY);
    for (int p = 0; volume->planes && p < 4; p++) {
        const float *plane = volume->frustum.planes[p];
        least = vmin(least, plane[0] * x + plane[1] * y + plane[2] * z + plane[3]);
    }
    return lanes_not_negative(least + load(&c->reach[i]));
}

/* `foot` is relative to the eye, and `size` is the height at which the trees are drawn. */
LANE_INLINE unsigned hidden_trees(const fwi_horizon *horizon, const fwi_clump *c, size_t i,
                                  const vf foot[3], vf size, unsigned asked)
{
    const vf reach = load(&c->reach[i]) * (size / vmax(load(&c->size[i]), splat(1e-20f)));
    return hidden_lanes(horizon,
                        (vf[]){foot[0] - reach, foot[1] + size * 0.5f - reach, foot[2] - reach},
                        (vf[]){foot[0] + reach, foot[1] + size * 1.02f, foot[2] + reach}, asked);
}

LANE_INLINE void add_picks(fwi_picks *to, unsigned lanes, vu keys)
{
    store_u(&to->places[to->count], pack_lanes(lane_numbers() + to->found_count, lanes));
    store_u(&to->keys[to->count], pack_lanes(keys, lanes));
    to->count += count_bits(lanes);
}

/* Lists the trees that show, and returns the share of its pixels that each one's tier has. */
LANE_INLINE vf add_tiers(fwi_picks *to, unsigned shown, vu traits, vf lod)
{
    const vu second_end =
        bits_of(splat(SECOND_TIER_END)) & ~lanes_above(traits & FWI_LIGHT_TRAIT, 0);
    const vu first = lanes_greater(lod, splat(FIRST_TIER_END)),
             second = lanes_greater(lod, float_of(second_end));
    const vu end = (bits_of(splat(FIRST_TIER_END)) & first) | (second_end & second & ~first);
    const vf share = vmin((lod - float_of(end)) * (1 / FW_LOD_FADE), splat(1));
    const vu fading = lanes_greater(splat(1), share),
             tier = 2 + first + second; /* a true comparison is all ones, which is -1 */
    const vu keys = (traits >> 8 & 127) * FWI_KEYS_PER_MODEL + (2 * tier - fading) * FWI_BANDS +
                    to_int((1.0f - lod) * (float)(FWI_BANDS - 1));
    add_picks(to, shown, keys);
    add_picks(to, shown & lanes_not_zero(fading & end), keys + (2 * FWI_BANDS + FWI_SECOND_PICK));
    return share;
}

LANE_INLINE void pick(const fwi_near_job *job, const fwi_clump *c, size_t i, fwi_picks *to)
{
    const fw_billboard_batch *b = job->bounds;
    const vf x = load(&c->x[i]) + b->offset[0], y = load(&c->y[i]) + b->offset[1],
             z = load(&c->z[i]) + b->offset[2];
    const vf distance = vsqrt(x * x + y * y + z * z);
    const vf size = load(&c->size[i]) * ramp(0, b->end - b->shrink_from, b->end - distance);
    const vf lod = saturate((b->lod_far - distance) * (1 / (b->lod_far - b->lod_near)));
    const vf shift = load(&c->shift[i]), foot = y + shift;
    unsigned shown = within_sides(job->volume, c, i) & ~lanes_not_negative(-vmin(size, lod)) &
                     lanes_not_negative(job->max_shift - vabs(shift));
    if (shown && job->horizon)
        shown &= ~hidden_trees(job->horizon, c, i, (vf[]){x, foot, z}, size, shown);
    if (!shown)
        return;

    const vu traits = load_u(&c->traits[i]), yaw = load_u(&c->yaw[i]);
    const union {
        bool flags[4];
        uint32_t word;
    } blank = {{job->undergrowth}};
    vu words[16] = {[WORD(id)] = load_u(&c->id[0][i]),
                    load_u(&c->id[1][i]),
                    [WORD(offset)] = bits_of(x),
                    bits_of(foot),
                    bits_of(z),
                    [WORD(scale)] = bits_of(size),
                    [WORD(cos_yaw)] =
                        bits_of(to_float((yaw & 0xffff) - 0x8000) * (1.0f / INT16_MAX)),
                    [WORD(sin_yaw)] = bits_of(to_float((yaw >> 16) - 0x8000) * (1.0f / INT16_MAX)),
                    [WORD(brightness)] = bits_of(to_float(traits & 255) * (1.0f / 128)),
                    [WORD(lod)] = bits_of(lod),
                    [WORD(shown[1])] = bits_of(add_tiers(to, shown, traits, lod))};
    words[WORD(undergrowth)] += blank.word;
    set_sway(job, c, i, lod, words);
    for (size_t k = 0; k < 16; k += LANES)
        store_transposed(&to->found[to->found_count].words[k], 16, &words[k]);
}

void FWI_KERNEL(fwi_near_trees_pick)(const fwi_near_job *job, const uint32_t *list, uint32_t count,
                                     fwi_picks *to)
{
    /* Local copies, so that the compiler knows that the stores below cannot change them. */
    const fwi_volume volume = *job->volume;
    const fw_billboard_batch bounds = *job->bounds;
    fwi_near_job own = *job;
    fwi_picks picks = *to;
    own.volume = &volume;
    own.bounds = &bounds;
    for (uint32_t n = 0; n < count; n++)
        for (size_t i = 0; i < FWI_CLUMP; i += LANES, picks.found_count += LANES)
            pick(&own, &own.clumps[list[n]], i, &picks);
    *to = picks;
}

void FWI_KERNEL(fwi_near_trees_scatter)(const fwi_picks *picks, uint32_t *next,
                                        fw_instance *instances)
{
    const fwi_picks p = *picks;
    for (uint32_t n = 0; n < p.count; n++) {
        const uint32_t key = p.keys[n], *from = p.found[p.places[n]].words;
        uint32_t *to = (void *)&instances[next[key % FWI_SECOND_PICK]++];
        for (size_t k = 0; k < 16; k += LANES)
            store_u(to + k, load_u(from + k));

        /* A second pick shows the pixels that the first pick leaves out. */
        const uint32_t second = 0 - key / FWI_SECOND_PICK, share = from[WORD(shown[1])],
                       one = 0x3f800000;
        const uint32_t shown[2] = {share & second, (share & ~second) | (one & second)};
        memcpy(to + WORD(shown), shown, sizeof shown);
    }
}
