/* Saves, with kills, power cuts, full disks and too little memory. */
#include "store/disk.h"
#include "store/support.h"

#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Tells of each commit once it is durable. Closing drops the log, which a kill can hit too. */
static void write_until_killed(int32_t n, long fatal, int out)
{
    fw_save *save;
    disk_fail_at(fatal, DISK_KILLS);
    while (fw_save_open(PATH, NULL, &save, NULL) == FW_OK) {
        for (int i = 0; i < 4; i++) {
            if (write(out, &n, sizeof n) != sizeof n || !make_commit(save, ++n) ||
                (i == 1 && !make_commit(save, ++n)) || fw_save_wait(save, NULL) != FW_OK)
                _exit(1);
        }
        fw_save_close(save);
    }
    _exit(1);
}

TEST(a_kill_at_any_moment_loses_no_acknowledged_commit_and_leaves_no_half)
{
    start_with_one_commit();
    uint64_t dice = 1;
    int32_t held = 0;
    for (int round = 0; round < 200; round++) {
        int ends[2], status;
        assert_int_equal(pipe(ends), 0);
        const double moment = random_between(&dice, 0, 1);
        const pid_t writer = fork();
        if (writer == 0)
            write_until_killed(held, round & 1 ? 1 + (long)(moment * 70) : 0, ends[1]);
        close(ends[1]);
        int32_t acknowledged = -1;
        assert_int_equal(read(ends[0], &acknowledged, sizeof held), sizeof held);
        if (!(round & 1)) {
            usleep((useconds_t)(moment * 12000));
            kill(writer, SIGKILL);
        }
        while (read(ends[0], &acknowledged, sizeof held) > 0)
            continue;
        close(ends[0]);
        assert_true(waitpid(writer, &status, 0) == writer && WIFSIGNALED(status));

        fw_save *save = open_save(PATH, (fw_save_desc){.read_only = round & 2});
        held = commit_in(save);
        assert_in_range(held, acknowledged, acknowledged + 2);
        fw_save_close(save);
    }
    assert_true(held > 100);
    assert_string_equal(problems_of(PATH), "");
}

static uint32_t stamp_after_a_forked_commit(int32_t n)
{
    const pid_t writer = fork();
    fw_save *save;
    if (writer == 0)
        _exit(fw_save_open(PATH, NULL, &save, NULL) != FW_OK || !make_commit(save, n) ||
              fw_save_wait(save, NULL) != FW_OK);
    int status;
    assert_true(waitpid(writer, &status, 0) == writer && status == 0);
    uint32_t header[7] = {0};
    FILE *file = fopen(PATH, "rb");
    assert_true(file && fread(header, sizeof header, 1, file) == 1 && fclose(file) == 0);
    return header[6]; /* SQLite's change counter */
}

/* A stamp that came again would make an old log look like the next commit. */
TEST(writers_that_were_forked_from_one_process_choose_different_stamps)
{
    start_with_one_commit();
    const uint32_t first = stamp_after_a_forked_commit(1);
    assert_int_not_equal(stamp_after_a_forked_commit(2), first);
}

TEST(a_power_cut_at_any_moment_loses_no_acknowledged_commit_and_leaves_no_half)
{
    start_with_one_commit();
    disk_really_sync(false);
    uint64_t dice = 7;
    int32_t held = 0;
    for (int round = 0; round < 300; round++) {
        disk_watch(PATH);
        disk_fail_at((long)random_between(&dice, 1, 90), DISK_CRASHES);
        int32_t acknowledged = held;
        for (int session = 0; session < 2 && !disk_has_failed(); session++) {
            fw_save *save = open_save(PATH, (fw_save_desc){.no_threads = true});
            for (int i = 0; i < 4 && !disk_has_failed(); i++) {
                static uint64_t noise[4096]; /* so that the file grows and shrinks */
                for (size_t k = 0; k < COUNT(noise); k++)
                    noise[k] = (uint64_t)random_between(&dice, 0, 0x1p63);
                const double size = pow(sizeof noise, random_between(&dice, 0, 1));
                assert_ok(fw_save_put(save, i & 1 ? "a" : "b", noise, (size_t)size, NULL));
                assert_true(make_commit(save, acknowledged + 1));
                acknowledged += fw_save_wait(save, NULL) == FW_OK;
            }
            fw_save_close(save);
        }
        disk_cut_power(&dice);
        disk_fail_at(0, DISK_CRASHES);
        held = commit_in_file(PATH);
        assert_in_range(held, acknowledged, acknowledged + 1);
        assert_string_equal(round % 10 ? "" : problems_of(PATH), "");
    }
    disk_really_sync(true);
    assert_true(held > 300);
}

