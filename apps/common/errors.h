/* How the programs report a failure: a function returns false, and fills in a one-line message. */
#ifndef COMMON_ERRORS_H
#define COMMON_ERRORS_H

#include <farwood/base.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

__attribute__((format(printf, 2, 3))) void explain(fw_error *error, const char *format, ...);

/* Sets the message and yields false. It is a macro so that analysers can see the false. */
#define REFUSE(error, ...) (explain(error, __VA_ARGS__), false)

#endif
