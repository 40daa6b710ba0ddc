/* The operator's commands on names and keys, whether or not a server runs on the save. */
#ifndef ROSTER_COMMANDS_H
#define ROSTER_COMMANDS_H

#include "common/arguments.h"

#include <cJSON.h>

#define ROSTER_OPTIONS                                                                             \
    (TAKES(LIST) | TAKES(FREE_NAME) | TAKES(CLEAR_VALUES) | TAKES(BAN) | TAKES(UNBAN))

bool has_roster_command(const arguments *args);

/* Hands the command to the server that runs on the save, or else carries it out on the file. */
status run_roster_command(const arguments *args, cJSON *report, fw_error *error);

/* The control_handler of a running server, for its hosted_world. The caller deletes the reply. */
cJSON *answer_roster_command(void *hosted, const cJSON *request);

#endif
