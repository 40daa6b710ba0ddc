#include "gen/weighted_names.h"

#include <string.h>

#define LIST_BLANKS " \t"

static bool is_empty_list(const char *list)
{
    return !list || !list[strspn(list, LIST_BLANKS)] || strcmp(list, "none") == 0;
}

/* Returns the end of the number, or NULL. strtod() would depend on the host's locale. */
static const char *read_weight(const char *at, float *out)
{
    double digits = 0, unit = 1;
    bool has_point = false, has_digit = false;
    for (; (*at >= '0' && *at <= '9') || (*at == '.' && !has_point); at++) {
        if (*at == '.') {
            has_point = true;
            continue;
        }
        has_digit = true;
        digits = digits * 10 + (*at - '0');
        unit *= has_point ? 10 : 1;
    }
    if (!has_digit || !(digits / unit <= FWI_MOST_WEIGHT))
        return NULL;
    *out = (float)(digits / unit);
    return at;
}

bool fwi_weighted_next(const char **list, fwi_weighted_name *out)
{
    if (is_empty_list(*list))
        return false;
    const char *at = *list + strspn(*list, LIST_BLANKS);
    const size_t length = strcspn(at, LIST_BLANKS ",");
    if (length == 0 || length > FW_MAX_BLOCK_NAME)
        return false;
    *out = (fwi_weighted_name){.weight = 1};
    memcpy(out->name, at, length);
    at += length;
    at += strspn(at, LIST_BLANKS);
    if (*at && *at != ',')
        at = read_weight(at, &out->weight);
    if (!at)
        return false;
    at += strspn(at, LIST_BLANKS);
    if (*at && *at != ',')
        return false;
    *list = at + (*at == ',');
    return true;
}

bool fwi_weighted_is_valid(const char *list)
{
    for (fwi_weighted_name entry; !is_empty_list(list);)
        if (!fwi_weighted_next(&list, &entry))
            return false;
    return true;
}
