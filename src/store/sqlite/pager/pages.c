#include "store/sqlite/pager/pages.h"

bool fwi_pages_put(fwi_pages *pages, uint32_t number, const uint8_t *bytes)
{
    uint8_t *page = fwi_pages_find(pages, number);
    if (!page) {
        if (fwi_reserve(pages->allocator, &pages->by_number, ((size_t)number + 1) * sizeof page) &&
            fwi_reserve(pages->allocator, &pages->numbers, (pages->count + 1) * sizeof number))
            page = fwi_alloc(pages->allocator, FWI_PAGE);
        if (!page)
            return false;
        ((uint8_t **)pages->by_number.data)[number] = page;
        ((uint32_t *)pages->numbers.data)[pages->count++] = number;
    }
    memcpy(page, bytes, FWI_PAGE);
    return true;
}

void fwi_pages_cut(fwi_pages *pages, uint64_t number)
{
    uint32_t *numbers = pages->numbers.data, kept = 0;
    uint8_t **by_number = pages->by_number.data;
    for (uint32_t i = 0; i < pages->count; i++) {
        if (numbers[i] < number) {
            numbers[kept++] = numbers[i];
        } else {
            fwi_free(*pages->allocator, by_number[numbers[i]]);
            by_number[numbers[i]] = NULL;
        }
    }
    pages->count = kept;
}

static int compare_numbers(const void *a, const void *b)
{
    const uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

void fwi_pages_sort(fwi_pages *pages)
{
    if (pages->count > 1)
        qsort(pages->numbers.data, pages->count, sizeof(uint32_t), compare_numbers);
}

void fwi_pages_destroy(fwi_pages *pages)
{
    fwi_pages_cut(pages, 0);
    fwi_free(*pages->allocator, pages->by_number.data);
    fwi_free(*pages->allocator, pages->numbers.data);
}
