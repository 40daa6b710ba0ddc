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
    uint64_t fingerprint;
    if (!create_save(&args->settings, path, source, &fingerprint, error))
        return STATUS_FAILED;
    cJSON_AddStringToObject(report, "file", path);
    cJSON_AddNumberToObject(report, "format_version", FW_SAVE_FORMAT);
    report_id(report, "fingerprint", fingerprint);
    return STATUS_DONE;
}
