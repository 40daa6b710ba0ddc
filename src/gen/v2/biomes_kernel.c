/*
 * Chooses biomes. Each has a cost at each place: the squared distance between their climates, less
 * its bonus, plus a penalty beyond its limits. The cheapest wins, and those that are nearly as
 * cheap share in the colour and the woods. Noise bends the climate first, so no border is a
 * contour.
 */
#include "gen/v2/biomes.h"

#include "base/lanes.h"

enum { CLIMATE_RUN = 256 }; /* places that share one list of contenders */

#define BIOME_BLEND                                                                                \
    14.0f /* a biome has a share while it costs less than this over the cheapest                   \
           */

/* Wind and short summers make high ground harsher than its mean: degrees a metre, from a height. */
#define CHILL_FROM 800.0f
#define CHILL_RATE 0.006f

enum {
    CLIMATE_WARMTH,
    CLIMATE_WETNESS,
    CLIMATE_HEIGHT,
    CLIMATE_RIVER,
    CLIMATE_MESAS,
    CLIMATE_AXES
};

typedef struct climate_run {
    LANE_ALIGNED float at[CLIMATE_AXES][CLIMATE_RUN];
    float low[CLIMATE_AXES], high[CLIMATE_AXES];
} climate_run;

/* With fewer values left than lanes, the last one is repeated. */
LANE_INLINE vf load_up_to(const float *from, size_t left)
{
    if (LIKELY(left >= LANES))
        return load(from);
    float some[LANES];
    for (size_t i = 0; i < LANES; i++)
        some[i] = from[i < left ? i : left - 1];
    return load(some);
}

LANE_INLINE void store_up_to(float *to, size_t left, vf a)
{
    if (LIKELY(left >= LANES))
        store(to, a);
    else
        memcpy(to, &a, left * sizeof *to);
}

static void bend_climate(const fwi_land *land, const fwi_cover *cover, size_t first, size_t count,
                         climate_run *run)
{
    vf low[CLIMATE_AXES], high[CLIMATE_AXES];
    for (int k = 0; k < CLIMATE_AXES; k++) {
        low[k] = splat(INFINITY);
        high[k] = splat(-INFINITY);
    }
    for (size_t i = 0; i < count; i += LANES) {
        const size_t n = first + i, left = count - i;
        const vf broad = load_up_to(&cover->broad[n], left);
        const vf fine = load_up_to(&cover->fine[n], left);
        const vf banks = vmax(load_up_to(&land->banks[n], left), splat(0));
        const vf width = saturate(load_up_to(&land->widths[n], left) * (1 / 30.0f));
        const vf near = (1.0f - banks * (1 / FWI_FAR_FROM_BANKS)) * (0.5f + 0.5f * width);
        const vf wetness = vsqrt(vmax(load_up_to(&land->rain[n], left), splat(0))) * FWI_WETNESS;
        const vf wander = vmax(1.0f + 0.7f * broad + fine, splat(0.3f));
        const vf height = load_up_to(&land->heights[n], left);
        const vf chill = vmax(height - CHILL_FROM, splat(0)) * CHILL_RATE;
        const vf bent[CLIMATE_AXES] = {
            load_up_to(&land->temperature[n], left) - chill + 3.2f * broad + 2.2f * fine,
            wetness * (1.0f - 0.26f * broad + 0.17f * fine) + 4.0f * near * near, height * wander,
            /* Far from any river this passes every limit, however the noise falls. */
            banks * vmax(wander / (0.3f + 0.7f * width), banks * (1 / 40.0f)),
            load_up_to(&land->mesas[n], left) * wander};
        for (int k = 0; k < CLIMATE_AXES; k++) {
            store(&run->at[k][i], bent[k]);
            low[k] = vmin(low[k], bent[k]);
            high[k] = vmax(high[k], bent[k]);
        }
    }
    for (int k = 0; k < CLIMATE_AXES; k++) {
        float lows[LANES], highs[LANES];
        store(lows, low[k]);
        store(highs, high[k]);
        run->low[k] = lows[0];
        run->high[k] = highs[0];
        for (int lane = 1; lane < LANES; lane++) {
            run->low[k] = fwi_minf(run->low[k], lows[lane]);
            run->high[k] = fwi_maxf(run->high[k], highs[lane]);
        }
    }
}

/* In the cold little water dries, so the rain decides less. Scalars and vectors share these two. */
#define RAIN_MATTERS(warmth) (((warmth) + 4.0f) * (1 / 14.0f))
#define BEYOND_LIMITS(max, zero, rule, least_height, most_height, to_river, benches)               \
    (max(((rule)->lowest - (least_height)) * (rule)->per_low, zero) +                              \
     max(((most_height) - (rule)->highest) * (rule)->per_high, zero) +                             \
     max(((to_river) - (rule)->river) * (rule)->per_river, zero) +                                 \
     max(((rule)->mesas - (benches)) * (rule)->per_mesas, zero))

/*
 * The least cost within a run, or the greatest if `a` and `b` are its high and low bounds instead
 * of its low and high ones. Rounding is monotonic, so these bound what the lanes compute.
 */
