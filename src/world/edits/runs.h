/*
 * The words of a block or ground record: runs of places that have one value, in order.
 *
 * Unedited places are left out, and neighbours of one value are one run. So equal contents are
 * equal words, a lone edit costs 8 bytes, and so does a full chunk.
 */
#ifndef FWI_RUNS_H
#define FWI_RUNS_H

#include "world/edits/record.h"

/*
 * A block's value has its id in the low half. In a coarse cell the high half is the height within
 * the cell of its highest edit. The ground's value is the bits of a float.
 */
#define FWI_UNEDITED UINT32_MAX

static inline uint32_t fwi_place(int64_t x, int64_t y, int64_t z)
{
    const uint32_t mask = FWI_CHUNK - 1;
    return ((uint32_t)y & mask) << 10 | ((uint32_t)z & mask) << 5 | ((uint32_t)x & mask);
}

static inline uint64_t fwi_run(uint32_t first, uint32_t last, uint32_t value)
{
    return (uint64_t)(last << 16 | first) << 32 | value;
}

static inline uint32_t fwi_run_first(uint64_t run)
{
    return (uint16_t)(run >> 32);
}

static inline uint32_t fwi_run_last(uint64_t run)
{
    return (uint32_t)(run >> 48);
}

static inline float fwi_run_height(uint64_t run)
{
    const uint32_t value = (uint32_t)run;
    float height;
    memcpy(&height, &value, sizeof height);
    return height;
}

/* The box around a run of that record, in cells at level 0. */
static inline fwi_cells fwi_run_box(fwi_record_key key, uint64_t run)
{
    const uint32_t first = fwi_run_first(run), last = fwi_run_last(run);
    const int shifts[3] = {0, 10, 5};
    const int64_t corner[3] = {key.x, key.y, key.z}, scale = (int64_t)1 << key.level;
    fwi_cells box = {0};
    for (int k = 0; k < 3; k++) {
        const bool wraps = (first ^ last) >> shifts[k] >> FWI_CHUNK_SHIFT;
        box.low[k] = (corner[k] * FWI_CHUNK + (wraps ? 0 : first >> shifts[k] & 31)) * scale;
        box.high[k] = (corner[k] * FWI_CHUNK + (wraps ? 31 : last >> shifts[k] & 31) + 1) * scale;
    }
    return box;
}

/* The first run, from number `from` on, that ends at or after the place. */
static inline uint32_t fwi_runs_seek(const fwi_words *runs, uint32_t from, uint32_t place)
{
    const uint32_t end = fwi_words_count(runs);
    if (!runs || from >= end || fwi_run_last(runs->at[from]) >= place)
        return from;
    const uint64_t least = (uint64_t)place << 48;
    for (uint32_t left = end - from, half; left > 1; left -= half) {
        half = left / 2;
        from += runs->at[from + half] < least ? half : 0;
    }
    return from + 1;
}

/* A search of a record that is not in the cache waits for one line after another. This asks for all
 * those around where the place would be if the runs were spread evenly. */
static inline void fwi_runs_expect(const fwi_words *runs, uint32_t place)
{
    enum { LINE = 8, REACH = 8 * LINE };
    const uint32_t count = fwi_words_count(runs), guess = count * place / FWI_CHUNK_BLOCKS;
    for (uint32_t n = guess > REACH ? guess - REACH : 0; n < count && n < guess + 2 * REACH;
         n += LINE)
        FWI_PREFETCH_LINE(&runs->at[n]);
}

/* The values of `count` places from `first`. */
static inline void fwi_runs_expand(const fwi_words *runs, uint32_t first, uint32_t count,
                                   uint32_t *out)
{
    memset(out, 0xff, count * sizeof *out);
    for (uint32_t n = fwi_runs_seek(runs, 0, first);
         n < fwi_words_count(runs) && fwi_run_first(runs->at[n]) < first + count; n++) {
        const uint64_t run = runs->at[n];
        for (uint32_t i = fwi_run_first(run) > first ? fwi_run_first(run) - first : 0;
             i < count && first + i <= fwi_run_last(run); i++)
            out[i] = (uint32_t)run;
    }
}

/*
 * The value at a place, for a walk that only goes forwards through the runs from `*next` to `end`.
 * It lowers `*last` to where that value ends.
 */
static inline uint32_t fwi_runs_value(const uint64_t *runs, uint32_t *next, uint32_t end,
                                      uint32_t place, uint32_t *last)
{
    while (*next < end && fwi_run_last(runs[*next]) < place)
        ++*next;
    if (*next >= end)
        return FWI_UNEDITED;
    const uint64_t run = runs[*next];
    const bool is_inside = fwi_run_first(run) <= place;
    const uint32_t limit = is_inside ? fwi_run_last(run) : fwi_run_first(run) - 1;
    *last = limit < *last ? limit : *last;
    return is_inside ? (uint32_t)run : FWI_UNEDITED;
}

/* The box around the places whose values differ between two lists of runs, in cells of level 0. */
fwi_cells fwi_runs_compare(fwi_record_key key, const uint64_t *a, uint32_t a_count,
                           const uint64_t *b, uint32_t b_count);

/* Runs on their way into a record. These may be FWI_UNEDITED. */
typedef struct fwi_run_list {
    uint32_t count;
    uint64_t at[FWI_CHUNK_BLOCKS];
} fwi_run_list;

/* `first` lies after all that is in the list. */
static inline void fwi_runs_add(fwi_run_list *list, uint32_t first, uint32_t last, uint32_t value)
{
    const uint64_t before = list->count ? list->at[list->count - 1] : 0;
    if (list->count && (uint32_t)before == value && fwi_run_last(before) + 1 == first)
        list->at[list->count - 1] = fwi_run(fwi_run_first(before), last, value);
    else
        list->at[list->count++] = fwi_run(first, last, value);
}

#endif
