#include "io/geotiff.h"

#include "io/earth.h"
#include "io/load.h"
#include "io/number.h"
#include "io/tiff_tags.h"

#include <math.h>

enum {
    TAG_PIXEL_SCALE = 33550,
    TAG_TIE_POINTS = 33922,
    TAG_TRANSFORMATION = 34264,
    TAG_KEY_DIRECTORY = 34735,
    TAG_KEY_DOUBLES = 34736,
    TAG_KEY_TEXT = 34737,
    TAG_GDAL_METADATA = 42112,
    TAG_GDAL_NODATA = 42113
};

enum {
    KEY_MODEL = 1024,
    KEY_RASTER_TYPE = 1025,
    KEY_GEOGRAPHIC_SYSTEM = 2048,
    KEY_ANGULAR_UNIT = 2054,
    KEY_PROJECTED_SYSTEM = 3072,
    KEY_LINEAR_UNIT = 3076,
    KEY_LINEAR_UNIT_SIZE = 3077,
    KEY_VERTICAL_SYSTEM = 4096,
    KEY_VERTICAL_UNIT = 4099
};

enum { MODEL_GEOGRAPHIC = 2, PIXEL_IS_POINT = 2 };

/* EPSG codes. */
enum {
    WEB_MERCATOR = 3857,
    OLD_WEB_MERCATOR = 3785,
    NGVD29_IN_US_FEET = 5702,
    NAVD88_IN_US_FEET = 6360,
    NAVD88_IN_FEET = 8228,
    UNIT_METRE = 9001,
    UNIT_FOOT = 9002,
    UNIT_US_FOOT = 9003,
    UNIT_KILOMETRE = 9036,
    UNIT_DEGREE = 9102,
    UNIT_ANY_DEGREE = 9122
};

#define FOOT 0.3048
#define US_FOOT (1200.0 / 3937.0)

/* A key's number, or 0 if it is absent. */
static double geo_key(TIFF *tiff, uint16_t id)
{
    const fwi_tiff_array directory = fwi_tiff_array_of(tiff, TAG_KEY_DIRECTORY, TIFF_SHORT);
    const fwi_tiff_array doubles = fwi_tiff_array_of(tiff, TAG_KEY_DOUBLES, TIFF_DOUBLE);

    /* After a header of four come entries of id, tag that holds the value, count, and value. */
    for (size_t at = 4; at + 4 <= directory.count; at += 4) {
        const uint16_t *entry = (const uint16_t *)directory.values + at;
        if (entry[0] == id && entry[1] == 0)
            return entry[3];
        if (entry[0] == id && entry[1] == TAG_KEY_DOUBLES && entry[3] < doubles.count)
            return ((const double *)doubles.values)[entry[3]];
    }
    return 0;
}

/* The text of GDAL's <Item ... role="ROLE">, or nothing. */
static fwi_span gdal_item(TIFF *tiff, const char *role)
{
    const fwi_span xml = fwi_tiff_text(tiff, TAG_GDAL_METADATA);
    fwi_span item = fwi_span_from(xml, fwi_span_search(xml, fwi_span_of(role)));
    item = fwi_span_from(item, fwi_span_find(item, ">") + 1);
    return fwi_span_trim(fwi_span_before(item, fwi_span_find(item, "<")));
}

static double number_or(fwi_span text, double fallback)
{
    double value;
    return fwi_number_parse(text, &value) ? value : fallback;
}

double fwi_geotiff_nodata(TIFF *tiff)
{
    return number_or(fwi_span_trim(fwi_tiff_text(tiff, TAG_GDAL_NODATA)), NAN);
}

/* Units are in metres, and 0 if unknown. */
static double unit_of_code(double code)
{
    if (code == UNIT_FOOT || code == NAVD88_IN_FEET)
        return FOOT;
    if (code == UNIT_US_FOOT || code == NAVD88_IN_US_FEET || code == NGVD29_IN_US_FEET)
        return US_FOOT;
    if (code == UNIT_KILOMETRE)
        return 1000;
    return code == UNIT_METRE ? 1 : 0;
}

