#include "view/cull/boxes.h"

#include "base/lanes.h"
#include "base/maths.h"

/* Three planes fill the vector registers, so a block of boxes is tested against three at a time. */
enum { GROUP = 3, BLOCK = 128 };

/* A plane, with the arrays that hold each box's corner farthest inside it. */
typedef struct plane_test {
    const float *corner[3];
    vf plane[4];
} plane_test;

LANE_INLINE vf inside_plane(const plane_test *test, size_t i)
{
    return load(&test->corner[0][i]) * test->plane[0] + load(&test->corner[1][i]) * test->plane[1] +
           load(&test->corner[2][i]) * test->plane[2] + test->plane[3];
}

LANE_INLINE vf inside_sphere(const fwi_boxes *boxes, const fwi_volume *volume, uint32_t i)
{
    vf left = splat(volume->radius * volume->radius);
    for (int k = 0; k < 3; k++) {
        const vf gap = vmax(vmax(load(&boxes->low[k][i]) - volume->centre[k],
                                 volume->centre[k] - load(&boxes->high[k][i])),
                            splat(0));
        left = left - gap * gap;
    }
    return left;
}

/* Appends `first + lane` for each set bit, without a branch: shuffled boxes defeat prediction. */
LANE_INLINE uint32_t *append(uint32_t *to, uint32_t first, unsigned mask)
{
#if LANES == 1
    *to = first;
    return to + mask;
#else
    typedef uint32_t four __attribute__((vector_size(16)));
    static const four lanes[16] = {{0},    {0},       {1},       {0, 1},      {2},    {0, 2},
                                   {1, 2}, {0, 1, 2}, {3},       {0, 3},      {1, 3}, {0, 1, 3},
                                   {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    for (uint32_t lane = 0; lane < LANES; lane += 4) {
        const unsigned bits = mask >> lane & 15;
        const four indices = lanes[bits] + (first + lane);
        memcpy(to, &indices, sizeof indices);
        to += __builtin_popcount(bits);
    }
    return to;
#endif
}

static int prepare(const fwi_boxes *boxes, const fwi_volume *volume, plane_test tests[FWI_PLANES])
{
    int count = 0;
    for (int p = 0; p < FWI_PLANES; p++) {
        if (!(volume->planes & 1 << p))
            continue;
        const float *plane = volume->frustum.planes[p];
        for (int k = 0; k < 4; k++)
            tests[count].plane[k] = splat(plane[k]);
        for (int k = 0; k < 3; k++)
            tests[count].corner[k] = plane[k] > 0 ? boxes->high[k] : boxes->low[k];
        count++;
    }
    return count;
}

uint32_t FWI_KERNEL(fwi_boxes_cull)(const fwi_boxes *boxes, const fwi_volume *volume,
                                    uint32_t *survivors)
{
    plane_test tests[FWI_PLANES];
    const int test_count = prepare(boxes, volume, tests);
    const uint32_t count = boxes->count;
    uint32_t *to = survivors;
    for (uint32_t first = 0; first < count; first += BLOCK) {
        const uint32_t vectors = whole_lanes(fwi_minu(BLOCK, count - first)) / LANES;
        vf least[BLOCK / LANES];
        for (uint32_t v = 0; v < vectors; v++)
            least[v] =
                volume->radius > 0 ? inside_sphere(boxes, volume, first + v * LANES) : splat(0);

        int t = 0;
        for (; t + GROUP <= test_count; t += GROUP) {
            const plane_test a = tests[t], b = tests[t + 1], c = tests[t + 2];
            for (size_t v = 0, i = first; v < vectors; v++, i += LANES) {
                least[v] = vmin(vmin(least[v], inside_plane(&a, i)),
                                vmin(inside_plane(&b, i), inside_plane(&c, i)));
            }
        }
        for (; t < test_count; t++) {
            const plane_test a = tests[t];
            for (size_t v = 0, i = first; v < vectors; v++, i += LANES)
                least[v] = vmin(least[v], inside_plane(&a, i));
        }
        for (uint32_t v = 0; v < vectors; v++)
            to = append(to, first + v * LANES, lanes_not_negative(least[v]));
    }
    while (to > survivors && to[-1] >= count) /* lanes past the end */
        to--;
    return (uint32_t)(to - survivors);
}
