#include "commands.h"

#include "common/clock.h"
#include "cube_baselines.h"
#include "viewer/viewer.h"

#include <stdlib.h>

static void report_session(const viewer *v, cJSON *report)
{
    const play *p = &v->play;
    const pose *last = &p->controls.pose;
    cJSON_AddNumberToObject(report, "frames", (double)v->profile.frames);
    cJSON_AddNumberToObject(report, "edits", p->edits);
    report_vector(report, "position", last->camera.position);
    report_numbers(report, "look", (double[]){last->yaw, last->pitch}, 2);
    report_numbers(report, "size", (double[]){last->camera.width, last->camera.height}, 2);
    cJSON_AddNumberToObject(report, "jobs", fw_view_statistics(v->scene.pipeline.view).jobs);
    cJSON_AddNumberToObject(report, "detail", v->scene.savings.detail);
    cJSON_AddNumberToObject(report, "resolution", v->scene.savings.resolution);
    cJSON_AddBoolToObject(report, "walking", p->was_walking);
    cJSON_AddNumberToObject(report, "hour", v->scene.hour);
    cJSON_AddNumberToObject(report, "players_seen", p->connection.most_others);
    cJSON_AddItemToObject(report, "save",
                          *p->autosave.path ? cJSON_CreateString(p->autosave.path)
                                            : cJSON_CreateNull());
}

static bool run(viewer *v, const arguments *args, const pose *start, cJSON *report, fw_error *error)
{
    bool ok = viewer_open(v, args, start, &cube_baselines, error);
    for (double last = clock_ms(); ok && !viewer_is_over(v);) {
        const double now = clock_ms();
        ok = viewer_frame(v, (now - last) / 1000, error);
        last = now;
    }
    ok = viewer_finish(v, ok, error); /* this may create the save that is reported */
    if (ok && args->values[OPTION_JSON])
        report_session(v, report);
    return viewer_close(v, ok, error);
}

status command_view(const arguments *args, cJSON *report, fw_error *error)
{
    const char *address = args->values[OPTION_CONNECT];
    if (address && (args->word_count || args->values[OPTION_AT] || args->values[OPTION_NO_SAVE]))
        return MISUSED(
            error,
            "with --connect the server chooses the world and the place, and keeps the edits");
    if (address && args->values[OPTION_NO_FLOW])
        return MISUSED(error, "with --connect the server chooses whether liquids flow");
    if (args->values[OPTION_FRESH] && (address || is_save(world_name(args))))
        return MISUSED(error, "--fresh goes with a preset, a world file or a heightmap");
    if (!address && (args->values[OPTION_NAME] || args->values[OPTION_PASSWORD_FILE]))
        return MISUSED(error, "--name and --password-file go with --connect");
    pose start;
    const status parsed = pose_parse(args, &start, error);
    if (parsed)
        return parsed;
    viewer *v = calloc(1, sizeof *v);
    const bool ok =
        v ? run(v, args, &start, report, error) : REFUSE(error, "out of memory for the viewer");
    free(v);
    return ok ? STATUS_DONE : STATUS_FAILED;
}
