#include "io/number.h"

#include <stdio.h>
#include <stdlib.h>

/* A tie between two doubles has at most 768 significant digits; later ones only break it. */
enum { MAX_DIGITS = 800 };

/* Removes a sign, and says whether it was a minus. */
static bool take_sign(fwi_span *text)
{
    if (text->length == 0 || (text->text[0] != '-' && text->text[0] != '+'))
        return false;
    const bool negative = text->text[0] == '-';
    *text = fwi_span_from(*text, 1);
    return negative;
}

static bool parse_exponent(fwi_span text, long long *out)
{
    const bool negative = take_sign(&text);
    long long value = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (!fwi_is_digit(text.text[i]))
            return false;
        if (value < INT32_MAX)
            value = value * 10 + (text.text[i] - '0');
    }
    *out = negative ? -value : value;
    return text.length > 0;
}

/* Only the point depends on the locale, so strtod is given 12.5 as 125e-1. */
bool fwi_number_parse(fwi_span text, double *out)
{
    const bool negative = take_sign(&text);
    const size_t end = fwi_span_find(text, "eE");
    long long exponent = 0;
    if (end < text.length && !parse_exponent(fwi_span_from(text, end + 1), &exponent))
        return false;
    const size_t point = fwi_span_find(fwi_span_before(text, end), ".");
    if (end == (point < end ? 1u : 0u))
        return false;

    char digits[MAX_DIGITS + 32];
    size_t count = 0;
    for (size_t i = 0; i < end; i++) {
        if (i == point)
            continue;
        const char c = text.text[i];
        if (!fwi_is_digit(c))
            return false;
        exponent -= i > point;
        if (count == MAX_DIGITS) {
            exponent++;
            if (c != '0')
                digits[count - 1] = '1';
        } else if (count > 0 || c != '0') {
            digits[count++] = c;
        }
    }
    (void)snprintf(digits + count, sizeof digits - count, "e%lld", exponent);
    const double size = count > 0 ? strtod(digits, NULL) : 0;
    *out = negative && size > 0 ? -size : size;
    return true;
}

/* Such digits and powers of ten are exact, so one operation rounds correctly (Clinger, 1990). */
bool fwi_number_parse_brief(fwi_span text, double *out)
{
    static const double powers[] = {1,    1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const int64_t least_of_16_digits = 1000000000000000;
    int64_t digits = 0;
    long long exponent = 0;
    bool after_point = false;
    size_t at = 0;
    for (; at < text.length; at++) {
        const char c = text.text[at];
        if (c == '.' && !after_point) {
            after_point = true;
        } else if (!fwi_is_digit(c)) {
            break;
        } else if (digits < least_of_16_digits) {
            digits = digits * 10 + (c - '0');
            exponent -= after_point;
        } else {
            exponent += !after_point;
        }
    }
    if (digits >= least_of_16_digits) {
        digits = (digits + 5) / 10;
        exponent++;
    }

    long long written = 0;
    const bool plain = at == text.length || (fwi_lower(text.text[at]) == 'e' &&
                                             parse_exponent(fwi_span_from(text, at + 1), &written));
    exponent += written;
    if (!plain || at == (after_point ? 1u : 0u) || exponent < -22 || exponent > 22)
        return fwi_number_parse(text, out);
    *out = exponent < 0 ? (double)digits / powers[-exponent] : (double)digits * powers[exponent];
    return true;
}

bool fwi_number_parse_whole(fwi_span text, uint64_t *out)
{
    if (take_sign(&text) || text.length == 0)
        return false;
    uint64_t value = 0;
    for (size_t i = 0; i < text.length; i++) {
        const uint64_t digit = (uint64_t)(text.text[i] - '0');
        if (digit > 9 || value > (UINT64_MAX - digit) / 10)
            return false;
        value = value * 10 + digit;
    }
    *out = value;
    return true;
}

fwi_number_text fwi_number_format(double value)
{
    fwi_number_text local;
    (void)snprintf(local.text, sizeof local.text, "%.10g", value);

    /* A locale's point may take several bytes. */
    fwi_number_text plain = {{0}};
    size_t length = 0;
    for (const char *c = local.text; *c; c++) {
        if (strchr("0123456789+-einfa", *c))
            plain.text[length++] = *c;
        else if (length > 0 && plain.text[length - 1] != '.')
            plain.text[length++] = '.';
    }
    return plain;
}
