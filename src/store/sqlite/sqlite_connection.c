#include "store/sqlite/sqlite_connection.h"

#include <farwood/save.h>

#include "store/sqlite/parts.h"

static fw_result get_record(void *db, fwi_record_key key, fwi_reader *out, fw_error *error)
{
    const fwi_row row = fwi_record_row(key);
    return fwi_row_get(db, &row, FWI_MOST_RECORD_BYTES, out, error);
}

static fw_result put_record(void *db, fwi_record_key key, const void *bytes, size_t size,
                            fw_error *error)
{
    const fwi_row row = fwi_record_row(key);
    return fwi_row_put(db, &row, bytes, size, error);
}

static fw_result get_value(void *db, const char *key, fwi_reader *out, fw_error *error)
{
    return fwi_row_get(db, &(fwi_row){FWI_VALUES, key, {0}}, FW_MAX_SAVE_VALUE, out, error);
}

static fw_result put_value(void *db, const char *key, const void *bytes, size_t size,
                           fw_error *error)
{
    return fwi_row_put(db, &(fwi_row){FWI_VALUES, key, {0}}, bytes, size, error);
}

typedef struct record_walk {
    fwi_database *db;
    fwi_record_visitor visitor;
} record_walk;

static fw_result visit_row(void *user, const fwi_row *row, const fwi_stored_row *stored,
                           fw_error *error)
{
    const record_walk *walk = user;
    fwi_record_key key;
    fwi_reader in;
    if (!fwi_record_key_of(row, &key) || !walk->visitor.wants(key))
        return FW_OK;
    const fw_result result =
        fwi_packer_unpack(&walk->db->packer, row, stored, FWI_MOST_RECORD_BYTES, &in, error);
    if (result == FW_OK)
        return walk->visitor.visit(walk->visitor.user, key, in, error);
    return result == FW_ERROR_FORMAT ? FW_OK : result;
}

static fw_result visit_records(void *db, fwi_record_visitor visitor, fw_error *error)
{
    return fwi_rows_visit(db, FWI_RECORDS, visit_row, &(record_walk){db, visitor}, error);
}

/* A value's key has no numbers, so its key list is a list of texts. */
static fw_result list_values(void *db, const char *prefix, fwi_writer *keys, fw_error *error)
{
    return fwi_rows_list(db, FWI_VALUES, prefix, keys, error);
}

static fw_result get_part(void *db, const char *name, fwi_reader *out, fw_error *error)
{
    return fwi_part_get(db, name, out, error);
}

static fw_result put_part(void *db, const char *name, const void *bytes, size_t size,
                          fw_error *error)
{
    return fwi_part_put(db, name, bytes, size, error);
}

static fwi_part_source part_source(void *db)
{
    return fwi_parts_source(db);
}

static fw_result replace_description(void *db, fwi_description_writer write, void *user,
                                     fw_error *error)
{
    return fwi_parts_replace(db, write, user, error);
}

static bool used_second_copy(const void *db)
{
    return ((const fwi_database *)db)->used_second_copy;
}

fwi_connection fwi_sqlite_connection(fwi_database *db)
{
    static const fwi_connection_methods methods = {.get_record = get_record,
                                                   .put_record = put_record,
                                                   .get_value = get_value,
                                                   .put_value = put_value,
                                                   .visit_records = visit_records,
                                                   .list_values = list_values,
                                                   .get_part = get_part,
                                                   .put_part = put_part,
                                                   .part_source = part_source,
                                                   .replace_description = replace_description,
                                                   .used_second_copy = used_second_copy};
    return (fwi_connection){&methods, db, db->name, db->allocator};
}
