/* What GDAL's TIFF driver does not pass on, from the libtiff beneath it. Call these in a scope. */
#ifndef FWI_GDAL_TIFF_H
#define FWI_GDAL_TIFF_H

#include "gis/gdal_library.h"

/* Metres in the unit of ProjLinearUnitsGeoKey, or 0 if there is none. */
double fwi_gdal_tiff_linear_unit(GDALDatasetH dataset);

/* Whether it has tall compressed strips, which GDAL would unpack whole, and libtiff need not. */
bool fwi_gdal_tiff_can_stream(GDALDatasetH dataset);

/* Takes each row of such a dataset in turn, from the first. `out` has room for a row more than
 * there are bands. */
bool fwi_gdal_tiff_read_row(GDALDatasetH dataset, uint32_t row, double *out);

#endif
