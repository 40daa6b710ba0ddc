/*
 * Scattered edits into a save, against a table with a row for each block. Each commits once.
 *
 * The two larger cases have the same density, so their times for one edit can be compared.
 */
#include "bench.h"
#include "timings.h"

#include "base/hash.h"
#include "common/clock.h"
#include "common/terminal.h"

#include <farwood/edit.h>

#include <sqlite3.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { TURNS = 10, TALL = 64, KINDS = 8, PROBES = 2000 };

typedef struct scatter {
    const char *name;
    uint32_t size; /* in multiples of the smallest */
    double room;   /* square metres for each edit */
} scatter;

typedef struct run {
    char folder[256], save_path[300], table_path[300];
    uint64_t count, side;
    loaded_world farwood;
    sqlite3 *table;
    sqlite3_stmt *put;
    double edit_ms, hold_ms, commit_ms, table_ms;
    uint64_t peak_bytes;
} run;

static fw_set_edit edit_number(const run *r, uint64_t n)
{
    const uint64_t a = fwi_hash(1, n), b = fwi_mix(a);
    return (fw_set_edit){
        {(int32_t)(a % r->side), (int32_t)(b % TALL), (int32_t)((a >> 32) % r->side)},
        (uint16_t)((b >> 32) % KINDS)};
}

static bool farwood_round(run *r, uint64_t first, uint64_t end, fw_error *error)
{
    const double start = clock_ms();
    for (uint64_t n = first; n < end; n++)
        if (fw_world_edit(r->farwood.world, &(fw_edit){FW_EDIT_SET, .set = edit_number(r, n)}, 1,
                          error) != FW_OK)
            return false;
    const double edited = clock_ms();
    r->edit_ms += edited - start;
    if (end < r->count)
        return true;
    const fw_edit_stats stats = fw_world_edit_statistics(r->farwood.world);
    r->peak_bytes = stats.resident_bytes + stats.history_bytes;
    const bool started = fw_save_commit(r->farwood.save, NULL, error) == FW_OK;
    r->hold_ms = clock_ms() - edited;
    const bool durable = started && fw_save_wait(r->farwood.save, error) == FW_OK;
    r->commit_ms = clock_ms() - edited;
    return durable;
}

static void bind_place(sqlite3_stmt *statement, fw_block_place at)
{
    sqlite3_bind_int(statement, 1, at.x);
    sqlite3_bind_int(statement, 2, at.z);
    sqlite3_bind_int(statement, 3, at.y);
}

static bool table_round(run *r, uint64_t first, uint64_t end, fw_error *error)
{
    const double start = clock_ms();
    bool ok = first > 0 || sqlite3_exec(r->table, "BEGIN", NULL, NULL, NULL) == SQLITE_OK;
    for (uint64_t n = first; ok && n < end; n++) {
        const fw_set_edit edit = edit_number(r, n);
        bind_place(r->put, edit.place);
        sqlite3_bind_int(r->put, 4, edit.block);
        ok = sqlite3_step(r->put) == SQLITE_DONE && sqlite3_reset(r->put) == SQLITE_OK;
    }
    ok = ok && (end < r->count || sqlite3_exec(r->table, "COMMIT", NULL, NULL, NULL) == SQLITE_OK);
    r->table_ms += clock_ms() - start;
    return ok || REFUSE(error, "%s: %s", r->table_path, sqlite3_errmsg(r->table));
}

/* The table gets as much memory as Farwood's edits may have. */
static bool open_both(run *r, const settings *s, fw_error *error)
{
    static const char setup[] =
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA cache_size = -250000;"
        "CREATE TABLE blocks (x, z, y, block, PRIMARY KEY (x, z, y)) WITHOUT ROWID";
    loaded_world *w = &r->farwood;
    return bench_open_blocks(s, &w->world, &w->view, error) &&
           fw_save_create(r->save_path, w->world, NULL, &w->save, error) == FW_OK &&
           ((sqlite3_open(r->table_path, &r->table) == SQLITE_OK &&
             sqlite3_exec(r->table, setup, NULL, NULL, NULL) == SQLITE_OK &&
             sqlite3_prepare_v2(r->table, "REPLACE INTO blocks VALUES (?,?,?,?)", -1, &r->put,
                                NULL) == SQLITE_OK) ||
            REFUSE(error, "%s: %s", r->table_path, sqlite3_errmsg(r->table)));
}

