/* `check`: verifies a save. */
#include "commands.h"

enum { MOST_LISTED = 1000 };

typedef struct listing {
    cJSON *problems;
    int count;
} listing;

static void list_problem(void *user, const char *message)
{
    listing *list = user;
    if (list->count++ < MOST_LISTED)
        cJSON_AddItemToArray(list->problems, cJSON_CreateString(message));
}

status command_check(const arguments *args, cJSON *report, fw_error *error)
{
    if (args->word_count == 0)
        return MISUSED(error, "check needs a save");
    listing list = {cJSON_CreateArray(), 0};
    const fw_save_desc desc = {.logger = {list_problem, &list}, .no_simd = args->settings.no_simd};
    fw_save_report found;
    const fw_result result = fw_save_check(args->words[0], &desc, &found, error);
    if (result != FW_OK)
        list_problem(&list, error->message);

    cJSON_AddBoolToObject(report, "ok", list.count == 0);
    cJSON_AddItemToObject(report, "format_version",
                          found.format ? cJSON_CreateNumber(found.format) : cJSON_CreateNull());
    cJSON_AddNumberToObject(report, "records", (double)found.records);
    cJSON_AddItemToObject(report, "problems", list.problems);
    if (list.count == 0)
        return STATUS_DONE;

    /* Damage is a finding, so it is reported in full though the command fails. */
    if (result == FW_OK || found.format)
        (void)report_print(report, args->values[OPTION_JSON], error);
    const char *first = list.problems->child->valuestring;
    return list.count == 1 ? FAILED(error, "%s", first)
                           : FAILED(error, "%s (and %d more problems)", first, list.count - 1);
}
