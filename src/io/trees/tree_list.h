/* The trees of a list, packed in 18 to 30 bytes each. */
#ifndef FWI_TREE_LIST_H
#define FWI_TREE_LIST_H

#include "io/trees/tree_labels.h"

/* Starts zeroed, but for the flags, which say what is kept beside a tree's place and species. */
typedef struct fwi_tree_list {
    bool has_y, has_yaw, has_scale;
    fwi_buffer pages; /* of pointers: a page is never copied, so growth needs no spare memory */
    uint64_t count;
    fwi_tree_labels labels;
    uint32_t default_species; /* for a tree with no label */
    fw_species_alias *aliases;
    uint32_t alias_count;
} fwi_tree_list;

/* The label gives the species, and a yaw of NaN is derived from the place. False without memory. */
bool fwi_tree_list_add(fwi_tree_list *list, const fw_listed_tree *tree, uint32_t label,
                       const fw_allocator *allocator);

/* The result points into `list`, which must outlive it. */
fw_tree_list fwi_tree_list_reader(fwi_tree_list *list);

void fwi_tree_list_free(fwi_tree_list *list, const fw_allocator *allocator);

#endif
