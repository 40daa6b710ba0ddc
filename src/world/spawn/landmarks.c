#include "world/spawn/landmarks.h"

#include "base/memory.h"

enum { SURVEY_SIDE = 57, SURVEY_PLACES = SURVEY_SIDE * SURVEY_SIDE, SURVEY_RIM = 3 };

/* Metres from the origin. Even from a coast, a view of 32 km meets no second continent. */
#define INLAND_REACH 55000.0
#define COAST_REACH 80000.0

typedef struct land_survey {
    fw_axis axis;
    float heights[SURVEY_PLACES], water[SURVEY_PLACES], banks[SURVEY_PLACES];
    float temperature[SURVEY_PLACES], rain[SURVEY_PLACES], mesas[SURVEY_PLACES];
    float wanted_temperature, wanted_rain;
    fwi_landmark_kind kind;
    fwi_landmarks *landmarks;
} land_survey;

/* Keeps the best landmarks, and of two that are close together the better. */
static void offer_landmark(const land_survey *s, fwi_landmark landmark)
{
    fwi_landmarks *landmarks = s->landmarks;
    fwi_landmark *rival = NULL;
    bool is_close = false;
    for (fwi_landmark *kept = landmarks->best;
         !is_close && kept < landmarks->best + landmarks->count; kept++) {
        is_close = fabs(kept->at.x - landmark.at.x) + fabs(kept->at.z - landmark.at.z) <
                   0.9 * s->axis.step;
        rival = is_close || !rival || kept->merit < rival->merit ? kept : rival;
    }
    if (!is_close && landmarks->count < FWI_MOST_LANDMARKS)
        landmarks->best[landmarks->count++] = landmark;
    else if (rival && landmark.merit > rival->merit)
        *rival = landmark;
}

/* From 1 in the wanted climate down to a half. */
static float climate_appeal(const land_survey *s, uint32_t n)
{
    const float warmth = (s->temperature[n] - s->wanted_temperature) / 6;
    const float wetness = (sqrtf(s->rain[n]) - sqrtf(s->wanted_rain)) / 9;
    return 0.5f + 0.5f / (1 + warmth * warmth + wetness * wetness);
}

typedef struct height_range {
    float low, high;
} height_range;

static height_range range_around(const land_survey *s, uint32_t n, int32_t reach)
{
    height_range range = {INFINITY, -INFINITY};
    for (int32_t j = -reach; j <= reach; j += reach) {
        for (int32_t i = -reach; i <= reach; i += reach) {
            const float height = s->heights[(int32_t)n + j * SURVEY_SIDE + i];
            range = (height_range){fwi_minf(range.low, height), fwi_maxf(range.high, height)};
        }
    }
    return range;
}

/* Rises from 0 towards 1, and is a half at `half`. */
static float diminishing(float amount, float half)
{
    return amount > 0 ? amount / (amount + half) : 0;
}

static float merit_of_place(const land_survey *s, uint32_t n)
{
    const float height = s->heights[n];
    const height_range near = range_around(s, n, 1);
    const float peaks = fwi_maxf(range_around(s, n, SURVEY_RIM).high, near.high) - height;
    const bool is_wet = s->water[n] > height;
    if (height < 0)
        return s->kind == FWI_LANDMARK_COAST ? diminishing(near.high, 250) : 0;
    switch (s->kind) {
    case FWI_LANDMARK_CANYON:
        return s->mesas[n] > 0.5f ? s->mesas[n] * diminishing(near.high - height, 150) : 0;
    case FWI_LANDMARK_LAKE: /* under peaks, but not in a pit */
        return is_wet && s->banks[n] > 0 ? diminishing(peaks - 0.6f * (near.high - height), 400)
                                         : 0;
    case FWI_LANDMARK_PLAIN:
        return diminishing(peaks, 700) * (1 - diminishing(near.high - near.low, 250));
    case FWI_LANDMARK_SUMMIT:
        return height == near.high ? height / 2500 * diminishing(height - near.low, 200) : 0;
    case FWI_LANDMARK_ANY_LAND:
        return is_wet ? 0 : diminishing(peaks + 10, 600);
    default:
        return 0;
    }
}

