/* The keys of [species.NAME] and [site.NAME] sections, gathered section by section. */
#ifndef FWI_TREE_KEYS_H
#define FWI_TREE_KEYS_H

#include <farwood/trees.h>

#include "io/model/up_axis.h"
#include "io/worldfile/sections.h"

/*
 * Each kind of section has two keys that hold text, and then the keys of its table. A species's
 * `matches` and `up` come last, since they are no part of the world's description.
 */
enum { FWI_SPECIES_SHAPE, FWI_SPECIES_MODEL };
enum { FWI_SITE_CENTRE, FWI_SITE_RING };
enum { FWI_TEXT_KEYS = 2, FWI_MAX_DRAFT_KEYS = 20 };

/* Twice a world's limit, since trees.species may leave out the preset's species. */
enum { FWI_MAX_DRAFTS = 2 * FW_MAX_SPECIES };

typedef struct fwi_tree_draft {
    fwi_name name;
    fwi_key_location first; /* where it was first mentioned, without a key */
    fwi_key_location keys_given_at[FWI_MAX_DRAFT_KEYS];
    fwi_span texts[FWI_TEXT_KEYS]; /* borrowed, and empty for none */
    fwi_span matches;              /* for a species; borrowed too */
    fwi_up up;                     /* for a species */
    bool removed;                  /* for a site: its chance is 0 */
    union {
        fw_species_desc species;
        fw_site_desc site;
    };
} fwi_tree_draft;

/* In the order of first mention. */
typedef struct fwi_draft_list {
    fwi_tree_draft drafts[FWI_MAX_DRAFTS];
    uint32_t count;
} fwi_draft_list;

/* Starts zeroed. Allocate it, since it is too large for a stack. */
typedef struct fwi_tree_drafts {
    fwi_draft_list species, sites;
} fwi_tree_drafts;

const char *fwi_species_key_name(uint32_t index);
const char *fwi_site_key_name(uint32_t index);

fw_result fwi_species_take(fwi_tree_drafts *trees, const fwi_section_entry *entry, fw_error *error);
fw_result fwi_site_take(fwi_tree_drafts *trees, const fwi_section_entry *entry, fw_error *error);

/* The draft's number, or the count if there is none. */
uint32_t fwi_draft_find(const fwi_draft_list *list, const fwi_name *name);

#endif
