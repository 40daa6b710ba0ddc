/* Reads all that a save holds, as opening and using it would. */
#include "store/sqlite/check.h"

#include "base/error.h"
#include "store/sqlite/digest.h"
#include "store/sqlite/parts.h"
#include "store/sqlite/record_links.h"
#include "store/sqlite/sqlite_connection.h"
#include "store/stored_description.h"
#include "store/stored_records.h"

typedef struct checker {
    fwi_database *db;
    const fw_world *world;
    const fw_logger *logger;
    fw_save_report *report;
    fwi_record_links links;
} checker;

/* Damage is a problem, and the check goes on. Any other failure ends it. */
static fw_result note(const checker *c, fw_result result, const fw_error *cause, fw_error *error)
{
    if (result != FW_ERROR_FORMAT)
        return result == FW_OK ? FW_OK : FWI_FAIL(error, result, "%s", cause->message);
    c->report->problems++;
    fwi_warn(c->logger, cause);
    return FW_OK;
}

static fw_result check_structure(const checker *c, fw_error *error)
{
    fw_error cause;
    const fw_result result = fwi_read_begin(&c->db->transactions, &cause);
    if (result != FW_OK)
        return FWI_FAIL(error, result, "%s: cannot read: %s", c->db->name, cause.message);
    sqlite3_stmt *statement;
    int code =
        sqlite3_prepare_v2(c->db->sql.sqlite, "PRAGMA integrity_check", -1, &statement, NULL);
    while (code == SQLITE_OK && (code = sqlite3_step(statement)) == SQLITE_ROW) {
        const char *verdict = (const char *)sqlite3_column_text(statement, 0);
        if (verdict && strcmp(verdict, "ok") != 0)
            note(c, FWI_FAIL(&cause, FW_ERROR_FORMAT, "%s: %s", c->db->name, verdict), &cause,
                 NULL);
        code = SQLITE_OK;
    }
    sqlite3_finalize(statement);
    fwi_read_end(&c->db->transactions);
    return code == SQLITE_DONE
               ? FW_OK
               : note(c, fwi_sql_failure(&c->db->sql, code, "read all of it", &cause), &cause,
                      error);
}

static fw_result note_record(const checker *c, fwi_record_key key, fw_result result,
                             const char *cause, fw_error *error)
{
    fw_error problem;
    fwi_explain(&problem, "%s: the record of %s at level %u, place %d,%d,%d is damaged: %s",
                c->db->name, fwi_kind_name(key.kind), key.level, key.x, key.y, key.z, cause);
    return note(c, result, &problem, error);
}

static fw_result check_record(checker *c, const fwi_row *row, const fwi_stored_row *stored,
                              fw_error *error)
{
    fwi_record record = {0};
    fwi_reader in;
    fw_error cause;
    if (!fwi_record_key_of(row, &record.key)) {
        fwi_explain(&cause, "%s: a record has a place that none can have", c->db->name);
        return note(c, FW_ERROR_FORMAT, &cause, error);
    }
    fw_result result =
        fwi_packer_unpack(&c->db->packer, row, stored, FWI_MOST_RECORD_BYTES, &in, &cause);
    if (result == FW_OK && c->world)
        result = fwi_record_read(c->world, in, &record, &cause);
    else if (result == FW_OK)
        record.children = (uint8_t)fwi_get_fixed(&in, 1);
    fwi_words_release(c->db->allocator, record.words);
    fwi_record_links_add(&c->links, record.key, record.children,
                         result == FW_OK ? FWI_RECORD_SOUND : FWI_RECORD_DAMAGED);
    return result == FW_OK ? FW_OK : note_record(c, record.key, result, cause.message, error);
}

static fw_result check_row(void *user, const fwi_row *row, const fwi_stored_row *stored,
                           fw_error *error)
{
    static const char *const names[FWI_ROW_TABLES] = {[FWI_PARTS] = "its part",
                                                      [FWI_SECOND_PARTS] = "the copy of its part",
                                                      [FWI_VALUES] = "the value of"};
    checker *c = user;
    c->report->records += row->table != FWI_SECOND_PARTS;
    if (row->table == FWI_RECORDS)
        return check_record(c, row, stored, error);
    fwi_reader in;
    fw_error cause, problem;
    const fw_result result =
        fwi_packer_unpack(&c->db->packer, row, stored, FW_MAX_SAVE_VALUE, &in, &cause);
    if (result == FW_OK)
        return FW_OK;
    fwi_explain(&problem, "%s: cannot read %s \"%.255s\": %s", c->db->name, names[row->table],
                row->text, cause.message);
    return note(c, result, &problem, error);
}

