#include "io/text/csv.h"

void fwi_csv_begin(fwi_csv *csv, const fwi_file *file)
{
    csv->at = (fwi_csv_cursor){.rest = {csv->window, 0}, .line = 1};
    csv->stream = (fwi_text_stream){.file = file};
}

fw_result fwi_csv_fill(fwi_csv *csv, fw_error *error)
{
    fwi_span *rest = &csv->at.rest;
    if (rest->length > FWI_MAX_CSV_ROW || fwi_text_ended(&csv->stream))
        return FW_OK;
    rest->text = memmove(csv->window, rest->text, rest->length);
    fw_result result = FW_OK;
    while (result == FW_OK && !fwi_text_ended(&csv->stream) &&
           rest->length + FWI_TEXT_PIECE <= sizeof csv->window)
        result = fwi_text_append(&csv->stream, csv->window, &rest->length, error);
    return result;
}

static const char *skip_blanks(const char *c, const char *end, char separator)
{
    while (c < end && (*c == ' ' || *c == '\t') && *c != separator)
        c++;
    return c;
}

/* The quote that closes a cell, or `end`. */
static const char *closing_quote(const char *c, const char *end, uint64_t *line)
{
    for (; c < end; c++) {
        *line += *c == '\n';
        if (*c != '"')
            continue;
        if (c + 1 == end || c[1] != '"')
            break;
        c++;
    }
    return c;
}

fwi_csv_step fwi_csv_cell(fwi_csv_cursor *at, fwi_span *out_cell)
{
    const char separator = at->separator;
    const char *end = at->rest.text + at->rest.length;
    const char *first = skip_blanks(at->rest.text, end, separator);
    const char *last = first;
    const char *next;
    if (first < end && *first == '"') {
        last = closing_quote(++first, end, &at->line);
        if (last == end)
            return FWI_CSV_BAD_QUOTE;
        next = skip_blanks(last + 1, end, separator);
        if (next < end && *next != separator && *next != '\n')
            return FWI_CSV_BAD_QUOTE;
    } else {
        while (last < end && *last != separator && *last != '\n')
            last++;
        next = last;
    }
    *out_cell = fwi_span_trim((fwi_span){first, (size_t)(last - first)});
    const bool more = next < end && *next == separator;
    at->line += !more;
    at->rest = fwi_span_from(at->rest, (size_t)(next - at->rest.text) + 1);
    return more ? FWI_CSV_MORE : FWI_CSV_ROW_ENDS;
}

void fwi_csv_skip_line(fwi_csv_cursor *at)
{
    at->rest = fwi_span_from(at->rest, fwi_span_find(at->rest, "\n") + 1);
    at->line++;
}
