#include "io/trees/tree_csv.h"

#include "io/load.h"
#include "io/text/csv_number.h"
#include "io/text/number.h"
#include "io/trees/tree_columns.h"

#include <inttypes.h>
#include <math.h>

#define REFUSE(cause, ...) FWI_FAIL(cause, FW_ERROR_FORMAT, __VA_ARGS__)

typedef struct reader {
    fwi_tree_import *import;
    fwi_tree_columns columns;
    fwi_decimal_marks marks;
    uint64_t line;               /* where the row starts */
    fwi_span cells[FWI_COLUMNS]; /* of the row */
    fwi_csv csv;
} reader;

/* Whether a cell is empty, or holds what R, pandas and databases write for a missing value. */
static bool is_absent(fwi_span cell)
{
    if (cell.length == 0 || fwi_is_digit(cell.text[cell.length - 1]))
        return cell.length == 0;
    return fwi_span_is(cell, "na") || fwi_span_is(cell, "n/a") || fwi_span_is(cell, "#n/a") ||
           fwi_span_is(cell, "nan") || fwi_span_is(cell, "null") || fwi_span_is(cell, "-");
}

/* Leaves `*out` alone if an optional cell is empty. */
static fw_result read_number(reader *r, uint32_t column, double *out, fw_error *cause)
{
    static const double ranges[][2] = {[FWI_COLUMN_X] = {-FW_MAX_COORDINATE, FW_MAX_COORDINATE},
                                       [FWI_COLUMN_Z] = {-FW_MAX_COORDINATE, FW_MAX_COORDINATE},
                                       [FWI_COLUMN_Y] = {-FW_MAX_HEIGHT, FW_MAX_HEIGHT},
                                       [FWI_COLUMN_YAW] = {-3600, 3600},
                                       [FWI_COLUMN_SCALE] = {0.1, 10}};
    const fwi_span cell = r->cells[column];
    const char *name = fwi_tree_column_name(r->columns.axes, column);
    if (is_absent(cell))
        return column <= FWI_COLUMN_Z && r->columns.axes == FWI_LOCAL_AXES
                   ? REFUSE(cause, "%s: the value is missing", name)
                   : FW_OK;
    if (!fwi_csv_number(cell, r->line, &r->marks, out))
        return REFUSE(cause, "%s: \"%.*s\" is not a number", name, FWI_SHOWN(cell));
    const double *range = ranges[column];
    if (*out < range[0] || *out > range[1])
        return REFUSE(cause, "%s: %.*s is out of range: it must be from %s to %s", name,
                      FWI_SHOWN(cell), FWI_NUMBER(range[0]), FWI_NUMBER(range[1]));
    return FW_OK;
}

/*
 * A leading apostrophe keeps a spreadsheet from taking a name for a formula, and is dropped. A
 * cultivar's name, such as 'Crimson King', keeps its pair of them.
 */
static bool has_text_mark(fwi_span cell)
{
    const bool is_cultivar = cell.length > 2 && cell.text[cell.length - 1] == '\'' &&
                             fwi_lower(cell.text[1]) >= 'a' && fwi_lower(cell.text[1]) <= 'z';
    return cell.text[0] == '\'' && !is_cultivar;
}

/* Returns the text in `room`, which holds enough of a cell to show that it is too long. */
static fwi_span read_species(fwi_span cell, char *room, size_t capacity)
{
    size_t length = 0;
    if (is_absent(cell))
        return (fwi_span){room, 0};
    for (size_t i = has_text_mark(cell); i < cell.length && length < capacity; i++) {
        room[length++] = cell.text[i];
        i += cell.text[i] == '"' && i + 1 < cell.length && cell.text[i + 1] == '"';
    }
    return (fwi_span){room, length};
}

/* The "8.5 47.4" of "POINT (8.5 47.4)", which may also have an SRID, a height or be a MULTIPOINT.
 */
