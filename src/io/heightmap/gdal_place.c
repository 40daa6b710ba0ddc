#include "io/heightmap/gdal_place.h"

#include "base/hash.h"
#include "gis/gdal_tiff.h"
#include "io/load.h"

#include <math.h>

#define FOOT 0.3048
#define US_FOOT (1200.0 / 3937.0)
#define DEGREE 0.017453292519943295 /* in radians */

/* PROJ keeps the survey foot to 15 digits, and a cell's size must be the same to the bit. */
static double exact_unit(double metres)
{
    return fabs(metres - US_FOOT) < 1e-12 ? US_FOOT : metres;
}

/* The metres in a band's unit, which is free text. Returns 0 for an unknown unit. */
static double unit_of_name(fwi_span name)
{
    if (fwi_span_has(name, "ftUS") || fwi_span_has(name, "survey f"))
        return US_FOOT;
    if (fwi_span_is(name, "ft") || fwi_span_has(name, "(ft)") || fwi_span_has(name, "foot") ||
        fwi_span_has(name, "feet"))
        return FOOT;
    static const struct {
        const char *symbol, *word;
        double metres;
    } metric[] = {{"mm", "millimet", 0.001}, {"cm", "centimet", 0.01}, {"dm", "decimet", 0.1},
                  {"km", "kilomet", 1000},   {"m", "metre", 1},        {"m", "meter", 1}};
    for (size_t i = 0; i < FWI_COUNT(metric); i++)
        if (fwi_span_is(name, metric[i].symbol) || fwi_span_has(name, metric[i].word))
            return metric[i].metres;
    return 0;
}

static double stated_height_unit(GDALRasterBandH band, OGRSpatialReferenceH system)
{
    const double unit = unit_of_name(fwi_span_of(fwi_gdal.GDALGetRasterUnitType(band)));
    return unit == 0 && system && fwi_gdal.OSRIsVertical(system)
               ? exact_unit(fwi_gdal.OSRGetTargetLinearUnits(system, "VERT_CS", NULL))
               : unit;
}

static void set_height_unit(GDALRasterBandH band, OGRSpatialReferenceH system, fwi_raster *raster)
{
    const fwi_raster_source *source = &raster->source;
    double unit = stated_height_unit(band, system);
    if (unit == 0) {
        unit = fabs(raster->place.unit - FOOT) < 1e-4 ? raster->place.unit : 1;
        if (unit != 1 && source->settings->low == source->settings->high)
            FWI_WARN(&source->desc,
                     "%s: is mapped in feet and gives no unit for heights, so feet are "
                     "assumed; if that is wrong, set heightmap.height_range",
                     source->path);
    }
    const char *direction = fwi_gdal.GDALGetMetadataItem(band, "positive", NULL);
    if (direction && fwi_span_is(fwi_span_of(direction), "down")) /* netCDF's mark of depths */
        unit = -unit;
    raster->unit = unit * fwi_gdal.GDALGetRasterScale(band, NULL);
    raster->offset = unit * fwi_gdal.GDALGetRasterOffset(band, NULL);
    raster->top_level = 0;
}

static void read_system(OGRSpatialReferenceH system, fwi_placement *place)
{
    char *definition = NULL;
    fwi_gdal.OSRExportToProj4(system, &definition);
    /* The hash stops before the vertical system, which does not affect where a tile lies. */
    for (const char *c = definition;
         c && *c && strncmp(c, " +geoid", 7) != 0 && strncmp(c, " +vunits", 8) != 0 &&
         strncmp(c, " +no_defs", 9) != 0;
         c++)
        place->system = fwi_hash_double(place->system, *c);
    const char *name = fwi_gdal.OSRGetName(system);
    const fwi_span title = fwi_span_of(name ? name : "");
    if (fwi_gdal.OSRIsGeographic(system)) {
        place->coordinates = FWI_DEGREES;
        place->unit = fabs(fwi_gdal.OSRGetAngularUnits(system, NULL) - DEGREE) < 1e-9;
        if (definition && strstr(definition, "+proj=longlat +datum=WGS84"))
            place->system = 0; /* the same as an SRTM tile's */
    } else if ((definition && strstr(definition, "+proj=merc +a=6378137 +b=6378137")) ||
               (fwi_span_has(title, "Mercator") &&
                (fwi_span_has(title, "Pseudo") || fwi_span_has(title, "Web")))) {
        place->coordinates = FWI_WEB_MERCATOR;
        place->system = 0;
    } else {
        place->unit = exact_unit(fwi_gdal.OSRGetLinearUnits(system, NULL));
    }
    fwi_gdal.VSIFree(definition);
}

