#include "fixture.h"

#include <stdio.h>

#define WORLD "[world]\npreset = none\n[trees]\nlist = t.csv\n"

static const fw_trees_desc *load_written(const char *const *overrides)
{
    write_text("w.ini", WORLD);
    return &load_world("w.ini", overrides)->world.trees;
}

static const fw_trees_desc *load_list(const char *text, const char *const *overrides)
{
    write_text("t.csv", text);
    return load_written(overrides);
}

static const char *refuse_list(const char *text, fw_result result)
{
    write_text("t.csv", text);
    write_text("w.ini", WORLD);
    return refusal("w.ini", NULL, result);
}

static fw_listed_tree tree_at(const fw_trees_desc *trees, uint64_t index)
{
    assert_true(index < trees->list.count);
    fw_listed_tree tree;
    trees->list.read(trees->list.user, index, &tree);
    return tree;
}

static void assert_reads_as_the_clean_file(const fw_trees_desc *trees)
{
    assert_int_equal(trees->list.count, 2);
    const fw_listed_tree a = tree_at(trees, 0), b = tree_at(trees, 1);
    assert_true(a.x == 1234.5 && a.z == -7.125 && a.y.enabled && a.y.height == 3);
    assert_true(a.species == 2 && a.yaw == 270 && a.scale == 1.5);
    assert_true(b.x == 0.1 && b.z == 2000000 && !b.y.enabled);
    assert_true(b.species == 0 && b.yaw == 0 && b.scale == 1);
    assert_null(trees->species);
    assert_string_equal(warnings(), "");
}

TEST(lists_are_read_as_people_save_them)
{
    const char *const texts[] = {
        "x,z,y,species,yaw,scale\n1234.5,-7.125,3,birch,270,1.5\n0.1,2000000,,,0,\n",
        "\xef\xbb\xbfx;z;y;species;yaw;scale\r\n1234,5;-7,125;3;birch;-90;1,5\r\n,1;2E+06;;;360",
        "My trees, \"north\n\nScale\tYAW (deg)\tSpecies\tY [m]\tZ\tX\n\t\t\t\t\t\n"
        "1,5\t270\t BIRCH \t3\t-7,125\t1.234,5\n\n\t0\tPine\t\t2.000.000\t0,1\n",
        ",note,x,z,y,species,yaw,scale,\n#1,\"a, \"\"b\"\"\nc\", \"1,234.5\" "
        ",-7.125,3,'birch,270,1.5,,\n"
        "# more, much more\n,note,x,z,y,species,yaw,scale,\n#2,5\" "
        "thick,0.1,\"2,000,000\",NA,NA,0,NaN\n",
        "x,z,y,species,yaw,scale\n1.2344999999999998e+03,-7125e-3,3.,birch,270,1."
        "50000000000000000\n"
        "0.10000000000000001,20000000000000000000e-13,,,0e-99,\n",
        "x (m),z (m),y,species,yaw,scale\r1234.5,-7.125,3,\"birch\",270,1.5\r"
        "X (m),Z (m),y,species,yaw,scale\r0.1,2000000,,,0,\r",
        "sep=;\n# x;z;y;species;yaw;scale\n1\xe2\x80\xaf"
        "234,5;\xe2\x88\x92"
        "7,125;+3;birch;270;1,5\n"
        "0,1;2'000'000;;;0\n",
    };
    for (size_t i = 0; i < COUNT(texts); i++)
        assert_reads_as_the_clean_file(load_list(texts[i], NULL));
    assert_survives_lack_of_memory("w.ini");
    assert_int_equal(load_written(SET("trees.list=none"))->list.count, 0);
    assert_int_equal(load_list("x,z\n", NULL)->list.count, 0);
}

