#include "support/test.h"

#include "support/hooks.h"
#include "support/recorder.h"
#include "support/worlds.h"
#include "view/cull/horizon.h"

/* How far the box reaches into the volume; negative if it stays outside. */
static double reach_into(const fwi_box *box, const fwi_volume *volume)
{
    double least = INFINITY, squared = 0;
    for (int p = 0; p < FWI_PLANES; p++) {
        double most = -INFINITY;
        for (int c = 0; c < 8; c++) {
            double inside = volume->frustum.planes[p][3];
            for (int k = 0; k < 3; k++)
                inside += volume->frustum.planes[p][k] * (c >> k & 1 ? box->high : box->low)[k];
            most = fmax(most, inside);
        }
        least = volume->planes & 1 << p ? fmin(least, most) : least;
    }
    for (int k = 0; k < 3; k++)
        squared +=
            pow(fminf(fmaxf(volume->centre[k], box->low[k]), box->high[k]) - volume->centre[k], 2);
    return volume->radius > 0 ? fmin(least, volume->radius - sqrt(squared)) : least;
}

TEST(both_kernels_keep_the_boxes_that_a_plain_loop_keeps)
{
    enum { MOST = 300 };
    static float memory[6 * (MOST + FWI_BOX_SLACK)];
    uint64_t dice = 4;
    uint32_t kept = 0;
    for (uint32_t count = 0; count < MOST; count++) {
        fw_camera camera = camera_at(0, 0, 0, count * 17, random_between(&dice, -90, 90));
        assert_ok(fwi_camera_resolve(&camera, 90, &camera, NULL));
        const fwi_volume volume = {fwi_camera_frustum(&camera),
                                   count % 3 ? FWI_ALL_PLANES : (int)count & 63,
                                   {5, -3, 1},
                                   count & 1 ? 80 : 0};
        fwi_boxes boxes = fwi_boxes_in(memory, MOST);
        uint32_t expected[MOST], found[MOST + FWI_BOX_SLACK], expected_count = 0;
        while (boxes.count < count) {
            fwi_box box;
            for (int k = 0; k < 3; k++) {
                box.low[k] = (float)random_between(&dice, -100, 100);
                box.high[k] = box.low[k] + (float)random_between(&dice, 0, 30);
            }
            const double reach = reach_into(&box, &volume);
            if (fabs(reach) < 1e-3)
                continue;
            if (reach > 0)
                expected[expected_count++] = boxes.count;
            fwi_boxes_add(&boxes, &box);
        }
        for (int simd = 0; simd <= fwi_cpu_has_simd(); simd++) {
            assert_int_equal(FWI_PICK_KERNEL(simd, fwi_boxes_cull)(&boxes, &volume, found),
                             expected_count);
            assert_memory_equal(found, expected, expected_count * sizeof *found);
        }
        kept += expected_count;
    }
    assert_true(kept > 2000);
}

static fwi_box random_box(uint64_t *dice, double reach, double side, double top)
{
    fwi_box box = {.low[1] = (float)random_between(dice, -100, top - 60)};
    box.high[1] = (float)random_between(dice, box.low[1], top);
    for (int k = 0; k < 3; k += 2) {
        box.low[k] = (float)random_between(dice, -reach, reach);
        box.high[k] = box.low[k] + (float)random_between(dice, 1, side);
    }
    return box;
}

/* Whether the line from the eye to `to` passes through the box. */
static bool crosses(const fwi_box *box, const float to[3])
{
    double enter = 0, leave = 1;
    for (int k = 0; k < 3; k++) {
        enter = fmax(enter, fminf(box->low[k] / to[k], box->high[k] / to[k]));
        leave = fmin(leave, fmaxf(box->low[k] / to[k], box->high[k] / to[k]));
    }
    return enter <= leave;
}

/* Returns how many of the box's corners are in the picture. Each must be behind a solid. */
static uint32_t check_hidden(const fwi_box *box, const fwi_frustum *frustum, const fwi_box *solids,
                             uint32_t count)
{
    uint32_t pictured = 0;
    for (int c = 0; c < 8; c++) {
        fwi_box point;
        for (int k = 0; k < 3; k++)
            point.low[k] = point.high[k] = (c >> k & 1 ? box->high : box->low)[k];
        if (fwi_frustum_cuts(frustum, FWI_ALL_PLANES, &point) == FWI_OUTSIDE)
            continue;
        uint32_t n = 0;
        while (n < count && !crosses(&solids[n], point.low))
            n++;
        assert_true(n < count);
        pictured++;
    }
    return pictured;
}

