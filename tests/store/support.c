#include "store/support.h"

#include <sqlite3.h>

#include <stdio.h>

fw_world_desc lowland(fw_ground ground)
{
    return (fw_world_desc){.seed = 11,
                           .ground = ground,
                           .terrain = {.shape = FW_SHAPE_HILLS, .amplitude = 6, .octaves = 2},
                           .trees = {.density = 1, .min_chance = 0.5, .height = 7}};
}

fw_save *create_save(const char *path, fw_world_desc desc)
{
    fw_save *save;
    fw_error error;
    (void)remove(path);
    if (fw_save_create(path, make_world(desc), NULL, &save, &error) != FW_OK)
        FAIL("%s", error.message);
    return save;
}

fw_save *open_save(const char *path, fw_save_desc desc)
{
    fw_save *save;
    fw_error error;
    if (fw_save_open(path, &desc, &save, &error) != FW_OK)
        FAIL("%s", error.message);
    return save;
}

void commit(fw_save *save)
{
    fw_error error;
    if (fw_save_commit(save, NULL, &error) != FW_OK || fw_save_wait(save, &error) != FW_OK)
        FAIL("%s", error.message);
}

int tamper(const char *path, const char *sql)
{
    sqlite3 *db;
    if (sqlite3_open(path, &db) != SQLITE_OK ||
        sqlite3_exec(db, sql, NULL, NULL, NULL) != SQLITE_OK)
        FAIL("%s: %s", sql, sqlite3_errmsg(db));
    const int changes = sqlite3_total_changes(db);
    sqlite3_close(db);
    return changes;
}

static char lines[1 << 14];

static void hear(void *user, const char *message)
{
    (void)user;
    const size_t length = strlen(lines);
    (void)snprintf(lines + length, sizeof lines - length, "%s\n", message);
}

fw_logger listener(void)
{
    lines[0] = '\0';
    return (fw_logger){hear, NULL};
}

const char *heard(void)
{
    return lines;
}

const char *problems_of(const char *path)
{
    fw_save_report report;
    fw_error error;
    if (fw_save_check(path, &(fw_save_desc){.logger = listener()}, &report, &error) != FW_OK)
        FAIL("%s", error.message);
    assert_int_equal(report.problems > 0, *lines != '\0');
    return lines;
}
