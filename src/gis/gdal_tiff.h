/* TIFF features that only the libtiff beneath GDAL offers. Call these within a fwi_gdal_scope. */
#ifndef FWI_GDAL_TIFF_H
#define FWI_GDAL_TIFF_H

#include "gis/gdal_library.h"

/* Metres in the unit of ProjLinearUnitsGeoKey, or 0 if there is none. */
double fwi_gdal_tiff_linear_unit(GDALDatasetH dataset);

/* Whether the TIFF has tall compressed strips, which GDAL unpacks whole but libtiff can stream. */
bool fwi_gdal_tiff_can_stream(GDALDatasetH dataset);

/*
 * Streams the first band of such a TIFF. Call it for each row in turn, from the first. `out` needs
 * room for one row more than there are bands.
 */
bool fwi_gdal_tiff_read_row(GDALDatasetH dataset, uint32_t row, double *out);

#endif