TEST(the_horizon_hides_only_what_lies_behind_solids)
{
    enum { BOXES = 501, FEW = 300, MANY = 30000 /* more than the horizon's list holds */ };
    static fwi_box solids[MANY];
    static float memory[6 * (BOXES + FWI_BOX_SLACK)];
    uint64_t dice = 9;
    for (int round = 0; round < 12; round++) {
        fw_camera camera = camera_at(0, 0, 0, round * 30, round == 5 ? -65 : -5);
        camera.width = camera.height = FW_MAX_IMAGE_SIDE; /* so that the frustum is tight */
        assert_ok(fwi_camera_resolve(&camera, 4000, &camera, NULL));
        const fwi_frustum frustum = fwi_camera_frustum(&camera);
        const uint32_t count = round % 3 ? FEW : MANY;
        for (uint32_t n = 0; n < count; n++)
            solids[n] = random_box(&dice, 600, 120, count == FEW ? 60 : -10);
        fwi_boxes boxes = fwi_boxes_in(memory, BOXES);
        while (boxes.count < BOXES) {
            fwi_box box = random_box(&dice, 1500, 40, 60);
            box.low[1] -= 100;
            box.high[1] = box.low[1] + (float)random_between(&dice, 1, 150);
            fwi_boxes_add(&boxes, &box);
        }

        uint32_t lists[2][BOXES], shown[2] = {0};
        for (int simd = 0; simd <= fwi_cpu_has_simd(); simd++) {
            fwi_horizon horizon = {.simd = simd};
            assert_true(fwi_horizon_begin(&horizon, &(fw_allocator){0}, 4000));
            for (uint32_t n = 0; n < count; n++)
                fwi_horizon_add(&horizon, &solids[n]);
            fwi_horizon_finish(&horizon, &camera);
            for (uint32_t n = 0; n < BOXES; n++)
                lists[simd][n] = n;
            shown[simd] = fwi_horizon_filter(&horizon, &boxes, lists[simd], BOXES);
            assert_int_equal(shown[simd], shown[0]);
            assert_memory_equal(lists[simd], lists[0], shown[0] * sizeof **lists);

            uint32_t next = 0, pictured = 0;
            for (uint32_t n = 0; n < BOXES; n++) {
                const fwi_box box = fwi_boxes_at(&boxes, n);
                if (fwi_horizon_hides(&horizon, &box))
                    pictured += check_hidden(&box, &frustum, solids, count);
                else
                    assert_int_equal(lists[simd][next++], n);
            }
            assert_int_equal(next, shown[simd]);
            assert_true(round == 5 || pictured > 20);
            free(horizon.sectors.data);
        }
    }
}

TEST(culling_drops_most_and_orders_the_ground_front_to_back)
{
    fw_world *world = make_world(wooded_mountains());
    recorder r = recorder_open(world, (fw_view_desc){.distance = 4000, .quality = FW_QUALITY_LOW});
    const fw_camera camera = camera_at(10, fw_world_height(world, 10, 10) + 30, 10, 90, 0);
    recorder_load(&r, &camera);
    const uint32_t tiles = r.frame->ground_count, cells = r.frame->billboard_count;

    const fw_frame *frame;
    assert_ok(fw_view_cull(r.view, &camera, NULL, &frame, NULL));
    assert_in_range(frame->ground_count, 10, tiles / 2);
    assert_in_range(frame->billboard_count, 5, cells / 2);

    /* Along the line of sight, which runs east, each tile must begin beyond the one before. */
    float last = -INFINITY;
    for (const fw_ground_draw *draw = frame->ground; draw < frame->ground + frame->ground_count;
         draw++) {
        if (draw->offset[2] > 0 || draw->offset[2] + r.meshes[draw->mesh].size_z < 0)
            continue;
        assert_true(draw->offset[0] > last);
        last = draw->offset[0];
    }
    assert_true(last > 1000);
    recorder_close(&r);
    fw_world_destroy(world);
}

TEST(a_camera_without_meaning_gets_an_error)
{
    fw_world *world = make_world(faceted_island());
    recorder r = recorder_open(world, (fw_view_desc){.distance = 100});
    const fw_camera cameras[] = {{.position.x = NAN},  {.position.z = 2e9}, {.forward.y = INFINITY},
                                 {.fov = 180},         {.fov = NAN},        {.width = 5},
                                 {.near_plane = 1000}, {.far_plane = -1}};
    for (size_t i = 0; i < COUNT(cameras); i++) {
        const fw_changes *changes;
        const fw_frame *frame;
        assert_int_not_equal(fw_view_update(r.view, &cameras[i], 0, &changes, NULL), FW_OK);
        recorder_apply(&r, changes);
        assert_int_not_equal(fw_view_cull(r.view, &cameras[i], NULL, &frame, NULL), FW_OK);
    }
    recorder_load(&r, &(fw_camera){.position.y = 30, .forward.y = -1});
    assert_near(r.frame->camera.up.z, -1, 1e-12);
    recorder_close(&r);
    fw_world_destroy(world);
}

TEST(a_place_shows_where_the_matrices_put_it)
{
    uint64_t dice = 3;
    for (int i = 0; i < 200; i++) {
        fw_camera camera = {{1e7, 5, -3}, .fov = random_between(&dice, 20, 120), 640, 200, 1, 99};
        fw_camera_look(&camera, random_between(&dice, 0, 360), random_between(&dice, -90, 90));
        const double away[3] = {random_between(&dice, -9, 9), random_between(&dice, -9, 9),
                                random_between(&dice, -9, 9)};
        const fw_matrices m = fw_camera_matrices(&camera, false);
        double seen[3], x, y;
        for (int k = 0; k < 3; k++)
            seen[k] = m.view[k] * away[0] + m.view[4 + k] * away[1] + m.view[8 + k] * away[2];
        const fw_vec3 place = {1e7 + away[0], 5 + away[1], -3 + away[2]};
        const bool ahead = fw_camera_project(&camera, place, &x, &y);
        assert_int_equal(ahead, seen[2] <= -1);
        assert_near(x, ahead ? 320 * (1 - m.projection[0] * seen[0] / seen[2]) : 0, 0.01);
        assert_near(y, ahead ? 100 * (1 + m.projection[5] * seen[1] / seen[2]) : 0, 0.01);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_kernels_keep_the_boxes_that_a_plain_loop_keeps),
        cmocka_unit_test(the_horizon_hides_only_what_lies_behind_solids),
        cmocka_unit_test(culling_drops_most_and_orders_the_ground_front_to_back),
        cmocka_unit_test(a_camera_without_meaning_gets_an_error),
        cmocka_unit_test(a_place_shows_where_the_matrices_put_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
