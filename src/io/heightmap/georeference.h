/* Where on Earth a world lies, and the way from a place on Earth to a place in it. */
#ifndef FWI_GEOREFERENCE_H
#define FWI_GEOREFERENCE_H

#include <farwood/world.h>

/* Longitude and latitude, as GPS and SRTM give them. */
#define FWI_WGS84 "EPSG:4326"

typedef struct fwi_raster fwi_raster;

/* Of the map that was made from the raster. It is not placed if the raster is not. */
fw_georeference fwi_georeference_of_raster(const fwi_raster *raster, const fw_heightmap *map);

/* Of a world in true metres around its origin, with north up. */
fw_georeference fwi_georeference_at(double latitude, double longitude);

/* From map coordinates to the world's x and z. */
void fwi_georeference_to_world(const fw_georeference *georeference, const double map[2],
                               double *out_x, double *out_z);

#endif
