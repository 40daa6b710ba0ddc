/* Pages of a save that are held in memory, by their number from 0. */
#ifndef FWI_PAGES_H
#define FWI_PAGES_H

#include "base/memory.h"

enum { FWI_PAGE = 4096 };

/* Where SQLite's header, which starts page 0, has its fields. */
enum {
    FWI_HEADER_PAGE_SIZE = 16,
    FWI_HEADER_JOURNAL_MODES = 18,
    FWI_HEADER_CHANGE_COUNTER = 24,
    FWI_HEADER_PAGE_COUNT = 28,
    FWI_HEADER_FREE_LIST = 32,
    FWI_HEADER_SCHEMA_COOKIE = 40,
    FWI_HEADER_AUTO_VACUUM = 52,
    FWI_HEADER_USER_VERSION = 60,
    FWI_HEADER_APPLICATION_ID = 68,
    FWI_HEADER_VALID_FOR = 92,
    FWI_HEADER_LAST_WRITER = 96,
    FWI_HEADER_BYTES = 100
};

#define FWI_APPLICATION_ID 1180136310 /* "FWsv" */

/* SQLite's numbers are big-endian, and so are those of the log. */
static inline uint64_t fwi_get_big(const uint8_t *bytes, size_t size)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | bytes[i];
    return value;
}

static inline void fwi_put_big(uint8_t *bytes, uint64_t value, size_t size)
{
    for (size_t i = size; i-- > 0; value >>= 8)
        bytes[i] = (uint8_t)value;
}

static inline uint64_t fwi_pages_for(uint64_t bytes)
{
    return (bytes + FWI_PAGE - 1) / FWI_PAGE;
}

/* Initialise it with only the allocator set. */
typedef struct fwi_pages {
    const fw_allocator *allocator;
    fwi_buffer by_number; /* pointers, NULL where there is no page */
    fwi_buffer numbers;   /* of the pages that are held */
    uint32_t count;
} fwi_pages;

static inline uint8_t *fwi_pages_find(const fwi_pages *pages, uint64_t number)
{
    return number < pages->by_number.size / sizeof(uint8_t *)
               ? ((uint8_t **)pages->by_number.data)[number]
               : NULL;
}

static inline uint32_t fwi_pages_number(const fwi_pages *pages, uint32_t index)
{
    return ((const uint32_t *)pages->numbers.data)[index];
}

/* Adds a copy of the page, or replaces it. False when out of memory. */
bool fwi_pages_put(fwi_pages *pages, uint32_t number, const uint8_t *bytes);

/* Drops the pages from that number on. */
void fwi_pages_cut(fwi_pages *pages, uint64_t number);

/* Makes fwi_pages_number() ascend with its index. */
void fwi_pages_sort(fwi_pages *pages);

void fwi_pages_destroy(fwi_pages *pages);

#endif
