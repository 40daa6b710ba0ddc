/* Finds the raster in a file, an archive or a folder. Call these within a fwi_gdal_scope. */
#ifndef FWI_GDAL_OPEN_H
#define FWI_GDAL_OPEN_H

#include "gis/gdal_library.h"

/* Whether a driver recognises the file or folder. It may still fail to open. */
bool fwi_gdal_recognises(const char *path);

/* Returns a dataset with at least one band, or else NULL with the cause in `scope`. */
GDALDatasetH fwi_gdal_open(const char *path, fwi_gdal_scope *scope);

#endif
