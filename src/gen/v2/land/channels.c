/* The course of each river between its nodes: a curve that meanders where the valley is flat. */
#include "gen/v2/land/solve.h"

#include "base/hash.h"
#include "base/maths.h"
#include "base/memory.h"
#include "gen/v2/land/sampling.h"

typedef struct place {
    float x, z;
} place;

/* What is known of a reach while it is laid out. */
typedef struct course {
    place from, to;
    place heading;  /* at `from`, of length 1 */
    float flatness; /* from 0 in a gorge to 1 on a plain */
    float side;     /* 1 or -1: where its last bend lay */
} course;

static place blend_places(place a, place b, float t)
{
    return (place){a.x + (b.x - a.x) * t, a.z + (b.z - a.z) * t};
}

static float length_between(place a, place b)
{
    return sqrtf((b.x - a.x) * (b.x - a.x) + (b.z - a.z) * (b.z - a.z));
}

static place heading_between(place a, place b)
{
    const float length = fwi_maxf(length_between(a, b), 1);
    return (place){(b.x - a.x) / length, (b.z - a.z) / length};
}

/* The width grows as the discharge to the power of 3/8. */
static float width_for(float discharge)
{
    const float root = sqrtf(sqrtf(discharge));
    return 3.8f * root * sqrtf(root);
}

static bool list_reaches(fwi_solve *s)
{
    fwi_continent *c = s->continent;
    for (uint32_t i = 0; i < s->order_count; i++)
        c->reach_count += fwi_is_river(s, s->order[i]);
    c->reaches = fwi_solve_keep(s, c->reach_count * sizeof *c->reaches);
    if (!c->reaches)
        return false;

    uint32_t *reach_of = s->order;
    s->reach_of = reach_of;
    for (uint32_t i = 0, count = 0; i < s->order_count; i++) {
        const uint32_t n = s->order[i];
        if (fwi_is_river(s, n))
            c->reaches[count++] = (fwi_river_reach){.node = n,
                                                    .main_source = FWI_NO_REACH,
                                                    .in_sea = c->heights[n] < 0,
                                                    .catchment = s->catchments[n]};
    }
    for (uint32_t i = 0; i < c->reach_count; i++)
        reach_of[c->reaches[i].node] = i;
    for (uint32_t i = 0; i < c->reach_count; i++) {
        fwi_river_reach *reach = &c->reaches[i];
        const uint32_t to = s->receivers[reach->node];
        reach->next = fwi_is_river(s, to) ? reach_of[to] : FWI_NO_REACH;
        if (reach->next == FWI_NO_REACH)
            continue;
        fwi_river_reach *next = &c->reaches[reach->next];
        if (next->source_count++ == 0 ||
            s->discharges[reach->node] > s->discharges[c->reaches[next->main_source].node])
            next->main_source = i;
    }
    return true;
}

static place place_of_node(const fwi_solve *s, uint32_t node)
{
    const uint32_t row = node / s->side;
    return (place){(float)(node % s->side) * FWI_NODE_STEP, (float)row * FWI_NODE_STEP};
}

/* A reach starts where the smoothed ground has its valley, which cuts the corner at its node. */
static void place_starts(const fwi_solve *s, course *courses)
{
    const fwi_continent *c = s->continent;
    for (uint32_t first = 0; first < c->reach_count; first += FWI_MOST_POINTS) {
        const uint32_t count = fwi_minu(FWI_MOST_POINTS, c->reach_count - first);
        fwi_points points;
        for (uint32_t i = 0; i < count; i++) {
            const fwi_river_reach *reach = &c->reaches[first + i];
            const uint32_t above =
                reach->source_count ? c->reaches[reach->main_source].node : reach->node;
            const place between = blend_places(place_of_node(s, above),
                                               place_of_node(s, s->receivers[reach->node]), 0.5f);
            const place at = blend_places(place_of_node(s, reach->node), between, 0.33f);
            points.x.at[i] = c->west + at.x;
            points.z.at[i] = c->north + at.z;
        }
        fwi_points_finish(&points, count);
        FWI_PICK_KERNEL(s->globe->simd, fwi_undo_push)(s->globe, FWI_DETAIL_BEND, 3, &points);
        for (uint32_t i = 0; i < count; i++)
            courses[first + i].from =
                (place){(float)(points.x.at[i] - c->west), (float)(points.z.at[i] - c->north)};
    }
}

