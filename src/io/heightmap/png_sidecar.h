/* The place of a PNG, from a world file or an .aux.xml beside it. */
#ifndef FWI_PNG_SIDECAR_H
#define FWI_PNG_SIDECAR_H

#include "io/heightmap/raster.h"

/* This does not load GDAL. */
bool fwi_png_has_sidecar(const char *path);

/* Sets the place alone, or warns why it cannot. The samples mean what they do in any PNG. */
void fwi_png_place(fwi_raster *raster);

#endif
