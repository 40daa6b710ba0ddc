/* What the keys of world files and overrides set. */
#ifndef FWI_SETTINGS_H
#define FWI_SETTINGS_H

#include <farwood/io.h>

#include "io/worldfile/block_keys.h"
#include "io/worldfile/key_location.h"
#include "io/worldfile/land_sections.h"
#include "io/worldfile/presets.h"
#include "io/worldfile/tree_keys.h"

/* Metres between the samples of a heightmap. */
#define FWI_MIN_CELL 0.01
#define FWI_MAX_CELL 100000.0

typedef enum fwi_byte_order { FWI_ORDER_UNSTATED, FWI_ORDER_LITTLE, FWI_ORDER_BIG } fwi_byte_order;

typedef enum fwi_height_encoding {
    FWI_ENCODING_UNSTATED,
    FWI_GREY,
    FWI_TERRARIUM,
    FWI_TERRAIN_RGB
} fwi_height_encoding;

/* The name of each encoding from FWI_GREY on, and then NULL. */
extern const char *const fwi_encoding_names[];

/* Zero stands for a key that was not given. */
typedef struct fwi_heightmap_settings {
    fwi_span file;
    double cell_x, cell_z;
    double low, high; /* low < high if given */
    uint32_t width;
    fwi_byte_order byte_order;
    fwi_height_encoding encoding;
    fwi_key_location file_given_at, encoding_given_at;
    fwi_key_location any_given_at; /* where any heightmap key was last given */
    fwi_key_location raw_given_at; /* likewise, for a key that only raw files take */
} fwi_heightmap_settings;

/* A text is empty if its key was not given, or was "none". */
typedef struct fwi_tree_settings {
    fwi_key_value species, model, mask, list, list_system, list_species, list_layer;
} fwi_tree_settings;

/* The settings point into the world file's text and the overrides, which must outlive them. */
typedef struct fwi_settings {
    fw_world_file file;
    const fwi_preset *preset; /* NULL for none */
    fwi_heightmap_settings heightmap;
    fwi_tree_settings trees;
    fwi_block_drafts *blocks;     /* NULL skips the keys of blocks */
    fwi_tree_drafts *tree_drafts; /* NULL skips the keys of species and sites */
    fwi_land_sections *land;      /* NULL skips those of materials, biomes, ores and structures */
} fwi_settings;

/* Both functions leave alone the settings whose keys are absent. `path` is only for messages. */
fw_result fwi_settings_read(fwi_settings *settings, const char *path, const char *text,
                            fw_error *error);
fw_result fwi_settings_override(fwi_settings *settings, const fw_load_desc *desc, fw_error *error);

#endif
