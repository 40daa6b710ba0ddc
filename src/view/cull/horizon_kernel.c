#include "view/cull/horizon_lanes.h"

#include "base/shuffles.h"

void FWI_KERNEL(fwi_horizon_measure)(fwi_horizon *horizon, fwi_horizon_spans *spans)
{
    uint32_t count = horizon->span_count;
    for (uint32_t n = 0; n < horizon->solid_count; n += LANES) {
        vf low[3], high[3];
        for (int k = 0; k < 3; k++) {
            low[k] = load(&horizon->low[k][n]);
            high[k] = load(&horizon->high[k][n]);
        }

        /* A ray within the outline crosses the box's footprint somewhere from near to far. */
        const outlines o = trace(low, high);
        const vu band = band_of(o.far) + 1;
        const vu bottom = to_int(elevation(low[1], o.near, o.far) + (1 + HORIZON_SLACK));
        const vu top = to_int(elevation(high[1], o.far, o.near) - HORIZON_SLACK);
        const vu first = to_int(o.left + (1 + HORIZON_SLACK));
        const vu end = to_int(o.right - HORIZON_SLACK);

        /* A difference has its top bit set where the first number is the smaller. */
        const vu blocks = (first - end) & (bottom - top) & (band - horizon->band_count) &
                          (lane_numbers() + n - horizon->solid_count);
        const unsigned kept = lanes_not_zero((blocks & o.apart) >> 31);
        store_u(&spans->sectors[count], pack_lanes(first | end << 16, kept));
        store_u(&spans->elevations[count], pack_lanes(bottom | top << 8 | band << 16, kept));
        count += count_bits(kept);
    }
    horizon->span_count = count;
    horizon->solid_count = 0;
}

LANE_INLINE void block(elevations *from, const elevations *end, elevations blocked)
{
    for (; from < end; from++) {
        from->below |= blocked.below;
        from->above |= blocked.above;
    }
}

void FWI_KERNEL(fwi_horizon_store)(fwi_horizon *horizon, const fwi_horizon_spans *spans)
{
    const uint32_t stored = horizon->sector_count, first_stored = horizon->first_sector;
    elevations *rows = horizon->sectors.data;
    elevations under[ELEVATIONS + 1];
    for (int32_t n = 0; n <= ELEVATIONS; n++)
        under[n] = between(0, n);

    for (uint32_t n = 0; n < horizon->span_count; n++) {
        const uint32_t left = spans->sectors[n] & 0xffff, right = spans->sectors[n] >> 16;
        const uint32_t first = (left - first_stored) & (SECTORS - 1), end = first + right - left;
        const uint32_t packed = spans->elevations[n];
        const elevations bottom = under[packed & 255], top = under[packed >> 8 & 255];
        const elevations blocked = {top.below & ~bottom.below, top.above & ~bottom.above};
        elevations *row = rows + (size_t)(packed >> 16) * stored;
        block(row + fwi_minu(first, stored), row + fwi_minu(end, stored), blocked);
        if (end > SECTORS)
            block(row, row + fwi_minu(end - SECTORS, stored), blocked);
    }
    horizon->span_count = 0;
}

uint32_t FWI_KERNEL(fwi_horizon_filter)(const fwi_horizon *horizon, const fwi_boxes *boxes,
                                        uint32_t *list, uint32_t count)
{
    uint32_t kept = 0;
    for (uint32_t n = 0; n < count; n += LANES) {
        const uint32_t used = fwi_minu(count - n, LANES);
        vf low[3], high[3];
        for (int k = 0; k < 3; k++) {
            float lows[LANES], highs[LANES];
            for (uint32_t i = 0; i < LANES; i++) {
                lows[i] = boxes->low[k][list[n + fwi_minu(i, used - 1)]];
                highs[i] = boxes->high[k][list[n + fwi_minu(i, used - 1)]];
            }
            low[k] = load(lows);
            high[k] = load(highs);
        }
        const unsigned hidden = hidden_lanes(horizon, low, high, (1u << used) - 1);
        for (uint32_t i = 0; i < used; i++) {
            list[kept] = list[n + i];
            kept += ~hidden >> i & 1;
        }
    }
    return kept;
}
