#include "stage/support.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

void explain(fw_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

double clock_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

void sleep_ms(double ms)
{
    const long long ns = (long long)(ms * 1e6);
    if (ns > 0)
        nanosleep(&(struct timespec){(time_t)(ns / 1000000000), (long)(ns % 1000000000)}, NULL);
}

void show_progress(const char *what, double done)
{
    if (!isatty(STDERR_FILENO))
        return;
    if (done < 1)
        (void)fprintf(stderr, "\r%s: %3.0f%%", what, done * 100);
    else
        (void)fputs("\r\033[K", stderr);
}
