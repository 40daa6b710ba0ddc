/* Assimp skips a line that is indented or follows a byte-order mark, and a vertex with a number
 * like ".5". Faces count vertices, so every later face would get the wrong corners. */
#include "io/obj_text.h"

#include "base/error.h"
#include "base/memory.h"
#include "io/text.h"

enum { MOST_NUMBERS = 6 }; /* of a vertex: its place and its colour, but no alpha */

static fwi_span take_word(fwi_span *rest)
{
    size_t end = 0;
    while (end < rest->length && !fwi_is_blank(rest->text[end]))
        end++;
    const fwi_span word = fwi_span_before(*rest, end);
    *rest = fwi_span_trim(fwi_span_from(*rest, end));
    return word;
}

static void put(char **out, fwi_span text)
{
    *out = (char *)memcpy(*out, text.text, text.length) + text.length;
}

static bool put_vertex(char **out, fwi_span rest, bool is_place)
{
    int count = 0;
    for (; rest.length > 0 && rest.text[0] != '#'; count++) {
        const fwi_span word = take_word(&rest);
        if (!strchr("0123456789+-.ni", fwi_lower(word.text[0])))
            return false;
        if (count < MOST_NUMBERS) {
            put(out, fwi_span_of(word.text[0] == '.' ? " 0" : " "));
            put(out, word);
        }
    }
    return !is_place || (count >= 3 && count != 5);
}

/* False for a vertex that is none. A "#" in a name, as in "Material #25", starts no comment. */
static bool put_statement(char **out, fwi_span rest)
{
    const fwi_span keyword = take_word(&rest);
    put(out, keyword);
    if (fwi_span_is(keyword, "v") || fwi_span_is(keyword, "vt") || fwi_span_is(keyword, "vn"))
        return put_vertex(out, rest, keyword.length == 1);
    if (fwi_span_is(keyword, "f") || fwi_span_is(keyword, "l") || fwi_span_is(keyword, "p"))
        rest = fwi_span_trim(fwi_span_before(rest, fwi_span_find(rest, "#")));
    if (rest.length > 0)
        *(*out)++ = ' ';
    for (size_t i = 0; i < rest.length; i++)
        if (rest.text[i] != '"')
            *(*out)++ = rest.text[i];
    return true;
}

/* Takes a line, and joins to it those that a backslash continues. */
static fwi_span take_statement(char **text, uint64_t *line)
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

static fw_result tidy(char *text, fwi_contents *tidied, fw_error *error)
{
    char *out = (char *)tidied->bytes;
    uint64_t line = 0;
    do {
        const fwi_span statement = take_statement(&text, &line);
        if (!put_statement(&out, statement))
            return FWI_FAIL(error, FW_ERROR_FORMAT,
                            "%s:%llu: \"%.*s\" is no vertex: a number is missing or wrong",
                            tidied->path, (unsigned long long)line, FWI_SHOWN(statement));
        *out++ = '\n';
    } while (*text);
    tidied->size = (size_t)(out - (char *)tidied->bytes);
    return FW_OK;
}

fw_result fwi_obj_text_read(const fwi_file *file, const fw_allocator *allocator,
                            fwi_contents *out_contents, fw_error *error)
{
    char *text;
    fw_result result = fwi_text_read(file, allocator, &text, error);
    if (result != FW_OK)
        return result;
    const size_t length = strlen(text); /* at worst, each " ." gains a zero */
    fwi_contents tidied = {file->path, fwi_alloc(allocator, length + length / 2 + 1), 0};
    if (tidied.bytes)
        result = tidy(text, &tidied, error);
    else
        result = FWI_NO_MEMORY(error, file->path);
    fwi_free(*allocator, text);
    if (result == FW_OK)
        *out_contents = tidied;
    else
        fwi_free(*allocator, tidied.bytes);
    return result;
}
