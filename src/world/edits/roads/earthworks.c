/* Cuts and fills the ground to a way's bed and its banks, one record at a time. */
#include "world/edits/roads/way.h"

#include "base/error.h"
#include "world/edits/ground_edits.h"
#include "world/edits/record_map.h"
#include "world/ground/ground.h"
#include "world/ground/water.h"

#define HILLSIDE_MARGIN 0.3 /* a bank is this much steeper than the hillside, so that they meet */

enum { SQUARE = 8, SQUARES = FWI_CHUNK / SQUARE, CORNERS = FWI_CHUNK * FWI_CHUNK };

/* A height that the banks allow, and how far beyond the bed it is. */
typedef struct bank_limit {
    double height, beyond;
} bank_limit;

typedef struct corner_plan {
    fwi_way_foot nearest;
    bank_limit floor, ceiling;
} corner_plan;

typedef struct earth_mover {
    fwi_editor *editor;
    const fwi_way *way;
    const fwi_earthworks *works;
    fwi_buffer queue; /* the keys of all records that were or will be worked on */
    size_t queued;
    fwi_record_map seen;

    /* The record at hand. */
    fw_axis x, z;
    float heights[CORNERS], levels[CORNERS], flow_x[CORNERS], flow_z[CORNERS];
    fwi_range squares[SQUARES * SQUARES]; /* of the heights in each */
    corner_plan plans[CORNERS];
} earth_mover;

/* A bank leaves the bed in a curve, keeps its slope, and steepens in the outer half of its reach.
 */
static double bank_rise(const earth_mover *m, double slope, double beyond)
{
    const double reach = m->works->bank_reach, outer = fwi_max(beyond - reach / 2, 0);
    if (beyond >= reach)
        return INFINITY;
    return slope * beyond * beyond / (beyond + m->way->step) + outer * outer / (reach - beyond);
}

static fw_region box_of_corners(const earth_mover *m, uint32_t i, uint32_t j, uint32_t side)
{
    return (fw_region){fwi_axis_at(&m->x, i), fwi_axis_at(&m->z, j),
                       fwi_axis_at(&m->x, i + side - 1), fwi_axis_at(&m->z, j + side - 1)};
}

/* Whether the piece after a station, or its banks, can touch ground of those heights in the box. */
static bool piece_reaches(const earth_mover *m, const fwi_station *a, fw_region box,
                          fwi_range ground)
{
    const fwi_station *b = a + 1;
    const fw_region piece = {fwi_min(a->x, b->x), fwi_min(a->z, b->z), fwi_max(a->x, b->x),
                             fwi_max(a->z, b->z)};
    const double beyond = fwi_regions_apart(piece, box) - m->way->half_bed;
    /* The factor allows for the rounded edge of the bank. */
    return beyond <= 0 || bank_rise(m, a->bank_slope, beyond) * 0.75 <
                              fwi_max(ground.high - fwi_min(a->height, b->height),
                                      fwi_max(a->height, b->height) - ground.low);
}

static void plan_square(earth_mover *m, const fwi_station *piece, uint32_t west, uint32_t north)
{
    for (uint32_t j = north; j < north + SQUARE; j++) {
        for (uint32_t i = west; i < west + SQUARE; i++) {
            corner_plan *plan = &m->plans[j * FWI_CHUNK + i];
            const fwi_way_foot foot =
                fwi_foot_on_piece(piece, fwi_axis_at(&m->x, i), fwi_axis_at(&m->z, j));
            const double beyond = fwi_max(foot.distance - m->way->half_bed, 0);
            const double rise = bank_rise(m, piece->bank_slope, beyond);
            if (foot.distance < plan->nearest.distance)
                plan->nearest = foot;
            if (foot.height - rise > plan->floor.height)
                plan->floor = (bank_limit){foot.height - rise, beyond};
            if (foot.height + rise < plan->ceiling.height)
                plan->ceiling = (bank_limit){foot.height + rise, beyond};
        }
    }
}

static fwi_range measure_squares(earth_mover *m)
{
    fwi_range all = {INFINITY, -INFINITY};
    for (size_t n = 0; n < FWI_COUNT(m->squares); n++)
        m->squares[n] = all;
    for (uint32_t n = 0; n < CORNERS; n++) {
        fwi_range *square = &m->squares[n / FWI_CHUNK / SQUARE * SQUARES + n % FWI_CHUNK / SQUARE];
        *square =
            (fwi_range){fwi_min(square->low, m->heights[n]), fwi_max(square->high, m->heights[n])};
        all = (fwi_range){fwi_min(all.low, m->heights[n]), fwi_max(all.high, m->heights[n])};
    }
    return all;
}

