#include "io/tree_columns.h"

#include "io/load.h"
#include "io/sections.h"
#include "io/spelling.h"

#include <inttypes.h>

enum { MAX_HEADER_LINE = 1000 };

/* A row, read as if it were the header. */
typedef struct header {
    fwi_tree_columns columns;
    fwi_csv_cursor end;
    fwi_span repeated, wrong_unit;  /* cells at fault */
    fwi_span resemble[FWI_COLUMNS]; /* for each column, an unknown one with nearly its name */
} header;

const char *fwi_tree_column_name(uint32_t column)
{
    static const char *const names[FWI_COLUMNS] = {"x", "z", "y", "yaw", "scale", "species"};
    return column < FWI_COLUMNS ? names[column] : NULL;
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
static void take_cell(header *h, fwi_span cell)
{
    const size_t number = ++h->columns.cell_count;
    const fwi_span text = fwi_span_from(cell, number == 1 && cell.length && cell.text[0] == '#');
    const size_t bracket = fwi_span_find(text, "([");
    const fwi_span name = fwi_span_trim(fwi_span_before(text, bracket));
    const fwi_span inside = fwi_span_from(text, bracket + 1);
    const fwi_span unit = fwi_span_trim(fwi_span_before(inside, fwi_span_find(inside, ")]")));

    const uint32_t column = fwi_names_find(fwi_tree_column_name, name);
    if (column >= FWI_COLUMNS) {
        for (uint32_t other = FWI_COLUMN_YAW; other < FWI_COLUMNS; other++) {
            const char *known = fwi_tree_column_name(other);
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

static header read_row(fwi_csv_cursor at, char separator)
{
    header h = {.end = at};
    h.end.separator = separator;
    for (fwi_csv_step step = FWI_CSV_MORE; step == FWI_CSV_MORE;) {
        fwi_span cell;
        step = fwi_csv_cell(&h.end, &cell);
        if (step == FWI_CSV_BAD_QUOTE)
            return (header){0};
        take_cell(&h, cell);
    }
    return h;
}

bool fwi_tree_columns_of_row(fwi_csv_cursor at, fwi_tree_columns *out_columns)
{
    const header h = read_row(at, at.separator);
    *out_columns = h.columns;
    return h.columns.cells[FWI_COLUMN_X] && h.columns.cells[FWI_COLUMN_Z] && !h.wrong_unit.length;
}

static fw_result accept_header(fwi_csv *csv, const header *h, const fw_load_desc *desc,
                               fw_error *error)
{
    const char *path = csv->stream.file->path;
    const uint64_t line = csv->at.line;
    if (h->repeated.length)
        return FWI_FAIL(error, FW_ERROR_FORMAT, "%s:%" PRIu64 ": two columns are named %.*s", path,
                        line, FWI_SHOWN(h->repeated));
    if (h->wrong_unit.length)
        return FWI_FAIL(error, FW_ERROR_FORMAT,
                        "%s:%" PRIu64 ": column \"%.*s\": places must be in metres, and yaws in "
                        "degrees",
                        path, line, FWI_SHOWN(h->wrong_unit));
    for (uint32_t column = 0; column < FWI_COLUMNS; column++)
        if (h->resemble[column].length && !h->columns.cells[column])
            FWI_WARN(desc, "%s:%" PRIu64 ": column \"%.*s\" is ignored; did you mean %s?", path,
                     line, FWI_SHOWN(h->resemble[column]), fwi_tree_column_name(column));
    csv->at = h->end;
    return FW_OK;
}

fw_result fwi_tree_columns_read(fwi_csv *csv, const fw_load_desc *desc,
                                fwi_tree_columns *out_columns, fw_error *error)
{
    uint64_t line_without_z = 0;
    for (; csv->at.line <= MAX_HEADER_LINE; fwi_csv_skip_line(&csv->at)) {
        const fw_result result = fwi_csv_fill(csv, error);
        if (result != FW_OK)
            return result;
        for (const char *separator = ",;\t"; *separator; separator++) {
            const header h = read_row(csv->at, *separator);
            const size_t *cells = h.columns.cells;
            if (cells[FWI_COLUMN_X] && cells[FWI_COLUMN_Z]) {
                *out_columns = h.columns;
                return accept_header(csv, &h, desc, error);
            }
            if (cells[FWI_COLUMN_X] && cells[FWI_COLUMN_Y])
                line_without_z = csv->at.line;
        }
    }
    const char *path = csv->stream.file->path;
    if (line_without_z)
        return FWI_FAIL(error, FW_ERROR_FORMAT,
                        "%s:%" PRIu64 ": there is no column z: x runs east, z south, and y is the "
                        "height",
                        path, line_without_z);
    return FWI_FAIL(error, FW_ERROR_FORMAT,
                    "%s: has no header: a row must name the columns x and z, with commas, "
                    "semicolons or tabs between them",
                    path);
}
