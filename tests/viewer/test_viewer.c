/* The viewer's worlds, saves, switches and quality. */
#include "viewer/harness.h"

static void await_world(void)
{
    STEP_UNTIL(!v.world_loader.due && !v.world_loader.busy);
}

static void drop(const char *path)
{
    static SDL_Event event = {SDL_DROPFILE};
    event.drop.file = SDL_strdup(path); /* the viewer frees it */
    SDL_PushEvent(&event);
    step();
    await_world();
}

static const fw_world_desc *shown(void)
{
    return fw_world_description(v.play.world);
}

static void tilt(SDL_Joystick *pad, SDL_GameControllerAxis axis, int16_t value)
{
    SDL_JoystickSetVirtualAxis(pad, axis, value);
    step();
    SDL_JoystickSetVirtualAxis(pad, axis, 0);
    step();
}

static void push(SDL_Joystick *pad, SDL_GameControllerButton button)
{
    for (int down = 1; down >= 0; down--) {
        SDL_JoystickSetVirtualButton(pad, button, (uint8_t)down);
        step();
    }
}

TEST(a_gamepad_can_be_plugged_in_pulled_out_and_plugged_in_again)
{
    open_viewer("island --at 0,900,0 --look 90,0" SMALL);
    const pose *p = &v.play.controls.pose;
    const fw_vec3 *eye = &p->camera.position;
    SDL_Joystick *pad = plug_in();
    tilt(pad, SDL_CONTROLLER_AXIS_LEFTY, -3000); /* in the dead zone */
    assert_true(eye->x == 0);
    tilt(pad, SDL_CONTROLLER_AXIS_LEFTY, -INT16_MAX);
    assert_true(eye->x > 1 && fabs(eye->z) < 1e-6);
    push(pad, SDL_CONTROLLER_BUTTON_A);
    assert_true(eye->y > 901);
    tilt(pad, SDL_CONTROLLER_AXIS_RIGHTX, INT16_MAX);
    tilt(pad, SDL_CONTROLLER_AXIS_RIGHTY, INT16_MAX);
    assert_near(p->yaw, 98, 0.01);
    assert_near(p->pitch, -8, 0.01);
    v.preferences.invert_y = true;
    v.preferences.sensitivity = 2;
    tilt(pad, SDL_CONTROLLER_AXIS_RIGHTY, INT16_MAX);
    assert_near(p->pitch, 8, 0.01);

    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTY, -INT16_MAX);
    step();
    const double x = eye->x;
    assert_int_equal(SDL_JoystickDetachVirtual(SDL_NumJoysticks() - 1), 0);
    SDL_JoystickClose(pad);
    step();
    assert_true(eye->x == x);

    pad = plug_in();
    push(pad, SDL_CONTROLLER_BUTTON_START);
    push(pad, SDL_CONTROLLER_BUTTON_Y);
    assert_true(v.preferences.panel && v.play.was_walking);
}

TEST(the_walker_sprints_and_its_eye_follows_a_crouch_smoothly)
{
    open_viewer("island --walk --no-save --set trees.density=0 --set terrain.amplitude=0.01" SMALL);
    SDL_Joystick *pad = plug_in();
    STEP_UNTIL(v.play.body.stance == FW_STANCE_GROUNDED);
    const double speeds[] = {4.5, 7.5, 1.5};
    double eye = EYE_HEIGHT;
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTY, INT16_MIN);
    for (int gait = 0; gait < 3; gait++) {
        SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_LEFTSTICK, gait >= 1);
        SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_B, gait == 2);
        for (int frame = 0; frame < 12; frame++) {
            step();
            assert_near(v.play.camera_rig.eye_height, eye, 0.2);
            eye = v.play.camera_rig.eye_height;
        }
        assert_near(v.play.speed, speeds[gait], 0.01);
        assert_near(v.play.controls.pose.camera.position.y - v.play.body.position.y,
                    gait == 2 ? 1.296 : 1.62, 0.11);
    }
    assert_int_equal(SDL_JoystickDetachVirtual(SDL_NumJoysticks() - 1), 0);
    SDL_JoystickClose(pad);
}

