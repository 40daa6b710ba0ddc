#include "io/text/number.h"

#include <errno.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { TEXT_BYTES = 2048, BRIEF_DIGITS = 15 };

/* The C library keeps this locale ready-made, so asking for it allocates nothing. */
static locale_t c_locale(void)
{
    return newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

/* Ends the copy with a zero. False if `text` is empty, too long, or has another character. */
static bool copy_if_made_of(fwi_span text, const char *characters, char out[TEXT_BYTES])
{
    if (text.length == 0 || text.length >= TEXT_BYTES)
        return false;
    memcpy(out, text.text, text.length);
    out[text.length] = '\0';
    return strspn(out, characters) == text.length;
}

bool fwi_number_parse(fwi_span text, double *out)
{
    /* strtod would also take "nan", "inf" and hexadecimal. */
    char copy[TEXT_BYTES], *end;
    if (!copy_if_made_of(text, "0123456789+-.eE", copy))
        return false;
    const locale_t locale = c_locale();
    *out = strtod_l(copy, &end, locale) + 0.0; /* Adding 0 turns -0 into 0. */
    freelocale(locale);
    return *end == '\0';
}

/* Rounds half up, in the text: once a number is binary, a decimal tie is no longer one. */
static void round_digits(char *text)
{
    int significant = 0;
    for (char *c = text; *c && fwi_lower(*c) != 'e'; c++) {
        significant += *c != '.' && (significant > 0 || *c != '0');
        if (*c == '.' || significant <= BRIEF_DIGITS)
            continue;
        if (significant == BRIEF_DIGITS + 1 && *c >= '5') {
            char *carry = c - 1;
            for (; *carry == '9' || *carry == '.'; carry--)
                *carry = *carry == '9' ? '0' : '.';
            ++*carry;
        }
        *c = '0';
    }
}

bool fwi_number_parse_brief(fwi_span text, double *out)
{
    if (!fwi_number_parse(text, out))
        return false;
    if (text.length <= BRIEF_DIGITS || fabs(*out) < 1e-8)
        return true;

    /* The leading zero absorbs a carry out of the first digit. */
    char rounded[TEXT_BYTES + 1] = "0";
    text = fwi_span_from(text, text.text[0] == '+' || text.text[0] == '-');
    memcpy(rounded + 1, text.text, text.length);
    round_digits(rounded);
    double magnitude;
    if (!fwi_number_parse(fwi_span_of(rounded), &magnitude))
        return false;
    *out = copysign(magnitude, *out);
    return true;
}

bool fwi_number_parse_whole(fwi_span text, uint64_t *out)
{
    char copy[TEXT_BYTES], *end;
    if (!copy_if_made_of(text, "0123456789+", copy))
        return false;
    errno = 0;
    *out = strtoull(copy, &end, 10);
    return *end == '\0' && errno == 0;
}

fwi_number_text fwi_number_format(double value)
{
    fwi_number_text number;
    const locale_t locale = c_locale(), previous = uselocale(locale);
    (void)snprintf(number.text, sizeof number.text, "%.10g", value);
    uselocale(previous);
    freelocale(locale);
    return number;
}
