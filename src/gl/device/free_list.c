#include "gl/device/free_list.h"

/* Puts a range on the free list, and merges it with the gaps that it touches. */
static void open_gap(fwi_gl_free_list *list, fwi_gl_range range)
{
    fwi_gl_range *gaps = list->gaps.data;
    uint32_t from = 0;
    while (from < list->gap_count && gaps[from].first + gaps[from].count < range.first)
        from++;
    uint32_t to = from;
    for (; to < list->gap_count && gaps[to].first <= range.first + range.count; to++) {
        range.first = gaps[to].first < range.first ? gaps[to].first : range.first;
        range.count += gaps[to].count;
    }
    memmove(&gaps[from + 1], &gaps[to], (list->gap_count - to) * sizeof *gaps);
    gaps[from] = range;
    list->gap_count = list->gap_count + 1 - (to - from);
}

bool fwi_gl_free_list_reserve(fwi_gl_free_list *list, const fw_allocator *allocator)
{
    /* A list has at most one more gap than ranges. */
    return fwi_reserve(allocator, &list->gaps, (list->range_count + 3) * sizeof(fwi_gl_range));
}

bool fwi_gl_free_list_take(fwi_gl_free_list *list, uint32_t count, fwi_gl_range *out)
{
    fwi_gl_range *gaps = list->gaps.data;
    uint32_t i = 0;
    while (i < list->gap_count && gaps[i].count < count)
        i++;
    if (i == list->gap_count)
        return false;
    *out = (fwi_gl_range){gaps[i].first, count};
    gaps[i] = (fwi_gl_range){gaps[i].first + count, gaps[i].count - count};
    if (gaps[i].count == 0)
        memmove(&gaps[i], &gaps[i + 1], (--list->gap_count - i) * sizeof *gaps);
    list->range_count++;
    return true;
}

void fwi_gl_free_list_give(fwi_gl_free_list *list, fwi_gl_range range)
{
    if (range.count == 0)
        return;
    open_gap(list, range);
    list->range_count--;
}

void fwi_gl_free_list_extend(fwi_gl_free_list *list, uint32_t capacity)
{
    open_gap(list, (fwi_gl_range){list->capacity, capacity - list->capacity});
    list->capacity = capacity;
}

void fwi_gl_free_list_destroy(fwi_gl_free_list *list, const fw_allocator *allocator)
{
    fwi_free(*allocator, list->gaps.data);
}
