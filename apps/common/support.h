/* Odds and ends for the programs. Their functions return false on failure, with a message. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include <farwood/base.h>

#include <stdio.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

__attribute__((format(printf, 2, 3))) void explain(fw_error *error, const char *format, ...);

/* A macro, so that analysers see that it is false. */
#define REFUSE(error, ...) (explain(error, __VA_ARGS__), false)

double clock_ms(void);
void sleep_ms(double ms);

/* Farwood's folder under an XDG variable, or under `fallback` in the home. False without either. */
bool user_folder(const char *variable, const char *fallback, char *out, size_t capacity);

/* Makes those that a file is to lie in. Any failure shows when that is written. */
void make_folders_for(const char *path);

bool has_extension(const char *path, const char *extension);

/* A file that gets its name only once it is whole. */
typedef struct draft {
    FILE *file;
    const char *path;
    char own_path[4200];
    bool failed; /* set it to give the file up */
} draft;

bool draft_open(draft *d, const char *path, fw_error *error);
bool draft_finish(draft *d, fw_error *error);
void draft_discard(draft *d);

/* From then on SIGINT, SIGTERM and SIGHUP only ask the program to stop. */
void catch_stop_signals(void);
bool stop_was_asked(void);

/* Shows `done`, from 0 to 1, if standard error is a terminal. 1 wipes the line. */
void show_progress(const char *what, double done);

#endif
