#include "common/arguments.h"

#include "common/files.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const struct {
    const char *name, *alias;
    bool has_value;
} options[OPTIONS] = {
    [OPTION_SET] = {"--set", NULL, true},
    [OPTION_THREADS] = {"--threads", NULL, true},
    [OPTION_JSON] = {"--json", NULL, false},
    [OPTION_HELP] = {"--help", "-h", false},
    [OPTION_OUTPUT] = {"--output", "-o", true},
    [OPTION_AT] = {"--at", NULL, true},
    [OPTION_LOOK] = {"--look", NULL, true},
    [OPTION_FOV] = {"--fov", NULL, true},
    [OPTION_HOUR] = {"--hour", NULL, true},
    [OPTION_SIZE] = {"--size", NULL, true},
    [OPTION_NO_CULL] = {"--no-cull", NULL, false},
    [OPTION_DEBUG] = {"--debug", NULL, true},
    [OPTION_REGION] = {"--region", NULL, true},
    [OPTION_COUNT] = {"--count", NULL, false},
    [OPTION_PLANTS] = {"--plants", NULL, false},
    [OPTION_LIQUIDS] = {"--liquids", NULL, false},
    [OPTION_FRAMES] = {"--frames", NULL, true},
    [OPTION_DUMP] = {"--dump", NULL, true},
    [OPTION_CASE] = {"--case", NULL, true},
    [OPTION_DRAW] = {"--draw", NULL, false},
    [OPTION_AS] = {"--as", NULL, true},
    [OPTION_FROM] = {"--from", NULL, true},
    [OPTION_WALK] = {"--walk", NULL, false},
    [OPTION_FRESH] = {"--fresh", NULL, false},
    [OPTION_NO_SAVE] = {"--no-save", NULL, false},
    [OPTION_TRACE] = {"--trace", NULL, true},
    [OPTION_CONNECT] = {"--connect", NULL, true},
    [OPTION_NAME] = {"--name", NULL, true},
    [OPTION_PASSWORD_FILE] = {"--password-file", NULL, true},
    [OPTION_BOTS] = {"--count", NULL, true},
    [OPTION_SECONDS] = {"--seconds", NULL, true},
    [OPTION_LISTEN] = {"--listen", NULL, true},
    [OPTION_OPEN] = {"--open", NULL, false},
    [OPTION_MAX_PLAYERS] = {"--max-players", NULL, true},
    [OPTION_REACH] = {"--reach", NULL, true},
    [OPTION_EDIT_RATE] = {"--edit-rate", NULL, true},
    [OPTION_NO_FLOW] = {"--no-flow", NULL, false},
    [OPTION_DAY_SECONDS] = {"--day-seconds", NULL, true},
    [OPTION_KEY_FILE] = {"--key-file", NULL, true},
    [OPTION_LIST] = {"--list", NULL, false},
    [OPTION_FREE_NAME] = {"--free-name", NULL, true},
    [OPTION_CLEAR_VALUES] = {"--clear-values", NULL, true},
    [OPTION_BAN] = {"--ban", NULL, true},
    [OPTION_UNBAN] = {"--unban", NULL, true},
};

static bool names(const char *name, const char *text, size_t length)
{
    return name && strlen(name) == length && strncmp(name, text, length) == 0;
}

/* Coordinates are often negative, so "-5" is a word. */
static bool is_option(const char *text)
{
    char *end;
    (void)strtod(text, &end);
    return text[0] == '-' && text[1] && end == text;
}

static status take_option(arguments *args, int count, char **texts, int *at, uint64_t allowed,
                          fw_error *error)
{
    const char *text = texts[*at];
    const size_t length = strcspn(text, "=");
    unsigned which = 0;
    while (which < OPTIONS && ((which > OPTION_HELP && !(allowed >> which & 1)) ||
                               (!names(options[which].name, text, length) &&
                                !names(options[which].alias, text, length))))
        which++;
    if (which == OPTIONS)
        return MISUSED(error, "unknown option %.*s", (int)length, text);

    const char *value = text[length] ? text + length + 1 : NULL;
    if (value && !options[which].has_value)
        return MISUSED(error, "%s takes no value", options[which].name);
    if (!value && options[which].has_value) {
        if (++*at == count)
            return MISUSED(error, "%s needs a value", text);
        value = texts[*at];
    }
    args->values[which] = value ? value : "";
    if (which == OPTION_SET) {
        if (!strchr(args->values[which], '='))
            return MISUSED(error, "--set needs SECTION.KEY=VALUE, not \"%s\"", value);
        args->overrides[args->settings.load.override_count++] = value;
    }
    return STATUS_DONE;
}

/* Sets `*on` if the variable has its one known value. */
static status read_switch(const char *variable, const char *known, bool *on, fw_error *error)
{
    const char *value = getenv(variable);
    *on = value && strcmp(value, known) == 0;
    if (value && *value && !*on)
        return FAILED(error, "%s is \"%s\", but must be \"%s\" or unset", variable, value, known);
    return STATUS_DONE;
}