/* A record whose parent is damaged or missing does not count as a stray. */
static fw_result check_links(checker *c, fw_error *error)
{
    fwi_summary summary;
    fw_error cause;
    const bool sound = c->report->problems == 0;
    fw_result result = fwi_stored_summary_load(fwi_sqlite_connection(c->db), &summary, &cause);
    result = note(c, result == FW_ERROR_FORMAT && !sound ? FW_OK : result, &cause, error);
    fwi_record_links_finish(&c->links, &summary);
    if (c->links.list.failed)
        return FWI_NO_MEMORY(error, "the check");
    unsigned long long strays = 0;
    for (size_t i = 0; result == FW_OK && i < c->links.sorted; i++) {
        const fwi_record_link *link = fwi_record_links_at(&c->links, i);
        if (link->health == FWI_RECORD_MISSING)
            result = note_record(c, link->key, FW_ERROR_FORMAT, "it is missing", error);
        if (link->key.level == FWI_TOP_LEVEL) {
            strays += !summary.has_top[link->key.kind];
            continue;
        }
        const fwi_record_link *parent = fwi_record_links_find(&c->links, fwi_key_parent(link->key));
        strays += !parent || (parent->health == FWI_RECORD_SOUND &&
                              !(parent->children & fwi_key_bit(link->key)));
    }
    if (result != FW_OK || strays == 0)
        return result;
    fwi_explain(&cause, "%s: %llu records of edits belong nowhere", c->db->name, strays);
    return note(c, FW_ERROR_FORMAT, &cause, error);
}

fw_result fwi_check_rows(fwi_database *db, const fw_world *world, const fw_logger *logger,
                         fw_save_report *report, fw_error *error)
{
    checker c = {db, world, logger, report, {.list.allocator = db->allocator}};
    fw_error cause;
    fw_result result = check_structure(&c, error);
    for (fwi_row_table table = 0; result == FW_OK && table < FWI_ROW_TABLES; table++)
        result = note(&c, fwi_rows_visit(db, table, check_row, &c, &cause), &cause, error);
    if (result == FW_OK)
        result = check_links(&c, error);
    if (result == FW_OK && report->problems == 0) /* any problem would explain a wrong sum */
        result = note(&c, fwi_digest_verify(db, false, &cause), &cause, error);
    fwi_free(*db->allocator, c.links.list.buffer.data);
    return result;
}

/* Makes the world with its placeholders, as opening the save would. */
static fw_result make_world(const checker *c, const fw_save_desc *desc, fw_world **out_world,
                            fw_error *error)
{
    fw_error cause;
    fw_result result = desc->world
                           ? fw_world_create(desc->world, out_world, &cause)
                           : fwi_stored_world_create_without_host(fwi_sqlite_connection(c->db),
                                                                  desc->no_simd, out_world, &cause);
    if (result != FW_OK)
        return note(c, result, &cause, error);
    result =
        fwi_stored_world_compare(fwi_sqlite_connection(c->db), *out_world, FWI_SAME_WORLD, &cause);
    result = note(c, result == FW_ERROR_MISMATCH ? FW_ERROR_FORMAT : result, &cause, error);

    fwi_used_names names = {.list.allocator = c->db->allocator};
    if (result == FW_OK)
        result =
            fwi_stored_names_load(fwi_sqlite_connection(c->db), *out_world, true, &names, error);
    if (result == FW_OK)
        result = fwi_used_names_provide(&names, out_world, error);
    fwi_free(*c->db->allocator, names.list.buffer.data);
    return result;
}

fw_result fwi_check_save(fwi_database *db, const fw_save_desc *desc, fw_save_report *report,
                         fw_error *error)
{
    const checker c = {.db = db, .logger = &desc->logger, .report = report};
    fw_world *world = NULL;
    fw_result result = make_world(&c, desc, &world, error);
    if (result == FW_OK)
        result = fwi_check_rows(db, world, &desc->logger, report, error);
    fw_world_destroy(world);
    return result;
}
