/* Finds the raster in a file, an archive or a folder. Call these within a scope. */
#ifndef FWI_GDAL_OPEN_H
#define FWI_GDAL_OPEN_H

#include "gis/gdal_library.h"

/* Whether a driver claims the file or folder, which may yet prove damaged. */
bool fwi_gdal_recognises(const char *path);

/* The dataset has a band. If there is none such, the result is NULL and the scope says why. */
GDALDatasetH fwi_gdal_open(const char *path, fwi_gdal_scope *scope);

bool fwi_gdal_has_driver(GDALDatasetH dataset, const char *name);

#endif
