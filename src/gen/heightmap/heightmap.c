#include "gen/heightmap/heightmap.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/maths.h"
#include "base/memory.h"

enum { STRIP = 72, BATCH = 1024 };

static fw_result check(const fw_heightmap *source, fw_error *error)
{
    if (source->width > FW_MAX_HEIGHTMAP_SIDE || source->height > FW_MAX_HEIGHTMAP_SIDE)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "the heightmap is %u by %u; the limit is %d a side",
                        source->width, source->height, FW_MAX_HEIGHTMAP_SIDE);
    if (source->width < 2 || source->height < 2)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "the heightmap is %u by %u, but needs 2 samples a side", source->width,
                        source->height);
    if (!(source->cell_x >= 0.01 && source->cell_x <= 1e5 && source->cell_z >= 0.01 &&
          source->cell_z <= 1e5))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "the heightmap's cells are %g by %g m, but must be from 0.01 to 100000",
                        source->cell_x, source->cell_z);
    const fw_packed_heights *packed = source->heights ? NULL : source->packed;
    if (packed && (packed->width != source->width || packed->height != source->height))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "the heightmap is %u by %u, but its packed heights are %u by %u",
                        source->width, source->height, packed->width, packed->height);
    return FW_OK;
}

bool fw_heightmap_row(const fw_heightmap *map, uint32_t row, float *out)
{
    const size_t first = (size_t)row * map->width;
    const fw_packed_heights *packed = map->packed;
    if (map->heights && row < map->height)
        memcpy(out, map->heights + first, map->width * sizeof *out);
    else if (!map->heights && packed && packed->width == map->width && row < packed->height)
        fwi_packed_read(packed, first, map->width, out);
    else
        return false;
    return true;
}

static size_t batch_at(size_t first, size_t count)
{
    return count - first < BATCH ? count - first : BATCH;
}

static fw_result copy_heights(const fw_heightmap *source, fw_packed_heights *to, fw_error *error)
{
    const size_t count = (size_t)source->width * source->height;
    if (source->heights)
        return fwi_packed_write(to, source->heights, count, error);
    fw_result result = FW_OK;
    for (size_t first = 0; first < count && result == FW_OK; first += BATCH) {
        float heights[BATCH];
        fwi_packed_read(source->packed, first, batch_at(first, count), heights);
        result = fwi_packed_write(to, heights, batch_at(first, count), error);
    }
    return result;
}

/* Another allocator's memory is not shared, since that allocator may end before the world does. */
static fw_result take_heights(const fw_heightmap *source, const fw_allocator *allocator,
                              fw_packed_heights **out, fw_error *error)
{
    const fw_packed_heights *packed = source->heights ? NULL : source->packed;
    if (packed && packed->allocator.release == allocator->release &&
        packed->allocator.user == allocator->user) {
        *out = fwi_packed_share(packed);
        return FW_OK;
    }
    *out = fwi_packed_create(source->width, source->height,
                             packed ? packed->ladder : (fwi_ladder){0}, allocator);
    if (!*out)
        return FWI_NO_MEMORY(error, "the heightmap");
    return copy_heights(source, *out, error);
}

fw_result fwi_heightmap_init(fwi_heightmap *map, const fw_heightmap *source,
                             const fw_allocator *allocator, fw_error *error)
{
    fw_result result = check(source, error);
    if (result == FW_OK)
        result = take_heights(source, allocator, &map->heights, error);
    if (result != FW_OK)
        return result;

    fw_packed_heights *heights = map->heights;
    float lowest = INFINITY, highest = -INFINITY;
    for (uint32_t i = 0; i < fwi_squares_along(source->height); i++) {
        lowest = fwi_minf(lowest, heights->bands[i].lowest);
        highest = fwi_maxf(highest, heights->bands[i].highest);
    }
    const double shorter_side =
        fwi_min((source->width - 1) * source->cell_x, (source->height - 1) * source->cell_z);
    *map = (fwi_heightmap){
        .heights = heights,
        .width = source->width,
        .height = source->height,
        .cell_x = source->cell_x,
        .cell_z = source->cell_z,
        .lowest = lowest,
        .highest = highest,
        .apron = fwi_clamp(4.0 * (highest - lowest), shorter_side / 64, shorter_side / 2)};
    return FW_OK;
}

uint64_t fwi_heightmap_hash(const fwi_heightmap *map, uint64_t hash)
{
    hash = fwi_hash_double(fwi_hash_double(fwi_hash(hash, map->width), map->cell_x), map->cell_z);
    const size_t count = (size_t)map->width * map->height;
    for (size_t first = 0; first < count; first += BATCH) {
        float heights[BATCH];
        fwi_packed_read(map->heights, first, batch_at(first, count), heights);
        for (size_t i = 0; i < batch_at(first, count); i++)
            hash = fwi_hash_double(hash, heights[i]);
    }
    return hash;
}

/* The four samples around a coordinate. */
typedef struct taps {
    uint32_t index[4];
    float t;    /* between the middle two */
    float keep; /* 1 on the map, and 0 beyond its apron */
} taps;

/*
 * Beyond its edge the map runs backwards, which looks like land where repeating the edge would
 * streak.
 */
