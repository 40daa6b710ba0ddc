/* Pieces of UTF-8 text. Nothing here depends on the locale. */
#ifndef FWI_SPAN_H
#define FWI_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* A span borrows its text, which need not end with a zero. */
typedef struct fwi_span {
    const char *text;
    size_t length;
} fwi_span;

/* The arguments of "%.*s", cut short so that the rest of a message fits. */
#define FWI_SHOWN(span) fwi_span_shown_length(span), (span).text

static inline fwi_span fwi_span_of(const char *text)
{
    return (fwi_span){text, strlen(text)};
}

static inline fwi_span fwi_span_before(fwi_span span, size_t at)
{
    return (fwi_span){span.text, at < span.length ? at : span.length};
}

static inline fwi_span fwi_span_from(fwi_span span, size_t at)
{
    at = at < span.length ? at : span.length;
    return (fwi_span){span.text + at, span.length - at};
}

static inline int fwi_span_shown_length(fwi_span span)
{
    size_t length = fwi_span_before(span, 120).length;
    while (length > 0 && length < span.length && (span.text[length] & 0xc0) == 0x80)
        length--;
    return (int)length;
}

static inline int fwi_lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static inline bool fwi_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool fwi_is_blank(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline fwi_span fwi_span_trim(fwi_span span)
{
    while (span.length > 0 && fwi_is_blank(span.text[0]))
        span = fwi_span_from(span, 1);
    while (span.length > 0 && fwi_is_blank(span.text[span.length - 1]))
        span.length--;
    return span;
}

/* Where the first of any of `characters` is, or the span's length. */
static inline size_t fwi_span_find(fwi_span span, const char *characters)
{
    for (size_t at = 0; at < span.length; at++)
        for (const char *c = characters; *c; c++)
            if (span.text[at] == *c)
                return at;
    return span.length;
}

/* This and the comparisons below ignore letter case. */
static inline bool fwi_span_equals(fwi_span a, fwi_span b)
{
    if (a.length != b.length)
        return false;
    for (size_t i = 0; i < a.length; i++)
        if (fwi_lower(a.text[i]) != fwi_lower(b.text[i]))
            return false;
    return true;
}

static inline bool fwi_span_is(fwi_span span, const char *word)
{
    return fwi_span_equals(span, fwi_span_of(word));
}

/* Where `part` first starts, or the span's length. */
static inline size_t fwi_span_search(fwi_span span, fwi_span part)
{
    for (size_t at = 0; at + part.length <= span.length; at++)
        if (fwi_span_equals((fwi_span){span.text + at, part.length}, part))
            return at;
    return span.length;
}

static inline bool fwi_span_has(fwi_span span, const char *part)
{
    return fwi_span_search(span, fwi_span_of(part)) < span.length;
}

#endif
