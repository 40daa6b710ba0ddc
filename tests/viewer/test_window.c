/* The viewer's real window, on an X server of the test's own. Its title says how far it has got. */
#include "support/program.h"

#include "common/clock.h"
#include "common/errors.h"

#include <signal.h>

#define PATIENCE_MS 60000
#define SMALL "--size 480x320 --set view.distance=300 --set trees.density=0"

static pid_t server, viewer;

static pid_t start(const char *line)
{
    const pid_t child = fork();
    if (child == 0) {
        execl("/bin/sh", "sh", "-c", line, (char *)NULL);
        _exit(127);
    }
    assert_true(child > 0);
    return child;
}

static void stop(pid_t *child, int signal)
{
    if (*child > 0 && kill(*child, signal) == 0)
        waitpid(*child, NULL, 0);
    *child = 0;
}

static bool has_ended(pid_t *child, int *status)
{
    if (*child > 0 && waitpid(*child, status, WNOHANG) == *child)
        *child = 0;
    return *child == 0;
}

/* Until the line succeeds. */
static void await(const char *line, pid_t *maker)
{
    const double deadline = clock_ms() + PATIENCE_MS;
    for (; shell(line) != 0; sleep_ms(30))
        if (has_ended(maker, NULL) || clock_ms() > deadline)
            FAIL("waited in vain for: %s", line);
}

static int start_server(void **state)
{
    if (enter_folder(state))
        return 1;
    server = start("exec Xvfb -displayfd 3 -screen 0 800x600x24 -nolisten tcp -noreset 3>display");
    await("grep -s . display", &server);
    char display[32];
    (void)snprintf(display, sizeof display, ":%ld", strtol(output, NULL, 10));
    return setenv("DISPLAY", display, 1) || setenv("SDL_VIDEODRIVER", "x11", 1);
}

static int stop_server(void **state)
{
    stop(&server, SIGTERM);
    return remove_folder(state);
}

static int tidy_up(void **state)
{
    (void)state;
    stop(&viewer, SIGKILL);
    return shell("rm -rf farwood");
}

static void await_title(const char *pattern)
{
    char line[256];
    (void)snprintf(line, sizeof line, "xdotool search --name '^Farwood - %s' >window 2>&1",
                   pattern);
    await(line, &viewer);
}

/* $W in the line is the window. */
static void xdotool(const char *words)
{
    char line[256];
    (void)snprintf(line, sizeof line, "W=$(cat window); xdotool %s", words);
    assert_int_equal(shell(line), 0);
}

static void open_viewer(const char *arguments)
{
    char line[1024];
    (void)snprintf(line, sizeof line,
                   "XDG_CONFIG_HOME=$PWD XDG_DATA_HOME=$PWD XDG_CACHE_HOME=$PWD "
                   "exec '%s/farwood' view %s --json >result.json",
                   PROGRAMS, arguments);
    viewer = start(line);
    await_title("");
    xdotool("windowfocus --sync $W mousemove --window $W 30 100");
}

static void quit_viewer(void)
{
    int status = -1;
    xdotool("key Escape");
    for (const double deadline = clock_ms() + PATIENCE_MS; !has_ended(&viewer, &status);
         sleep_ms(10))
        assert_true(clock_ms() < deadline);
    assert_int_equal(status, 0);
    run("cat result.json #");
}

TEST(it_moves_switches_reloads_resizes_and_remembers)
{
    assert_int_equal(
        shell("mkdir -p farwood; printf 'key.ahead = I\\npanel = true' >farwood/viewer.ini"), 0);
    open_viewer("island --at 0,900,0 --look 90,0 " SMALL);
    await_title("island, seed 1, at 0,900,0");
    xdotool("keydown i");
    await_title(".* at [1-9]");
    xdotool("keyup i");

    xdotool("mousemove --window $W 190 46 click 1"); /* the panel's first switch */
    await_title(".*not culled");
    xdotool("key F5");
    await_title("island, seed 2, .*not culled");
    xdotool("windowsize --sync $W 400 250 key F2 F4");
    await_title(".*frozen");
    quit_viewer();
    assert_true(number("position.0") > 0);
    assert_near(number("position.2"), 0, 1e-6);
    assert_true(number("size.0") == 400 && number("size.1") == 250);
    assert_int_equal(shell("cat farwood/viewer.ini"), 0);
    assert_contains(output, "panel = false\n");

    open_viewer("island --at 0,900,0 --look 90,0 --set view.distance=300");
    xdotool("keydown i");
    await_title(".* at [1-9]");
    xdotool("keyup i");
    quit_viewer();
    assert_true(number("size.0") == 400 && number("size.1") == 250);
}

TEST(a_field_of_the_panel_takes_text_and_then_keys_steer_again)
{
    open_viewer("island --at 0,900,0 --look 90,0 --size 640x560 --set view.distance=300 "
                "--set view.quality=low --set trees.density=0");
    await_title("island, seed 1, at 0,900,0$");
    xdotool("key F2 sleep 0.5 mousemove --window $W 420 407 sleep 0.5 mousedown 1 sleep 0.5 "
            "mouseup 1 sleep 0.5");
    xdotool("type 42");
    xdotool("sleep 0.5 key Return");
    await_title("island, seed 42,");
    xdotool("keydown w");
    await_title(".* at [1-9]");
    xdotool("keyup w");
    quit_viewer();
}

