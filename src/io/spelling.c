#include "io/spelling.h"

enum { MAX_LETTERS = 32, SHORTEST_PART = 3 };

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
