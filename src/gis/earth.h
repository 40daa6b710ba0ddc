/* Map coordinates as distances on the WGS 84 ellipsoid, the same to the bit on every machine. */
#ifndef FWI_EARTH_H
#define FWI_EARTH_H

/* Metres of ground for one unit of each coordinate. */
typedef struct fwi_ground_scale {
    double east, north;
} fwi_ground_scale;

/* For degrees, at a latitude within 90 of the equator. */
fwi_ground_scale fwi_earth_degree(double latitude);

/* For Web Mercator's metres, at a northing within FWI_MAX_NORTHING of the equator. */
fwi_ground_scale fwi_earth_web_mercator(double northing);

#define FWI_MAX_NORTHING 3e7

#endif
