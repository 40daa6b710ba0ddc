/* The light that a view puts on its quads, and how it follows edits. */
#include "support/test.h"

#include "base/light_levels.h"
#include "support/hooks.h"
#include "support/plain_light.h"
#include "support/quarry.h"
#include "support/worlds.h"

static uint64_t hash_afresh(const fw_world *world, fw_view_desc desc, const fw_camera *camera)
{
    desc.workers = (fw_workers){0};
    quarry q = quarry_open(world, desc);
    quarry_load(&q, camera);
    const uint64_t hash = quarry_hash(&q);
    quarry_close(&q);
    return hash;
}

static uint16_t packed(fw_light light)
{
    return light.sky | fwi_light_of_color(light.color);
}

typedef struct reference {
    fw_block_box box;
    const fw_block_type *types;
    uint16_t *blocks;
    fw_light *lights;
    size_t shaded_corners, merged_quads;
} reference;

static bool is_open(const reference *r, const int at[3])
{
    return r->types[r->blocks[place_in(r->box, at[0], at[1], at[2])]].absorption == 0;
}

/* The mean over the cells around a corner of a face, that can be reached from its front. */
static fw_light mean_at(const reference *r, const int front[3], int u, int du, int v, int dv)
{
    int cells[4][3], sums[4] = {0}, count = 0;
    bool open[4];
    for (int n = 0; n < 4; n++) {
        memcpy(cells[n], front, sizeof *cells);
        cells[n][u] += n & 1 ? du : 0;
        cells[n][v] += n & 2 ? dv : 0;
        open[n] = is_open(r, cells[n]) && (n < 3 || open[1] || open[2]);
        const fw_light light = r->lights[place_in(r->box, cells[n][0], cells[n][1], cells[n][2])];
        for (unsigned k = 0; open[n] && k < 4; k++)
            sums[k] += (int)fwi_light_level(packed(light), k);
        count += open[n];
    }
    uint8_t means[4];
    for (int k = 0; k < 4; k++)
        means[k] = (uint8_t)((2 * sums[k] + count) / (2 * (count ? count : 1)));
    return (fw_light){means[0], {means[1], means[2], means[3]}};
}

static void check_quad(void *user, const fw_quad *quad, const fw_light lights[4], fw_vec3 corner,
                       float scale)
{
    reference *r = user;
    const int low[3] = {(int)corner.x, (int)corner.y, (int)corner.z};
    const int axis = quad->face / 2, u = axis == 0 ? 2 : 0, v = axis == 1 ? 2 : 1;
    if (scale > 1 || axis > 2 || r->types[quad->block].shape != FW_BLOCK_CUBE ||
        r->types[quad->block].light[0])
        return;
    fw_corner corners[4];
    fw_quad_corners(quad, corners);
    for (int face = 0; face < quad->size[u] * quad->size[v]; face++) {
        int front[3] = {low[0], low[1], low[2]};
        front[axis] += quad->face & 1 ? 1 : -1;
        front[u] += face % quad->size[u];
        front[v] += face / quad->size[u];
        if (abs(front[0]) >= r->box.high.x || abs(front[1]) >= r->box.high.y ||
            abs(front[2]) >= r->box.high.z || !is_open(r, front))
            continue;
        for (int k = 0; k < 4; k++) {
            const int number = corners[k].number;
            const uint16_t expected =
                packed(mean_at(r, front, u, number & 1 ? 1 : -1, v, number & 2 ? 1 : -1));
            if (packed(lights[k]) != expected)
                FAIL("face %d before %d,%d,%d has %04x, not %04x", quad->face, front[0], front[1],
                     front[2], packed(lights[k]), expected);
            r->shaded_corners += expected != 0 && expected != FWI_DAYLIGHT;
        }
        r->merged_quads += face == 20;
    }
}