static double unit_of_name(fwi_span name)
{
    if (fwi_span_has(name, "ftUS") || fwi_span_has(name, "survey f"))
        return US_FOOT;
    if (fwi_span_is(name, "ft") || fwi_span_has(name, "(ft)") || fwi_span_has(name, "foot") ||
        fwi_span_has(name, "feet"))
        return FOOT;
    return fwi_span_is(name, "m") || fwi_span_has(name, "metre") || fwi_span_has(name, "meter");
}

static double horizontal_unit(TIFF *tiff)
{
    const double code = geo_key(tiff, KEY_LINEAR_UNIT);
    if (code != 0)
        return unit_of_code(code) > 0 ? unit_of_code(code) : geo_key(tiff, KEY_LINEAR_UNIT_SIZE);

    /* GeoTIFF 1.1 leaves the unit to the EPSG code, but cites "HORIZONTAL (ftUS) + VERTICAL". */
    const fwi_span citation = fwi_tiff_text(tiff, TAG_KEY_TEXT);
    const double cited = unit_of_name(fwi_span_before(citation, fwi_span_find(citation, "+")));
    return cited > 0 ? cited : 1;
}

static double stated_vertical_unit(TIFF *tiff)
{
    double unit = unit_of_code(geo_key(tiff, KEY_VERTICAL_UNIT));
    if (unit == 0)
        unit = unit_of_code(geo_key(tiff, KEY_VERTICAL_SYSTEM));
    if (unit == 0)
        unit = unit_of_name(gdal_item(tiff, "role=\"unittype\""));
    return unit == 0 && geo_key(tiff, KEY_VERTICAL_SYSTEM) != 0 ? 1 : unit;
}

static bool is_geographic(TIFF *tiff)
{
    const double model = geo_key(tiff, KEY_MODEL);
    return model == MODEL_GEOGRAPHIC || (model == 0 && geo_key(tiff, KEY_PROJECTED_SYSTEM) == 0 &&
                                         geo_key(tiff, KEY_GEOGRAPHIC_SYSTEM) != 0);
}

static bool is_web_mercator(TIFF *tiff)
{
    const double system = geo_key(tiff, KEY_PROJECTED_SYSTEM);
    const fwi_span citation = fwi_tiff_text(tiff, TAG_KEY_TEXT);
    return system == WEB_MERCATOR || system == OLD_WEB_MERCATOR ||
           (fwi_span_has(citation, "Mercator") &&
            (fwi_span_has(citation, "Pseudo") || fwi_span_has(citation, "Web")));
}

static void set_height_unit(TIFF *tiff, const fwi_raster_source *source, fwi_raster *raster)
{
    double unit = stated_vertical_unit(tiff);
    if (unit == 0) {
        const double across = is_geographic(tiff) ? 1 : horizontal_unit(tiff);
        unit = fabs(across - FOOT) < 1e-4 ? across : 1;
        if (unit != 1 && source->settings->low == source->settings->high)
            FWI_WARN(source->desc,
                     "%s: is mapped in feet and gives no unit for heights, so feet are "
                     "assumed; if that is wrong, set heightmap.height_range",
                     source->file.path);
    }
    raster->unit = unit * number_or(gdal_item(tiff, "role=\"scale\""), 1);
    raster->offset = unit * number_or(gdal_item(tiff, "role=\"offset\""), 0);
    raster->top_level = 0;
}

/* How map coordinates, x east and y north, change from one sample to the next. */
typedef struct placement {
    double x_per_column, x_per_row, y_per_column, y_per_row;
    double first_y; /* at column 0 and row 0; NaN if the file does not say */
} placement;

static bool read_placement(TIFF *tiff, placement *out)
{
    const fwi_tiff_array scale = fwi_tiff_array_of(tiff, TAG_PIXEL_SCALE, TIFF_DOUBLE);
    const fwi_tiff_array ties = fwi_tiff_array_of(tiff, TAG_TIE_POINTS, TIFF_DOUBLE);
    const fwi_tiff_array matrix = fwi_tiff_array_of(tiff, TAG_TRANSFORMATION, TIFF_DOUBLE);
    const double *s = scale.values, *tie = ties.values, *m = matrix.values;
    if (scale.count >= 2 && s[0] != 0 && s[1] != 0)
        *out = (placement){s[0], 0, 0, -s[1], ties.count >= 6 ? tie[4] + tie[1] * s[1] : NAN};
    else if (matrix.count >= 16)
        *out = (placement){m[0], m[1], m[4], m[5], m[7]};
    else
        return false;
    return true;
}

