/* Players in one world: prediction, rules, interest, and clients that fall behind. */
#include "net/fake_network.h"

#include "world/blocks/blocks.h"

#include <pthread.h>

enum { REACH = 40, SECOND = FW_TICK_RATE };

static network *open_lossy(fw_ground ground, fw_server_desc desc)
{
    network *w = network_open(make_world(meadow(ground)), desc);
    w->lag = 0.2;
    w->loss = 0.1;
    return w;
}

static void wander(endpoint *s, uint64_t *dice)
{
    const fw_vec3 at = self_of(s)->mover.position;
    if (random_between(dice, 0, 1) < 0.1)
        s->input.mover.move = (fw_vec3){random_between(dice, -1, 1) - at.x / 20, 0,
                                        random_between(dice, -1, 1) - at.z / 20};
    s->input.mover.jump = random_between(dice, 0, 1) < 0.05;
}

/* Around the player, so that some are within reach. False if it made none. */
static bool edit_nearby(endpoint *s, uint64_t *dice)
{
    const fw_vec3 at = self_of(s)->mover.position;
    fw_edit e = random_edit(world_of(s), dice, 6);
    const fw_block_place near = {(int32_t)at.x + e.set.place.x / 2,
                                 (int32_t)at.y + e.set.place.y / 3,
                                 (int32_t)at.z + e.set.place.z / 2};
    if (e.kind == FW_EDIT_SET || e.kind == FW_EDIT_STAMP)
        e = (fw_edit){FW_EDIT_SET, .set = {near, *dice >> 40 & 1}};
    if (e.kind == FW_EDIT_RAISE)
        e.raise =
            (fw_raise_edit){at.x + e.raise.x, at.z + e.raise.z, e.raise.radius, e.raise.amount / 4};
    return fw_client_edit(s->client, &e, NULL, NULL) == FW_OK;
}

static void assert_converged(network *w)
{
    for (endpoint *s = w->endpoints; s < w->endpoints + w->endpoint_count; s++)
        s->input = (fw_client_input){0};
    network_run(w, 6 * SECOND);
    const uint64_t truth = survey_hash(w->world, REACH);
    for (endpoint *s = w->endpoints; s < w->endpoints + w->endpoint_count; s++) {
        assert_ok(s->result);
        assert_true(survey_hash(world_of(s), REACH) == truth);
        assert_int_equal(stats_of(s).answered, stats_of(s).edits);
        const fw_vec3 here = self_of(s)->mover.position,
                      there = player_on_server(w, s).mover.position;
        assert_near(hypot(hypot(here.x - there.x, here.z - there.z), here.y - there.y), 0, 1e-3);
    }
}

TEST(with_lag_and_loss_all_sides_converge_and_a_late_joiner_matches)
{
    for (fw_ground ground = 0; ground <= FW_GROUND_BLOCKS; ground++) {
        network *w = open_lossy(ground, (fw_server_desc){0});
        for (int i = 0; i < 3; i++)
            network_join(w, (fw_client_desc){0});
        uint64_t dice = 1, corrections = 0;
        for (int n = 0; n < 15 * SECOND; n++) {
            for (endpoint *s = w->endpoints; s < w->endpoints + 3; s++) {
                wander(s, &dice);
                if (random_between(&dice, 0, 1) < 0.2)
                    edit_nearby(s, &dice);
            }
            const fw_edit hosts = random_edit(w->world, &dice, REACH);
            if (n % 20 == 0 && (hosts.kind != FW_EDIT_RAISE && hosts.kind != FW_EDIT_FLATTEN))
                assert_ok(fw_world_edit(w->world, &hosts, 1, NULL));
            if (n % 50 == 49)
                assert_ok(fw_world_undo(w->world, NULL));
            if (n == 10 * SECOND)
                network_add(w, (fw_client_desc){0});
            network_run(w, 1);
        }
        assert_converged(w);
        for (endpoint *s = w->endpoints; s < w->endpoints + 3; s++)
            corrections += stats_of(s).corrections;
        const fw_server_stats stats = fw_server_statistics(w->server);
        assert_true(stats.edits > 80 && stats.refused_edits > 10 && corrections > 0);
        network_close(w);
    }
}

