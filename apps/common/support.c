#include "common/support.h"

#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

void explain(fw_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    for (char *c = error->message; *c; c++) /* it is one line, whatever was typed */
        if ((unsigned char)*c < ' ')
            *c = ' ';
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

bool user_folder(const char *variable, const char *fallback, char *out, size_t capacity)
{
    const char *given = getenv(variable), *home = getenv("HOME");
    int length = 0;
    if (given && *given == '/') /* the XDG specification says to ignore a relative path */
        length = snprintf(out, capacity, "%s/farwood", given);
    else if (home && *home)
        length = snprintf(out, capacity, "%s/%s/farwood", home, fallback);
    return length > 0 && (size_t)length < capacity;
}

static atomic_bool stop_asked;

static void ask_to_stop(int signal)
{
    (void)signal;
    atomic_store(&stop_asked, true);
}

void catch_stop_signals(void)
{
    const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT(signals); i++) {
        struct sigaction before;
        if (sigaction(signals[i], NULL, &before) == 0 &&
            (signals[i] != SIGHUP || before.sa_handler != SIG_IGN)) /* nohup */
            sigaction(signals[i],
                      &(struct sigaction){.sa_handler = ask_to_stop, .sa_flags = SA_RESTART}, NULL);
    }
    (void)signal(SIGPIPE, SIG_IGN); /* a closed log must not end it either */
}

bool stop_was_asked(void)
{
    return atomic_load(&stop_asked);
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
