#include "fixture.h"

#include <locale.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static const fw_world_file *load_text(const char *text)
{
    write_text("w.ini", text);
    return load_world("w.ini", NULL);
}

static const char *refuse_text(const char *text)
{
    write_text("w.ini", text);
    return refusal("w.ini", NULL, FW_ERROR_FORMAT);
}

static const char *refuse_override(const char *text)
{
    return refusal("island", SET(text), FW_ERROR_INVALID_ARGUMENT);
}

static double base_of(const char *number)
{
    char text[2048];
    (void)snprintf(text, sizeof text, "terrain.base=%s", number);
    return load_world("island", SET(text))->world.terrain.base;
}

TEST(every_preset_loads_by_name)
{
    for (uint32_t i = 0; fw_preset_name(i); i++)
        assert_true(load_world(fw_preset_name(i), NULL)->view.distance > 0);

    const fw_world_file *island = load_world("Island", NULL);
    assert_true(island->world.size == 512 && island->world.terrain.cell_size == 2);
    assert_true(island->world.trees.spacing == 4 && island->view.distance == 140);
    const fw_world_file *highlands = load_world("highlands", NULL);
    assert_true(highlands->world.size == 0 && highlands->view.distance == 32000);
}

TEST(a_file_starts_from_highlands_or_from_the_preset_it_names)
{
    assert_true(load_text("[world]\nseed = 5\n")->view.distance == 32000);
    assert_true(load_text("[world]\npreset = none\n")->view.distance == 0);

    const fw_world_file *file = load_text("[view]\ndistance = 77\n[world]\npreset = island\n");
    assert_true(file->view.distance == 77 && file->world.size == 512);
}

TEST(the_last_override_beats_the_file)
{
    write_text("w.ini", "[world]\nseed = 5\n[view]\ndistance = 77\n");
    const fw_world_file *file =
        load_world("w.ini", SET("world.seed=6", " World.Seed = 7 ", "world.preset=island"));
    assert_int_equal(file->world.seed, 7);
    assert_true(file->view.distance == 77 && file->world.size == 512);
}

TEST(a_view_alone_takes_only_its_own_overrides)
{
    fw_view_desc view = {0};
    fw_load_desc desc = {.overrides = SET("view.distance=77", "world.seed=2"), .override_count = 2};
    assert_int_equal(fw_view_desc_override(&view, &desc, NULL), FW_ERROR_INVALID_ARGUMENT);
    assert_true(view.distance == 0);
    desc.override_count = 1;
    assert_int_equal(fw_view_desc_override(NULL, &desc, NULL), FW_ERROR_INVALID_ARGUMENT);
    assert_int_equal(fw_view_desc_override(&view, &desc, NULL), FW_OK);
    assert_true(view.distance == 77);
}

TEST(each_type_of_value_is_read)
{
    const fw_world_file *file = load_text("[world]\nseed = 18446744073709551615\nsea_level = none\n"
                                          "[terrain]\nridges = Yes\noctaves = 3\nsnow_line = 0\n"
                                          "noise = VALUE\n[view]\nquality = medium\n"
                                          "[materials]\nsand = #000000\nrock = 1, 2, 3\n");
    assert_memory_equal(file->world.materials.sand, ((uint8_t[]){0, 0, 0, 255}), 4);
    assert_memory_equal(file->world.materials.rock, ((uint8_t[]){1, 2, 3, 255}), 4);
    assert_true(file->world.seed == UINT64_MAX);
    assert_false(file->world.sea_level.enabled);
    assert_true(file->world.terrain.snow_line.enabled && file->world.terrain.snow_line.height == 0);
    assert_true(file->world.terrain.ridges);
    assert_int_equal(file->world.terrain.octaves, 3);
    assert_int_equal(file->world.terrain.noise, FW_NOISE_VALUE);
    assert_int_equal(file->view.quality, FW_QUALITY_MEDIUM);
    assert_false(load_world("w.ini", SET("terrain.ridges=off"))->world.terrain.ridges);
}

TEST(numbers_are_rounded_correctly)
{
    assert_true(base_of("0.1") == 0.1);
    assert_true(base_of("-.5e+1") == -5);
    assert_true(base_of("+007.") == 7);
    assert_true(base_of("2.2250738585072011e-308") == 2.2250738585072011e-308);
    assert_true(base_of("1e-99999999999999999999") == 0);

    /* Half way between 1 and the next double, then a hair above. */
    const char *tie = "1.00000000000000011102230246251565404236316680908203125";
    char above[1200];
    (void)snprintf(above, sizeof above, "%s%01000d", tie, 1);
    assert_true(base_of(tie) == 1);
    assert_true(base_of(above) == 1 + 0x1p-52);
}

