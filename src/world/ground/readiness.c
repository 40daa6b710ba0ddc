/* Whether the generator has done its slow work for a region, and how much one call may ask. */
#include <farwood/geography.h>

#include "world/world.h"

fw_result fwi_check_mapped_region(const fw_world *world, fw_region region, fw_error *error)
{
    const fw_result result = fwi_check_region(region, error);
    const double side = fwi_max(region.x1 - region.x0, region.z1 - region.z0);
    if (result != FW_OK || !world->generator->ops->prepare || side <= FW_MAX_MAPPED_REGION)
        return result;
    return FWI_FAIL(error, FW_ERROR_LIMIT,
                    "the region is %.0f m across; the limit for a map of continents is %.0f m",
                    side, FW_MAX_MAPPED_REGION);
}

static fw_result check_preparable(const fw_world *world, fw_region region, fw_error *error)
{
    if (!world)
        return FWI_NO_WORLD(error);
    const fw_result result = fwi_check_region(region, error);
    const double side = fwi_max(region.x1 - region.x0, region.z1 - region.z0);
    if (result != FW_OK || side <= FW_MAX_PREPARED_REGION)
        return result;
    return FWI_FAIL(error, FW_ERROR_LIMIT, "the region is %.0f m long; the limit is %.0f m", side,
                    FW_MAX_PREPARED_REGION);
}

bool fw_world_is_ready(const fw_world *world, fw_region region)
{
    if (world && !world->generator->ops->is_ready)
        return true;
    return check_preparable(world, region, NULL) == FW_OK && fwi_land_is_ready(world, region);
}

fw_result fw_world_prepare(const fw_world *world, fw_region region, fw_error *error)
{
    const fw_result result = check_preparable(world, region, error);
    if (result != FW_OK)
        return result;
    return fwi_land_prepare(world, region) ? FW_OK : FWI_GENERATOR_FAILED(world, error);
}
