#include "io/model/obj/obj_lines.h"

#include "io/text/number.h"

#include <math.h>

enum { MAX_NUMBER_LENGTH = 400 }; /* printf's "%f" of the largest double fits */

fwi_span fwi_obj_take_statement(char **text, uint32_t *line)
{
    char *first = *text, *end = first + strcspn(first, "\n");
    const bool comment = first[strspn(first, " \t")] == '#';
    for (++*line; !comment && *end && end > first && end[-1] == '\\'; ++*line) {
        end[-1] = end[0] = ' ';
        end += strcspn(end, "\n");
    }
    *text = end + (*end != '\0');
    return fwi_span_trim((fwi_span){first, comment ? 0 : (size_t)(end - first)});
}

fwi_span fwi_obj_take_word(fwi_span *rest)
{
    size_t end = 0;
    while (end < rest->length && !fwi_is_blank(rest->text[end]))
        end++;
    const fwi_span word = fwi_span_before(*rest, end);
    *rest = fwi_span_trim(fwi_span_from(*rest, end));
    return word;
}

/* What printf makes of a normal that could not be computed, with glibc or on Windows. */
static bool is_printed_nan(fwi_span word)
{
    word = fwi_span_from(word, word.length > 0 && word.text[0] == '-');
    return fwi_span_is(word, "nan") || fwi_span_is(word, "nan(ind)") || fwi_span_is(word, "inf") ||
           fwi_span_is(fwi_span_before(word, 3), "1.#");
}

/* Exporters that print in the artist's locale write a decimal comma. */
static bool parse_number(fwi_span word, float *out)
{
    char pointed[MAX_NUMBER_LENGTH];
    const size_t comma = fwi_span_find(word, ",");
    if (comma < word.length && word.length <= sizeof pointed) {
        word.text = memcpy(pointed, word.text, word.length);
        pointed[comma] = '.';
    }
    double value;
    if (fwi_number_parse(word, &value))
        *out = (float)value;
    else if (is_printed_nan(word))
        *out = NAN;
    else
        return false;
    return true;
}

int fwi_obj_take_numbers(fwi_span *rest, float *out, int most)
{
    int count = 0;
    for (fwi_span next = *rest; count < most && parse_number(fwi_obj_take_word(&next), &out[count]);
         count++)
        *rest = next;
    return count;
}

fwi_span fwi_obj_unquote(fwi_span name)
{
    const bool quoted =
        name.length >= 2 && name.text[0] == '"' && name.text[name.length - 1] == '"';
    return quoted ? (fwi_span){name.text + 1, name.length - 2} : name;
}
