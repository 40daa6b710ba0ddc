/* The server's log. */
#ifndef LOG_H
#define LOG_H

/* Writes one line on standard error, after the time. */
__attribute__((format(printf, 1, 2))) void log_line(const char *format, ...);

#endif