TEST(each_kind_of_file_can_be_dropped_and_a_bad_one_changes_nothing)
{
    run("farwood new s.farwood --from island --set world.seed=4 --set view.distance=150");
    assert_int_equal(
        shell("printf 'world.seed = 3\\nview.distance = 150\\n' >w.ini; echo junk >bad.png; "
              "head -c 2178 /dev/zero >flat.raw; "
              "printf 'v 0 0 0\\nv 1 0 0\\nv 0 0 1\\nv 0 2 0\\nf 1 2 4\\nf 2 3 4\\nf 3 1 4\\n' "
              ">t.obj"),
        0);
    open_viewer("island" SMALL);
    drop("w.ini");
    assert_int_equal(shown()->seed, 3);
    const uint64_t before = fw_world_fingerprint(v.play.world);
    drop("bad.png");
    assert_contains(v.world_loader.problem.message, "bad.png");
    assert_int_equal(fw_world_fingerprint(v.play.world), before);
    assert_null(shown()->trees.species[0].model);
    drop("t.obj");
    assert_string_equal(v.world_loader.problem.message, "");
    assert_non_null(shown()->trees.species[0].model);
    assert_int_equal(shown()->seed, 3);
    drop("flat.raw");
    assert_int_equal(shown()->heightmap.width, 33);
    drop("s.farwood");
    assert_true(v.play.from_save && shown()->seed == 4);
    drop("t.obj");
    assert_contains(v.play.notice.message, "is fixed");
}

TEST(edits_are_kept_before_the_world_changes_or_else_it_stays)
{
    open_viewer("highlands --at 0,~30,0 --look 0,-80" SMALL);
    tap(SDL_SCANCODE_E);
    assert_int_equal(v.play.edits, 1);
    tap(SDL_SCANCODE_F5);
    await_world();
    assert_int_equal(shown()->seed, 2);
    run("farwood check farwood/highlands-1.farwood");
    assert_true(number("records") > 0);

    assert_int_equal(shell("rm -r farwood; touch farwood"), 0); /* no save can be made now */
    tap(SDL_SCANCODE_E);
    tap(SDL_SCANCODE_F5);
    await_world();
    assert_int_equal(shown()->seed, 2);
    assert_string_equal(v.panel.seed, "2");
    assert_contains(v.world_loader.problem.message, "highlands-1.farwood");
    assert_int_equal(shell("rm farwood"), 0);
    drop("island");
    drop("farwood/highlands-1.farwood");
    assert_true(v.play.from_save && shown()->seed == 2);
}

static bool has_planks(fw_block_place place)
{
    const uint16_t block = fw_world_block(v.play.world, place);
    return strcmp(fw_world_registry(v.play.world)->types[block].name, "planks") == 0;
}

/* Puts planks in front of the ground that it looks at. */
static fw_block_place build(void)
{
    const fw_camera *camera = &v.play.controls.pose.camera;
    fw_hit hit;
    assert_ok(fw_world_ray(
        v.play.world,
        &(fw_ray){camera->position, camera->forward, .max_distance = 90, .hits_passable = true},
        &hit, NULL));
    fw_build_plan plan;
    assert_ok(fw_plan_place(v.play.world, hotbar_block(&v.play.block_tool.hotbar), &hit,
                            camera->forward, &plan, NULL));
    const fw_block_place place = plan.edits->set.place;
    tap(SDL_SCANCODE_E);
    assert_true(has_planks(place));
    return place;
}

TEST(the_next_run_resumes_the_world_unless_it_is_fresh_or_another)
{
    open_viewer("blocks --at 7,~30,9 --look 20,-80" SMALL);
    const fw_block_place first = build();
    assert_true(quit(&(fw_error){0}));

    open_viewer("blocks" SMALL);
    assert_true(has_planks(first) && !v.play.from_save);
    assert_true(v.play.controls.pose.camera.position.x == 7 && v.play.controls.pose.yaw == 20);
    tap(SDL_SCANCODE_F5);
    await_world();
    assert_false(has_planks(first));
    assert_true(quit(&(fw_error){0}));

    open_viewer("blocks --fresh --at 70,~30,9 --look 20,-80" SMALL);
    assert_false(has_planks(first));
    const fw_block_place second = build();
    assert_true(quit(&(fw_error){0}));
    open_viewer("blocks" SMALL);
    assert_true(has_planks(second) && !has_planks(first));
    assert_int_equal(shell("ls farwood/*.farwood"), 0);
    assert_string_equal(output, "farwood/blocks-1.farwood\nfarwood/blocks-2.farwood\n");
}

