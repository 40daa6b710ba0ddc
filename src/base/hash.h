/* Hashing: the only source of randomness. A world's bits depend on every line here. */
#ifndef FWI_HASH_H
#define FWI_HASH_H

#include <stdint.h>
#include <string.h>

/* A bijection that avalanches; the constants are those of SplitMix64 (Steele et al., 2014). */
static inline uint64_t fwi_mix(uint64_t bits)
{
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebu;
    return bits ^ (bits >> 31);
}

static inline uint64_t fwi_hash(uint64_t hash, uint64_t value)
{
    return fwi_mix(hash + 0x9e3779b97f4a7c15u + value * 0xd1342543de82ef95u);
}

static inline uint64_t fwi_hash_cell(uint64_t seed, int64_t x, int64_t z)
{
    return fwi_hash(fwi_hash(seed, (uint64_t)x), (uint64_t)z);
}

static inline uint64_t fwi_hash_text(uint64_t hash, const char *text)
{
    for (; *text; text++)
        hash = fwi_hash(hash, (unsigned char)*text);
    return hash;
}

static inline uint64_t fwi_hash_double(uint64_t hash, double value)
{
    value += 0.0; /* -0 and 0 are one value */
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return fwi_hash(hash, bits);
}

/*
 * For deletion from a hash table with linear probing: whether the entry at `at`, whose hash leads
 * to `home`, can still be found after it is moved back into `gap`.
 */
static inline int fwi_may_move_up(size_t at, size_t home, size_t gap, size_t mask)
{
    return ((at - home) & mask) >= ((at - gap) & mask);
}

/* Turns one of a hash's four 16-bit fields into a random number strictly between 0 and 1. */
static inline float fwi_die(uint64_t hash, unsigned which)
{
    return ((float)((hash >> (16 * which)) & 0xffff) + 0.5f) * 0x1p-16f;
}

#endif
