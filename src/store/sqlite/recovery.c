#include "store/sqlite/recovery.h"

#include "base/error.h"
#include "store/sqlite/database_file.h"
#include "store/sqlite/digest.h"
#include "store/sqlite/parts.h"
#include "store/sqlite/salvage.h"
#include "store/sqlite/sqlite_connection.h"
#include "store/stored_description.h"
#include "store/stored_records.h"

enum { RECORDS_PER_BATCH = 16384 };

fw_result fwi_recovery_open(fwi_recovery *r, const char *name, const fw_allocator *allocator,
                            fw_error *error)
{
    *r = (fwi_recovery){.links.list.allocator = allocator, .lost_values.allocator = allocator};
    const fw_result result = fwi_database_open(&r->rows, NULL, true, name, allocator, error);
    return result == FW_OK ? fwi_database_begin_write(&r->rows, false, error) : result;
}

void fwi_recovery_close(fwi_recovery *r)
{
    fwi_free(*r->lost_values.allocator, r->lost_values.buffer.data);
    fwi_free(*r->lost_values.allocator, r->links.list.buffer.data);
    fwi_database_close(&r->rows);
}

static fw_result take_row(void *user, const fwi_row *found, const fwi_stored_row *stored,
                          fw_error *error)
{
    fwi_recovery *r = user;
    fwi_row row = *found;
    fwi_record_key key;
    row.table = row.table == FWI_SECOND_PARTS ? FWI_PARTS : row.table;
    if (stored && fwi_row_is_sound(&row, stored)) {
        r->found_rows = true;
        const fw_result result = fwi_row_fetch(&r->rows, &row, &(fwi_stored_row){0}, error);
        return result == FW_ERROR_NOT_FOUND ? fwi_row_store(&r->rows, &row, stored, error) : result;
    }
    r->met_damage = true;
    if (row.table == FWI_VALUES)
        fwi_key_list_add(&r->lost_values, &row);
    else if (row.table == FWI_RECORDS && fwi_record_key_of(&row, &key))
        fwi_record_links_add(&r->links, key, 0, FWI_RECORD_DAMAGED);
    return FW_OK;
}

static fw_result check_completeness(fwi_recovery *r, fw_error *error)
{
    fwi_reader digest;
    fw_result result = fwi_parts_duplicate(&r->rows, error);
    const bool known = fwi_part_get(&r->rows, FWI_DIGEST_PART, &digest, NULL) == FW_OK;
    if (result == FW_OK && known)
        result = fwi_digest_verify(&r->rows, false, error);
    r->incomplete = result == FW_ERROR_FORMAT;
    return r->incomplete ? FW_OK : result;
}

fw_result fwi_recovery_gather(fwi_recovery *r, fwi_database *from, bool may_be_torn,
                              fw_error *error)
{
    r->torn = may_be_torn;
    fw_result result = FW_OK;
    for (fwi_row_table table = 0; result == FW_OK && table < FWI_ROW_TABLES; table++) {
        result = fwi_rows_visit(from, table, take_row, r, error);
        r->met_damage |= result == FW_ERROR_FORMAT || (result != FW_OK && from->sql.vfs.code != 0);
        result = r->met_damage && result != FW_ERROR_OUT_OF_MEMORY ? FW_OK : result;
    }
    if (result == FW_OK)
        result = check_completeness(r, error);
    if (result == FW_OK && (r->met_damage || r->incomplete)) {
        result = fwi_salvage(from, take_row, r, error);
        result = result == FW_OK ? check_completeness(r, error) : result;
    }
    return result;
}

fw_result fwi_recovery_ensure_description(fwi_recovery *r, const fw_repair_desc *desc,
                                          fw_error *error)
{
    fwi_database *rows = &r->rows;
    fw_world *stored;
    fw_result result =
        fwi_stored_world_create_without_host(fwi_sqlite_connection(rows), false, &stored, error);
    fw_world_destroy(stored);
    if (result != FW_ERROR_FORMAT)
        return result;
    if (!desc->world)
        return FWI_FAIL(error, FW_ERROR_FORMAT,
                        "%s: its description is lost; name the world that it was made from, or a "
                        "backup of it, as farwood repair --from WORLD does",
                        rows->name);
    r->incomplete &= r->torn; /* the lost description accounts for missing rows */
    result =
        fwi_stored_world_compare(fwi_sqlite_connection(rows), desc->world, FWI_SAME_TERRAIN, error);
    return result == FW_OK || result == FW_ERROR_FORMAT
               ? fwi_stored_description_put(fwi_sqlite_connection(rows), desc->world, desc->view,
                                            error)
               : result;
}

typedef struct builder {
    fwi_recovery *recovery;
    fwi_database *db;
    fw_world *world;
    fwi_record_source source;
    fwi_record_writer *writer;
    uint64_t imported;
    bool takes_data; /* the data of blocks comes last, when it is known which blocks are lost */
} builder;

