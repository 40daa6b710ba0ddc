/* Building in the viewer: the hotbar, the picker, aiming, and the rules of placing. */
#include "viewer/harness.h"

#include "support/quarry.h"
#include "viewer/block_icon.h"

enum { FLOOR = 900 }; /* the top of a platform in the sky */

static void settle(void)
{
    for (int n = 0; n < 10; n++)
        step();
}

static void stand_on_a_platform(void)
{
    open_viewer("blocks --walk --no-save --at 0.5,902,0.5" SMALL);
    fill_with(v.play.own->world, box_from(-8, FLOOR - 1, -8, 8, FLOOR - 1, 8), "stone");
    walker_place(&v.play.walker, (fw_vec3){0.5, FLOOR, 0.5});
    settle();
}

/* In this and the next two, y counts from the floor. */
static void aim_at(double x, double y, double z)
{
    const fw_vec3 eye = v.play.camera_rig.eye;
    pose *p = &v.play.controls.pose;
    p->yaw = atan2(x - eye.x, eye.z - z) * 180 / M_PI;
    p->pitch = atan2(FLOOR + y - eye.y, hypot(x - eye.x, z - eye.z)) * 180 / M_PI;
    step();
}

static const char *block_at(int32_t x, int32_t y, int32_t z)
{
    const uint16_t block = fw_world_block(v.play.world, (fw_block_place){x, FLOOR + y, z});
    return fw_world_registry(v.play.world)->types[block].full_name;
}

static void put(int32_t x, int32_t y, int32_t z, const char *name)
{
    fill_with(v.play.own->world, box_from(x, FLOOR + y, z, x, FLOOR + y, z), name);
}

static const char *in_hand(void)
{
    const hotbar *h = &v.play.block_tool.hotbar;
    return h->registry->types[hotbar_block(h)].name;
}

/* All in one frame, as after a slow one. */
static void type(const char *text)
{
    for (const char *c = text; *c; c++)
        SDL_PushEvent(
            &(SDL_Event){.key = {SDL_KEYDOWN, .keysym = {SDL_GetScancodeFromKey(*c), .sym = *c}}});
    step();
}

static void scroll(int notches)
{
    SDL_PushEvent(&(SDL_Event){.wheel = {SDL_MOUSEWHEEL, .y = notches}});
    step();
}

TEST(the_hotbar_follows_keys_wheel_and_picker_and_is_remembered)
{
    stand_on_a_platform();
    assert_false(v.preferences.panel);
    tap(SDL_SCANCODE_9);
    assert_string_equal(in_hand(), "torch");
    scroll(-2);
    assert_string_equal(in_hand(), "cobblestone");
    type("bstairs bri\r");
    assert_string_equal(in_hand(), "brick_stairs");
    assert_true(v.play.was_walking && v.play.edits == 0 && !v.picker.is_open);
    type("bstonex\b\r");
    assert_string_equal(in_hand(), "stone");
    type("bno such\r");
    assert_true(v.picker.is_open && v.picker.count == 0);
    type("\033");
    assert_true(!v.picker.is_open && !v.quitting);
    tap(SDL_SCANCODE_TAB);
    assert_string_equal(in_hand(), "slate");

    tap(SDL_SCANCODE_F); /* in flight the wheel keeps its old job */
    scroll(1);
    assert_true(v.play.controls.throttle > 1);
    assert_true(quit(&(fw_error){0}));
    stand_on_a_platform();
    assert_string_equal(in_hand(), "slate");
}

TEST(a_slot_keeps_a_block_that_this_world_lacks)
{
    assert_int_equal(shell("mkdir -p farwood; echo hotbar.1 = tin >farwood/viewer.ini"), 0);
    stand_on_a_platform();
    assert_string_equal(in_hand(), "planks");
    assert_true(quit(&(fw_error){0}));
    open_viewer("blocks --no-save --set block.tin.color=#8090a0" SMALL);
    assert_string_equal(in_hand(), "tin");
}

TEST(placing_turns_blocks_and_a_door_opens)
{
    stand_on_a_platform();
    tap(SDL_SCANCODE_4);
    aim_at(3.5, 0, 0.5);
    tap(SDL_SCANCODE_E);
    assert_string_equal(block_at(3, 0, 0), "planks_stairs[facing=east]");
    put(-3, 1, 0, "brick");
    aim_at(-2, 1.5, 0.5);
    type("9e");
    assert_string_equal(block_at(-2, 1, 0), "torch[facing=east]");
    aim_at(-2, 1.9, 0.1);
    tap(SDL_SCANCODE_Q); /* the torch goes with its wall */
    assert_string_equal(block_at(-2, 1, 0), "air");

    aim_at(0.2, 0, -2.5);
    type("7e");
    assert_string_equal(block_at(0, 1, -3), "door[half=top]");
    aim_at(0.1, 1.5, -2.05);
    tap(SDL_SCANCODE_E);
    assert_string_equal(block_at(0, 0, -3), "door[open=true]");
    tap(SDL_SCANCODE_Z);
    tap(SDL_SCANCODE_Z); /* both halves are one step */
    assert_string_equal(block_at(0, 0, -3), "air");
    assert_string_equal(block_at(0, 1, -3), "air");
}

