/* Little-endian bytes, written and read with bounds. Test `failed` once, at the end. */
#ifndef FWI_BYTES_H
#define FWI_BYTES_H

#include "base/memory.h"

/* Initialise it with only the allocator set, and free `buffer.data`. */
typedef struct fwi_writer {
    const fw_allocator *allocator;
    fwi_buffer buffer;
    size_t size;
    bool failed; /* for lack of memory */
} fwi_writer;

static inline void fwi_put_bytes(fwi_writer *w, const void *bytes, size_t size)
{
    w->failed = w->failed || !fwi_reserve(w->allocator, &w->buffer, w->size + size);
    if (w->failed || size == 0)
        return;
    memcpy((char *)w->buffer.data + w->size, bytes, size);
    w->size += size;
}

static inline void fwi_put_fixed(fwi_writer *w, uint64_t value, size_t size)
{
    uint8_t bytes[8];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
    fwi_put_bytes(w, bytes, size);
}

/* Seven bits in each byte, the lowest first. The eighth bit says that more bytes follow. */
static inline void fwi_put_count(fwi_writer *w, uint64_t value)
{
    uint8_t bytes[10];
    size_t size = 0;
    for (; value >= 128; value >>= 7)
        bytes[size++] = (uint8_t)(value | 128);
    bytes[size++] = (uint8_t)value;
    fwi_put_bytes(w, bytes, size);
}

/* Zigzag encoding: 0, -1, 1, -2 and so on become the counts 0, 1, 2, 3. */
static inline void fwi_put_signed(fwi_writer *w, int64_t value)
{
    fwi_put_count(w, value < 0 ? ~((uint64_t)value << 1) : (uint64_t)value << 1);
}

static inline void fwi_put_double(fwi_writer *w, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    fwi_put_fixed(w, bits, sizeof bits);
}

/* Also writes the terminating zero. */
static inline void fwi_put_text(fwi_writer *w, const char *text)
{
    fwi_put_bytes(w, text, strlen(text) + 1);
}

/* After a failure everything reads as zero or empty. */
typedef struct fwi_reader {
    const uint8_t *bytes;
    size_t left;
    bool failed;
} fwi_reader;

/* NULL on failure. */
static inline const uint8_t *fwi_get_bytes(fwi_reader *r, uint64_t size)
{
    r->failed |= size > r->left;
    if (r->failed || !r->bytes)
        return NULL;
    r->bytes += size;
    r->left -= (size_t)size;
    return r->bytes - size;
}

static inline uint64_t fwi_get_fixed(fwi_reader *r, size_t size)
{
    const uint8_t *bytes = fwi_get_bytes(r, size);
    uint64_t value = 0;
    for (size_t i = 0; bytes && i < size; i++)
        value |= (uint64_t)bytes[i] << 8 * i;
    return value;
}

/* Fails if the count is above `most`. */
static inline uint64_t fwi_get_count(fwi_reader *r, uint64_t most)
{
    uint64_t value = 0, byte = 128;
    for (unsigned shift = 0; byte >= 128 && shift < 64; shift += 7) {
        byte = fwi_get_fixed(r, 1);
        value |= (byte & 127) << shift;
    }
    r->failed |= byte >= 128 || value > most;
    return r->failed ? 0 : value;
}

/* Fails unless the value is from `-most - 1` to `most`. */
static inline int64_t fwi_get_signed(fwi_reader *r, int64_t most)
{
    const uint64_t value = fwi_get_count(r, 2 * (uint64_t)most + 1);
    return value & 1 ? -(int64_t)(value >> 1) - 1 : (int64_t)(value >> 1);
}

static inline double fwi_get_double(fwi_reader *r)
{
    const uint64_t bits = fwi_get_fixed(r, sizeof bits);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* The text points into the reader's bytes. */
static inline const char *fwi_get_text(fwi_reader *r)
{
    const uint8_t *end = r->left ? memchr(r->bytes, 0, r->left) : NULL;
    const uint8_t *text = fwi_get_bytes(r, end ? (uint64_t)(end - r->bytes) + 1 : UINT64_MAX);
    return text ? (const char *)text : "";
}

#endif
