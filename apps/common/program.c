#include "common/program.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

/* cJSON drops what it cannot allocate, and half a result is worse than none. */
static void *allocate_or_exit(size_t size)
{
    void *block = malloc(size);
    if (!block) {
        (void)fputs("farwood: out of memory for the result\n", stderr);
        exit(STATUS_FAILED);
    }
    return block;
}

static status run(const command *c, const arguments *args, fw_error *error)
{
    if (args->values[OPTION_HELP]) {
        c->help(c->user);
        return STATUS_DONE;
    }
    if (args->word_count > c->most_words)
        return MISUSED(error, "unexpected argument \"%s\"", args->words[c->most_words]);
    cJSON *report = cJSON_CreateObject();
    status result = c->run(args, report, error);
    if (!result && !report_print(report, args->values[OPTION_JSON], error))
        result = STATUS_FAILED;
    cJSON_Delete(report);
    return result;
}

status command_run(const command *c, int count, char **texts)
{
    (void)signal(SIGXFSZ, SIG_IGN); /* so that a file over its limit gives an error */
    cJSON_InitHooks(&(cJSON_Hooks){allocate_or_exit, free});
    arguments args;
    fw_error error;
    status result = arguments_parse(&args, count, texts, c->options, &error);
    if (!result)
        result = run(c, &args, &error);
    arguments_free(&args);
    if (!result)
        return result;
    (void)fprintf(stderr, "%s: %s", c->program, error.message);
    if (result == STATUS_USAGE)
        (void)fprintf(stderr, " (see %s %s%s--help)", c->program, c->name, *c->name ? " " : "");
    (void)fputc('\n', stderr);
    return result;
}
