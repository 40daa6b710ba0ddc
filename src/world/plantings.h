/* The trees that were planted or felled at run time. All of it may be called from any thread. */
#ifndef FWI_PLANTINGS_H
#define FWI_PLANTINGS_H

#include <farwood/world.h>

typedef struct fwi_plantings fwi_plantings;

/* NULL when out of memory. */
fwi_plantings *fwi_plantings_create(const fw_allocator *allocator);
void fwi_plantings_destroy(fwi_plantings *plantings);

/* Each planting and each felling is a change, and they are numbered from 0. */
typedef struct fwi_tree_change {
    fw_listed_tree tree; /* for a felling, only its place */
    uint64_t felled;     /* the id */
    bool planted;
} fwi_tree_change;

/* False when out of memory. */
bool fwi_plantings_add(fwi_plantings *plantings, const fwi_tree_change *change,
                       uint32_t *out_number);

uint32_t fwi_plantings_count(const fwi_plantings *plantings);
fwi_tree_change fwi_plantings_at(fwi_plantings *plantings, uint32_t number);
bool fwi_plantings_felled(fwi_plantings *plantings, uint64_t id);

/* Visits at least those planted in `region`. Return false to stop. No lock is held meanwhile. */
typedef bool (*fwi_planting_visitor)(void *user, uint32_t number, const fw_listed_tree *tree);
bool fwi_plantings_visit(fwi_plantings *plantings, fw_region region, fwi_planting_visitor visit,
                         void *user);

#endif
