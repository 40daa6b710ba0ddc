/* Each command fills in `report`, or `error` if it returns another status than STATUS_DONE. */
#ifndef COMMANDS_H
#define COMMANDS_H

#include "common/arguments.h"
#include "common/report.h"

status command_view(const arguments *args, cJSON *report, fw_error *error);
status command_shot(const arguments *args, cJSON *report, fw_error *error);
status command_map(const arguments *args, cJSON *report, fw_error *error);
status command_info(const arguments *args, cJSON *report, fw_error *error);
status command_query(const arguments *args, cJSON *report, fw_error *error);
status command_inspect(const arguments *args, cJSON *report, fw_error *error);
status command_new(const arguments *args, cJSON *report, fw_error *error);
status command_edit(const arguments *args, cJSON *report, fw_error *error);
status command_check(const arguments *args, cJSON *report, fw_error *error);
status command_repair(const arguments *args, cJSON *report, fw_error *error);
status command_export(const arguments *args, cJSON *report, fw_error *error);
status command_bots(const arguments *args, cJSON *report, fw_error *error);
status command_bench(const arguments *args, cJSON *report, fw_error *error);

#endif
