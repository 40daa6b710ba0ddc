/* Damaged saves: what still works, what is found, and what a repair recovers. */
#include "store/support.h"

#include <farwood/bodies.h>
#include <farwood/mover.h>

#include <stdio.h>

#define MENDED "mended.farwood"

TEST(a_newer_format_or_another_file_is_refused_untouched)
{
    static char before[1 << 17], after[1 << 17];
    const char *const changes[] = {"PRAGMA user_version = 3", "PRAGMA application_id = 5", NULL};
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
                        i ? "not a Farwood save" : "version 3, from a newer Farwood");
        assert_true(read_bytes(PATH, after, sizeof after) == size && !memcmp(before, after, size));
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
    assert_int_equal(tamper(PATH, "UPDATE records SET checksum = 1 WHERE level = 0 AND kind = 2"),
                     1);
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
    static uint8_t bytes[1 << 17];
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

TEST(a_damaged_record_is_a_wall_that_one_can_walk_away_from)
{
    for (fw_ground ground = 0; ground <= FW_GROUND_BLOCKS; ground++) {
        fw_world_desc desc = lowland(ground);
        desc.trees.density = 0;
        desc.terrain =
            (fw_terrain_desc){.shape = FW_SHAPE_HILLS, .amplitude = 0.001, .cell_size = 1};
        fw_save *save = create_save(PATH, desc);
        assert_ok(ground ? set_block(fw_save_world(save), (fw_block_place){48, 3, 16}, 1)
                         : raise_ground(fw_save_world(save), 48, 16, 2, 1));
        commit(save);
        fw_save_close(save);
        assert_int_equal(tamper(PATH, "UPDATE records SET checksum = 1 WHERE level = 0"), 1);

        save = open_save(PATH, (fw_save_desc){0});
        fw_collider *collider;
        fw_bodies *bodies;
        fw_body_id ball;
        assert_ok(fw_collider_create(fw_save_world(save), NULL, &collider, NULL));
        assert_ok(fw_bodies_create(collider, NULL, &bodies, NULL));
        assert_ok(
            fw_bodies_add(bodies, &(fw_body){{20, 5, 9}, {30, 0, 0}, .radius = 0.5}, &ball, NULL));
        fw_mover walker = {.position = {20, 1, 16}}, inside = {.position = {40, 1, 16}};
        for (int n = 0; n < 300; n++) {
            const fw_contact *contacts;
            const fw_mover_input east = {.move = {1, 0, 0}}, west = {.move = {-1, 0, 0}};
            assert_ok(
                fw_mover_step(collider, NULL, n < 150 ? &east : &west, 1 / 30.0, &walker, NULL));
            assert_ok(fw_mover_step(collider, NULL, &west, 1 / 30.0, &inside, NULL));
            assert_ok(fw_bodies_step(bodies, 1 / 30.0, &contacts, &(size_t){0}, NULL));
            assert_true(walker.position.x < 31.71 && (n != 149 || walker.position.x > 30));
        }
        assert_true(walker.position.x < 15 && inside.position.x < 15);
        fw_body stopped;
        assert_true(fw_bodies_get(bodies, ball, &stopped) && stopped.position.x < 32);
        assert_int_equal(fw_mover_walkable(collider, NULL, (fw_vec3){40, 1, 16}, &(bool){0}, NULL),
                         FW_ERROR_FORMAT);
        fw_bodies_destroy(bodies);
        fw_collider_destroy(collider);
        fw_save_close(save);
    }
}

static struct {
    fw_save_loss all[4096];
    char keys[256];
    size_t count;
} losses;

static void note_loss(void *user, const fw_save_loss *loss)
{
    (void)user;
    losses.all[losses.count++] = *loss;
    if (loss->key)
        (void)snprintf(losses.keys, sizeof losses.keys, "%s", loss->key);
}

