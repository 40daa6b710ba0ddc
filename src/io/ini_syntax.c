/* inih cuts lines at 200 bytes and headings at 50, takes an indented line as a continuation, and
 * knows neither quotes nor trailing # comments. Its switches are global, so it is fed tidied lines
 * instead, and each heading, key and value is taken from the whole line. */
#include "io/ini_syntax.h"

#include "base/error.h"

#include <ctype.h>
#include <ini.h>

typedef struct parser {
    const char *name;
    fwi_span rest, line, section;
    uint32_t line_number, section_line;
    fwi_ini_visitor visit;
    void *user;
    fw_result result;
    fw_error *error;
} parser;

static bool is_comment_mark(char c)
{
    return c == ';' || c == '#';
}

static bool is_only_comment(fwi_span text)
{
    text = fwi_span_trim(text);
    return text.length == 0 || is_comment_mark(text.text[0]);
}

/* A mark inside a word, as in "map#2.png", starts no comment. Nor does that of "#ff8800". */
static fwi_span without_comment(fwi_span text)
{
    const bool is_colour =
        text.length > 1 && text.text[0] == '#' && isalnum((unsigned char)text.text[1]);
    for (size_t i = is_colour; i < text.length; i++)
        if (is_comment_mark(text.text[i]) &&
            (i == 0 || i + 1 == text.length || fwi_is_blank(text.text[i - 1])))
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

static void take_heading(parser *p, fwi_span name)
{
    p->section = name;
    p->section_line = p->line_number;
    const fwi_ini_entry entry = {.section = name,
                                 .line = p->line_number,
                                 .section_line = p->line_number,
                                 .is_heading = true};
    p->result = p->visit(p->user, &entry, p->error);
}

static char *next_line(char *out, int capacity, void *user)
{
    parser *p = user;
    if (p->rest.length == 0 || p->result != FW_OK)
        return NULL;
    const size_t end = fwi_span_find(p->rest, "\n");
    p->line = fwi_span_trim(fwi_span_before(p->rest, end));
    p->rest = fwi_span_from(p->rest, end + 1);
    p->line_number++;

    const char *format = "";
    fwi_span name = {"", 0};
    if (p->line.length > 0 && p->line.text[0] == '[') {
        const size_t close = fwi_span_find(p->line, "]");
        const bool valid =
            close < p->line.length && is_only_comment(fwi_span_from(p->line, close + 1));
        name = fwi_span_trim(fwi_span_from(fwi_span_before(p->line, close), 1));
        format = valid ? "[%.*s]" : "[%.*s";
        if (valid)
            take_heading(p, name);
    } else if (!is_only_comment(p->line)) {
        const size_t separator = separator_in(p->line);
        name = fwi_span_trim(fwi_span_before(p->line, separator));
        format = separator < p->line.length ? "%.*s=" : "%.*s";
    }
    (void)snprintf(out, (size_t)capacity, format, FWI_SHOWN(name));
    return out;
}

static int take_entry(void *user, const char *cut_section, const char *cut_key,
                      const char *cut_value)
{
    (void)cut_key;
    (void)cut_section;
    (void)cut_value;
    parser *p = user;
    const size_t separator = separator_in(p->line);
    fwi_ini_entry entry = {.section = p->section,
                           .key = fwi_span_trim(fwi_span_before(p->line, separator)),
                           .line = p->line_number,
                           .section_line = p->section_line};
    const fwi_span value = fwi_span_from(p->line, separator + 1);
    if (unquote(fwi_span_trim(value), &entry.value))
        p->result = p->visit(p->user, &entry, p->error);
    else
        p->result = FWI_FAIL(p->error, FW_ERROR_FORMAT,
                             "%s:%u: %.*s: quotes must come in a pair, around the whole value",
                             p->name, p->line_number, FWI_SHOWN(entry.key));
    return 1;
}

static fwi_span line_at(fwi_span text, int number)
{
    while (--number > 0)
        text = fwi_span_from(text, fwi_span_find(text, "\n") + 1);
    return fwi_span_trim(fwi_span_before(text, fwi_span_find(text, "\n")));
}

fw_result fwi_ini_parse(const char *name, const char *text, fwi_ini_visitor visit, void *user,
                        fw_error *error)
{
    parser p = {.name = name,
                .rest = fwi_span_of(text),
                .section = {"", 0},
                .visit = visit,
                .user = user,
                .error = error};

    /* inih reads on past a bad line, so one that it reports precedes any failed visit. */
    const int bad_line = ini_parse_stream(next_line, &p, take_entry, &p);
    if (bad_line < 0)
        return FWI_NO_MEMORY(error, name);
    if (bad_line == 0)
        return p.result;
    const fwi_span line = line_at(fwi_span_of(text), bad_line);
    return FWI_FAIL(error, FW_ERROR_FORMAT,
                    "%s:%d: expected \"[section]\" or \"key = value\", not \"%.*s\"", name,
                    bad_line, FWI_SHOWN(line));
}
