/* Chooses a road's heights: near the land's, within the grade, and alike where it meets itself. */
#include "world/edits/roads/way.h"

#include "base/error.h"
#include "world/edits/roads/graded_fit.h"
#include "world/ground/ground.h"
#include "world/ground/water.h"

#define CAUSEWAY_HEIGHT 1.0  /* above the sea */
#define FORD_TOLERANCE 0.75  /* metres by which the grade may keep a ford from its height */
#define BUILT_SLOPE 0.25     /* gentler edited ground is taken for a road or a yard */
#define VERTICAL_CURVE 10.0  /* metres over which a change of grade is spread */
#define STEEPEST_BETWEEN 2.0 /* rise over run, of the bank between two legs of a hairpin */
#define MOST_COMPARISONS 3e7
#define MOST_LINKS 2000000

/* How strongly a metre of road is held to its target. */
enum { ON_LAND = 1, ON_BUILT_GROUND = 64, IN_JOINT = 1 << 12, IN_FORD = 1 << 14, AT_END = 1 << 26 };

/* The weight of one step on land. Whole weights keep the fit's sums of them exact. */
#define STEP_WEIGHT 64.0

/* Two stations that are near on the map, though not along the road. */
typedef struct station_link {
    uint32_t a, b;
    double most_rise;
} station_link;

typedef struct grading {
    fwi_way *way;
    const fw_allocator *allocator;
    double grade;
    fwi_fit_point *points;
    double *low, *high; /* working space, for each station */
    fwi_buffer links;
    size_t link_count;
} grading;

/* An earlier road may have its middle at the generated height, so the edges count too. */
static bool is_reshaped(const fwi_way *way, const fwi_station *s)
{
    for (int side = -1; side <= 1; side++) {
        const double x = s->x - s->south * side * way->width / 2,
                     z = s->z + s->east * side * way->width / 2;
        if (fwi_relief_touches(way->world, (fw_region){x, z, x, z}) &&
            fwi_ground_at(way->world, x, z).height !=
                fwi_ground_generated_at(way->world, x, z).height)
            return true;
    }
    return false;
}

static bool survey_station(grading *g, uint32_t i)
{
    const fwi_way *way = g->way;
    fwi_station *s = &way->stations[i];
    const fwi_surface ground = fwi_ground_at(way->world, s->x, s->z);
    fw_water water;
    if (isnan(ground.height) || !fwi_water_at(way->world, s->x, s->z, &water))
        return false;
    s->is_built = fwi_length(ground.dx, ground.dz) < BUILT_SLOPE && is_reshaped(way, s);
    s->is_ford = water.kind == FW_WATER_RIVER || water.kind == FW_WATER_LAKE;

    const bool is_end = i == 0 || i + 1 == way->count;
    const double metres = (s[i + 1 < way->count].along - s[-(i > 0)].along) / 2;
    const double hold = is_end        ? AT_END
                        : s->is_ford  ? IN_FORD
                        : s->is_built ? ON_BUILT_GROUND
                                      : ON_LAND;
    const double least = s->is_ford                   ? water.level - FWI_FORD_DEPTH
                         : water.kind == FW_WATER_SEA ? water.level + CAUSEWAY_HEIGHT
                                                      : ground.height;
    g->points[i] = (fwi_fit_point){
        .target = fwi_max(ground.height, least),
        .weight = hold * (is_end ? STEP_WEIGHT : ceil(STEP_WEIGHT * metres / way->step))};
    return true;
}

static bool is_in_joint(const fwi_way *way, const fwi_station *s)
{
    return s->along < way->joints[0] ||
           way->stations[way->count - 1].along - s->along < way->joints[1];
}

