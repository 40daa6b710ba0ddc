#include "io/heightmap/sentinels.h"

#include <math.h>
#include <stdbool.h>

static bool is_customary(float value)
{
    return fabsf(value) >= 999 &&
           (value == -999 || value == -9999 || value == -99999 || value == -999999 ||
            value == -32767 || value == -32768 || value == 32767 || value == 65535);
}

/*
 * Whether the neighbour is near enough for the value to be a real height. The positive sentinels
 * allow a larger step, since heights in centimetres reach them.
 */
static bool leads_up_to(float neighbour, float value)
{
    return fabsf(neighbour - value) <= (value > 0 ? value / 4 : 500);
}

/* A sea bed may truly lie at -999, and then the ground beside it is about as deep. */
float fwi_sentinels_clear(float *row, uint32_t width)
{
    float found = 0;
    for (uint32_t first = 0, end; first < width; first = end) {
        const float value = row[first];
        end = first + 1;
        if (!is_customary(value))
            continue;
        while (end < width && row[end] == value)
            end++;
        if ((first > 0 && leads_up_to(row[first - 1], value)) ||
            (end < width && leads_up_to(row[end], value)))
            continue;
        found = value;
        for (uint32_t x = first; x < end; x++)
            row[x] = NAN;
    }
    return found;
}