static fw_result copy_row(void *user, const fwi_row *row, const fwi_stored_row *stored,
                          fw_error *error)
{
    const builder *b = user;
    return row->table == FWI_PARTS && fwi_part_is_derived(row->text)
               ? FW_OK
               : fwi_row_store(b->db, row, stored, error);
}

static fw_result read_new_record(void *user, fwi_record *record, bool *out_found, fw_error *error)
{
    const builder *b = user;
    return fwi_stored_record_load(fwi_sqlite_connection(b->db), b->world, record, out_found, error);
}

static fw_result save_imported(builder *b, fw_error *error)
{
    fwi_batch batch;
    if (!fwi_batch_take(b->world, &batch))
        return FWI_NO_MEMORY(error, "the new save");
    fw_result result = fwi_record_writer_put_batch(b->writer, fwi_sqlite_connection(b->db),
                                                   b->world, &batch, error);
    if (result == FW_OK)
        result = fwi_record_writer_put_summary(b->writer, fwi_sqlite_connection(b->db),
                                               &batch.summary, error);
    fwi_batch_end(b->world, &batch, result == FW_OK);
    return result;
}

/* The generated block that takes the place of a lost one must not get its data. */
static bool has_lost_its_block(const fwi_recovery *r, fwi_record_key key)
{
    return fwi_kind_is_data(key.kind) && key.level == 0 &&
           fwi_record_links_is_lost(
               &r->links, fwi_key_at(FWI_BLOCK_RECORD, key.x >> FWI_CHUNK_SHIFT,
                                     key.y >> FWI_CHUNK_SHIFT, key.z >> FWI_CHUNK_SHIFT, 0));
}

static fw_result import_record(void *user, const fwi_row *row, const fwi_stored_row *stored,
                               fw_error *error)
{
    builder *b = user;
    fwi_database *rows = &b->recovery->rows;
    fwi_record record = {0};
    fwi_reader in;
    if (!fwi_record_key_of(row, &record.key) || fwi_kind_is_data(record.key.kind) != b->takes_data)
        return FW_OK;
    fw_result result =
        has_lost_its_block(b->recovery, record.key)
            ? FW_ERROR_FORMAT
            : fwi_packer_unpack(&rows->packer, row, stored, FWI_MOST_RECORD_BYTES, &in, error);
    if (result == FW_OK)
        result = fwi_record_read(b->world, in, &record, error);
    fwi_record_links_add(&b->recovery->links, record.key, record.children,
                         result == FW_OK ? FWI_RECORD_SOUND : FWI_RECORD_DAMAGED);
    if (result != FW_OK)
        return result == FW_ERROR_FORMAT ? FW_OK : result;
    if (record.key.level == 0)
        result = fwi_records_import(b->world, &record, error);
    fwi_words_release(rows->allocator, record.words);
    return result == FW_OK && ++b->imported % RECORDS_PER_BATCH == 0 ? save_imported(b, error)
                                                                     : result;
}

static fw_result fill(void *user, fwi_database *db, fw_error *error)
{
    builder *b = user;
    fwi_database *rows = &b->recovery->rows;
    b->db = db;
    fw_result result = fwi_rows_visit(rows, FWI_PARTS, copy_row, b, error);
    if (result == FW_OK)
        result = fwi_parts_duplicate(db, error);
    if (result == FW_OK)
        result = fwi_rows_visit(rows, FWI_VALUES, copy_row, b, error);
    if (result == FW_OK)
        result = fwi_rows_visit(rows, FWI_RECORDS, import_record, b, error);
    fwi_record_links_finish(&b->recovery->links, &(fwi_summary){0});
    b->takes_data = true;
    if (result == FW_OK)
        result = fwi_rows_visit(rows, FWI_RECORDS, import_record, b, error);
    if (result == FW_OK)
        result = save_imported(b, error);
    if (result == FW_OK)
        result = fwi_record_writer_put_names(b->writer, fwi_sqlite_connection(db), error);
    return result == FW_OK ? fwi_digest_update(db, error) : result;
}

static fw_result make_world(builder *b, fw_error *error)
{
    fwi_database *rows = &b->recovery->rows;
    fw_result result =
        fwi_stored_world_create_without_host(fwi_sqlite_connection(rows), false, &b->world, error);
    if (result == FW_OK && fwi_stored_world_compare(fwi_sqlite_connection(rows), b->world,
                                                    FWI_SAME_LATTICE, NULL) == FW_ERROR_FORMAT)
        result = fwi_stored_identity_put(fwi_sqlite_connection(rows), b->world, error);
    if (result == FW_OK)
        result = fwi_record_writer_load_names(b->writer, fwi_sqlite_connection(rows), b->world,
                                              false, error);
    if (result == FW_OK)
        result = fwi_record_writer_provide_names(b->writer, &b->world, error);
    b->source = (fwi_record_source){read_new_record, b, rows->name};
    if (result == FW_OK)
        fwi_records_attach(b->world, &b->source, NULL);
    return result;
}

