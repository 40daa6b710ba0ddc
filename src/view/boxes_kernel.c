#include "view/boxes.h"

#include "base/lanes.h"

/* A plane, with the arrays that hold each box's corner farthest inside it. */
typedef struct plane_test {
    const float *corner[3];
    float plane[4];
} plane_test;

LANE_INLINE vf inside_plane(const plane_test *test, uint32_t i)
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

LANE_INLINE uint32_t cull(const fwi_boxes *boxes, const fwi_volume *volume, const plane_test *tests,
                          int test_count, bool sphere, uint32_t *survivors)
{
    uint32_t *to = survivors;
    const uint32_t count = boxes->count;
    for (uint32_t i = 0; i < count; i += LANES) {
        vf least = sphere ? inside_sphere(boxes, volume, i) : splat(0);
#pragma GCC unroll 6
        for (int t = 0; t < test_count; t++)
            least = vmin(least, inside_plane(&tests[t], i));
        to = append(to, i, lanes_not_negative(least));
    }
    while (to > survivors && to[-1] >= count) /* lanes past the end */
        to--;
    return (uint32_t)(to - survivors);
}

uint32_t FWI_KERNEL(fwi_boxes_cull)(const fwi_boxes *boxes, const fwi_volume *volume,
                                    uint32_t *survivors)
{
    plane_test tests[FWI_PLANES];
    int count = 0;
    for (int p = 0; p < FWI_PLANES; p++) {
        if (!(volume->planes & 1 << p))
            continue;
        const float *plane = volume->frustum.planes[p];
        memcpy(tests[count].plane, plane, sizeof tests[count].plane);
        for (int k = 0; k < 3; k++)
            tests[count].corner[k] = plane[k] > 0 ? boxes->high[k] : boxes->low[k];
        count++;
    }
    if (count == FWI_PLANES && volume->radius == 0) /* constants, so that it unrolls */
        return cull(boxes, volume, tests, FWI_PLANES, false, survivors);
    return cull(boxes, volume, tests, count, volume->radius > 0, survivors);
}
