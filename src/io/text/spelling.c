#include "io/text/spelling.h"

#include <stdio.h>

enum { MAX_LETTERS = 32, SHORTEST_PART = 3, LETTERS_PER_SLIP = 3, MAX_SLIPS = 3 };

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Optimal string alignment: insertions, deletions, changes and swaps of neighbours. */
static size_t edit_distance(fwi_span a, fwi_span b)
{
    size_t cost[MAX_LETTERS + 1][MAX_LETTERS + 1] = {{0}};
    for (size_t i = 0; i <= a.length; i++) {
        for (size_t j = 0; j <= b.length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            const int from = fwi_lower(a.text[i - 1]);
            const int to = fwi_lower(b.text[j - 1]);
            cost[i][j] =
                least(least(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + (from != to));
            if (i > 1 && j > 1 && from == fwi_lower(b.text[j - 2]) &&
                to == fwi_lower(a.text[i - 2]))
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a.length][b.length];
}

size_t fwi_spelling_distance(fwi_span typed, fwi_span known)
{
    const size_t distance =
        edit_distance(fwi_span_before(typed, MAX_LETTERS), fwi_span_before(known, MAX_LETTERS));
    const bool part = typed.length >= SHORTEST_PART && fwi_span_search(known, typed) < known.length;
    return part ? least(distance, 1) : distance;
}

size_t fwi_spelling_tolerance(fwi_span typed)
{
    size_t letters = 0;
    for (size_t i = 0; i < typed.length; i++)
        letters += (typed.text[i] & 0xc0) != 0x80;
    return least(letters / LETTERS_PER_SLIP, MAX_SLIPS);
}

bool fwi_spelling_is_close(fwi_span typed, const char *known)
{
    return fwi_spelling_distance(typed, fwi_span_of(known)) <= fwi_spelling_tolerance(typed);
}

fwi_hint fwi_hint_of(const char *meant)
{
    fwi_hint hint = {""};
    if (meant)
        (void)snprintf(hint.text, sizeof hint.text, "; did you mean %s?", meant);
    return hint;
}

fwi_hint fwi_hint_if_close(fwi_span typed, const char *nearest)
{
    return fwi_hint_of(fwi_spelling_is_close(typed, nearest) ? nearest : NULL);
}
