/* How both programs start and end. */
#ifndef COMMON_PROGRAM_H
#define COMMON_PROGRAM_H

#include "common/arguments.h"
#include "common/report.h"

typedef struct command {
    /* Fills in `report`, or `error` if it returns another status than STATUS_DONE. */
    status (*run)(const arguments *args, cJSON *report, fw_error *error);
    void (*help)(const void *user);
    const void *user;
    const char *program, *name; /* the name may be empty */
    uint64_t options;           /* a mask of TAKES() */
    uint32_t most_words;
} command;

/* Parses the arguments, runs it, and prints the result or the error. */
status command_run(const command *c, int count, char **texts);

#endif