/* How far from an end the road can follow built ground within its grade. `inwards` is 1 or -1. */
static double measure_joint(const grading *g, uint32_t end, int inwards)
{
    const fwi_way *way = g->way;
    const double longest = fwi_min(1.5 * way->half_bed, way->stations[way->count - 1].along / 3);
    const fwi_station *s = &way->stations[end];
    double length = 0;
    for (const fwi_fit_point *p = &g->points[end]; s->is_built && s[inwards].is_built;
         s += inwards, p += inwards) {
        const double run = fabs(s[inwards].along - s->along);
        if (length + run > longest || fabs(p[inwards].target - p->target) > g->grade * run + 1e-3)
            break;
        length += run;
    }
    return length;
}

static bool survey_land(grading *g)
{
    fwi_way *way = g->way;
    for (uint32_t i = 0; i < way->count; i++)
        if (!survey_station(g, i))
            return false;
    way->joints[0] = measure_joint(g, 0, 1);
    way->joints[1] = measure_joint(g, way->count - 1, -1);
    for (uint32_t i = 0; i < way->count; i++)
        if (is_in_joint(way, &way->stations[i]))
            g->points[i].weight = fwi_max(g->points[i].weight, IN_JOINT * STEP_WEIGHT);
    return true;
}

/* In a bend the grade holds at the bed's inner edge, which is shorter than its middle. */
static void limit_rises(grading *g)
{
    const fwi_way *way = g->way;
    const fwi_station *s = way->stations;
    double *share = g->low; /* of the grade, for the piece before each station */
    for (uint32_t i = 1; i < way->count; i++) {
        const double length = s[i].along - s[i - 1].along;
        const double turn = fwi_length(s[i].east - s[i - 1].east, s[i].south - s[i - 1].south);
        share[i] = fwi_clamp(1 - way->half_bed * turn / length, 0,
                             i > 1 ? fwi_min(share[i - 1] + length / VERTICAL_CURVE, 1) : 1);
    }
    for (uint32_t i = way->count - 1; i > 0; i--) {
        const double length = s[i].along - s[i - 1].along;
        if (i + 1 < way->count)
            share[i] = fwi_min(share[i], share[i + 1] + length / VERTICAL_CURVE);
        g->points[i].most_rise = g->grade * length * share[i];
    }
}

/* From the ends of the cross-section at `b` to the one at `a`. */
static double ends_to_section(const fwi_station *a, const fwi_station *b, double half,
                              bool *out_straddles)
{
    double nearest = INFINITY, ahead[2];
    for (int k = 0; k < 2; k++) {
        const double side = k ? half : -half;
        const double x = b->x - b->south * side - a->x, z = b->z + b->east * side - a->z;
        ahead[k] = x * a->east + z * a->south;
        nearest = fwi_min(
            nearest, fwi_length(ahead[k], fwi_outside(z * a->east - x * a->south, -half, half)));
    }
    *out_straddles = ahead[0] * ahead[1] < 0;
    return nearest;
}

static double sections_apart(const fwi_station *a, const fwi_station *b, double half)
{
    bool b_straddles, a_straddles;
    const double gap = fwi_min(ends_to_section(a, b, half, &b_straddles),
                               ends_to_section(b, a, half, &a_straddles));
    return a_straddles && b_straddles ? 0 : gap;
}

/* `climbs` has the most that the road can climb from its start to each station. */
static bool link_if_near(grading *g, const double *climbs, uint32_t a, uint32_t b)
{
    const fwi_way *way = g->way;
    const fwi_station *from = &way->stations[a], *to = &way->stations[b];
    if (fwi_length(to->x - from->x, to->z - from->z) > 3 * way->half_bed)
        return true;
    const double gap = sections_apart(from, to, way->half_bed);
    const double most_rise =
        g->grade * fwi_min(gap, way->step) + STEEPEST_BETWEEN * fwi_max(gap - way->step, 0);
    if (most_rise > climbs[b] - climbs[a] - 1e-3)
        return true;
    if (!fwi_reserve(g->allocator, &g->links, (g->link_count + 1) * sizeof(station_link)))
        return false;
    ((station_link *)g->links.data)[g->link_count++] = (station_link){a, b, most_rise};
    return true;
}

