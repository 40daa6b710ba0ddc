/* Temperature from latitude, and rain from a wind that dries over land and behind ranges. */
#include "gen/v2/land/climate.h"

#include "base/hash.h"
#include "base/maths.h"
#include "gen/v2/land/solve.h"

/* From an equator to a pole, in metres. It is short, so that one continent has many climates. */
#define HEMISPHERE 400000.0
#define HOTTEST_SEA 30.0
#define COLDEST_SEA (-7.0)

double fwi_climate_equator(uint64_t seed)
{
    return HEMISPHERE * (0.2 + 0.3 * fwi_die(fwi_hash(seed, FWI_PLATE_WARMTH), 0));
}

float fwi_ocean_temperature(const fwi_globe *globe, double z)
{
    const double turns = (z - globe->equator) / (2 * HEMISPHERE);
    const double latitude = 2 * fabs(turns - floor(turns + 0.5));
    return (float)(HOTTEST_SEA + (COLDEST_SEA - HOTTEST_SEA) * latitude);
}

/* The tropics and the temperate belt are wet. Between them and at the poles, air sinks. */
static float belt_rain(float temperature)
{
    static const float rains[] = {450, 700, 1150, 1500, 1500, 1150, 750, 1300, 2900, 3000};
    const float at = fwi_minf(fwi_maxf((temperature + 6) / 4.5f, 0), 8.99f);
    const int below = (int)at;
    return rains[below] + (rains[below + 1] - rains[below]) * (at - (float)below);
}

/* What the wind carries across one column of nodes. It has a rim at each end. */
typedef struct air {
    float moisture[FWI_MOST_SIDE + 2];
    float barrier[FWI_MOST_SIDE + 2]; /* the height that it has been lifted to */
    float lift[FWI_MOST_SIDE + 2];    /* how fast it has lately been rising */
} air;

static float mix_air(const float *values, uint32_t j, float veer)
{
    return values[j - 1] * (0.3f + veer) + values[j] * 0.4f + values[j + 1] * (0.3f - veer);
}

/* Writes a factor on each node's rain. */
static void blow_wind(const fwi_solve *s, float *out)
{
    const uint64_t dice = fwi_hash(s->continent->plate.seed, FWI_PLATE_WIND);
    const bool from_west = fwi_die(dice, 0) < 0.6f;
    const float veer = 0.5f * fwi_die(dice, 1) - 0.25f;
    air columns[2] = {0};
    for (uint32_t j = 0; j < s->side + 2; j++)
        columns[0].moisture[j] = columns[1].moisture[j] = 1;
    for (uint32_t step = 0; step < s->side; step++) {
        const air *before = &columns[step & 1];
        air *now = &columns[~step & 1];
        uint32_t n = from_west ? step : s->side - 1 - step;
        for (uint32_t j = 1; j <= s->side; j++, n += s->side) {
            const float height = s->continent->heights[n];
            const float moisture = mix_air(before->moisture, j, veer);
            const float barrier = mix_air(before->barrier, j, veer) * 0.988f;
            const float climb = fwi_maxf(height - barrier, 0) * 0.2f;
            now->barrier[j] = barrier + climb;
            now->lift[j] = mix_air(before->lift, j, veer) * 0.88f + climb * 0.12f;
            now->moisture[j] = height > 0 ? moisture * (0.9986f - climb * 0.0001f)
                                          : moisture + (1 - moisture) * 0.03f;
            const float shadow = fwi_maxf(barrier - fwi_maxf(height, 0), 0) * (1 / 1100.0f);
            out[n] = moisture * (1.08f + now->lift[j] * 0.03f) / (1 + shadow * shadow);
        }
    }
}

void fwi_solve_climate(fwi_solve *s)
{
    fwi_continent *c = s->continent;
    float *wind = s->scratch[0], *warmth = s->scratch[1], *wetness = s->scratch[2];
    blow_wind(s, wind);
    fwi_solve_noise(s, FWI_PLATE_WARMTH, 38000, 4, 0.5, warmth);
    fwi_solve_noise(s, FWI_PLATE_RAIN, 33000, 4, 0.5, wetness);
    for (uint32_t j = 0, n = 0; j < s->side; j++) {
        const float at_sea = fwi_ocean_temperature(s->globe, c->north + j * (double)FWI_NODE_STEP);
        for (uint32_t i = 0; i < s->side; i++, n++) {
            const float temperature = at_sea + 11 * warmth[n] * s->inland[n];
            const float luck = fwi_maxf(1 + 1.3f * wetness[n], 0.3f);
            const float mesas =
                (float)(int32_t)(c->traits[n] >> FWI_TRAIT_MESAS & FWI_WHOLE_TRAIT) /
                FWI_WHOLE_TRAIT;
            const float own = belt_rain(temperature) * wind[n] * luck * luck * (1 - 0.55f * mesas);
            const float rain = FWI_OCEAN_RAIN +
                               (fwi_minf(fwi_maxf(own, 50), 3500) - FWI_OCEAN_RAIN) * s->inland[n];
            c->climates[n] =
                (uint32_t)(int32_t)((temperature - FWI_COLDEST) * FWI_STEPS_PER_DEGREE) |
                (uint32_t)(int32_t)rain << 16;
            s->discharges[n] = s->kinds[n] == FWI_DRY_LAND ? FWI_NODE_AREA * rain / 1000 : 0;
        }
    }
    for (uint32_t i = 0; i < s->order_count; i++)
        s->discharges[s->receivers[s->order[i]]] += s->discharges[s->order[i]];
}
