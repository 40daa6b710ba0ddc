#include "store/database.h"

#include "base/error.h"
#include "base/hash.h"

enum { PLAIN, PACKED };
enum { SHORTEST_PACKED = 128, LEVEL = 3 };

/* It covers the key too, so a row that turns up in the wrong place is found out. */
static int64_t checksum_of(const fwi_row *row, const uint8_t *data, size_t size)
{
    uint64_t hash = fwi_hash_text(0, row->text ? row->text : "");
    for (int i = 0; i < row->number_count; i++)
        hash = fwi_hash(hash, (uint64_t)row->numbers[i]);
    hash = fwi_hash(hash, size);
    fwi_reader in = {data, size, false};
    while (in.left >= 8)
        hash = fwi_hash(hash, fwi_get_fixed(&in, 8));
    return (int64_t)(fwi_hash(hash, fwi_get_fixed(&in, in.left)) >> 1);
}

/* Into the connection's buffer. Returns the size, or 0 when out of memory. */
static size_t pack(fwi_database *db, const void *bytes, size_t size)
{
    if (!fwi_reserve(&db->allocator, &db->bytes, 1 + size))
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

fw_result fwi_row_put(fwi_database *db, fwi_statement which, const fwi_row *row, const void *bytes,
                      size_t size, fw_error *error)
{
    sqlite3_stmt *statement;
    int code = fwi_database_prepare(db, which, row, &statement);
    if (code == SQLITE_OK && bytes) {
        const int next = 1 + (row->text != NULL) + row->number_count;
        const size_t stored = pack(db, bytes, size);
        sqlite3_bind_int64(statement, next, checksum_of(row, db->bytes.data, stored));
        code = stored
                   ? sqlite3_bind_blob64(statement, next + 1, db->bytes.data, stored, SQLITE_STATIC)
                   : SQLITE_NOMEM;
    }
    if (code == SQLITE_OK)
        code = sqlite3_step(statement);
    const fw_result result =
        code == SQLITE_DONE ? FW_OK : fwi_database_failure(db, code, "write", error);
    fwi_database_reset(statement);
    return result;
}

static fw_result unpack(fwi_database *db, const uint8_t *data, size_t stored, size_t most,
                        fwi_reader *out, fw_error *error)
{
    const bool packed = data[0] == PACKED;
    const unsigned long long size =
        packed ? ZSTD_getFrameContentSize(data + 1, stored - 1) : stored - 1;
    if (data[0] > PACKED || size > most)
        return FWI_FAIL(error, FW_ERROR_FORMAT, "its packing is unknown, or it is too long");
    if (packed && !db->unpacker)
        db->unpacker = ZSTD_createDCtx();
    if ((packed && !db->unpacker) || !fwi_reserve(&db->allocator, &db->bytes, 1 + (size_t)size))
        return FWI_NO_MEMORY(error, "a record");
    *out = (fwi_reader){db->bytes.data, (size_t)size, false};
    if (!packed)
        memcpy(db->bytes.data, data + 1, out->left);
    else if (ZSTD_decompressDCtx(db->unpacker, db->bytes.data, out->left, data + 1, stored - 1) !=
             out->left)
        return FWI_FAIL(error, FW_ERROR_FORMAT, "it cannot be unpacked");
    return FW_OK;
}

static fw_result read_row(fwi_database *db, sqlite3_stmt *statement, const fwi_row *row,
                          size_t most, fwi_reader *out, fw_error *error)
{
    const uint8_t *data = sqlite3_column_blob(statement, 1);
    if (!data && sqlite3_errcode(db->sqlite) == SQLITE_NOMEM)
        return FWI_NO_MEMORY(error, "a record");
    const size_t stored = (size_t)sqlite3_column_bytes(statement, 1);
    if (!data || !stored || checksum_of(row, data, stored) != sqlite3_column_int64(statement, 0))
        return FWI_FAIL(error, FW_ERROR_FORMAT, "its checksum is wrong");
    return unpack(db, data, stored, most, out, error);
}

fw_result fwi_row_get(fwi_database *db, fwi_statement which, const fwi_row *row, size_t most,
                      fwi_reader *out, fw_error *error)
{
    sqlite3_stmt *statement;
    *out = (fwi_reader){0};
    int code = fwi_database_prepare(db, which, row, &statement);
    if (code == SQLITE_OK)
        code = sqlite3_step(statement);
    fw_result result;
    if (code == SQLITE_ROW)
        result = read_row(db, statement, row, most, out, error);
    else if (code == SQLITE_DONE)
        result = FWI_FAIL(error, FW_ERROR_NOT_FOUND, "it is missing");
    else
        result = fwi_database_failure(db, code, NULL, error);
    fwi_database_reset(statement);
    return result;
}
