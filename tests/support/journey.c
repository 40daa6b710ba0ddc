#include "support/journey.h"

#include "base/maths.h"
#include "support/test.h"

const fw_mover_desc journey_gaits[GAITS] = {{.swims = false},
                                            {.radius = 0.2, .height = 0.6, .speed = 3},
                                            {.radius = 0.45, .height = 1.3, .step_height = 0.5},
                                            {.radius = 0.7, .height = 2.6},
                                            {.radius = 1.2, .height = 3.5, .speed = 7},
                                            {.swims = true, .speed = 9},
                                            {.flies = true}};

journey journey_open(fw_world_desc desc)
{
    journey j = {0};
    assert_ok(fw_world_create(&desc, &j.world, NULL));
    assert_ok(fw_collider_create(j.world, NULL, &j.collider, NULL));
    assert_ok(fw_path_create(j.collider, &j.path, NULL));
    return j;
}

void journey_close(journey *j)
{
    fw_path_destroy(j->path);
    fw_collider_destroy(j->collider);
    fw_world_destroy(j->world);
}

fw_path_status journey_search(journey *j, fw_path_desc desc)
{
    assert_ok(fw_path_start(j->path, &desc, NULL));
    assert_ok(fw_path_search(j->path, NULL, NULL));
    size_t count;
    const fw_path_point *points = fw_path_points(j->path, &count);
    j->desc = desc;
    j->mover = (fw_mover){.position = count ? points[0].position : desc.start};
    j->seconds = 0;
    return fw_path_state(j->path);
}

fw_path_progress journey_follow(journey *j, double rate, double seconds)
{
    fw_path_progress progress = FW_PROGRESS_MOVING;
    for (long n = 0; n < lround(seconds * rate) && progress == FW_PROGRESS_MOVING; n++) {
        fw_mover_input input;
        assert_ok(fw_path_follow(j->path, &j->mover, 1 / rate, &input, &progress, NULL));
        assert_ok(fw_mover_step(j->collider, &j->desc.mover, &input, 1 / rate, &j->mover, NULL));
        j->seconds += 1 / rate;
    }
    return progress;
}

fw_vec3 journey_end(const journey *j)
{
    size_t count;
    const fw_path_point *points = fw_path_points(j->path, &count);
    assert_true(count > 0);
    return points[count - 1].position;
}

size_t journey_moves(const journey *j, fw_path_move move)
{
    size_t count, found = 0;
    const fw_path_point *points = fw_path_points(j->path, &count);
    for (size_t n = 1; n < count; n++)
        found += points[n].move == move;
    return found;
}

static void print_points_near_mover(const journey *j)
{
    size_t count;
    const fw_path_point *p = fw_path_points(j->path, &count);
    for (size_t n = 0; n < count; n++)
        if (fwi_distance(p[n].position, j->mover.position) < 6)
            print_error("point %zu is %.3f %.3f %.3f, by move %d\n", n, p[n].position.x,
                        p[n].position.y, p[n].position.z, (int)p[n].move);
}

void journey_cast_doubt(const journey *j)
{
    const fw_prop all = {fwi_along(j->mover.position, (fw_vec3){0, -1, 0}, 500),
                         .size = {1000, 1000, 1000}};
    fw_prop_id id;
    assert_ok(fw_props_add(fw_world_props(j->world), &all, &id, NULL));
    assert_true(fw_props_remove(fw_world_props(j->world), id));
}

void assert_arrives(journey *j)
{
    for (int rate = 30; rate <= 60; rate += 30) {
        if (j->seconds > 0)
            (void)journey_search(j, j->desc);
        if (rate == 60)
            journey_cast_doubt(j);
        const fw_path_progress progress = journey_follow(j, rate, 5 + fw_path_length(j->path) * 2);
        const fw_vec3 at = j->mover.position, end = journey_end(j);
        if (progress == FW_PROGRESS_ARRIVED && hypot(at.x - end.x, at.z - end.z) < 0.1 &&
            fabs(at.y - end.y) < 0.55)
            continue;
        print_points_near_mover(j);
        FAIL("a mover of radius %g at %d Hz ends at %.3f %.3f %.3f with progress %d",
             j->desc.mover.radius, rate, at.x, at.y, at.z, (int)progress);
    }
}
