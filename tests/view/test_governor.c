/* The governor on simulated cards, and the detail that it sets on a view. */
#include "support/hooks.h"
#include "support/quarry.h"
#include "support/test.h"
#include "support/worlds.h"

#define REFRESH_MS (1000.0 / 60)

enum { DETAIL = FW_DIAL_DETAIL, MIRROR, PIXELS };

static const uint8_t cuts[] = {MIRROR, DETAIL, PIXELS, DETAIL, PIXELS, DETAIL, DETAIL, PIXELS};

/* A frame takes as long as the slowest of three stages. Times are in ms, at full quality. */
typedef struct card {
    double processor, geometry, pixels;
    bool vsync;
    double noise;
    bool loading;
} card;

typedef struct game {
    fw_governor *governor;
    fw_governor_advice advice;
    uint64_t dice;
    uint32_t changes; /* these four are of the last play() */
    double ms, late_ms, cut_ms;
} game;

static game new_game(void)
{
    game g = {.advice.detail = 1, .dice = 5};
    assert_ok(fw_governor_create(&(fw_governor_desc){.cuts = cuts, .cut_count = COUNT(cuts)},
                                 &g.governor, NULL));
    return g;
}

static double cost(card c, const fw_governor_advice *a)
{
    return fmax(c.processor,
                fmax(c.geometry * a->detail * a->detail, c.pixels * pow(0.64, a->steps[PIXELS])));
}

static unsigned count_steps(const game *g)
{
    return (unsigned)(g->advice.steps[DETAIL] + g->advice.steps[MIRROR] + g->advice.steps[PIXELS]);
}

static void report(game *g, double ms, bool loading)
{
    const fw_governor_advice before = g->advice;
    g->advice = fw_governor_update(g->governor, ms, loading);
    g->changes += memcmp(before.steps, g->advice.steps, sizeof before.steps) != 0;
}

static void play(game *g, card c, double seconds)
{
    g->ms = g->late_ms = g->cut_ms = g->changes = 0;
    while (g->ms < 1000 * seconds) {
        double ms = cost(c, &g->advice) * (1 + random_between(&g->dice, -1, 1) * c.noise);
        ms = c.vsync ? ceil(ms / REFRESH_MS) * REFRESH_MS : ms;
        g->ms += ms;
        g->late_ms += ms > 1.2 * REFRESH_MS ? ms : 0;
        g->cut_ms += count_steps(g) ? ms : 0;
        report(g, ms, c.loading);
    }
}

static void assert_steps(const game *g, int detail, int pixels)
{
    assert_int_equal(g->advice.steps[DETAIL], detail);
    assert_int_equal(g->advice.steps[PIXELS], pixels);
}

TEST(a_fast_card_loses_nothing_to_hitches_pauses_or_a_short_load)
{
    game g = new_game();
    const card fast = {3, 8, 9, .vsync = true};
    play(&g, (card){.processor = 60, .loading = true}, 2.9);
    for (int i = 0; i < 200; i++) {
        assert_int_equal(g.changes, 0);
        play(&g, fast, 0.1 + i % 7 * 0.3);
        report(&g, i % 3 ? 150 : 60e3, false);
        for (int paused = 0; paused < i % 5 * 30; paused++)
            report(&g, i % 2 ? 0 : NAN, false);
    }
    assert_true(g.advice.detail == 1 && g.advice.state == FW_GOVERNOR_STEADY);
    assert_near(g.advice.frame_ms, REFRESH_MS, 0.01);
    fw_governor_destroy(g.governor);
}

TEST(each_weak_card_gives_up_only_what_helps_it_and_then_holds_still)
{
    static const struct {
        card card;
        int detail, pixels;
    } all[] = {{{3, 21, .pixels = 5}, 1, 0}, {{3, 50, .pixels = 5}, 3, 0},
               {{3, 85, .pixels = 5}, 4, 0}, {{3, 5, .pixels = 22}, 0, 1},
               {{3, 5, .pixels = 55}, 0, 3}, {{3, 34, .pixels = 34}, 2, 2}};
    for (size_t i = 0; i < 4 * COUNT(all); i++) {
        card c = all[i / 4].card;
        c.vsync = i & 1;
        c.loading = i & 2; /* as in an endless flight */
        c.noise = 0.08;
        game g = new_game();
        play(&g, c, c.loading ? 50 : 12);
        while (g.advice.state != FW_GOVERNOR_STEADY && g.ms < 60e3)
            play(&g, c, 0.1);
        assert_steps(&g, all[i / 4].detail, all[i / 4].pixels);

        play(&g, c, 1200);
        assert_in_range(g.changes, 2, 30); /* a trial and its end, every two minutes at last */
        assert_true(g.late_ms < (c.loading ? 0.05 : 0.01) * g.ms);
        assert_int_equal(g.advice.steps[MIRROR], 0);
        fw_governor_destroy(g.governor);
    }
}