TEST(a_mark_before_three_digits_is_decimal_only_if_the_file_shows_it)
{
    const char *const clear[] = {"x,z\n1.234,5\n", "x;z\n1,234;5\n", "x\tz\n1,234\t5\n0,500\t1\n"};
    for (size_t i = 0; i < COUNT(clear); i++)
        assert_true(tree_at(load_list(clear[i], NULL), 0).x == 1.234);
    const char *const doubtful[] = {"x\tz\n1,234\t5\n", "x,z\n\"1,234\",5\n",
                                    "x;z\n1,234;5\n1;0.5\n", "x;z\n1.234;5\n1;0,5\n",
                                    "x;z\n1.234;1.234.567\n"};
    for (size_t i = 0; i < COUNT(doubtful); i++) {
        const char *message = refuse_list(doubtful[i], FW_ERROR_FORMAT);
        assert_contains(message, "t.csv:2: 1");
        assert_contains(message, "234 could be a decimal or a number of thousands");
    }
}

TEST(numbers_are_rounded_to_15_digits_with_ties_away_from_zero)
{
    const struct {
        const char *text;
        double value;
    } cases[] = {{"0.1234567890123455", 0.123456789012346},
                 {"-8.765432109876545", -8.76543210987655},
                 {"123.45678901234549999", 123.456789012345},
                 {"99.99999999999995", 100},
                 {".00099999999999999999e2", 0.1},
                 {"6.123233995736766e-17", 6.123233995736766e-17}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        char text[64];
        (void)snprintf(text, sizeof text, "x,z\n%s,0\n", cases[i].text);
        assert_true(tree_at(load_list(text, NULL), 0).x == cases[i].value);
    }
}

