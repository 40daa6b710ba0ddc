/*
 * Saves of each format that was ever released. Every later release must open them, whole.
 *
 * Never remake a fixture or change a number here; add new ones beside them.
 */
#include "store/disk.h"
#include "store/support.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static void copy_fixture(const char *name, const char *to)
{
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s", FIXTURES, name);
    copy_file(path, to);
}

static void assert_whole(fw_save *save, uint64_t fingerprint, uint64_t survey)
{
    char text[64] = "";
    assert_int_equal(fw_world_fingerprint(fw_save_world(save)), fingerprint);
    assert_int_equal(survey_queries(fw_save_world(save), 48), survey);
    assert_ok(fw_save_get(save, "farwood.viewer", text, sizeof text - 1, &(size_t){0}, NULL));
    assert_string_equal(text, "1 99 2 30 -20 0 0");
}

/* A copy of it, after a check and a commit of this release's own. */
static fw_save *open_fixture(const char *name, uint64_t fingerprint, uint64_t survey)
{
    copy_fixture(name, name);
    assert_string_equal(problems_of(name), "");
    fw_save *save = open_save(name, (fw_save_desc){0});
    assert_whole(save, fingerprint, survey);
    assert_ok(plant(fw_save_world(save), (fw_plant_edit){.x = 90}, NULL));
    commit(save);
    fw_save_close(save);
    assert_string_equal(problems_of(name), "");
    save = open_save(name, (fw_save_desc){.read_only = true});
    assert_whole(save, fingerprint, survey);
    return save;
}

TEST(version_1_with_a_heightmap_a_model_a_mask_and_listed_trees)
{
    fw_save *save = open_fixture("v1-smooth.farwood", 0xb191e27a73e07008, 0x2b3fd89779f5bc87);
    const fw_world *world = fw_save_world(save);
    fw_tree tree;
    assert_near(fw_world_height(world, 22, 18), 55.5, 0);
    assert_ok(fw_world_tree(world, 0xe000002000002f52, &tree, NULL));
    assert_true(strcmp(tree.species, "cone") == 0 && tree.yaw == 45 && tree.scale == 1.1);
    assert_near(fw_save_view_description(save)->distance, 900, 0);
    fw_save_close(save);
}

static const fw_block_type *type_at(const fw_world *world, int32_t x, int32_t y, int32_t z)
{
    return &fw_world_registry(world)->types[fw_world_block(world, (fw_block_place){x, y, z})];
}

TEST(version_1_with_own_blocks_a_texture_and_a_species_of_voxels)
{
    fw_save *save = open_fixture("v1-blocks.farwood", 0xa04c0650f2594fcb, 0x47e59cfc59d72b77);
    const fw_world *world = fw_save_world(save);
    assert_string_equal(type_at(world, -33, 40, -1)->name, "crate");
    assert_contains(type_at(world, -33, 40, -1)->tiles[0]->name, "crate.png");
    assert_string_equal(type_at(world, 999999999, -1000000, -5)->name, "amber");
    assert_string_equal(type_at(world, -19, 50, 11)->name, "color:714213");
    assert_string_equal(type_at(world, 5, 66, 5)->name, "color:259637");
    assert_int_equal(fw_world_tree(world, 0x200000013fffffff, &(fw_tree){0}, NULL),
                     FW_ERROR_NOT_FOUND);
    fw_save_close(save);
}

/* Its writer set a brick every 40 m: 20 before the backup, 60 in all in the file, 121 with the log.
 */
static void copy_killed_save(const char *fixture)
{
    (void)remove(PATH);
    copy_fixture(fixture, PATH);
    copy_fixture("v1-killed.farwood-wal", PATH "-wal");
}

static int count_bricks(fw_save *save)
{
    const fw_world *world = fw_save_world(save);
    int count = 0;
    for (int32_t i = 0; i < 130; i++) {
        const uint16_t block = fw_world_block(world, (fw_block_place){i * 40, 900, 0});
        assert_true(block == FW_AIR || (block == block_named(world, "brick") && i == count++));
    }
    return count;
}

static int bricks_in(const char *path, bool read_only)
{
    fw_save *save = open_save(path, (fw_save_desc){.read_only = read_only, .logger = listener()});
    const int count = count_bricks(save);
    fw_save_close(save);
    return count;
}

static uint32_t format_of(const char *path)
{
    fw_save_report report;
    assert_true(fw_save_check(path, NULL, &report, NULL) == FW_OK && report.problems == 0);
    return report.format;
}

