/* A finished tile's shape: a bit for each sample, and a height for each vertex. */
#include "mesh/ground/tile.h"

#include "base/bits.h"
#include "base/maths.h"
#include "base/memory.h"

enum { STEPS = FWI_PATCH_STEPS, HALF = STEPS / 2 };

/* Portable code has no instruction for this. */
static uint32_t count_ones(uint64_t bits)
{
    bits -= bits >> 1 & 0x5555555555555555u;
    bits = (bits & 0x3333333333333333u) + (bits >> 2 & 0x3333333333333333u);
    return (uint32_t)(((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0fu) * 0x0101010101010101u >> 56);
}

static bool is_vertex(const fwi_tile *tile, uint32_t sample)
{
    return tile->is_vertex[sample / 64] >> sample % 64 & 1;
}

static uint32_t vertices_before(const fwi_tile *tile, uint32_t sample)
{
    const uint64_t earlier = (UINT64_C(1) << sample % 64) - 1;
    return tile->vertices_before[sample / 64] + count_ones(tile->is_vertex[sample / 64] & earlier);
}

fwi_tile *fwi_tile_pack(const fw_allocator *allocator, const fwi_tile_work *work)
{
    uint32_t count = 0;
    for (uint32_t n = 0; n < FWI_TILE_SAMPLES; n++)
        count += work->kept[n];
    fwi_tile *tile = fwi_alloc_zeroed(allocator, fwi_tile_bytes(count));
    if (!tile)
        return NULL;
    for (uint32_t first = 0; first < FWI_TILE_SAMPLES; first += 32) {
        uint32_t bits = 0;
        for (uint32_t k = 0; k < 32; k++)
            bits |= (uint32_t)work->kept[first + k] << k;
        if (first % 64 == 0)
            tile->vertices_before[first / 64] = (uint16_t)tile->vertex_count;
        tile->is_vertex[first / 64] |= (uint64_t)bits << first % 64;
        for (; bits; bits &= bits - 1)
            tile->heights[tile->vertex_count++] = work->surface[first + lowest_bit(bits)];
    }
    return tile;
}

void fwi_tile_unpack_parent(const fwi_tile *parent, fwi_tile_work *work)
{
    for (uint32_t j = 0; j <= HALF; j++) {
        const uint32_t first = fwi_tile_index((uint32_t)(work->key.x & 1) * HALF,
                                              (uint32_t)(work->key.z & 1) * HALF + j);
        const float *height = &parent->heights[vertices_before(parent, first)];
        for (uint32_t i = 0; i <= HALF; i++) {
            if (!is_vertex(parent, first + i))
                continue;
            work->kept[fwi_tile_index(2 * i, 2 * j)] = true;
            work->coarse[fwi_tile_index(2 * i, 2 * j)] = *height++;
        }
    }
}

static double height_of(const fwi_tile *tile, int32_t sample)
{
    return tile->heights[vertices_before(tile, (uint32_t)sample)];
}

/*
 * Halves the triangle that holds the point until it is one of the mesh's. A triangle is its right
 * angle `apex` and the two ends of its long side, each as the index of a sample. The point is at
 * `s` times the leg to `a`, plus `t` times the leg to `b`.
 */
float fwi_tile_height(const fwi_tile *tile, double u, double v)
{
    enum { SQUARE = FWI_TILE_SQUARE, EAST = SQUARE, SOUTH = SQUARE * FWI_PATCH_SIDE };
    enum { SQUARES = STEPS / SQUARE, MOST_HALVINGS = 8 /* to legs of one step */ };
    _Static_assert(SQUARE * SQUARE == 1 << MOST_HALVINGS, "each halving halves the area");
    u = fwi_clamp(u, 0, 1) * SQUARES;
    v = fwi_clamp(v, 0, 1) * SQUARES;
    const uint32_t i = fwi_minu((uint32_t)u, SQUARES - 1), j = fwi_minu((uint32_t)v, SQUARES - 1);
    u -= i;
    v -= j;

    /* Diagonals alternate like a chessboard. */
    const bool south = (i ^ j) & 1 ? u + v > 1 : v > u, east = (i ^ j) & 1 ? south : !south;
    int32_t apex = (int32_t)fwi_tile_index((i + east) * SQUARE, (j + south) * SQUARE);
    int32_t a = apex + (east ? -EAST : EAST), b = apex + (south ? -SOUTH : SOUTH);
    double s = east ? 1 - u : u, t = south ? 1 - v : v;
    for (int n = 0; n < MOST_HALVINGS && is_vertex(tile, (uint32_t)(a + b) / 2); n++) {
        const int32_t middle = (a + b) / 2;
        const double along = fabs(s - t);
        a = s > t ? a : b;
        b = apex;
        apex = middle;
        t = 1 - s - t;
        s = along;
    }
    const double height = height_of(tile, apex);
    return (float)(height + (height_of(tile, a) - height) * s + (height_of(tile, b) - height) * t);
}