TEST(plants_and_torches_can_be_aimed_at_and_water_where_it_makes_sense)
{
    stand_on_a_platform();
    put(2, 0, 0, "poppy");
    aim_at(2.5, 0.3, 0.5);
    tap(SDL_SCANCODE_R);
    assert_string_equal(in_hand(), "poppy");
    tap(SDL_SCANCODE_Q);
    assert_string_equal(block_at(2, 0, 0), "air");
    assert_string_equal(block_at(2, -1, 0), "stone");
    put(2, 0, 0, "torch");
    tap(SDL_SCANCODE_R); /* the hotbar has one already */
    assert_int_equal(hotbar_slot(&v.play.block_tool.hotbar), 8);
    tap(SDL_SCANCODE_Q);

    tap(SDL_SCANCODE_2);
    put(0, -2, 1, "brick");
    put(0, -1, 1, "water");
    put(0, -2, 2, "brick");
    put(0, -1, 2, "brick");
    aim_at(0.5, -0.5, 2);
    assert_int_equal(v.scene.outline.place.z, 2);
    type("bwater\r");
    assert_int_equal(v.scene.outline.place.z, 1);
    tap(SDL_SCANCODE_Q);
    assert_string_equal(block_at(0, -1, 1), "air");

    tap(SDL_SCANCODE_3);
    fill_with(v.play.own->world, box_from(-8, FLOOR - 12, -8, 8, FLOOR - 1, 8), "stone");
    fill_with(v.play.own->world, box_from(1, FLOOR - 11, -7, 7, FLOOR - 1, 7), "water");
    aim_at(2.5, -0.1, 0.5);
    tap(SDL_SCANCODE_E);
    assert_string_equal(block_at(2, -1, 0), "oak_log");
}

TEST(a_held_button_builds_at_a_steady_pace_and_never_into_the_player)
{
    stand_on_a_platform();
    put(0, 1, -6, "brick");
    aim_at(0.5, 1.6, -5);
    SDL_Joystick *pad = plug_in();
    SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_RIGHTSHOULDER, 1);
    for (int n = 0; n < 13; n++) /* 0.65 s */
        step();
    assert_int_equal(v.play.edits, 3);
    settle();
    settle();
    assert_int_equal(v.play.edits, 5);
    assert_string_equal(block_at(0, 1, -1), "planks");
    assert_string_equal(block_at(0, 1, 0), "air");

    aim_at(0.5, 0, 0.6);
    settle();
    assert_string_equal(block_at(0, 0, 0), "air");
    SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_A, 1); /* a jump makes room */
    settle();
    assert_string_equal(block_at(0, 0, 0), "planks");
}

TEST(a_ladder_can_be_hung_and_climbed)
{
    stand_on_a_platform();
    fill_with(v.play.own->world, box_from(0, FLOOR, -3, 0, FLOOR + 3, -3), "brick");
    tap(SDL_SCANCODE_8);
    for (int y = 0; y < 4; y++) {
        aim_at(0.5, y + 0.5, -2);
        tap(SDL_SCANCODE_E);
        assert_string_equal(block_at(0, y, -2), "ladder[facing=south]");
    }
    SDL_JoystickSetVirtualAxis(plug_in(), SDL_CONTROLLER_AXIS_LEFTY, -INT16_MAX);
    for (int n = 0; v.play.body.position.y < FLOOR + 3.9; n++) {
        assert_true(n < 100);
        step();
    }
}

TEST(liquids_flow_unless_that_is_switched_off)
{
    const char *const lines[] = {"blocks --no-save --at 0,905,0" SMALL,
                                 "blocks --no-save --no-flow --at 0,905,0" SMALL};
    for (size_t i = 0; i < COUNT(lines); i++) {
        open_viewer(lines[i]);
        fill_with(v.play.own->world, box_from(-8, FLOOR - 1, -8, 8, FLOOR - 1, 8), "stone");
        put(0, 0, 0, "water");
        settle();
        assert_string_equal(block_at(1, 0, 0), i == 0 ? "water[level=7]" : "air");
        assert_true(quit(&(fw_error){0}));
    }
}

static void add_length(void *sum, const float from[3], const float to[3])
{
    *(double *)sum += (to[0] - from[0]) + (to[1] - from[1]) + (to[2] - from[2]);
}

static double length_of_outline(void)
{
    double sum = 0;
    outline_visit_edges(&v.scene.outline, add_length, &sum);
    return sum;
}

