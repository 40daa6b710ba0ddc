/* What people ordinarily do to a save: copy, restore, link, move and delete it, and run out of
 * room. */
#include "store/disk.h"
#include "store/support.h"

#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static void commit_up_to(fw_save *save, int32_t first, int32_t last)
{
    for (int32_t n = first; n <= last; n++)
        assert_true(make_commit(save, n) && fw_save_wait(save, NULL) == FW_OK);
}

/* A writer that opens its own file in between, as a host may, and never gets to close the save. */
static void commit_and_be_killed(int32_t first, int32_t last)
{
    const pid_t writer = fork();
    if (writer == 0) {
        fw_save *save;
        fw_save *second;
        bool ok = fw_save_open(PATH, NULL, &save, NULL) == FW_OK;
        for (int32_t n = first; ok && n <= last; n++) {
            FILE *file = fopen(PATH, "rb");
            ok = file && fclose(file) == 0 &&
                 fw_save_open(PATH, NULL, &second, NULL) == FW_ERROR_BUSY && make_commit(save, n) &&
                 fw_save_wait(save, NULL) == FW_OK;
        }
        _exit(ok ? raise(SIGKILL) : 1);
    }
    int status;
    assert_true(waitpid(writer, &status, 0) == writer && WIFSIGNALED(status));
}

TEST(the_file_alone_holds_every_durable_commit)
{
    start_with_one_commit();
    fw_save *save = open_save(PATH, (fw_save_desc){0});
    for (int32_t n = 1; n <= 10; n++) {
        commit_up_to(save, n, n);
        copy_file(PATH, "copy.farwood");
        assert_int_equal(commit_in_file("copy.farwood"), n);
    }
    fw_save_close(save);
    commit_and_be_killed(11, 30);
    copy_file(PATH, "copy.farwood");
    assert_int_equal(commit_in_file("copy.farwood"), 30);
    assert_string_equal(problems_of("copy.farwood"), "");
    assert_int_equal(tamper("copy.farwood", "UPDATE host SET key = key"),
                     1); /* SQLite reads it too */
    assert_int_equal(commit_in_file("copy.farwood"), 30);
}

TEST(a_backup_that_is_put_back_after_a_kill_is_what_opens)
{
    for (int way = 0; way < 4; way++) {
        start_with_one_commit();
        fw_save *save = open_save(PATH, (fw_save_desc){0});
        commit_up_to(save, 1, 2);
        (void)remove("backup.farwood");
        if (way & 1)
            copy_file(PATH, "backup.farwood");
        else
            assert_ok(fw_save_copy(save, "backup.farwood", NULL));
        fw_save_close(save);
        commit_and_be_killed(3, 4);
        if (way & 2)
            copy_file("backup.farwood", PATH);
        else
            assert_int_equal(rename("backup.farwood", PATH), 0);
        save = open_save(PATH, (fw_save_desc){0});
        assert_int_equal(commit_in(save), 2);
        fw_save_close(save);
        assert_string_equal(problems_of(PATH), "");
    }
}

TEST(a_second_writer_is_refused_under_any_name)
{
    start_with_one_commit();
    fw_save *save = open_save(PATH, (fw_save_desc){0}), *second;
    assert_true(link(PATH, "hard.farwood") == 0 && rename(PATH, "moved.farwood") == 0);
    char holder[32];
    (void)snprintf(holder, sizeof holder, "process %ld,", (long)getpid());
    for (int n = 0; n < 2; n++) {
        fw_error error;
        const char *name = n ? "hard.farwood" : "moved.farwood";
        assert_int_equal(commit_in_file(name), 0);
        assert_int_equal(fw_save_open(name, NULL, &second, &error), FW_ERROR_BUSY);
        assert_contains(error.message, holder);
    }
    fw_save_close(save);
    assert_true(remove("hard.farwood") == 0 && remove("moved.farwood") == 0);
}

