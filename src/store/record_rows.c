#include "store/record_rows.h"

#include "base/error.h"
#include "store/parts.h"

bool fwi_record_key_of(const fwi_row *row, fwi_record_key *out)
{
    const int64_t *n = row->numbers;
    *out =
        (fwi_record_key){(int32_t)n[2], (int32_t)n[4], (int32_t)n[3], (uint8_t)n[0], (uint8_t)n[1]};
    return memcmp(fwi_record_row(*out).numbers, n, sizeof row->numbers) == 0 &&
           out->kind < FWI_RECORD_KINDS && out->level <= FWI_TOP_LEVEL &&
           (out->kind == FWI_BLOCK_RECORD || out->y == 0);
}

int fwi_compare_record_keys(const void *a, const void *b)
{
    const fwi_row x = fwi_record_row(*(const fwi_record_key *)a);
    const fwi_row y = fwi_record_row(*(const fwi_record_key *)b);
    for (size_t i = 0; i < FWI_COUNT(x.numbers); i++)
        if (x.numbers[i] != y.numbers[i])
            return x.numbers[i] < y.numbers[i] ? -1 : 1;
    return 0;
}

fw_result fwi_record_load(fwi_database *db, const fw_world *world, fwi_record *record,
                          bool *out_found, fw_error *error)
{
    const fwi_row row = fwi_record_row(record->key);
    fwi_reader in;
    fw_result result = fwi_row_get(db, &row, FWI_MOST_RECORD_BYTES, &in, error);
    *out_found = result != FW_ERROR_NOT_FOUND;
    if (result == FW_OK)
        result = fwi_record_read(world, in, record, error);
    return *out_found ? result : FW_OK;
}

fw_result fwi_summary_load(fwi_database *db, fwi_summary *out, fw_error *error)
{
    fwi_reader in;
    fw_result result = fwi_part_peek(db, FWI_SUMMARY_PART, &in, error);
    if (result == FW_OK && !fwi_summary_read(&in, out))
        result = FWI_FAIL(error, FW_ERROR_FORMAT, "%s: its summary makes no sense", db->name);
    if (result == FW_OK)
        return FW_OK;

    /* It only saves time, so the edits are not lost with it. */
    *out = fwi_summary_of_anything();
    for (int kind = 0; kind < FWI_RECORD_KINDS; kind++) {
        const fwi_row top = fwi_record_row(fwi_key_top((fwi_record_kind)kind));
        out->has_top[kind] =
            fwi_row_fetch(db, &top, &(fwi_stored_row){0}, NULL) != FW_ERROR_NOT_FOUND;
    }
    return result;
}

void fwi_record_saver_init(fwi_record_saver *saver, const fw_allocator *allocator)
{
    saver->names.list.allocator = saver->bytes.allocator = allocator;
}

void fwi_record_saver_destroy(fwi_record_saver *saver)
{
    fwi_free(*saver->bytes.allocator, saver->names.list.buffer.data);
    fwi_free(*saver->bytes.allocator, saver->bytes.buffer.data);
}

typedef struct name_search {
    fwi_used_names *names;
    fwi_database *db;
    const fw_world *world;
} name_search;

static fw_result add_names(void *user, const fwi_row *row, const fwi_stored_row *stored,
                           fw_error *error)
{
    const name_search *s = user;
    fwi_record_key key;
    fwi_reader in;
    if (!fwi_record_key_of(row, &key) || key.level > 0 || key.kind == FWI_GROUND_RECORD)
        return FW_OK;
    fw_result result = fwi_row_unpack(s->db, row, stored, FWI_MOST_RECORD_BYTES, &in, error);
    if (result == FW_OK)
        result = fwi_record_read_names(s->world, in, key, s->names, error);
    return result == FW_ERROR_FORMAT ? FW_OK : result;
}

fw_result fwi_used_names_load(fwi_database *db, const fw_world *world, bool trust,
                              fwi_used_names *names, fw_error *error)
{
    fwi_reader in;
    fw_error cause;
    fw_result result = trust ? fwi_part_peek(db, FWI_NAMES_PART, &in, &cause) : FW_ERROR_FORMAT;
    if (result == FW_OK)
        fwi_used_names_add_list(names, in);
    else if (result == FW_ERROR_FORMAT)
        result =
            fwi_rows_visit(db, FWI_RECORDS, add_names, &(name_search){names, db, world}, &cause);
    return result == FW_OK || result == FW_ERROR_FORMAT
               ? FW_OK
               : FWI_FAIL(error, result, "%s", cause.message);
}

static fwi_writer *clear(fwi_writer *bytes)
{
    bytes->size = 0;
    bytes->failed = false;
    return bytes;
}

/* In the order of the table, so that each page is written once. */
fw_result fwi_record_saver_put_batch(fwi_record_saver *saver, fwi_database *db,
                                     const fw_world *world, fwi_batch *batch, fw_error *error)
{
    enum { AHEAD = 4 };
    qsort(batch->records, batch->count, sizeof *batch->records, fwi_compare_record_keys);
    fw_result result = FW_OK;
    saver->names.list.failed = false;
    for (size_t i = 0; i < batch->count && result == FW_OK; i++) {
        const fwi_record *record = &batch->records[i];
        const fwi_row row = fwi_record_row(record->key);
        if (i + AHEAD < batch->count)
            FWI_PREFETCH_LINE(record[AHEAD].words);
        fwi_record_write(world, record, &saver->scratch, clear(&saver->bytes));
        fwi_used_names_add_record(&saver->names, world, record);
        if (saver->bytes.failed || saver->names.list.failed)
            return FWI_NO_MEMORY(error, "the commit");
        result = fwi_row_put(db, &row, record->removed ? NULL : saver->bytes.buffer.data,
                             saver->bytes.size, error);
    }
    return result;
}

fw_result fwi_record_saver_put_summary(fwi_record_saver *saver, fwi_database *db,
                                       const fwi_summary *summary, fw_error *error)
{
    fwi_summary_write(summary, clear(&saver->bytes));
    return fwi_part_put_written(db, FWI_SUMMARY_PART, &saver->bytes, error);
}

fw_result fwi_record_saver_put_names(fwi_record_saver *saver, fwi_database *db, fw_error *error)
{
    if (saver->saved_names == saver->names.list.size + 1)
        return FW_OK;
    saver->saved_names = saver->names.list.size + 1;
    return fwi_part_put_written(db, FWI_NAMES_PART, &saver->names.list, error);
}
