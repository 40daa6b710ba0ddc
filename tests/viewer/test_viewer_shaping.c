/* The viewer's tools for smooth ground. */
#include "viewer/harness.h"

#include "viewer/ground_outline.h"

#include <farwood/geography.h>
#include <farwood/materials.h>

#define PLAIN                                                                                      \
    " --set trees.density=0 --set terrain.amplitude=0.01 --set terrain.base=20 --set "             \
    "terrain.island=false"

static double height_at(double x, double z)
{
    return fw_world_height(v.play.world, x, z);
}

static const char *material_at(double x, double z)
{
    return fw_world_material(v.play.world, x, z);
}

static void aim_at(double x, double z)
{
    pose *p = &v.play.controls.pose;
    const fw_vec3 eye = v.play.was_walking ? v.play.camera_rig.eye : p->camera.position;
    p->yaw = atan2(x - eye.x, eye.z - z) * 180 / M_PI;
    p->pitch = atan2(height_at(x, z) - eye.y, hypot(x - eye.x, z - eye.z)) * 180 / M_PI;
    step();
}

static void click_at(double x, double z, SDL_Scancode key)
{
    aim_at(x, z);
    tap(key);
}

static uint32_t undo_steps(void)
{
    return fw_world_edit_statistics(v.play.world).undo_steps;
}

static const char *in_hand(void)
{
    static char text[100];
    ground_tool_describe(&v.play.ground_tool, text, sizeof text);
    return text;
}

TEST(a_held_stroke_of_paint_has_no_gaps_and_undoes_as_one)
{
    open_viewer("island --no-save --at 0,60,0" PLAIN SMALL);
    SDL_Joystick *pad = plug_in();
    tap(SDL_SCANCODE_6);
    tap(SDL_SCANCODE_RIGHTBRACKET);
    assert_string_equal(in_hand(), "paint road, 8 m");
    aim_at(-30, 10);
    SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_RIGHTSHOULDER, 1);
    STEP_UNTIL(v.play.edits == 2);
    aim_at(30, 10);
    SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_RIGHTSHOULDER, 0);
    step();
    for (int x = -30; x <= 30; x += 10)
        assert_string_equal(material_at(x, 13), "road");
    assert_int_equal(undo_steps(), 1);

    click_at(0, 10, SDL_SCANCODE_Q);
    assert_string_not_equal(material_at(0, 10), "road");
    tap(SDL_SCANCODE_TAB);
    assert_string_not_equal(in_hand(), "paint road, 8 m");
    tap(SDL_SCANCODE_7);
    click_at(20, 10, SDL_SCANCODE_R);
    assert_string_equal(in_hand(), "paint road, 8 m");
    tap(SDL_SCANCODE_Z);
    tap(SDL_SCANCODE_Z);
    assert_string_not_equal(material_at(20, 10), "road");

    /* A gamepad has one button for all the tools, materials and species. */
    uint32_t materials, presses = 0;
    (void)fw_world_materials(v.play.world, &materials);
    ground_tool *tool = &v.play.ground_tool;
    ground_tool_choose(tool, TOOL_RAISE);
    do
        assert_false(
            ground_tool_press(tool, (press){.action = ACTION_NEXT}, &(fw_ray){0}, &(fw_edit){0}));
    while (++presses < 1000 && tool->kind != TOOL_RAISE);
    assert_int_equal(presses, TOOL_KINDS - 2 + materials +
                                  fw_world_description(v.play.world)->trees.species_count);
    assert_int_equal(SDL_JoystickDetachVirtual(SDL_NumJoysticks() - 1), 0);
    SDL_JoystickClose(pad);
}