/* Places a zipped SRTM tile exactly as the plain .hgt reader would, so that both give one world. */
static void place_as_srtm(fwi_placement *place)
{
    place->coordinates = FWI_SRTM;
    place->system = 0;
    place->first_x = round(place->first_x);
    place->first_y = round(place->first_y);
    place->x_per_column = 1 / round(1 / place->x_per_column);
    place->y_per_row = -place->x_per_column;
    place->points = true;
}

/* A netCDF file such as GEBCO's may name no system, and say only that its axes are in degrees. */
static bool has_axes_in_degrees(GDALDatasetH dataset)
{
    bool found = false;
    for (char **item = fwi_gdal.GDALGetMetadata(dataset, NULL); item && *item; item++) {
        if (strstr(*item, "=projection_x_coordinate"))
            return false;
        found |= strstr(*item, "#units=degrees_east") || strstr(*item, "#units=degree_east");
    }
    return found;
}

static bool read_place(GDALDatasetH dataset, fwi_placement *place)
{
    /* A GeoTIFF may give its cells' size and no place. GDAL then fails, but fills in the size. */
    double t[6] = {0, 1, 0, 0, 0, 1};
    const bool has_origin = fwi_gdal.GDALGetGeoTransform(dataset, t) == CE_None;
    if (!has_origin && t[1] == 1 && t[5] == 1)
        return false;
    *place = (fwi_placement){.coordinates = FWI_PROJECTED,
                             .unit = 1,
                             .first_x = has_origin ? t[0] : NAN,
                             .x_per_column = t[1],
                             .x_per_row = t[2],
                             .first_y = has_origin ? t[3] : NAN,
                             .y_per_column = t[4],
                             .y_per_row = t[5]};
    OGRSpatialReferenceH system = fwi_gdal.GDALGetSpatialRef(dataset);
    if (system)
        read_system(system, place);
    else if (fabs(t[0]) <= 360 && fabs(t[3]) <= 91 && has_axes_in_degrees(dataset))
        place->coordinates = FWI_DEGREES;

    /* GDAL drops a GeoTIFF's unit if its keys make no system. */
    const double keyed_unit = fwi_gdal_tiff_linear_unit(dataset);
    if (keyed_unit > 0 && place->coordinates == FWI_PROJECTED &&
        !(system && fwi_gdal.OSRIsProjected(system)))
        place->unit = keyed_unit;
    return true;
}

bool fwi_gdal_place_only(GDALDatasetH dataset, fwi_raster *raster)
{
    if (!read_place(dataset, &raster->place))
        return false;
    OGRSpatialReferenceH system = fwi_gdal.GDALGetSpatialRef(dataset);
    raster->system = !system && raster->place.coordinates == FWI_DEGREES
                         ? (fwi_system_text){FWI_WGS84}
                         : fwi_gdal_system_text(system);
    return true;
}

void fwi_gdal_note_missing_system(GDALDatasetH dataset, const fwi_raster *raster)
{
    const fwi_raster_source *source = &raster->source;
    if (!fwi_gdal.GDALGetSpatialRef(dataset) && raster->place.coordinates == FWI_PROJECTED &&
        source->settings->cell_x == 0)
        FWI_WARN(&source->desc,
                 "%s: names no coordinate system, so metres are assumed; if that is wrong, "
                 "set heightmap.cell_size",
                 source->path);
}

void fwi_gdal_place(GDALDatasetH dataset, fwi_raster *raster)
{
    if (!fwi_gdal_place_only(dataset, raster))
        return;
    const char *sampling = fwi_gdal.GDALGetMetadataItem(dataset, GDALMD_AREA_OR_POINT, NULL);
    raster->place.points = strcmp(raster->format, "geotiff") == 0 && sampling &&
                           strcmp(sampling, GDALMD_AOP_POINT) == 0;
    OGRSpatialReferenceH system = fwi_gdal.GDALGetSpatialRef(dataset);
    fwi_gdal_note_missing_system(dataset, raster);
    if (strcmp(raster->format, "hgt") == 0 && raster->width == raster->height)
        place_as_srtm(&raster->place);
    set_height_unit(fwi_gdal.GDALGetRasterBand(dataset, 1), system, raster);
}
