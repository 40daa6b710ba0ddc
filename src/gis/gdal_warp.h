/* Resamples a raster of GDAL's to a north-up grid, a block at a time as it is read. */
#ifndef FWI_GDAL_WARP_H
#define FWI_GDAL_WARP_H

#include "gis/gdal_library.h"

/*
 * With `grid`, which must be north up, the result has the grid's coordinate system and cells.
 * Without it, the result has the source's system. With `to_samples` the result ends at the
 * outermost samples, not at the edges of their cells. Returns NULL on failure. Close the result
 * before the source, and call both within a fwi_gdal_scope.
 */
GDALDatasetH fwi_gdal_warp(GDALDatasetH source, GDALDatasetH grid, bool to_samples);

#endif
