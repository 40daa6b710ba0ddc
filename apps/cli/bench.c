#include "commands.h"

#include "bench.h"

#include <string.h>

static bool run_all(const arguments *args, const bench_options *options, cJSON *report,
                    fw_error *error)
{
    cJSON *scenes = cJSON_AddObjectToObject(report, "scenes");
    bool ok = true;
    for (const bench_scene *scene = bench_scenes; ok && scene->name; scene++)
        ok = scene->run ? bench_run(scene, &args->settings, options,
                                    cJSON_AddObjectToObject(scenes, scene->name), error)
                        : bench_run_apart(scene, &args->settings, options, scenes, error);
    if (!args->values[OPTION_JSON]) {
        bench_print_table(scenes);
        cJSON_DeleteItemFromObject(report, "scenes");
    }
    return ok;
}

static status read_options(const arguments *args, bench_options *out, fw_error *error)
{
    *out = (bench_options){.world = args->word_count > 1 ? args->words[1] : NULL,
                           .only_case = args->values[OPTION_CASE],
                           .draw = args->values[OPTION_DRAW] != NULL};
    if ((out->world || out->only_case || out->draw || args->values[OPTION_SIZE]) &&
        (args->word_count == 0 || strcmp(args->words[0], "frame") != 0))
        return MISUSED(error, "only the scene frame takes a WORLD, --case, --draw or --size");
    const status parsed = option_whole(args, OPTION_FRAMES, 1, 100000, &out->frames, error);
    return parsed ? parsed : option_size(args, &out->width, &out->height, error);
}

status command_bench(const arguments *args, cJSON *report, fw_error *error)
{
    bench_options options;
    const status parsed = read_options(args, &options, error);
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
        return run_all(args, &options, report, error) ? STATUS_DONE : STATUS_FAILED;
    for (const bench_scene *scene = bench_scenes; scene->name; scene++)
        if (strcmp(scene->name, args->words[0]) == 0)
            return bench_run(scene, &args->settings, &options, report, error) ? STATUS_DONE
                                                                              : STATUS_FAILED;
    return MISUSED(error, "unknown scene \"%s\"; farwood bench lists them", args->words[0]);
}
