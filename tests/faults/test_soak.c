/*
 * Flies, teleports, edits and changes settings, lap after lap. Memory must level off.
 * SOAK_MINUTES in the environment makes it run that long, at 30 frames a second at most.
 */
#include "support/test.h"

#include "support/hooks.h"
#include "support/survey.h"
#include "support/worlds.h"

#include "base/maths.h"

#include <farwood/edit.h>

#ifdef WITH_GL
#include "render/headless.h"
#include "render/pipeline.h"
#endif

#include <stdio.h>
#include <time.h>

enum { MOST_LAPS = 4096 };

typedef struct soak {
    heap memory;
    fw_world *worlds[2];
    uint64_t dice;
    int leg_frames;
    bool is_long;
#ifdef WITH_GL
    pipeline pipeline; /* only in a long run */
#endif
} soak;

static void show(soak *s, fw_view *view, const fw_view_desc *desc, const fw_camera *camera)
{
#ifdef WITH_GL
    if (s->is_long) {
        s->pipeline.view = view;
        s->pipeline.quality = desc->quality;
        s->pipeline.draw.sun = fw_sun_at(camera->position.x / 1000, 42);
        assert_true(pipeline_update(&s->pipeline, camera, 1.0 / 30, NULL) &&
                    pipeline_draw(&s->pipeline, camera, NULL));
        glFinish();
        s->pipeline.view = NULL;
        return;
    }
#endif
    (void)s, (void)desc;
    const fw_changes *changes;
    const fw_frame *frame;
    assert_ok(fw_view_update(view, camera, 1.0 / 30, &changes, NULL));
    assert_ok(fw_view_cull(view, camera, NULL, &frame, NULL));
}

/* Edits stay near the origin, so that they level off too. Returns the most memory that it saw. */
static double run_leg(soak *s, int leg)
{
    fw_world *world = s->worlds[leg & 1];
    const fw_view_desc desc = {
        .distance = leg & 2 ? 6000 : 500,
        .quality = s->is_long && leg % 3 == 2 ? FW_QUALITY_MEDIUM : FW_QUALITY_LOW,
        .memory_mb = leg % 3 ? 24 : 8,
        .no_ambient_occlusion = leg == 3,
        .workers = {.thread_count = 1 + (uint32_t)leg % 3, .no_threads = leg == 4}};
    fw_view *view;
    assert_ok(fw_view_create(world, &desc, &view, NULL));
    double x = 0, z = 0, most = 0;
    for (int frame = 0; frame < s->leg_frames; frame++) {
        if (frame == s->leg_frames / 2) {
            x = random_between(&s->dice, -1e6, 1e6);
            z = random_between(&s->dice, -1e6, 1e6);
        }
        x += 3;
        fw_camera camera =
            camera_at(x, fmax(fw_world_height(world, x, z), 0) + 12, z, 7 * frame, -15);
        camera.width = 160;
        camera.height = 90;
        const fw_edit edit = random_edit(world, &s->dice, 20);
        assert_ok(fw_world_edit(world, &edit, 1, NULL));
        if (frame % 3 == 0 || edit.kind == FW_EDIT_PLANT)
            assert_ok(fw_world_undo(world, NULL));
        show(s, view, &desc, &camera);
        most = fmax(most, (double)s->memory.bytes);
        nanosleep(&(struct timespec){.tv_nsec = s->is_long ? 30000000 : 1000000}, NULL);
    }
    fw_view_destroy(view);
    return most;
}

static double resident_bytes(void)
{
    char text[128] = "";
    FILE *file = fopen("/proc/self/status", "r");
    if (!file)
        return 0;
    bool found = false;
    while (!found && fgets(text, sizeof text, file))
        found = strncmp(text, "VmRSS:", 6) == 0;
    assert_int_equal(fclose(file), 0);
    return found ? 1024 * strtod(text + 6, NULL) : 0;
}

static double most_of(const double *values, int from, int to)
{
    double most = 0;
    for (int i = from; i < to; i++)
        most = fmax(most, values[i]);
    return most;
}

THREADED_TEST(memory_levels_off_while_flying_teleporting_editing_and_changing_settings)
{
    static double idle[MOST_LAPS], resident[MOST_LAPS];
    const char *minutes = getenv("SOAK_MINUTES");
    soak s = {.dice = 1, .is_long = minutes, .leg_frames = minutes ? 150 : RACE_CHECKING ? 6 : 24};
    const time_t end = time(NULL) + (minutes ? (time_t)(60 * strtod(minutes, NULL)) : 0);
    for (int i = 0; i < 2; i++) {
        fw_world_desc desc = i ? rugged_blocks() : wooded_mountains();
        desc.allocator = heap_allocator(&s.memory);
        desc.undo_mb = 1;
        s.worlds[i] = make_world(desc);
    }
#ifdef WITH_GL
    headless context = {0};
    assert_true(!s.is_long || (headless_open(&context, &(fw_error){""}) &&
                               fw_gl_create(NULL, &s.pipeline.gl, NULL) == FW_OK));
#endif
    int laps = 0;
    for (; laps < (RACE_CHECKING ? 1 : 4) || (time(NULL) < end && laps < MOST_LAPS); laps++) {
        double most = 0;
        for (int leg = 0; leg < 6; leg++)
            most = fmax(most, run_leg(&s, leg));
        idle[laps] = (double)s.memory.bytes;
        resident[laps] = resident_bytes();
        assert_true(most < 45e6);
        if (s.is_long)
            print_message(
                "lap %d: %.1f MB at most, %.1f MB between views, %.0f MB in the process\n",
                laps + 1, most / 1e6, idle[laps] / 1e6, resident[laps] / 1e6);
    }
    if (laps > 1)
        assert_true(most_of(idle, laps / 2, laps) < most_of(idle, 0, laps / 2) + 1.5e6);
    if (s.is_long)
        assert_true(most_of(resident, laps / 2, laps) < 1.1 * most_of(resident, 0, laps / 2));
#ifdef WITH_GL
    if (s.is_long) {
        pipeline_close(&s.pipeline);
        headless_close(&context);
    }
#endif
    fw_world_destroy(s.worlds[0]);
    fw_world_destroy(s.worlds[1]);
    assert_int_equal(s.memory.blocks, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memory_levels_off_while_flying_teleporting_editing_and_changing_settings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
