/*
 * Solves continents on a thread of its own, for a caller that must not stall, such as a server. It
 * works around the places that it is asked about, and keeps those from being dropped for as long as
 * the asking goes on. Use it from one thread at a time.
 */
#ifndef FWI_PREPARER_H
#define FWI_PREPARER_H

#include <farwood/world.h>

#include "base/export.h"

/* NULL stands for a world whose land is always ready, and every function accepts it. */
typedef struct fwi_preparer fwi_preparer;

/* Destroy it before the world. */
FWI_EXPORT fw_result fwi_preparer_create(const fw_world *world, fwi_preparer **out_preparer,
                                         fw_error *error);

/* Waits for a solve that is under way. */
FWI_EXPORT void fwi_preparer_destroy(fwi_preparer *preparer);

/* Starts the next solve, and forgets the places that were not asked about lately. Call it often. */
FWI_EXPORT void fwi_preparer_update(fwi_preparer *preparer);

FWI_EXPORT bool fwi_preparer_ask(fwi_preparer *preparer, fw_vec3 place);

/* Whether the land within 2 km of the place is ready. If not, it will be. This never waits. */
static inline bool fwi_is_prepared(fwi_preparer *preparer, fw_vec3 place)
{
    return !preparer || fwi_preparer_ask(preparer, place);
}

#endif