TEST(a_save_that_is_moved_while_open_keeps_its_commits_and_says_so)
{
    for (int32_t last = 1; last <= 2; last++) {
        start_with_one_commit();
        fw_save *save = open_save(PATH, (fw_save_desc){0});
        assert_true(make_commit(save, 1) && fw_save_wait(save, NULL) == FW_OK);
        assert_int_equal(rename(PATH, "moved.farwood"), 0);
        if (last == 2) {
            fw_error error;
            assert_true(make_commit(save, 2) && fw_save_wait(save, &error) == FW_ERROR_FILE);
            assert_contains(error.message, "was moved");
            assert_ok(fw_save_copy(save, "rescued.farwood", NULL));
        }
        fw_save_close(save);
        for (int copy = 0; copy < last; copy++) {
            save = open_save(copy ? "rescued.farwood" : "moved.farwood", (fw_save_desc){0});
            assert_int_equal(commit_in(save), last);
            fw_save_close(save);
        }
    }
}

TEST(all_is_rescued_from_a_save_that_is_overwritten_replaced_or_deleted)
{
    const fw_block_place unloaded = {9000, 300, 0};
    for (int way = 0; way < 3; way++) {
        start_with_one_commit();
        fw_save *save = open_save(PATH, (fw_save_desc){0});
        assert_ok(set_block(fw_save_world(save), unloaded, 2));
        commit(save);
        fw_save_close(save);
        copy_file(PATH, "backup.farwood");

        save = open_save(PATH, (fw_save_desc){.logger = listener()});
        commit_up_to(save, 1, 3);
        if (way == 0)
            copy_file("backup.farwood", PATH);
        else
            assert_int_equal(way == 1 ? rename("backup.farwood", PATH) : remove(PATH), 0);
        fw_error error;
        assert_true(fw_save_commit(save, NULL, NULL) == FW_OK &&
                    fw_save_wait(save, &error) == FW_ERROR_FILE);
        assert_contains(error.message, way ? "replaced or deleted" : "overwritten");
        assert_true(make_commit(save, 4) && fw_save_wait(save, NULL) == FW_ERROR_FILE);
        assert_ok(fw_save_put(save, "uncommitted", "u", 1, NULL));
        (void)remove("rescued.farwood");
        bool whole;
        assert_ok(fw_save_rescue(save, "rescued.farwood", &whole, NULL));
        assert_true(whole == (way != 0));
        assert_string_equal(heard(), "");
        fw_save_close(save);

        assert_true(way == 2 ? size_of(PATH) < 0
                             : commit_in_file(PATH) == 0 && !*problems_of(PATH));
        save = open_save("rescued.farwood", (fw_save_desc){0});
        assert_true(commit_in(save) == 4 && fw_world_block(fw_save_world(save), unloaded) == 2);
        assert_ok(fw_save_get(save, "uncommitted", NULL, 0, &(size_t){0}, NULL));
        fw_save_close(save);
        assert_string_equal(problems_of("rescued.farwood"), "");
    }
}

TEST(a_reader_of_a_file_that_is_overwritten_fails_rather_than_mix_two_worlds)
{
    start_with_one_commit();
    copy_file(PATH, "backup.farwood");
    commit_and_be_killed(1, 1);
    fw_save *reader = open_save(PATH, (fw_save_desc){.read_only = true});
    copy_file("backup.farwood", PATH);
    assert_int_equal(fw_world_block(fw_save_world(reader), (fw_block_place){0, 60, 5}),
                     FW_NO_BLOCK);
    fw_save_close(reader);
}

static bool count_key(void *count, const char *key)
{
    (void)key;
    return ++*(int *)count;
}

