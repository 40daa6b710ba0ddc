/* Solved continents, which all threads share. The least recently used is dropped first. */
#ifndef FWI_CONTINENT_CACHE_H
#define FWI_CONTINENT_CACHE_H

#include "base/thread.h"
#include "gen/land.h"
#include "gen/v2/land/continent.h"

/* Beyond either limit, the cache keeps only the continents that are in use or held. */
enum { FWI_CONTINENT_BYTES = 128 << 20, FWI_MOST_CONTINENTS = 64 };

typedef struct fwi_cached_continent {
    struct fwi_cached_continent *next; /* the next less recently used */
    uint64_t seed;                     /* of its plate */
    fw_region bounds;                  /* of its plate */
    fwi_continent *continent;          /* NULL until it is solved, and if that failed */
    uint32_t users;
    bool is_solving;
} fwi_cached_continent;

typedef struct fwi_continent_cache {
    const fwi_globe *globe;
    fwi_mutex lock;
    fwi_condition solved;
    fwi_cached_continent *first;
    fwi_land_hold *holds;
} fwi_continent_cache;

bool fwi_continent_cache_init(fwi_continent_cache *cache, const fwi_globe *globe);
void fwi_continent_cache_destroy(fwi_continent_cache *cache);

/* Solves the plate, or waits for the thread that is solving it. NULL when out of memory. */
fwi_cached_continent *fwi_continent_acquire(fwi_continent_cache *cache, const fwi_plate *plate);
void fwi_continent_release(fwi_continent_cache *cache, fwi_cached_continent *entry);

/* It counts as a use, so that a continent that is found ready is not the next to be dropped. */
bool fwi_continent_is_solved(fwi_continent_cache *cache, const fwi_plate *plate);

/* As `hold` in fwi_generator_ops. What is no longer held is dropped at the next solve. */
void fwi_continent_hold(fwi_continent_cache *cache, fwi_land_hold *hold, const fw_region *region);

#endif
