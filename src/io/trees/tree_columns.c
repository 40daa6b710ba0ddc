#include "io/trees/tree_columns.h"

#include "io/load.h"
#include "io/text/csv_number.h"
#include "io/text/spelling.h"
#include "io/worldfile/sections.h"

#include <inttypes.h>
#include <math.h>

enum {
    MAX_HEADER_LINE = 1000,
    SAMPLED_ROWS = 100,
    SHAPEFILE_NAME = 10 /* a Shapefile cuts the names of its columns to this length */
};

enum { LONGITUDE, LATITUDE, EASTING, NORTHING, LAT_LON, WKT, INVENTORY_SPECIES, INVENTORY_COLUMNS };

/* What inventories call their columns, best first, without case and punctuation. */
static const char *const inventory_names[INVENTORY_COLUMNS] = {
    [LONGITUDE] = " longitude lon long lng decimallongitude ",
    [LATITUDE] = " latitude lat decimallatitude ",
    [EASTING] = " easting east pointx xcoord xcoordinate coordx utmx ",
    [NORTHING] = " northing north pointy ycoord ycoordinate coordy utmy ",
    [LAT_LON] = " geopoint2d geopoint ",
    [WKT] = " wkt geometry thegeom geom shape ",
    [INVENTORY_SPECIES] = (" species scientificname scientific botanicalname botanical latinname "
                           "spclatin speciesname treespecies taxon genus commonname ")};

/* A row, read as if it were the header. */
typedef struct header {
    fwi_tree_columns columns;
    size_t inventory_cells[INVENTORY_COLUMNS], inventory_ranks[INVENTORY_COLUMNS];
    fwi_csv_cursor end;
    fwi_span repeated, wrong_unit;  /* cells at fault */
    fwi_span resemble[FWI_COLUMNS]; /* for each column, an unknown one with nearly its name */
} header;

static const char *local_name(uint32_t column)
{
    static const char *const names[FWI_COLUMNS] = {"x", "z", "y", "yaw", "scale", "species"};
    return column < FWI_COLUMNS ? names[column] : NULL;
}

const char *fwi_tree_column_name(fwi_list_axes axes, uint32_t column)
{
    static const char *const names[][2] = {
        [FWI_DEGREE_AXES] = {"longitude", "latitude"}, [FWI_MAP_AXES] = {"easting", "northing"}};
    return axes != FWI_LOCAL_AXES && column <= FWI_COLUMN_Z ? names[axes][column]
                                                            : local_name(column);
}

/* Higher for a name that comes earlier in `names`, and 0 for one that is not there. */
static size_t rank_name(fwi_span name, const char *names)
{
    char word[32] = " ";
    size_t length = 1;
    for (size_t i = 0; i < name.length && length + 2 < sizeof word; i++)
        if (!strchr(" _-.", name.text[i]))
            word[length++] = (char)fwi_lower(name.text[i]);
    const bool may_be_cut = name.length == SHAPEFILE_NAME && length > SHAPEFILE_NAME / 2;
    word[length] = may_be_cut ? '\0' : ' ';
    const char *found = strstr(names, word);
    return found ? strlen(found) : 0;
}

size_t fwi_species_column_rank(fwi_span name, fwi_span wanted)
{
    return wanted.length > 0 ? fwi_span_equals(name, wanted)
                             : rank_name(name, inventory_names[INVENTORY_SPECIES]);
}

fw_result fwi_species_column_check(bool found, fwi_span wanted, const char *path,
                                   const fw_load_desc *desc, fw_error *error)
{
    if (!found && wanted.length > 0)
        return FWI_FAIL(error, FW_ERROR_FORMAT,
                        "%s: has no column \"%.*s\", which trees.list_species names", path,
                        FWI_SHOWN(wanted));
    if (!found)
        FWI_WARN(desc,
                 "%s: no column is known to give species, so its trees all look alike; set "
                 "trees.list_species",
                 path);
    return FW_OK;
}

static bool unit_suits(uint32_t column, fwi_span unit)
{
    if (unit.length == 0 || column == FWI_COLUMN_SCALE || column == FWI_COLUMN_SPECIES)
        return true;
    if (column == FWI_COLUMN_YAW)
        return fwi_span_is(fwi_span_before(unit, 3), "deg") || fwi_span_is(unit, "\xc2\xb0");
    return fwi_span_is(unit, "m") || fwi_span_is(fwi_span_before(unit, 3), "met");
}

