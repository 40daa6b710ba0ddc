/* Joins the relief, the valleys, the lakes and the climate into what a place is. */
#include "gen/v2/land/sampling.h"

#include "gen/v2/land/climate.h"
#include "gen/v2/land/relief.h"
#include "gen/v2/land/valleys.h"

#define BRINK (FWI_WATER_MARGIN + 1) /* metres from the water, in which no ground is below it */

typedef struct request {
    const fwi_continent *continent;
    float *fields[FWI_LAND_FIELDS];
    size_t pitch;
    bool wants_water, wants_climate;
} request;

typedef struct waters {
    LANE_ALIGNED float level[BATCH], flow_x[BATCH], flow_z[BATCH], widths[BATCH];
} waters;

static void describe_river(const fwi_continent *c, const valleys *v, size_t n, waters *out)
{
    const fwi_channel_span *s = &c->spans[v->piece[n] / FWI_SPAN_PIECES];
    const uint32_t k = v->piece[n] % FWI_SPAN_PIECES;
    const float edge = v->edge[n];
    out->widths[n] = 2 * s->half_width;
    if (edge > FWI_WATER_MARGIN || v->level[n] <= 0 || (s->sunk[k] > 0 && edge > 0))
        return;
    const float dx = s->x[k + 1] - s->x[k], dz = s->z[k + 1] - s->z[k];
    const float per_length = 1 / sqrtf(dx * dx + dz * dz);
    const float slope = (s->level[k] - s->level[k + 1]) * per_length;
    const float off = fwi_minf(1 + edge / s->half_width, 1);
    const float speed = fwi_river_speed(slope, s->depth) * (1 - 0.65f * off * off) * per_length;
    out->level[n] = v->level[n];
    out->flow_x[n] = dx * speed;
    out->flow_z[n] = dz * speed;
}

/* Inside a sharp bend of a steep river, the lower piece's bed may cut the upper one's bank. */
static void keep_brink(const fwi_continent *c, const valleys *v, size_t n, float *height)
{
    if (v->edge[n] < 0 || v->edge[n] >= BRINK)
        return;
    const float sunk = c->spans[v->piece[n] / FWI_SPAN_PIECES].sunk[v->piece[n] % FWI_SPAN_PIECES];
    *height = fwi_maxf(*height, v->level[n] + 0.05f * v->edge[n] - sunk);
}

static void cut_rivers(const fwi_continent *c, size_t count, float within, relief *restrict r,
                       valleys *restrict v)
{
    find_valleys(c, &(uncut){r->x, r->z, r->height, r->bumps, r->ribs, r->swell, r->notch, r->jags},
                 (uint32_t)count, within, v);
    EACH_VECTOR(count)
    {
        vf height = vmax(load(&v->floor[i]), load(&v->bank[i]));
        if (r->has_lake)
            height = raise_rim(r, i, height);
        height = vmin(height, vmin(load(&v->bed[i]), splat(FWI_HIGHEST_PEAK)));
        store(&r->height[i], vmax(height, splat(FWI_DEEPEST_SEA)) + 0.0f); /* never -0 */
        for (unsigned near = lanes_not_zero(lanes_greater(splat(BRINK), load(&v->edge[i]))); near;
             near &= near - 1)
            keep_brink(c, v, i + lowest_bit(near), &r->height[i + lowest_bit(near)]);
    }
}

static void find_waters(const fwi_continent *c, size_t count, const relief *r, const valleys *v,
                        waters *restrict out)
{
    EACH_VECTOR(count)
    {
        store(&out->level[i], splat(-INFINITY));
        store(&out->flow_x[i], splat(0));
        store(&out->flow_z[i], splat(0));
        store(&out->widths[i], splat(0));
        const vu is_near = lanes_greater(splat(FWI_FAR_FROM_BANKS), load(&v->edge[i]));
        for (unsigned near = lanes_not_zero(is_near); near; near &= near - 1)
            describe_river(c, v, i + lowest_bit(near), out);
    }
    for (size_t n = 0; r->has_lake && n < count; n++) {
        if (r->lake_mask[n] < FWI_LAKE_EDGE || out->level[n] > r->lake_level[n])
            continue;
        out->level[n] = r->lake_level[n];
        out->flow_x[n] = out->flow_z[n] = 0;
    }
}

static void read_climate(const fwi_continent *c, size_t count, const relief *r,
                         float *restrict temperature, float *restrict rain)
{
    EACH_VECTOR(count)
    {
        const vf u = load(&r->u[i]), v = load(&r->v[i]);
        vu climates[4];
        read_corners(c->climates, c->side, load_u(&r->corner[i]), climates);
        const vf at_sea =
            blend_bits(climates, 0, 0xffff, u, v) * (1 / FWI_STEPS_PER_DEGREE) + FWI_COLDEST;
        store(&temperature[i], at_sea - vmax(load(&r->height[i]), splat(0)) * FWI_LAPSE);
        store(&rain[i], blend_bits(climates, 16, 0xffff, u, v));
    }
}