TEST(a_climber_is_never_corrected)
{
    network *w = open_lossy(FW_GROUND_BLOCKS, (fw_server_desc){.mover.climb_speed = 1.5});
    endpoint *s = network_join(w, (fw_client_desc){0});
    network_run(w, SECOND);
    const fw_vec3 start = self_of(s)->mover.position;
    const int x = (int)floor(start.x), y = (int)start.y, z = (int)floor(start.z);
    fill_with(w->world, box_from(x + 1, y, z, x + 1, y, z), "planks_stairs[facing=east]");
    fill_with(w->world, box_from(x + 2, y, z, x + 2, y + 30, z), "ladder[facing=west]");
    network_run(w, 2 * SECOND);
    s->input.mover.move.x = 1;
    network_run(w, 5 * SECOND);
    assert_converged(w);
    assert_int_equal(stats_of(s).corrections, 0);
    assert_near(self_of(s)->mover.position.y - start.y, 7.5, 1);
    assert_int_equal(player_on_server(w, s).mover.stance, FW_STANCE_CLIMBING);
    network_close(w);
}

TEST(a_lone_walker_is_never_corrected_even_as_it_digs_under_itself)
{
    for (fw_ground ground = 0; ground <= FW_GROUND_BLOCKS; ground++) {
        network *w = open_lossy(ground, (fw_server_desc){0});
        endpoint *s = network_join(w, (fw_client_desc){0});
        uint64_t dice = 2;
        double walked = 0;
        for (int n = 0; n < 60 * SECOND; n++) {
            const fw_mover body = self_of(s)->mover;
            const fw_vec3 at = body.position;
            const fw_block_place under = {(int32_t)floor(at.x), (int32_t)floor(at.y) - 1,
                                          (int32_t)floor(at.z)};
            const fw_edit dig = ground ? (fw_edit){FW_EDIT_SET, .set = {under, FW_AIR}}
                                       : (fw_edit){FW_EDIT_RAISE, .raise = {at.x, at.z, 4, -0.7}};
            if (n % 37 == 0)
                assert_ok(fw_client_edit(s->client, &dig, NULL, NULL));
            s->pace = 1 + 0.9 * sin(n); /* frames are uneven */
            wander(s, &dice);
            network_run(w, 1);
            walked += hypot(body.velocity.x, body.velocity.z) / SECOND;
        }
        assert_converged(w);
        assert_true(walked > 60 && stats_of(s).refusals == 0);
        assert_int_equal(stats_of(s).corrections, 0);
        network_close(w);
    }
}

static bool no_glass(void *world, const fw_player *player, const fw_edit *edit)
{
    return player->id != 1 || edit->set.block != block_named(world, "glass");
}

