/* What a TIFF's GeoTIFF and GDAL tags say about its samples. */
#ifndef FWI_GEOTIFF_H
#define FWI_GEOTIFF_H

#include "io/raster.h"

#include <tiffio.h>

/* NaN if the file declares none. */
double fwi_geotiff_nodata(TIFF *tiff);

/* Gives a raster its place and the unit of its heights, if the file has them. */
void fwi_geotiff_place(TIFF *tiff, fwi_raster *raster);

#endif