static void plan_record(earth_mover *m)
{
    const fwi_way *way = m->way;
    const fwi_range ground = measure_squares(m);
    const fw_region box = box_of_corners(m, 0, 0, FWI_CHUNK);
    for (uint32_t n = 0; n < CORNERS; n++)
        m->plans[n] = (corner_plan){{.distance = INFINITY}, {-INFINITY, 0}, {INFINITY, 0}};
    for (uint32_t stretch = 0; stretch < fwi_way_stretch_count(way); stretch++) {
        if (fwi_regions_apart(way->stretches[stretch], box) > way->half_bed + m->works->bank_reach)
            continue;
        const uint32_t first = stretch * FWI_STRETCH_PIECES;
        for (uint32_t i = first; i < first + FWI_STRETCH_PIECES && i + 1 < way->count; i++) {
            const fwi_station *piece = &way->stations[i];
            if (!piece_reaches(m, piece, box, ground))
                continue;
            for (uint32_t n = 0; n < SQUARES * SQUARES; n++) {
                const uint32_t west = n % SQUARES * SQUARE, north = n / SQUARES * SQUARE;
                if (piece_reaches(m, piece, box_of_corners(m, west, north, SQUARE), m->squares[n]))
                    plan_square(m, piece, west, north);
            }
        }
    }
}

/* Rounds the edge where a bank meets the ground, by less than a third of the bank's own rise. */
static double under_bank(double ground, double bank, double rise)
{
    const double width = fwi_min(rise / 4, 2), near = fwi_max(width - fabs(ground - bank), 0);
    return fwi_min(ground, bank) - (near > 0 ? near * near / (4 * width) : 0);
}

static double planned_height(const earth_mover *m, const corner_plan *plan, double ground)
{
    if (plan->nearest.distance <= m->way->half_bed)
        return plan->nearest.height;
    const bank_limit floor = plan->floor, ceiling = plan->ceiling;
    if (floor.height >= ceiling.height) /* one steeper bank joins two legs */
        return ceiling.height +
               (floor.height - ceiling.height) * ceiling.beyond / (floor.beyond + ceiling.beyond);
    const double rise = (ceiling.height - floor.height) / 2;
    return -under_bank(-under_bank(ground, ceiling.height, rise), -floor.height, rise);
}

/* A road that starts on another leaves that one's surface as it is, and takes over little by
 * little. */
static double share_past_joint(double joint, double metres)
{
    return joint > 0 ? fwi_ease(2 * metres / joint - 1) : 1;
}

static float new_height(const earth_mover *m, uint32_t n)
{
    const fwi_way *way = m->way;
    const corner_plan *plan = &m->plans[n];
    const float ground = m->heights[n];
    if (isinf(plan->nearest.distance))
        return ground;
    double height = planned_height(m, plan, ground);
    const double to_end = way->stations[way->count - 1].along - plan->nearest.along;
    const double share = share_past_joint(way->joints[0], plan->nearest.along) *
                         share_past_joint(way->joints[1], to_end);
    height += (ground - height) * (1 - share);
    /* A road along a shore may stand in a lake, but none closes a lake or narrows a river. */
    if (m->works->is_road && fwi_is_wet(m->levels[n], ground, fwi_sea_height(way->world)) &&
        (plan->nearest.is_ford || m->flow_x[n] != 0 || m->flow_z[n] != 0))
        height = fwi_min(height, fwi_max(ground, m->levels[n] - FWI_FORD_DEPTH / 2));
    /* Where a steep river runs down to a ford, the road's cutting leaves its bed and edges alone.
     */
    if (m->works->is_road && (m->flow_x[n] != 0 || m->flow_z[n] != 0))
        height = fwi_max(height, fwi_min(ground, m->levels[n] - 2 * FWI_FORD_DEPTH));
    return (float)height;
}

static bool enqueue_record(earth_mover *m, int64_t x, int64_t z)
{
    const fwi_record_key key = fwi_key_at(FWI_GROUND_RECORD, x, 0, z, 0);
    if (fwi_map_find(&m->seen, sizeof key, key))
        return true;
    if (!fwi_reserve(m->editor->allocator, &m->queue, (m->queued + 1) * sizeof key) ||
        !fwi_map_put(&m->seen, sizeof key, key, m->editor->allocator))
        return false;
    ((fwi_record_key *)m->queue.data)[m->queued++] = key;
    return true;
}

/* A bank that reaches the record's edge goes on in the next. So banks reach as far as they need. */
static bool move_earth(earth_mover *m)
{
    for (uint32_t n = 0; n < CORNERS; n++) {
        const float height = new_height(m, n);
        if (height == m->heights[n])
            continue;
        m->heights[n] = height;
        const uint32_t i = n % FWI_CHUNK, j = n / FWI_CHUNK;
        const int east = (i == FWI_CHUNK - 1) - (i == 0), south = (j == FWI_CHUNK - 1) - (j == 0);
        const int64_t x = m->x.first >> FWI_CHUNK_SHIFT, z = m->z.first >> FWI_CHUNK_SHIFT;
        if ((east && !enqueue_record(m, x + east, z)) ||
            (south && !enqueue_record(m, x, z + south)))
            return false;
    }
    return true;
}

