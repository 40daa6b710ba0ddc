/* The data of blocks in saves, and in their copies and repairs. */
#include "store/support.h"

#include "support/data_model.h"

#include <stdio.h>

static void assert_file_as_modelled(const data_model *m, const char *path)
{
    assert_string_equal(problems_of(path), "");
    fw_save *save = open_save(path, (fw_save_desc){.read_only = true});
    assert_data_as_modelled(m, fw_save_world(save), true);
    fw_save_close(save);
}

TEST(random_data_survives_commits_reopening_copies_and_repair)
{
    fw_save *save = create_save("random.farwood", lowland(FW_GROUND_BLOCKS));
    data_model *m = data_model_create(fw_save_world(save), 2);
    for (int n = 1; n <= 300; n++) {
        data_model_step(m);
        if (n % 10 == 0)
            commit(save);
        if (n % 60 == 0) { /* the next edits meet data that is only in the file, and no history */
            fw_save_close(save);
            save = open_save("random.farwood", (fw_save_desc){0});
            m->world = fw_save_world(save);
            memmove(m->states[0], m->states[m->now], sizeof *m->states);
            m->now = m->newest = 0;
        } else if (n % 10 == 0) {
            assert_file_as_modelled(m, "random.farwood");
        }
    }
    assert_true(m->dropped > 20);
    assert_ok(fw_save_copy(save, "copy.farwood", NULL));
    assert_file_as_modelled(m, "copy.farwood");
    fw_save_report report;
    assert_ok(fw_save_repair("copy.farwood", "repaired.farwood", NULL, &report, NULL));
    assert_int_equal(report.problems, 0);
    assert_file_as_modelled(m, "repaired.farwood");

    for (int n = 0; n < 20; n++)
        data_model_step(m);
    assert_ok(fw_save_rescue(save, "rescued.farwood", NULL, NULL));
    assert_file_as_modelled(m, "rescued.farwood");
    fw_save_close(save);
    free(m);
}

static const fw_block_place first = {5, -20, 5}, second = {6, -20, 5};

static void make_two_chests(const char *path)
{
    fw_save *save = create_save(path, lowland(FW_GROUND_BLOCKS));
    fill_with(fw_save_world(save), (fw_block_box){first, second}, "planks");
    assert_ok(set_text(fw_save_world(save), first, "one", false));
    assert_ok(set_text(fw_save_world(save), second, "two", false));
    commit(save);
    fw_save_close(save);
}

TEST(data_that_goes_with_its_block_leaves_no_row)
{
    make_two_chests("gone.farwood");
    fw_save *save = open_save("gone.farwood", (fw_save_desc){0});
    fill_with(fw_save_world(save), (fw_block_box){first, second}, "air");
    commit(save);
    fw_save_close(save);
    assert_string_equal(problems_of("gone.farwood"), "");
    assert_int_equal(tamper("gone.farwood", "DELETE FROM records WHERE kind > 2"), 0);
}

static void keep_loss(void *out, const fw_save_loss *loss)
{
    *(fw_save_loss *)out = *loss;
}

static bool count_visit(void *count, const fw_block_data *data)
{
    (void)data;
    return ++*(int *)count;
}

TEST(damage_to_one_blocks_data_is_reported_and_costs_nothing_else)
{
    make_two_chests("hurt.farwood");
    assert_true(tamper("hurt.farwood", "UPDATE records SET checksum = 1 WHERE kind = 3 AND "
                                       "((level = 0 AND x = 5) OR level = 3)") == 2);
    assert_contains(problems_of("hurt.farwood"), "block data at level 0");
    fw_save *save = open_save("hurt.farwood", (fw_save_desc){.logger = listener()});
    fw_world *world = fw_save_world(save);
    fw_error error;
    assert_int_equal(fw_world_block_data(world, first, NULL, 0, &(fw_block_data){0}, &error),
                     FW_ERROR_FORMAT);
    assert_contains(error.message, "the data of block 5,-20,5 is damaged");
    int count = 0;
    assert_int_equal(
        fw_world_block_data_in(world, box_from(0, -40, 0, 40, 0, 40), count_visit, &count, NULL),
        FW_ERROR_FORMAT);
    assert_int_equal(count, 1);
    assert_int_equal(fw_world_block(world, first), block_named(world, "planks"));
    assert_int_equal(set_block(world, first, FW_AIR), FW_ERROR_FORMAT);
    assert_ok(set_text(world, second, "three", false));
    commit(save);
    fw_save_close(save);

    fw_save_loss loss;
    fw_save_report report;
    assert_ok(fw_save_repair("hurt.farwood", "mended.farwood",
                             &(fw_repair_desc){.lost = keep_loss, .user = &loss}, &report, NULL));
    assert_int_equal(report.problems, 1);
    assert_true(loss.kind == FW_LOSS_BLOCK_DATA && loss.low.x == 5 && loss.low.y == -20 &&
                loss.high.y == -19);
    save = open_save("mended.farwood", (fw_save_desc){0});
    assert_string_equal(text_at(fw_save_world(save), first), "");
    assert_string_equal(text_at(fw_save_world(save), second), "three");
    fw_save_close(save);
}

static void count_loss(void *counts, const fw_save_loss *loss)
{
    ((int *)counts)[loss->kind == FW_LOSS_BLOCK_DATA]++;
}

TEST(a_repair_drops_the_data_of_lost_blocks_and_of_no_others)
{
    static const char *const harms[] = {
        "UPDATE records SET checksum = 1 WHERE kind = 0 AND level = 0",
        "DELETE FROM records WHERE kind = 0 AND level = 0",
        "DELETE FROM records WHERE kind = 0 AND level < 2"};
    const fw_block_place on_generated = {200, -20, 5};
    for (size_t i = 0; i < COUNT(harms); i++) {
        make_two_chests("lost.farwood");
        fw_save *save = open_save("lost.farwood", (fw_save_desc){0});
        assert_ok(set_text(fw_save_world(save), second, "two", true));
        assert_ok(set_text(fw_save_world(save), on_generated, "ore", false));
        commit(save);
        fw_save_close(save);
        assert_true(tamper("lost.farwood", harms[i]) > 0);

        int losses[2] = {0};
        assert_ok(fw_save_repair("lost.farwood", "found.farwood",
                                 &(fw_repair_desc){.lost = count_loss, .user = losses},
                                 &(fw_save_report){0}, NULL));
        assert_true(losses[0] > 0 && losses[1] == 2);
        assert_string_equal(problems_of("found.farwood"), "");
        save = open_save("found.farwood", (fw_save_desc){0});
        const fw_world *world = fw_save_world(save);
        assert_int_not_equal(fw_world_block(world, first), block_named(world, "planks"));
        assert_string_equal(text_at(world, first), "");
        assert_string_equal(text_at(world, second), "");
        assert_string_equal(text_at(world, on_generated), "ore");
        fw_save_close(save);
        assert_true(remove("lost.farwood") == 0 && remove("found.farwood") == 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_data_survives_commits_reopening_copies_and_repair),
        cmocka_unit_test(data_that_goes_with_its_block_leaves_no_row),
        cmocka_unit_test(damage_to_one_blocks_data_is_reported_and_costs_nothing_else),
        cmocka_unit_test(a_repair_drops_the_data_of_lost_blocks_and_of_no_others),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
