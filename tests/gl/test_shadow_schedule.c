/* When shadow maps are drawn, and that drawing one in strips gives the same picture. */
#include "support/drawing.h"

#include "gl/passes/shadow_schedule.h"
#include "support/quarry.h"

static picture first, second;

TEST(a_far_map_follows_a_fast_eye_in_strips_and_always_serves_it)
{
    enum { FAR = 3, TRIANGLES = 5000000 };
    const fw_vec3 rays = {0, -1, 0};
    fwi_gl_map_state map = {.radius = 480, .is_drawn = true, .rays = rays};
    fwi_gl_map_note_triangles(&map, 0, FWI_GL_STRIPS, TRIANGLES);
    fwi_gl_map_wish begun = {0};
    uint32_t next = 0, redraws = 0;
    for (int frame = 0; frame < 600; frame++) {
        const fw_vec3 eye = {frame * 1.2, frame * 0.5, frame * -1.1}; /* 100 m/s */
        assert_true(fwi_gl_map_serves(&map, eye));
        const fwi_gl_map_wish wish = fwi_gl_map_wish_of(&map, FAR, eye, rays, false);
        assert_int_not_equal(wish.need, FWI_GL_MAP_NOW);
        if (next == 0 && wish.need == FWI_GL_MAP_KEEP)
            continue;
        begun = next == 0 ? wish : begun;
        const uint32_t end = fwi_gl_map_strips_end(&map, next, wish.urgency);
        assert_in_range(end - next, 1, FWI_GL_STRIPS / 2);
        fwi_gl_map_note_triangles(&map, next, end, (end - next) * TRIANGLES / FWI_GL_STRIPS);
        next = end % FWI_GL_STRIPS;
        map.centre = next == 0 ? begun.centre : map.centre;
        redraws += next == 0;
    }
    assert_in_range(redraws, 8, 30);

    const fw_vec3 elsewhere = {9000, 0, 0}, turned = {0.6, -0.8, 0};
    assert_int_equal(fwi_gl_map_wish_of(&map, FAR, elsewhere, rays, false).need, FWI_GL_MAP_NOW);
    assert_int_equal(fwi_gl_map_wish_of(&map, FAR, map.centre, turned, false).need, FWI_GL_MAP_NOW);
}

TEST(maps_that_are_drawn_over_several_frames_equal_those_drawn_at_once)
{
    fw_world *world = make_world(rugged_blocks());
    const fw_view_desc desc = {.distance = 1000, .quality = FW_QUALITY_MEDIUM};
    pipeline s = make_pipeline(world, desc, false), fresh = make_pipeline(world, desc, false);
    s.draw = fresh.draw = (fw_gl_draw_desc){fw_sun_at(9, 42), .no_clouds = true, .no_sea = true};
    const fw_camera camera = camera_at(0, fw_world_height(world, 0, 0) + 90, 0, 70, -20);
    fw_camera focus = camera;
    focus.height *= 6; /* for more casters than one frame draws */
    assert_true(pipeline_load(&s, &focus, NULL) && pipeline_load(&fresh, &focus, NULL));
    assert_ok(fw_gl_prepare(s.gl, s.view, &camera, &s.draw, NULL));
    const uint64_t at_once = fw_gl_statistics(s.gl).triangles;
    take(&s, &camera, &second);

    s.draw.sun = fresh.draw.sun = fw_sun_at(9.3, 42);
    int frames = 0;
    for (uint64_t triangles = 1; triangles > 0; frames++) {
        assert_true(frames < 30 && pipeline_update(&s, &focus, 0.01, NULL));
        assert_ok(fw_gl_prepare(s.gl, s.view, &camera, &s.draw, NULL));
        triangles = fw_gl_statistics(s.gl).triangles;
        assert_true(triangles < at_once / 2);
    }
    assert_true(frames > 4);
    take(&s, &camera, &first);
    assert_true(pixels_apart(&first, &second, 8) > 500);
    take(&fresh, &camera, &second);
    assert_int_equal(pixels_apart(&first, &second, 2), 0);
    pipeline_close(&s);
    pipeline_close(&fresh);
    fw_world_destroy(world);
}

static uint32_t prepare(pipeline *s, const fw_camera *camera)
{
    assert_ok(fw_gl_prepare(s->gl, s->view, camera, &s->draw, NULL));
    return fw_gl_statistics(s->gl).shadow_maps;
}

TEST(a_second_camera_does_not_hurry_the_far_maps)
{
    fw_world *world = make_world(flat_blocks());
    pipeline s = make_pipeline(world, (fw_view_desc){1000, .quality = FW_QUALITY_MEDIUM}, false);
    const fw_camera left = camera_at(0, 2, 0, 0, 0), right = camera_at(3, 2, 0, 0, 0);
    assert_true(pipeline_load(&s, &left, NULL));
    for (int frame = 0; frame < 8; frame++) {
        s.draw.sun = fw_sun_at(9 + frame * 1e-4, 42);
        assert_true(pipeline_update(&s, &left, 0.01, NULL));
        prepare(&s, &left);
        assert_in_range(prepare(&s, &right), 0, 2);
    }
    s.draw.sun = fw_sun_at(9.01, 42);
    assert_true(pipeline_update(&s, &left, 0, NULL));
    assert_true(prepare(&s, &left) >= 4);
    pipeline_close(&s);
    fw_world_destroy(world);
}

/* The cameras are so far apart that the third cascade always wants to follow the other one. */
TEST(two_cameras_that_fight_over_one_map_do_not_starve_the_others)
{
    fw_world *world = make_world(flat_blocks());
    pipeline s = make_pipeline(world, (fw_view_desc){1000, .quality = FW_QUALITY_MEDIUM}, false);
    s.draw = (fw_gl_draw_desc){fw_sun_at(9, 42), .no_clouds = true, .no_fog = true};
    const fw_camera left = camera_at(-15, 20, 0, 0, 0), right = camera_at(70, 20, 0, 0, 0);
    load_and_take(&s, &left, &first);
    fill_with(world, box_from(100, 0, -500, 140, 250, -380), "brick");
    assert_true(pipeline_load(&s, &left, NULL));
    for (int frame = 0; frame < 130; frame++) {
        assert_true(pipeline_update(&s, &left, 0.01, NULL));
        prepare(&s, &left);
        prepare(&s, &right);
    }
    take(&s, &left, &first);
    load_and_take(&s, &left, &second);
    assert_int_equal(pixels_apart(&first, &second, 8), 0);
    pipeline_close(&s);
    fw_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_far_map_follows_a_fast_eye_in_strips_and_always_serves_it),
        cmocka_unit_test(maps_that_are_drawn_over_several_frames_equal_those_drawn_at_once),
        cmocka_unit_test(a_second_camera_does_not_hurry_the_far_maps),
        cmocka_unit_test(two_cameras_that_fight_over_one_map_do_not_starve_the_others),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
