/* A rate limit that allows bursts. */
#ifndef FWI_NET_WIRE_TOKEN_BUCKET_H
#define FWI_NET_WIRE_TOKEN_BUCKET_H

#include "base/maths.h"

typedef struct fwi_token_bucket {
    double tokens;
    double per_second, capacity;
} fwi_token_bucket;

static inline fwi_token_bucket fwi_full_bucket(double per_second, double capacity)
{
    return (fwi_token_bucket){capacity, per_second, capacity};
}

static inline void fwi_bucket_refill(fwi_token_bucket *bucket, double seconds)
{
    bucket->tokens = fwi_min(bucket->tokens + seconds * bucket->per_second, bucket->capacity);
}

static inline bool fwi_bucket_is_empty(const fwi_token_bucket *bucket)
{
    return bucket->tokens < 1;
}

/* Takes a token even from an empty bucket, which then has a debt to refill. */
static inline void fwi_bucket_charge(fwi_token_bucket *bucket)
{
    bucket->tokens--;
}

/* Takes a token if there is one. */
static inline bool fwi_bucket_take(fwi_token_bucket *bucket)
{
    if (fwi_bucket_is_empty(bucket))
        return false;
    fwi_bucket_charge(bucket);
    return true;
}

/* Takes that many tokens if it has them. */
static inline bool fwi_bucket_take_many(fwi_token_bucket *bucket, double tokens)
{
    if (bucket->tokens < tokens)
        return false;
    bucket->tokens -= tokens;
    return true;
}

#endif