/* Few machines have such a locale installed, so this is one in glibc's own format. */
static bool use_decimal_commas(void)
{
    const struct {
        uint32_t magic, count, offsets[6];
        char marks[8];
        uint32_t wide_marks[2];
        char charset[8];
    } numeric = {0x20031114, 6, {32, 34, 36, 40, 44, 48}, ",\0.\0\3", {',', '.'}, "UTF-8"};
    assert_int_equal(mkdir("commas", 0777), 0);
    write_bytes("commas/LC_NUMERIC", &numeric, sizeof numeric);
    assert_int_equal(setenv("LOCPATH", ".", 1), 0);
    const bool made = setlocale(LC_NUMERIC, "commas");
    assert_int_equal(unsetenv("LOCPATH"), 0);
    return made || setlocale(LC_NUMERIC, "de_DE.UTF-8");
}

TEST(a_locale_with_decimal_commas_changes_nothing)
{
    if (!use_decimal_commas())
        skip();
    assert_string_equal(localeconv()->decimal_point, ",");
    write_text("t.csv", "x,z\n1.5,1e-30\n");
    const fw_tree_list list = load_text("trees.list = t.csv")->world.trees.list;
    fw_listed_tree tree;
    list.read(list.user, 0, &tree);
    assert_true(tree.x == 1.5 && tree.z == 1e-30);
    assert_true(base_of("2.5") == 2.5);
    assert_contains(refuse_override("terrain.gain=2"), "from 0.01 to 1");
    assert_non_null(setlocale(LC_NUMERIC, "C"));
}

static void assert_reads_as_the_clean_file(const fw_world_file *file)
{
    assert_int_equal(file->world.seed, 42);
    assert_true(file->view.distance == 1.5);
}

TEST(files_are_read_as_people_save_them)
{
    const char *const texts[] = {
        "\xef\xbb\xbf[world]\r\nseed=42\r\n[view]\r\ndistance=1.5\r\n",
        "[world]\rseed=42\r[view]\rdistance=1.5",
        "  [ WORLD ] ; the world\n\tSeed\t=\t42 \n\n   [View]\n  quality = low\n    DISTANCE: 1.5",
        "# caf\xe9\n[world]\nseed = \"42\" # why\n[view]\ndistance = '1.5';why\n",
        "[world]\nseed\xc2\xa0= 42 # a = b\n[view]\ndistance = 1.5;\n",
        "world.seed = 42\nview.distance = 1.5 ; why\n",
    };
    for (size_t i = 0; i < COUNT(texts); i++)
        assert_reads_as_the_clean_file(load_text(texts[i]));
}

TEST(long_lines_are_read_whole)
{
    char text[4096];
    (void)snprintf(text, sizeof text, ";%900s\n[world]\nseed%900s 42\n[view]\ndistance=%0900d.5\n",
                   "size = x", "=", 1);
    assert_reads_as_the_clean_file(load_text(text));
}

TEST(utf16_is_read_in_either_order_with_or_without_a_mark)
{
    static const uint16_t text[] = u"\ufeff[world]\r\nseed=42\r\n[view]\r\ndistance=1.5\r\n"
                                   u"[heightmap]\r\nfile=\u6728\U0001f332.r16\r\n";
    write_words("\u6728\U0001f332.r16", (const uint16_t[]){1, 2, 3, 4}, 4, false);
    for (size_t form = 0; form < 4; form++) {
        write_words("w.ini", text + form / 2, COUNT(text) - 1 - form / 2, form % 2);
        assert_reads_as_the_clean_file(load_world("w.ini", NULL));
    }
}

TEST(an_error_names_the_file_the_line_the_key_and_the_cause)
{
    assert_string_equal(refuse_text("\r\n[terrain]\r\n\r\ngain = 3\r\n"),
                        "w.ini:4: terrain.gain: 3 is out of range: it must be from 0.01 to 1");
    assert_string_equal(refuse_text("[world]\nseed = 1\n[view]\n[world]\nSEED = 1\n"),
                        "w.ini:5: world.seed: given twice, on lines 2 and 5");
    assert_contains(refuse_text("[world]\nseed 1\nsize = x\n"), "w.ini:2: expected");
    assert_contains(refuse_text("[world] seed = 1\n"), "w.ini:1: expected");
    assert_contains(refuse_text("[world]\nseed = \"1\n"), "w.ini:2: seed: quotes");
    assert_contains(refuse_text("[world]\nseed = ; none\n"), "world.seed: the value is missing");
    assert_contains(refuse_text("[heightmap]\ncell_size = 5\n"),
                    "w.ini:2: heightmap.cell_size: this world has no heightmap");
}

