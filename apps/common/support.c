#include "common/support.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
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

void make_folders_for(const char *path)
{
    char folder[4096];
    for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        (void)snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        (void)mkdir(folder, 0777);
    }
}

bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

bool draft_open(draft *d, const char *path, fw_error *error)
{
    *d = (draft){.path = path};
    (void)snprintf(d->own_path, sizeof d->own_path, "%s.%ld.tmp", path, (long)getpid());
    d->file = fopen(d->own_path, "w");
    return d->file || REFUSE(error, "%s: cannot write: %s", path, strerror(errno));
}

bool draft_finish(draft *d, fw_error *error)
{
    /* Unless the disk has it first, a power cut could leave an empty file under the name. */
    d->failed = d->failed || ferror(d->file) || fflush(d->file) != 0 ||
                (fsync(fileno(d->file)) != 0 && errno != EINVAL);
    const bool whole = fclose(d->file) == 0 && !d->failed && rename(d->own_path, d->path) == 0;
    d->file = NULL;
    if (whole)
        return true;
    explain(error, "%s: cannot write: %s", d->path, strerror(errno));
    (void)remove(d->own_path);
    return false;
}

void draft_discard(draft *d)
{
    (void)fclose(d->file);
    d->file = NULL;
    (void)remove(d->own_path);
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