TEST(an_edit_out_of_reach_or_against_the_rules_shows_at_once_and_is_rolled_back)
{
    network *w = open_lossy(FW_GROUND_BLOCKS, (fw_server_desc){.hooks.allow = no_glass});
    endpoint *s = network_join(w, (fw_client_desc){0});
    const uint64_t before = survey_hash(w->world, REACH);
    const uint16_t glass = block_named(w->world, "glass");
    const struct {
        fw_edit edit;
        const char *why;
    } cases[] = {{{FW_EDIT_SET, .set = {{20, -9, 0}, FW_AIR}}, "out of reach"},
                 {{FW_EDIT_FILL, .fill = {box_from(1, -5, 0, 1, 30, 0), FW_AIR}}, "out of reach"},
                 {{FW_EDIT_PLANT, .plant = {.x = 25}}, "out of reach"},
                 {{FW_EDIT_FELL, .fell.id = first_tree(w->world, (fw_region){20, 0, 40, 30}).id},
                  "out of reach"},
                 {{FW_EDIT_SET, .set = {{4, 6, 0}, glass}}, "rules"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        uint64_t number;
        assert_ok(fw_client_edit(s->client, &cases[i].edit, &number, NULL));
        network_run(w, 8);
        assert_true(survey_hash(world_of(s), REACH) != before && stats_of(s).answered < number);
        assert_converged(w);
        assert_true(survey_hash(w->world, REACH) == before && stats_of(s).answered == number &&
                    stats_of(s).refused & 1);
        assert_contains(stats_of(s).refusal, cases[i].why);
    }
    network_close(w);
}

TEST(edits_beyond_the_rate_are_refused_and_only_saved_ones_are_called_so)
{
    network *w =
        network_open(make_world(meadow(FW_GROUND_BLOCKS)), (fw_server_desc){.edit_rate = 5});
    endpoint *s = network_join(w, (fw_client_desc){0});
    fw_edit edit = {FW_EDIT_SET, .set = {{3, 8, 0}, 1}};
    for (int n = 0; n < FW_MAX_PENDING_EDITS; n++)
        assert_ok(fw_client_edit(s->client, &edit, NULL, NULL));
    assert_int_equal(fw_client_edit(s->client, &edit, NULL, NULL), FW_ERROR_BUSY);
    network_run(w, SECOND);
    assert_in_range(fw_server_statistics(w->server).edits, 5, 8);
    assert_contains(stats_of(s).refusal, "too fast");

    const uint64_t mark = fw_server_mark(w->server);
    assert_ok(fw_client_edit(s->client, &edit, NULL, NULL));
    network_run(w, SECOND);
    assert_true(stats_of(s).answered == 65 && stats_of(s).saved == 0);
    fw_server_saved(w->server, mark);
    network_run(w, 5);
    assert_in_range(stats_of(s).saved, 5, 64);
    fw_server_saved(w->server, fw_server_mark(w->server));
    network_run(w, 5);
    assert_int_equal(stats_of(s).saved, 65);
    network_close(w);
}

TEST(one_who_edits_in_each_of_many_frames_is_refused_edits_but_stays)
{
    enum { FRAMES_PER_TICK = 12 };
    network *w = network_open(make_world(meadow(FW_GROUND_BLOCKS)), (fw_server_desc){0});
    endpoint *s = network_join(w, (fw_client_desc){0});
    s->frozen = true;
    for (int n = 0; n < 8 * SECOND * FRAMES_PER_TICK; n++) {
        assert_ok(
            fw_client_edit(s->client, &(fw_edit){FW_EDIT_SET, .set = {{3, 8, 0}, 1}}, NULL, NULL));
        assert_ok(fw_client_update(s->client, NULL, 1.0 / SECOND / FRAMES_PER_TICK, NULL));
        network_run(w, n % FRAMES_PER_TICK == 0);
    }
    assert_contains(stats_of(s).refusal, "too fast");
    network_close(w);
}

TEST(a_fast_clock_gains_nothing_and_a_wall_stops_all)
{
    fw_world_desc desc = meadow(FW_GROUND_BLOCKS);
    desc.trees.density = 0;
    network *w = network_open(make_world(desc), (fw_server_desc){0});
    endpoint *honest = network_join(w, (fw_client_desc){0}),
             *cheat = network_join(w, (fw_client_desc){0});
    cheat->pace = 4;
    honest->input.mover.move.z = 1;
    cheat->input.mover.move.z = 50;
    network_run(w, 20 * SECOND);
    const double fair = player_on_server(w, honest).mover.position.z;
    assert_near(fair, 20 * 4.5, 2);
    assert_near(player_on_server(w, cheat).mover.position.z, fair, 5);
    assert_true(fw_server_statistics(w->server).held_inputs > 0);

    fill_with(w->world, box_from(-9, -9, 110, 9, 20, 110), "brick");
    network_run(w, 10 * SECOND);
    assert_near(player_on_server(w, cheat).mover.position.z, 109.7, 0.01);
    assert_near(self_of(honest)->mover.position.z, 109.7, 0.01);
    network_close(w);
}

static void teleport(network *w, const endpoint *s, double x, double z)
{
    const fw_mover there = {.position = {x, fw_world_height(w->world, x, z), z}};
    assert_ok(fw_server_move(w->server, self_of(s)->id, &there, NULL));
}

static uint16_t seen_at_level(const fw_world *world, int x, int y, uint32_t level)
{
    uint16_t block;
    const fwi_cells cell = fwi_cells_coarser((fwi_cells){{x, y, 9}, {x + 1, y + 1, 10}, 0}, level);
    assert_true(fwi_blocks_sample(world, &cell, true, &block));
    return block;
}

TEST(edits_are_exact_nearby_coarse_afar_and_forgotten_behind)
{
    network *w = network_open(make_world(meadow(FW_GROUND_BLOCKS)), (fw_server_desc){0});
    uint64_t dice = 3;
    for (int n = 0; n < 3000; n++)
        assert_ok(set_block(w->world,
                            (fw_block_place){(int32_t)random_between(&dice, 4000, 6000), -40,
                                             (int32_t)random_between(&dice, -900, 900)},
                            FW_AIR));
    fill_with(w->world, box_from(5000, 100, 0, 5099, 199, 99), "brick");
    endpoint *s = network_join(w, (fw_client_desc){0});
    const fw_world *seen = world_of(s);
    const uint16_t brick = block_named(seen, "brick");
    const fw_block_place inside = {5050, 150, 9};
    assert_true(seen_at_level(seen, 5050, 150, 4) == brick &&
                fw_world_block(seen, inside) == FW_AIR);
    const uint64_t afar = fw_world_edit_statistics(seen).resident_bytes, received = s->received;
    assert_true(received < 20000);

    fill_with(w->world, box_from(5000, 100, 0, 5099, 199, 99), "sand"); /* a far change shows too */
    network_run(w, 6);
    assert_int_equal(seen_at_level(seen, 5050, 150, 4), block_named(seen, "sand"));
    teleport(w, s, 5000, -50);
    network_run(w, SECOND);
    assert_int_equal(fw_world_block(seen, inside), block_named(seen, "sand"));
    assert_true(fw_world_edit_statistics(seen).resident_bytes > 5 * afar);
    assert_near(self_of(s)->mover.position.x, 5000, 1e-9);

    teleport(w, s, 0, 0);
    network_run(w, SECOND);
    assert_true(fw_world_edit_statistics(seen).resident_bytes < 2 * afar);
    fill_with(w->world, (fw_block_box){inside, inside}, "glass");
    teleport(w, s, 5000, -50);
    network_run(w, SECOND);
    assert_int_equal(fw_world_block(seen, inside), block_named(seen, "glass"));
    network_close(w);
}

TEST(in_a_crowded_world_the_nearest_edits_come_first_and_none_is_missed)
{
    enum { SIDE = 41, MIDDLE = 20000, DEPTH = -100 };
    network *w = network_open(make_world(meadow(FW_GROUND_BLOCKS)), (fw_server_desc){0});
    const endpoint *s = network_join(w, (fw_client_desc){0});
    static fw_block_place places[2 * SIDE * SIDE];
    for (int n = 0; n < (int)COUNT(places); n++) {
        places[n] = (fw_block_place){MIDDLE + (n % SIDE - SIDE / 2) * 32, n & 1 ? DEPTH : -40,
                                     (n / SIDE % SIDE - SIDE / 2) * 32};
        assert_ok(set_block(w->world, places[n], FW_AIR));
    }
    network_run(w, 1);
    teleport(w, s, MIDDLE, 0);
    network_run(w, 2);
    assert_int_equal(fw_world_block(world_of(s), (fw_block_place){MIDDLE, -40, 0}), FW_AIR);

    teleport(w, s, MIDDLE + 400, 0); /* some that it has looked through are now too far, */
    network_run(w, 3);
    teleport(w, s, MIDDLE, 0); /* and then near again */
    network_run(w, SECOND);
    for (size_t n = 0; n < COUNT(places); n++)
        assert_int_equal(fw_world_block(world_of(s), places[n]), FW_AIR);
    network_close(w);
}

TEST(no_player_can_bury_itself_or_another_in_a_sealed_cell)
{
    const fw_world_desc flat = flat_blocks();
    network *w = network_open(make_world(flat), (fw_server_desc){0});
    const endpoint *prisoner = network_join(w, (fw_client_desc){.world = &flat});
    const endpoint *neighbour = network_join(w, (fw_client_desc){.world = &flat});
    for (int i = 0; i < 2; i++) {
        fill_with(w->world, box_from(3 * i, -40, 0, 3 * i, -39, 0), "air");
        assert_ok(fw_server_move(w->server, self_of(&w->endpoints[i])->id,
                                 &(fw_mover){.position = {3 * i + 0.5, -40, 0.5}}, NULL));
    }
    network_run(w, SECOND);
    const fw_edit feet = {FW_EDIT_SET, .set = {{0, -40, 0}, block_named(w->world, "stone")}};
    assert_int_equal(fw_client_edit(prisoner->client, &feet, NULL, NULL), FW_ERROR_REFUSED);
    assert_ok(fw_client_edit(neighbour->client, &feet, NULL, NULL));
    network_run(w, SECOND);
    assert_contains(stats_of(neighbour).refusal, "bury");
    assert_near(player_on_server(w, prisoner).mover.position.y, -40, 0);
    network_close(w);
}

TEST(a_clients_view_follows_what_others_do)
{
    network *w = open_lossy(FW_GROUND_BLOCKS, (fw_server_desc){0});
    endpoint *s = network_join(w, (fw_client_desc){0});
    const fw_view_desc desc = {
        .distance = 400, .quality = FW_QUALITY_LOW, .workers.no_threads = true};
    const fw_camera camera = camera_at(0, 9, 0, 0, 0);
    quarry q = quarry_open(world_of(s), desc);
    uint64_t dice = 4;
    for (int round = 0; round < 3; round++) {
        quarry_load(&q, &camera);
        quarry fresh = quarry_open(w->world, desc);
        quarry_load(&fresh, &camera);
        assert_true(quarry_hash(&q) == quarry_hash(&fresh));
        quarry_close(&fresh);
        for (int n = 0; n < 20; n++) {
            const fw_edit edit = random_edit(w->world, &dice, n & 1 ? 20 : 120);
            assert_ok(fw_world_edit(w->world, &edit, 1, NULL));
        }
        network_run(w, 4 * SECOND);
    }
    quarry_close(&q);
    network_close(w);
}

TEST(others_are_seen_only_nearby_and_glide)
{
    network *w = open_lossy(FW_GROUND_SMOOTH, (fw_server_desc){0});
    endpoint *watcher = network_join(w, (fw_client_desc){0});
    endpoint *walker = network_join(w, (fw_client_desc){.name = "Zoë"});
    teleport(w, network_join(w, (fw_client_desc){0}), 300, 0);
    walker->input = (fw_client_input){.yaw = 90, .pitch = -30};
    network_run(w, 3 * SECOND);
    walker->input.mover.move.x = 0.5;
    fw_player last = {0};
    for (int n = 0; n < 10 * SECOND; n++) {
        network_run(w, 1);
        size_t count;
        const fw_player *seen = fw_client_players(watcher->client, &count) + 1;
        assert_int_equal(count, 2);
        assert_true(strcmp(seen->name, "Zoë") == 0 && seen->yaw == 90 && seen->pitch == -30);
        assert_near(seen->mover.position.x, self_of(walker)->mover.position.x, 2.5);
        assert_true(n == 0 || fabs(seen->mover.position.x - last.mover.position.x) < 0.5);
        last = *seen;
    }
    assert_true(last.mover.position.x > 10);
    assert_ok(fw_server_kick(w->server, self_of(walker)->id, "go\033[2J home", NULL));
    network_run(w, 3 * SECOND);
    size_t count;
    (void)fw_client_players(watcher->client, &count);
    assert_true(count == 1 && walker->result == FW_ERROR_REFUSED);
    assert_contains(walker->error.message, "go?[2J home");
    network_close(w);
}

static void churn(fw_world *world, uint64_t *dice)
{
    static fw_voxel noise[20000];
    for (size_t i = 0; i < COUNT(noise); i++)
        noise[i] = (fw_voxel){(int16_t)(i % 100), (int16_t)(i / 10000), (int16_t)(i / 100 % 100),
                              (uint8_t)random_between(dice, 0, 256)};
    fw_voxels model = {noise, COUNT(noise), {100, 2, 100}, {{0}}};
    for (size_t i = 0; i < 256 * 3; i++)
        model.palette[i / 3][i % 3] = (uint8_t)random_between(dice, 0, 256);
    assert_ok(fw_world_edit(
        world, &(fw_edit){FW_EDIT_STAMP, .stamp = {&model, {-50, 30, -50}, NULL}}, 1, NULL));
}

TEST(a_client_that_vanishes_or_stops_reading_is_dropped_and_the_others_play_on)
{
    network *w = network_open(make_world(meadow(FW_GROUND_BLOCKS)), (fw_server_desc){0});
    endpoint *player = network_join(w, (fw_client_desc){0}),
             *gone = network_join(w, (fw_client_desc){0});
    endpoint *slow = network_join(w, (fw_client_desc){0}),
             *paused = network_join(w, (fw_client_desc){0});
    gone->frozen = slow->deaf = paused->frozen = true;
    slow->pace = 0.3; /* so that it does not give up by itself */
    uint64_t dice = 5;
    for (int n = 0; n < 20 * SECOND; n++) {
        if (n % 10 == 0)
            churn(w->world, &dice);
        paused->frozen = n < 8 * SECOND;
        network_run(w, 1);
        assert_true(fw_server_statistics(w->server).queued_bytes < 5000000 &&
                    slow->in.queued < 600000);
        assert_true(n % 10 != 9 || fw_world_block(world_of(player), (fw_block_place){0, 30, 0}) ==
                                       fw_world_block(w->world, (fw_block_place){0, 30, 0}));
    }
    assert_contains(w->log, "p1\nit stopped answering");
    assert_contains(w->log, "p2\nit is too slow");
    assert_int_equal(fw_server_statistics(w->server).players, 2);
    assert_true(survey_hash(world_of(paused), REACH) == survey_hash(w->world, REACH));

    fw_server_destroy(w->server);
    w->server = NULL;
    paused->deaf = true;
    network_run(w, 12 * SECOND);
    assert_contains(player->error.message, "the server has stopped");
    assert_true(paused->result == FW_ERROR_NETWORK && !stats_of(paused).playing);
    assert_contains(paused->error.message, "was lost");
    network_close(w);
}

static void *edit_meanwhile(void *world)
{
    for (int n = 0; n < (RACE_CHECKING ? 100 : 3000); n++)
        (void)set_block(world, (fw_block_place){n % 61 - 30, 20 + n % 7, n % 53 - 26},
                        (uint16_t)(n % 3));
    return NULL;
}

THREADED_TEST(the_host_may_edit_on_another_thread_while_a_client_has_a_view)
{
    network *w = network_open(make_world(meadow(FW_GROUND_BLOCKS)), (fw_server_desc){0});
    endpoint *s = network_join(w, (fw_client_desc){0});
    quarry q = quarry_open(world_of(s), (fw_view_desc){.distance = 40, .workers.thread_count = 2});
    const fw_camera camera = camera_at(0, 9, 0, 0, 0);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, edit_meanwhile, w->world), 0);
    for (int n = 0; n < 10; n++) {
        assert_ok(
            fw_client_edit(s->client, &(fw_edit){FW_EDIT_SET, .set = {{n, 5, 3}, 1}}, NULL, NULL));
        network_run(w, 1);
        quarry_update(&q, &camera);
    }
    assert_int_equal(pthread_join(thread, NULL), 0);
    quarry_close(&q);
    assert_converged(w);
    network_close(w);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_lag_and_loss_all_sides_converge_and_a_late_joiner_matches),
        cmocka_unit_test(a_lone_walker_is_never_corrected_even_as_it_digs_under_itself),
        cmocka_unit_test(
            an_edit_out_of_reach_or_against_the_rules_shows_at_once_and_is_rolled_back),
        cmocka_unit_test(edits_beyond_the_rate_are_refused_and_only_saved_ones_are_called_so),
        cmocka_unit_test(one_who_edits_in_each_of_many_frames_is_refused_edits_but_stays),
        cmocka_unit_test(a_fast_clock_gains_nothing_and_a_wall_stops_all),
        cmocka_unit_test(edits_are_exact_nearby_coarse_afar_and_forgotten_behind),
        cmocka_unit_test(in_a_crowded_world_the_nearest_edits_come_first_and_none_is_missed),
        cmocka_unit_test(no_player_can_bury_itself_or_another_in_a_sealed_cell),
        cmocka_unit_test(a_clients_view_follows_what_others_do),
        cmocka_unit_test(others_are_seen_only_nearby_and_glide),
        cmocka_unit_test(a_client_that_vanishes_or_stops_reading_is_dropped_and_the_others_play_on),
        cmocka_unit_test(the_host_may_edit_on_another_thread_while_a_client_has_a_view),
        cmocka_unit_test(a_climber_is_never_corrected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
