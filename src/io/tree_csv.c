#include "io/tree_csv.h"

#include "io/csv_number.h"
#include "io/load.h"
#include "io/number.h"
#include "io/spelling.h"
#include "io/tree_columns.h"

#include <inttypes.h>
#include <math.h>

#define REFUSE(cause, ...) FWI_FAIL(cause, FW_ERROR_FORMAT, __VA_ARGS__)

typedef struct reader {
    const char *path;
    const fw_load_desc *desc;
    fwi_species_table *table;
    fwi_tree_list *list;
    fwi_tree_columns columns;
    fwi_decimal_marks marks;
    uint32_t default_species;
    uint64_t line;               /* where the row starts */
    fwi_span cells[FWI_COLUMNS]; /* of the row */
    fwi_csv csv;
} reader;

/* Empty, or what R, pandas and databases write for that. */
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
    if (is_absent(cell))
        return column == FWI_COLUMN_X || column == FWI_COLUMN_Z
                   ? REFUSE(cause, "%s: the value is missing", fwi_tree_column_name(column))
                   : FW_OK;
    if (!fwi_csv_number(cell, r->line, &r->marks, out))
        return REFUSE(cause, "%s: \"%.*s\" is not a number", fwi_tree_column_name(column),
                      FWI_SHOWN(cell));
    const double *range = ranges[column];
    if (*out < range[0] || *out > range[1])
        return REFUSE(cause, "%s: %.*s is out of range: it must be from %s to %s",
                      fwi_tree_column_name(column), FWI_SHOWN(cell), FWI_NUMBER(range[0]),
                      FWI_NUMBER(range[1]));
    return FW_OK;
}

static bool parse_name(fwi_span cell, fwi_name *out_name, fw_error *cause)
{
    /* An apostrophe keeps a spreadsheet from taking a name for a formula. */
    cell = fwi_span_from(cell, cell.text[0] == '\'');
    char text[FWI_MAX_NAME + 1];
    size_t length = 0;
    for (size_t i = 0; i < cell.length && length < sizeof text; i++) {
        if (!fwi_is_blank(cell.text[i]))
            text[length++] = cell.text[i];
        else if (i > 0 && !fwi_is_blank(cell.text[i - 1]))
            text[length++] = '_';
    }
    return fwi_name_parse("species", (fwi_span){text, length}, out_name, cause);
}

/* A spreadsheet's last row would otherwise plant a tree at the sum of all places. */
static bool is_summary(const fwi_name *name)
{
    static const char *const words[] = {"total", "totals", "grand_total", "subtotal",
                                        "sum",   "mean",   "average"};
    const fwi_span word = fwi_span_before(fwi_span_of(name->text), strcspn(name->text, ":"));
    for (size_t i = 0; i < FWI_COUNT(words); i++)
        if (fwi_span_is(word, words[i]))
            return true;
    return false;
}

static fw_result read_species(reader *r, uint32_t *out, fw_error *cause)
{
    const fwi_span cell = r->cells[FWI_COLUMN_SPECIES];
    if (is_absent(cell))
        return FW_OK;
    fwi_name name;
    fw_error why;
    if (!parse_name(cell, &name, &why))
        return REFUSE(cause, "species: \"%.*s\": %s", FWI_SHOWN(cell), why.message);
    *out = fwi_species_table_find(r->table, &name);
    if (*out < r->table->count)
        return FW_OK;
    if (is_summary(&name))
        return REFUSE(cause, "species: \"%.*s\" sums up other rows; delete its row",
                      FWI_SHOWN(cell));

    const char *nearest = fwi_species_table_nearest(r->table, &name);
    if (!fwi_species_table_add(r->table, &name, &(fw_species_desc){.unscattered = true}))
        return FWI_FAIL(cause, FW_ERROR_LIMIT, "species: %s exceeds the limit of %d species",
                        name.text, FW_MAX_SPECIES);
    if (!fwi_is_builtin_shape(&name))
        FWI_WARN(r->desc,
                 "%s:%" PRIu64 ": species %s has no section and is no built-in shape, so it will "
                 "look like an oak, or like trees.model%s",
                 r->path, r->line, name.text, FWI_HINT(fwi_span_of(name.text), nearest));
    return FW_OK;
}