static bool reopen_and_compare(run *r, cJSON *to, fw_error *error)
{
    close_world(&r->farwood, true);
    const double start = clock_ms();
    if (!open_save(&(settings){0}, r->save_path, TO_READ, &r->farwood, error))
        return false;
    (void)fw_world_block(r->farwood.world, edit_number(r, 0).place);
    report_figure(to, "open_ms", clock_ms() - start);

    sqlite3_stmt *get;
    bool same = sqlite3_prepare_v2(r->table, "SELECT block FROM blocks WHERE (x, z, y) = (?,?,?)",
                                   -1, &get, NULL) == SQLITE_OK;
    for (uint64_t n = 0; same && n < PROBES; n++) {
        const fw_block_place at = edit_number(r, fwi_mix(n) % r->count).place;
        bind_place(get, at);
        same = sqlite3_step(get) == SQLITE_ROW &&
               sqlite3_column_int(get, 0) == fw_world_block(r->farwood.world, at);
        sqlite3_reset(get);
    }
    sqlite3_finalize(get);
    return same || REFUSE(error, "the save and the table disagree");
}

static void report_side(cJSON *to, const run *r, double ms, const char *path)
{
    struct stat status;
    report_figure(to, "total_ms", ms);
    report_figure(to, "ns_per_edit", ms * 1e6 / (double)r->count);
    cJSON_AddNumberToObject(to, "file_bytes",
                            stat(path, &status) == 0 ? (double)status.st_size : 0);
    (void)remove(path);
}

static bool run_case(const scatter *c, const settings *s, uint64_t each, cJSON *to, fw_error *error)
{
    run r = {.count = each * c->size};
    r.side = (uint64_t)sqrt((double)r.count * c->room) + 1;
    if (!bench_make_folder(r.folder, sizeof r.folder, error))
        return false;
    (void)snprintf(r.save_path, sizeof r.save_path, "%s/edits.farwood", r.folder);
    (void)snprintf(r.table_path, sizeof r.table_path, "%s/rows.sqlite", r.folder);

    cJSON_AddNumberToObject(to, "edits", (double)r.count);
    cJSON_AddNumberToObject(to, "side", (double)r.side);
    cJSON *results = cJSON_AddObjectToObject(to, "results");
    cJSON *farwood = cJSON_AddObjectToObject(results, "farwood");
    bool ok = open_both(&r, s, error);
    for (uint64_t n = 0, turn = r.count / TURNS; ok && n < r.count; n += turn) {
        show_progress(c->name, (double)n / (double)r.count);
        ok = farwood_round(&r, n, n + turn, error) && table_round(&r, n, n + turn, error);
    }
    show_progress(c->name, 1);
    ok = ok && reopen_and_compare(&r, farwood, error);
    close_world(&r.farwood, ok);
    sqlite3_finalize(r.put);
    sqlite3_close(r.table);

    report_figure(farwood, "edit_ms", r.edit_ms);
    report_figure(farwood, "commit_ms", r.commit_ms);
    report_figure(farwood, "commit_call_ms", r.hold_ms);
    cJSON_AddNumberToObject(farwood, "resident_bytes", (double)r.peak_bytes);
    report_side(farwood, &r, r.edit_ms + r.commit_ms, r.save_path);
    report_side(cJSON_AddObjectToObject(results, "rows"), &r, r.table_ms, r.table_path);
    report_figure(cJSON_AddObjectToObject(to, "speedup"), "rows",
                  r.table_ms / (r.edit_ms + r.commit_ms));
    (void)rmdir(r.folder);
    return ok;
}

bool bench_edits(const settings *s, uint32_t thousands, cJSON *report, fw_error *error)
{
    static const scatter cases[] = {{"million", 1, 4}, {"ten_million", 10, 4}, {"apart", 1, 10000}};
    cJSON *all = cJSON_AddObjectToObject(report, "cases");
    for (const scatter *c = cases; c < cases + COUNT(cases); c++)
        if (!run_case(c, s, thousands * UINT64_C(1000), cJSON_AddObjectToObject(all, c->name),
                      error))
            return false;
    return true;
}