static bool lacks(fwi_database *db, const fwi_row *row)
{
    return fwi_row_fetch(db, row, &(fwi_stored_row){0}, NULL) == FW_ERROR_NOT_FOUND;
}

/* A coarse record is a loss only if nothing below it was recovered, or is known to be lost. */
static bool is_loss(const fwi_record_links *links, const fwi_record_link *link, fwi_database *made)
{
    const fwi_row row = fwi_record_row(link->key);
    return !fwi_record_links_has_below(links, link->key) && lacks(made, &row);
}

static void report_loss(const fw_repair_desc *desc, const fw_save_loss *loss,
                        fw_save_report *report)
{
    report->problems++;
    if (desc->lost)
        desc->lost(desc->user, loss);
}

static fw_result report_losses(const builder *b, const fw_repair_desc *desc, fwi_database *made,
                               fw_save_report *report, fw_error *error)
{
    fwi_recovery *r = b->recovery;
    fwi_summary summary;
    const bool has_summary =
        fwi_stored_summary_load(fwi_sqlite_connection(&r->rows), &summary, NULL) == FW_OK;
    fwi_record_links_finish(&r->links, &summary);
    if (r->links.list.failed || r->lost_values.failed)
        return FWI_NO_MEMORY(error, "the list of losses");

    fw_save_loss loss;
    bool explained = !has_summary, unknown_losses = false;
    for (size_t i = 0; i < r->links.sorted; i++) {
        const fwi_record_link *link = fwi_record_links_at(&r->links, i);
        if (link->health == FWI_RECORD_SOUND)
            continue;
        explained = true;
        const fwi_record_kind kind = link->key.kind;
        if (kind == FWI_CANOPY_RECORD) /* it follows from the trees */
            continue;
        loss = (fw_save_loss){.kind = fwi_kind_is_data(kind)     ? FW_LOSS_BLOCK_DATA
                                      : fwi_kind_is_sim(kind)    ? FW_LOSS_FLOW
                                      : kind == FWI_LAKE_RECORD  ? FW_LOSS_LAKES
                                      : kind == FWI_PAINT_RECORD ? FW_LOSS_PAINT
                                                                 : (fw_loss_kind)kind};
        fwi_record_box(b->world, link->key, &loss.low, &loss.high);
        if (is_loss(&r->links, link, made))
            report_loss(desc, &loss, report);
        else /* the records that it listed may be gone with it, and nothing would show it */
            unknown_losses |= link->health == FWI_RECORD_MISSING && report->problems > 0;
    }
    fwi_reader keys = {r->lost_values.buffer.data, r->lost_values.size, false};
    for (fwi_row row; fwi_key_list_next(&keys, FWI_VALUES, &row); explained = true)
        if (lacks(made, &row))
            report_loss(desc, &(fw_save_loss){FW_LOSS_VALUE, .key = row.text}, report);

    loss = (fw_save_loss){.kind = FW_LOSS_UNKNOWN};
    fwi_record_box(b->world, fwi_key_top(FWI_BLOCK_RECORD), &loss.low, &loss.high);
    if (unknown_losses || (r->incomplete && (r->torn || !explained)))
        report_loss(desc, &loss, report);
    return FW_OK;
}

static fw_result count_row(void *report, const fwi_row *row, const fwi_stored_row *stored,
                           fw_error *error)
{
    (void)stored, (void)error;
    ((fw_save_report *)report)->records += row->table != FWI_SECOND_PARTS;
    return FW_OK;
}

fw_result fwi_recovery_write(fwi_recovery *r, const char *path, const fw_repair_desc *desc,
                             fw_save_report *report, fw_error *error)
{
    const fw_allocator *allocator = r->rows.allocator;
    builder *b = &(builder){.recovery = r, .writer = fwi_record_writer_create(allocator)};
    if (!b->writer)
        return FWI_NO_MEMORY(error, "the new save");
    fwi_database_file file = {0};
    fw_result result = make_world(b, error);
    if (result == FW_OK)
        result = fwi_database_file_create(&file, path, allocator, fill, b, error);
    if (result == FW_OK)
        result = report_losses(b, desc, &file.reader, report, error);
    for (fwi_row_table table = 0; result == FW_OK && table < FWI_ROW_TABLES; table++)
        result = fwi_rows_visit(&file.reader, table, count_row, report, error);
    fwi_database_file_close(&file);
    fw_world_destroy(b->world);
    fwi_record_writer_destroy(b->writer);
    return result;
}