/* Of PATH, which stays as it is, into a sound MENDED. */
static fw_result repair(const fw_world *world, fw_error *error)
{
    static uint8_t before[1 << 20], after[1 << 20];
    const size_t size = read_bytes(PATH, before, sizeof before);
    fw_save_report report, checked;
    losses.count = 0;
    losses.keys[0] = 0;
    (void)remove(MENDED);
    const fw_result result =
        fw_save_repair(PATH, MENDED, &(fw_repair_desc){world, .lost = note_loss}, &report, error);
    assert_true(read_bytes(PATH, after, sizeof after) == size && !memcmp(before, after, size));
    if (result != FW_OK) {
        assert_int_equal(size_of(MENDED), -1);
        return result;
    }
    assert_ok(fw_save_check(MENDED, NULL, &checked, NULL));
    assert_true(!checked.problems && checked.records == report.records &&
                report.problems == losses.count);
    return FW_OK;
}

static bool is_listed_as_lost(fw_block_place at)
{
    for (const fw_save_loss *l = losses.all; l < losses.all + losses.count; l++)
        if (l->kind == FW_LOSS_BLOCKS || l->kind == FW_LOSS_UNKNOWN)
            if (at.x >= l->low.x && at.x < l->high.x && at.y >= l->low.y && at.y < l->high.y &&
                at.z >= l->low.z && at.z < l->high.z)
                return true;
    return false;
}

TEST(a_copy_of_a_damaged_save_says_so_and_a_repair_lists_what_it_lost)
{
    start_with_one_commit();
    assert_int_equal(tamper(PATH, "UPDATE records SET checksum = 1 WHERE level = 0 AND x = 3 AND "
                                  "y = 1; UPDATE host SET data = x'0001'"),
                     2);
    fw_save *save = open_save(PATH, (fw_save_desc){.read_only = true, .logger = listener()});
    assert_ok(fw_save_copy(save, "copy.farwood", NULL));
    assert_contains(heard(), "is damaged, and so is its copy copy.farwood");
    fw_save_close(save);
    assert_contains(problems_of("copy.farwood"), "place 3,1,0");

    assert_ok(repair(NULL, NULL));
    const fw_save_loss *lost = losses.all;
    assert_true(losses.count == 2 && lost[0].kind == FW_LOSS_BLOCKS &&
                lost[1].kind == FW_LOSS_VALUE);
    assert_true(lost->low.x == 96 && lost->low.y == 32 && lost->low.z == 0 && lost->high.x == 128);
    assert_string_equal(losses.keys, "n");
    save = open_save(MENDED, (fw_save_desc){0});
    for (int32_t x = -700; x <= 700; x++)
        assert_int_equal(fw_world_block(fw_save_world(save), (fw_block_place){x, 60, 5}),
                         x >> 5 == 3 ? FW_AIR : FW_FIRST_OWN_BLOCK);
    fw_save_close(save);
}

TEST(a_repair_makes_the_distant_view_and_every_kind_of_edit_anew)
{
    for (fw_ground ground = 0; ground <= FW_GROUND_BLOCKS; ground++) {
        fw_save *save = create_save(PATH, lowland(ground));
        uint64_t dice = 5;
        for (int n = 0; n < 60; n++) {
            const fw_edit edit = random_edit(fw_save_world(save), &dice, 40);
            assert_ok(fw_world_edit(fw_save_world(save), &edit, 1, NULL));
        }
        const uint64_t whole = survey_hash(fw_save_world(save), 40);
        commit(save);
        fw_save_close(save);
        tamper(PATH,
               "UPDATE records SET checksum = 1 WHERE level % 2 = 1; DELETE FROM records WHERE "
               "level IN (2, 32); DELETE FROM parts WHERE name != 'world'");
        assert_ok(repair(NULL, NULL));
        assert_int_equal(losses.count, 0);
        save = open_save(MENDED, (fw_save_desc){0});
        assert_true(survey_hash(fw_save_world(save), 40) == whole);
        fw_save_close(save);
    }
}