static fw_result work_on_record(earth_mover *m, fwi_record_key key, fw_error *error)
{
    const fw_world *world = m->editor->world;
    fwi_cells part = fwi_chunk_cells(key.x, 0, key.z, 0, 0);
    part.high[1] = 1;
    m->x = (fw_axis){0, world->cell_x, part.low[0], FWI_CHUNK};
    m->z = (fw_axis){0, world->cell_z, part.low[2], FWI_CHUNK};
    if (!fwi_water_sample(world, &m->x, &m->z,
                          &(fwi_water_grid){m->heights, m->levels, m->flow_x, m->flow_z}))
        return FWI_GENERATOR_FAILED(world, error);
    plan_record(m);
    if (!move_earth(m))
        return FWI_NO_MEMORY(error, "the edit");
    const fw_result result = fwi_ground_write(m->editor, &part, m->heights, error);
    return result == FW_OK
               ? fwi_edits_fault(world->edits, box_of_corners(m, 0, 0, FWI_CHUNK), error)
               : result;
}

static bool enqueue_bed(earth_mover *m)
{
    const fwi_way *way = m->way;
    const double wide = FWI_CHUNK * way->world->cell_x, deep = FWI_CHUNK * way->world->cell_z;
    const double r = way->half_bed + way->step;
    for (const fwi_station *s = way->stations; s < way->stations + way->count; s++)
        for (int64_t z = fwi_floor((s->z - r) / deep); z <= fwi_floor((s->z + r) / deep); z++)
            for (int64_t x = fwi_floor((s->x - r) / wide); x <= fwi_floor((s->x + r) / wide); x++)
                if (!enqueue_record(m, x, z))
                    return false;
    return true;
}

/* The steepest mean slope from beside a station out to a near and a far place, on either side. */
static double hillside_at(const fwi_way *way, const fwi_station *s)
{
    static const double spans[] = {-48, -12, 12, 48};
    const double middle = fwi_ground_at(way->world, s->x, s->z).height;
    double steepest = 0;
    for (size_t k = 0; k < FWI_COUNT(spans); k++) {
        const double out = spans[k] + copysign(way->half_bed, spans[k]);
        const double there =
            fwi_ground_at(way->world, s->x - s->south * out, s->z + s->east * out).height;
        if (isnan(there - middle))
            return NAN;
        steepest = fwi_max(steepest, fabs((there - middle) / out));
    }
    return steepest;
}

/* The hillside is measured at every few stations. False if the terrain failed. */
static bool choose_bank_slopes(fwi_way *way, double least)
{
    enum { EVERY = 8 };
    for (uint32_t from = 0, to = 0; from + 1 < way->count;
         from = to, to = fwi_minu(to + EVERY, way->count - 1)) {
        fwi_station *s = way->stations;
        const double hillside = hillside_at(way, &s[to]);
        if (isnan(hillside))
            return false;
        s[to].bank_slope = fwi_max(least, hillside + HILLSIDE_MARGIN);
        for (uint32_t i = from + 1; i < to; i++)
            s[i].bank_slope = s[from].bank_slope +
                              (s[to].bank_slope - s[from].bank_slope) * (i - from) / (to - from);
    }
    return true;
}

fw_result fwi_way_build(fwi_editor *editor, fwi_way *way, const fwi_earthworks *works,
                        fw_error *error)
{
    if (!choose_bank_slopes(way, works->bank_slope))
        return FWI_GENERATOR_FAILED(editor->world, error);
    earth_mover *m = fwi_alloc_zeroed(editor->allocator, sizeof *m);
    if (!m)
        return FWI_NO_MEMORY(error, "the edit");
    m->editor = editor;
    m->way = way;
    m->works = works;
    fw_result result = enqueue_bed(m) ? FW_OK : FWI_NO_MEMORY(error, "the edit");
    for (size_t n = 0; result == FW_OK && n < m->queued; n++)
        result = (double)m->queued * CORNERS > FWI_MOST_EDITED_CORNERS
                     ? FWI_FAIL(error, FW_ERROR_LIMIT,
                                "with its banks it covers over 2^24 cells; build it in parts")
                     : work_on_record(m, ((const fwi_record_key *)m->queue.data)[n], error);
    fwi_free(*editor->allocator, m->queue.data);
    fwi_free(*editor->allocator, m->seen.entries);
    fwi_free(*editor->allocator, m);
    return result;
}
