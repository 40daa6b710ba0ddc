/* One row at a time. row_lists.c has the rest. */
#include "store/rows.h"

#include "base/error.h"
#include "store/checksum.h"

enum { PLAIN, PACKED };
enum { SHORTEST_PACKED = 128, LEVEL = 3 };

/* It covers the key too, so a row that turns up in the wrong place is found out. */
static int64_t checksum_of(const fwi_row *row, const uint8_t *data, size_t size)
{
    uint64_t hash = fwi_hash_text(0, row->text ? row->text : "");
    for (int i = 0; i < fwi_row_numbers(row->table); i++)
        hash = fwi_hash(hash, (uint64_t)row->numbers[i]);
    return (int64_t)(fwi_checksum(hash, data, size) >> 1);
}

bool fwi_row_is_sound(const fwi_row *row, const fwi_stored_row *stored)
{
    return stored->size > 0 && checksum_of(row, stored->data, stored->size) == stored->checksum;
}

/* Returns SQLITE_ROW with a copy, or SQLITE_DONE. `*out_absent` says that it stands for no row. */
static int fetch_with(fwi_database *db, fwi_statement which, const fwi_row *row,
                      fwi_stored_row *out, bool *out_absent)
{
    sqlite3_stmt *statement;
    int code = fwi_database_prepare(db, which, row, &statement);
    if (code == SQLITE_OK)
        code = sqlite3_step(statement);
    *out_absent = code == SQLITE_DONE || (code == SQLITE_ROW && which == FWI_GET_SUPERSEDED &&
                                          sqlite3_column_type(statement, 0) == SQLITE_NULL);
    if (code == SQLITE_ROW) {
        const void *data = sqlite3_column_blob(statement, 1);
        const size_t size = data ? (size_t)sqlite3_column_bytes(statement, 1) : 0;
        if ((!data && sqlite3_errcode(db->sqlite) == SQLITE_NOMEM) ||
            !fwi_reserve(db->allocator, &db->stored, size + 1))
            code = SQLITE_NOMEM;
        else
            *out = (fwi_stored_row){sqlite3_column_int64(statement, 0),
                                    memcpy(db->stored.data, data ? data : "", size), size};
    }
    fwi_database_reset(statement);
    return code;
}

fw_result fwi_row_fetch(fwi_database *db, const fwi_row *row, fwi_stored_row *out, fw_error *error)
{
    *out = (fwi_stored_row){0};
    const fw_result result = fwi_read_begin(db, error);
    if (result != FW_OK)
        return result;
    bool absent = true;
    const bool has_table = row->table != FWI_SECOND_PARTS || db->format > 1;
    int code = has_table && db->behind ? fetch_with(db, FWI_GET_SUPERSEDED, row, out, &absent)
                                       : SQLITE_DONE;
    if (has_table && code == SQLITE_DONE)
        code = fetch_with(db, FWI_GET_ROW, row, out, &absent);
    fwi_read_end(db);
    if (code != SQLITE_ROW && code != SQLITE_DONE)
        return fwi_database_failure(db, code, NULL, error);
    return absent ? FWI_FAIL(error, FW_ERROR_NOT_FOUND, "it is missing") : FW_OK;
}

static fw_result unpack(fwi_database *db, const fwi_stored_row *stored, size_t most,
                        fwi_reader *out, fw_error *error)
{
    const uint8_t *data = stored->data + 1;
    const size_t length = stored->size - 1;
    const bool packed = stored->data[0] == PACKED;
    const unsigned long long size = packed ? ZSTD_getFrameContentSize(data, length) : length;
    if (stored->data[0] > PACKED || size > most)
        return FWI_FAIL(error, FW_ERROR_FORMAT, "its packing is unknown, or it is too long");
    if (packed && !db->unpacker)
        db->unpacker = ZSTD_createDCtx();
    if (packed && (!db->unpacker || !fwi_reserve(db->allocator, &db->bytes, 1 + (size_t)size)))
        return FWI_NO_MEMORY(error, "a record");
    if (packed &&
        ZSTD_decompressDCtx(db->unpacker, db->bytes.data, (size_t)size, data, length) != size)
        return FWI_FAIL(error, FW_ERROR_FORMAT, "it cannot be unpacked");
    *out = (fwi_reader){packed ? db->bytes.data : data, (size_t)size, false};
    return FW_OK;
}

