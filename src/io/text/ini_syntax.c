/*
 * The syntax is our own, so no INI library reads it: inih, for one, cuts long lines and headings,
 * knows no quotes, takes the colon in "block.mod:ore.solid" for a separator, and has global
 * switches.
 */
#include "io/text/ini_syntax.h"

#include "base/error.h"

#include <ctype.h>

static bool is_comment_mark(char c)
{
    return c == ';' || c == '#';
}

static bool is_only_comment(fwi_span text)
{
    text = fwi_span_trim(text);
    return text.length == 0 || is_comment_mark(text.text[0]);
}

/* As the second in "#ff8800 brick, #0088ff glass". */
static bool starts_listed_colour(fwi_span text, size_t at)
{
    const fwi_span before = fwi_span_trim(fwi_span_before(text, at));
    size_t end = at + 1;
    while (end < text.length && isxdigit((unsigned char)text.text[end]))
        end++;
    return text.text[at] == '#' && end - at == strlen("#rrggbb") && before.length > 0 &&
           before.text[before.length - 1] == ',';
}

/*
 * A comment sign inside a word, as in "map#2.png", starts no comment. Nor does that of "#ff8800".
 */
static fwi_span without_comment(fwi_span text)
{
    const bool is_colour =
        text.length > 1 && text.text[0] == '#' && isalnum((unsigned char)text.text[1]);
    for (size_t i = is_colour; i < text.length; i++)
        if (is_comment_mark(text.text[i]) &&
            (i == 0 || i + 1 == text.length || fwi_is_blank(text.text[i - 1])) &&
            !starts_listed_colour(text, i))
            return fwi_span_trim(fwi_span_before(text, i));
    return text;
}

/* False if a quote is left open, or more than a comment follows it. */
static bool unquote(fwi_span text, fwi_span *out_value)
{
    if (text.length == 0 || (text.text[0] != '"' && text.text[0] != '\'')) {
        *out_value = without_comment(text);
        return true;
    }
    const char quote[] = {text.text[0], '\0'};
    const fwi_span inside = fwi_span_from(text, 1);
    const size_t end = fwi_span_find(inside, quote);
    *out_value = fwi_span_trim(fwi_span_before(inside, end));
    return end < inside.length && is_only_comment(fwi_span_from(inside, end + 1));
}

/* A colon within a key, as in "block.mod:ore.solid = no", is part of a name. */
static size_t separator_in(fwi_span line)
{
    const size_t equals = fwi_span_find(line, "=");
    const fwi_span key = fwi_span_trim(fwi_span_before(line, equals));
    const bool one_word = equals < line.length && fwi_span_find(key, " \t\"'") == key.length;
    return one_word ? equals : fwi_span_find(line, "=:");
}

bool fwi_ini_next(fwi_ini_line *line)
{
    if (line->rest.length == 0)
        return false;
    const size_t end = fwi_span_find(line->rest, "\n");
    line->text = fwi_span_before(line->rest, end);
    line->rest = fwi_span_from(line->rest, end + 1);
    line->number++;

    const fwi_span text = fwi_span_trim(line->text);
    if (is_only_comment(text)) {
        line->kind = FWI_INI_BLANK;
    } else if (text.text[0] == '[') {
        const size_t close = fwi_span_find(text, "]");
        const bool valid = close < text.length && is_only_comment(fwi_span_from(text, close + 1));
        line->kind = valid ? FWI_INI_HEADING : FWI_INI_MALFORMED;
        line->section = fwi_span_trim(fwi_span_from(fwi_span_before(text, close), 1));
        line->section_line = line->number;
    } else {
        const size_t separator = separator_in(text);
        line->kind = separator < text.length ? FWI_INI_PAIR : FWI_INI_MALFORMED;
        line->key = fwi_span_trim(fwi_span_before(text, separator));
        line->raw_value = fwi_span_trim(fwi_span_from(text, separator + 1));
    }
    return true;
}

fw_result fwi_ini_value(const char *path, const fwi_ini_line *line, fwi_span *out_value,
                        fw_error *error)
{
    if (line->kind != FWI_INI_PAIR)
        return FWI_FAIL(error, FW_ERROR_FORMAT,
                        "%s:%u: expected \"[section]\" or \"key = value\", not \"%.*s\"", path,
                        line->number, FWI_SHOWN(fwi_span_trim(line->text)));
    if (!unquote(line->raw_value, out_value))
        return FWI_FAIL(error, FW_ERROR_FORMAT,
                        "%s:%u: %.*s: quotes must come in a pair, around the whole value", path,
                        line->number, FWI_SHOWN(line->key));
    return FW_OK;
}