TEST(a_road_is_previewed_and_then_built_dropped_or_refused_with_the_reason)
{
    open_viewer("island --no-save --at 0,90,0" PLAIN SMALL);
    assert_ok(fw_world_edit(v.play.own->world,
                            &(fw_edit){FW_EDIT_RAISE, .raise = {-40, -40, 20, 25}}, 1, NULL));
    tap(SDL_SCANCODE_5);
    click_at(-30, 10, SDL_SCANCODE_E);
    click_at(0, 30, SDL_SCANCODE_E);
    SDL_PushEvent(
        &(SDL_Event){.key = {SDL_KEYDOWN, .keysym = {SDL_SCANCODE_ESCAPE, SDLK_ESCAPE, .mod = 0}}});
    tap(SDL_SCANCODE_RETURN);
    assert_true(!v.quitting && v.play.edits == 0);

    click_at(-30, 10, SDL_SCANCODE_E);
    click_at(-40, -40, SDL_SCANCODE_E);
    const course_figures course = course_measure(&v.play.ground_tool, NULL);
    assert_true(course.is_too_steep);
    assert_near(course.length, 51, 0.1);
    tap(SDL_SCANCODE_RETURN);
    assert_contains(v.play.notice.message, "steeper grade");
    tap(SDL_SCANCODE_Q); /* the points have stayed, so that the last can be moved */
    click_at(0, 30, SDL_SCANCODE_E);
    click_at(30, 10, SDL_SCANCODE_E);
    assert_int_equal(v.play.edits, 0);
    tap(SDL_SCANCODE_E);
    assert_true(v.play.edits == 1 && v.play.ground_tool.course_count == 0);
    assert_string_equal(material_at(-15, 20), "road");
    assert_string_equal(material_at(15, 20), "road");
}

TEST(a_ramp_a_lake_and_smoothing_work_where_they_are_aimed)
{
    open_viewer("island --no-save --at 0,90,0" PLAIN SMALL);
    const double level = height_at(0, 0);
    const fw_edit land[] = {{FW_EDIT_FLATTEN, .flatten = {40, 0, 12, level + 10}},
                            {FW_EDIT_RAISE, .raise = {-30, 0, 15, -6}},
                            {FW_EDIT_RAISE, .raise = {0, 30, 1, 5}}};
    assert_ok(fw_world_edit(v.play.own->world, land, COUNT(land), NULL));
    tap(SDL_SCANCODE_4);
    click_at(0, 0.1, SDL_SCANCODE_E);
    click_at(40, 0, SDL_SCANCODE_E);
    assert_near(height_at(20, 1), level + 5, 0.05);

    fw_water water;
    tap(SDL_SCANCODE_8);
    click_at(-30, 0, SDL_SCANCODE_E);
    assert_ok(fw_world_water(v.play.world, -30, 0, &water, NULL));
    assert_near(water.depth, 2, 0.01);
    tap(SDL_SCANCODE_Q);
    assert_ok(fw_world_water(v.play.world, -30, 0, &water, NULL));
    assert_int_equal(water.kind, FW_WATER_NONE);

    tap(SDL_SCANCODE_3);
    click_at(0, 30, SDL_SCANCODE_E);
    assert_true(height_at(0, 30) < level + 2.5);
    assert_int_equal(undo_steps(), 5);
}

TEST(on_a_server_a_road_is_built_leg_by_leg)
{
    run("farwood new road.farwood --from island --set view.distance=150" PLAIN);
    connect_to_new_server("road.farwood");
    STEP_UNTIL(v.play.body.stance == FW_STANCE_GROUNDED);
    const fw_vec3 feet = v.play.body.position;
    tap(SDL_SCANCODE_5);
    tap(SDL_SCANCODE_LEFTBRACKET);
    click_at(feet.x - 6, feet.z, SDL_SCANCODE_E);
    click_at(feet.x, feet.z + 6, SDL_SCANCODE_E);
    click_at(feet.x + 6, feet.z, SDL_SCANCODE_E);
    fw_client *client = v.play.connection.remote.client;
    STEP_UNTIL(fw_client_statistics(client).answered == 2);
    assert_int_equal(fw_client_statistics(client).refusals, 0);
    assert_string_equal(material_at(feet.x - 3, feet.z + 3), "road");
    assert_string_equal(material_at(feet.x + 3, feet.z + 3), "road");
    assert_string_not_equal(material_at(feet.x, feet.z), "road");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        VIEWER_TEST(a_held_stroke_of_paint_has_no_gaps_and_undoes_as_one),
        VIEWER_TEST(a_road_is_previewed_and_then_built_dropped_or_refused_with_the_reason),
        VIEWER_TEST(a_ramp_a_lake_and_smoothing_work_where_they_are_aimed),
        cmocka_unit_test_teardown(on_a_server_a_road_is_built_leg_by_leg, close_viewer_and_server),
    };
    return cmocka_run_group_tests(tests, set_up, remove_folder);
}
