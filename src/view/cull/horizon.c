#include "view/cull/horizon.h"

#include "base/maths.h"

enum { SECTORS = 512, ELEVATIONS = 128, BAND_BITS = 2 /* four bands to an octave */ };

#define NEAREST 16.0f
#define SLACK                                                                                      \
    0.02f /* of a sector or an elevation step; it exceeds all rounding, here and in GL             \
           */
#define FLATTENING                                                                                 \
    0.35f /* slopes below this get half the elevations, since most ridges are low                  \
           */

typedef struct elevations {
    uint64_t below, above; /* a bit for each elevation below and above the eye */
} elevations;

/* A float's bits are close to its logarithm. */
static uint32_t band_of(float distance)
{
    const float ratio = fwi_maxf(distance * (1 / NEAREST), 1);
    uint32_t bits;
    memcpy(&bits, &ratio, sizeof bits);
    return (bits - 0x3f800000) >> (23 - BAND_BITS);
}

/* A cheap stand-in for the compass angle: it grows with that angle, from 0 to SECTORS. */
static float bearing(float x, float z)
{
    const float south = z / (fabsf(x) + fabsf(z));
    return (x >= 0 ? 1 + south : 3 - south) * (SECTORS / 4.0f);
}

static float elevation(float y, float distance)
{
    return (y / (fabsf(y) + FLATTENING * distance) + 1) * (ELEVATIONS / 2.0f);
}

static uint64_t bits_below(int32_t n)
{
    return n <= 0 ? 0 : n >= 64 ? UINT64_MAX : (UINT64_C(1) << n) - 1;
}

static elevations between(int32_t first, int32_t end)
{
    return (elevations){bits_below(end) & ~bits_below(first),
                        bits_below(end - 64) & ~bits_below(first - 64)};
}

/* A box as the eye sees it. Distances are on the map. */
typedef struct outline {
    float near, far;
    float left, right;
} outline;

/* Finds a box's outline. False if the eye is over or under the box, or nearly so. */
static inline bool trace(const fwi_box *box, outline *out)
{
    const float x0 = box->low[0], x1 = box->high[0], z0 = box->low[2], z1 = box->high[2];
    const float near_x = x0 > 0 ? x0 : fwi_minf(x1, 0), near_z = z0 > 0 ? z0 : fwi_minf(z1, 0);
    const float far_x = fwi_maxf(-x0, x1), far_z = fwi_maxf(-z0, z1);
    out->near = sqrtf(near_x * near_x + near_z * near_z);
    out->far = sqrtf(far_x * far_x + far_z * far_z);
    if (out->near < 1)
        return false;
    out->left = bearing(z0 > 0 ? x1 : z1 < 0 ? x0 : near_x, x0 > 0 ? z0 : x1 < 0 ? z1 : near_z);
    out->right = bearing(z0 > 0 ? x0 : z1 < 0 ? x1 : near_x, x0 > 0 ? z1 : x1 < 0 ? z0 : near_z);
    out->right += out->right < out->left - 1 ? SECTORS : 0;
    return true;
}

bool fwi_horizon_begin(fwi_horizon *horizon, const fw_allocator *allocator, double distance)
{
    horizon->band_count = band_of((float)distance) + 1;
    const size_t bytes = horizon->band_count * sizeof(elevations[SECTORS]);
    horizon->ready = false;
    if (!horizon->sectors.data) /* the distance never changes, so it needs no room to grow */
        horizon->sectors = (fwi_buffer){fwi_alloc(allocator, bytes), bytes};
    if (horizon->sectors.data)
        memset(horizon->sectors.data, 0, bytes);
    return horizon->sectors.data != NULL;
}

void fwi_horizon_add(fwi_horizon *horizon, const fwi_box *solid)
{
    outline o;
    if (!trace(solid, &o) || band_of(o.far) + 1 >= horizon->band_count)
        return;

    /* A ray within the outline crosses the box's footprint somewhere from near to far. */
    const float low = solid->low[1], high = solid->high[1];
    const elevations blocked =
        between((int32_t)(elevation(low, low > 0 ? o.near : o.far) + 1 + SLACK),
                (int32_t)(elevation(high, high > 0 ? o.far : o.near) - SLACK));
    elevations *band = (elevations *)horizon->sectors.data + (band_of(o.far) + 1) * SECTORS;
    for (int32_t s = (int32_t)(o.left + 1 + SLACK); s < (int32_t)(o.right - SLACK); s++) {
        band[s & (SECTORS - 1)].below |= blocked.below;
        band[s & (SECTORS - 1)].above |= blocked.above;
    }
}

/*
 * Blocks the sectors outside the picture. No solids are added there, so otherwise every box that
 * straddles the picture's edge would count as visible.
 */
static void block_unseen(elevations *band, const fw_camera *camera)
{
    const fw_vec3 f = camera->forward, right = fwi_cross(f, camera->up);
    const double pixel = 1 / fwi_camera_focal_length(camera);
    float first = INFINITY, last = -INFINITY;
    for (int corner = 0; corner < 4; corner++) {
        const fw_vec3 edge = fwi_along(f, right, (corner & 1 ? 0.5 : -0.5) * camera->width * pixel);
        const fw_vec3 ray =
            fwi_along(edge, camera->up, (corner & 2 ? 0.5 : -0.5) * camera->height * pixel);
        if (ray.x * f.x + ray.z * f.z < 0.01)
            return; /* the camera looks so steeply that it sees every sector */
        const float ahead = bearing((float)f.x, (float)f.z),
                    at = bearing((float)ray.x, (float)ray.z);
        const float unwrapped = ahead + remainderf(at - ahead, SECTORS) + SECTORS;
        first = fwi_minf(first, unwrapped);
        last = fwi_maxf(last, unwrapped);
    }
    for (int32_t s = (int32_t)(last + 1 + SLACK); s < (int32_t)(first - SLACK) + SECTORS; s++)
        band[s & (SECTORS - 1)] = (elevations){UINT64_MAX, UINT64_MAX};
}

void fwi_horizon_finish(fwi_horizon *horizon, const fw_camera *camera)
{
    block_unseen(horizon->sectors.data, camera);
    uint64_t *words = horizon->sectors.data;
    for (size_t n = 2 * SECTORS; n < (size_t)horizon->band_count * 2 * SECTORS; n++)
        words[n] |= words[n - 2 * SECTORS];
    horizon->ready = true;
}

bool fwi_horizon_hides(const fwi_horizon *horizon, const fwi_box *box)
{
    outline o;
    if (!horizon->ready || !trace(box, &o))
        return false;
    const float low = box->low[1], high = box->high[1];
    const elevations needed = between((int32_t)elevation(low, low > 0 ? o.far : o.near),
                                      (int32_t)elevation(high, high > 0 ? o.near : o.far) + 1);
    const elevations *band = (const elevations *)horizon->sectors.data +
                             fwi_minu(band_of(o.near), horizon->band_count - 1) * SECTORS;
    for (int32_t s = (int32_t)o.left; s <= (int32_t)o.right; s++) {
        const elevations *blocked = &band[s & (SECTORS - 1)];
        if ((needed.below & ~blocked->below) | (needed.above & ~blocked->above))
            return false;
    }
    return (needed.below | needed.above) != 0;
}
