/* The options --hour and --day-seconds. */
#ifndef CLOCK_OPTIONS_H
#define CLOCK_OPTIONS_H

#include "common/arguments.h"

#include <farwood/server.h>

typedef struct clock_options {
    bool has_hour, has_day_seconds;
    double hour;
    uint32_t day_seconds;
} clock_options;

status clock_options_read(const arguments *args, clock_options *out, fw_error *error);

/* A saved clock that goes on running keeps its hour, so one command line serves for every start. */
bool clock_options_apply(const clock_options *options, fw_server *server, fw_error *error);

#endif