LANE_INLINE float bound_cost(const fwi_biome_rule *rule, const float *a, const float *b)
{
    const float warmth = fwi_maxf(
        fwi_maxf(a[CLIMATE_WARMTH] - rule->temperature, rule->temperature - b[CLIMATE_WARMTH]), 0);
    const float wetness =
        fwi_maxf(fwi_maxf(a[CLIMATE_WETNESS] - rule->wetness, rule->wetness - b[CLIMATE_WETNESS]),
                 0) *
        fwi_minf(fwi_maxf(RAIN_MATTERS(a[CLIMATE_WARMTH]), 0), 1);
    const float cost = warmth * warmth * rule->minds_temperature +
                       wetness * wetness * rule->minds_wetness - rule->bonus;
    return rule->has_limits
               ? cost + BEYOND_LIMITS(fwi_maxf, 0, rule, b[CLIMATE_HEIGHT], a[CLIMATE_HEIGHT],
                                      a[CLIMATE_RIVER], b[CLIMATE_MESAS])
               : cost;
}

/* Lists the biomes that may have a share somewhere in the run. Most runs have one to three. */
static uint32_t list_contenders(const fwi_biomes *biomes, const climate_run *run, uint8_t *out)
{
    float ceiling = INFINITY;
    for (uint32_t i = 0; i < biomes->count; i++)
        ceiling = fwi_minf(ceiling, bound_cost(&biomes->rules[i], run->high, run->low));
    uint32_t count = 0;
    for (uint32_t i = 0; i < biomes->count; i++) {
        if (bound_cost(&biomes->rules[i], run->low, run->high) - ceiling <= BIOME_BLEND + 1)
            out[count++] = (uint8_t)i;
    }
    return count;
}

LANE_INLINE vf biome_cost(const fwi_biome_rule *rule, const climate_run *run, size_t i,
                          vf rain_matters)
{
    const vf warmth = load(&run->at[CLIMATE_WARMTH][i]) - rule->temperature;
    const vf wetness = (load(&run->at[CLIMATE_WETNESS][i]) - rule->wetness) * rain_matters;
    const vf cost = warmth * warmth * rule->minds_temperature +
                    wetness * wetness * rule->minds_wetness - rule->bonus;
    if (!rule->has_limits)
        return cost;
    const vf height = load(&run->at[CLIMATE_HEIGHT][i]);
    return cost + BEYOND_LIMITS(vmax, splat(0), rule, height, height,
                                load(&run->at[CLIMATE_RIVER][i]), load(&run->at[CLIMATE_MESAS][i]));
}

static void choose_in_run(const fwi_biomes *biomes, const climate_run *run, size_t first,
                          size_t count, const fwi_cover *out)
{
    uint8_t contenders[FW_MAX_BIOMES];
    const uint32_t listed = list_contenders(biomes, run, contenders);
    LANE_ALIGNED uint32_t winners[CLIMATE_RUN];
    for (size_t i = 0; i < count; i += LANES) {
        const size_t n = first + i, left = count - i;
        const vf rain_matters = saturate(RAIN_MATTERS(load(&run->at[CLIMATE_WARMTH][i])));
        vf costs[FW_MAX_BIOMES], least = splat(INFINITY);
        vu winner = splat_u(0);
        for (uint32_t c = 0; c < listed; c++) {
            costs[c] = biome_cost(&biomes->rules[contenders[c]], run, i, rain_matters);
            winner = choose_u(lanes_greater(least, costs[c]), splat_u(contenders[c]), winner);
            least = vmin(least, costs[c]);
        }
        store_u(&winners[i], winner);

        /* A share of 0 adds nothing, so the sums do not depend on who else contends. */
        const vf noise = load_up_to(&out->woods[n], left) * 6.0f;
        const vf groves = vmax(0.85f + noise, splat(0.1f)); /* lone trees gather too */
        vf total = splat(0), woods = total, paints[FWI_COVER_PAINTS] = {total};
        for (uint32_t c = 0; c < listed; c++) {
            const vf lead = 1.0f - (costs[c] - least) * (1 / BIOME_BLEND);
            if (!lanes_not_negative(lead))
                continue;
            const fwi_biome_rule *rule = &biomes->rules[contenders[c]];
            const vf share = saturate(lead) * saturate(lead);
            total += share;
            woods += share * vmax(saturate(noise + rule->woods), groves * rule->lone_trees);
            for (int k = 0; out->paints[0] && k < FWI_COVER_PAINTS; k++)
                paints[k] += share * rule->paints[k];
        }
        const vf scale = 1.0f / total;
        store_up_to(&out->woods[n], left, saturate(woods * scale));
        for (int k = 0; out->paints[0] && k < FWI_COVER_PAINTS; k++)
            store_up_to(&out->paints[k][n], left, paints[k] * scale);
    }
    for (size_t i = 0; i < count; i++)
        out->biomes[first + i] = (uint8_t)winners[i];
}

void FWI_KERNEL(fwi_biomes_choose)(const fwi_biomes *biomes, size_t count, const fwi_land *land,
                                   const fwi_cover *out)
{
    for (size_t first = 0; first < count; first += CLIMATE_RUN) {
        const size_t length = count - first < CLIMATE_RUN ? count - first : CLIMATE_RUN;
        climate_run run;
        bend_climate(land, out, first, length, &run);
        choose_in_run(biomes, &run, first, length, out);
    }
}
