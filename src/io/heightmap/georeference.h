/* Where on Earth a world lies, and the conversion of map coordinates to its x and z. */
#ifndef FWI_GEOREFERENCE_H
#define FWI_GEOREFERENCE_H

#include <farwood/world.h>

typedef struct fwi_raster fwi_raster;

/*
 * The georeference of `map`, which was made from `raster`. It is all zero for an unplaced raster.
 */
fw_georeference fwi_georeference_of_raster(const fwi_raster *raster, const fw_heightmap *map);

/* The georeference of a world whose origin is at this place, in true metres with north up. */
fw_georeference fwi_georeference_at(double latitude, double longitude);

/* From map coordinates to the world's x and z. */
void fwi_georeference_to_world(const fw_georeference *georeference, const double map[2],
                               double *out_x, double *out_z);

#endif
