#include "base/maths.h"
#include "world/world.h"

fw_result fw_world_rivers(const fw_world *world, fw_region region, fw_river_visitor visit,
                          void *user, fw_error *error)
{
    if (!world)
        return FWI_NO_WORLD(error);
    if (!visit)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "the visitor is NULL");
    const fw_result result = fwi_check_region(region, error);
    const fwi_generator *generator = world->generator;
    if (result != FW_OK || !generator->ops->rivers)
        return result;
    const double side = fwi_max(region.x1 - region.x0, region.z1 - region.z0);
    if (side > FW_MAX_RIVER_REGION)
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "the region is %.0f m across; the limit for rivers is %.0f m", side,
                        FW_MAX_RIVER_REGION);
    return generator->ops->rivers(generator, region, visit, user)
               ? FW_OK
               : FWI_GENERATOR_FAILED(world, error);
}
