/* Tree lists from GeoJSON, Shapefiles and GeoPackages, through GDAL. */
#ifndef FWI_TREE_FEATURES_H
#define FWI_TREE_FEATURES_H

#include "io/trees/tree_import.h"

/* Whether the path's extension is that of a format that GDAL reads trees from. */
bool fwi_is_feature_path(const char *path);

fw_result fwi_tree_features_read(fwi_tree_import *import, fw_error *error);

#endif
