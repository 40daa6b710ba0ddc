#include "gen/v2/land/river_lists.h"

#include "base/hash.h"
#include "base/maths.h"
#include "base/memory.h"
#include "gen/v2/land/sampling.h"

enum { PIECES = FWI_SPAN_PIECES };

#define POINT_SPACING 12.0f /* the most metres between the points of a stretch */

/* Whether the span's water may touch the region. */
static bool may_touch(const fwi_continent *c, uint32_t span, fw_region region)
{
    const fwi_span_box *box = &c->boxes[span];
    const double dry = c->spans[span].influence - FWI_WIGGLE;
    return c->west + box->x0 + dry <= region.x1 && c->west + box->x1 - dry >= region.x0 &&
           c->north + box->z0 + dry <= region.z1 && c->north + box->z1 - dry >= region.z0;
}

static fw_vec3 point_on(const fwi_continent *c, const fwi_channel_span *s, int piece, double t)
{
    const fw_vec3 from = {c->west + s->x[piece], s->level[piece], c->north + s->z[piece]};
    if (t == 0)
        return from;
    const fw_vec3 to = {c->west + s->x[piece + 1], s->level[piece + 1], c->north + s->z[piece + 1]};
    return fwi_along(from, fwi_along(to, from, -1), t);
}

static void undo_wiggle(const fwi_globe *globe, int rounds, fw_vec3 *line, size_t count)
{
    for (size_t first = 0; first < count; first += FWI_MOST_POINTS) {
        const uint32_t taken = (uint32_t)fwi_min(FWI_MOST_POINTS, (double)(count - first));
        fwi_points points;
        for (uint32_t i = 0; i < taken; i++) {
            points.x.at[i] = line[first + i].x;
            points.z.at[i] = line[first + i].z;
        }
        fwi_points_finish(&points, taken);
        FWI_PICK_KERNEL(globe->simd, fwi_undo_push)(globe, FWI_DETAIL_WIGGLE, rounds, &points);
        for (uint32_t i = 0; i < taken; i++) {
            line[first + i].x = points.x.at[i];
            line[first + i].z = points.z.at[i];
        }
    }
}

static float piece_length(const fwi_channel_span *s, int k)
{
    const float dx = s->x[k + 1] - s->x[k], dz = s->z[k + 1] - s->z[k];
    return sqrtf(dx * dx + dz * dz);
}

static void visit_span(const fwi_globe *globe, const fwi_continent *c, const fwi_channel_span *s,
                       bool is_close, fwi_river_piece_visitor visit, void *user)
{
    fw_vec3 line[PIECES + 1];
    for (int k = 0; k <= PIECES; k++)
        line[k] = point_on(c, s, k, 0);
    if (is_close)
        undo_wiggle(globe, 2, line, PIECES + 1);
    for (int k = 0; k < PIECES; k++) {
        const float slope = (s->level[k] - s->level[k + 1]) / piece_length(s, k);
        if (s->level[k] > 0)
            visit(user, &(fwi_river_piece){line[k], line[k + 1], 2 * s->half_width,
                                           fwi_river_speed(slope, s->depth)});
    }
}

void fwi_list_river_pieces(const fwi_globe *globe, const fwi_continent *c, fw_region region,
                           float min_width, fwi_river_piece_visitor visit, void *user)
{
    const uint32_t i0 = fwi_continent_square(c, (float)(region.x0 - c->west));
    const uint32_t i1 = fwi_continent_square(c, (float)(region.x1 - c->west));
    const uint32_t j0 = fwi_continent_square(c, (float)(region.z0 - c->north));
    const uint32_t j1 = fwi_continent_square(c, (float)(region.z1 - c->north));
    const bool is_close = region.x1 - region.x0 < 3000; /* a wider picture cannot show the wiggle */
    for (uint32_t j = j0; j <= j1; j++) {
        for (uint32_t i = i0; i <= i1; i++) {
            for (uint32_t n = c->firsts[j * c->side + i]; n < c->firsts[j * c->side + i + 1]; n++) {
                /* A span is in several squares, and is visited from the first of them. */
                const uint32_t span = c->nearby[n];
                if (i == fwi_maxu(fwi_continent_square(c, c->boxes[span].x0), i0) &&
                    j == fwi_maxu(fwi_continent_square(c, c->boxes[span].z0), j0) &&
                    2 * c->spans[span].half_width >= min_width && may_touch(c, span, region))
                    visit_span(globe, c, &c->spans[span], is_close, visit, user);
            }
        }
    }
}

