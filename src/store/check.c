/* Reads all that a save holds, as opening and using it would. */
#include "store/save.h"

#include "base/error.h"

/* Where the table itself is damaged, every key may seem to have a damaged record. */
enum { MOST_GUESSES = 1000 };

typedef struct checker {
    fw_save *save;
    const fw_logger *logger;
    fw_save_report *report;
    uint64_t reached; /* records of edits */
    fw_result result; /* of looking */
    fw_error *error;
} checker;

/* Damage is a problem, and any other failure ends the check. True if there was neither. */
static bool note(checker *c, fw_result result, const fw_error *cause)
{
    if (result == FW_ERROR_FORMAT || result == FW_ERROR_INVALID_ARGUMENT) {
        c->report->problems++;
        if (c->logger->warn)
            c->logger->warn(c->logger->user, cause->message);
    } else if (result != FW_OK && c->result == FW_OK) {
        c->result = FWI_FAIL(c->error, result, "%s", cause->message);
    }
    return result == FW_OK;
}

typedef void row_check(checker *c, const char *text);

static void check_each(checker *c, const char *sql, row_check *check)
{
    sqlite3_stmt *statement;
    int code = sqlite3_prepare_v2(c->save->reader.sqlite, sql, -1, &statement, NULL);
    while (code == SQLITE_OK && (code = sqlite3_step(statement)) == SQLITE_ROW) {
        const char *text = (const char *)sqlite3_column_text(statement, 0);
        check(c, text ? text : "");
        code = c->result == FW_OK ? SQLITE_OK : SQLITE_DONE;
    }
    fw_error cause;
    if (code != SQLITE_DONE)
        note(c, fwi_database_failure(&c->save->reader, code, "read all of it", &cause), &cause);
    sqlite3_finalize(statement);
}

static void check_structure(checker *c, const char *verdict)
{
    fw_error cause;
    if (strcmp(verdict, "ok") != 0)
        note(c, FWI_FAIL(&cause, FW_ERROR_FORMAT, "%s: %s", c->save->name.text, verdict), &cause);
}

static void check_part(checker *c, const char *name)
{
    fw_error cause;
    uint64_t size;
    c->report->records++;
    if (note(c, fwi_part_size(&c->save->reader, name, &size, &cause), &cause))
        note(c, fwi_part_get(&c->save->reader, name, NULL, (size_t)size, &cause), &cause);
}

static void check_value(checker *c, const char *key)
{
    fw_error cause;
    const fw_result result = fw_save_get(c->save, key, NULL, 0, &(size_t){0}, &cause);
    c->report->records++;
    note(c, result == FW_ERROR_NOT_FOUND ? FW_ERROR_FORMAT : result, &cause);
}

/* Without a world, only the checksum is verified. */
static fw_result read_record(fw_save *save, fwi_record *record, bool *out_found, fw_error *error)
{
    if (save->world) {
        const fw_result result = fwi_save_read_record(save, record, out_found, error);
        fwi_words_release(&save->allocator, record->words);
        return result;
    }
    const fwi_row row = fwi_record_row(record->key);
    fwi_reader in;
    const fw_result result =
        fwi_row_get(&save->reader, FWI_GET_RECORD, &row, FWI_MOST_RECORD_BYTES, &in, error);
    record->children = (uint8_t)fwi_get_fixed(&in, 1);
    *out_found = result != FW_ERROR_NOT_FOUND;
    return *out_found ? result : FW_OK;
}

/* Below a damaged record any child may exist, or not. */
static void check_below(checker *c, fwi_record_key key, bool certain)
{
    static const char *const kinds[] = {"blocks", "ground", "trees"};
    fwi_record record = {.key = key};
    bool found;
    fw_error cause, problem;
    fw_result result = read_record(c->save, &record, &found, &cause);
    if (!found && !certain)
        return;
    c->reached += found;
    if (!found)
        result = FW_ERROR_FORMAT;
    if (result != FW_OK) {
        fwi_explain(&problem, "%s: the record of %s at level %u, place %d,%d,%d is damaged: %s",
                    c->save->name.text, kinds[key.kind], key.level, key.x, key.y, key.z,
                    cause.message);
        note(c, result, &problem);
        record.children = certain || (found && c->report->problems < MOST_GUESSES) ? UINT8_MAX : 0;
    }
    for (int i = 0; key.level > 0 && c->result == FW_OK && i < 8; i++)
        if (record.children >> i & 1)
            check_below(c, fwi_key_child(key, i), result == FW_OK);
}