fw_result fwi_row_unpack(fwi_database *db, const fwi_row *row, const fwi_stored_row *stored,
                         size_t most, fwi_reader *out, fw_error *error)
{
    *out = (fwi_reader){0};
    if (!stored)
        return FWI_FAIL(error, FW_ERROR_FORMAT, "its part of the file is damaged");
    return fwi_row_is_sound(row, stored)
               ? unpack(db, stored, most, out, error)
               : FWI_FAIL(error, FW_ERROR_FORMAT, "its checksum is wrong");
}

fw_result fwi_row_get(fwi_database *db, const fwi_row *row, size_t most, fwi_reader *out,
                      fw_error *error)
{
    fwi_stored_row stored;
    *out = (fwi_reader){0};
    const fw_result result = fwi_row_fetch(db, row, &stored, error);
    return result == FW_OK ? fwi_row_unpack(db, row, &stored, most, out, error) : result;
}

static int write_with(fwi_database *db, fwi_statement which, const fwi_row *row,
                      const fwi_stored_row *stored)
{
    sqlite3_stmt *statement;
    int code = fwi_database_prepare(db, which, row, &statement);
    if (code == SQLITE_OK && stored) {
        sqlite3_bind_int64(statement, FWI_CHECKSUM_PARAMETER, stored->checksum);
        code = sqlite3_bind_blob64(statement, FWI_DATA_PARAMETER, stored->data, stored->size,
                                   SQLITE_STATIC);
    }
    if (code == SQLITE_OK)
        code = sqlite3_step(statement);
    fwi_database_reset(statement);
    return code;
}

static bool are_equal(const fwi_stored_row *a, const fwi_stored_row *b)
{
    return a && b ? a->checksum == b->checksum && a->size == b->size &&
                        memcmp(a->data, b->data, a->size) == 0
                  : a == b;
}

fw_result fwi_row_store(fwi_database *db, const fwi_row *row, const fwi_stored_row *stored,
                        fw_error *error)
{
    fwi_stored_row found = {0};
    bool absent;
    int code = fetch_with(db, FWI_GET_ROW, row, &found, &absent);
    const fwi_stored_row *old = code == SQLITE_ROW ? &found : NULL;
    code = old ? SQLITE_DONE : code;
    if (code == SQLITE_DONE && are_equal(old, stored))
        return FW_OK;
    for (size_t i = 0; code == SQLITE_DONE && i < db->snapshot_count; i++) {
        db->snapshot = ((const uint32_t *)db->snapshots.data)[i];
        code = write_with(db, FWI_PUT_SUPERSEDED, row, old);
    }
    if (code == SQLITE_DONE)
        code = write_with(db, stored ? FWI_PUT_ROW : FWI_DROP_ROW, row, stored);
    db->digest_change += (stored ? (uint64_t)stored->checksum : 0) - (uint64_t)found.checksum;
    return code == SQLITE_DONE ? FW_OK : fwi_database_failure(db, code, "write", error);
}

/* Into the connection's buffer. Returns the size, or 0 when out of memory. */
static size_t pack(fwi_database *db, const void *bytes, size_t size)
{
    if (!fwi_reserve(db->allocator, &db->bytes, 1 + size))
        return 0;
    uint8_t *data = db->bytes.data;
    if (size >= SHORTEST_PACKED && !db->packer)
        db->packer = ZSTD_createCCtx();
    if (size >= SHORTEST_PACKED && db->packer) {
        const size_t packed = ZSTD_compressCCtx(db->packer, data + 1, size - 1, bytes, size, LEVEL);
        data[0] = PACKED;
        if (!ZSTD_isError(packed))
            return 1 + packed;
    }
    data[0] = PLAIN;
    memcpy(data + 1, bytes, size);
    return 1 + size;
}

fw_result fwi_row_put(fwi_database *db, const fwi_row *row, const void *bytes, size_t size,
                      fw_error *error)
{
    if (!bytes)
        return fwi_row_store(db, row, NULL, error);
    const size_t packed = pack(db, bytes, size);
    if (!packed)
        return fwi_database_failure(db, SQLITE_NOMEM, "write", error);
    const uint8_t *data = db->bytes.data;
    return fwi_row_store(db, row, &(fwi_stored_row){checksum_of(row, data, packed), data, packed},
                         error);
}