TEST(a_change_to_the_world_file_keeps_the_edits_unless_it_changes_the_terrain)
{
    const char *const changes[] = {"; a comment", "block.tin.color = #8090a0", "world.seed = 9"};
    assert_int_equal(shell("echo world.ground = blocks >k.ini"), 0);
    open_viewer("k.ini --at 7,~30,9 --look 20,-80" SMALL);
    const fw_block_place place = build();
    for (size_t i = 0; i < COUNT(changes); i++) {
        char line[80];
        (void)snprintf(line, sizeof line, "echo '%s' >>k.ini", changes[i]);
        assert_int_equal(shell(line), 0);
        STEP_UNTIL(v.world_loader.busy);
        await_world();
        assert_string_equal(v.world_loader.problem.message, "");
        assert_int_equal(has_planks(place), i < 2);
        assert_int_equal(fw_world_find_block(v.play.world, "tin", &(uint16_t){0}), i > 0);
    }
}

static fw_save_identity identity_of(const char *path)
{
    fw_save_identity identity;
    assert_ok(fw_save_identify(path, &identity, NULL));
    return identity;
}

TEST(files_with_one_name_and_terrain_have_a_save_each)
{
    assert_int_equal(shell("mkdir p1 p2; ln -s p1 link; echo world.ground = blocks | "
                           "tee p1/world.ini >p2/world.ini; "
                           "echo 'block.tin.color = #8090a0' >>p2/world.ini"),
                     0);
    open_viewer("p1/world.ini --at 7,~30,9 --look 20,-80" SMALL);
    const fw_block_place first = build();
    const uint64_t fingerprint = fw_world_fingerprint(v.play.world);
    drop("p2/world.ini");
    assert_false(has_planks(first));
    assert_true(quit(&(fw_error){0}));

    open_viewer("p2/world.ini --at 70,~30,9 --look 20,-80" SMALL);
    assert_false(has_planks(first));
    const fw_block_place second = build();
    assert_true(quit(&(fw_error){0}));
    assert_int_equal(identity_of("farwood/world-1.farwood").fingerprint, fingerprint);
    assert_int_not_equal(identity_of("farwood/world-2.farwood").fingerprint, fingerprint);

    open_viewer("link/world.ini" SMALL);
    assert_true(has_planks(first) && !has_planks(second));
    drop("p2/world.ini");
    assert_true(has_planks(second) && !has_planks(first));
    assert_true(quit(&(fw_error){0}));
    open_viewer("p2/world.ini --no-save" SMALL);
    assert_false(has_planks(second));
}

TEST(a_save_that_names_no_source_goes_to_the_first_world_that_resumes_it)
{
    assert_int_equal(shell("mkdir -p farwood q; echo world.ground = blocks | tee o.ini >q/o.ini"),
                     0);
    run("farwood new farwood/o-1.farwood --from o.ini");
    open_viewer("farwood/o-1.farwood --at 7,~30,9 --look 20,-80" SMALL);
    const fw_block_place place = build();
    assert_true(quit(&(fw_error){0}));
    open_viewer("q/o.ini" SMALL);
    assert_true(has_planks(place));
    drop("o.ini");
    assert_false(has_planks(place));
}

TEST(edits_that_cannot_be_saved_are_rescued_on_quitting)
{
    run("farwood new gone.farwood --from blocks");
    open_viewer("gone.farwood --at 7,~30,9 --look 20,-80" SMALL);
    const fw_block_place place = build();
    assert_int_equal(remove("gone.farwood"), 0);
    fw_error error;
    assert_false(quit(&error));
    char line[200];
    assert_contains(error.message, "rescued in /");
    (void)snprintf(line, sizeof line, "%s" SMALL, strstr(error.message, "rescued in /") + 11);
    open_viewer(line);
    assert_true(has_planks(place));
}

