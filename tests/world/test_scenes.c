/* The spawn under generator 2. */
#include "support/test.h"

#include "support/hooks.h"
#include "support/worlds.h"

#include "world/spawn/landmarks.h"
#include "world/spawn/vista.h"

static void assert_dry_and_level(const fw_world *world, fw_vec3 at)
{
    fw_water water;
    assert_ok(fw_world_water(world, at.x, at.z, &water, NULL));
    assert_int_equal(water.kind, FW_WATER_NONE);
    const double ground = fw_world_height(world, at.x, at.z);
    assert_true(ground > 0 && at.y > ground + 5);
    assert_near(fw_world_height(world, at.x + 4, at.z), ground, 4);
    assert_near(fw_world_height(world, at.x, at.z + 4), ground, 4);
}

TEST(seven_seeds_open_on_seven_kinds_of_scene_over_dry_land)
{
    for (uint64_t seed = 7; seed < 7 + FWI_LANDMARK_ANY_LAND; seed++) {
        fw_world *world = make_world((fw_world_desc){.generator = 2, .seed = seed});
        const fw_spawn spawn = fw_world_spawn(world);
        const fw_vec3 at = spawn.position;
        assert_dry_and_level(world, at);
        assert_true(hypot(at.x, at.z) < 90000);

        fwi_vista v;
        assert_true(fwi_vista_measure(world, at, fwi_sin(spawn.yaw), -fwi_cos(spawn.yaw), &v));
        const float shown[] = {[FWI_LANDMARK_CANYON] = v.cliffs, [FWI_LANDMARK_LAKE] = v.lake,
                               [FWI_LANDMARK_COAST] = v.sea,     [FWI_LANDMARK_PLAIN] = v.skyline,
                               [FWI_LANDMARK_SUMMIT] = v.peaks,  [FWI_LANDMARK_RIVER] = v.river,
                               [FWI_LANDMARK_FALL] = v.river};
        if (shown[seed % FWI_LANDMARK_ANY_LAND] < 0.01f || v.wall > 0.2f)
            FAIL("seed %d does not show its kind of scene", (int)seed);
        fw_world_destroy(world);
    }
}

TEST(a_small_world_spawns_within_its_bounds_on_both_grounds)
{
    for (fw_ground ground = FW_GROUND_SMOOTH; ground <= FW_GROUND_BLOCKS; ground++) {
        const double size = ground == FW_GROUND_SMOOTH ? 600 : 9000;
        fw_world *world =
            make_world((fw_world_desc){.generator = 2, .seed = 2, .size = size, .ground = ground});
        const fw_vec3 at = fw_world_spawn(world).position;
        assert_true(fabs(at.x) < size / 2 && fabs(at.z) < size / 2);
        assert_dry_and_level(world, at);
        fw_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seven_seeds_open_on_seven_kinds_of_scene_over_dry_land),
        cmocka_unit_test(a_small_world_spawns_within_its_bounds_on_both_grounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
