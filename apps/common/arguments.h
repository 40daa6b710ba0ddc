/* The command line, sorted into options and words. */
#ifndef ARGUMENTS_H
#define ARGUMENTS_H

#include "common/errors.h"
#include "common/settings.h"

typedef enum status { STATUS_DONE = 0, STATUS_FAILED = 1, STATUS_USAGE = 2 } status;

#define FAILED(error, ...) (explain(error, __VA_ARGS__), STATUS_FAILED)
#define MISUSED(error, ...) (explain(error, __VA_ARGS__), STATUS_USAGE)

/* The first four belong to every command. */
typedef enum option {
    OPTION_SET,
    OPTION_THREADS,
    OPTION_JSON,
    OPTION_HELP,
    OPTION_AS,
    OPTION_OUTPUT,
    OPTION_AT,
    OPTION_LOOK,
    OPTION_FOV,
    OPTION_HOUR,
    OPTION_SIZE,
    OPTION_NO_CULL,
    OPTION_DEBUG,
    OPTION_REGION,
    OPTION_COUNT,
    OPTION_PLANTS,
    OPTION_LIQUIDS,
    OPTION_FRAMES,
    OPTION_DUMP,
    OPTION_CASE,
    OPTION_DRAW,
    OPTION_FROM,
    OPTION_WALK,
    OPTION_FRESH,
    OPTION_NO_SAVE,
    OPTION_TRACE,
    OPTION_CONNECT,
    OPTION_NAME,
    OPTION_PASSWORD_FILE,
    OPTION_BOTS,
    OPTION_SECONDS,
    OPTION_LISTEN,
    OPTION_OPEN,
    OPTION_MAX_PLAYERS,
    OPTION_REACH,
    OPTION_EDIT_RATE,
    OPTION_NO_FLOW,
    OPTION_DAY_SECONDS,
    OPTION_KEY_FILE,
    OPTION_LIST,
    OPTION_FREE_NAME,
    OPTION_CLEAR_VALUES,
    OPTION_BAN,
    OPTION_UNBAN,
    OPTIONS
} option;

#define TAKES(name) (UINT64_C(1) << OPTION_##name)

typedef struct arguments {
    const char *values[OPTIONS]; /* NULL if not given, and "" for a switch that is */
    const char **words, **overrides;
    uint32_t word_count;
    settings settings;
    char cache_folder[4096];
} arguments;

/* `allowed` is a mask of TAKES(). Free the result even if this fails. */
status arguments_parse(arguments *args, int count, char **texts, uint64_t allowed, fw_error *error);
void arguments_free(arguments *args);

/* Reads exactly `count` numbers between commas. `what` and `form` go into the message. */
status parse_numbers(const char *text, const char *what, const char *form, double *out, int count,
                     fw_error *error);

/* These leave their outputs alone if the option was not given. */
status option_whole(const arguments *args, option which, uint32_t min, uint32_t max, uint32_t *out,
                    fw_error *error);
status option_size(const arguments *args, uint32_t *width, uint32_t *height, fw_error *error);
status option_region(const arguments *args, fw_region *region, fw_error *error);

/* -o must name a PNG. A name with no extension, such as a device's, will do. */
status option_png(const arguments *args, fw_error *error);

#define DEFAULT_WORLD "highlands"

/* The first word, or the default world. */
const char *world_name(const arguments *args);

#endif