TEST(each_corner_has_the_mean_light_around_it_and_even_faces_still_merge)
{
    fw_world *world = make_world(flat_blocks());
    static const char *const names[] = {"air",   "stone", "air",     "brick",
                                        "glass", "torch", "red_lamp"};
    uint64_t dice = 3;
    for (size_t n = 0; n < 140; n++) {
        const int x = (int)random_between(&dice, -30, 20), y = (int)random_between(&dice, -20, 8),
                  z = (int)random_between(&dice, -30, 20), most = n % COUNT(names) < 4 ? 14 : 1;
        fill_with(world,
                  box_from(x, y, z, x + (int)random_between(&dice, 0, most),
                           y + (int)random_between(&dice, 0, most / 2.0),
                           z + (int)random_between(&dice, 0, most)),
                  names[n % COUNT(names)]);
    }
    reference r = {.box = box_from(-45, -30, -45, 45, 30, 45),
                   .types = fw_world_registry(world)->types};
    r.blocks = read_blocks(world, r.box);
    r.lights = plain_light(world, r.box, 30);
    quarry q = quarry_open(world, (fw_view_desc){600, .detail_distance = 100});
    const fw_camera camera = camera_at(0, 20, 0, 0, 0);
    quarry_load(&q, &camera);
    quarry_visit_lit(&q, check_quad, &r);
    assert_true(r.shaded_corners > 20000 && r.merged_quads > 10);
    free(r.blocks);
    free(r.lights);
    quarry_close(&q);
    fw_world_destroy(world);
}

TEST(a_small_edit_shows_with_all_its_light_in_the_next_update_and_no_worker_helps)
{
    fw_world *world = make_world(rugged_with_smoke());
    backlog jobs = {0};
    const fw_view_desc desc = {60, .detail_distance = 60, .workers = backlog_workers(&jobs)};
    const int ground = (int)fw_world_height(world, 0, 0);
    const fw_camera camera = camera_at(0, ground + 2, 0, 0, 0);
    const fw_block_box site = box_from(-9, ground - 9, -9, 9, ground + 9, 9);
    quarry q = quarry_open(world, desc);
    uint64_t dice = 11;
    for (int n = 0; n < 40; n++) {
        quarry_load(&q, &camera);
        edit_for_light(world, site, n % 8 == 0 ? 15 : 3, &dice);
        if (n % 5 == 4)
            for (int k = 0; k < 3; k++)
                assert_ok(fw_world_undo(world, NULL));
        quarry_update(&q, &camera);
        assert_int_equal(quarry_hash(&q), hash_afresh(world, desc, &camera));
    }
    quarry_close(&q);
    backlog_run(&jobs, UINT32_MAX);
    fw_world_destroy(world);
}

TEST(an_edit_in_daylight_or_the_dark_rebuilds_one_chunk_and_a_torch_those_that_it_reaches)
{
    fw_world *world = make_world(flat_blocks());
    backlog jobs = {0};
    quarry q = quarry_open(world, (fw_view_desc){100, .workers = backlog_workers(&jobs)});
    const fw_camera camera = camera_at(0, 5, 0, 0, 0);
    fill_with(world, box_from(3, -2, 3, 6, -1, 6), "air");
    quarry_load(&q, &camera);
    fill_with(world, box_from(4, -3, 4, 4, -3, 4), "air");
    quarry_update(&q, &camera);
    assert_int_equal(q.added, 1);
    fill_with(world, box_from(4, -3, 4, 4, -3, 4), "torch");
    quarry_update(&q, &camera);
    assert_int_equal(q.added, 4);

    fill_with(world, box_from(-9, -50, 3, 9, -48, 5), "air");
    quarry_load(&q, &camera);
    fill_with(world, box_from(4, -50, 4, 4, -50, 4), "brick");
    quarry_update(&q, &camera);
    assert_int_equal(q.added, 1);
    quarry_close(&q);
    backlog_run(&jobs, UINT32_MAX);
    fw_world_destroy(world);
}

