/* `info`: what a world is. */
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
