#include "world/heightmap.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"

enum { STRIP = 72 };

fw_result fwi_heightmap_init(fwi_heightmap *map, const fw_heightmap *source,
                             const fw_allocator *allocator, fw_error *error)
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

    const size_t count = (size_t)source->width * source->height;
    float lowest = source->heights[0], highest = lowest;
    for (size_t i = 0; i < count; i++) {
        const float height = source->heights[i];
        if (!(fabsf(height) <= (float)FW_MAX_HEIGHT))
            return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                            "the heightmap holds %g at row %zu, column %zu; heights must be "
                            "within %.0f m of 0",
                            (double)height, i / source->width, i % source->width, FW_MAX_HEIGHT);
        lowest = fwi_minf(lowest, height);
        highest = fwi_maxf(highest, height);
    }

    float *heights = fwi_alloc(allocator, count * sizeof *heights);
    if (!heights)
        return FWI_NO_MEMORY(error, "the heightmap");
    memcpy(heights, source->heights, count * sizeof *heights);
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

/* The four samples around a coordinate. */
typedef struct taps {
    uint32_t index[4];
    float t;    /* between the middle two */
    float keep; /* 1 on the map, and 0 beyond its apron */
} taps;

/* Off the edge the map is mirrored, which looks like land where repeating the edge would streak. */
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

static void fill_strip(const fwi_heightmap *map, const taps *columns, uint32_t count,
                       const fw_axis *z, float *out, size_t pitch)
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
            if (held[r % 4] == r)
                continue;
            held[r % 4] = r;
            const float *from = &map->heights[(size_t)r * map->width];
            for (uint32_t i = 0; i < count; i++) {
                const uint32_t *at = columns[i].index;
                lines[r % 4][i] =
                    interpolate(from[at[0]], from[at[1]], from[at[2]], from[at[3]], columns[i].t);
            }
        }
        for (uint32_t i = 0; i < count; i++) {
            const float height = interpolate(line[0][i], line[1][i], line[2][i], line[3][i], row.t);
            const float keep = columns[i].keep * row.keep;
            out[i] = height * keep + map->lowest * (1 - keep);
        }
    }
}

void fwi_heightmap_grid(const fwi_heightmap *map, const fw_axis *x, const fw_axis *z, float *out)
{
    for (uint32_t first = 0, count; first < x->count; first += count) {
        count = fwi_minu(STRIP, x->count - first);
        taps columns[STRIP];
        for (uint32_t i = 0; i < count; i++)
            columns[i] = find_taps(fwi_axis_at(x, first + i), map->cell_x, map->width, map->apron);
        fill_strip(map, columns, count, z, out + first, x->count);
    }
}