TEST(a_commit_waits_for_the_disk_about_once)
{
    start_with_one_commit();
    fw_save *save = open_save(PATH, (fw_save_desc){0});
    const long before = disk_syncs();
    for (int32_t n = 1; n <= 100; n++)
        assert_true(make_commit(save, n) && fw_save_wait(save, NULL) == FW_OK);
    assert_in_range(disk_syncs() - before, 100, 110);
    fw_save_close(save);
}

enum { WORDS = 3 << 20 };

/* Too much for a commit to hold in memory, since it does not compress. */
static uint64_t *make_noise(void)
{
    uint64_t *noise = malloc(WORDS * sizeof *noise), dice = 1;
    for (size_t i = 0; i < WORDS; i++)
        noise[i] = (uint64_t)random_between(&dice, 0, 0x1p64) * 0x9e3779b97f4a7c15u + i;
    return noise;
}

static void restore_backup(void)
{
    copy_file("backup.farwood", PATH);
}

TEST(a_backup_that_is_restored_during_a_long_commit_is_left_alone)
{
    uint64_t *noise = make_noise();
    for (long operation = 1; operation < 5000; operation *= 16) {
        start_with_one_commit();
        copy_file(PATH, "backup.farwood");
        fw_save *save = open_save(PATH, (fw_save_desc){.no_threads = true});
        assert_true(make_commit(save, 1) && fw_save_wait(save, NULL) == FW_OK);
        assert_ok(fw_save_put(save, "noise", noise, WORDS * sizeof *noise, NULL));
        disk_call_after(operation, restore_backup);
        (void)make_commit(save, 2);
        assert_int_equal(fw_save_wait(save, NULL), FW_ERROR_FILE);
        disk_call_after(0, NULL);
        fw_save_close(save);
        assert_true(commit_in_file(PATH) == 0 && size_of(PATH) == size_of("backup.farwood"));
        assert_string_equal(problems_of(PATH), "");
    }
    free(noise);
}

TEST(a_commit_too_large_to_hold_in_memory_is_whole_or_absent)
{
    uint64_t *noise = make_noise();
    start_with_one_commit();
    const long small = size_of(PATH);
    fw_save *save = open_save(PATH, (fw_save_desc){0});
    assert_ok(fw_save_put(save, "noise", noise, WORDS * sizeof *noise, NULL));
    disk_limit_files(20000000);
    assert_true(make_commit(save, 1) && fw_save_wait(save, NULL) == FW_ERROR_FILE);
    assert_true(commit_in_file(PATH) == 0 && size_of(PATH) == small);
    disk_limit_files(0);
    commit(save);
    assert_true(commit_in_file(PATH) == 1 && size_of(PATH) < WORDS * 8.5);
    assert_string_equal(problems_of(PATH), "");
    fw_save_close(save);
    free(noise);
}

TEST(a_full_disk_at_any_write_keeps_the_last_commit_and_the_edits_since)
{
    start_with_one_commit();
    fw_save *save = open_save(PATH, (fw_save_desc){.edit_mb = 1});
    int32_t n = 0;
    for (long room = 1;; room++) {
        fw_error error;
        disk_fail_at(room, DISK_FULL);
        assert_true(make_commit(save, ++n));
        const fw_result result = fw_save_wait(save, &error);
        if (result != FW_OK) {
            assert_string_equal(error.message, PATH ": cannot write: the disk is full");
            assert_true(make_commit(save, ++n) && fw_save_wait(save, NULL) == result);
            fw_save_status status;
            assert_int_equal(fw_save_poll(save, &status, NULL), FW_ERROR_FILE);
            assert_int_equal(status.started, status.durable + 2);
        }
        disk_fail_at(0, DISK_FULL);
        fw_save *reader = open_save(PATH, (fw_save_desc){.read_only = true});
        assert_in_range(commit_in(reader), result == FW_OK ? n : n - 2,
                        result == FW_OK ? n : n - 1);
        fw_save_close(reader);
        assert_int_equal(commit_in(save), n);
        commit(save);
        if (room % 2) { /* the first commit of a writer makes room for the log */
            fw_save_close(save);
            save = open_save(PATH, (fw_save_desc){.edit_mb = 1});
        }
        if (result == FW_OK && room > 40)
            break;
    }
    fw_save_close(save);
    save = open_save(PATH, (fw_save_desc){0});
    assert_true(commit_in(save) == n && n > 8);
    fw_save_close(save);
}

