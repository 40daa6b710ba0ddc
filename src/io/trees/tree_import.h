/* Takes the rows of a tree list of any format, and converts their places to the world's x and z. */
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

/* Starts zeroed, but for the first group of fields. */
typedef struct fwi_tree_import {
    const char *path;
    const fw_load_desc *desc;
    const fwi_tree_settings *keys;
    const fw_world_desc *world;
    fwi_tree_list *list;

    /* The format's reader sets these before the first row. */
    fwi_list_axes axes;
    fwi_system_text stated_system; /* empty if the file states none */

    fwi_system_text system; /* that `reprojection` converts from; empty for the map's own */
    fwi_reprojection reprojection;
    double first_place[2];
    double nearest; /* metres from the world's origin to the nearest tree on the map */
    uint64_t on_map, off_map, unplaced;
} fwi_tree_import;

/* Whether a row makes more sense as a GIS means it, with y running north, than as a local place. */
bool fwi_tree_import_suggests_map(const fwi_tree_import *import, double x, double y, double z);

fw_result fwi_tree_import_add(fwi_tree_import *import, const fwi_tree_row *row, fw_error *cause);

/* Call this even if reading failed with `result`, which it passes on. Warns of trees left out. */
fw_result fwi_tree_import_end(fwi_tree_import *import, fw_result result, fw_error *error);

#endif
