#include "io/worldfile/sections.h"

#include "base/error.h"
#include "io/text/spelling.h"

#define REFUSE(cause, ...) FWI_FAIL(cause, false, __VA_ARGS__)

bool fwi_section_prefix(fwi_span text, const char *kind, fwi_span *out_rest)
{
    const size_t end = fwi_span_find(text, ". \t");
    *out_rest = fwi_span_trim(fwi_span_from(text, end + 1));
    return end < text.length && fwi_span_is(fwi_span_before(text, end), kind);
}

bool fwi_name_parse(const char *kind, fwi_span text, fwi_name *out_name, fw_error *cause)
{
    *out_name = (fwi_name){{0}};
    bool valid = text.length > 0 && text.length <= FWI_MAX_NAME;
    for (size_t i = 0; valid && i < text.length; i++) {
        const char c = (char)fwi_lower(text.text[i]);
        valid = (c >= 'a' && c <= 'z') || fwi_is_digit(c) || c == '_' || c == '-' || c == ':';
        out_name->text[i] = c;
    }
    return valid ||
           REFUSE(cause, "%s %s's name must be 1 to %d of a-z, 0-9, \"_\", \"-\" and \":\"",
                  strchr("aeiou", kind[0]) ? "an" : "a", kind, FWI_MAX_NAME);
}

uint32_t fwi_names_find(fwi_key_names names, fwi_span typed)
{
    uint32_t found = 0;
    while (names(found) && !fwi_span_is(typed, names(found)))
        found++;
    return found;
}

const char *fwi_names_nearest(fwi_key_names names, fwi_span typed)
{
    const char *nearest = names(0);
    size_t least = SIZE_MAX;
    for (uint32_t i = 0; names(i); i++) {
        const size_t distance = fwi_spelling_distance(typed, fwi_span_of(names(i)));
        if (distance < least) {
            least = distance;
            nearest = names(i);
        }
    }
    return nearest;
}

bool fwi_section_find_key(const char *kind, fwi_key_names names, const fwi_section_entry *entry,
                          fwi_key_location *keys_given_at, uint32_t *out_key, fw_error *cause)
{
    const uint32_t key = fwi_names_find(names, entry->key);
    if (!names(key)) {
        const char *nearest = fwi_names_nearest(names, entry->key);
        if (!fwi_spelling_is_close(entry->key, nearest))
            return REFUSE(cause, "unknown key");
        return REFUSE(cause, "unknown key; did you mean %s.%.*s.%s?", kind, FWI_SHOWN(entry->name),
                      nearest);
    }
    const fwi_key_location *given_at = &entry->given_at;
    if (given_at->line > 0 && keys_given_at[key].source == given_at->source)
        return REFUSE(cause, "given twice, on lines %u and %u", keys_given_at[key].line,
                      given_at->line);
    keys_given_at[key] = (fwi_key_location){given_at->source, names(key), given_at->line};
    *out_key = key;
    return entry->value.length > 0 || REFUSE(cause, "the value is missing");
}

fw_result fwi_section_fail_limit(const fwi_key_location *given_at, int limit, const char *things,
                                 fw_error *error)
{
    fw_error cause;
    fwi_explain(&cause, "exceeds the limit of %d %s", limit, things);
    (void)fwi_key_fail(given_at, cause.message, error);
    return FW_ERROR_LIMIT;
}
