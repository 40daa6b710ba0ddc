#include "store/support.h"

#include <sqlite3.h>

#include <stdio.h>
#include <sys/stat.h>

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

bool make_commit(fw_save *save, int32_t n)
{
    const uint16_t block = (uint16_t)(FW_FIRST_OWN_BLOCK + n % 4096);
    const fw_edit edits[] = {{FW_EDIT_FILL, .fill = {box_from(-700, 60, 5, 700, 70, 6), block}},
                             {FW_EDIT_SET, .set = {{n, 200, 0}, 1}}};
    return fw_world_edit(fw_save_world(save), edits, 2, NULL) == FW_OK &&
           fw_save_put(save, "n", &n, sizeof n, NULL) == FW_OK &&
           fw_save_commit(save, NULL, NULL) == FW_OK;
}

int32_t commit_in(fw_save *save)
{
    int32_t n;
    assert_ok(fw_save_get(save, "n", &n, sizeof n, &(size_t){0}, NULL));
    uint16_t *beam = read_blocks(fw_save_world(save), box_from(-700, 60, 5, 700, 70, 5));
    for (int i = 0; i < 1401 * 11; i++)
        assert_int_equal(beam[i], FW_FIRST_OWN_BLOCK + n % 4096);
    uint16_t *marks = read_blocks(fw_save_world(save), box_from(0, 200, 0, n + 9, 200, 0));
    for (int i = 0; i <= n + 9; i++)
        assert_int_equal(marks[i], i <= n);
    free(beam);
    free(marks);
    return n;
}

void start_with_one_commit(void)
{
    fw_world_desc desc = lowland(FW_GROUND_BLOCKS);
    desc.trees.density = 0;
    fw_save *save = create_save(PATH, desc);
    assert_true(make_commit(save, 0));
    fw_save_close(save);
}

void copy_file(const char *from, const char *to)
{
    static uint8_t bytes[1 << 22];
    write_bytes(to, bytes, read_bytes(from, bytes, sizeof bytes));
}

long size_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? (long)status.st_size : -1;
}

int32_t commit_in_file(const char *path)
{
    fw_save *save = open_save(path, (fw_save_desc){.read_only = true});
    const int32_t n = commit_in(save);
    fw_save_close(save);
    return n;
}
