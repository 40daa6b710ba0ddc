/* What the keys of world files and overrides set. */
#ifndef FWI_SETTINGS_H
#define FWI_SETTINGS_H

#include <farwood/io.h>

#include "io/presets.h"

/* Metres between the samples of a heightmap. */
#define FWI_MIN_CELL 0.01
#define FWI_MAX_CELL 100000.0

/* Where a key was given. All zero if it was not. */
typedef struct fwi_origin {
    const char *source; /* a file's path, or the text of an override */
    const char *key;
    uint32_t line; /* 0 for an override */
} fwi_origin;

typedef enum fwi_byte_order { FWI_ORDER_UNSTATED, FWI_ORDER_LITTLE, FWI_ORDER_BIG } fwi_byte_order;

/* Zero stands for a key that was not given. */
typedef struct fwi_heightmap_settings {
    fwi_span file;
    double cell_x, cell_z;
    double low, high; /* low < high if given */
    uint32_t width;
    fwi_byte_order byte_order;
    fwi_origin file_origin;
    fwi_origin any_origin; /* of some heightmap key */
    fwi_origin raw_origin; /* of some key that only raw files take */
} fwi_heightmap_settings;

/* It borrows from the texts that were read into it. */
typedef struct fwi_settings {
    fw_world_file file;
    const fwi_preset *preset; /* NULL for none */
    fwi_heightmap_settings heightmap;
} fwi_settings;

/* These change only what the keys name. `path` is for messages. */
fw_result fwi_settings_read(fwi_settings *settings, const char *path, const char *text,
                            fw_error *error);
fw_result fwi_settings_override(fwi_settings *settings, const fw_load_desc *desc, fw_error *error);

/* Fails with `cause`, after the file, line and key, or the override, that is to blame. */
fw_result fwi_origin_fail(const fwi_origin *origin, const char *cause, fw_error *error);

#endif