/* The reach that this one flows into, or NULL at the sea. */
static const fwi_river_reach *reach_below(const fwi_continent *c, const fwi_river_reach *reach)
{
    if (reach->next == FWI_NO_REACH || c->reaches[reach->next].in_sea)
        return NULL;
    return &c->reaches[reach->next];
}

/* The next reach of the same stretch, or NULL. */
static const fwi_river_reach *next_in_stretch(const fwi_continent *c, const fwi_river_reach *reach)
{
    const fwi_river_reach *below = reach_below(c, reach);
    return below && below->source_count == 1 ? below : NULL;
}

/* It has 53 bits, so that JSON keeps it whole. */
static uint64_t stretch_id(const fwi_continent *c, const fwi_river_reach *head)
{
    return head ? fwi_hash(c->plate.seed, head->node) >> 11 | 1 : 0;
}

static bool stretch_may_touch(const fwi_continent *c, const fwi_river_reach *reach,
                              fw_region region)
{
    for (; reach; reach = next_in_stretch(c, reach))
        for (uint32_t i = 0; i < reach->span_count; i++)
            if (may_touch(c, reach->first_span + i, region))
                return true;
    return false;
}

static uint32_t parts_of(const fwi_channel_span *span, int piece)
{
    return (uint32_t)(piece_length(span, piece) / POINT_SPACING) + 1;
}

/* Fills all of `out` but its id. The points are in `buffer`. */
static bool trace_stretch(const fwi_globe *globe, const fwi_continent *c,
                          const fwi_river_reach *reach, fwi_buffer *buffer, fw_river *out)
{
    size_t most = 1;
    for (const fwi_river_reach *r = reach; r; r = next_in_stretch(c, r))
        for (uint32_t n = 0; n < r->span_count * PIECES; n++)
            most += parts_of(&c->spans[r->first_span + n / PIECES], (int)(n % PIECES));
    fw_vec3 *line =
        fwi_reserve(&globe->allocator, buffer, most * sizeof *line) ? buffer->data : NULL;
    if (!line)
        return false;

    uint32_t count = 0;
    for (; reach; reach = next_in_stretch(c, reach)) {
        const fwi_channel_span *span = &c->spans[reach->first_span];
        for (uint32_t n = 0; n < reach->span_count * PIECES; n++) {
            const fwi_channel_span *own = &span[n / PIECES];
            const int k = (int)(n % PIECES);
            const uint32_t parts = parts_of(own, k);
            for (uint32_t part = 0; part < parts; part++)
                line[count++] = point_on(c, own, k, (double)part / parts);
            line[count] = point_on(c, own, k + 1, 0);
            /* A channel starts at the foot of a wall, and its water a little further on. */
            if (n == 0 && reach->source_count == 0)
                line[0] = point_on(c, own, 0, 0.7 / parts);
        }
        out->into = stretch_id(c, reach_below(c, reach));
        out->width = 2 * span->half_width;
        out->catchment = reach->catchment * 1e6;
    }
    undo_wiggle(globe, 7, line, ++count);
    out->points = line;
    out->point_count = count;
    return true;
}

static bool touches(const fw_river *river, fw_region region)
{
    const double half = river->width / 2;
    for (const fw_vec3 *p = river->points; p + 1 < river->points + river->point_count; p++) {
        double from = 0, to = 1;
        fwi_clip(p->x, p[1].x - p->x, region.x0 - half, region.x1 + half, &from, &to);
        fwi_clip(p->z, p[1].z - p->z, region.z0 - half, region.z1 + half, &from, &to);
        if (from <= to)
            return true;
    }
    return false;
}

bool fwi_list_rivers(const fwi_globe *globe, const fwi_continent *c, fw_region region,
                     fw_river_visitor visit, void *user, bool *out_stopped)
{
    fwi_buffer buffer = {0};
    bool traced = true;
    for (uint32_t i = 0; i < c->reach_count && traced && !*out_stopped; i++) {
        const fwi_river_reach *head = &c->reaches[i];
        if (head->in_sea || head->source_count == 1 || !stretch_may_touch(c, head, region))
            continue;
        fw_river river = {.id = stretch_id(c, head)};
        traced = trace_stretch(globe, c, head, &buffer, &river);
        *out_stopped = traced && touches(&river, region) && !visit(user, &river);
    }
    fwi_free(globe->allocator, buffer.data);
    return traced;
}
