/* The surfaces and the paint of rivers and lakes, as a host's renderer gets them. */
#include "support/recorder.h"
#include "support/waters.h"

static fw_world *rivers;

/* The height of the drawn water over a place, or NaN. */
static double drawn_water(const recorder *r, double x, double z)
{
    const fw_frame frame = *r->frame;
    const fw_vec3 eye = frame.camera.position;
    for (const fw_ground_draw *d = frame.water; d < frame.water + frame.water_count; d++) {
        const kept_mesh *mesh = &r->meshes[d->mesh];
        const double u = x - eye.x - d->offset[0], v = z - eye.z - d->offset[2];
        for (uint32_t n = 0; n < d->index_count; n += 3) {
            const float *a = &mesh->positions[(size_t)3 * mesh->indices[n]];
            const float *b = &mesh->positions[(size_t)3 * mesh->indices[n + 1]];
            const float *c = &mesh->positions[(size_t)3 * mesh->indices[n + 2]];
            const double area = (b[0] - a[0]) * (c[2] - a[2]) - (c[0] - a[0]) * (b[2] - a[2]);
            const double s = ((u - a[0]) * (c[2] - a[2]) - (c[0] - a[0]) * (v - a[2])) / area;
            const double t = ((b[0] - a[0]) * (v - a[2]) - (u - a[0]) * (b[2] - a[2])) / area;
            if (s >= 0 && t >= 0 && s + t <= 1)
                return a[1] + s * (b[1] - a[1]) + t * (c[1] - a[1]);
        }
    }
    return NAN;
}

/* At a fall the mesh bends down to the ground, where the query's surface ends in the air. */
static bool is_far_from_falls(double x, double z, double level)
{
    for (int k = 0; k < 4; k++) {
        const double u = x + (k & 1 ? 3 : -3), v = z + (k & 2 ? 3 : -3);
        const fw_water water = water_at(rivers, u, v);
        if (water.kind ? fabs(water.level - level) > 0.1 : fw_world_height(rivers, u, v) < level)
            return false;
    }
    return true;
}

/* There a fall's sheet may stand a little off the rock. */
static bool is_on_cliff(double x, double z)
{
    return hypot(fw_world_height(rivers, x + 1, z) - fw_world_height(rivers, x - 1, z),
                 fw_world_height(rivers, x, z + 1) - fw_world_height(rivers, x, z - 1)) > 4;
}

TEST(near_water_is_drawn_where_the_query_has_it)
{
    const reach river = find_deep_reach(rivers);
    recorder r = recorder_open(rivers, (fw_view_desc){.distance = 300});
    fw_camera camera = camera_at(river.at.x, river.at.y + 2, river.at.z, 0, -10);
    camera.width = camera.height = 1000;
    recorder_load(&r, &camera);
    assert_true(r.frame->inland.exists && !r.frame->sea.underwater);
    assert_true(r.frame->inland.y < 0);
    uint64_t dice = 1;
    int wet = 0;
    for (int n = 0; n < 600; n++) {
        const double x = river.at.x + random_between(&dice, -50, 50);
        const double z = river.at.z + random_between(&dice, -50, 50);
        const fw_water water = water_at(rivers, x, z);
        const bool is_calm = water.depth > 0.3 && is_far_from_falls(x, z, water.level);
        wet += is_calm;
        if (is_calm)
            assert_near(drawn_water(&r, x, z), water.level, 0.1);
        else if (!water.kind && !is_on_cliff(x, z))
            assert_false(drawn_water(&r, x, z) > recorder_height(&r, x, z) + 0.3);
    }
    assert_true(wet > 0);

    camera.position.y = river.at.y - 1;
    recorder_load(&r, &camera);
    assert_true(r.frame->sea.underwater);
    assert_near(r.frame->inland.y, 1, 1e-3);
    recorder_close(&r);
}

TEST(a_lake_is_level_and_above_its_bed_from_any_distance_and_goes_when_drained)
{
    for (fw_shading shading = 0; shading <= FW_SHADING_FLAT; shading++) {
        fw_world_desc desc = crater();
        desc.terrain.shading = shading;
        fw_world *world = make_world(desc);
        recorder r = recorder_open(world, (fw_view_desc){.distance = 4000});
        fw_camera camera = camera_at(0, 200, 0, 270, -5);
        recorder_load(&r, &camera);
        assert_int_equal(r.frame->water_count, 0);
        assert_ok(fill_lake(world, 0, 0, 118, NULL));
        for (int distance = 0; distance < (shading ? 300 : 2000); distance += distance + 100) {
            camera.position.x = distance;
            recorder_load(&r, &camera);
            assert_near(drawn_water(&r, 7.3, -9.1), 118, 0);
            assert_true(recorder_height(&r, 7.3, -9.1) < 118);
            assert_false(drawn_water(&r, 90.3, 0.4) > recorder_height(&r, 90.3, 0.4) + 1e-3);
        }
        assert_ok(drain_lake(world, 0, 0));
        recorder_load(&r, &camera);
        assert_int_equal(r.frame->water_count, 0);
        recorder_close(&r);
        fw_world_destroy(world);
    }
}

typedef struct line_check {
    double step;
    int points, painted;
} line_check;

/* Some sample of the four around each point is bluer than the land around. */
static bool check_line(void *user, const fw_river *river)
{
    line_check *c = user;
    for (uint32_t n = 0; n < river->point_count && c->points < 40; n += 7, c->points++) {
        const fw_axis x = {0, c->step, (int64_t)floor(river->points[n].x / c->step) - 2, 6};
        const fw_axis z = {0, c->step, (int64_t)floor(river->points[n].z / c->step) - 2, 6};
        uint8_t paint[36][4];
        assert_ok(fw_world_ground(rivers, &x, &z, NULL, paint[0], NULL));
        int near = -255, far = 255;
        for (int k = 0; k < 36; k++) {
            const int blueness = paint[k][2] - paint[k][0];
            if (k / 6 / 2 == 1 && k % 6 / 2 == 1)
                near = blueness > near ? blueness : near;
            else
                far = blueness < far ? blueness : far;
        }
        c->painted += near > far + 12;
    }
    return c->points < 40;
}

TEST(a_brook_is_an_unbroken_line_between_samples_that_are_far_wider)
{
    const fw_vec3 at = find_reach(rivers, 0.3, 0.9, 0.0005, 0.02).at;
    for (int step = 8; step <= 64; step *= 2) {
        line_check c = {.step = step};
        assert_ok(fw_world_rivers(rivers, (fw_region){at.x, at.z, at.x + 1, at.z + 1}, check_line,
                                  &c, NULL));
        assert_true(c.points > 0 && c.painted >= c.points * 9 / 10);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(near_water_is_drawn_where_the_query_has_it),
        cmocka_unit_test(a_lake_is_level_and_above_its_bed_from_any_distance_and_goes_when_drained),
        cmocka_unit_test(a_brook_is_an_unbroken_line_between_samples_that_are_far_wider)};
    rivers = make_world((fw_world_desc){.generator = 2});
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    fw_world_destroy(rivers);
    return failures;
}