/* Takes "x", "X (m)", or the "# x" that NumPy writes. */
static void take_cell(header *h, fwi_span cell, fwi_span species_column)
{
    const size_t number = ++h->columns.cell_count;
    const fwi_span text = fwi_span_from(cell, number == 1 && cell.length && cell.text[0] == '#');
    const size_t bracket = fwi_span_find(text, "([");
    const fwi_span name = fwi_span_trim(fwi_span_before(text, bracket));
    const fwi_span inside = fwi_span_from(text, bracket + 1);
    const fwi_span unit = fwi_span_trim(fwi_span_before(inside, fwi_span_find(inside, ")]")));

    for (size_t i = 0; i < INVENTORY_COLUMNS; i++) {
        const size_t rank =
            i == INVENTORY_SPECIES
                ? fwi_species_column_rank(species_column.length ? text : name, species_column)
                : rank_name(name, inventory_names[i]);
        if (rank > h->inventory_ranks[i]) {
            h->inventory_ranks[i] = rank;
            h->inventory_cells[i] = number;
        }
    }

    const uint32_t column = fwi_names_find(local_name, name);
    if (column >= FWI_COLUMNS) {
        for (uint32_t other = FWI_COLUMN_YAW; other < FWI_COLUMNS; other++) {
            const char *known = local_name(other);
            if (fwi_span_has(name, known) || fwi_spelling_distance(name, fwi_span_of(known)) <= 1)
                h->resemble[other] = cell;
        }
        return;
    }
    if (h->columns.cells[column])
        h->repeated = name;
    if (!unit_suits(column, unit))
        h->wrong_unit = cell;
    h->columns.cells[column] = number;
}

/* Degrees are preferred, since they need no system. False if no columns give a place. */
static bool choose_places_on_earth(header *h)
{
    size_t *cells = h->columns.cells;
    const size_t *named = h->inventory_cells;
    const struct {
        size_t east, north;
        fwi_list_axes axes;
        fwi_place_form form;
    } choices[] = {{named[LONGITUDE], named[LATITUDE], FWI_DEGREE_AXES, FWI_TWO_CELLS},
                   {named[EASTING], named[NORTHING], FWI_MAP_AXES, FWI_TWO_CELLS},
                   {cells[FWI_COLUMN_X], cells[FWI_COLUMN_Y], FWI_MAP_AXES, FWI_TWO_CELLS},
                   {named[LAT_LON], named[LAT_LON], FWI_DEGREE_AXES, FWI_LAT_LON_CELL},
                   {named[WKT], named[WKT], FWI_MAP_AXES, FWI_WKT_CELL}};
    for (size_t i = 0; i < FWI_COUNT(choices); i++) {
        if (!choices[i].east || !choices[i].north)
            continue;
        h->columns.axes = choices[i].axes;
        h->columns.form = choices[i].form;
        cells[FWI_COLUMN_X] = choices[i].east;
        cells[FWI_COLUMN_Z] = choices[i].north;
        cells[FWI_COLUMN_Y] = 0;
        h->wrong_unit.length = 0; /* the coordinate system has its own */
        return true;
    }
    return false;
}

static bool read_header(fwi_csv_cursor at, const fwi_tree_import *import, bool local, header *h)
{
    const fwi_span species_column = import->keys->list_species.text;
    *h = (header){.end = at};
    for (fwi_csv_step step = FWI_CSV_MORE; step == FWI_CSV_MORE;) {
        fwi_span cell;
        step = fwi_csv_cell(&h->end, &cell);
        if (step == FWI_CSV_BAD_QUOTE)
            return false;
        take_cell(h, cell, species_column);
    }
    size_t *cells = h->columns.cells;
    if (!local || species_column.length > 0)
        cells[FWI_COLUMN_SPECIES] = h->inventory_cells[INVENTORY_SPECIES];
    return local ? cells[FWI_COLUMN_X] && cells[FWI_COLUMN_Z] : choose_places_on_earth(h);
}

bool fwi_tree_columns_of_row(fwi_csv_cursor at, const fwi_tree_import *import, bool local,
                             fwi_tree_columns *out_columns)
{
    header h;
    const bool is_header = read_header(at, import, local, &h);
    *out_columns = h.columns;
    return is_header && !h.wrong_unit.length;
}