static void check_count(checker *c, const char *count)
{
    const unsigned long long stored = strtoull(count, NULL, 10);
    fw_error cause;
    if (stored > c->reached)
        note(c,
             FWI_FAIL(&cause, FW_ERROR_FORMAT, "%s: %llu records of edits belong nowhere",
                      c->save->name.text, stored - c->reached),
             &cause);
}

static void no_heights(void *user, const fw_axis *x, const fw_axis *z, float *out)
{
    (void)user;
    memset(out, 0, (size_t)x->count * z->count * sizeof *out);
}

static void no_blocks(void *user, const fw_axis *x, const fw_axis *y, const fw_axis *z,
                      uint16_t *out)
{
    (void)user;
    memset(out, 0, (size_t)x->count * y->count * z->count * sizeof *out);
}

/* The host's own terrain is not at hand, so such a world's fingerprint is not compared. */
static void check_world(checker *c, const fw_save_desc *desc)
{
    const fw_world_desc host = {.source.heights = no_heights,
                                .blocks.source.blocks = no_blocks,
                                .allocator = desc->allocator,
                                .no_simd = desc->no_simd};
    fw_error cause;
    if (!note(c, fwi_contents_read(c->save, desc, &host, &cause), &cause))
        return;
    const fw_world_desc *made = fw_world_description(c->save->world);
    const fw_result result = fwi_contents_compare(
        c->save, made->source.heights == no_heights || made->blocks.source.blocks == no_blocks,
        &cause);
    note(c, result == FW_ERROR_MISMATCH ? FW_ERROR_FORMAT : result, &cause);
}

static void check_all(checker *c, const fw_save_desc *desc)
{
    check_each(c, "PRAGMA integrity_check", check_structure);
    const uint64_t before = c->report->problems;
    check_each(c, "SELECT DISTINCT name FROM parts", check_part);
    const bool parts_are_sound = c->report->problems == before;
    if (parts_are_sound)
        check_world(c, desc);
    check_each(c, "SELECT key FROM host", check_value);

    fwi_summary summary;
    fw_error cause;
    const fw_result result = fwi_contents_read_summary(c->save, &summary, &cause);
    if (parts_are_sound)
        note(c, result, &cause);
    for (int kind = 0; kind < FWI_RECORD_KINDS; kind++)
        if (summary.has_top[kind])
            check_below(c, fwi_key_top((fwi_record_kind)kind), true);
    check_each(c, "SELECT count(*) FROM records", check_count);
    c->report->records += c->reached;
}

fw_result fw_save_check(const char *path, const fw_save_desc *desc, fw_save_report *out_report,
                        fw_error *error)
{
    fw_save_desc own = desc ? *desc : (fw_save_desc){0};
    own.read_only = true;
    *out_report = (fw_save_report){0};
    checker c = {.logger = &own.logger, .report = out_report, .error = error};
    c.result = fwi_save_make(path, &own, &c.save, error);
    if (c.result == FW_OK)
        c.result = fwi_path_of_save(path, &c.save->path, error);
    if (c.result == FW_OK) {
        fwi_database *db = &c.save->reader;
        fw_error cause;
        if (note(&c, fwi_database_open(db, c.save->path.text, FWI_READ, &cause), &cause) &&
            note(&c, fwi_database_run(db, "BEGIN", "read", &cause), &cause))
            check_all(&c, &own);
        out_report->format = db->format;
    }
    fw_save_close(c.save);
    return c.result;
}