TEST(the_description_comes_from_its_second_copy_or_from_the_same_world)
{
    start_with_one_commit();
    fw_save *save = open_save(PATH, (fw_save_desc){0});
    fw_world *same = make_world(*fw_world_description(fw_save_world(save)));
    fw_save_close(save);
    assert_int_equal(tamper(PATH, "UPDATE parts SET data = x'00ff' WHERE name = 'world'"), 1);
    save = open_save(PATH, (fw_save_desc){.read_only = true, .logger = listener()});
    assert_int_equal(commit_in(save), 0);
    assert_contains(heard(), "the second copy is used");
    fw_save_close(save);
    assert_contains(problems_of(PATH), "its part \"world\"");
    assert_true(repair(NULL, NULL) == FW_OK && losses.count == 0 && commit_in_file(MENDED) == 0);

    fw_error error;
    fw_world_desc other_desc = lowland(FW_GROUND_BLOCKS);
    other_desc.seed++;
    fw_world *other = make_world(other_desc);
    assert_int_equal(tamper(PATH, "DELETE FROM second_parts WHERE name = 'world'"), 1);
    assert_int_equal(fw_save_open(PATH, NULL, &save, &error), FW_ERROR_FORMAT);
    assert_contains(error.message, "farwood repair");
    assert_int_equal(repair(NULL, &error), FW_ERROR_FORMAT);
    assert_contains(error.message, "--from WORLD");
    assert_int_equal(repair(other, NULL), FW_ERROR_MISMATCH);
    assert_true(repair(same, NULL) == FW_OK && losses.count == 0 && commit_in_file(MENDED) == 0);
    fw_world_destroy(same);
    fw_world_destroy(other);

    write_text(PATH, "[world]\nseed = 5\n");
    assert_int_equal(repair(NULL, &error), FW_ERROR_FORMAT);
    assert_contains(error.message, "not a Farwood save");
}

static fw_block_place scattered(int n)
{
    return (fw_block_place){n < 1500 ? n % 40 * 32 : -1 - n % 32, 200 + n % 29,
                            n < 1500 ? n / 40 * 32 : n / 32 % 32};
}

TEST(whichever_page_is_destroyed_each_edit_is_recovered_or_listed)
{
    enum { EDITS = 2500, PAGE = 4096 };
    static uint8_t whole[1 << 20], broken[1 << 20];
    start_with_one_commit();
    fw_save *save = open_save(PATH, (fw_save_desc){0});
    for (int n = 0; n < EDITS; n++)
        assert_ok(set_block(fw_save_world(save), scattered(n), (uint16_t)(FW_FIRST_OWN_BLOCK + n)));
    commit(save);
    fw_save_close(save);
    const size_t size = read_bytes(PATH, whole, sizeof whole);
    int most_lost = 0, harmless = 0;
    for (size_t page = 0; page < size / PAGE; page++) {
        const bool only_its_head = page % 3 == 2;
        memcpy(broken, whole, size);
        memset(broken + page * PAGE, page % 2 ? 0 : 0xa5, only_its_head ? 12 : PAGE);
        write_bytes(PATH, broken, size);
        assert_ok(repair(NULL, NULL));
        save = open_save(MENDED, (fw_save_desc){.read_only = true});
        int lost = 0;
        for (int n = 0; n < EDITS; n++) {
            const uint16_t block = fw_world_block(fw_save_world(save), scattered(n));
            lost += block != FW_FIRST_OWN_BLOCK + n;
            assert_true(block == FW_FIRST_OWN_BLOCK + n ||
                        (block == FW_AIR && is_listed_as_lost(scattered(n))));
        }
        assert_true((fw_save_get(save, "n", NULL, 0, &(size_t){0}, NULL) == FW_OK) !=
                    (strcmp(losses.keys, "n") == 0));
        fw_save_close(save);
        most_lost = lost > most_lost ? lost : most_lost;
        harmless += losses.count == 0;
    }
    assert_true(most_lost > 0 && most_lost <= EDITS - 1400 && harmless > 20);
}

/* The start of one state and the rest of another, as a copy made during commits has. */
TEST(a_copy_that_is_torn_within_one_long_value_is_refused)
{
    static uint8_t value[200000], states[2][1 << 20];
    size_t size = 0;
    uint64_t dice = 1;
    start_with_one_commit();
    for (int n = 0; n < 2; n++) {
        for (size_t i = 0; i < sizeof value; i++)
            value[i] = (uint8_t)random_between(&dice, 0, 256);
        fw_save *save = open_save(PATH, (fw_save_desc){0});
        assert_ok(fw_save_put(save, "long", value, sizeof value, NULL));
        commit(save);
        fw_save_close(save);
        size = read_bytes(PATH, states[n], sizeof states[n]);
    }
    memcpy(states[1], states[0], 128 << 10);
    write_bytes(PATH, states[1], size);
    fw_save *save;
    assert_int_equal(fw_save_open(PATH, NULL, &save, NULL), FW_ERROR_FORMAT);
}