TEST(version_1_with_the_log_that_a_kill_left)
{
    copy_killed_save("v1-killed.farwood");
    disk_fail_at(1, DISK_FULL);
    assert_true(bricks_in(PATH, true) == 121 && format_of(PATH) == 1 && !disk_has_failed());
    disk_fail_at(0, DISK_FULL);

    fw_save *reader = open_save(PATH, (fw_save_desc){.read_only = true});
    assert_int_equal(link(PATH, "link.farwood"), 0);
    fw_save *writer = open_save(PATH, (fw_save_desc){0}), *second;
    assert_int_equal(fw_save_open("link.farwood", NULL, &second, NULL), FW_ERROR_BUSY);
    assert_true(size_of(PATH "-wal") < 0 && bricks_in("link.farwood", true) == 121);
    const long before = size_of(PATH);
    fill_with(fw_save_world(writer), box_from(0, 900, -1500, 5000, 900, 1500), "glass");
    commit(writer);
    assert_int_equal(count_bricks(reader), 121);
    assert_ok(fw_save_copy(reader, "copy.farwood", NULL));
    fw_save_close(reader);
    assert_true(bricks_in("copy.farwood", true) == 121 && format_of("copy.farwood") == 2);
    assert_ok(fw_world_undo(fw_save_world(writer), NULL));
    commit(writer);
    fw_save_close(writer);
    assert_true(bricks_in(PATH, true) == 121 && format_of(PATH) == 2 &&
                size_of(PATH) < before + 9000);
}

TEST(a_power_cut_at_any_moment_of_the_upgrade_loses_nothing)
{
    uint64_t dice = 1;
    for (long fatal = 1, done = 0; !done; fatal++) {
        copy_killed_save("v1-killed.farwood");
        disk_watch(PATH);
        disk_fail_at(fatal, DISK_CRASHES);
        fw_save *save;
        (void)fw_save_open(PATH, NULL, &save, NULL);
        fw_save_close(save);
        done = !disk_has_failed();
        disk_cut_power(&dice);
        disk_fail_at(0, DISK_CRASHES);
        assert_true(bricks_in(PATH, true) == 121 && bricks_in(PATH, false) == 121);
        assert_true(format_of(PATH) == 2 && (!done || fatal > 20));
    }
}

TEST(the_times_of_a_file_and_its_log_of_version_1_tell_of_a_restored_backup)
{
    fw_save *save;
    fw_error error;
    copy_killed_save("v1-killed.farwood");
    assert_int_equal(nanosleep(&(struct timespec){2, 100000000}, NULL), 0);

    /* To the file's times, mv of a backup looks the same as this. */
    assert_int_equal(chmod(PATH, 0600), 0);
    assert_int_equal(fw_save_open(PATH, NULL, &save, &error), FW_ERROR_FILE);
    assert_contains(error.message, "remove the log if you restored a backup");

    copy_fixture("v1-killed.farwood", PATH);
    assert_int_equal(bricks_in(PATH, true), 60);
    assert_int_equal(utimensat(AT_FDCWD, PATH "-wal", NULL, 0), 0);
    assert_int_equal(bricks_in(PATH, false), 121);
}

TEST(the_log_of_version_1_is_not_applied_to_a_backup_in_its_files_place)
{
    for (int upgraded = 0; upgraded < 2; upgraded++) {
        copy_killed_save("v1-backup.farwood");
        if (upgraded) {
            assert_int_equal(bricks_in(PATH, false), 20);
            copy_fixture("v1-killed.farwood-wal", PATH "-wal");
        }
        for (int read_only = 1; read_only >= 0; read_only--) {
            assert_int_equal(bricks_in(PATH, read_only), 20);
            assert_contains(heard(), "is another file's");
        }
        assert_true(size_of(PATH "-wal") < 0 && remove(PATH "-wal.old") == 0 &&
                    format_of(PATH) == 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_1_with_a_heightmap_a_model_a_mask_and_listed_trees),
        cmocka_unit_test(version_1_with_own_blocks_a_texture_and_a_species_of_voxels),
        cmocka_unit_test(version_1_with_the_log_that_a_kill_left),
        cmocka_unit_test(a_power_cut_at_any_moment_of_the_upgrade_loses_nothing),
        cmocka_unit_test(the_times_of_a_file_and_its_log_of_version_1_tell_of_a_restored_backup),
        cmocka_unit_test(the_log_of_version_1_is_not_applied_to_a_backup_in_its_files_place),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