TEST(the_mouse_picks_a_block_and_builds_while_it_is_held)
{
    run("farwood query blocks height 7.5 9.5");
    char has_tower[128];
    (void)snprintf(has_tower, sizeof has_tower,
                   "farwood query farwood/blocks-1.farwood block 7 %.0f 9 2>&1 | grep red_lamp",
                   number("height") + 2);
    open_viewer("blocks --at 7.5,~30,9.5 --look 0,-90 " SMALL);
    xdotool("key b type 'red lamp'");
    await_title(".*picking");
    /* The picker can miss a click within one slow frame. One too many only digs. */
    await(
        "xdotool mousemove --window $(cat window) 35 85 sleep 0.3 mousedown 1 sleep 0.2 mouseup 1 "
        "sleep 0.7 getwindowname $(cat window) | grep -v picking",
        &viewer);
    xdotool("click 1 mousedown 3");
    await(has_tower, &viewer);
    xdotool("mouseup 3 key 2 click 2 key Escape");
    quit_viewer();
    assert_int_equal(shell("cat farwood/viewer.ini"), 0);
    assert_contains(output, "slot = 1\nhotbar.1 = red_lamp\nhotbar.2 = cobblestone\n");
}

TEST(it_quits_while_chunks_are_loading_and_leaves_a_whole_trace)
{
    /* Minutes of work. */
    open_viewer("blocks --size 160x120 --threads 1 --set view.detail_distance=2048 --trace t.json");
    await_title(".*loading");
    quit_viewer();
    assert_true(number("jobs") > 0);

    const double frames = number("frames");
    run("cat t.json #");
    int presented = 0, by_worker = 0, named = 0;
    const cJSON *event;
    cJSON_ArrayForEach(event, at("traceEvents"))
    {
        const char *name = cJSON_GetStringValue(cJSON_GetObjectItem(event, "name"));
        const char *phase = cJSON_GetStringValue(cJSON_GetObjectItem(event, "ph"));
        const double thread = cJSON_GetNumberValue(cJSON_GetObjectItem(event, "tid"));
        if (strcmp(phase, "M") == 0) {
            named++;
            continue;
        }
        assert_string_equal(phase, "X");
        assert_true(cJSON_GetNumberValue(cJSON_GetObjectItem(event, "ts")) >= 0);
        assert_true(cJSON_GetNumberValue(cJSON_GetObjectItem(event, "dur")) >= 0);
        presented += thread == 1 && strcmp(name, "present") == 0;
        by_worker += thread == 2 && strcmp(name, "build chunk") == 0;
    }
    assert_int_equal(presented, frames);
    assert_int_equal(named, 2);
    assert_true(by_worker > 0);
}

TEST(a_world_file_reloads_and_a_mistake_keeps_the_last_good_world)
{
    assert_int_equal(shell("echo 'world.seed = 5' >w.ini"), 0);
    open_viewer("w.ini " SMALL);
    await_title("w.ini, seed 5,");
    xdotool("key F5");
    await_title("w.ini, seed 6,");
    assert_int_equal(shell("echo 'world.seed = 8' >new; mv new w.ini"), 0);
    await_title("w.ini, seed 8,");
    assert_int_equal(shell("printf 'world.seed = 9\\nworld.sise = 3\\n' >w.ini"), 0);
    await_title("w.ini, seed 8, .*not reloaded");
    assert_int_equal(shell("echo 'world.seed = 9' >w.ini"), 0);
    await_title("w.ini, seed 9, at [-0-9,]*$");
    quit_viewer();
}

TEST(without_usable_gl_or_a_display_it_says_what_it_needs)
{
    assert_int_equal(shell("MESA_GL_VERSION_OVERRIDE=2.1 farwood view island 2>&1"), 1);
    assert_contains(output, "farwood: the viewer needs OpenGL 3.3");
    assert_int_equal(
        shell("unset DISPLAY WAYLAND_DISPLAY SDL_VIDEODRIVER; farwood view island 2>&1"), 1);
    assert_contains(output, "farwood: the viewer needs a display");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(it_moves_switches_reloads_resizes_and_remembers, tidy_up),
        cmocka_unit_test_teardown(a_field_of_the_panel_takes_text_and_then_keys_steer_again,
                                  tidy_up),
        cmocka_unit_test_teardown(the_mouse_picks_a_block_and_builds_while_it_is_held, tidy_up),
        cmocka_unit_test_teardown(it_quits_while_chunks_are_loading_and_leaves_a_whole_trace,
                                  tidy_up),
        cmocka_unit_test_teardown(a_world_file_reloads_and_a_mistake_keeps_the_last_good_world,
                                  tidy_up),
        cmocka_unit_test(without_usable_gl_or_a_display_it_says_what_it_needs),
    };
    return cmocka_run_group_tests(tests, start_server, stop_server);
}
