/* Resamples a raster of GDAL's to a north-up grid, a block at a time as it is read. */
#ifndef FWI_GDAL_WARP_H
#define FWI_GDAL_WARP_H

#include "gis/gdal_library.h"

/*
 * With `grid`, which must be north up, the result has that one's system and lattice. Without, it
 * has the source's system. NULL on failure. Close it before the source, and call both within a
 * scope. With `to_samples` it ends at the outermost samples, not at the edges of their cells.
 */
GDALDatasetH fwi_gdal_warp(GDALDatasetH source, GDALDatasetH grid, bool to_samples);

#endif