TEST(a_repair_gets_past_a_damaged_version_or_application_id)
{
    static uint8_t bytes[1 << 19];
    for (size_t at = 63; at < 72; at += 8) {
        start_with_one_commit();
        const size_t size = read_bytes(PATH, bytes, sizeof bytes);
        bytes[at] ^= 4;
        write_bytes(PATH, bytes, size);
        fw_save_report report;
        (void)remove("mended.farwood");
        assert_ok(fw_save_repair(PATH, "mended.farwood", NULL, &report, NULL));
        assert_true(report.problems == 0 && commit_in_file("mended.farwood") == 0);
    }
}

TEST(a_torn_copy_is_refused_or_is_one_whole_commit)
{
    enum { PAGE = 4096 };
    static uint8_t states[2][1 << 19], torn[1 << 19];
    int refused = 0;
    for (int32_t round = 0; round < 4; round++) {
        const int32_t last = round & 1 ? 3 : 1;
        size_t sizes[2];
        start_with_one_commit();
        fw_save *save = open_save(PATH, (fw_save_desc){0});
        sizes[0] = read_bytes(PATH, states[0], sizeof torn);
        for (int32_t n = 1; n <= last; n++)
            assert_true(make_commit(save, n) && fw_save_wait(save, NULL) == FW_OK);
        sizes[1] = read_bytes(PATH, states[1], sizeof torn);
        fw_save_close(save);
        sizes[1] = round & 2 ? read_bytes(PATH, states[1], sizeof torn) : sizes[1];

        for (size_t cut = PAGE; cut < sizes[0]; cut += PAGE) {
            for (int first = 0; first < 2; first++) {
                fw_error error;
                memcpy(torn, states[!first], sizes[!first]);
                memcpy(torn, states[first], cut);
                write_bytes(PATH, torn, sizes[!first]);
                if (fw_save_open(PATH, &(fw_save_desc){.read_only = first}, &save, &error) ==
                    FW_OK) {
                    const int32_t held = commit_in(save);
                    assert_true(held == 0 || held == last);
                    fw_save_close(save);
                    continue;
                }
                assert_contains(error.message, "torn copy");
                assert_string_not_equal(problems_of(PATH), "");
                assert_true(refused++ % 8 || (repair(NULL, NULL) == FW_OK && losses.count > 0));
            }
        }
    }
    assert_true(refused > 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_newer_format_or_another_file_is_refused_untouched),
        cmocka_unit_test(a_damaged_record_is_reported_and_never_passed_off_or_overwritten),
        cmocka_unit_test(what_lies_between_many_damaged_records_still_works),
        cmocka_unit_test(a_tree_in_a_damaged_record_is_not_said_to_be_gone),
        cmocka_unit_test(trees_at_the_smallest_numbers_leave_sound_records),
        cmocka_unit_test(no_edit_is_lost_with_a_coarse_record_the_summary_or_the_identity),
        cmocka_unit_test(any_changed_byte_is_harmless_or_found),
        cmocka_unit_test(a_damaged_record_is_a_wall_that_one_can_walk_away_from),
        cmocka_unit_test(a_copy_of_a_damaged_save_says_so_and_a_repair_lists_what_it_lost),
        cmocka_unit_test(a_repair_makes_the_distant_view_and_every_kind_of_edit_anew),
        cmocka_unit_test(the_description_comes_from_its_second_copy_or_from_the_same_world),
        cmocka_unit_test(whichever_page_is_destroyed_each_edit_is_recovered_or_listed),
        cmocka_unit_test(a_copy_that_is_torn_within_one_long_value_is_refused),
        cmocka_unit_test(a_repair_gets_past_a_damaged_version_or_application_id),
        cmocka_unit_test(a_torn_copy_is_refused_or_is_one_whole_commit),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
