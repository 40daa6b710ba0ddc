/* Odds and ends for the programs. Their functions return false on failure, with a message. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include <farwood/base.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

__attribute__((format(printf, 2, 3))) void explain(fw_error *error, const char *format, ...);

/* A macro, so that analysers see that it is false. */
#define REFUSE(error, ...) (explain(error, __VA_ARGS__), false)

double clock_ms(void);
void sleep_ms(double ms);

/* Farwood's folder under an XDG variable, or under `fallback` in the home. False without either. */
bool user_folder(const char *variable, const char *fallback, char *out, size_t capacity);

/* From then on SIGINT, SIGTERM and SIGHUP only ask the program to stop. */
void catch_stop_signals(void);
bool stop_was_asked(void);

/* Shows `done`, from 0 to 1, if standard error is a terminal. 1 wipes the line. */
void show_progress(const char *what, double done);

#endif
