/* Seeded routes through the presets, for each kind of character. */
#include "support/test.h"

#include "../bench/plain_paths.h"
#include "support/journey.h"

#include <farwood/io.h>

enum { ROUTES = 70, MOST_WORK = 60000 };

static fw_vec3 walkable_place(journey *j, const fw_mover_desc *gait, uint64_t *dice, fw_vec3 around,
                              double spread)
{
    for (bool walkable;;) {
        fw_vec3 at = around;
        at.x += random_between(dice, -spread, spread);
        at.z += random_between(dice, -spread, spread);
        at.y = fw_world_height(j->world, at.x, at.z);
        assert_ok(fw_mover_walkable(j->collider, gait, at, &walkable, NULL));
        if (walkable)
            return at;
    }
}

static void check_preset(const char *name, double spread)
{
    fw_world_file *file;
    assert_ok(fw_world_file_load(name, NULL, &file, NULL));
    journey j = journey_open(file->world);
    uint64_t dice = 1;
    int found = 0;
    double length = 0, plain_length = 0;
    for (int n = 0; n < ROUTES; n++) {
        fw_path_desc desc = {journey_gaits[n % GAITS], .max_work = MOST_WORK};
        desc.start = walkable_place(&j, &desc.mover, &dice, (fw_vec3){0}, spread);
        desc.goal = walkable_place(&j, &desc.mover, &dice, desc.start, 100);
        const fw_path_status status = journey_search(&j, desc);
        assert_arrives(&j);
        found += status == FW_PATH_FOUND;
        if (desc.mover.flies)
            continue;
        plain_path plain;
        assert_ok(plain_path_find(j.collider, desc, MOST_WORK / 10, &plain, NULL));
        if (plain.status != FW_PATH_GAVE_UP)
            assert_int_equal(status, plain.status);
        if (plain.status == FW_PATH_FOUND) {
            length += fw_path_length(j.path);
            plain_length += plain.length;
        }
    }
    assert_in_range(found, ROUTES * 3 / 4, ROUTES);
    assert_true(plain_length > 1000 && length < 1.02 * plain_length);
    journey_close(&j);
    fw_world_file_destroy(file);
}

TEST(movers_arrive_in_blocks)
{
    check_preset("blocks", 10000);
}

/* The coarse heights show a way up to this goal, where there is only a cliff. */
TEST(a_detour_round_cliffs_takes_little_work)
{
    fw_world_file *file;
    assert_ok(fw_world_file_load("blocks", NULL, &file, NULL));
    journey j = journey_open(file->world);
    const fw_path_desc desc = {.start = {-352, fw_world_height(j.world, -352, 7052), 7052},
                               .goal = {-294, fw_world_height(j.world, -294, 8050), 8050},
                               .max_work = 250000};
    assert_int_equal(journey_search(&j, desc), FW_PATH_FOUND);
    assert_int_equal(journey_follow(&j, 30, 900), FW_PROGRESS_ARRIVED);
    journey_close(&j);
    fw_world_file_destroy(file);
}

TEST(movers_arrive_in_highlands)
{
    check_preset("highlands", 10000);
}

TEST(movers_arrive_in_forest)
{
    check_preset("forest", 10000);
}

TEST(movers_arrive_on_the_island)
{
    check_preset("island", 250);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(movers_arrive_in_blocks),
        cmocka_unit_test(a_detour_round_cliffs_takes_little_work),
        cmocka_unit_test(movers_arrive_in_highlands),
        cmocka_unit_test(movers_arrive_in_forest),
        cmocka_unit_test(movers_arrive_on_the_island),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
