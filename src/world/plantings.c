/* One array of changes, each linked into a chain: a planting by its plot, and a felling by its id.
 */
#include "world/plantings.h"

#include "base/hash.h"
#include "base/maths.h"
#include "base/memory.h"
#include "base/thread.h"
#include "world/listed_trees.h"

#include <stdatomic.h>

enum { SIDE = 64, FELLING_CHAINS = 16384 };

typedef struct link {
    fwi_tree_change change;
    uint32_t earlier; /* in its chain, counted from 1 */
} link;

struct fwi_plantings {
    fw_allocator allocator;
    fwi_mutex mutex;
    fwi_buffer links;
    atomic_uint count;
    atomic_uint plots[SIDE * SIDE], fellings[FELLING_CHAINS]; /* the latest of each chain */
};

fwi_plantings *fwi_plantings_create(const fw_allocator *allocator)
{
    fwi_plantings *plantings = fwi_alloc_zeroed(allocator, sizeof *plantings);
    if (!plantings || !fwi_mutex_init(&plantings->mutex)) {
        fwi_free(*allocator, plantings);
        return NULL;
    }
    plantings->allocator = *allocator;
    return plantings;
}

void fwi_plantings_destroy(fwi_plantings *plantings)
{
    if (!plantings)
        return;
    fwi_mutex_destroy(&plantings->mutex);
    fwi_free(plantings->allocator, plantings->links.data);
    fwi_free(plantings->allocator, plantings);
}

static atomic_uint *plot_chain(fwi_plantings *plantings, int64_t x, int64_t z)
{
    return &plantings->plots[(z & (SIDE - 1)) * SIDE + (x & (SIDE - 1))];
}

bool fwi_plantings_add(fwi_plantings *plantings, const fwi_tree_change *change,
                       uint32_t *out_number)
{
    atomic_uint *chain = change->planted
                             ? plot_chain(plantings, fwi_floor(change->tree.x / FWI_PLOT),
                                          fwi_floor(change->tree.z / FWI_PLOT))
                             : &plantings->fellings[fwi_mix(change->felled) % FELLING_CHAINS];
    fwi_mutex_lock(&plantings->mutex);
    const uint32_t number = *out_number = atomic_load(&plantings->count);
    const bool added = number < UINT32_MAX && fwi_reserve(&plantings->allocator, &plantings->links,
                                                          ((size_t)number + 1) * sizeof(link));
    if (added) {
        ((link *)plantings->links.data)[number] = (link){*change, atomic_load(chain)};
        atomic_store(chain, number + 1);
        atomic_store(&plantings->count, number + 1);
    }
    fwi_mutex_unlock(&plantings->mutex);
    return added;
}

uint32_t fwi_plantings_count(const fwi_plantings *plantings)
{
    return atomic_load(&plantings->count);
}

static link link_at(fwi_plantings *plantings, uint32_t number)
{
    fwi_mutex_lock(&plantings->mutex);
    const link found = ((const link *)plantings->links.data)[number];
    fwi_mutex_unlock(&plantings->mutex);
    return found;
}

fwi_tree_change fwi_plantings_at(fwi_plantings *plantings, uint32_t number)
{
    return link_at(plantings, number).change;
}

bool fwi_plantings_felled(fwi_plantings *plantings, uint64_t id)
{
    uint32_t at = fwi_plantings_count(plantings)
                      ? atomic_load(&plantings->fellings[fwi_mix(id) % FELLING_CHAINS])
                      : 0;
    while (at) {
        const link found = link_at(plantings, at - 1);
        if (found.change.felled == id)
            return true;
        at = found.earlier;
    }
    return false;
}

bool fwi_plantings_visit(fwi_plantings *plantings, fw_region region, fwi_planting_visitor visit,
                         void *user)
{
    const int64_t x0 = fwi_floor(region.x0 / FWI_PLOT), x1 = fwi_floor(region.x1 / FWI_PLOT);
    const int64_t z0 = fwi_floor(region.z0 / FWI_PLOT), z1 = fwi_floor(region.z1 / FWI_PLOT);
    for (int64_t z = z0; fwi_plantings_count(plantings) && z <= z1 && z < z0 + SIDE; z++) {
        for (int64_t x = x0; x <= x1 && x < x0 + SIDE; x++) {
            for (uint32_t at = atomic_load(plot_chain(plantings, x, z)); at;) {
                const link found = link_at(plantings, at - 1);
                if (!visit(user, at - 1, &found.change.tree))
                    return false;
                at = found.earlier;
            }
        }
    }
    return true;
}
