/* Stop signals and the progress line. */
#ifndef COMMON_TERMINAL_H
#define COMMON_TERMINAL_H

#include <stdbool.h>

/* After this call, SIGINT, SIGTERM and SIGHUP only set the flag that stop_was_asked() returns. */
void catch_stop_signals(void);
bool stop_was_asked(void);

/* Shows `done`, from 0 to 1, if standard error is a terminal. 1 wipes the line. */
void show_progress(const char *what, double done);

#endif
