/* Where a key was given, for messages and for relative paths. */
#ifndef FWI_WORLDFILE_KEY_LOCATION_H
#define FWI_WORLDFILE_KEY_LOCATION_H

#include <farwood/base.h>

#include "io/text/span.h"

/* All zero for a key that was not given. */
typedef struct fwi_key_location {
    const char *source; /* a file's path, or the text of an override */
    const char *key;
    uint32_t line; /* 0 for an override */
} fwi_key_location;

/* A value as it was written. */
typedef struct fwi_key_value {
    fwi_span text;
    fwi_key_location given_at;
} fwi_key_value;

/* Fails with a message that names the file, line and key, or the override, and then `cause`. */
fw_result fwi_key_fail(const fwi_key_location *given_at, const char *cause, fw_error *error);

/*
 * The file that the key's relative paths start beside. It is "" for an override, whose paths start
 * from the working directory.
 */
static inline const char *fwi_key_file(const fwi_key_location *given_at)
{
    return given_at->line > 0 ? given_at->source : "";
}

#endif
