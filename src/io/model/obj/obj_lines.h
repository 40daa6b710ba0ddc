/* The statements and words that OBJ and MTL files are both made of. */
#ifndef FWI_OBJ_LINES_H
#define FWI_OBJ_LINES_H

#include "io/text/span.h"

#include <stdint.h>

/* Takes a line from `*text`, and joins to it those that a backslash continues. A comment gives an
 * empty statement. `*line` counts the lines taken. */
fwi_span fwi_obj_take_statement(char **text, uint32_t *line);

/* Empty at the end. */
fwi_span fwi_obj_take_word(fwi_span *rest);

/* Takes up to `most` words while they are numbers, and says how many. */
int fwi_obj_take_numbers(fwi_span *rest, float *out, int most);

/* Without the quotes that some programs put around a name. */
fwi_span fwi_obj_unquote(fwi_span name);

/* Letter case matters in names, though not in keywords. */
static inline bool fwi_obj_same_name(fwi_span a, fwi_span b)
{
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

#endif
