#include "io/geotiff.h"

#include "base/hash.h"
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

enum { MODEL_GEOGRAPHIC = 2, PIXEL_IS_POINT = 2, USER_DEFINED = 32767 };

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

static void set_height_unit(TIFF *tiff, fwi_raster *raster)
{
    const fwi_raster_source *source = &raster->source;
    double unit = stated_vertical_unit(tiff);
    if (unit == 0) {
        const double across = is_geographic(tiff) ? 1 : horizontal_unit(tiff);
        unit = fabs(across - FOOT) < 1e-4 ? across : 1;
        if (unit != 1 && source->settings->low == source->settings->high)
            FWI_WARN(&source->desc,
                     "%s: is mapped in feet and gives no unit for heights, so feet are "
                     "assumed; if that is wrong, set heightmap.height_range",
                     source->path);
    }
    raster->unit = unit * number_or(gdal_item(tiff, "role=\"scale\""), 1);
    raster->offset = unit * number_or(gdal_item(tiff, "role=\"offset\""), 0);
    raster->top_level = 0;
}

static bool read_grid(TIFF *tiff, fwi_placement *out)
{
    const fwi_tiff_array scale = fwi_tiff_array_of(tiff, TAG_PIXEL_SCALE, TIFF_DOUBLE);
    const fwi_tiff_array ties = fwi_tiff_array_of(tiff, TAG_TIE_POINTS, TIFF_DOUBLE);
    const fwi_tiff_array matrix = fwi_tiff_array_of(tiff, TAG_TRANSFORMATION, TIFF_DOUBLE);
    const double *s = scale.values, *tie = ties.values, *m = matrix.values;
    if (scale.count >= 2 && s[0] != 0 && s[1] != 0)
        *out = (fwi_placement){.x_per_column = s[0],
                               .y_per_row = -s[1],
                               .first_x = ties.count >= 6 ? tie[3] - tie[0] * s[0] : NAN,
                               .first_y = ties.count >= 6 ? tie[4] + tie[1] * s[1] : NAN};
    else if (matrix.count >= 16)
        *out = (fwi_placement){.x_per_column = m[0],
                               .x_per_row = m[1],
                               .y_per_column = m[4],
                               .y_per_row = m[5],
                               .first_x = m[3],
                               .first_y = m[7]};
    else
        return false;
    out->points = geo_key(tiff, KEY_RASTER_TYPE) == PIXEL_IS_POINT;
    return true;
}

/* An EPSG code says it all, whatever else a writer adds. Without one, every parameter counts. */
static uint64_t identify_system(TIFF *tiff, uint16_t code_key)
{
    enum { GEOGRAPHIC_KEYS = 16, PROJECTED_KEYS = 32 };
    const double code = geo_key(tiff, code_key);
    uint64_t hash = fwi_hash_double(0, code);
    if (code != 0 && code != USER_DEFINED)
        return hash;
    for (int i = 0; i < GEOGRAPHIC_KEYS; i++)
        hash = fwi_hash_double(hash, geo_key(tiff, (uint16_t)(KEY_GEOGRAPHIC_SYSTEM + i)));
    for (int i = 0; i < PROJECTED_KEYS; i++)
        hash = fwi_hash_double(hash, geo_key(tiff, (uint16_t)(KEY_PROJECTED_SYSTEM + i)));
    return hash;
}

static void read_system(TIFF *tiff, fwi_placement *place)
{
    if (is_geographic(tiff)) {
        const double unit = geo_key(tiff, KEY_ANGULAR_UNIT);
        place->coordinates = FWI_DEGREES;
        place->unit = unit == 0 || unit == UNIT_DEGREE || unit == UNIT_ANY_DEGREE;
        place->system = identify_system(tiff, KEY_GEOGRAPHIC_SYSTEM);
    } else if (is_web_mercator(tiff)) {
        place->coordinates = FWI_WEB_MERCATOR;
        place->unit = 1;
    } else {
        place->coordinates = FWI_PROJECTED;
        place->unit = horizontal_unit(tiff);
        place->system = identify_system(tiff, KEY_PROJECTED_SYSTEM);
    }
}

void fwi_geotiff_place(TIFF *tiff, fwi_raster *raster)
{
    const fwi_raster_source *source = &raster->source;
    if (!read_grid(tiff, &raster->place))
        return;
    read_system(tiff, &raster->place);
    if (source->settings->cell_x == 0 &&
        fwi_tiff_array_of(tiff, TAG_KEY_DIRECTORY, TIFF_SHORT).count == 0)
        FWI_WARN(&source->desc,
                 "%s: names no coordinate system, so metres are assumed; if that is wrong, "
                 "set heightmap.cell_size",
                 source->path);
    set_height_unit(tiff, raster);
    if (fwi_placement_is_rotated(&raster->place))
        FWI_WARN(&source->desc, "%s: its grid is rotated, and is laid out as if it were not",
                 source->path);
}
