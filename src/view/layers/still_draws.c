#include "view/layers/still_draws.h"

#include "base/hash.h"

static uint64_t hash_floats(uint64_t hash, const float *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        hash = fwi_hash_double(hash, values[i]);
    return hash;
}

static uint64_t key_of(const fwi_sight *sight, uint32_t revision)
{
    const double values[] = {
        sight->eye.x,         sight->eye.y,    sight->eye.z, sight->volume.radius,
        sight->volume.planes, sight->occludes, revision};
    uint64_t hash = 0;
    for (size_t i = 0; i < FWI_COUNT(values); i++)
        hash = fwi_hash_double(hash, values[i]);
    for (size_t plane = 0; plane < FWI_PLANES; plane++)
        hash = hash_floats(hash, sight->volume.frustum.planes[plane], 4);
    return hash_floats(hash_floats(hash, sight->near.low, 3), sight->near.high, 3);
}

bool fwi_still_draws_match(fwi_still_draws *still, const fwi_sight *sight, uint32_t revision)
{
    const uint64_t key = key_of(sight, revision);
    still->is_repeated = key == still->key;
    still->is_kept &= still->is_repeated;
    still->key = key;
    return still->is_kept;
}

void fwi_still_draws_offer(fwi_still_draws *still, const fw_block_draw *draws, uint32_t count,
                           const fw_allocator *allocator)
{
    still->is_kept =
        still->is_repeated && fwi_reserve(allocator, &still->draws, count * sizeof *draws);
    still->count = count;
    if (still->is_kept && count > 0)
        memcpy(still->draws.data, draws, count * sizeof *draws);
}