static void assert_written_as_shown(const char *name, const char *path)
{
    char line[128], fingerprint[17];
    fw_error news;
    await_world();
    assert_true(world_spec_write(&v.world_loader.shown, name, &news));
    assert_false(world_spec_write(&v.world_loader.shown, name, &news));
    (void)snprintf(line, sizeof line, "farwood info %s", path);
    run(line);
    (void)snprintf(fingerprint, sizeof fingerprint, "%016llx",
                   (unsigned long long)fw_world_fingerprint(v.play.world));
    assert_string_equal(at("fingerprint")->valuestring, fingerprint);
}

TEST(neither_a_block_nor_an_undo_buries_the_player_in_a_sealed_cell)
{
    open_viewer(
        "blocks --walk --no-save --set blocks.caves=0 --at 0.5,-198.3,0.5 --look 0,-89" SMALL);
    const fw_edit cell = {FW_EDIT_FILL, .fill = {{{0, -200, 0}, {0, -199, 0}}, FW_AIR}};
    assert_ok(fw_world_edit(v.play.own->world, &cell, 1, NULL));
    walker_place(&v.play.walker, (fw_vec3){0.5, -200, 0.5});
    for (int n = 0; n < 10; n++)
        step();
    const SDL_Scancode keys[] = {SDL_SCANCODE_E, SDL_SCANCODE_Z};
    for (size_t i = 0; i < COUNT(keys); i++) {
        *v.play.notice.message = '\0';
        tap(keys[i]);
        assert_contains(v.play.notice.message, i == 0 ? "in the way" : "bury");
        assert_near(v.play.body.position.y, -200, 0.01);
    }
}

static preferences load_own_preferences(void)
{
    char own[64];
    (void)snprintf(own, sizeof own, "%s/own", folder);
    assert_int_equal(setenv("XDG_CONFIG_HOME", own, 1), 0);
    preferences p;
    preferences_load(&p, &(fw_logger){0});
    assert_int_equal(setenv("XDG_CONFIG_HOME", folder, 1), 0);
    return p;
}

TEST(the_panel_opens_only_for_a_player_who_chose_it)
{
    assert_int_equal(shell("mkdir -p own/farwood; echo panel = true >own/farwood/viewer.ini"), 0);
    assert_true(load_own_preferences().panel);
    assert_int_equal(shell("echo key.screenshot = F12 >>own/farwood/viewer.ini"), 0);
    assert_false(load_own_preferences().panel); /* as release 1 left it */
    assert_int_equal(shell("echo slot = 1 >>own/farwood/viewer.ini"), 0);
    assert_true(load_own_preferences().panel);
}

TEST(preferences_may_bind_punctuation_and_outlive_a_bad_line)
{
    assert_int_equal(shell("mkdir -p own/farwood; printf '# mine\\r\\nkey.ahead = ;\\r\\nfov\\r\\n"
                           "KEY.Back = \\047\\r\\nkey.left = =\\r\\nfov = 72.5' | "
                           "iconv -t UTF-16 >own/farwood/viewer.ini"),
                     0);
    const preferences p = load_own_preferences();
    assert_int_equal(p.keys[ACTION_AHEAD], SDL_SCANCODE_SEMICOLON);
    assert_int_equal(p.keys[ACTION_BACK], SDL_SCANCODE_APOSTROPHE);
    assert_int_equal(p.keys[ACTION_LEFT], SDL_SCANCODE_EQUALS);
    assert_true(p.fov == 72.5);
}