TEST(a_bad_value_is_refused_with_its_cause)
{
    const char *const cases[][2] = {
        {"view.distance=0", "override \"view.distance=0\": 0 is out of range"},
        {"view.distance=1e999", "from 1 to 262144"},
        {"view.distance=1,5", "use a point"},
        {"view.distance=nan", "not a number"},
        {"view.distance=0x10", "not a number"},
        {"view.distance=5 km", "not a number"},
        {"view.distance=1.2.3", "not a number"},
        {"view.distance=1e", "not a number"},
        {"terrain.base=.", "not a number"},
        {"terrain.octaves=2.5", "not a whole number"},
        {"world.seed=18446744073709551616", "not a whole number"},
        {"world.seed=-1", "not a whole number"},
        {"world.sea_level=off", "a number or \"none\""},
        {"view.quality=ultra", "auto, low, medium, high"},
        {"terrain.ridges=maybe", "true, false"},
        {"heightmap.height_range=9,1", "MIN,MAX"},
        {"heightmap.height_range=9", "MIN,MAX"},
        {"heightmap.cell_size=0", "from 0.01 to 100000"},
        {"view.distance", "SECTION.KEY=VALUE"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_contains(refuse_override(cases[i][0]), cases[i][1]);
}

TEST(an_unknown_name_suggests_the_nearest)
{
    assert_string_equal(refuse_text("[view]\ndistanse = 1\n"),
                        "w.ini:2: unknown key view.distanse; did you mean view.distance?");
    assert_contains(refuse_text("[tres]\n\noctaves = 1\n"), "w.ini:1: unknown section [tres]");
    assert_contains(refuse_text("[tres]\n\noctaves = 1\n"), "trees.octaves?");
    assert_contains(refuse_text("seed = 1\n"), "world.seed?");
    assert_contains(refuse_override("terrain.seed=1"), "world.seed?");
    assert_contains(refuse_override("terrain.sealevel=1"), "world.sea_level?");
    assert_contains(refuse_override("view.memory=64"), "view.memory_mb?");
    assert_contains(refuse_override("world.preset=hihglands"), "highlands?");
    assert_contains(refusal("iland", NULL, FW_ERROR_FILE), "did you mean island?");
}

TEST(a_name_that_is_close_to_none_gets_no_hint)
{
    const char *const overrides[] = {
        "block.torch.glow=14", "species.a.age=3", "site.a.owner=me", "species.a.shape=sequoia",
        "site.a.ring=tower",   "view.rain=1",     "weather.fog=1",   "world.preset=desert"};
    for (size_t i = 0; i < COUNT(overrides); i++)
        assert_null(strstr(refuse_override(overrides[i]), "did you mean"));
    assert_string_equal(refuse_text("[view]\nbloom = 1\n"), "w.ini:2: unknown key view.bloom");
    assert_string_equal(refusal("desert", NULL, FW_ERROR_FILE), "desert: no such file or preset");

    write_text("t.csv", "x,z,species\n0,0,sequoia\n");
    (void)load_world("island", SET("trees.species=larch", "trees.list=t.csv"));
    assert_contains(warnings(), "larch");
    assert_contains(warnings(), "sequoia");
    assert_null(strstr(warnings(), "did you mean"));
}

TEST(every_kind_of_file_is_found_by_a_windows_path)
{
    assert_true(mkdir("forêt", 0777) == 0 && mkdir("my 木", 0777) == 0);
    write_text("my 木/t;1.csv", "x,z\n1,2\n");
    write_text("my 木/m.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    write_plain_png("my 木/p.png", 16, 16, 0x00ff00ff);
    write_text("forêt/w.ini", "world.size = 100\r\n"
                              "species.mod:elm.model = ..\\my 木\\m.obj\r\n"
                              "[trees]\r\n"
                              "list: \"..\\my 木\\t;1.csv\" ; surveyed = 2020\r\n"
                              "model = '.\\..\\my 木\\m.obj'\r\n"
                              "mask = ..\\\\my 木\\\\p.png\r\n");
    const fw_trees_desc *trees = &load_world("forêt/w.ini", NULL)->world.trees;
    const fw_species_desc *elm = &trees->species[trees->species_count - 1];
    assert_true(trees->list.count == 1 && trees->model && trees->mask.width == 16 && elm->model);
    assert_string_equal(elm->name, "mod:elm");

    write_text("forêt/w.ini", "world.ground = blocks\nblock.mod:ore.texture = ..\\my 木\\p.png\n");
    (void)load_world("forêt/w.ini", NULL);
    assert_string_equal(warnings(), "");
    write_text("forêt/w.ini", "[trees]\nlist = C:\\maps\\t.csv\n");
    assert_contains(refusal("forêt/w.ini", NULL, FW_ERROR_FILE),
                    "w.ini:2: trees.list: C:/maps/t.csv: cannot open");
}

TEST(a_source_that_is_no_world_is_refused_by_name)
{
    assert_contains(refusal("missing.ini", NULL, FW_ERROR_FILE), "missing.ini: cannot open");
    assert_int_equal(mkdir("folder", 0777), 0);
    assert_contains(refusal("folder", NULL, FW_ERROR_FILE), "folder: is a directory");
    assert_int_equal(mkfifo("pipe.ini", 0666), 0);
    assert_contains(refusal("pipe.ini", NULL, FW_ERROR_FILE), "not a regular file");
    write_text("notes.txt", "[world]\n");
    assert_contains(refusal("notes.txt", NULL, FW_ERROR_FORMAT), "notes.txt: unknown kind");
    assert_contains(refuse_text(""), "w.ini: the file is empty");
    assert_contains(refuse_text("\xef\xbb\xbf\r\n"), "w.ini: the file is empty");
    assert_contains(refusal("", NULL, FW_ERROR_INVALID_ARGUMENT), "empty");

    write_bytes("w.ini", "[world]\0\nseed = 1\n", 18);
    assert_contains(refusal("w.ini", NULL, FW_ERROR_FORMAT), "text");
    assert_int_equal(truncate("w.ini", FW_MAX_WORLD_FILE_BYTES + 1), 0);
    assert_contains(refusal("w.ini", NULL, FW_ERROR_LIMIT), "16 MiB");
}

TEST(a_heightmap_is_found_beside_the_file_but_an_override_from_the_working_directory)
{
    const uint16_t words[9] = {0};
    assert_int_equal(mkdir("worlds", 0777), 0);
    assert_int_equal(mkdir("worlds/my maps", 0777), 0);
    write_words("worlds/my maps/a#1.r16", words, 4, false);
    write_words("b.r16", words, 9, false);
    write_text("worlds/W.INI", "[heightmap]\nfile = my maps\\a#1.r16 # small\n");
    assert_int_equal(load_world("worlds/W.INI", NULL)->world.heightmap.width, 2);
    assert_int_equal(load_world("worlds/W.INI", SET("heightmap.file=b.r16"))->world.heightmap.width,
                     3);
    assert_survives_lack_of_memory("worlds/W.INI");

    write_text("worlds/W.INI", "[heightmap]\nfile = b.r16\n");
    assert_contains(refusal("worlds/W.INI", NULL, FW_ERROR_FILE),
                    "worlds/W.INI:2: heightmap.file: worlds/b.r16: cannot open");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_preset_loads_by_name),
        cmocka_unit_test(a_file_starts_from_highlands_or_from_the_preset_it_names),
        cmocka_unit_test(the_last_override_beats_the_file),
        cmocka_unit_test(a_view_alone_takes_only_its_own_overrides),
        cmocka_unit_test(each_type_of_value_is_read),
        cmocka_unit_test(numbers_are_rounded_correctly),
        cmocka_unit_test(a_locale_with_decimal_commas_changes_nothing),
        cmocka_unit_test(files_are_read_as_people_save_them),
        cmocka_unit_test(long_lines_are_read_whole),
        cmocka_unit_test(utf16_is_read_in_either_order_with_or_without_a_mark),
        cmocka_unit_test(an_error_names_the_file_the_line_the_key_and_the_cause),
        cmocka_unit_test(a_bad_value_is_refused_with_its_cause),
        cmocka_unit_test(an_unknown_name_suggests_the_nearest),
        cmocka_unit_test(every_kind_of_file_is_found_by_a_windows_path),
        cmocka_unit_test(a_source_that_is_no_world_is_refused_by_name),
        cmocka_unit_test(
            a_heightmap_is_found_beside_the_file_but_an_override_from_the_working_directory),
        cmocka_unit_test(a_name_that_is_close_to_none_gets_no_hint),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
