/* `repair`: writes a sound save from a damaged one. */
#include "commands.h"

static void list_loss(void *lost, const fw_save_loss *loss)
{
    static const char *const kinds[] = {
        [FW_LOSS_BLOCKS] = "blocks", [FW_LOSS_GROUND] = "ground",   [FW_LOSS_TREES] = "trees",
        [FW_LOSS_VALUE] = "value",   [FW_LOSS_UNKNOWN] = "unknown", [FW_LOSS_BLOCK_DATA] = "data",
        [FW_LOSS_FLOW] = "flow",     [FW_LOSS_LAKES] = "lakes",     [FW_LOSS_PAINT] = "paint"};
    cJSON *item = cJSON_CreateObject();
    cJSON_AddItemToArray(lost, item);
    cJSON_AddStringToObject(item, "kind", kinds[loss->kind]);
    if (loss->key) {
        cJSON_AddStringToObject(item, "key", loss->key);
        cJSON_AddNullToObject(item, "place");
        return;
    }
    const fw_vec3 low = loss->low, high = loss->high;
    report_vector(item, "place", low);
    report_vector(item, "size", (fw_vec3){high.x - low.x, high.y - low.y, high.z - low.z});
}

status command_repair(const arguments *args, cJSON *report, fw_error *error)
{
    const char *output = args->values[OPTION_OUTPUT], *source = args->values[OPTION_FROM];
    if (args->word_count == 0 || !output || !*output)
        return MISUSED(error, "repair needs a save, and -o NEW for the one that it writes");
    if (!source && args->settings.load.override_count > 0)
        return MISUSED(error, "--set goes with --from");
    loaded_world w = {0};
    if (source && !open_world(&args->settings, source, TO_READ, &w, error))
        return STATUS_FAILED;
    cJSON *lost = cJSON_CreateArray();
    const fw_repair_desc desc = {w.world, &w.view, list_loss, lost,
                                 .logger = args->settings.load.logger};
    fw_save_report found;
    const bool ok = fw_save_repair(args->words[0], output, &desc, &found, error) == FW_OK;
    cJSON_AddStringToObject(report, "file", output);
    cJSON_AddNumberToObject(report, "records", (double)found.records);
    cJSON_AddItemToObject(report, "lost", lost);
    return close_world(&w, ok) ? STATUS_DONE : STATUS_FAILED;
}