static void offer_places(const land_survey *s)
{
    const double reach = -fwi_axis_at(&s->axis, SURVEY_RIM);
    for (uint32_t j = SURVEY_RIM; j < SURVEY_SIDE - SURVEY_RIM; j++) {
        for (uint32_t i = SURVEY_RIM; i < SURVEY_SIDE - SURVEY_RIM; i++) {
            const uint32_t n = j * SURVEY_SIDE + i;
            const fw_vec3 at = {fwi_axis_at(&s->axis, i),
                                fwi_maxf(fwi_maxf(s->heights[n], s->water[n]), 0),
                                fwi_axis_at(&s->axis, j)};
            const float merit =
                at.x * at.x + at.z * at.z <= reach * reach ? merit_of_place(s, n) : 0;
            if (merit > 0)
                offer_landmark(s, (fwi_landmark){at, {0, 0}, merit * climate_appeal(s, n)});
        }
    }
}

static void offer_piece(void *user, const fwi_river_piece *piece)
{
    const land_survey *s = user;
    const fw_vec3 at = piece->to, along = fwi_along(at, piece->from, -1);
    const double reach = -fwi_axis_at(&s->axis, SURVEY_RIM);
    const double run = sqrt(along.x * along.x + along.z * along.z);
    const bool is_fall = s->kind == FWI_LANDMARK_FALL;
    /* A river's level is still only in a lake. */
    if ((is_fall ? -along.y < 0.6 * run : along.y == 0) || run == 0 ||
        at.x * at.x + at.z * at.z > reach * reach)
        return;
    const uint32_t n = (uint32_t)(at.z / s->axis.step + SURVEY_SIDE / 2.0) * SURVEY_SIDE +
                       (uint32_t)(at.x / s->axis.step + SURVEY_SIDE / 2.0);
    const float merit =
        is_fall ? diminishing((float)-along.y, 20) * diminishing(piece->width, 10)
                : diminishing(piece->width, 25) * (1 - diminishing((float)(-along.y / run), 0.02f));
    offer_landmark(
        s, (fwi_landmark){at, {along.x / run, along.z / run}, merit * climate_appeal(s, n)});
}

/* Samples a disc, since the corners of the square may lie on other continents. The rest stays 0. */
static bool take_survey(const fwi_generator *generator, land_survey *s)
{
    enum { MIDDLE = SURVEY_SIDE / 2, RADIUS = MIDDLE + 2 };
    for (int32_t j = -MIDDLE; j <= MIDDLE; j++) {
        const int32_t half = (int32_t)fwi_min(sqrt(RADIUS * RADIUS - j * j), MIDDLE);
        const int32_t n = (j + MIDDLE) * SURVEY_SIDE + MIDDLE - half;
        const fwi_land row = {.heights = &s->heights[n],
                              .water = &s->water[n],
                              .banks = &s->banks[n],
                              .temperature = &s->temperature[n],
                              .rain = &s->rain[n],
                              .mesas = &s->mesas[n]};
        if (!generator->ops->land(generator,
                                  &(fw_axis){0, s->axis.step, -half, (uint32_t)(2 * half + 1)},
                                  &(fw_axis){0, s->axis.step, j, 1}, &row))
            return false;
    }
    return true;
}

bool fwi_landmarks_find(const fw_world *world, fwi_landmark_kind kind, fwi_landmarks *out)
{
    static const float climates[][2] = {{22, 250}, {7, 1200}, {24, 2200}, {13, 700}};
    const fwi_generator *generator = world->generator;
    const double reach =
        fwi_min(kind == FWI_LANDMARK_COAST ? COAST_REACH : INLAND_REACH, 0.8 * world->bounds.x1);
    /* A canyon is at its best where nothing hides its rock. */
    const float *climate = climates[kind == FWI_LANDMARK_CANYON ? 0 : world->desc->seed % 4];
    /* Sampling the land takes most of the stack that a query may use. */
    land_survey *s = fwi_alloc_zeroed(&world->desc->allocator, sizeof *s);
    if (!s)
        return false;
    s->axis = (fw_axis){0, 2 * reach / (SURVEY_SIDE - 1 - 2 * SURVEY_RIM), -(SURVEY_SIDE / 2),
                        SURVEY_SIDE};
    s->wanted_temperature = climate[0];
    s->wanted_rain = climate[1];
    s->kind = kind;
    s->landmarks = out;
    out->count = 0;
    bool is_done = take_survey(generator, s);
    if (is_done && (kind == FWI_LANDMARK_RIVER || kind == FWI_LANDMARK_FALL))
        is_done = generator->ops->river_pieces(generator, (fw_region){-reach, -reach, reach, reach},
                                               kind == FWI_LANDMARK_RIVER ? 18 : 7, offer_piece, s);
    else if (is_done)
        offer_places(s);
    fwi_free(world->desc->allocator, s);
    return is_done;
}