typedef struct tally {
    double least_scale;
    size_t glowing, dark_tops;
    double farthest_glow;
} tally;

static void count_light(void *user, const fw_quad *quad, const fw_light lights[4], fw_vec3 corner,
                        float scale)
{
    tally *t = user;
    if (hypot(corner.x, corner.z) < 100)
        t->least_scale = fmin(t->least_scale, scale);
    t->dark_tops += quad->face == FW_FACE_TOP && corner.y + scale == 0 && lights[0].sky < 3;
    if (lights[0].color[0] < 7)
        return;
    t->glowing++;
    t->farthest_glow = fmax(t->farthest_glow, hypot(corner.x, corner.z));
}

static tally look_from(const fw_world *world, double distance)
{
    quarry q = quarry_open(world, (fw_view_desc){.distance = distance + 500});
    fw_camera camera = camera_at(distance, 50, 0, 270, 0);
    camera.height = 720;
    quarry_load(&q, &camera);
    tally t = {.least_scale = INFINITY};
    quarry_visit_lit(&q, count_light, &t);
    quarry_close(&q);
    return t;
}

TEST(coarse_levels_keep_a_torch_and_a_roof_but_not_the_light_of_a_mine)
{
    fw_world *world = make_world(flat_blocks());
    fill_with(world, box_from(0, -9, 0, 3, -7, 3), "lava");
    static const double distances[] = {300, 600, 5000};
    for (size_t i = 0; i < COUNT(distances); i++)
        assert_int_equal(look_from(world, distances[i]).glowing, 0);

    fill_with(world, box_from(0, 0, 0, 0, 0, 0), "torch");
    for (size_t i = 0; i < COUNT(distances); i++) {
        const tally t = look_from(world, distances[i]);
        assert_true(t.least_scale > 1 && t.glowing > 0 && t.farthest_glow < 10 + 3 * t.least_scale);
        assert_int_equal(t.dark_tops, 0);
    }
    for (int n = 0; n < 2; n++)
        assert_ok(fw_world_undo(world, NULL));
    fill_with(world, box_from(-60, 200, -60, 60, 203, 60), "brick");
    const tally t = look_from(world, 400);
    assert_true(t.least_scale > 1 && t.glowing == 0 && t.dark_tops > 0);
    fw_world_destroy(world);
}

TEST(far_light_follows_edits_as_a_fresh_view_has_it)
{
    fw_world *world = make_world(rugged_with_smoke());
    const fw_view_desc desc = {.distance = 700};
    const fw_camera camera = camera_at(0, fw_world_height(world, 0, 0) + 30, 0, 0, 0);
    quarry q = quarry_open(world, desc);
    quarry_load(&q, &camera);
    uint64_t dice = 2;
    for (int round = 0; round < 6; round++) {
        for (int n = 0; n < 12; n++) {
            const int x = (int)random_between(&dice, -400, 400),
                      z = (int)random_between(&dice, -400, 400);
            const int y = (int)fw_world_height(world, x, z);
            edit_for_light(world, box_from(x, y - 10, z, x, y + 60, z), 40, &dice);
        }
        quarry_load(&q, &camera);
        assert_int_equal(quarry_hash(&q), hash_afresh(world, desc, &camera));
    }
    quarry_close(&q);
    fw_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_corner_has_the_mean_light_around_it_and_even_faces_still_merge),
        cmocka_unit_test(
            a_small_edit_shows_with_all_its_light_in_the_next_update_and_no_worker_helps),
        cmocka_unit_test(
            an_edit_in_daylight_or_the_dark_rebuilds_one_chunk_and_a_torch_those_that_it_reaches),
        cmocka_unit_test(coarse_levels_keep_a_torch_and_a_roof_but_not_the_light_of_a_mine),
        cmocka_unit_test(far_light_follows_edits_as_a_fresh_view_has_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
