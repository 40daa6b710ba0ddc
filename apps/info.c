/* The commands that describe: `info` a world, and `inspect` a file. */
#include "commands.h"

#include <inttypes.h>
#include <stdio.h>

status command_info(const arguments *args, cJSON *report, fw_error *error)
{
    fw_world *world;
    fw_view_desc view;
    if (!open_world(&args->settings, world_name(args), &world, &view, error))
        return STATUS_FAILED;
    const fw_world_desc *desc = fw_world_description(world);

    char seed[24], fingerprint[24]; /* a double would round both */
    (void)snprintf(seed, sizeof seed, "%" PRIu64, desc->seed);
    (void)snprintf(fingerprint, sizeof fingerprint, "%016" PRIx64, fw_world_fingerprint(world));
    cJSON_AddStringToObject(report, "ground",
                            desc->ground == FW_GROUND_BLOCKS ? "blocks" : "smooth");
    cJSON_AddRawToObject(report, "seed", seed);
    cJSON_AddNumberToObject(report, "generator_version", desc->generator);
    cJSON_AddStringToObject(report, "fingerprint", fingerprint);

    const fw_spawn spawn = fw_world_spawn(world);
    report_vector(report, "spawn", spawn.position);
    report_numbers(report, "spawn_look", (double[]){spawn.yaw, spawn.pitch}, 2);
    fw_region bounds;
    if (fw_world_bounds(world, &bounds))
        report_numbers(report, "bounds", (double[]){bounds.x0, bounds.z0, bounds.x1, bounds.z1}, 4);
    else
        cJSON_AddNullToObject(report, "bounds");
    cJSON_AddItemToObject(report, "sea_level",
                          desc->sea_level.enabled ? cJSON_CreateNumber(desc->sea_level.height)
                                                  : cJSON_CreateNull());
    fw_world_destroy(world);
    return STATUS_DONE;
}

status command_inspect(const arguments *args, cJSON *report, fw_error *error)
{
    if (args->word_count == 0)
        return MISUSED(error, "inspect needs a FILE");
    fw_heightmap_file *file;
    if (fw_heightmap_file_load(args->words[0], &args->settings.load, &file, error) != FW_OK)
        return STATUS_FAILED;
    cJSON_AddStringToObject(report, "kind", "heightmap");
    cJSON_AddStringToObject(report, "format", file->format);
    cJSON_AddNumberToObject(report, "width", file->map.width);
    cJSON_AddNumberToObject(report, "height", file->map.height);
    cJSON_AddNumberToObject(report, "min", file->stored_min);
    cJSON_AddNumberToObject(report, "max", file->stored_max);
    cJSON_AddNumberToObject(report, "voids", (double)file->voids);
    report_numbers(report, "cell_size", (double[]){file->map.cell_x, file->map.cell_z}, 2);
    cJSON_AddNumberToObject(report, "min_height", file->min_height);
    cJSON_AddNumberToObject(report, "max_height", file->max_height);
    cJSON_AddBoolToObject(report, "assumed_cell_size", file->assumed_cell_size);
    cJSON_AddBoolToObject(report, "assumed_height_range", file->assumed_height_range);
    fw_heightmap_file_destroy(file);
    return STATUS_DONE;
}