TEST(idle_readers_keep_what_they_opened_and_the_file_stays_bounded)
{
    disk_really_sync(false);
    start_with_one_commit();
    const long alone = size_of(PATH);
    fw_save *writer = open_save(PATH, (fw_save_desc){0}), *readers[3];
    long largest = 0;
    for (int32_t n = 0; n < 1500; n++) {
        char key[16];
        (void)snprintf(key, sizeof key, "key %d", n % 7);
        if (n % 500 == 0)
            readers[n / 500] = open_save(PATH, (fw_save_desc){.read_only = true});
        assert_ok(fw_save_put(writer, key, n < 1000 ? "v" : NULL, 1, NULL));
        commit_up_to(writer, n + 1, n + 1);
        largest = size_of(PATH) > largest ? size_of(PATH) : largest;
    }
    assert_true(largest < 5 * alone);
    for (int i = 0; i < 3; i++) {
        int keys = 0;
        assert_ok(fw_save_keys(readers[i], "key ", count_key, &keys, NULL));
        assert_true(commit_in(readers[i]) == 500 * i && keys == (i ? 7 : 0));
        (void)remove("copy.farwood");
        assert_ok(fw_save_copy(readers[i], "copy.farwood", NULL));
        assert_true(commit_in_file("copy.farwood") == 500 * i && !*problems_of("copy.farwood"));
        fw_save_close(readers[i]);
    }
    fw_save_close(writer);
    assert_true(size_of(PATH) < alone + 16384);
    disk_really_sync(true);
}

TEST(a_small_disk_takes_any_number_of_commits_and_readers_give_way)
{
    disk_really_sync(false);
    start_with_one_commit();
    fw_save *writer = open_save(PATH, (fw_save_desc){0});
    static uint64_t noise[8192];
    uint64_t dice = 1;
    fw_save *reader = NULL;
    for (int32_t n = 1; n <= 300; n++) {
        for (size_t k = 0; n <= 2 && k < COUNT(noise); k++)
            noise[k] = (uint64_t)random_between(&dice, 0, 0x1p64) * 0x9e3779b97f4a7c15u + k;
        assert_ok(fw_save_put(writer, "noise", noise, sizeof noise, NULL));
        commit_up_to(writer, n, n);
        if (n > 1)
            continue;
        fw_save_close(writer);
        disk_limit_files((uint64_t)size_of(PATH) + sizeof noise + 50000);
        writer = open_save(PATH, (fw_save_desc){0});
        reader = open_save(PATH, (fw_save_desc){.read_only = true});
    }
    fw_error error;
    assert_int_equal(fw_save_get(reader, "n", NULL, 0, &(size_t){0}, &error), FW_ERROR_FILE);
    assert_contains(error.message, "open it again");
    fw_save_close(reader);
    fw_save_close(writer);
    disk_limit_files(0);
    disk_really_sync(true);
    assert_int_equal(commit_in_file(PATH), 300);
}

TEST(reading_and_checking_write_nothing)
{
    start_with_one_commit();
    commit_and_be_killed(1, 2);
    const bool root = geteuid() == 0; /* whom no mode stops */
    assert_true(chmod(PATH, 0444) == 0 && chmod(".", 0555) == 0 && (!root || seteuid(65534) == 0));
    disk_fail_at(1, DISK_FULL);
    fw_save *save, *reader;
    fw_save_report report;
    fw_error opening, copying;
    const fw_result results[] = {
        fw_save_open(PATH, NULL, &save, &opening),
        fw_save_open(PATH, &(fw_save_desc){.read_only = true}, &reader, NULL),
        fw_save_check(PATH, NULL, &report, NULL),
        reader ? fw_save_copy(reader, "b.farwood", &copying) : FW_OK};
    assert_true((!root || seteuid(0) == 0) && chmod(".", 0700) == 0 && !disk_has_failed());
    disk_fail_at(0, DISK_FULL);

    assert_true(results[0] == FW_ERROR_FILE && results[1] == FW_OK && results[2] == FW_OK &&
                results[3] == FW_ERROR_FILE);
    assert_contains(opening.message, PATH ": cannot write: Permission denied");
    assert_contains(copying.message, "b.farwood: cannot write in its folder");
    assert_true(commit_in(reader) == 2 && report.problems == 0);
    fw_save_close(reader);
}

static void assert_nothing_stays(fw_save *save, long empty)
{
    commit(save);
    assert_true(size_of(PATH) < empty + 200000);
    fw_save_close(save);
    assert_int_equal(size_of(PATH), empty);
    assert_int_equal(tamper(PATH, "UPDATE records SET x = x"), 0);
    assert_string_equal(problems_of(PATH), "");
}