/* Leaves the cursor at the header's start. `out->columns.cell_count` is 0 if there is none. */
static fw_result find_header(fwi_csv *csv, const fwi_tree_import *import, bool local, header *out,
                             fw_error *error)
{
    for (fwi_csv_begin(csv, csv->stream.file); csv->at.line <= MAX_HEADER_LINE;
         fwi_csv_skip_line(&csv->at)) {
        const fw_result result = fwi_csv_fill(csv, error);
        if (result != FW_OK)
            return result;
        for (const char *separator = ",;\t"; *separator; separator++) {
            csv->at.separator = *separator;
            if (read_header(csv->at, import, local, out))
                return FW_OK;
        }
    }
    *out = (header){0};
    return FW_OK;
}

/* Reads a row's x, z and y, each of which stays NaN if it is no number. False for bad quotes. */
static bool sample_row(const header *h, fwi_csv_cursor *at, double values[FWI_COLUMN_Y + 1])
{
    fwi_csv_step step = FWI_CSV_MORE;
    for (size_t number = 1; step == FWI_CSV_MORE; number++) {
        fwi_span cell;
        step = fwi_csv_cell(at, &cell);
        for (size_t column = 0; step != FWI_CSV_BAD_QUOTE && column <= FWI_COLUMN_Y; column++)
            if (h->columns.cells[column] == number)
                (void)fwi_csv_number(cell, at->line, &(fwi_decimal_marks){0}, &values[column]);
    }
    return step != FWI_CSV_BAD_QUOTE;
}

/* A GIS exports x, y and z too, with y running north. Most of the first rows must suggest that. */
static bool has_map_values(const header *h, const fwi_tree_import *import)
{
    int votes = 0;
    fwi_csv_cursor at = h->end;
    for (int row = 0; row < SAMPLED_ROWS && at.rest.length > 0; row++) {
        double values[FWI_COLUMN_Y + 1] = {NAN, NAN, NAN};
        if (!sample_row(h, &at, values))
            break;
        const double x = values[FWI_COLUMN_X], y = values[FWI_COLUMN_Y];
        if (!isnan(x + y) && (x != 0 || y != 0))
            votes += fwi_tree_import_suggests_map(import, x, y, values[FWI_COLUMN_Z]) ? 1 : -1;
    }
    return votes > 0;
}

static fw_result accept_header(fwi_csv *csv, const header *h, const fwi_tree_import *import,
                               fw_error *error)
{
    const char *path = import->path;
    const uint64_t line = csv->at.line;
    if (h->repeated.length)
        return FWI_FAIL(error, FW_ERROR_FORMAT, "%s:%" PRIu64 ": two columns are named %.*s", path,
                        line, FWI_SHOWN(h->repeated));
    if (h->wrong_unit.length)
        return FWI_FAIL(error, FW_ERROR_FORMAT,
                        "%s:%" PRIu64 ": column \"%.*s\": places must be in metres, and yaws in "
                        "degrees",
                        path, line, FWI_SHOWN(h->wrong_unit));
    const bool local = h->columns.axes == FWI_LOCAL_AXES;
    for (uint32_t column = 0; local && column < FWI_COLUMNS; column++)
        if (h->resemble[column].length && !h->columns.cells[column])
            FWI_WARN(import->desc, "%s:%" PRIu64 ": column \"%.*s\" is ignored; did you mean %s?",
                     path, line, FWI_SHOWN(h->resemble[column]), local_name(column));
    csv->at = h->end;
    const fwi_span wanted = import->keys->list_species.text;
    return local && wanted.length == 0
               ? FW_OK
               : fwi_species_column_check(h->columns.cells[FWI_COLUMN_SPECIES] > 0, wanted, path,
                                          import->desc, error);
}

fw_result fwi_tree_columns_read(fwi_csv *csv, const fwi_tree_import *import,
                                fwi_tree_columns *out_columns, fw_error *error)
{
    header h;
    fw_result result = find_header(csv, import, true, &h, error);
    const bool may_be_local = result == FW_OK && h.columns.cell_count > 0;
    if (result == FW_OK &&
        (!may_be_local || import->keys->list_system.text.length > 0 || has_map_values(&h, import)))
        result = find_header(csv, import, false, &h, error);
    if (result != FW_OK)
        return result;
    if (h.columns.cell_count == 0 && may_be_local)
        return FWI_FAIL(error, FW_ERROR_FORMAT,
                        "%s: its x and z are local metres, so trees.list_system cannot apply; "
                        "remove that key, or name the columns easting and northing",
                        import->path);
    if (h.columns.cell_count == 0)
        return FWI_FAIL(
            error, FW_ERROR_FORMAT,
            "%s: has no header: a row must name the columns x and z, longitude and "
            "latitude, or easting and northing, with commas, semicolons or tabs between them",
            import->path);
    *out_columns = h.columns;
    return accept_header(csv, &h, import, error);
}