TEST(where_no_cut_helps_the_picture_stays_whole)
{
    for (int vsync = 0; vsync < 2; vsync++) {
        game g = new_game();
        const card bound = {42, 10, 10, vsync, .noise = 0.15};
        play(&g, bound, 6);
        assert_true(count_steps(&g) == 0 && g.advice.state == FW_GOVERNOR_SHORT);
        assert_true(g.cut_ms < 3500);
        play(&g, bound, 1200);
        assert_int_equal(g.changes, 0);

        /* A load that cuts do help is still noticed, and they stop where they gain no more. */
        play(&g, (card){42, 10, 95, .vsync = vsync}, 20);
        assert_steps(&g, 0, 2);
        fw_governor_destroy(g.governor);
    }
}

TEST(quality_returns_when_the_scene_gets_lighter_even_if_vsync_hides_that)
{
    for (int vsync = 0; vsync < 2; vsync++) {
        game g = new_game();
        play(&g, (card){3, 50, 34, .vsync = vsync}, 1000);
        assert_true(count_steps(&g) >= 4);
        play(&g, (card){3, 8, 8, .vsync = vsync}, vsync ? 130 : 50);
        assert_true(count_steps(&g) == 0 && g.advice.detail == 1);
        fw_governor_destroy(g.governor);
    }
}

TEST(turning_between_a_light_and_a_heavy_view_does_not_swing_the_dials)
{
    for (int vsync = 0; vsync < 2; vsync++) {
        game g = new_game();
        uint32_t changes = 0;
        for (int turn = 0; turn < 200; turn++) {
            play(&g, (card){3, turn % 2 ? 6 : 30, 5, .vsync = vsync}, 6);
            changes += g.changes;
        }
        assert_in_range(changes, 1, 70);
        fw_governor_destroy(g.governor);
    }
}

TEST(by_default_it_lowers_detail_for_60_frames_a_second_and_bad_descriptors_are_refused)
{
    game g = {.advice.detail = 1};
    assert_ok(fw_governor_create(NULL, &g.governor, NULL));
    play(&g, (card){.geometry = 900}, 40);
    assert_near(g.advice.detail, pow(0.8, 5), 1e-9);
    assert_int_equal(g.advice.state, FW_GOVERNOR_SHORT);
    fw_governor_destroy(g.governor);

    static const uint8_t many[FW_MAX_CUTS + 1], unknown[] = {FW_MAX_DIALS};
    const fw_governor_desc bad[] = {{.target_ms = -1},
                                    {.target_ms = NAN},
                                    {.cut_count = 1},
                                    {.cuts = many, .cut_count = COUNT(many)},
                                    {.cuts = unknown, .cut_count = 1}};
    for (size_t i = 0; i < COUNT(bad); i++) {
        assert_int_not_equal(fw_governor_create(&bad[i], &g.governor, NULL), FW_OK);
        assert_null(g.governor);
    }
    assert_true(fw_governor_update(NULL, 99, false).detail == 1);
}

TEST(half_the_detail_is_that_of_half_the_pixels_and_is_not_saved)
{
    const fw_world_desc descs[] = {rugged_blocks(), wooded_mountains()};
    for (size_t i = 0; i < COUNT(descs); i++) {
        fw_world *world = make_world(descs[i]);
        const fw_view_desc desc = {.distance = 1500, .quality = FW_QUALITY_MEDIUM};
        fw_view_stats stats[3]; /* in full, at half the detail, and at half the size */
        uint64_t hashes[3];
        for (int n = 0; n < 3; n++) {
            fw_camera camera = camera_at(0, fw_world_height(world, 0, 0) + 9, 0, 0, 0);
            camera.height = n == 2 ? 270 : 540;
            fw_view *view;
            const fw_changes *changes;
            assert_ok(fw_view_create(world, &desc, &view, NULL));
            fw_view_set_detail(view, n == 1 ? 0.5 : 7);
            fw_view_set_detail(view, NAN);
            assert_ok(fw_view_load(view, &camera, &changes, NULL));
            stats[n] = fw_view_statistics(view);
            assert_ok(fw_description_hash(world, fw_view_description(view), &hashes[n], NULL));
            fw_view_set_detail(view, 1);
            assert_ok(fw_view_load(view, &camera, &changes, NULL));
            assert_true(n == 2 || fw_view_statistics(view).pieces >= stats[0].pieces);
            fw_view_destroy(view);
        }
        assert_true(stats[0].detail == 1 && stats[1].detail == 0.5);
        assert_true(stats[1].pieces < 0.8 * stats[0].pieces);
        assert_int_equal(stats[1].pieces, stats[2].pieces);
        assert_int_equal(hashes[0], hashes[1]);
        fw_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fast_card_loses_nothing_to_hitches_pauses_or_a_short_load),
        cmocka_unit_test(each_weak_card_gives_up_only_what_helps_it_and_then_holds_still),
        cmocka_unit_test(where_no_cut_helps_the_picture_stays_whole),
        cmocka_unit_test(quality_returns_when_the_scene_gets_lighter_even_if_vsync_hides_that),
        cmocka_unit_test(turning_between_a_light_and_a_heavy_view_does_not_swing_the_dials),
        cmocka_unit_test(
            by_default_it_lowers_detail_for_60_frames_a_second_and_bad_descriptors_are_refused),
        cmocka_unit_test(half_the_detail_is_that_of_half_the_pixels_and_is_not_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
