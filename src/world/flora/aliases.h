/* A tree list's aliases, which are other names for species, and which listed tree has which. */
#ifndef FWI_ALIASES_H
#define FWI_ALIASES_H

#include <farwood/trees.h>

/* Starts zeroed, which is right for a list that has none. Destroy it even after a failure. */
typedef struct fwi_aliases {
    fw_species_alias *entries; /* in one block with their names */
    uint32_t count;
    uint16_t *of_trees; /* for each listed tree, its alias counted from 1, or 0 */
} fwi_aliases;

/* Checks and copies the entries. The caller provides `of_trees`. */
fw_result fwi_aliases_copy(fwi_aliases *aliases, const fw_species_alias *entries, uint32_t count,
                           const fw_allocator *allocator, fw_error *error);
void fwi_aliases_destroy(const fwi_aliases *aliases, const fw_allocator *allocator);

/* NULL if there is none of that name. */
const fw_species_alias *fwi_aliases_find(const fwi_aliases *aliases, const char *name);

/* Leaves the hash alone if there are none. */
uint64_t fwi_aliases_hash(const fwi_aliases *aliases, uint32_t tree_count, uint64_t hash);

#endif
