#include "store/sqlite/digest.h"

#include "base/error.h"
#include "store/sqlite/parts.h"

static fw_result add_row(void *sum, const fwi_row *row, const fwi_stored_row *stored,
                         fw_error *error)
{
    (void)error;
    if (stored && (row->table != FWI_PARTS || strcmp(row->text, FWI_DIGEST_PART) != 0))
        *(uint64_t *)sum += (uint64_t)stored->checksum;
    return FW_OK;
}

static fw_result add_sound_row(void *sum, const fwi_row *row, const fwi_stored_row *stored,
                               fw_error *error)
{
    return stored && !fwi_row_is_sound(row, stored) ? FW_ERROR_FORMAT
                                                    : add_row(sum, row, stored, error);
}

static fw_result add_all(fwi_database *db, fwi_row_visitor add, uint64_t *out_sum, fw_error *error)
{
    fw_result result = FW_OK;
    *out_sum = 0;
    for (fwi_row_table table = 0; result == FW_OK && table < FWI_ROW_TABLES; table++)
        result = fwi_rows_visit(db, table, add, out_sum, error);
    return result;
}

static fw_result read_digest(fwi_database *db, uint64_t *out, fw_error *error)
{
    fwi_reader in;
    const fw_result result = fwi_part_get(db, FWI_DIGEST_PART, &in, error);
    *out = fwi_get_fixed(&in, sizeof *out);
    return result;
}

fw_result fwi_digest_update(fwi_database *db, fw_error *error)
{
    uint64_t digest;
    fw_result result = read_digest(db, &digest, error);
    digest += db->digest_change;
    if (result == FW_ERROR_FORMAT) {
        result = add_all(db, add_row, &digest, error);
        result = result == FW_ERROR_FORMAT ? FW_OK : result; /* damage must not stop a commit */
    }
    uint8_t bytes[sizeof digest];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)(digest >> 8 * i);
    return result == FW_OK ? fwi_part_put(db, FWI_DIGEST_PART, bytes, sizeof bytes, error) : result;
}

fw_result fwi_digest_verify(fwi_database *db, bool with_contents, fw_error *error)
{
    if (db->sql.format == 1)
        return FW_OK;
    uint64_t stored, sum = 0;
    fw_result result = read_digest(db, &stored, error);
    if (result == FW_OK)
        result = add_all(db, with_contents ? add_sound_row : add_row, &sum, error);
    if (result == FW_ERROR_FORMAT || (result == FW_OK && sum != stored))
        return FWI_FAIL(error, FW_ERROR_FORMAT,
                        "%s: its rows are not those of one commit: it is a torn copy, or is "
                        "damaged; farwood repair recovers what it can",
                        db->name);
    return result;
}
