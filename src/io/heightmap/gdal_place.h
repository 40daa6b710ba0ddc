/* Where a raster of GDAL's lies, and what its heights mean. */
#ifndef FWI_GDAL_PLACE_H
#define FWI_GDAL_PLACE_H

#include "gis/gdal_library.h"
#include "io/heightmap/raster.h"

/* Sets the raster's place, unit and offset, if the file gives any. Call it within a scope. */
void fwi_gdal_place(GDALDatasetH dataset, fwi_raster *raster);

/* Sets the place and its system alone, without warnings. False if the file gives none. */
bool fwi_gdal_place_only(GDALDatasetH dataset, fwi_raster *raster);

/* Warns if a raster that has a place is only assumed to be in metres. */
void fwi_gdal_note_missing_system(GDALDatasetH dataset, const fwi_raster *raster);

#endif
