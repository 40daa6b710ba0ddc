/* `info`: what a world is. */
#include "commands.h"

#include <inttypes.h>
#include <stdio.h>

static cJSON *describe_georeference(const fw_georeference *g)
{
    if (!g->placed)
        return cJSON_CreateNull();
    cJSON *item = cJSON_CreateObject();
    if (g->located) {
        cJSON_AddNumberToObject(item, "latitude", g->latitude);
        cJSON_AddNumberToObject(item, "longitude", g->longitude);
    }
    cJSON_AddItemToObject(item, "system",
                          *g->system ? cJSON_CreateString(g->system) : cJSON_CreateNull());
    report_numbers(item, "origin", g->origin, 2);
    report_numbers(item, "east", g->east, 2);
    report_numbers(item, "south", g->south, 2);
    return item;
}

status command_info(const arguments *args, cJSON *report, fw_error *error)
{
    loaded_world w;
    if (!open_world(&args->settings, world_name(args), TO_READ, &w, error))
        return STATUS_FAILED;
    const fw_world_desc *desc = fw_world_description(w.world);

    char seed[24]; /* as text, since a JSON number would round it */
    (void)snprintf(seed, sizeof seed, "%" PRIu64, desc->seed);
    cJSON_AddStringToObject(report, "ground",
                            desc->ground == FW_GROUND_BLOCKS ? "blocks" : "smooth");
    cJSON_AddRawToObject(report, "seed", seed);
    cJSON_AddNumberToObject(report, "generator_version", desc->generator);
    report_id(report, "fingerprint", fw_world_fingerprint(w.world));

    const fw_spawn spawn = fw_world_spawn(w.world);
    report_vector(report, "spawn", spawn.position);
    report_numbers(report, "spawn_look", (double[]){spawn.yaw, spawn.pitch}, 2);
    fw_region bounds;
    if (fw_world_bounds(w.world, &bounds))
        report_numbers(report, "bounds", (double[]){bounds.x0, bounds.z0, bounds.x1, bounds.z1}, 4);
    else
        cJSON_AddNullToObject(report, "bounds");
    cJSON_AddItemToObject(report, "sea_level",
                          desc->sea_level.enabled ? cJSON_CreateNumber(desc->sea_level.height)
                                                  : cJSON_CreateNull());
    cJSON_AddItemToObject(report, "georeference", describe_georeference(&desc->georeference));
    close_world(&w, true);
    return STATUS_DONE;
}