static taps find_taps(double at, double cell, uint32_t count, double apron)
{
    const int64_t last = count - 1;
    const double half = (double)last / 2;
    const double beyond = fabs(at) - half * cell;
    if (beyond >= apron)
        return (taps){0};

    const double u = at / cell + half;
    const int64_t whole = fwi_floor(u + 1e-9); /* a sample's own place must not fall just short */
    taps found = {.t = (float)fwi_max(u - (double)whole, 0),
                  .keep = (float)(1 - fwi_ease(beyond / apron))};
    for (int k = 0; k < 4; k++) {
        const int64_t i = llabs(whole + k - 1);
        found.index[k] = (uint32_t)(i <= last ? i : llabs(2 * last - i));
    }
    return found;
}

static inline float tangent(float before, float after)
{
    const float product = before * after;
    return product > 0 ? 2 * product / (before + after) : 0;
}

/*
 * A cubic from b to c that never overshoots (Fritsch and Butland, 1984): slopes are smooth, yet
 * lakes stay level and no peak is higher than it was measured.
 */
static inline float interpolate(float a, float b, float c, float d, float t)
{
    const float rise = c - b, start = tangent(b - a, rise), end = tangent(rise, d - c);
    return b + t * (start + t * (3 * rise - 2 * start - end + t * (start + end - 2 * rise)));
}

/* Columns of the map that follow each other within one packed square. */
typedef struct run {
    uint16_t first, count;
} run;

/* Up to STRIP columns of a grid. Neighbours share taps, and each of those is unpacked once. */
typedef struct strip {
    uint32_t count, run_count, tap_count;
    float t[STRIP], keep[STRIP];
    uint16_t first_tap[STRIP];
    run runs[4 * STRIP];
} strip;

static void add_tap(strip *s, uint32_t column)
{
    run *last = &s->runs[s->run_count ? s->run_count - 1 : 0];
    if (s->run_count && column == (uint32_t)last->first + last->count && column % FWI_SQUARE_SIDE)
        last->count++;
    else
        s->runs[s->run_count++] = (run){(uint16_t)column, 1};
    s->tap_count++;
}

/* How many of the last taps of `before` are the first of `after`. */
static uint32_t shared_taps(const taps *before, const taps *after)
{
    const uint32_t *a = before->index, *b = after->index;
    if (a[0] == b[0] && a[1] == b[1] && a[2] == b[2] && a[3] == b[3])
        return 4;
    if (a[1] == b[0] && a[2] == b[1] && a[3] == b[2])
        return 3;
    return a[2] == b[0] && a[3] == b[1] ? 2 : 0;
}

static void plan_strip(const fwi_heightmap *map, const fw_axis *x, uint32_t first, strip *s)
{
    s->count = fwi_minu(STRIP, x->count - first);
    s->run_count = s->tap_count = 0;
    taps before = {0};
    for (uint32_t i = 0; i < s->count; i++) {
        const taps column =
            find_taps(fwi_axis_at(x, first + i), map->cell_x, map->width, map->apron);
        for (uint32_t k = i ? shared_taps(&before, &column) : 0; k < 4; k++)
            add_tap(s, column.index[k]);
        s->first_tap[i] = (uint16_t)(s->tap_count - 4);
        s->t[i] = column.t;
        s->keep[i] = column.keep;
        before = column;
    }
}

static void interpolate_row(const fwi_heightmap *map, const strip *s, uint32_t row,
                            float *restrict out)
{
    float samples[4 * STRIP], *next = samples;
    for (const run *r = s->runs; r < s->runs + s->run_count; next += r++->count)
        fwi_packed_run(map->heights, r->first, row, r->count, next);

    /* In arrays of their own, so that the cubics vectorise. */
    float a[STRIP], b[STRIP], c[STRIP], d[STRIP];
    for (uint32_t i = 0; i < s->count; i++) {
        const float *at = &samples[s->first_tap[i]];
        a[i] = at[0], b[i] = at[1], c[i] = at[2], d[i] = at[3];
    }
    for (uint32_t i = 0; i < s->count; i++)
        out[i] = interpolate(a[i], b[i], c[i], d[i], s->t[i]);
}

static void fill_strip(const fwi_heightmap *map, const strip *s, const fw_axis *z, float *out,
                       size_t pitch)
{
    /* Map row r, interpolated along x, is kept in lines[r % 4] for the grid rows that follow. */
    float lines[4][STRIP];
    uint32_t held[4] = {UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX};

    for (uint32_t j = 0; j < z->count; j++, out += pitch) {
        const taps row = find_taps(fwi_axis_at(z, j), map->cell_z, map->height, map->apron);
        const float *line[4];
        for (int k = 0; k < 4; k++) {
            const uint32_t r = row.index[k];
            line[k] = lines[r % 4];
            if (held[r % 4] != r)
                interpolate_row(map, s, r, lines[r % 4]);
            held[r % 4] = r;
        }
        for (uint32_t i = 0; i < s->count; i++) {
            const float height = interpolate(line[0][i], line[1][i], line[2][i], line[3][i], row.t);
            const float keep = s->keep[i] * row.keep;
            out[i] = height * keep + map->lowest * (1 - keep);
        }
    }
}

void fwi_heightmap_grid(const fwi_heightmap *map, const fw_axis *x, const fw_axis *z, float *out)
{
    strip s;
    for (uint32_t first = 0; first < x->count; first += s.count) {
        plan_strip(map, x, first, &s);
        fill_strip(map, &s, z, out + first, x->count);
    }
}
