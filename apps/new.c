/* `new`: makes a save. */
#include "commands.h"

#include <string.h>

status command_new(const arguments *args, cJSON *report, fw_error *error)
{
    const char *path = args->word_count ? args->words[0] : "";
    const char *source = args->values[OPTION_FROM] ? args->values[OPTION_FROM] : DEFAULT_WORLD;
    const char *dot = strrchr(path, '.');
    if (!dot || strchr(dot, '/'))
        return MISUSED(error, "new needs the name of a save, such as home.farwood");
    if (is_save(source) && args->values[OPTION_SET])
        return FAILED(error, "%s: a save is copied as it is, so --set does not apply", source);

    loaded w;
    if (!open_world(&args->settings, source, TO_READ, &w, error))
        return STATUS_FAILED;
    const fw_save_desc desc = {.no_threads = true, .view = &w.view};
    const fw_result result = w.save ? fw_save_copy(w.save, path, error)
                                    : fw_save_create(path, w.world, &desc, &w.save, error);
    cJSON_AddStringToObject(report, "file", path);
    cJSON_AddNumberToObject(report, "format_version", FW_SAVE_FORMAT);
    report_id(report, "fingerprint", fw_world_fingerprint(w.world));
    return close_world(&w, result == FW_OK) ? STATUS_DONE : STATUS_FAILED;
}