TEST(a_written_world_file_gives_the_world_in_sight)
{
    assert_int_equal(
        shell("mkdir maps; head -c 2178 /dev/zero >maps/m.raw; "
              "printf '[World]\\r\\nSeed : 3 ; mine\\r\\n[heightmap]\\r\\nfile = m.raw\\r\\n"
              "[species oak]\\r\\nheight = 9\\r\\ntrees.spacing=5' | iconv -t UTF-16 >maps/a.ini"),
        0);
    open_viewer("island" SMALL);
    world_loader_set(&v.world_loader, true, "terrain.amplitude", "70");
    assert_written_as_shown("preset.ini", "preset.ini");
    drop("maps/m.raw");
    tap(SDL_SCANCODE_F5);
    assert_written_as_shown("maps/map.ini", "maps/map.ini");
    drop("maps/a.ini");
    tap(SDL_SCANCODE_F5);
    world_loader_set(&v.world_loader, true, "trees.spacing", "12");
    world_loader_set(&v.world_loader, true, "species.oak.height", "12");
    assert_written_as_shown("b.ini", "maps/b.ini");
    assert_int_equal(shown()->seed, 4);
}

static fw_gl_stats once_loaded(void)
{
    step();
    STEP_UNTIL(!scene_is_loading(&v.scene) && fw_view_statistics(v.scene.pipeline.view).complete);
    return v.scene.drawn;
}

TEST(each_way_of_drawing_cubes_gives_the_picture_at_its_own_cost)
{
    static uint8_t pictures[CUBE_METHODS][96 * 64 * 4];
    open_viewer("blocks --look 0,-40 --size 96x64 --set view.distance=60");
    v.scene.switches.lod = false;
    v.panel.restart = true;
    uint64_t draws[CUBE_METHODS], triangles[CUBE_METHODS];
    for (cube_method method = 0; method < CUBE_METHODS; method++) {
        v.scene.switches.method = method;
        triangles[method] = once_loaded().triangles;
        draws[method] = v.scene.drawn.draws;
        canvas_read(&v.scene.pipeline.canvas, pictures[method]);
        assert_true(picture_difference(pictures[0], pictures[method], 96 * 64) < 0.05);
    }
    assert_true(triangles[METHOD_FARWOOD] < triangles[METHOD_STATIC]);
    assert_true(triangles[METHOD_STATIC] < triangles[METHOD_INSTANCED]);
    assert_true(draws[METHOD_NAIVE] > 10 * draws[METHOD_INSTANCED]);
    drop("island");
    assert_int_equal(v.scene.switches.method, METHOD_FARWOOD);
}

TEST(switches_change_what_is_drawn)
{
    open_viewer("highlands --at 0,~40,0 --look 0,-20 --set trees.density=0" SMALL);
    switches *on = &v.scene.switches;
    v.preferences.panel = v.preferences.map = v.preferences.profiler = v.helping = true;
    const uint64_t usual = once_loaded().triangles;
    on->by_level = true;
    assert_int_equal(once_loaded().triangles, usual);
    on->frustum = false;
    assert_true(once_loaded().triangles > usual);
    on->frustum = on->frozen = true;
    v.play.controls.pose.pitch = 80;
    assert_int_equal(once_loaded().triangles, usual);
    on->lod = on->threads = false;
    v.panel.restart = true;
    assert_true(once_loaded().triangles > 2 * usual);
}

