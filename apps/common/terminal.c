#include "common/terminal.h"

#include "common/errors.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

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
    (void)signal(SIGPIPE, SIG_IGN); /* a closed log must not end the program either */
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
