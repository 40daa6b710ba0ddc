/* Coordinate systems as text, and conversion between them. */
#ifndef FWI_GDAL_SYSTEMS_H
#define FWI_GDAL_SYSTEMS_H

#include <farwood/world.h>

/* Longitude and latitude, as GPS and SRTM give them. */
#define FWI_WGS84 "EPSG:4326"

/* An EPSG code, a PROJ string or WKT, as in fw_georeference.system. */
typedef struct fwi_system_text {
    char text[FW_MAX_SYSTEM_TEXT];
} fwi_system_text;

/*
 * The text of an OGRSpatialReferenceH, without its vertical system. It is empty for NULL and for a
 * local grid, which has no place on Earth. Call it within a fwi_gdal_scope.
 */
fwi_system_text fwi_gdal_system_text(void *system);

typedef struct fwi_reprojection {
    void *transformation; /* NULL if the two systems have the same text, which needs no GDAL */
} fwi_reprojection;

fw_result fwi_reprojection_open(const char *from, const char *to, fwi_reprojection *out,
                                fw_error *cause);
void fwi_reprojection_close(const fwi_reprojection *reprojection);

/* Converts a place, whose longitude or easting comes first. False if it cannot be converted. */
bool fwi_reproject(const fwi_reprojection *reprojection, double place[2]);

#endif
