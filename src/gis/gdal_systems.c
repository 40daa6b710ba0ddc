#include "gis/gdal_systems.h"

#include "gis/gdal_library.h"

#include <string.h>

fwi_system_text fwi_gdal_system_text(void *system)
{
    fwi_system_text out = {""};
    OGRSpatialReferenceH flat = system ? fwi_gdal.OSRClone(system) : NULL;
    if (!flat)
        return out;
    (void)fwi_gdal.OSRDemoteTo2D(flat, NULL);
    const char *authority = fwi_gdal.OSRGetAuthorityName(flat, NULL);
    const char *code = fwi_gdal.OSRGetAuthorityCode(flat, NULL);
    char *wkt = NULL;
    if (authority && code && strcmp(authority, "EPSG") == 0)
        (void)snprintf(out.text, sizeof out.text, "EPSG:%s", code);
    else if (!fwi_gdal.OSRIsLocal(flat) && fwi_gdal.OSRExportToWkt(flat, &wkt) == OGRERR_NONE &&
             strlen(wkt) < sizeof out.text)
        memcpy(out.text, wkt, strlen(wkt));
    fwi_gdal.VSIFree(wkt);
    fwi_gdal.OSRRelease(flat);
    return out;
}

static OGRSpatialReferenceH parse_system(const char *text)
{
    OGRSpatialReferenceH system = fwi_gdal.OSRNewSpatialReference(NULL);
    fwi_gdal.OSRSetAxisMappingStrategy(system, OAMS_TRADITIONAL_GIS_ORDER);
    if (fwi_gdal.OSRSetFromUserInput(system, text) == OGRERR_NONE)
        return system;
    fwi_gdal.OSRRelease(system);
    return NULL;
}

fw_result fwi_reprojection_open(const char *from, const char *to, fwi_reprojection *out,
                                fw_error *cause)
{
    *out = (fwi_reprojection){NULL};
    if (strcmp(from, to) == 0)
        return FW_OK;
    const fw_result result = fwi_gdal_load("a place in another coordinate system", cause);
    if (result != FW_OK)
        return result;
    fwi_gdal_scope scope;
    fwi_gdal_enter(&scope);
    OGRSpatialReferenceH source = parse_system(from), target = parse_system(to);
    if (source && target)
        out->transformation = fwi_gdal.OCTNewCoordinateTransformation(source, target);
    if (source)
        fwi_gdal.OSRRelease(source);
    if (target)
        fwi_gdal.OSRRelease(target);
    fwi_gdal_leave(&scope);
    if (!source || !target)
        return FWI_FAIL(cause, FW_ERROR_FORMAT,
                        "\"%.80s\" is no coordinate system; name one like EPSG:32632",
                        source ? to : from);
    return out->transformation
               ? FW_OK
               : FWI_FAIL(cause, FW_ERROR_FORMAT, "there is no way from %.80s to the map's %.80s",
                          from, to);
}

void fwi_reprojection_close(const fwi_reprojection *reprojection)
{
    if (reprojection->transformation)
        fwi_gdal.OCTDestroyCoordinateTransformation(reprojection->transformation);
}

/*
 * This only silences errors, since a full scope for each place would cost more than converting it.
 */
bool fwi_reproject(const fwi_reprojection *reprojection, double place[2])
{
    if (!reprojection->transformation)
        return true;
    fwi_gdal.CPLPushErrorHandlerEx(fwi_gdal.CPLQuietErrorHandler, NULL);
    const bool found =
        fwi_gdal.OCTTransform(reprojection->transformation, 1, &place[0], &place[1], NULL);
    fwi_gdal.CPLPopErrorHandler();
    return found;
}
