/* Splits .ini text into entries. It knows no keys. */
#ifndef FWI_INI_SYNTAX_H
#define FWI_INI_SYNTAX_H

#include <farwood/base.h>

#include "io/span.h"

typedef struct fwi_ini_entry {
    fwi_span section, key; /* valid during the visit; the section is empty before any heading */
    fwi_span value;        /* a part of the text, without its quotes or comment */
    uint32_t line, section_line;
    bool is_heading; /* then it has no key and no value */
} fwi_ini_entry;

typedef fw_result (*fwi_ini_visitor)(void *user, const fwi_ini_entry *entry, fw_error *error);

/* Stops at the first failure. Lines of `text` end in '\n', and `name` is for messages. */
fw_result fwi_ini_parse(const char *name, const char *text, fwi_ini_visitor visit, void *user,
                        fw_error *error);

#endif
