/* Every piece of a part is full but the last, which may be empty. So no loss goes unnoticed. */
#include "store/sqlite/parts.h"

#include "base/error.h"

enum { PIECE_BYTES = 1 << 22 };

bool fwi_part_is_derived(const char *name)
{
    return strcmp(name, FWI_SUMMARY_PART) == 0 || strcmp(name, FWI_NAMES_PART) == 0 ||
           strcmp(name, FWI_DIGEST_PART) == 0;
}

fw_result fwi_part_put(fwi_database *db, const char *name, const void *bytes, size_t size,
                       fw_error *error)
{
    const fwi_row_table last = fwi_part_is_derived(name) ? FWI_PARTS : FWI_SECOND_PARTS;
    fw_result result = FW_OK;
    for (size_t done = 0; result == FW_OK && done <= size; done += PIECE_BYTES)
        for (fwi_row_table table = FWI_PARTS; result == FW_OK && table <= last; table++)
            result = fwi_row_put(db, &(fwi_row){table, name, {(int64_t)(done / PIECE_BYTES)}},
                                 size ? (const char *)bytes + done : "",
                                 size - done < PIECE_BYTES ? size - done : PIECE_BYTES, error);
    return result;
}

static bool is_damage(fw_result result)
{
    return result == FW_ERROR_FORMAT || result == FW_ERROR_NOT_FOUND;
}

static fw_result refuse(const fwi_database *db, const char *name, fw_result result,
                        const char *cause, fw_error *error)
{
    const bool advise = is_damage(result) && !strstr(cause, "repair");
    return FWI_FAIL(error, is_damage(result) ? FW_ERROR_FORMAT : result,
                    "%s: cannot read its part \"%.80s\": %s%s", db->name, name, cause,
                    advise ? "; farwood repair recovers what it can" : "");
}

static fw_result get_piece(fwi_database *db, const char *name, size_t piece, fwi_reader *out,
                           fw_error *error)
{
    fw_error cause;
    const fwi_row row = {FWI_PARTS, name, {(int64_t)piece}};
    const fw_result result = fwi_row_get_either_copy(db, &row, PIECE_BYTES, out, &cause);
    return result == FW_OK ? FW_OK : refuse(db, name, result, cause.message, error);
}

fw_result fwi_part_get(fwi_database *db, const char *name, fwi_reader *out, fw_error *error)
{
    return get_piece(db, name, 0, out, error);
}

static fw_result measure_part(void *db, const char *name, uint64_t *out_size, fw_error *error)
{
    fwi_reader piece = {.left = PIECE_BYTES};
    fw_result result = FW_OK;
    for (*out_size = 0; result == FW_OK && piece.left == PIECE_BYTES; *out_size += piece.left)
        result = get_piece(db, name, (size_t)(*out_size / PIECE_BYTES), &piece, error);
    return result;
}

static fw_result read_part(void *db, const char *name, void *out, size_t size, fw_error *error)
{
    for (size_t done = 0; done < size; done += PIECE_BYTES) {
        fwi_reader piece;
        const fw_result result = get_piece(db, name, done / PIECE_BYTES, &piece, error);
        if (result != FW_OK)
            return result;
        if (piece.left != (size - done < PIECE_BYTES ? size - done : PIECE_BYTES))
            return refuse(db, name, FW_ERROR_FORMAT, "a piece has the wrong length", error);
        memcpy((char *)out + done, piece.bytes, piece.left);
    }
    return FW_OK;
}

fwi_part_source fwi_parts_source(fwi_database *db)
{
    return (fwi_part_source){measure_part, read_part, db};
}

typedef struct parts_writer {
    fwi_database *db;
    fwi_writer written; /* the key of each part's last piece */
} parts_writer;

static fw_result write_part(void *writer, const char *name, const void *bytes, size_t size,
                            fw_error *error)
{
    parts_writer *w = writer;
    fwi_key_list_add(&w->written, &(fwi_row){FWI_PARTS, name, {(int64_t)(size / PIECE_BYTES)}});
    return fwi_part_put(w->db, name, bytes, size, error);
}

static fw_result drop_unless_written(void *writer, const fwi_row *row, const fwi_stored_row *stored,
                                     fw_error *error)
{
    (void)stored;
    const parts_writer *w = writer;
    fwi_reader in = {w->written.buffer.data, w->written.size, false};
    for (fwi_row last; fwi_key_list_next(&in, FWI_PARTS, &last);)
        if (strcmp(last.text, row->text) == 0 && row->numbers[0] <= last.numbers[0])
            return FW_OK;
    return fwi_part_is_derived(row->text) ? FW_OK : fwi_row_store(w->db, row, NULL, error);
}

fw_result fwi_parts_replace(fwi_database *db, fwi_description_writer write, void *user,
                            fw_error *error)
{
    parts_writer writer = {db, {.allocator = db->allocator}};
    fw_result result = write(user, &(fwi_part_sink){write_part, &writer}, error);
    if (result == FW_OK && writer.written.failed)
        result = FWI_NO_MEMORY(error, "the description");
    for (fwi_row_table table = FWI_PARTS; result == FW_OK && table <= FWI_SECOND_PARTS; table++)
        result = fwi_rows_visit(db, table, drop_unless_written, &writer, error);
    fwi_free(*db->allocator, writer.written.buffer.data);
    return result;
}

static fw_result duplicate_piece(void *database, const fwi_row *row, const fwi_stored_row *stored,
                                 fw_error *error)
{
    fwi_database *db = database;
    if (!stored || fwi_part_is_derived(row->text) || !fwi_row_is_sound(row, stored))
        return FW_OK;
    uint8_t *copy = fwi_alloc(db->allocator, stored->size); /* storing overwrites `stored` */
    if (!copy)
        return FWI_NO_MEMORY(error, "the description");
    const fwi_row second = {FWI_SECOND_PARTS, row->text, {row->numbers[0]}};
    const fw_result result = fwi_row_store(
        db, &second,
        &(fwi_stored_row){stored->checksum, memcpy(copy, stored->data, stored->size), stored->size},
        error);
    fwi_free(*db->allocator, copy);
    return result;
}

fw_result fwi_parts_duplicate(fwi_database *db, fw_error *error)
{
    return fwi_rows_visit(db, FWI_PARTS, duplicate_piece, db, error);
}
