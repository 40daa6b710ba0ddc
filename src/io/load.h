/* Code shared by the functions that take a fw_load_desc. */
#ifndef FWI_LOAD_H
#define FWI_LOAD_H

#include <farwood/io.h>

#include "base/error.h"

/* Checks a loader's arguments, and copies `desc`, which may be NULL. */
fw_result fwi_load_begin(const char *source, const fw_load_desc *desc, fw_load_desc *out_desc,
                         fw_error *error);

/* Gives the logger one line, formatted as by printf. */
#define FWI_WARN(desc, ...)                                                                        \
    do {                                                                                           \
        fw_error warning;                                                                          \
        fwi_explain(&warning, __VA_ARGS__);                                                        \
        if ((desc)->logger.warn)                                                                   \
            (desc)->logger.warn((desc)->logger.user, warning.message);                             \
    } while (0)

#endif
