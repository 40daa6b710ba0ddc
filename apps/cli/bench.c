#include "commands.h"

#include "bench.h"

#include <string.h>

static bool run_all(const arguments *args, uint32_t frames, cJSON *report, fw_error *error)
{
    cJSON *scenes = cJSON_AddObjectToObject(report, "scenes");
    bool ok = true;
    for (const bench_scene *scene = bench_scenes; ok && scene->name; scene++)
        ok = bench_run(scene, &args->settings, frames, cJSON_AddObjectToObject(scenes, scene->name),
                       error);
    if (!args->values[OPTION_JSON]) {
        bench_print_table(scenes);
        cJSON_DeleteItemFromObject(report, "scenes");
    }
    return ok;
}

status command_bench(const arguments *args, cJSON *report, fw_error *error)
{
    uint32_t frames = 0;
    const status parsed = option_whole(args, OPTION_FRAMES, 1, 100000, &frames, error);
    if (parsed)
        return parsed;

    const char *dump = args->values[OPTION_DUMP];
    if (dump && (!*dump || args->word_count == 0 || strcmp(args->words[0], "mesh") != 0))
        return MISUSED(error, "--dump needs a folder, and the scene mesh");
    if (dump && !bench_mesh_dump(dump, error))
        return STATUS_FAILED;

    if (args->word_count == 0) {
        cJSON *list = cJSON_AddObjectToObject(report, "scenes");
        for (const bench_scene *scene = bench_scenes; scene->name; scene++)
            cJSON_AddStringToObject(list, scene->name, scene->summary);
        return STATUS_DONE;
    }
    if (strcmp(args->words[0], "all") == 0)
        return run_all(args, frames, report, error) ? STATUS_DONE : STATUS_FAILED;
    for (const bench_scene *scene = bench_scenes; scene->name; scene++)
        if (strcmp(scene->name, args->words[0]) == 0)
            return bench_run(scene, &args->settings, frames, report, error) ? STATUS_DONE
                                                                            : STATUS_FAILED;
    return MISUSED(error, "unknown scene \"%s\"; farwood bench lists them", args->words[0]);
}
