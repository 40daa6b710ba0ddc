#include "store/sqlite/row.h"

bool fwi_record_key_of(const fwi_row *row, fwi_record_key *out)
{
    const int64_t *n = row->numbers;
    *out =
        (fwi_record_key){(int32_t)n[2], (int32_t)n[4], (int32_t)n[3], (uint8_t)n[0], (uint8_t)n[1]};
    return memcmp(fwi_record_row(*out).numbers, n, sizeof row->numbers) == 0 &&
           out->kind < FWI_RECORD_KINDS && out->level <= FWI_TOP_LEVEL &&
           (fwi_kind_has_height(out->kind) || out->y == 0);
}

void fwi_key_list_add(fwi_writer *keys, const fwi_row *row)
{
    fwi_put_text(keys, row->text ? row->text : "");
    for (int i = 0; i < fwi_row_numbers(row->table); i++)
        fwi_put_signed(keys, row->numbers[i]);
}

bool fwi_key_list_next(fwi_reader *keys, fwi_row_table table, fwi_row *out)
{
    *out = (fwi_row){table, fwi_get_text(keys), {0}};
    for (int i = 0; i < fwi_row_numbers(table); i++)
        out->numbers[i] = fwi_get_signed(keys, INT64_MAX);
    return !keys->failed;
}
