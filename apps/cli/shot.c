#include "commands.h"

#include "common/clock.h"
#include "render/headless.h"
#include "render/pipeline.h"
#include "render/pose.h"
#include "render/tracer.h"

#include <math.h>
#include <string.h>

static bool shoot(pipeline *s, const fw_camera *camera, const char *path, cJSON *report,
                  fw_error *error)
{
    const double start = clock_ms();
    if (!pipeline_load(s, camera, error))
        return false;
    const double load_ms = clock_ms() - start;
    if (!pipeline_draw(s, camera, error))
        return false;

    const bool saved = canvas_save(&s->canvas, path, error);

    const fw_view_stats view = fw_view_statistics(s->view);
    cJSON_AddStringToObject(report, "file", path);
    cJSON_AddNumberToObject(report, "draws", fw_gl_statistics(s->gl).draws);
    cJSON_AddNumberToObject(report, "triangles", (double)fw_gl_statistics(s->gl).triangles);
    const fw_tree_counts trees = fw_view_count_trees(s->view);
    cJSON_AddNumberToObject(report, "trees_3d", (double)trees.meshes);
    cJSON_AddNumberToObject(report, "trees_billboard", (double)trees.billboards);
    cJSON_AddNumberToObject(report, "trees_canopy", (double)trees.canopy);
    cJSON_AddNumberToObject(report, "load_ms", round(load_ms));
    cJSON_AddNumberToObject(report, "resident_bytes", (double)view.resident_bytes);
    cJSON_AddNumberToObject(report, "detail", view.detail);
    return saved;
}

status command_shot(const arguments *args, cJSON *report, fw_error *error)
{
    const char *debug = args->values[OPTION_DEBUG];
    if (debug && strcmp(debug, "holes") != 0)
        return MISUSED(error, "--debug knows only \"holes\", not \"%s\"", debug);
    pose start;
    status parsed = option_png(args, error);
    if (!parsed)
        parsed = pose_parse(args, &start, error);
    if (parsed)
        return parsed;

    loaded_world w;
    if (!open_world(&args->settings, world_name(args), TO_READ, &w, error))
        return STATUS_FAILED;
    pose_settle(&start, w.world, &w.view);

    headless context = {0};
    pipeline s = {0};
    tracer zones;
    if (args->values[OPTION_TRACE])
        w.view.profiler = tracer_profiler(&zones);
    bool ok = tracer_open(&zones, args->values[OPTION_TRACE], error) &&
              headless_open(&context, error) &&
              pipeline_open(&s, w.world, w.view, args->settings.baseline_gl, error);
    s.draw.sun = fw_sun_at(start.hour, USUAL_LATITUDE);
    if (debug)
        pipeline_show_holes(&s);
    s.cull.no_culling = args->values[OPTION_NO_CULL];
    ok = ok && shoot(&s, &start.camera, args->values[OPTION_OUTPUT], report, error);
    pipeline_close(&s);
    headless_close(&context);
    ok &= tracer_close(&zones, ok ? error : &(fw_error){""});
    close_world(&w, ok);
    return ok ? STATUS_DONE : STATUS_FAILED;
}
