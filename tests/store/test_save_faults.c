/* Saves, with kills, full disks, damage and too little memory. */
#include "store/support.h"

#include <sqlite3.h>

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define PATH "a.farwood"
#define ODD_PATH "forêt 木 #1?%20.farwood"

/* SQLite's writes, so that any one of them can be torn. */
static atomic_long writes, fatal_write;
static bool fatal_write_kills;

static ssize_t faulty_write(int descriptor, const void *bytes, size_t size, off_t at)
{
    const long number = ++writes;
    if (!fatal_write || number < fatal_write)
        return pwrite(descriptor, bytes, size, at);
    if (number == fatal_write && size > 1 && pwrite(descriptor, bytes, size / 2, at) < 0)
        return -1;
    if (fatal_write_kills)
        (void)raise(SIGKILL);
    errno = ENOSPC;
    return -1;
}

/* 0 for none. */
static void fail_from_write(long number, bool kills)
{
    sqlite3_vfs *files = sqlite3_vfs_find(NULL);
    const char *name = files->xGetSystemCall(files, "pwrite64") ? "pwrite64" : "pwrite";
    assert_int_equal(files->xSetSystemCall(files, name, (sqlite3_syscall_ptr)faulty_write),
                     SQLITE_OK);
    fatal_write = number ? writes + number : 0;
    fatal_write_kills = kills;
}

/* Commit `n` rebuilds a beam through many records, leaves a mark, and notes its number. */
static bool make_commit(fw_save *save, int32_t n)
{
    const uint16_t block = (uint16_t)(FW_FIRST_OWN_BLOCK + n % 4096);
    const fw_edit edits[] = {{FW_EDIT_FILL, .fill = {box_from(-700, 60, 5, 700, 70, 6), block}},
                             {FW_EDIT_SET, .set = {{n, 200, 0}, 1}}};
    return fw_world_edit(fw_save_world(save), edits, 2, NULL) == FW_OK &&
           fw_save_put(save, "n", &n, sizeof n, NULL) == FW_OK &&
           fw_save_commit(save, NULL, NULL) == FW_OK;
}

/* The number of the commit that the save holds, which must be whole. */
static int32_t commit_in(fw_save *save)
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

static void start_with_one_commit(void)
{
    fw_world_desc desc = lowland(FW_GROUND_BLOCKS);
    desc.trees.density = 0;
    fw_save *save = create_save(PATH, desc);
    assert_true(make_commit(save, 0));
    fw_save_close(save);
}

