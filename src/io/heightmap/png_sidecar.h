/* The place of a PNG, from a world file or an .aux.xml beside it. */
#ifndef FWI_PNG_SIDECAR_H
#define FWI_PNG_SIDECAR_H

#include "io/heightmap/raster.h"

/* Checks only that a sidecar exists, and does not load GDAL. */
bool fwi_png_has_sidecar(const char *path);

/* Sets the raster's place from its sidecar, or warns why it cannot. Heights are not affected. */
void fwi_png_place(fwi_raster *raster);

#endif