static bool find_wkt_numbers(fwi_span cell, fwi_span *out_numbers)
{
    fwi_span inside = cell;
    while (fwi_span_find(inside, "(") < inside.length)
        inside = fwi_span_from(inside, fwi_span_find(inside, "(") + 1);
    const size_t end = fwi_span_find(inside, ")");
    *out_numbers = fwi_span_trim(fwi_span_before(inside, end));
    return fwi_span_has(cell, "point") && !fwi_span_has(cell, ",") && end < inside.length;
}

/* Where one cell holds both numbers of the place, gives each of them to its column. */
static fw_result split_place(reader *r, fw_error *cause)
{
    const fwi_span cell = r->cells[FWI_COLUMN_X];
    if (r->columns.form == FWI_TWO_CELLS || is_absent(cell))
        return FW_OK;
    if (fwi_span_is(cell, "point empty")) {
        r->cells[FWI_COLUMN_X].length = r->cells[FWI_COLUMN_Z].length = 0;
        return FW_OK;
    }
    const bool is_wkt = r->columns.form == FWI_WKT_CELL;
    fwi_span numbers = cell;
    const bool is_point = !is_wkt || find_wkt_numbers(cell, &numbers);
    const size_t gap = fwi_span_find(numbers, is_wkt ? " " : ",");
    if (!is_point || gap == numbers.length)
        return REFUSE(cause, "\"%.*s\" is not a point like %s", FWI_SHOWN(cell),
                      is_wkt ? "POINT (8.5 47.4)" : "\"47.4, 8.5\"");
    const fwi_span first = fwi_span_trim(fwi_span_before(numbers, gap));
    const fwi_span rest = fwi_span_trim(fwi_span_from(numbers, gap + 1));
    r->cells[FWI_COLUMN_X] = is_wkt ? first : rest;
    r->cells[FWI_COLUMN_Z] = is_wkt ? fwi_span_before(rest, fwi_span_find(rest, " ")) : first;
    return FW_OK;
}

static fw_result add_tree(reader *r, fw_error *cause)
{
    double numbers[FWI_COLUMN_SPECIES] = {NAN, NAN, NAN, NAN, NAN};
    fw_result result = split_place(r, cause);
    for (uint32_t column = 0; column < FWI_COUNT(numbers) && result == FW_OK; column++)
        result = read_number(r, column, &numbers[column], cause);
    if (result != FW_OK)
        return result;
    char species[4 * FW_MAX_ALIAS_NAME];
    const fwi_tree_row row = {
        .number = r->line,
        .place = {numbers[FWI_COLUMN_X], numbers[FWI_COLUMN_Z]},
        .y = numbers[FWI_COLUMN_Y],
        .yaw = numbers[FWI_COLUMN_YAW],
        .scale = numbers[FWI_COLUMN_SCALE],
        .species = read_species(r->cells[FWI_COLUMN_SPECIES], species, sizeof species)};
    return fwi_tree_import_add(r->import, &row, cause);
}

static fw_result split_row(reader *r, bool *out_empty, fw_error *cause)
{
    fwi_csv_cursor *at = &r->csv.at;
    const size_t before = at->rest.length;
    for (size_t column = 0; column < FWI_COLUMNS; column++)
        r->cells[column] = (fwi_span){"", 0};

    size_t number = 0, last_filled = 0;
    for (fwi_csv_step step = FWI_CSV_MORE; step == FWI_CSV_MORE;) {
        fwi_span cell;
        step = fwi_csv_cell(at, &cell);
        if (step == FWI_CSV_BAD_QUOTE)
            return REFUSE(cause, "quotes must come in a pair, around the whole cell");
        number++;
        last_filled = cell.length > 0 ? number : last_filled;
        for (size_t column = 0; column < FWI_COLUMNS; column++)
            if (r->columns.cells[column] == number)
                r->cells[column] = cell;
    }
    if (before - at->rest.length > FWI_MAX_CSV_ROW)
        return FWI_FAIL(cause, FW_ERROR_LIMIT, "exceeds the limit of %d KiB for a row",
                        FWI_MAX_CSV_ROW >> 10);
    if (last_filled > r->columns.cell_count)
        return REFUSE(cause,
                      "the row has %zu cells, but the header has %zu; put quotes around a cell "
                      "that holds a decimal comma or the separator",
                      last_filled, r->columns.cell_count);
    *out_empty = last_filled == 0;
    return FW_OK;
}