static void answer_batch(const void *context, const batch *b, size_t first)
{
    const request *q = context;
    relief r;
    shape_relief(q->continent, b, &r);
    valleys v;
    cut_rivers(q->continent, b->count, q->wants_water ? FWI_FAR_FROM_BANKS : BRINK, &r, &v);
    waters w;
    if (q->wants_water)
        find_waters(q->continent, b->count, &r, &v, &w);
    LANE_ALIGNED float temperature[BATCH], rain[BATCH];
    if (q->wants_climate)
        read_climate(q->continent, b->count, &r, temperature, rain);

    const float *const values[FWI_LAND_FIELDS] = {r.height, w.level,     w.flow_x, w.flow_z, v.edge,
                                                  w.widths, temperature, rain,     r.mesas};
    for (int k = 0; k < FWI_LAND_FIELDS; k++)
        if (q->fields[k])
            copy_batch(b, values[k], &q->fields[k][first], q->pitch);
}

static request request_for(const fwi_continent *continent, const fwi_land *out, size_t pitch)
{
    request q = {.continent = continent,
                 .pitch = pitch,
                 .wants_water =
                     out->water || out->flow_x || out->flow_z || out->banks || out->widths,
                 .wants_climate = out->temperature || out->rain};
    fwi_land_fields(out, q.fields);
    return q;
}

static batch batch_of_points(const fwi_globe *globe, const fwi_points *points)
{
    return (batch){.layers = globe->layers,
                   .count = points->x.count,
                   .width = points->x.count,
                   .points = points};
}

void FWI_KERNEL(fwi_continent_grid)(const fwi_globe *globe, const fwi_continent *continent,
                                    const fw_axis *x, const fw_axis *z, const fwi_land *out,
                                    size_t pitch)
{
    strip_coordinates strips[FWI_DETAIL_LAYERS];
    const request q = request_for(continent, out, pitch);
    sample_in_batches(globe->layers, FWI_DETAIL_LAYERS, strips, x, z, pitch, answer_batch, &q);
}

void FWI_KERNEL(fwi_continent_points)(const fwi_globe *globe, const fwi_continent *continent,
                                      const fwi_points *points, const fwi_land *out)
{
    const batch b = batch_of_points(globe, points);
    const request q = request_for(continent, out, 0);
    answer_batch(&q, &b, 0);
}

void FWI_KERNEL(fwi_continent_uncut)(const fwi_globe *globe, const fwi_continent *continent,
                                     const fwi_points *points, float *out_heights, float *out_lakes,
                                     float *out_masks)
{
    const batch b = batch_of_points(globe, points);
    relief r;
    shape_relief(continent, &b, &r);
    EACH_VECTOR(b.count)
    {
        store(&r.height[i], raise_rim(&r, i, load(&r.height[i])));
    }
    copy_batch(&b, r.height, out_heights, 0);
    copy_batch(&b, r.lake_level, out_lakes, 0);
    copy_batch(&b, r.lake_mask, out_masks, 0);
}

void FWI_KERNEL(fwi_continent_valley)(const fwi_continent *continent, const fwi_channel_span *span,
                                      const float *heights, float *out)
{
    static const float smooth[FWI_SPAN_PIECES], even[FWI_SPAN_PIECES] = {1, 1, 1, 1, 1, 1, 1, 1};
    valleys v;
    find_valleys(continent,
                 &(uncut){span->x, span->z, heights, smooth, smooth, even, smooth, smooth},
                 FWI_SPAN_PIECES, -INFINITY, &v);
    memcpy(out, v.floor, FWI_SPAN_PIECES * sizeof *out);
}

void FWI_KERNEL(fwi_undo_push)(const fwi_globe *globe, int layer, int rounds, fwi_points *points)
{
    const fwi_points pushed = *points;
    const batch b = batch_of_points(globe, points);
    const double metres = layer == FWI_DETAIL_BEND ? FWI_BEND : FWI_WIGGLE;
    for (int round = 0; round < rounds; round++) {
        warp push;
        perlin_pair(&b, layer, &push);
        for (size_t n = 0; n < b.count; n++) {
            points->x.at[n] = pushed.x.at[n] - metres * push.x[n];
            points->z.at[n] = pushed.z.at[n] - metres * push.z[n];
        }
        fwi_points_finish(points, pushed.x.count);
    }
}
