#include "gen/v2/land/continent_cache.h"

#include "base/memory.h"

bool fwi_continent_cache_init(fwi_continent_cache *cache, const fwi_globe *globe)
{
    cache->globe = globe;
    cache->first = NULL;
    cache->holds = NULL;
    if (!fwi_mutex_init(&cache->lock))
        return false;
    if (fwi_condition_init(&cache->solved))
        return true;
    fwi_mutex_destroy(&cache->lock);
    return false;
}

static void free_entries(const fwi_globe *globe, fwi_cached_continent *entry)
{
    for (fwi_cached_continent *next; entry; entry = next) {
        next = entry->next;
        fwi_continent_destroy(globe, entry->continent);
        fwi_free(globe->allocator, entry);
    }
}

void fwi_continent_cache_destroy(fwi_continent_cache *cache)
{
    free_entries(cache->globe, cache->first);
    fwi_condition_destroy(&cache->solved);
    fwi_mutex_destroy(&cache->lock);
}

/* Moves the entry to the front. */
static fwi_cached_continent *find_entry(fwi_continent_cache *cache, uint64_t seed)
{
    fwi_cached_continent **link = &cache->first;
    while (*link && (*link)->seed != seed)
        link = &(*link)->next;
    fwi_cached_continent *entry = *link;
    if (entry && entry != cache->first) {
        *link = entry->next;
        entry->next = cache->first;
        cache->first = entry;
    }
    return entry;
}

static bool is_held(const fwi_continent_cache *cache, fw_region bounds)
{
    for (const fwi_land_hold *hold = cache->holds; hold; hold = hold->next) {
        const fw_region r = hold->region;
        if (r.x0 <= bounds.x1 && r.x1 >= bounds.x0 && r.z0 <= bounds.z1 && r.z1 >= bounds.z0)
            return true;
    }
    return false;
}

/* Returns a list of the entries that are beyond the limits, to free once the lock is released. */
static fwi_cached_continent *take_excess(fwi_continent_cache *cache)
{
    fwi_cached_continent *excess = NULL;
    size_t bytes = 0, count = 0;
    for (fwi_cached_continent **link = &cache->first; *link;) {
        fwi_cached_continent *entry = *link;
        bytes += entry->continent ? entry->continent->bytes : 0;
        if ((++count <= FWI_MOST_CONTINENTS && bytes <= FWI_CONTINENT_BYTES) || entry->users > 0 ||
            is_held(cache, entry->bounds)) {
            link = &entry->next;
            continue;
        }
        *link = entry->next;
        entry->next = excess;
        excess = entry;
    }
    return excess;
}

fwi_cached_continent *fwi_continent_acquire(fwi_continent_cache *cache, const fwi_plate *plate)
{
    fwi_cached_continent *excess = NULL;
    fwi_mutex_lock(&cache->lock);
    fwi_cached_continent *entry = find_entry(cache, plate->seed);
    if (!entry && (entry = fwi_alloc(&cache->globe->allocator, sizeof *entry))) {
        *entry =
            (fwi_cached_continent){.next = cache->first,
                                   .seed = plate->seed,
                                   .bounds = {plate->x - plate->radius, plate->z - plate->radius,
                                              plate->x + plate->radius, plate->z + plate->radius}};
        cache->first = entry;
    }
    if (!entry) {
        fwi_mutex_unlock(&cache->lock);
        return NULL;
    }
    entry->users++;
    while (entry->is_solving)
        fwi_condition_wait(&cache->solved, &cache->lock);
    if (!entry->continent) {
        entry->is_solving = true;
        fwi_mutex_unlock(&cache->lock);
        fwi_continent *continent = fwi_continent_solve(cache->globe, plate);
        fwi_mutex_lock(&cache->lock);
        entry->continent = continent;
        entry->is_solving = false;
        fwi_condition_wake_all(&cache->solved);
        excess = take_excess(cache);
    }
    if (!entry->continent) {
        entry->users--;
        entry = NULL;
    }
    fwi_mutex_unlock(&cache->lock);
    free_entries(cache->globe, excess);
    return entry;
}

void fwi_continent_release(fwi_continent_cache *cache, fwi_cached_continent *entry)
{
    fwi_mutex_lock(&cache->lock);
    entry->users--;
    fwi_mutex_unlock(&cache->lock);
}

void fwi_continent_hold(fwi_continent_cache *cache, fwi_land_hold *hold, const fw_region *region)
{
    fwi_mutex_lock(&cache->lock);
    if (hold->link) {
        *hold->link = hold->next;
        if (hold->next)
            hold->next->link = hold->link;
        hold->link = NULL;
    }
    if (region) {
        *hold = (fwi_land_hold){cache->holds, &cache->holds, *region};
        if (hold->next)
            hold->next->link = &hold->next;
        cache->holds = hold;
    }
    fwi_mutex_unlock(&cache->lock);
}

bool fwi_continent_is_solved(fwi_continent_cache *cache, const fwi_plate *plate)
{
    fwi_mutex_lock(&cache->lock);
    const fwi_cached_continent *entry = find_entry(cache, plate->seed);
    const bool is_solved = entry && entry->continent;
    fwi_mutex_unlock(&cache->lock);
    return is_solved;
}