TEST(edits_that_are_undone_leave_nothing)
{
    fw_save_close(create_save(PATH, lowland(FW_GROUND_BLOCKS)));
    const long empty = size_of(PATH);
    for (int committed = 0; committed < 2; committed++) {
        fw_save *save = open_save(PATH, (fw_save_desc){.edit_mb = 1});
        fw_world *world = fw_save_world(save);
        fill_with(world, box_from(-2000, 90, -2000, 2000, 90, 2000), "brick");
        for (int again = 0; again < 2; again++) {
            if (committed) {
                commit(save);
                assert_true(size_of(PATH) > empty + 300000);
            }
            assert_ok(fw_world_undo(world, NULL));
            if (again)
                break;
            commit(save);
            assert_ok(fw_world_redo(world, NULL));
            assert_int_equal(fw_world_block(world, (fw_block_place){-1999, 90, 77}),
                             block_named(world, "brick"));
        }
        assert_nothing_stays(save, empty);
    }
}

TEST(edits_that_equal_the_generated_world_leave_nothing)
{
    fw_save *save = create_save(PATH, lowland(FW_GROUND_BLOCKS));
    long empty = size_of(PATH);
    fw_world *world = fw_save_world(save);
    fill_with(world, box_from(-500, 200, -500, 500, 230, 500), "air");
    const fw_block_box box = box_from(-20, -8, -20, 20, 14, 20);
    uint16_t *generated = read_blocks(world, box);
    for (int changed = 0; changed < 2; changed++) {
        if (changed)
            fill_with(world, box, "glass");
        commit(save);
        EACH_BLOCK(box)
        {
            assert_ok(
                set_block(world, (fw_block_place){x, y, z}, generated[place_in(box, x, y, z)]));
        }
    }
    free(generated);
    assert_nothing_stays(save, empty);

    save = create_save(PATH, lowland(FW_GROUND_SMOOTH));
    empty = size_of(PATH);
    uint64_t id;
    assert_ok(raise_ground(fw_save_world(save), 5, 5, 200, 37.7));
    assert_ok(plant(fw_save_world(save), (fw_plant_edit){.x = 9}, &id));
    commit(save);
    assert_ok(raise_ground(fw_save_world(save), 5, 5, 200, -37.7));
    assert_ok(fell(fw_save_world(save), id));
    assert_nothing_stays(save, empty);
}

TEST(closing_with_changes_that_are_not_saved_tells_the_logger)
{
    start_with_one_commit();
    for (int change = 0; change < 3; change++) {
        fw_save *save = open_save(PATH, (fw_save_desc){.logger = listener()});
        assert_true(make_commit(save, change));
        if (change == 1)
            assert_ok(set_block(fw_save_world(save), (fw_block_place){0, 999, 0}, 1));
        if (change == 2)
            assert_ok(fw_save_put(save, "late", "", 0, NULL));
        fw_save_close(save);
        assert_string_equal(heard(),
                            change ? PATH ": was closed with changes that are not saved\n" : "");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_file_alone_holds_every_durable_commit),
        cmocka_unit_test(a_backup_that_is_put_back_after_a_kill_is_what_opens),
        cmocka_unit_test(a_second_writer_is_refused_under_any_name),
        cmocka_unit_test(a_save_that_is_moved_while_open_keeps_its_commits_and_says_so),
        cmocka_unit_test(all_is_rescued_from_a_save_that_is_overwritten_replaced_or_deleted),
        cmocka_unit_test(a_reader_of_a_file_that_is_overwritten_fails_rather_than_mix_two_worlds),
        cmocka_unit_test(idle_readers_keep_what_they_opened_and_the_file_stays_bounded),
        cmocka_unit_test(a_small_disk_takes_any_number_of_commits_and_readers_give_way),
        cmocka_unit_test(reading_and_checking_write_nothing),
        cmocka_unit_test(edits_that_are_undone_leave_nothing),
        cmocka_unit_test(edits_that_equal_the_generated_world_leave_nothing),
        cmocka_unit_test(closing_with_changes_that_are_not_saved_tells_the_logger),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