/* Frames take the time that this card would need for the last one's pixels. */
static void play_on_card(double ms_at_full_size, double ms_at_least, double seconds)
{
    while (seconds > 0) {
        const canvas *c = &v.scene.pipeline.canvas;
        const double ms = fmax(ms_at_full_size * c->width * c->height / (96 * 64), ms_at_least);
        assert_true(viewer_frame(&v, ms / 1000, NULL));
        seconds -= ms / 1000;
    }
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

static void set_focus(SDL_WindowEventID event)
{
    SDL_PushEvent(&(SDL_Event){.window = {SDL_WINDOWEVENT, .event = (uint8_t)event}});
}

TEST(quality_follows_the_frame_rate_unless_it_was_chosen_or_cannot_help)
{
    const canvas *c = &v.scene.pipeline.canvas;
    open_viewer("island --set trees.density=0" SMALL);
    (void)once_loaded();
    set_focus(SDL_WINDOWEVENT_FOCUS_LOST);
    play_on_card(110, 0, 5);
    assert_int_equal(c->width, 96);

    set_focus(SDL_WINDOWEVENT_FOCUS_GAINED);
    play_on_card(110, 0, 12);
    assert_true(c->width == 62 && c->height == 41);
    assert_true(fw_view_statistics(v.scene.pipeline.view).detail == 1);
    tap(SDL_SCANCODE_F12);
    assert_int_equal(c->width, 96);

    v.panel.restart = true;
    play_on_card(0, 110, 12);
    assert_true(c->width == 96 && v.scene.auto_quality.advice.state == FW_GOVERNOR_SHORT);
    assert_true(quit(&(fw_error){0}));

    open_viewer("island --set trees.density=0 --set view.quality=low" SMALL);
    play_on_card(110, 0, 8);
    assert_true(c->width == 96 && fw_view_statistics(v.scene.pipeline.view).detail == 1);
}

TEST(at_high_quality_the_last_savings_give_the_picture_of_low)
{
    static uint8_t pictures[2][96 * 64 * 4];
    open_viewer("island --set view.quality=high --set trees.density=0" SMALL);
    (void)once_loaded();
    assert_true(v.scene.pipeline.canvas.multisampled);
    auto_quality slow = {0};
    assert_true(auto_quality_aim(&slow, FW_QUALITY_HIGH, 60, NULL));
    while (!v.scene.savings.vertex_light)
        v.scene.savings = auto_quality_update(&slow, 99, false);
    auto_quality_close(&slow);
    v.scene.savings.detail = v.scene.savings.resolution = 1;
    assert_true(scene_draw(&v.scene, &v.play.controls.pose.camera, 0, NULL, 0, NULL));
    assert_true(!v.scene.pipeline.canvas.multisampled && v.scene.drawn.shadow_maps == 0);
    canvas_read(&v.scene.pipeline.canvas, pictures[0]);

    v.scene.view.quality = FW_QUALITY_LOW;
    v.panel.restart = true;
    (void)once_loaded();
    canvas_read(&v.scene.pipeline.canvas, pictures[1]);
    assert_true(picture_difference(pictures[0], pictures[1], 96 * 64) < 0.01);
}

TEST(text_input_is_off_while_playing)
{
    open_viewer("island --set trees.density=0" SMALL);
    assert_false(SDL_IsTextInputActive());
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        VIEWER_TEST(a_gamepad_can_be_plugged_in_pulled_out_and_plugged_in_again),
        VIEWER_TEST(the_walker_sprints_and_its_eye_follows_a_crouch_smoothly),
        VIEWER_TEST(each_kind_of_file_can_be_dropped_and_a_bad_one_changes_nothing),
        VIEWER_TEST(edits_are_kept_before_the_world_changes_or_else_it_stays),
        VIEWER_TEST(the_next_run_resumes_the_world_unless_it_is_fresh_or_another),
        VIEWER_TEST(a_change_to_the_world_file_keeps_the_edits_unless_it_changes_the_terrain),
        VIEWER_TEST(files_with_one_name_and_terrain_have_a_save_each),
        VIEWER_TEST(a_save_that_names_no_source_goes_to_the_first_world_that_resumes_it),
        VIEWER_TEST(edits_that_cannot_be_saved_are_rescued_on_quitting),
        VIEWER_TEST(neither_a_block_nor_an_undo_buries_the_player_in_a_sealed_cell),
        cmocka_unit_test(the_panel_opens_only_for_a_player_who_chose_it),
        cmocka_unit_test(preferences_may_bind_punctuation_and_outlive_a_bad_line),
        VIEWER_TEST(a_written_world_file_gives_the_world_in_sight),
        VIEWER_TEST(each_way_of_drawing_cubes_gives_the_picture_at_its_own_cost),
        VIEWER_TEST(switches_change_what_is_drawn),
        VIEWER_TEST(quality_follows_the_frame_rate_unless_it_was_chosen_or_cannot_help),
        VIEWER_TEST(at_high_quality_the_last_savings_give_the_picture_of_low),
        VIEWER_TEST(text_input_is_off_while_playing),
    };
    return cmocka_run_group_tests(tests, set_up, remove_folder);
}