static fw_result add_tree(reader *r, fw_error *cause)
{
    double numbers[FWI_COLUMN_SPECIES] = {
        [FWI_COLUMN_Y] = NAN, [FWI_COLUMN_YAW] = NAN, [FWI_COLUMN_SCALE] = 1};
    uint32_t species = r->default_species;
    fw_result result = FW_OK;
    for (uint32_t column = 0; column < FWI_COUNT(numbers) && result == FW_OK; column++)
        result = read_number(r, column, &numbers[column], cause);
    if (result == FW_OK)
        result = read_species(r, &species, cause);
    if (result != FW_OK)
        return result;
    if (r->list->count == FW_MAX_LISTED_TREES)
        return FWI_FAIL(cause, FW_ERROR_LIMIT, "exceeds the limit of %d listed trees",
                        FW_MAX_LISTED_TREES);

    const double yaw = numbers[FWI_COLUMN_YAW];
    const fw_listed_tree tree = {.x = numbers[FWI_COLUMN_X],
                                 .z = numbers[FWI_COLUMN_Z],
                                 .y = {!isnan(numbers[FWI_COLUMN_Y]), numbers[FWI_COLUMN_Y]},
                                 .species = species,
                                 .yaw = yaw - 360 * floor(yaw / 360),
                                 .scale = numbers[FWI_COLUMN_SCALE]};
    return fwi_tree_list_add(r->list, &tree, &r->desc->allocator)
               ? FW_OK
               : FWI_NO_MEMORY(cause, "the trees");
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

    /* Files that were joined repeat their header. */
    const fwi_span x = r->cells[FWI_COLUMN_X];
    fwi_tree_columns repeat;
    if ((x.length > 0 && fwi_is_digit(x.text[x.length - 1])) ||
        !fwi_tree_columns_of_row(start, &repeat))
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
            return fwi_decimal_marks_check(&r->marks, r->csv.at.separator, r->path, error);
        r->line = r->csv.at.line;
        fw_error cause;
        result = read_row(r, &cause);
        if (result != FW_OK)
            return FWI_FAIL(error, result, "%s:%" PRIu64 ": %s", r->path, r->line, cause.message);
    }
}

static uint32_t first_tree_species(const fwi_species_table *table)
{
    for (uint32_t i = 0; i < table->count; i++)
        if (table->species[i].spacing == 0)
            return i;
    return 0;
}

static fw_result read_file(reader *r, fw_error *error)
{
    fwi_file file;
    fw_result result = fwi_file_open(r->path, &file, error);
    if (result != FW_OK)
        return result;
    fwi_csv_begin(&r->csv, &file);
    result = fwi_tree_columns_read(&r->csv, r->desc, &r->columns, error);
    if (result == FW_OK) {
        r->list->has_y = r->columns.cells[FWI_COLUMN_Y] > 0;
        r->list->has_yaw = r->columns.cells[FWI_COLUMN_YAW] > 0;
        r->list->has_scale = r->columns.cells[FWI_COLUMN_SCALE] > 0;
        result = read_rows(r, error);
    }
    fwi_file_close(&file);
    return result;
}

fw_result fwi_tree_csv_load(const char *path, const fw_load_desc *desc, fwi_species_table *table,
                            fwi_tree_list *out, fw_error *error)
{
    reader *r = fwi_alloc_zeroed(&desc->allocator, sizeof *r);
    if (!r)
        return FWI_NO_MEMORY(error, path);
    r->path = path;
    r->desc = desc;
    r->table = table;
    r->list = out;
    r->default_species = first_tree_species(table);
    const fw_result result = read_file(r, error);
    fwi_free(desc->allocator, r);
    return result;
}
