#include "common/errors.h"

#include <stdarg.h>
#include <stdio.h>

void explain(fw_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    for (char *c = error->message; *c; c++) /* a message is one line, whatever was typed */
        if ((unsigned char)*c < ' ')
            *c = ' ';
}
