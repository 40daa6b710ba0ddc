/* Splits .ini text into headings, keys and values. It knows no keys. */
#ifndef FWI_INI_SYNTAX_H
#define FWI_INI_SYNTAX_H

#include <farwood/base.h>

#include "io/text/span.h"

typedef enum fwi_ini_kind {
    FWI_INI_BLANK, /* or only a comment */
    FWI_INI_HEADING,
    FWI_INI_PAIR,
    FWI_INI_MALFORMED
} fwi_ini_kind;

/* A line, and the place in the text from which to read on. Its spans are parts of that text. */
typedef struct fwi_ini_line {
    fwi_ini_kind kind;
    fwi_span text;           /* the whole line, without its '\n' */
    fwi_span section;        /* of the latest heading; empty before the first */
    fwi_span key, raw_value; /* of a pair; the value still has its quotes and its comment */
    uint32_t number, section_line;
    fwi_span rest;
} fwi_ini_line;

/* The place before the first line. Lines of `text` end in '\n'. */
static inline fwi_ini_line fwi_ini_begin(const char *text)
{
    return (fwi_ini_line){.section = {"", 0}, .rest = fwi_span_of(text)};
}

/* False after the last line. */
bool fwi_ini_next(fwi_ini_line *line);

/* A pair's value, without its quotes or comment. Any other line fails. `path` is for messages. */
fw_result fwi_ini_value(const char *path, const fwi_ini_line *line, fwi_span *out_value,
                        fw_error *error);

#endif
