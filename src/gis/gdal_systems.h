/* Coordinate systems as text, and the way from one to another. */
#ifndef FWI_GDAL_SYSTEMS_H
#define FWI_GDAL_SYSTEMS_H

#include <farwood/world.h>

/* As in fw_georeference. */
typedef struct fwi_system_text {
    char text[FW_MAX_SYSTEM_TEXT];
} fwi_system_text;

/*
 * Of an OGRSpatialReferenceH, without its heights. Empty for NULL, and for a site's own grid, which
 * has no place on Earth. Call it within a scope.
 */
fwi_system_text fwi_gdal_system_text(void *system);

typedef struct fwi_reprojection {
    void *transformation; /* NULL if the two systems have the same text, which needs no GDAL */
} fwi_reprojection;

fw_result fwi_reprojection_open(const char *from, const char *to, fwi_reprojection *out,
                                fw_error *cause);
void fwi_reprojection_close(const fwi_reprojection *reprojection);

/* Longitudes and eastings come first. False if the place has no counterpart. */
bool fwi_reproject(const fwi_reprojection *reprojection, double place[2]);

#endif