static void warn(void *user, const char *message)
{
    (void)user;
    (void)fprintf(stderr, "farwood: note: %s\n", message);
}

status arguments_parse(arguments *args, int count, char **texts, uint64_t allowed, fw_error *error)
{
    *args = (arguments){.words = calloc((size_t)count + 1, sizeof *args->words),
                        .overrides = calloc((size_t)count + 1, sizeof *args->overrides)};
    if (!args->words || !args->overrides)
        return FAILED(error, "out of memory for the command line");
    settings *s = &args->settings;
    s->load = (fw_load_desc){.overrides = args->overrides, .logger.warn = warn};
    if (user_folder("XDG_CACHE_HOME", ".cache", args->cache_folder, sizeof args->cache_folder))
        s->load.cache_folder = args->cache_folder;

    status result = STATUS_DONE;
    bool only_words = false;
    for (int at = 0; at < count && !result; at++) {
        if (only_words || !is_option(texts[at]))
            args->words[args->word_count++] = texts[at];
        else if (strcmp(texts[at], "--") == 0)
            only_words = true;
        else
            result = take_option(args, count, texts, &at, allowed, error);
    }
    if (!result)
        result =
            option_whole(args, OPTION_THREADS, 0, FW_MAX_THREADS, &s->workers.thread_count, error);
    s->workers.no_threads = args->values[OPTION_THREADS] && s->workers.thread_count == 0;
    if (!result)
        result = read_switch("FARWOOD_SIMD", "scalar", &s->no_simd, error);
    return result ? result : read_switch("FARWOOD_GL", "3.3", &s->baseline_gl, error);
}

void arguments_free(arguments *args)
{
    free(args->words);
    free(args->overrides);
}

status parse_numbers(const char *text, const char *what, const char *form, double *out, int count,
                     fw_error *error)
{
    const char *at = text;
    for (int i = 0; i < count; i++) {
        char *end;
        out[i] = strtod(at, &end);
        const bool read = end != at;
        while (isspace((unsigned char)*end))
            end++;
        if (!read || *end != (i + 1 < count ? ',' : '\0'))
            return MISUSED(error, "%s needs %s, not \"%s\"", what, form, text);
        if (!isfinite(out[i]))
            return FAILED(error, "%s is \"%s\", but must be finite", what, text);
        at = end + 1;
    }
    return STATUS_DONE;
}

status option_whole(const arguments *args, option which, uint32_t min, uint32_t max, uint32_t *out,
                    fw_error *error)
{
    const char *text = args->values[which], *name = options[which].name;
    double value;
    if (!text)
        return STATUS_DONE;
    const status result = parse_numbers(text, name, "a whole number", &value, 1, error);
    if (result)
        return result;
    if (value != floor(value))
        return MISUSED(error, "%s needs a whole number, not \"%s\"", name, text);
    if (value < min || value > max)
        return FAILED(error, "%s is %s, but must be from %u to %u", name, text, min, max);
    *out = (uint32_t)value;
    return STATUS_DONE;
}

status option_size(const arguments *args, uint32_t *width, uint32_t *height, fw_error *error)
{
    const char *text = args->values[OPTION_SIZE];
    if (!text)
        return STATUS_DONE;
    char *cross, *end = NULL;
    const long long w = strtoll(text, &cross, 10);
    const long long h = cross != text && tolower(*cross) == 'x' ? strtoll(cross + 1, &end, 10) : 0;
    if (!end || end == cross + 1 || *end)
        return MISUSED(error, "--size needs WIDTHxHEIGHT, not \"%s\"", text);
    if (w < 1 || h < 1 || w > FW_MAX_IMAGE_SIDE || h > FW_MAX_IMAGE_SIDE)
        return FAILED(error, "--size is %s, but an image must be from 1 to %d pixels a side", text,
                      FW_MAX_IMAGE_SIDE);
    *width = (uint32_t)w;
    *height = (uint32_t)h;
    return STATUS_DONE;
}

status option_region(const arguments *args, fw_region *region, fw_error *error)
{
    const char *given = args->values[OPTION_REGION];
    if (!given)
        return STATUS_DONE;
    double r[4] = {0};
    const status result = parse_numbers(given, "--region", "X0,Z0,X1,Z1", r, 4, error);
    if (result)
        return result;
    *region = (fw_region){fmin(r[0], r[2]), fmin(r[1], r[3]), fmax(r[0], r[2]), fmax(r[1], r[3])};
    return r[0] == r[2] || r[1] == r[3] ? FAILED(error, "--region %s is empty", given)
                                        : STATUS_DONE;
}

status option_png(const arguments *args, fw_error *error)
{
    const char *path = args->values[OPTION_OUTPUT], *dot = path ? strrchr(path, '.') : NULL;
    if (path && *path && (!dot || strchr(dot, '/') || strcasecmp(dot, ".png") == 0))
        return STATUS_DONE;
    return MISUSED(error, "it writes a PNG, and needs -o FILE.png");
}

const char *world_name(const arguments *args)
{
    return args->word_count ? args->words[0] : DEFAULT_WORLD;
}