static bool link_stretches(grading *g, const double *climbs, uint32_t one, uint32_t other)
{
    const uint32_t count = g->way->count, first = other * FWI_STRETCH_PIECES;
    for (uint32_t a = one * FWI_STRETCH_PIECES; a <= (one + 1) * FWI_STRETCH_PIECES && a < count;
         a++)
        for (uint32_t b = fwi_maxu(a + 2, first); b <= first + FWI_STRETCH_PIECES && b < count; b++)
            if (!link_if_near(g, climbs, a, b))
                return false;
    return true;
}

static fw_result link_stations(grading *g, fw_error *error)
{
    const fwi_way *way = g->way;
    double *climbs = g->low, comparisons = 0;
    climbs[0] = 0;
    for (uint32_t i = 1; i < way->count; i++)
        climbs[i] = climbs[i - 1] + g->points[i].most_rise;
    for (uint32_t one = 0; one < fwi_way_stretch_count(way); one++) {
        for (uint32_t other = one; other < fwi_way_stretch_count(way); other++) {
            if (fwi_regions_apart(way->stretches[one], way->stretches[other]) > 3 * way->half_bed)
                continue;
            comparisons += other > one + 1 ? FWI_STRETCH_PIECES * FWI_STRETCH_PIECES : 0;
            if (comparisons > MOST_COMPARISONS || g->link_count > MOST_LINKS)
                return FWI_FAIL(error, FW_ERROR_LIMIT,
                                "the road runs over itself too often; build it in parts");
            if (!link_stretches(g, climbs, one, other))
                return FWI_NO_MEMORY(error, "the edit");
        }
    }
    return FW_OK;
}

static bool pull_down(double *heights, uint32_t a, uint32_t b, double most_rise)
{
    const bool is_steep = fabs(heights[a] - heights[b]) > most_rise + 1e-4;
    heights[a] = fwi_min(heights[a], heights[b] + most_rise);
    heights[b] = fwi_min(heights[b], heights[a] + most_rise);
    return is_steep;
}

/* Lowers each height as little as it takes to keep every limit. Those along the road come last. */
static void lower_to_limits(const grading *g, double *heights)
{
    const station_link *links = g->links.data;
    const uint32_t count = g->way->count;
    bool is_steep = true;
    for (int pass = 0; is_steep && pass < 32; pass++) {
        is_steep = false;
        for (size_t n = 0; n < g->link_count; n++) {
            const station_link *link = &links[pass & 1 ? g->link_count - 1 - n : n];
            is_steep |= pull_down(heights, link->a, link->b, link->most_rise);
        }
        for (uint32_t i = 1; i < count; i++)
            is_steep |= pull_down(heights, i - 1, i, g->points[i].most_rise);
        for (uint32_t i = count - 1; i > 0; i--)
            is_steep |= pull_down(heights, i - 1, i, g->points[i].most_rise);
    }
}

/* The highest that the road can be at each station, given its ends; or minus the lowest. */
static void reach_from_ends(const grading *g, double sign, double *out)
{
    const uint32_t last = g->way->count - 1;
    for (uint32_t i = 0; i <= last; i++)
        out[i] = i == 0 || i == last ? sign * g->points[i].target : 4 * FW_MAX_HEIGHT;
    lower_to_limits(g, out);
}

static fw_result check_ends(const grading *g, fw_error *error)
{
    const uint32_t last = g->way->count - 1;
    const double rise = fabs(g->points[last].target - g->points[0].target);
    reach_from_ends(g, 1, g->high);
    const double climb = fabs(g->high[last] - g->high[0]);
    if (climb >= rise - 1e-3)
        return FW_OK;
    return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                    "the road's ends differ by %.1f m in height, but at a grade of %g%% this line "
                    "climbs only %.1f m; make it longer, or allow a steeper grade",
                    rise, 100 * g->grade, climb);
}