TEST(the_outline_follows_the_shape_and_shows_in_the_picture)
{
    static uint8_t pictures[2][96 * 64 * 4];
    stand_on_a_platform();
    aim_at(0.5, 9, -2);
    assert_int_equal(v.scene.outline.count, 0);
    put(0, 0, -2, "planks_slab");
    aim_at(0.5, 0.25, -1);
    assert_near(length_of_outline(), 10, 1e-6);
    put(0, 0, -2, "planks_stairs");
    step();
    assert_near(length_of_outline(), 2 * 4 + 6, 1e-6); /* two sides, and the edges between them */

    STEP_UNTIL(fw_view_statistics(v.scene.pipeline.view).complete);
    for (int i = 0; i < 2; i++) {
        assert_true(scene_draw(&v.scene, &v.play.controls.pose.camera, 0, NULL, 0, NULL));
        canvas_read(&v.scene.pipeline.canvas, pictures[i]);
        v.scene.outline.count = 0;
    }
    assert_true(picture_difference(pictures[0], pictures[1], 96 * 64) > 0.003);
}

static double brightness(void)
{
    static const uint8_t black[96 * 64 * 4];
    static uint8_t picture[sizeof black];
    STEP_UNTIL(fw_view_statistics(v.scene.pipeline.view).complete);
    step();
    canvas_read(&v.scene.pipeline.canvas, picture);
    return picture_difference(picture, black, 96 * 64);
}

TEST(a_sealed_room_is_dark_on_foot_without_a_torch_or_the_lantern)
{
    stand_on_a_platform();
    fill_with(v.play.own->world, box_from(-4, FLOOR, -12, 4, FLOOR + 4, 4), "stone");
    fill_with(v.play.own->world, box_from(-1, FLOOR, -11, 1, FLOOR + 2, 1), "air");
    fill_with(v.play.own->world, box_from(-4, FLOOR - 1, -12, 4, FLOOR - 1, 4), "stone");
    aim_at(0.5, 1.6, -9); /* the far wall is out of reach, so there is no outline */
    settle();
    const double dark = brightness();
    assert_true(dark < 0.1);
    tap(SDL_SCANCODE_9);
    assert_true(brightness() > 2 * dark);
    type("1l");
    assert_true(brightness() > 1.5 * dark);
    type("l");
    assert_near(brightness(), dark, 0.005);
    tap(SDL_SCANCODE_F);
    assert_true(v.scene.lantern);
}

TEST(each_built_in_block_has_an_icon_of_its_own)
{
    static block_icon icons[FW_FIRST_OWN_BLOCK];
    open_viewer("blocks --no-save" SMALL);
    const fw_registry *registry = fw_world_registry(v.play.world);
    for (uint16_t id = 0; fw_builtin_block(id); id++) {
        block_icon_paint(registry, id, &icons[id]);
        for (uint16_t other = 0; other < id; other++) /* the first is air's, which is empty */
            assert_memory_not_equal(&icons[id], &icons[other], sizeof *icons);
    }
}

TEST(on_a_server_a_door_is_placed_opened_and_saved)
{
    run("farwood new door.farwood --from blocks --set view.distance=150 --set trees.density=0 "
        "--set terrain.amplitude=1 --set terrain.base=20 --set terrain.cliffs=0 --set "
        "blocks.plants=0");
    connect_to_new_server("door.farwood");
    settle();
    type("7e");
    const fw_block_place door = v.scene.outline.place;
    tap(SDL_SCANCODE_E);
    fw_client *client = v.play.connection.remote.client;
    STEP_UNTIL(fw_client_statistics(client).saved == 4);
    assert_int_equal(fw_client_statistics(client).refusals, 0);
    char line[128];
    (void)snprintf(line, sizeof line, "farwood query door.farwood block %d %d %d", door.x,
                   door.y + 1, door.z);
    run(line);
    assert_string_equal(at("state.open")->valuestring, "true");
    assert_string_equal(at("state.half")->valuestring, "top");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        VIEWER_TEST(the_hotbar_follows_keys_wheel_and_picker_and_is_remembered),
        VIEWER_TEST(a_slot_keeps_a_block_that_this_world_lacks),
        VIEWER_TEST(placing_turns_blocks_and_a_door_opens),
        VIEWER_TEST(plants_and_torches_can_be_aimed_at_and_water_where_it_makes_sense),
        VIEWER_TEST(a_held_button_builds_at_a_steady_pace_and_never_into_the_player),
        VIEWER_TEST(a_ladder_can_be_hung_and_climbed),
        VIEWER_TEST(liquids_flow_unless_that_is_switched_off),
        VIEWER_TEST(the_outline_follows_the_shape_and_shows_in_the_picture),
        VIEWER_TEST(a_sealed_room_is_dark_on_foot_without_a_torch_or_the_lantern),
        VIEWER_TEST(each_built_in_block_has_an_icon_of_its_own),
        cmocka_unit_test_teardown(on_a_server_a_door_is_placed_opened_and_saved,
                                  close_viewer_and_server),
    };
    return cmocka_run_group_tests(tests, set_up, remove_folder);
}
