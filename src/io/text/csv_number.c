#include "io/text/csv_number.h"

#include "base/error.h"
#include "io/text/number.h"

#include <inttypes.h>

enum { MAX_LENGTH = 128, GROUP = 3 };

/* A number's text in ASCII, without its sign. */
typedef struct numeral {
    char text[MAX_LENGTH];
    size_t length;
    bool negative;
    size_t marks;     /* points, commas, spaces and apostrophes */
    size_t last_mark; /* where the last of those is */
} numeral;

static bool is_mark(char c)
{
    return c == '.' || c == ',' || c == ' ' || c == '\'';
}

/* The ASCII for a typographer's minus, narrow space or apostrophe at the start of `text`, or 0. */
static char plain_sign(fwi_span text)
{
    static const char *const signs[] = {"\xe2\x88\x92-", "\xe2\x80\xaf ", "\xe2\x80\x99'"};
    for (size_t i = 0; i < sizeof signs / sizeof *signs; i++)
        if (text.length >= 3 && memcmp(text.text, signs[i], 3) == 0)
            return signs[i][3];
    return 0;
}

static bool copy_as_ascii(fwi_span cell, numeral *f)
{
    if (cell.length > MAX_LENGTH)
        return false;
    size_t length = 0;
    f->marks = f->last_mark = 0;
    f->negative = false;
    for (size_t i = 0; i < cell.length; i++) {
        char c = cell.text[i];
        if (!fwi_is_digit(c)) {
            const bool leads = i == 0;
            if (c == '\xe2') {
                c = plain_sign(fwi_span_from(cell, i));
                i += 2;
            }
            if (leads && (c == '-' || c == '+')) {
                f->negative = c == '-';
                continue;
            }
            if (length == 0 && c != '.' && c != ',')
                return false;
            if (is_mark(c)) {
                f->marks++;
                f->last_mark = length;
            }
        }
        f->text[length++] = c;
    }
    f->length = length;
    return true;
}

/* Whether the first `length` characters are like 12,345,678. */
static bool is_grouped(const numeral *f, size_t length, char mark)
{
    if (length <= GROUP + 1 || length % (GROUP + 1) == 0 || f->text[0] == '0')
        return false;
    for (size_t i = 0; i < length; i++)
        if ((length - i) % (GROUP + 1) == 0 ? f->text[i] != mark : !fwi_is_digit(f->text[i]))
            return false;
    return true;
}

static void remove_mark(numeral *f, char mark)
{
    size_t kept = 0;
    for (size_t i = 0; i < f->length; i++)
        if (f->text[i] != mark)
            f->text[kept++] = f->text[i];
    f->length = kept;
}

/* Leaves no mark but a decimal point. False if the marks fit no convention. */
static bool resolve_marks(numeral *f, uint64_t line, fwi_decimal_marks *marks)
{
    const char last = f->text[f->last_mark];
    const bool may_be_decimal = last == '.' || last == ',';
    fwi_mark_use *use = last == '.' ? &marks->point : &marks->comma;
    const bool whole = is_grouped(f, f->length, last);
    if (whole && (f->marks > 1 || !may_be_decimal)) {
        /* If one mark separates thousands, the other is the decimal mark. */
        marks->point.decimal |= last == ',';
        marks->comma.decimal |= last == '.';
        remove_mark(f, last);
        return true;
    }
    if (!may_be_decimal)
        return false;
    use->decimal |= !whole;
    if (whole && !use->doubtful_line) {
        use->doubtful_line = line;
        memcpy(use->doubtful, f->text, f->length);
    }

    size_t point = f->last_mark;
    if (f->marks > 1) {
        if (point <= GROUP)
            return false;
        const char group = f->text[point - GROUP - 1];
        if (!is_mark(group) || group == last || !is_grouped(f, point, group))
            return false;
        remove_mark(f, group);
        point -= f->marks - 1;
    }
    f->text[point] = '.';
    return true;
}

bool fwi_csv_number(fwi_span cell, uint64_t line, fwi_decimal_marks *marks, double *out)
{
    numeral f;
    if (!copy_as_ascii(cell, &f) || (f.marks > 0 && !resolve_marks(&f, line, marks)) ||
        !fwi_number_parse_brief((fwi_span){f.text, f.length}, out))
        return false;
    if (f.negative && *out > 0)
        *out = -*out;
    return true;
}

static fw_result refuse(const fwi_mark_use *use, const char *path, fw_error *error)
{
    return FWI_FAIL(error, FW_ERROR_FORMAT,
                    "%s:%" PRIu64 ": %s could be a decimal or a number of thousands; write every "
                    "number with a decimal point, and no separator for thousands",
                    path, use->doubtful_line, use->doubtful);
}

fw_result fwi_decimal_marks_check(const fwi_decimal_marks *marks, char separator, const char *path,
                                  fw_error *error)
{
    const fwi_mark_use *point = &marks->point, *comma = &marks->comma;

    /* Spreadsheets turn to semicolons where the comma is the decimal mark. */
    if (comma->doubtful_line && (point->decimal || !(comma->decimal || separator == ';')))
        return refuse(comma, path, error);
    if (point->doubtful_line && (comma->decimal || comma->doubtful_line))
        return refuse(point, path, error);
    return FW_OK;
}
