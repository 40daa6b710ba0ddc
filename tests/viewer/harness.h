/* The viewer in this process, a frame at a time, with SDL's offscreen driver. */
#ifndef VIEWER_HARNESS_H
#define VIEWER_HARNESS_H

#include "support/program.h"

#include "common/clock.h"
#include "cube_baselines.h"
#include "viewer/viewer.h"

#define PATIENCE_MS 60000
#define SMALL " --size 96x64 --set view.distance=150"

#define STEP_UNTIL(condition)                                                                      \
    for (const double deadline = clock_ms() + PATIENCE_MS; !(condition); step())                   \
    assert_true(clock_ms() < deadline)

static viewer v;
static arguments args;
static bool is_open;

static inline void step(void)
{
    fw_error error;
    if (!viewer_frame(&v, 0.05, &error))
        FAIL("%s", error.message);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

static inline void open_viewer(const char *line)
{
    static char text[256], *words[24];
    int count = 0;
    (void)snprintf(text, sizeof text, "%s", line);
    for (char *word = strtok(text, " "); word; word = strtok(NULL, " "))
        words[count++] = word;
    pose start;
    fw_error error;
    memset(&v, 0, sizeof v);
    is_open = true;
    if (arguments_parse(&args, count, words, UINT64_MAX, &error) ||
        pose_parse(&args, &start, &error) ||
        !viewer_open(&v, &args, &start, &cube_baselines, &error))
        FAIL("%s", error.message);
    step();
}

static inline bool quit(fw_error *error)
{
    const bool closed = viewer_close(&v, viewer_finish(&v, true, error), error);
    arguments_free(&args);
    is_open = false;
    return closed;
}

static inline int close_viewer(void **state)
{
    (void)state;
    const bool closed = !is_open || quit(&(fw_error){0});
    return shell("rm -rf farwood") || !closed;
}

/* End the test with close_viewer_and_server(). */
static inline void connect_to_new_server(const char *save)
{
    char line[200];
    (void)snprintf(line, sizeof line,
                   "farwood-server %s --listen :0 >server.txt 2>&1 & echo $! >server.pid", save);
    assert_int_equal(shell(line), 0);
    const double deadline = clock_ms() + PATIENCE_MS;
    for (; shell("grep -so '127.0.0.1:[0-9]*' server.txt") != 0; sleep_ms(20))
        assert_true(clock_ms() < deadline);
    (void)snprintf(line, sizeof line, "--connect %.*s --size 96x64 --look 0,-35",
                   (int)strcspn(output, "\n"), output);
    open_viewer(line);
}

static inline int close_viewer_and_server(void **state)
{
    const int failed = close_viewer(state);
    return shell("kill -9 $(cat server.pid)") || failed;
}

static inline void tap(SDL_Scancode key)
{
    SDL_PushEvent(&(SDL_Event){.key = {SDL_KEYDOWN, .keysym.scancode = key}});
    step();
}

static inline SDL_Joystick *plug_in(void)
{
    const int index = SDL_JoystickAttachVirtual(
        SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX, SDL_CONTROLLER_BUTTON_MAX, 0);
    SDL_Joystick *pad = SDL_JoystickOpen(index);
    assert_non_null(pad);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, INT16_MIN);
    step();
    return pad;
}

static inline int set_up(void **state)
{
    return enter_folder(state) || setenv("SDL_VIDEODRIVER", "offscreen", 1) ||
           setenv("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1", 1) ||
           setenv("XDG_CONFIG_HOME", folder, 1) || setenv("XDG_DATA_HOME", folder, 1) ||
           setenv("XDG_CACHE_HOME", folder, 1);
}

#define VIEWER_TEST(name) cmocka_unit_test_teardown(name, close_viewer)

#endif
