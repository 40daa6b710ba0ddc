/* Code shared by the named sections, such as [block.NAME] and [species.NAME]. */
#ifndef FWI_SECTIONS_H
#define FWI_SECTIONS_H

#include <farwood/blocks.h>

#include "io/text/span.h"
#include "io/worldfile/key_location.h"

enum { FWI_MAX_NAME = FW_MAX_BLOCK_NAME };

/* The name of a section, in lower case. */
typedef struct fwi_name {
    char text[FWI_MAX_NAME + 1];
} fwi_name;

/* Gives the name of key number `index`, or NULL past the last. */
typedef const char *(*fwi_key_names)(uint32_t index);

/* A heading, or one key and its value. */
typedef struct fwi_section_entry {
    const char *kind; /* such as "block" */
    fwi_span name, key, value;
    bool is_heading;
    fwi_key_location given_at; /* its key is valid only during the call that is given the entry */
} fwi_section_entry;

/* Whether `text` is "KIND.REST" or "KIND REST". */
bool fwi_section_prefix(fwi_span text, const char *kind, fwi_span *out_rest);

bool fwi_name_parse(const char *kind, fwi_span text, fwi_name *out_name, fw_error *cause);

/* The number of the name that is `typed`, or else the number of names. */
uint32_t fwi_names_find(fwi_key_names names, fwi_span typed);

const char *fwi_names_nearest(fwi_key_names names, fwi_span typed);

/*
 * Finds the number of the entry's key, and notes in `keys_given_at` where it was given. Fails if
 * the key is unknown, is repeated or has no value.
 */
bool fwi_section_find_key(const char *kind, fwi_key_names names, const fwi_section_entry *entry,
                          fwi_key_location *keys_given_at, uint32_t *out_key, fw_error *cause);

/* Fails with FW_ERROR_LIMIT. `things` is a plural. */
fw_result fwi_section_fail_limit(const fwi_key_location *given_at, int limit, const char *things,
                                 fw_error *error);

#endif
