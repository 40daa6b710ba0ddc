/* Lakes on a server: sent, and swum in. */
#include "net/fake_network.h"

#include "support/waters.h"

enum { SECOND = FW_TICK_RATE };

static void dig_pond(fw_world *world)
{
    assert_ok(flatten_ground(world, 0, 0, 60, 20));
    assert_ok(flatten_ground(world, 0, 0, 30, 12));
    assert_ok(fill_lake(world, 0, 0, 19, NULL));
}

TEST(a_client_gets_a_lake_and_swims_in_it_with_no_correction)
{
    fw_world *world = make_world(meadow(FW_GROUND_SMOOTH));
    assert_ok(flatten_ground(world, 0, 0, 60, 20));
    network *w = network_open(world, (fw_server_desc){.mover.swims = true});
    w->lag = 0.1;
    endpoint *s = network_join(w, (fw_client_desc){0});
    dig_pond(world);
    network_run(w, 5 * SECOND);
    assert_near(water_at(world_of(s), 10, 10).level, 19, 0);
    const uint64_t corrections = stats_of(s).corrections;
    s->input.mover.move.x = 1;
    network_run(w, 3 * SECOND);
    assert_int_equal(self_of(s)->mover.stance, FW_STANCE_SWIMMING);
    assert_int_equal(stats_of(s).corrections, corrections);

    assert_near(water_at(world_of(network_join(w, (fw_client_desc){0})), 2, 2).level, 19, 0);
    assert_ok(drain_lake(world, 0, 0));
    network_run(w, 2 * SECOND);
    assert_int_equal(water_at(world_of(s), 10, 10).kind, FW_WATER_NONE);
    network_close(w);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_client_gets_a_lake_and_swims_in_it_with_no_correction)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
