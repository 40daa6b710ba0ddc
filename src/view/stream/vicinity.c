#include "view/stream/vicinity.h"

#define VICINITY_REACH 2000.0 /* metres; a host's walker and tools work within it */
#define VICINITY_LEADS 5      /* a solve takes far longer than the job that the lead is made for */
#define VICINITY_LONGEST_LEAD 20000.0

static void prepare_vicinity(fwi_job *job)
{
    fwi_vicinity *vicinity = (fwi_vicinity *)job;
    const fwi_zone zone = fwi_zone_begin(vicinity->profiler, "build continent");
    vicinity->failed = !fwi_land_prepare(vicinity->world, vicinity->region);
    fwi_zone_end(zone);
}

void fwi_vicinity_init(fwi_vicinity *vicinity, const fw_world *world, const fw_profiler *profiler)
{
    *vicinity = (fwi_vicinity){.job.run = prepare_vicinity, .world = world, .profiler = profiler};
}

void fwi_vicinity_destroy(fwi_vicinity *vicinity)
{
    if (vicinity->world)
        fwi_land_set_hold(vicinity->world, &vicinity->hold, NULL);
}

void fwi_vicinity_follow(fwi_vicinity *vicinity, fw_vec3 position, fw_vec3 lead, double range)
{
    const fw_world *world = vicinity->world;
    vicinity->is_wanted = false;
    if (!world->generator->ops->prepare)
        return;
    const double length = fwi_max(sqrt(fwi_dot(lead, lead)), 1);
    const fw_vec3 ahead =
        fwi_along(position, lead, fwi_min(VICINITY_LEADS, VICINITY_LONGEST_LEAD / length));
    const fw_region near = fwi_square_around(position, VICINITY_REACH);
    const fw_region way = fwi_region_hull(near, fwi_square_around(ahead, VICINITY_REACH));
    const fw_region held = fwi_region_hull(way, fwi_square_around(position, range));
    fwi_land_set_hold(world, &vicinity->hold, &held);
    if (vicinity->is_queued || fwi_land_is_ready(world, way))
        return;
    vicinity->region = fwi_land_is_ready(world, near) ? way : near;
    vicinity->is_wanted = true;
}
