/*
 * Makes the species and sites of a world file, and loads the models, mask and list that it names.
 */
#ifndef FWI_WORLDFILE_TREE_RESOURCES_H
#define FWI_WORLDFILE_TREE_RESOURCES_H

#include "io/trees/species_table.h"
#include "io/trees/tree_list.h"
#include "io/worldfile/settings.h"
#include "io/worldfile/tree_models.h"

/* Owns everything that a fw_trees_desc points to. */
typedef struct fwi_tree_resources {
    fwi_species_table table;
    fw_site_desc sites[FW_MAX_SITE_KINDS];
    fwi_name site_names[FW_MAX_SITE_KINDS];
    fwi_tree_models models;
    fw_image *mask;
    fwi_tree_list list;
} fwi_tree_resources;

/* Points `world->trees` into `out`, which starts zeroed. Free it even after a failure. */
fw_result fwi_tree_resources_load(const fwi_settings *settings, const fw_load_desc *desc,
                                  fwi_tree_resources *out, fw_world_desc *world, fw_error *error);

void fwi_tree_resources_free(fwi_tree_resources *resources, const fw_allocator *allocator);

#endif
