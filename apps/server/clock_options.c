#include "server/clock_options.h"

#define FIRST_HOUR 8

status clock_options_read(const arguments *args, clock_options *out, fw_error *error)
{
    const char *hour = args->values[OPTION_HOUR];
    *out = (clock_options){hour != NULL, args->values[OPTION_DAY_SECONDS] != NULL, FIRST_HOUR, 0};
    status result = option_whole(args, OPTION_DAY_SECONDS, 0, 1000000000, &out->day_seconds, error);
    if (!result && hour)
        result = parse_numbers(hour, "--hour", "a time of day, such as 17.5", &out->hour, 1, error);
    if (!result && (out->hour < 0 || out->hour > 24))
        return FAILED(error, "--hour is %s, but must be from 0 to 24", hour);
    return result;
}

bool clock_options_apply(const clock_options *options, fw_server *server, fw_error *error)
{
    if (!options->has_hour && !options->has_day_seconds)
        return true;
    fw_clock clock = fw_server_clock(server);
    const bool was_running = clock.day_seconds > 0;
    const bool is_new = !was_running && clock.hour == 0 && clock.day == 0;
    if (options->has_day_seconds)
        clock.day_seconds = options->day_seconds;
    if (is_new || (options->has_hour && !(was_running && clock.day_seconds > 0)))
        clock.hour = options->hour;
    return fw_server_set_clock(server, &clock, error) == FW_OK;
}
