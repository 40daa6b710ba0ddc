#include "view/cull/horizon.h"

#include "view/cull/horizon_lanes.h"

static size_t bytes_of_rows(const fwi_horizon *horizon, uint32_t sectors)
{
    return (size_t)horizon->band_count * sectors * sizeof(elevations);
}

static fwi_horizon_spans *spans_of(const fwi_horizon *horizon)
{
    return (void *)((char *)horizon->sectors.data + bytes_of_rows(horizon, SECTORS));
}

bool fwi_horizon_begin(fwi_horizon *horizon, const fw_allocator *allocator, double distance)
{
    horizon->band_count = band_of((float)distance) + 1;
    horizon->sector_count = horizon->solid_count = horizon->span_count = 0;
    horizon->ready = false;
    const size_t bytes = bytes_of_rows(horizon, SECTORS) + sizeof(fwi_horizon_spans);
    if (!horizon->sectors.data) /* the distance never changes, so it needs no room to grow */
        horizon->sectors = (fwi_buffer){fwi_alloc(allocator, bytes), bytes};
    return horizon->sectors.data != NULL;
}

/* Moves the spans into the rows. The first call chooses which sectors the rows hold. */
static void store_spans(fwi_horizon *horizon, uint32_t first_sector, uint32_t sector_count)
{
    if (horizon->sector_count == 0) {
        horizon->first_sector = first_sector;
        horizon->sector_count = sector_count;
        memset(horizon->sectors.data, 0, bytes_of_rows(horizon, sector_count));
    }
    FWI_PICK_KERNEL(horizon->simd, fwi_horizon_store)(horizon, spans_of(horizon));
}

void fwi_horizon_end_batch(fwi_horizon *horizon)
{
    FWI_PICK_KERNEL(horizon->simd, fwi_horizon_measure)(horizon, spans_of(horizon));
    if (horizon->span_count + FWI_SOLIDS_IN_BATCH > FWI_MOST_SPANS)
        store_spans(horizon, 0, SECTORS);
}

typedef struct sector_range {
    uint32_t first, count;
} sector_range;

static sector_range seen_sectors(const fw_camera *camera)
{
    const fw_vec3 f = camera->forward, right = fwi_cross(f, camera->up);
    const double pixel = 1 / fwi_camera_focal_length(camera);
    float first = INFINITY, last = -INFINITY;
    for (int corner = 0; corner < 4; corner++) {
        const fw_vec3 edge = fwi_along(f, right, (corner & 1 ? 0.5 : -0.5) * camera->width * pixel);
        const fw_vec3 ray =
            fwi_along(edge, camera->up, (corner & 2 ? 0.5 : -0.5) * camera->height * pixel);
        if (ray.x * f.x + ray.z * f.z < 0.01)
            return (sector_range){0, SECTORS}; /* the camera looks too steeply */
        const float ahead = bearing((float)f.x, (float)f.z),
                    at = bearing((float)ray.x, (float)ray.z);
        const float unwrapped = ahead + remainderf(at - ahead, SECTORS) + SECTORS;
        first = fwi_minf(first, unwrapped);
        last = fwi_maxf(last, unwrapped);
    }
    const uint32_t from = (uint32_t)(first - HORIZON_SLACK);
    return (sector_range){from % SECTORS, (uint32_t)(last + 1 + HORIZON_SLACK) - from};
}

void fwi_horizon_finish(fwi_horizon *horizon, const fw_camera *camera)
{
    const sector_range seen = seen_sectors(camera);
    FWI_PICK_KERNEL(horizon->simd, fwi_horizon_measure)(horizon, spans_of(horizon));
    store_spans(horizon, seen.first, seen.count);

    /* If the spans overflowed, then the rows hold unseen sectors too. */
    elevations *rows = horizon->sectors.data;
    const size_t stored = horizon->sector_count;
    for (size_t s = seen.count; s < stored; s++)
        rows[(seen.first + s) % SECTORS] = (elevations){UINT64_MAX, UINT64_MAX};

    for (size_t n = stored; n < horizon->band_count * stored; n++) {
        rows[n].below |= rows[n - stored].below;
        rows[n].above |= rows[n - stored].above;
    }
    horizon->ready = true;
}

bool fwi_horizon_hides(const fwi_horizon *horizon, const fwi_box *box)
{
    return horizon->ready && hidden_lanes(horizon, box->low, box->high, 1);
}

uint32_t fwi_horizon_filter(const fwi_horizon *horizon, const fwi_boxes *boxes, uint32_t *list,
                            uint32_t count)
{
    return horizon->ready
               ? FWI_PICK_KERNEL(horizon->simd, fwi_horizon_filter)(horizon, boxes, list, count)
               : count;
}