static void plan_courses(fwi_solve *s, course *courses)
{
    fwi_continent *c = s->continent;
    const fwi_neighbours around = fwi_neighbours_of(s->side);
    for (uint32_t i = 0; i < c->reach_count; i++) {
        fwi_river_reach *reach = &c->reaches[i];
        course *own = &courses[i];
        const uint32_t n = reach->node, to = s->receivers[n];
        const place start = place_of_node(s, n), end = place_of_node(s, to);
        own->to = reach->next != FWI_NO_REACH
                      ? courses[reach->next].from
                      : (place){own->from.x + end.x - start.x, own->from.z + end.z - start.z};
        own->heading = heading_between(
            reach->source_count ? courses[reach->main_source].from : own->from, own->to);

        float walls = 0;
        for (int k = 0; k < 8; k++)
            walls += fabsf(c->heights[n + around.steps[k]] - c->heights[n]);
        const float slope = fabsf(c->heights[n] - c->heights[to]) / FWI_NODE_STEP;
        own->flatness = fwi_maxf(1 - slope * 22, 0) / (1 + walls * (1 / 900.0f));
        reach->first_span = c->span_count;
        reach->span_count = own->flatness > 0.5f && !reach->in_sea ? 2 : 1;
        c->span_count += reach->span_count;
    }
}

static fwi_channel_span cross_section(const fwi_solve *s, const fwi_river_reach *reach,
                                      float flatness)
{
    const float width = width_for(s->discharges[reach->node]);
    const float plain = 2 + fwi_minf(12 + 3.2f * width, 130) * flatness * (0.4f + 0.6f * flatness);
    return (fwi_channel_span){.half_width = width / 2,
                              .depth = fwi_minf(0.5f + 0.06f * width, 6),
                              .freeboard = fwi_minf(0.45f + 0.03f * width, 1.6f),
                              .plain = plain,
                              .side = 0.55f - 0.5f * flatness,
                              .influence = plain + 150 - 65 * flatness};
}

/* Close to the sine of `half_turns` times pi, for 0 to 1. */
static float arch(float half_turns)
{
    const float parabola = 4 * half_turns * (1 - half_turns);
    return parabola * (0.775f + 0.225f * parabola);
}

/*
 * The share of its size that a bend may have, if it lies on `side` of the way `along` from a node.
 * It is small if a tributary comes to that node from there, since the two would cross.
 */
static float room_for_bend(const fwi_solve *s, const course *courses, uint32_t node, uint32_t own,
                           place along, float side)
{
    const fwi_neighbours around = fwi_neighbours_of(s->side);
    for (int k = 0; k < 8; k++) {
        const uint32_t n = node + around.steps[k];
        if (n == own || s->receivers[n] != node || !fwi_is_river(s, n))
            continue;
        const course *other = &courses[s->reach_of[n]];
        const place way = heading_between(other->to, other->from);
        if (way.x * along.x + way.z * along.z > 0.4f &&
            (along.x * way.z - along.z * way.x) * side > 0)
            return 0.15f;
    }
    return 1;
}

/* A cubic from node to node, with bends of random size to either side in turn. */
static void lay_reach(const fwi_solve *s, uint32_t number, course *courses)
{
    const fwi_continent *c = s->continent;
    const fwi_river_reach *reach = &c->reaches[number];
    course *own = &courses[number];
    const fwi_channel_span section = cross_section(s, reach, own->flatness);
    const uint64_t dice = fwi_hash(fwi_hash(c->plate.seed, FWI_PLATE_MEANDERS), reach->node);

    const float length = length_between(own->from, own->to);
    const place along = heading_between(own->from, own->to);
    const bool joins = reach->next != FWI_NO_REACH && c->reaches[reach->next].main_source != number;
    const place arriving = reach->next == FWI_NO_REACH ? along
                                                       : blend_places(courses[reach->next].heading,
                                                                      along, joins ? 0.8f : 0);
    const uint32_t pieces = reach->span_count * FWI_SPAN_PIECES;
    const float wanted = length / (130 + 8 * section.half_width) + 1.6f * fwi_die(dice, 0) - 0.6f;
    const uint32_t bends = fwi_minu((uint32_t)fwi_maxf(wanted, 1), (pieces + 2) / 5);
    const float looseness =
        (0.13f + 0.6f * own->flatness * own->flatness) * (0.45f + 0.75f * fwi_die(dice, 1));
    const float swing = fwi_minf(length / (float)bends * looseness, 135);
    const float skew = 0.7f * fwi_die(dice, 2) - 0.35f; /* makes the bends unequal in length */
    const float first_side = reach->source_count ? -courses[reach->main_source].side : 1;
    own->side = bends & 1 ? first_side : -first_side;

    const float first_room = room_for_bend(s, courses, reach->node, reach->node, along, first_side);
    const float last_room = room_for_bend(s, courses, s->receivers[reach->node], reach->node,
                                          (place){-along.x, -along.z}, -own->side);

    fwi_channel_span *spans = &c->spans[reach->first_span];
    for (uint32_t i = 0; i < reach->span_count; i++)
        spans[i] = section;
    for (uint32_t k = 0; k <= pieces; k++) {
        const float even = (float)k / (float)pieces;
        const uint32_t bend = fwi_minu(k * bends / pieces, bends - 1);
        const float phase = even * (float)bends - (float)bend;
        const float size = (0.3f + 0.7f * fwi_die(fwi_mix(dice), bend)) * swing *
                           (bend == 0 ? first_room : 1) *
                           (bend + 1 < bends ? 1
                            : joins          ? 0.3f * last_room
                                             : last_room);
        const float out = arch(phase) * size * (bend & 1 ? -first_side : first_side);
        /* A large bend bulges into a loop, as the river lingers at its crossings. */
        const float bulge = arch(phase) * (2 * phase - 1) * size * size * (float)bends * 1.1f;
        const float t = even + skew * even * (1 - even) + bulge / (length * length), rest = 1 - t;
        const float leaving = t * rest * rest * length, nearing = t * t * rest * length;
        place at = blend_places(own->from, own->to, t * t * (3 - 2 * t));
        at.x += own->heading.x * leaving - arriving.x * nearing - along.z * out;
        at.z += own->heading.z * leaving - arriving.z * nearing + along.x * out;
        if (k == pieces)
            at = own->to;
        if (k < pieces) {
            spans[k / FWI_SPAN_PIECES].x[k % FWI_SPAN_PIECES] = at.x;
            spans[k / FWI_SPAN_PIECES].z[k % FWI_SPAN_PIECES] = at.z;
        }
        if (k > 0 && k % FWI_SPAN_PIECES == 0) {
            spans[k / FWI_SPAN_PIECES - 1].x[FWI_SPAN_PIECES] = at.x;
            spans[k / FWI_SPAN_PIECES - 1].z[FWI_SPAN_PIECES] = at.z;
        }
    }
}

