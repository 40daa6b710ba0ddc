/*
 * Hollows that hold water: the sea's bed, drowned valleys and lakes. A steady state has no pits, so
 * a lake is a length of valley that is deepened behind its outlet, as ice does it.
 */
#include "gen/v2/land/solve.h"

#include "base/hash.h"
#include "base/maths.h"

enum { MOST_LAKE_NODES = 90 };

typedef struct lake {
    uint32_t outlet;
    uint32_t nodes[MOST_LAKE_NODES];
    uint32_t count;
} lake;

static uint32_t lake_at(const fwi_solve *s, uint32_t node)
{
    return s->continent->traits[node] >> FWI_TRAIT_LAKE;
}

/* The ground is smoothed between nodes, so a bed must be deeper by a share of its walls. */
static float walls_around(const fwi_solve *s, uint32_t node, float level)
{
    const fwi_neighbours around = fwi_neighbours_of(s->side);
    float sum = 0;
    for (int k = 0; k < 8; k++)
        sum += fwi_maxf(s->continent->heights[node + around.steps[k]] - level, 0);
    return sum * 0.12f;
}

/* Takes the nodes upstream of the outlet, lowest first. */
static void spread_lake(const fwi_solve *s, uint32_t most, float top, lake *l)
{
    const fwi_neighbours around = fwi_neighbours_of(s->side);
    const float *heights = s->continent->heights;
    uint32_t shore[8 * MOST_LAKE_NODES + 8], shore_count = 0;
    l->count = 0;
    for (uint32_t n = l->outlet; l->count < most; l->nodes[l->count++] = n) {
        for (int k = 0; k < 8; k++) {
            const uint32_t source = n + around.steps[k];
            if (s->receivers[source] == n && heights[source] < top)
                shore[shore_count++] = source;
        }
        if (shore_count == 0)
            return;
        uint32_t lowest = 0;
        for (uint32_t i = 1; i < shore_count; i++)
            lowest = heights[shore[i]] < heights[shore[lowest]] ? i : lowest;
        n = shore[lowest];
        shore[lowest] = shore[--shore_count];
    }
}

static bool is_just_below(const fwi_solve *s, uint32_t outlet, uint32_t node)
{
    for (int steps = 0; steps < 3; steps++, outlet = s->receivers[outlet])
        if (outlet == node)
            return true;
    return false;
}

/* A river in a lake's mask is held at the lake's level, which would put a lower one on a dyke. */
static bool is_beside_lower_river(const fwi_solve *s, const lake *l, uint32_t node)
{
    const fwi_neighbours around = fwi_neighbours_of(s->side);
    const float *heights = s->continent->heights;
    for (int k = 0; k < 8; k++) {
        const uint32_t n = node + around.steps[k];
        if (heights[n] < heights[l->outlet] && fwi_is_river(s, n) &&
            !is_just_below(s, l->outlet, n))
            return true;
    }
    return false;
}

/* A lake needs room from other lakes, from the sea, and from lower rivers but its own. */
static bool has_room(const fwi_solve *s, const lake *l)
{
    for (uint32_t i = 0; i < l->count; i++) {
        for (uint32_t j = 0; j < 25; j++) {
            const uint32_t n = l->nodes[i] + (j / 5 - 2) * s->side + (j % 5 - 2);
            if (lake_at(s, n) || s->continent->heights[n] < 0)
                return false;
        }
        if (is_beside_lower_river(s, l, l->nodes[i]))
            return false;
    }
    return true;
}

