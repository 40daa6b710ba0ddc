/* A save's description, and what ties its edits to that. */
#include "store/save.h"

#include "base/error.h"
#include "codec/description.h"

static fw_result put_small(fwi_database *db, const char *name, const fwi_writer *bytes,
                           fw_error *error)
{
    fw_result result = FW_ERROR_OUT_OF_MEMORY;
    if (bytes->failed)
        fwi_explain(error, "out of memory for the save");
    else
        result = fwi_part_put(db, name, bytes->buffer.data, bytes->size, error);
    fwi_free(db->allocator, bytes->buffer.data);
    return result;
}

fw_result fwi_contents_write_summary(fwi_database *db, const fwi_summary *summary, fw_error *error)
{
    fwi_writer bytes = {.allocator = &db->allocator};
    fwi_summary_write(summary, &bytes);
    return put_small(db, FWI_SUMMARY_PART, &bytes, error);
}

fw_result fwi_contents_write(fwi_database *db, const fw_world *world, const fw_view_desc *view,
                             fw_error *error)
{
    fw_result result = fwi_database_run(
        db, "DELETE FROM parts WHERE name != '" FWI_SUMMARY_PART "'", "write", error);
    if (result == FW_OK)
        result = fwi_description_write(world, view, &(fwi_part_sink){fwi_part_put, db}, error);
    if (result != FW_OK)
        return result;
    fwi_writer bytes = {.allocator = &db->allocator};
    fwi_put_count(&bytes, fw_world_description(world)->generator);
    fwi_put_fixed(&bytes, fw_world_fingerprint(world), 8);
    fwi_put_fixed(&bytes, fwi_records_lattice(world), 8);
    return put_small(db, FWI_IDENTITY_PART, &bytes, error);
}

fw_result fwi_contents_read(fw_save *save, const fw_save_desc *desc, const fw_world_desc *host,
                            fw_error *error)
{
    const fwi_part_source parts = {fwi_part_size, fwi_part_get, &save->reader};
    fw_error cause;
    const fw_result result =
        desc->world ? fw_world_create(desc->world, &save->world, &cause)
                    : fwi_description_read(&parts, host, &save->world, &save->view, &cause);
    if (result == FW_OK)
        return FW_OK;
    const bool named = strncmp(cause.message, save->name.text, strlen(save->name.text)) == 0;
    return named ? FWI_FAIL(error, result, "%s", cause.message)
                 : FWI_FAIL(error, result, "%s: %s", save->name.text, cause.message);
}

fw_result fwi_contents_compare(fw_save *save, bool any, fw_error *error)
{
    fwi_reader in;
    const fw_result result = fwi_part_peek(&save->reader, FWI_IDENTITY_PART, &in, error);
    if (result != FW_OK)
        return result;
    (void)fwi_get_count(&in, UINT32_MAX); /* the description has the generator's version too */
    const unsigned long long stored = fwi_get_fixed(&in, 8);
    if (fwi_get_fixed(&in, 8) != fwi_records_lattice(save->world))
        return FWI_FAIL(error, FW_ERROR_MISMATCH,
                        "%s: its edits are for another kind of ground, cell size or sea level",
                        save->name.text);
    const unsigned long long made = any ? stored : fw_world_fingerprint(save->world);
    if (made != stored)
        return FWI_FAIL(error, FW_ERROR_MISMATCH,
                        "%s: its world has the fingerprint %016llx, but this one has %016llx",
                        save->name.text, stored, made);
    return FW_OK;
}

fw_result fwi_contents_read_summary(fw_save *save, fwi_summary *out, fw_error *error)
{
    fwi_reader in;
    fw_result result = fwi_part_peek(&save->reader, FWI_SUMMARY_PART, &in, error);
    if (result == FW_OK && !fwi_summary_read(&in, out))
        result =
            FWI_FAIL(error, FW_ERROR_FORMAT, "%s: its summary makes no sense", save->name.text);
    if (result == FW_OK)
        return FW_OK;

    /* It only saves time, so the edits are not lost with it. */
    *out = fwi_summary_of_anything();
    for (int kind = 0; kind < FWI_RECORD_KINDS; kind++) {
        const fwi_row top = fwi_record_row(fwi_key_top((fwi_record_kind)kind));
        out->has_top[kind] = fwi_row_get(&save->reader, FWI_GET_RECORD, &top, FWI_MOST_RECORD_BYTES,
                                         &in, NULL) != FW_ERROR_NOT_FOUND;
    }
    return result;
}

fw_result fwi_save_read_record(void *save, fwi_record *record, bool *out_found, fw_error *error)
{
    fw_save *s = save;
    const fwi_row row = fwi_record_row(record->key);
    fwi_reader in;
    fwi_mutex_lock(&s->reading);
    fw_result result =
        fwi_row_get(&s->reader, FWI_GET_RECORD, &row, FWI_MOST_RECORD_BYTES, &in, error);
    if (s->read_only &&
        sqlite3_get_autocommit(s->reader.sqlite)) /* an error can end a transaction */
        result = FWI_FAIL(error, FW_ERROR_FILE, "it must be opened again after an earlier failure");
    *out_found = result != FW_ERROR_NOT_FOUND;
    if (result == FW_OK)
        result = fwi_record_read(s->world, in, record, error);
    fwi_mutex_unlock(&s->reading);
    return *out_found ? result : FW_OK;
}