TEST(a_disk_that_stays_full_costs_no_more_memory_and_loses_nothing)
{
    start_with_one_commit();
    heap h = {0};
    fw_save *save = open_save(PATH, (fw_save_desc){.allocator = heap_allocator(&h)});
    const fw_block_place apart = {5000, 300, 0};
    assert_ok(set_block(fw_save_world(save), apart, 1));
    assert_ok(fw_save_put(save, "early", "e", 1, NULL));
    disk_fail_at(1, DISK_FULL);
    long blocks = 0;
    for (int32_t round = 0; round < 8; round++) {
        assert_true(make_commit(save, 2 + round));
        assert_int_equal(fw_save_wait(save, NULL), FW_ERROR_FILE);
        assert_ok(fw_world_undo(fw_save_world(save), NULL)); /* or the history would grow */
        blocks = round < 2 ? h.blocks : blocks;
        assert_true(h.blocks <= blocks);
    }
    assert_true(make_commit(save, 1) && fw_save_wait(save, NULL) == FW_ERROR_FILE);
    disk_fail_at(0, DISK_FULL);
    commit(save);
    fw_save_close(save);
    assert_int_equal(h.blocks, 0);

    save = open_save(PATH, (fw_save_desc){0});
    assert_true(commit_in(save) == 1 && fw_world_block(fw_save_world(save), apart) == 1);
    assert_ok(fw_save_get(save, "early", NULL, 0, &(size_t){0}, NULL));
    fw_save_close(save);
    assert_string_equal(problems_of(PATH), "");
}

TEST(a_save_that_cannot_be_created_leaves_no_file_and_the_world_as_it_was)
{
    fw_world *world = make_world(lowland(FW_GROUND_SMOOTH));
    assert_ok(flatten_ground(world, 0, 0, 10, 77));
    assert_int_equal(mkdir("empty", 0777), 0);
    fw_save *save = NULL;
    for (long room = 1; !save; room += 3) {
        fw_error error;
        assert_true(rmdir("empty") == 0 && mkdir("empty", 0777) == 0);
        disk_fail_at(room, DISK_FULL);
        if (fw_save_create("empty/b.farwood", world, NULL, &save, &error) != FW_OK)
            assert_contains(error.message, "empty/b.farwood: cannot");
    }
    disk_fail_at(0, DISK_FULL);
    commit(save);
    fw_save_close(save);
    save = open_save("empty/b.farwood", (fw_save_desc){0});
    assert_near(fw_world_height(fw_save_world(save), 0, 0), 77, 0);
    fw_save_close(save);
    assert_true(remove("empty/b.farwood") == 0 && rmdir("empty") == 0);
}

TEST(lack_of_memory_gives_an_error_and_never_a_wrong_answer)
{
    fw_save *save = create_save(PATH, lowland(FW_GROUND_SMOOTH));
    assert_ok(flatten_ground(fw_save_world(save), 20, 20, 10, 77));
    commit(save);
    fw_save_close(save);
    for (long failing = 1;; failing++) {
        heap h = {.failing_call = failing};
        const fw_result result =
            fw_save_open(PATH, &(fw_save_desc){.no_threads = true, .allocator = heap_allocator(&h)},
                         &save, NULL);
        assert_true(result == FW_OK || result == FW_ERROR_OUT_OF_MEMORY);
        if (save) {
            fw_world *world = fw_save_world(save);
            const double height = fw_world_height(world, 20, 20);
            assert_true(height == 77 || (isnan(height) && fw_world_height(world, 20, 20) == 77));
            (void)fw_save_put(save, "key", "x", 1, NULL);
            (void)raise_ground(world, 40, 20, 3, 1);
            if (fw_save_commit(save, NULL, NULL) != FW_OK || fw_save_wait(save, NULL) != FW_OK)
                commit(save);
        }
        fw_save_close(save);
        assert_int_equal(h.blocks, 0);
        if (h.calls < failing)
            break;
    }
    assert_string_equal(problems_of(PATH), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kill_at_any_moment_loses_no_acknowledged_commit_and_leaves_no_half),
        cmocka_unit_test(writers_that_were_forked_from_one_process_choose_different_stamps),
        cmocka_unit_test(a_power_cut_at_any_moment_loses_no_acknowledged_commit_and_leaves_no_half),
        cmocka_unit_test(a_commit_waits_for_the_disk_about_once),
        cmocka_unit_test(a_backup_that_is_restored_during_a_long_commit_is_left_alone),
        cmocka_unit_test(a_commit_too_large_to_hold_in_memory_is_whole_or_absent),
        cmocka_unit_test(a_full_disk_at_any_write_keeps_the_last_commit_and_the_edits_since),
        cmocka_unit_test(a_disk_that_stays_full_costs_no_more_memory_and_loses_nothing),
        cmocka_unit_test(a_save_that_cannot_be_created_leaves_no_file_and_the_world_as_it_was),
        cmocka_unit_test(lack_of_memory_gives_an_error_and_never_a_wrong_answer),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
