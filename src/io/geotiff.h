/* What a TIFF's GeoTIFF and GDAL tags say about its samples. */
#ifndef FWI_GEOTIFF_H
#define FWI_GEOTIFF_H

#include "io/raster.h"

#include <tiffio.h>

/* NaN if the file declares none. */
double fwi_geotiff_nodata(TIFF *tiff);

/* Gives a raster that has been read its scale, if the file has one, and turns it north up. */
fw_result fwi_geotiff_place(TIFF *tiff, const fwi_raster_source *source, fwi_raster *raster,
                            fw_error *error);

#endif
