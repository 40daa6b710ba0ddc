/* Where a key was given, for messages and for relative paths. */
#ifndef FWI_ORIGIN_H
#define FWI_ORIGIN_H

#include <farwood/base.h>

/* All zero for a key that was not given. */
typedef struct fwi_origin {
    const char *source; /* a file's path, or the text of an override */
    const char *key;
    uint32_t line; /* 0 for an override */
} fwi_origin;

/* Fails with `cause`, after the file, line and key, or the override, that is to blame. */
fw_result fwi_origin_fail(const fwi_origin *origin, const char *cause, fw_error *error);

/* For fwi_path_beside(): the paths of overrides start from the working directory. */
static inline const char *fwi_origin_file(const fwi_origin *origin)
{
    return origin->line > 0 ? origin->source : "";
}

#endif
