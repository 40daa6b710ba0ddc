/* The keys of [species.NAME] and [site.NAME] sections, gathered section by section. */
#ifndef FWI_TREE_KEYS_H
#define FWI_TREE_KEYS_H

#include <farwood/trees.h>

#include "io/model/model_up.h"
#include "io/worldfile/sections.h"

/* Each kind of section has two keys that hold text, and then those of its table. A species
 * has `up` after those, since that belongs to its file and is no part of the world. */
enum { FWI_SPECIES_SHAPE, FWI_SPECIES_MODEL };
enum { FWI_SITE_CENTRE, FWI_SITE_RING };
enum { FWI_TEXT_KEYS = 2, FWI_MAX_DRAFT_KEYS = 20 };

/* Twice what a world takes, since those of a preset may yet be left out. */
enum { FWI_MAX_DRAFTS = 2 * FW_MAX_SPECIES };

typedef struct fwi_tree_draft {
    fwi_name name;
    fwi_origin first; /* where it was first mentioned, without a key */
    fwi_origin origins[FWI_MAX_DRAFT_KEYS];
    fwi_span texts[FWI_TEXT_KEYS]; /* borrowed, and empty for none */
    fwi_span matches;              /* of a species; borrowed too */
    fwi_up up;                     /* of a species */
    bool removed;                  /* of a site */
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

/* Starts zeroed. It is too large for a stack. */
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