/* Moves each station towards the straight line between its neighbours, as far as the grade allows.
 */
static void round_profile(grading *g)
{
    const fwi_way *way = g->way;
    const double spread = fwi_clamp(VERTICAL_CURVE / way->step, 2, 16);
    for (int pass = 0; pass < (int)(spread * spread / 2); pass++) {
        for (uint32_t parity = 1; parity <= 2; parity++) {
            for (uint32_t i = parity; i + 1 < way->count; i += 2) {
                const fwi_station *s = &way->stations[i];
                fwi_fit_point *p = &g->points[i];
                const double share = (s->along - s[-1].along) / (s[1].along - s[-1].along);
                const double straight = p[-1].height + (p[1].height - p[-1].height) * share;
                if (!s->is_ford && !is_in_joint(way, s))
                    p->height = fwi_clamp(
                        straight,
                        fwi_max(p[-1].height - p->most_rise, p[1].height - p[1].most_rise),
                        fwi_min(p[-1].height + p->most_rise, p[1].height + p[1].most_rise));
            }
        }
    }
}

/* The mean, the higher and the lower of two profiles keep any limit that both keep. */
static void settle_heights(grading *g)
{
    fwi_way *way = g->way;
    for (uint32_t i = 0; i < way->count; i++) {
        g->low[i] = g->points[i].height;
        g->high[i] = -g->points[i].height;
    }
    lower_to_limits(g, g->low);
    lower_to_limits(g, g->high);
    for (uint32_t i = 0; i < way->count; i++)
        way->stations[i].height = (g->low[i] - g->high[i]) / 2;
    reach_from_ends(g, -1, g->low);
    reach_from_ends(g, 1, g->high);
    for (uint32_t i = 0; i < way->count; i++)
        way->stations[i].height = fwi_clamp(way->stations[i].height, -g->low[i], g->high[i]);
}

static fw_result check_fords(const grading *g, fw_error *error)
{
    for (uint32_t i = 0; i < g->way->count; i++) {
        const fwi_station *s = &g->way->stations[i];
        if (s->is_ford && fabs(s->height - g->points[i].target) > FORD_TOLERANCE)
            return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                            "at a grade of %g%% the road cannot ford the water at %.0f, %.0f; "
                            "cross it elsewhere, or allow a steeper grade",
                            100 * g->grade, s->x, s->z);
    }
    return FW_OK;
}

static fw_result find_profile(grading *g, fw_error *error)
{
    if (!survey_land(g))
        return FWI_GENERATOR_FAILED(g->way->world, error);
    limit_rises(g);
    fw_result result = link_stations(g, error);
    if (result == FW_OK)
        result = check_ends(g, error);
    if (result != FW_OK)
        return result;
    if (!fwi_graded_fit(g->allocator, g->points, g->way->count))
        return FWI_NO_MEMORY(error, "the edit");
    round_profile(g);
    settle_heights(g);
    return check_fords(g, error);
}

fw_result fwi_way_grade(fwi_way *way, double max_grade, fw_error *error)
{
    grading g = {.way = way, .allocator = &way->world->desc->allocator, .grade = max_grade};
    g.points = fwi_alloc_zeroed(g.allocator, way->count * sizeof *g.points);
    g.low = fwi_alloc_zeroed(g.allocator, way->count * sizeof *g.low);
    g.high = fwi_alloc_zeroed(g.allocator, way->count * sizeof *g.high);
    const fw_result result =
        g.points && g.low && g.high ? find_profile(&g, error) : FWI_NO_MEMORY(error, "the edit");
    fwi_free(*g.allocator, g.points);
    fwi_free(*g.allocator, g.low);
    fwi_free(*g.allocator, g.high);
    fwi_free(*g.allocator, g.links.data);
    return result;
}
