/* Every piece of a part is full but the last, which may be empty. So no loss goes unnoticed. */
#include "store/database.h"

#include "base/error.h"

enum { PIECE_BYTES = 1 << 22 };

fw_result fwi_part_put(void *database, const char *name, const void *bytes, size_t size,
                       fw_error *error)
{
    fw_result result = FW_OK;
    for (size_t done = 0; result == FW_OK && done <= size; done += PIECE_BYTES)
        result = fwi_row_put(database, FWI_PUT_PIECE,
                             &(fwi_row){name, {(int64_t)(done / PIECE_BYTES)}, 1},
                             size ? (const char *)bytes + done : "",
                             size - done < PIECE_BYTES ? size - done : PIECE_BYTES, error);
    return result;
}

static fw_result refuse(const fwi_database *db, const char *name, fw_result result,
                        const char *cause, fw_error *error)
{
    return FWI_FAIL(error, result == FW_ERROR_NOT_FOUND ? FW_ERROR_FORMAT : result,
                    "%s: cannot read its part \"%.80s\": %s", db->name, name, cause);
}

static fw_result get_piece(fwi_database *db, const char *name, int64_t piece, fwi_reader *out,
                           fw_error *error)
{
    fw_error cause;
    const fw_result result =
        fwi_row_get(db, FWI_GET_PIECE, &(fwi_row){name, {piece}, 1}, PIECE_BYTES, out, &cause);
    return result == FW_OK ? FW_OK : refuse(db, name, result, cause.message, error);
}

fw_result fwi_part_peek(fwi_database *db, const char *name, fwi_reader *out, fw_error *error)
{
    return get_piece(db, name, 0, out, error);
}

fw_result fwi_part_size(void *database, const char *name, uint64_t *out_size, fw_error *error)
{
    sqlite3_stmt *statement;
    int code =
        fwi_database_prepare(database, FWI_COUNT_PIECES, &(fwi_row){.text = name}, &statement);
    if (code == SQLITE_OK)
        code = sqlite3_step(statement);
    const int64_t last = code == SQLITE_ROW ? sqlite3_column_int64(statement, 0) - 1 : 0;
    fwi_database_reset(statement);
    if (code != SQLITE_ROW)
        return fwi_database_failure(database, code, "read", error);
    fwi_reader piece;
    const fw_result result = get_piece(database, name, last, &piece, error);
    if (result == FW_OK && piece.left == PIECE_BYTES)
        return refuse(database, name, FW_ERROR_FORMAT, "its end is missing", error);
    *out_size = (uint64_t)last * PIECE_BYTES + piece.left;
    return result;
}

fw_result fwi_part_get(void *database, const char *name, void *out, size_t size, fw_error *error)
{
    for (size_t done = 0; done < size; done += PIECE_BYTES) {
        fwi_reader piece;
        const fw_result result =
            get_piece(database, name, (int64_t)(done / PIECE_BYTES), &piece, error);
        if (result != FW_OK)
            return result;
        if (piece.left != (size - done < PIECE_BYTES ? size - done : PIECE_BYTES))
            return refuse(database, name, FW_ERROR_FORMAT, "a piece has the wrong length", error);
        if (out)
            memcpy((char *)out + done, piece.bytes, piece.left);
    }
    return FW_OK;
}