/* Tells of each commit once it is durable. Closing folds the log in, which a kill can hit too. */
static void write_until_killed(int32_t n, long fatal, int out)
{
    fw_save *save;
    while (fw_save_open(PATH, NULL, &save, NULL) == FW_OK) {
        if (fatal && !fatal_write)
            fail_from_write(fatal, true);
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

TEST(a_full_disk_at_any_write_keeps_the_last_commit_and_the_edits_since)
{
    start_with_one_commit();
    fw_save *save = open_save(PATH, (fw_save_desc){.edit_mb = 1});
    int32_t n = 0;
    for (long room = 1;; room++) {
        fw_error error;
        fail_from_write(room, false);
        assert_true(make_commit(save, ++n));
        const fw_result result = fw_save_wait(save, &error);
        if (result != FW_OK) {
            assert_string_equal(error.message, PATH ": cannot write: the disk is full");
            assert_true(make_commit(save, ++n) && fw_save_wait(save, NULL) == result);
            fw_save_status status;
            assert_int_equal(fw_save_poll(save, &status, NULL), FW_ERROR_FILE);
            assert_int_equal(status.started, status.durable + 2);
        }
        fail_from_write(0, false);
        fw_save *reader = open_save(PATH, (fw_save_desc){.read_only = true});
        assert_int_equal(commit_in(reader), result == FW_OK ? n : n - 2);
        fw_save_close(reader);
        assert_int_equal(commit_in(save), n);
        commit(save);
        if (result == FW_OK)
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
    fail_from_write(1, false);
    long blocks = 0;
    for (int32_t round = 0; round < 8; round++) {
        assert_true(make_commit(save, 2 + round));
        assert_int_equal(fw_save_wait(save, NULL), FW_ERROR_FILE);
        assert_ok(fw_world_undo(fw_save_world(save), NULL)); /* or the history would grow */
        blocks = round < 2 ? h.blocks : blocks;
        assert_true(h.blocks <= blocks);
    }
    assert_true(make_commit(save, 1) && fw_save_wait(save, NULL) == FW_ERROR_FILE);
    fail_from_write(0, false);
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
        fail_from_write(room, false);
        if (fw_save_create("empty/b.farwood", world, NULL, &save, &error) != FW_OK)
            assert_contains(error.message, "empty/b.farwood: cannot");
    }
    fail_from_write(0, false);
    commit(save);
    fw_save_close(save);
    save = open_save("empty/b.farwood", (fw_save_desc){0});
    assert_near(fw_world_height(fw_save_world(save), 0, 0), 77, 0);
    fw_save_close(save);
    assert_true(remove("empty/b.farwood") == 0 && rmdir("empty") == 0);
}

TEST(a_read_only_folder_is_named_and_can_be_read)
{
    start_with_one_commit();
    fw_world *world = make_world(lowland(FW_GROUND_SMOOTH));
    assert_ok(flatten_ground(world, 0, 0, 10, 77));
    fw_save *save, *reader;
    fw_error opening, creating;
    const bool root = geteuid() == 0; /* whom no mode stops */
    assert_true(chmod(PATH, 0666) == 0 && chmod(".", 0555) == 0 && (!root || seteuid(65534) == 0));
    const fw_result results[] = {
        fw_save_open(PATH, NULL, &save, &opening),
        fw_save_create("b.farwood", world, NULL, &save, &creating),
        fw_save_open(PATH, &(fw_save_desc){.read_only = true}, &reader, NULL)};
    assert_true((!root || seteuid(0) == 0) && chmod(".", 0700) == 0);

    assert_true(results[0] == FW_ERROR_FILE && results[1] == FW_ERROR_FILE && results[2] == FW_OK);
    assert_contains(opening.message, PATH ": cannot write in its folder: Permission denied");
    assert_contains(creating.message, "b.farwood: cannot write in its folder");
    assert_true(commit_in(reader) == 0 && fw_world_height(world, 0, 0) == 77);
    fw_save_close(reader);
    fw_world_destroy(world);
}

TEST(a_read_only_file_is_read_with_its_log_and_gets_nothing_beside_it)
{
    static char bytes[1 << 20];
    start_with_one_commit();
    fw_save *save = open_save(PATH, (fw_save_desc){0}), *reader;
    assert_true(make_commit(save, 1) && fw_save_wait(save, NULL) == FW_OK);
    write_bytes(ODD_PATH "-wal", bytes, read_bytes(PATH "-wal", bytes, sizeof bytes));
    write_bytes(ODD_PATH, bytes, read_bytes(PATH, bytes, sizeof bytes));
    fw_save_close(save);

    fw_error error;
    const bool root = geteuid() == 0;
    assert_true(chmod(PATH, 0444) == 0 && chmod(ODD_PATH, 0444) == 0 && chmod(".", 0777) == 0);
    assert_true(!root || seteuid(65534) == 0);
    const fw_result results[] = {
        fw_save_open(PATH, NULL, &save, &error),
        fw_save_open(ODD_PATH, &(fw_save_desc){.read_only = true}, &reader, NULL)};
    assert_true((!root || seteuid(0) == 0) && chmod(".", 0700) == 0);

    assert_true(results[0] == FW_ERROR_FILE && results[1] == FW_OK);
    assert_contains(error.message, PATH ": cannot write: the file or its folder is read-only");
    assert_int_equal(commit_in(reader), 1);
    fw_save_close(reader);
    assert_true(access(PATH "-wal", F_OK) && access(PATH "-shm", F_OK) &&
                access(ODD_PATH "-shm", F_OK) && access(ODD_PATH "-wal", F_OK) == 0);
}

TEST(a_newer_format_or_another_file_is_refused_untouched)
{
    static char before[1 << 17], after[1 << 17];
    const char *const changes[] = {"PRAGMA user_version = 2", "PRAGMA application_id = 5", NULL};
    for (size_t i = 0; i < COUNT(changes); i++) {
        start_with_one_commit();
        if (changes[i])
            tamper(PATH, changes[i]);
        else
            write_text(PATH, "[world]\nseed = 5\n");
        const size_t size = read_bytes(PATH, before, sizeof before);
        fw_save *save;
        fw_error error;
        assert_int_equal(fw_save_open(PATH, NULL, &save, &error),
                         i ? FW_ERROR_FORMAT : FW_ERROR_MISMATCH);
        assert_contains(error.message,
                        i ? "not a Farwood save" : "version 2, from a newer Farwood");
        assert_true(read_bytes(PATH, after, sizeof after) == size && !memcmp(before, after, size));
        assert_true(access(PATH "-wal", F_OK) && access(PATH "-lock", F_OK));
    }
}

TEST(a_damaged_record_is_reported_and_never_passed_off_or_overwritten)
{
    const char *const changes[] = {
        "UPDATE records SET data = x'000000' WHERE level = 0 AND x = 3 AND y = 1",
        "UPDATE records SET x = 900 WHERE level = 0 AND x = 3 AND y = 1",
        "DELETE FROM records WHERE level = 0 AND x = 3 AND y = 1"};
    for (size_t i = 0; i < COUNT(changes); i++) {
        start_with_one_commit();
        assert_int_equal(tamper(PATH, changes[i]), 1);
        fw_save *save = open_save(PATH, (fw_save_desc){.logger = listener()});
        fw_world *world = fw_save_world(save);
        const fw_block_place lost = {100, 60, 5}, beside = {130, 60, 5};
        fw_error error;
        assert_int_equal(fw_world_blocks(world, (fw_block_box){lost, lost}, &(uint16_t){0}, &error),
                         FW_ERROR_FORMAT);
        assert_contains(error.message, "edited blocks from 96,0 to 128,32 is damaged");
        assert_contains(heard(), error.message);
        assert_true(fw_world_block(world, lost) == FW_NO_BLOCK &&
                    isnan(fw_world_height(world, 100, 5)));
        assert_int_equal(fw_world_ray(world,
                                      &(fw_ray){{100, 40, 5.5}, {0, 1, 0}, .max_distance = 0},
                                      &(fw_hit){0}, NULL),
                         FW_ERROR_FORMAT);
        assert_int_equal(fill_blocks(world, (fw_block_box){lost, beside}, 2, NULL),
                         FW_ERROR_FORMAT);
        assert_int_equal(fw_world_block(world, beside), FW_FIRST_OWN_BLOCK);
        assert_ok(set_block(world, beside, 2));
        commit(save);
        fw_save_close(save);
        assert_contains(problems_of(PATH), "blocks at level 0, place 3,1,0 is damaged");
    }
}

TEST(what_lies_between_many_damaged_records_still_works)
{
    start_with_one_commit();
    assert_true(tamper(PATH, "UPDATE records SET checksum = 1 WHERE level = 0 AND x != 12") > 80);
    fw_save *save = open_save(PATH, (fw_save_desc){0});
    for (int32_t x = -700; x < 700; x += 32)
        assert_int_equal(fw_world_block(fw_save_world(save), (fw_block_place){x, 60, 5}),
                         x >> 5 == 12 ? FW_FIRST_OWN_BLOCK : FW_NO_BLOCK);
    assert_near(fw_world_height(fw_save_world(save), 12 * 32 + 16, 5), 71, 0);

    fw_view *view; /* whose camera is in a block that cannot be known */
    const fw_frame *frame;
    assert_ok(fw_view_create(fw_save_world(save), NULL, &view, NULL));
    assert_ok(fw_view_cull(view, &(fw_camera){.position = {100, 60, 5}}, NULL, &frame, NULL));
    assert_false(frame->sea.underwater);
    fw_view_destroy(view);
    fw_save_close(save);
}

TEST(a_tree_in_a_damaged_record_is_not_said_to_be_gone)
{
    fw_save *save = create_save(PATH, lowland(FW_GROUND_SMOOTH));
    uint64_t id;
    assert_ok(plant(fw_save_world(save), (fw_plant_edit){.x = -300, .z = 5}, &id));
    commit(save);
    fw_save_close(save);
    assert_int_equal(tamper(PATH, "UPDATE records SET checksum = 1 WHERE level = 0"), 1);
    save = open_save(PATH, (fw_save_desc){0});
    assert_int_equal(fw_world_tree(fw_save_world(save), id, &(fw_tree){0}, NULL), FW_ERROR_FORMAT);
    assert_int_equal(fell(fw_save_world(save), id), FW_ERROR_FORMAT);
    fw_save_close(save);
}

TEST(trees_at_the_smallest_numbers_leave_sound_records)
{
    const double tiny = -0x1p-1074;
    fw_save *save = create_save(PATH, lowland(FW_GROUND_BLOCKS));
    uint64_t id;
    assert_ok(plant(fw_save_world(save), (fw_plant_edit){.x = 300, .yaw = tiny}, &id));
    assert_ok(plant(fw_save_world(save), (fw_plant_edit){.x = tiny, .z = tiny}, &id));
    assert_ok(fell(fw_save_world(save), id));
    commit(save);
    fw_save_close(save);
    assert_string_equal(problems_of(PATH), "");
}

TEST(edits_made_while_a_kind_of_block_is_gone_outlast_its_return)
{
    fw_world_desc with = flat_blocks(), without = with;
    with.blocks = (fw_blocks_desc){&(fw_block_desc){.name = "tin"}, .type_count = 1};
    const fw_block_place tin = {0, 40, 0}, beside = {40, 40, 0};
    fw_save *save = create_save(PATH, with);
    assert_ok(set_block(fw_save_world(save), tin, FW_FIRST_OWN_BLOCK));
    commit(save);
    fw_save_close(save);

    save = open_save(PATH, (fw_save_desc){.world = &without, .replace = true});
    assert_ok(set_block(fw_save_world(save), beside, 2));
    commit(save);
    fw_save_close(save);

    save = open_save(PATH, (fw_save_desc){.world = &with, .replace = true});
    assert_int_equal(fw_world_block(fw_save_world(save), tin), FW_FIRST_OWN_BLOCK);
    assert_int_equal(fw_world_block(fw_save_world(save), beside), 2);
    fw_save_close(save);
    assert_string_equal(problems_of(PATH), "");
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

TEST(no_edit_is_lost_with_a_coarse_record_the_summary_or_the_identity)
{
    start_with_one_commit();
    assert_true(tamper(PATH,
                       "UPDATE records SET checksum = 1 WHERE level IN (1, 20);"
                       "DELETE FROM records WHERE level = 7;"
                       "UPDATE parts SET checksum = 1 WHERE name IN ('summary', 'identity')") > 20);
    assert_contains(problems_of(PATH), "summary");
    for (int32_t n = 0; n < 2; n++) {
        fw_save *save = open_save(PATH, (fw_save_desc){.logger = listener()});
        assert_int_equal(commit_in(save), n);
        assert_near(fw_world_height(fw_save_world(save), 333, 5), 71, 0);
        assert_contains(heard(), "a distant view");
        assert_true(make_commit(save, n + 1));
        fw_save_close(save);
    }
}

TEST(any_changed_byte_is_harmless_or_found)
{
    static uint8_t bytes[1 << 16];
    fw_save *save = create_save("c.farwood", lowland(FW_GROUND_SMOOTH));
    uint64_t dice = 2;
    for (int n = 0; n < 40; n++) {
        const fw_edit edit = random_edit(fw_save_world(save), &dice, 30);
        assert_ok(fw_world_edit(fw_save_world(save), &edit, 1, NULL));
    }
    const uint64_t whole = survey_hash(fw_save_world(save), 60);
    commit(save);
    fw_save_close(save);
    const size_t size = read_bytes("c.farwood", bytes, sizeof bytes);
    int found = 0;
    for (int n = 0; n < 200; n++) {
        size_t at;
        do /* most zeros are free space */
            at = (size_t)random_between(&dice, 0, (double)size);
        while (!bytes[at]);
        bytes[at] ^= 1 << n % 8;
        write_bytes(PATH, bytes, n % 20 ? size : at);
        bytes[at] ^= 1 << n % 8;
        fw_save_report report;
        const bool sound = fw_save_check(PATH, NULL, &report, NULL) == FW_OK && !report.problems;
        found += !sound;
        if (fw_save_open(PATH, &(fw_save_desc){.read_only = true}, &save, NULL) != FW_OK)
            assert_false(sound);
        else if (sound)
            assert_true(survey_hash(fw_save_world(save), 60) == whole);
        else
            (void)fw_world_height(fw_save_world(save), 0, 0);
        fw_save_close(save);
    }
    assert_true(found > 100);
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
        cmocka_unit_test(a_full_disk_at_any_write_keeps_the_last_commit_and_the_edits_since),
        cmocka_unit_test(a_disk_that_stays_full_costs_no_more_memory_and_loses_nothing),
        cmocka_unit_test(a_save_that_cannot_be_created_leaves_no_file_and_the_world_as_it_was),
        cmocka_unit_test(a_read_only_folder_is_named_and_can_be_read),
        cmocka_unit_test(a_read_only_file_is_read_with_its_log_and_gets_nothing_beside_it),
        cmocka_unit_test(a_newer_format_or_another_file_is_refused_untouched),
        cmocka_unit_test(a_damaged_record_is_reported_and_never_passed_off_or_overwritten),
        cmocka_unit_test(what_lies_between_many_damaged_records_still_works),
        cmocka_unit_test(a_tree_in_a_damaged_record_is_not_said_to_be_gone),
        cmocka_unit_test(trees_at_the_smallest_numbers_leave_sound_records),
        cmocka_unit_test(edits_made_while_a_kind_of_block_is_gone_outlast_its_return),
        cmocka_unit_test(a_save_that_is_moved_while_open_keeps_its_commits_and_says_so),
        cmocka_unit_test(no_edit_is_lost_with_a_coarse_record_the_summary_or_the_identity),
        cmocka_unit_test(any_changed_byte_is_harmless_or_found),
        cmocka_unit_test(lack_of_memory_gives_an_error_and_never_a_wrong_answer),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
