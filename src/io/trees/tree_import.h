/* Takes the rows of a tree list of any format, and puts their places into the world. */
#ifndef FWI_TREE_IMPORT_H
#define FWI_TREE_IMPORT_H

#include "gis/gdal_systems.h"
#include "io/trees/tree_list.h"
#include "io/worldfile/settings.h"

/* What the two numbers of a place are. */
typedef enum fwi_list_axes {
    FWI_LOCAL_AXES,  /* the world's x and z */
    FWI_DEGREE_AXES, /* longitude and latitude */
    FWI_MAP_AXES     /* easting and northing, in the map's system unless another is stated */
} fwi_list_axes;

typedef struct fwi_tree_row {
    uint64_t number;      /* its line or its feature, for messages */
    double place[2];      /* NaN if it has none */
    double y, yaw, scale; /* NaN if absent */
    fwi_span species;
} fwi_tree_row;

/* Starts zeroed, but for the first five. A format's reader sets the next two before its first row.
 */
typedef struct fwi_tree_import {
    const char *path;
    const fw_load_desc *desc;
    const fwi_tree_settings *keys;
    const fw_world_desc *world;
    fwi_tree_list *list;

    fwi_list_axes axes;
    fwi_system_text stated_system; /* by the file */

    bool started; /* it has met a place, and `reprojection` is open */
    fwi_reprojection reprojection;
    double first_place[2];
    uint64_t on_map, off_map, unplaced;
} fwi_tree_import;

/* Whether a row with these x, y and z makes sense only as a GIS means them: east, north and up. */
bool fwi_tree_import_suggests_map(const fwi_tree_import *import, double x, double y, double z);

fw_result fwi_tree_import_add(fwi_tree_import *import, const fwi_tree_row *row, fw_error *cause);

/* Tells of the trees that were left out. `result` is how the reading went, and is passed on. */
fw_result fwi_tree_import_end(fwi_tree_import *import, fw_result result, fw_error *error);

#endif