static double centre_y(TIFF *tiff, const placement *place, const fwi_raster *raster)
{
    const double inset = geo_key(tiff, KEY_RASTER_TYPE) == PIXEL_IS_POINT ? 1 : 0;
    return place->first_y + place->y_per_column * (raster->width - inset) / 2 +
           place->y_per_row * (raster->height - inset) / 2;
}

/* Returns what is wrong with the coordinates, or NULL. */
static const char *find_ground_scale(TIFF *tiff, double y, fwi_ground_scale *out_scale)
{
    if (is_geographic(tiff)) {
        const double unit = geo_key(tiff, KEY_ANGULAR_UNIT);
        if (unit != 0 && unit != UNIT_DEGREE && unit != UNIT_ANY_DEGREE)
            return "its angles are not in degrees";
        *out_scale = fwi_earth_degree(y);
        return fabs(y) <= 90 ? NULL : "its latitude is missing or impossible";
    }
    if (is_web_mercator(tiff)) {
        *out_scale = fwi_earth_web_mercator(y);
        return fabs(y) <= FWI_MAX_NORTHING ? NULL : "its northing is missing or impossible";
    }
    const double unit = horizontal_unit(tiff);
    *out_scale = (fwi_ground_scale){unit, unit};
    return unit > 0 ? NULL : "its unit of length is unknown";
}

static double ground_length(fwi_ground_scale scale, double x, double y)
{
    const double east = x * scale.east, north = y * scale.north;
    return sqrt(east * east + north * north);
}

static fw_result set_cells(TIFF *tiff, const fwi_raster_source *source, const placement *place,
                           fwi_raster *raster, fw_error *error)
{
    fwi_ground_scale scale;
    const char *problem = find_ground_scale(tiff, centre_y(tiff, place, raster), &scale);
    if (problem)
        return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: %s; set heightmap.cell_size",
                        source->file.path, problem);
    if (fwi_tiff_array_of(tiff, TAG_KEY_DIRECTORY, TIFF_SHORT).count == 0)
        FWI_WARN(source->desc,
                 "%s: names no coordinate system, so metres are assumed; if that is wrong, "
                 "set heightmap.cell_size",
                 source->file.path);
    raster->has_cells = true;
    raster->cell_x = ground_length(scale, place->x_per_column, place->y_per_column);
    raster->cell_z = ground_length(scale, place->x_per_row, place->y_per_row);
    return FW_OK;
}

static void reverse(float *samples, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        const float sample = samples[i];
        samples[i] = samples[count - 1 - i];
        samples[count - 1 - i] = sample;
    }
}

/* Reversing the whole raster flips it both ways. */
static void flip(const fwi_raster *raster, bool east_first, bool south_first)
{
    if (south_first)
        reverse(raster->samples, fwi_raster_count(raster));
    if (east_first != south_first)
        for (size_t z = 0; z < raster->height; z++)
            reverse(raster->samples + z * raster->width, raster->width);
}

fw_result fwi_geotiff_place(TIFF *tiff, const fwi_raster_source *source, fwi_raster *raster,
                            fw_error *error)
{
    placement place;
    if (!read_placement(tiff, &place))
        return FW_OK;
    if (source->settings->cell_x == 0) {
        const fw_result result = set_cells(tiff, source, &place, raster, error);
        if (result != FW_OK)
            return result;
    }
    set_height_unit(tiff, source, raster);
    flip(raster, place.x_per_column<0, place.y_per_row> 0);
    if (fabs(place.y_per_column) > 1e-3 * fabs(place.x_per_column))
        FWI_WARN(source->desc, "%s: its grid is rotated, and is laid out as if it were not",
                 source->file.path);
    return FW_OK;
}