/* A "#" that starts a row's first cell, as in "#12,3.5,8", starts no comment. */
static bool is_comment(const fwi_csv_cursor *at)
{
    const fwi_span rest = at->rest;
    return rest.text[0] == '#' && (rest.length == 1 || fwi_is_blank(rest.text[1]));
}

static fw_result read_row(reader *r, fw_error *cause)
{
    if (is_comment(&r->csv.at)) {
        fwi_csv_skip_line(&r->csv.at);
        return FW_OK;
    }
    const fwi_csv_cursor start = r->csv.at;
    bool empty = false;
    const fw_result result = split_row(r, &empty, cause);
    if (result != FW_OK || empty)
        return result;

    /* Files that were joined repeat their header. A row that has a place is not one. */
    const fwi_span x = r->cells[FWI_COLUMN_X];
    fwi_tree_columns repeat;
    if ((x.length > 0 && fwi_is_digit(x.text[x.length - 1])) ||
        (r->columns.form == FWI_WKT_CELL && fwi_span_has(x, "point")) ||
        !fwi_tree_columns_of_row(start, r->import, r->columns.axes == FWI_LOCAL_AXES, &repeat))
        return add_tree(r, cause);
    if (memcmp(repeat.cells, r->columns.cells, sizeof repeat.cells) != 0)
        return REFUSE(cause, "this header has other columns than the first, or another order");
    return FW_OK;
}

static fw_result read_rows(reader *r, fw_error *error)
{
    for (;;) {
        fw_result result = fwi_csv_fill(&r->csv, error);
        if (result != FW_OK)
            return result;
        if (r->csv.at.rest.length == 0)
            return fwi_decimal_marks_check(&r->marks, r->csv.at.separator, r->import->path, error);
        r->line = r->csv.at.line;
        fw_error cause;
        result = read_row(r, &cause);
        if (result != FW_OK)
            return FWI_FAIL(error, result, "%s:%" PRIu64 ": %s", r->import->path, r->line,
                            cause.message);
    }
}

/* The name is checked only after reading has failed, since some programs give CSV such a name. */
static bool is_named_as_other_format(const char *path)
{
    static const char *const extensions[] = {"xlsx", "xls", "ods", "kml", "kmz",     "gml", "gpx",
                                             "fgb",  "dbf", "shx", "gz",  "parquet", "7z"};
    for (size_t i = 0; i < FWI_COUNT(extensions); i++)
        if (fwi_span_is(fwi_path_extension(path), extensions[i]))
            return true;
    return false;
}

static fw_result read_file(reader *r, fw_error *error)
{
    fwi_file file;
    fw_result result = fwi_file_open(r->import->path, &file, error);
    if (result != FW_OK)
        return result;
    fwi_csv_begin(&r->csv, &file);
    result = fwi_tree_columns_read(&r->csv, r->import, &r->columns, error);
    if (result == FW_OK) {
        fwi_tree_list *list = r->import->list;
        r->import->axes = r->columns.axes;
        list->has_y = r->columns.cells[FWI_COLUMN_Y] > 0;
        list->has_yaw = r->columns.cells[FWI_COLUMN_YAW] > 0;
        list->has_scale = r->columns.cells[FWI_COLUMN_SCALE] > 0;
        result = read_rows(r, error);
    } else if (result == FW_ERROR_FORMAT && is_named_as_other_format(file.path)) {
        fwi_explain(error,
                    "%s: a tree list must be CSV, GeoJSON, a Shapefile (.shp or .zip) or a "
                    "GeoPackage; unpack this file, or convert it, as ogr2ogr can",
                    file.path);
    }
    fwi_file_close(&file);
    return result;
}

fw_result fwi_tree_csv_read(fwi_tree_import *import, fw_error *error)
{
    reader *r = fwi_alloc_zeroed(&import->desc->allocator, sizeof *r);
    if (!r)
        return FWI_NO_MEMORY(error, import->path);
    r->import = import;
    const fw_result result = read_file(r, error);
    fwi_free(import->desc->allocator, r);
    return result;
}