static void dig_lake(fwi_solve *s, const lake *l, uint32_t number)
{
    const fwi_neighbours around = fwi_neighbours_of(s->side);
    fwi_continent *c = s->continent;
    const float level = c->heights[l->outlet], depth = 3 + 2.2f * sqrtf((float)l->count);
    c->lake_levels[number] = level;
    for (uint32_t i = 0; i < l->count; i++) {
        const uint32_t n = l->nodes[i];
        c->traits[n] |= number << FWI_TRAIT_LAKE;
        for (int k = 0; k < 8; k++)
            if (c->heights[n + around.steps[k]] > level &&
                !is_beside_lower_river(s, l, n + around.steps[k]))
                c->traits[n + around.steps[k]] |= number << FWI_TRAIT_LAKE;
    }
    for (uint32_t i = 0; i < l->count; i++)
        c->heights[l->nodes[i]] = level;
    for (uint32_t i = 0; i < l->count; i++) {
        /* The bed stays shallow near the rim, so that the ground makes the shore and not the mask.
         */
        const uint32_t n = l->nodes[i];
        float share = 1;
        for (int k = 0; k < 8; k++)
            share = lake_at(s, n + around.steps[k]) ? share : 0.35f;
        c->heights[n] = fwi_maxf(level - (depth + 0.7f * walls_around(s, n, level)) * share, 0.5f);
    }
}

static void dig_lakes(fwi_solve *s)
{
    const fwi_continent *c = s->continent;
    const uint64_t seed = fwi_hash(c->plate.seed, FWI_PLATE_LAKES);
    const float chance = fwi_minf(0.03f, 1500 / (float)(s->order_count + 1));
    uint32_t made = 0;
    for (uint32_t i = s->order_count; i-- > 0 && made < FWI_MOST_LAKES;) {
        lake l;
        l.outlet = s->order[i];
        const float level = c->heights[l.outlet], discharge = s->discharges[l.outlet];
        if (level < 16 || discharge < 3 || !fwi_is_river(s, l.outlet))
            continue;
        const uint64_t dice = fwi_hash(seed, l.outlet);
        if (fwi_die(dice, 0) > chance * (0.5f + 1.5f * s->steepness[l.outlet]))
            continue;
        const float size = fwi_die(dice, 1) * fwi_die(dice, 2);
        const float most = fwi_minf(2 + sqrtf(discharge) * (0.6f + 12 * size), MOST_LAKE_NODES);
        spread_lake(s, (uint32_t)most, level + 14 + 420 * s->steepness[l.outlet], &l);
        if (l.count >= 3 && has_room(s, &l))
            dig_lake(s, &l, ++made);
    }
}

/* Gullies are as deep as the land around is steep, and the large ones keep to the uplands. */
static void measure_roughness(fwi_solve *s)
{
    const fwi_neighbours around = fwi_neighbours_of(s->side);
    fwi_continent *c = s->continent;
    for (uint32_t i = 0; i < s->order_count; i++) {
        const uint32_t n = s->order[i];
        if (s->kinds[n] != FWI_DRY_LAND)
            continue;
        float low = c->heights[n], high = low;
        for (int k = 0; k < 8; k++) {
            low = fwi_minf(low, c->heights[n + around.steps[k]]);
            high = fwi_maxf(high, c->heights[n + around.steps[k]]);
        }
        float relief = fwi_minf((high - fwi_maxf(low, 0)) * (1 / 520.0f), 1);
        float upland = fwi_is_river(s, n) ? 0 : 1 / (0.92f + 0.35f * s->catchments[n]);
        /* Under still water they give the shore its bays and points. */
        if (c->heights[n] < (lake_at(s, n) ? c->lake_levels[lake_at(s, n)] : 0)) {
            upland = 0.3f;
            relief = fwi_maxf(relief, 0.3f);
        }
        c->traits[n] |=
            fwi_trait(fwi_maxf(relief, 0), FWI_TRAIT_ROUGH) | fwi_trait(upland, FWI_TRAIT_UPLAND);
    }
}

static void lay_sea_bed(fwi_solve *s)
{
    float *heights = s->continent->heights;
    for (uint32_t n = 0; n < s->count; n++) {
        if (s->kinds[n] == FWI_OPEN_SEA)
            heights[n] = s->sea_bed[n];
        else if (s->kinds[n] == FWI_SHALLOWS)
            heights[n] = s->sea_bed[n] - 0.2f * walls_around(s, n, 0);
        else if (heights[n] < 2)
            heights[n] = fwi_minf(heights[n], 0) - 4 - walls_around(s, n, 0);
    }
}

void fwi_solve_basins(fwi_solve *s)
{
    lay_sea_bed(s);
    dig_lakes(s);
    measure_roughness(s);
}
