/* The checksums of a save's rows and of its log. docs/formats/save.md specifies them. */
#ifndef FWI_CHECKSUM_H
#define FWI_CHECKSUM_H

#include "base/hash.h"
#include "codec/bytes.h"
#include "store/sqlite/pager/pages.h"

static inline uint64_t fwi_word_at(const uint8_t *b)
{
    return (uint64_t)b[0] | (uint64_t)b[1] << 8 | (uint64_t)b[2] << 16 | (uint64_t)b[3] << 24 |
           (uint64_t)b[4] << 32 | (uint64_t)b[5] << 40 | (uint64_t)b[6] << 48 |
           (uint64_t)b[7] << 56;
}

static inline uint64_t fwi_checksum(uint64_t hash, const uint8_t *bytes, size_t size)
{
    hash = fwi_hash(hash, size);
    for (; size >= 8; bytes += 8, size -= 8)
        hash = fwi_hash(hash, fwi_word_at(bytes));
    return fwi_hash(hash, fwi_get_fixed(&(fwi_reader){bytes, size, false}, size));
}

/* Faster than fwi_checksum(), because no word's hash depends on the previous word's. */
static inline uint64_t fwi_page_checksum(uint64_t hash, const uint8_t *page)
{
    uint64_t sum = 0;
    for (size_t at = 0; at < FWI_PAGE; at += 8)
        sum += fwi_hash(at, fwi_word_at(page + at));
    return fwi_hash(hash, sum);
}

#endif