static fwi_span_box box_around(const fwi_channel_span *span)
{
    fwi_span_box box = {span->x[0], span->z[0], span->x[0], span->z[0]};
    for (int k = 1; k <= FWI_SPAN_PIECES; k++)
        box = (fwi_span_box){fwi_minf(box.x0, span->x[k]), fwi_minf(box.z0, span->z[k]),
                             fwi_maxf(box.x1, span->x[k]), fwi_maxf(box.z1, span->z[k])};
    const float reach = span->half_width * (1 + FWI_MOST_SWELL) + FWI_MOST_NOTCH + span->influence;
    return (fwi_span_box){box.x0 - reach, box.z0 - reach, box.x1 + reach, box.z1 + reach};
}

/* Counts the span in each square under its box, or lists it there once `nearby` exists. */
static void file_span(fwi_continent *c, uint32_t number)
{
    const fwi_span_box *box = &c->boxes[number];
    const uint32_t i0 = fwi_continent_square(c, box->x0), i1 = fwi_continent_square(c, box->x1);
    for (uint32_t j = fwi_continent_square(c, box->z0); j <= fwi_continent_square(c, box->z1);
         j++) {
        for (uint32_t n = j * c->side + i0; n <= j * c->side + i1; n++) {
            if (c->nearby)
                c->nearby[--c->firsts[n]] = number;
            else
                c->firsts[n]++;
        }
    }
}

static bool index_spans(fwi_solve *s)
{
    fwi_continent *c = s->continent;
    c->boxes = fwi_solve_keep(s, c->span_count * sizeof *c->boxes);
    c->firsts = fwi_solve_keep(s, (s->count + 1) * sizeof *c->firsts);
    if (!c->boxes || !c->firsts)
        return false;
    memset(c->firsts, 0, (s->count + 1) * sizeof *c->firsts);
    for (uint32_t i = 0; i < c->span_count; i++) {
        c->boxes[i] = box_around(&c->spans[i]);
        file_span(c, i);
    }
    for (size_t n = 1; n <= s->count; n++)
        c->firsts[n] += c->firsts[n - 1];
    c->nearby = fwi_solve_keep(s, (c->firsts[s->count] + FWI_NEARBY_SLACK) * sizeof *c->nearby);
    for (uint32_t i = 0; c->nearby && i < c->span_count; i++)
        file_span(c, i);
    return c->nearby != NULL;
}

bool fwi_solve_channels(fwi_solve *s)
{
    fwi_continent *c = s->continent;
    course *courses = list_reaches(s)
                          ? fwi_alloc_zeroed(&s->globe->allocator, c->reach_count * sizeof *courses)
                          : NULL;
    if (!courses)
        return false;
    place_starts(s, courses);
    plan_courses(s, courses);
    c->spans = fwi_solve_keep(s, c->span_count * sizeof *c->spans);
    for (uint32_t i = 0; c->spans && i < c->reach_count; i++)
        lay_reach(s, i, courses);
    fwi_free(s->globe->allocator, courses);
    return c->spans && index_spans(s);
}