TEST(mistakes_give_the_line_and_the_cause)
{
    const char *const cases[][2] = {
        {"x,z\n\n1,east\n", "w.ini:4: trees.list: t.csv:3: z: \"east\" is not a number"},
        {"x,z,note\n1,2,\"a\nb\"\n,2\n", "t.csv:4: x: the value is missing"},
        {"x,z\n1,5,2,5\n", "t.csv:2: the row has 4 cells, but the header has 2"},
        {"x,z\n\"1,2\n3,4\n", "t.csv:2: quotes must come in a pair"},
        {"x,z\n2e9,0\n", "x: 2e9 is out of range"},
        {"x,z,scale\n0,0,0\n", "scale: 0 is out of range: it must be from 0.1 to 10"},
        {"x;z\n1,2,3;0\n", "not a number"},
        {"x;z\n12 34;0\n", "not a number"},
        {"x;z\n--1;0\n", "not a number"},
        {"x,z,species\n1,2,oak\n1,2,Grand Total\n", "t.csv:3: species: \"Grand Total\" sums up"},
        {"title\nx,y\n1,2\n", "t.csv:3: its places are on Earth"},
        {"1,2\n3,4\n", "t.csv: has no header"},
        {"x,z,yaw,scale\n0,0,1,2\nx,z,scale,yaw\n0,0,1,2\n", "t.csv:3: this header has other"},
        {"x,z,note\n0,0,a\nx,z,scale\n0,0,2\n", "t.csv:3: this header has other"},
        {"x,z\n0,0\nx (ft),z (ft)\n3,3\n", "t.csv:3: x: \"x (ft)\" is not a number"},
        {"x,z,X\n", "t.csv:1: two columns are named X"},
        {"x (ft),z (ft)\n", "must be in metres"},
        {"", "t.csv: the file is empty"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_contains(refuse_list(cases[i][0], FW_ERROR_FORMAT), cases[i][1]);
    assert_int_equal(load_list("x,z,scael\n1,2,3\n", NULL)->list.count, 1);
    assert_contains(warnings(), "column \"scael\" is ignored; did you mean scale?");
}

TEST(new_names_become_unscattered_species_after_the_defaults)
{
    const char *text = "x,z,species\n0,0,Red Maple\n1,0,cactus\n2,0,red_maple\n";
    const fw_trees_desc *trees = load_list(text, NULL);
    assert_int_equal(trees->species_count, 5);
    assert_true(trees->species[1].altitude == -0.5 && trees->species[2].density == 0.35);
    assert_string_equal(trees->species[3].name, "red_maple");
    assert_true(trees->species[3].unscattered && trees->species[4].unscattered);
    assert_true(tree_at(trees, 1).species == 4 && tree_at(trees, 2).species == 3);
    assert_contains(warnings(), "t.csv:2: species red_maple");
    assert_string_equal(strchr(warnings(), '\n'), "\n");

    trees = load_list(text, SET("world.ground=blocks"));
    assert_true(tree_at(trees, 0).species == 4 && tree_at(trees, 1).species == 3);
    assert_false(trees->species[3].unscattered);

    char many[1024] = "x,z,species\n";
    for (int i = 0; i < FW_MAX_SPECIES - 2; i++)
        (void)snprintf(many + strlen(many), sizeof many - strlen(many), "0,0,s%d\n", i);
    trees = load_list(many, NULL);
    assert_true(trees->species_count == 0 && trees->list.alias_count == FW_MAX_SPECIES - 2);
}

TEST(a_bare_place_gets_the_first_tree_and_a_yaw_of_its_own)
{
    const fw_trees_desc *trees =
        load_list("x,z\n1,2\n2,1\n1,2\n", SET("species.grass.spacing=1", "species.oak.height=9"));
    const fw_listed_tree tree = tree_at(trees, 0);
    assert_true(tree.species == 1 && tree.scale == 1 && tree.yaw > 0 && tree.yaw < 360);
    assert_true(tree_at(trees, 1).yaw != tree.yaw && tree_at(trees, 2).yaw == tree.yaw);
    assert_true(tree_at(load_list("x,z,yaw\n1,2,\n", NULL), 0).yaw == tree.yaw);
}

/* Rows of every length put line ends and surrogate pairs on the seams between reads. */
TEST(a_long_list_in_utf16_loses_no_row)
{
    enum { ROWS = 100000 };
    uint16_t *words = test_malloc((size_t)ROWS * 32 * sizeof *words);
    size_t count = 0;
    for (int i = -1; i < ROWS; i++) {
        char row[32] = "note\tx\tz\r\n";
        if (i >= 0) {
            words[count++] = 0xd83c;
            words[count++] = 0xdf32;
            (void)snprintf(row, sizeof row, "\t%d\t-%d.5\r\n", i, i % 1001);
        }
        for (const char *c = row; *c; c++)
            words[count++] = (uint16_t)*c;
    }
    write_bytes("t.csv", words, count * sizeof *words);
    test_free(words);

    const fw_trees_desc *trees = load_written(NULL);
    assert_int_equal(trees->list.count, ROWS);
    for (uint32_t i = 0; i < ROWS; i++)
        assert_true(tree_at(trees, i).x == i && tree_at(trees, i).z == -0.5 - i % 1001);
}

TEST(an_overlong_row_is_refused)
{
    enum { SIZE = 2 << 20 };
    char *text = test_malloc(SIZE);
    (void)snprintf(text, SIZE, "x,z,note\n1,2,%0*d\n", SIZE - 64, 0);
    assert_contains(refuse_list(text, FW_ERROR_LIMIT), "t.csv:2: exceeds the limit of 256 KiB");
    test_free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_are_read_as_people_save_them),
        cmocka_unit_test(a_mark_before_three_digits_is_decimal_only_if_the_file_shows_it),
        cmocka_unit_test(mistakes_give_the_line_and_the_cause),
        cmocka_unit_test(new_names_become_unscattered_species_after_the_defaults),
        cmocka_unit_test(a_bare_place_gets_the_first_tree_and_a_yaw_of_its_own),
        cmocka_unit_test(a_long_list_in_utf16_loses_no_row),
        cmocka_unit_test(an_overlong_row_is_refused),
        cmocka_unit_test(numbers_are_rounded_to_15_digits_with_ties_away_from_zero),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
