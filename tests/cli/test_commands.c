/* The program, run as a script would run it, in a folder of its own. */
#include "support/program.h"

TEST(the_presets_are_pinned_for_every_kernel_and_thread_count)
{
    run("farwood info");
    assert_string_equal(at("fingerprint")->valuestring, "a794d1c52527da59");
    assert_string_equal(at("ground")->valuestring, "smooth");
    assert_true(cJSON_IsNull(at("bounds")) && number("generator_version") == 1);
    run("export FARWOOD_SIMD=scalar; farwood info highlands --threads 5");
    assert_string_equal(at("fingerprint")->valuestring, "a794d1c52527da59");
    run("farwood info island");
    assert_string_equal(at("fingerprint")->valuestring, "ac44307205620e66");
    assert_true(number("bounds.0") == -256 && number("bounds.3") == 256 && number("spawn.1") > 0);
    run("farwood info blocks");
    assert_string_equal(at("fingerprint")->valuestring, "5ae0908d32cee764");
    assert_string_equal(at("ground")->valuestring, "blocks");
    run("farwood info forest");
    assert_string_equal(at("fingerprint")->valuestring, "8fbf86fa5eeb84a9");
    run("farwood info --set world.seed=18446744073709551615");
    assert_contains(output, "\"seed\":18446744073709551615,");
}

TEST(queries_agree_with_each_other)
{
    run("farwood query island trees -256 -256 256 256");
    assert_near(number("count"), 1500, 150);
    assert_int_equal(cJSON_GetArraySize(at("trees")), number("count"));
    assert_true(cJSON_IsString(at("trees.9.id")) && cJSON_IsString(at("trees.9.species")));
    const double x = number("trees.9.x"), y = number("trees.9.y"), z = number("trees.9.z");

    char line[256];
    (void)snprintf(line, sizeof line, "farwood query island height %.17g %.17g", x, z);
    run(line);
    assert_near(number("height"), y + 0.15, 1e-9);
    (void)snprintf(line, sizeof line, "farwood query island ray %.17g 99 %.17g 0 -1 0", x, z);
    run(line);
    assert_string_equal(at("kind")->valuestring, "tree");
    run("farwood query island ray 0 99 0 0 1 0");
    assert_true(cJSON_IsFalse(at("hit")));
    run("farwood query island trees -256 -256 256 256 --count --set trees.density=0");
    assert_string_equal(output, "{\"count\":0}\n");
}

TEST(a_listed_river_has_water_at_its_level)
{
    run("farwood query continent rivers -2000 -2000 2000 2000");
    assert_true(cJSON_IsString(at("rivers.0.id")) && at("rivers.0.into"));
    assert_true(number("rivers.0.width") > 1 && number("rivers.0.catchment") > 1e5);
    const double x = number("rivers.0.points.1.0"), y = number("rivers.0.points.1.1");
    const double z = number("rivers.0.points.1.2");
    char line[256];
    (void)snprintf(line, sizeof line, "farwood query continent water %.17g %.17g", x, z);
    run(line);
    assert_near(number("level"), y, 1);
    assert_true(number("depth") > 0 && cJSON_GetArraySize(at("flow")) == 2);

    run("farwood query island water 0 0");
    assert_true(cJSON_IsNull(at("level")) && cJSON_IsNull(at("kind")));
    run("farwood query island water 900 900");
    assert_string_equal(at("kind")->valuestring, "sea");
    run("farwood query island rivers 0 0 9 9");
    assert_string_equal(output, "{\"rivers\":[]}\n");
    run("farwood query island biome 900 900");
    assert_string_equal(at("biome")->valuestring, "ocean");
    run("farwood query island material 0 0 --set material.tar.cover=1");
    assert_string_equal(at("material")->valuestring, "tar");
}

TEST(a_path_of_a_kilometre_is_found_with_default_settings)
{
    static const char *const routes[] = {"blocks path 2334 '~' 1347 3170 '~' 1896",
                                         "highlands path 3755 '~' -6271 3666 '~2' -5275"};
    for (size_t n = 0; n < COUNT(routes); n++) {
        char line[256];
        (void)snprintf(line, sizeof line, "farwood query %s", routes[n]);
        run(line);
        assert_true(cJSON_IsTrue(at("found")) && number("length") > 1000);
        assert_int_equal(cJSON_GetArraySize(at("points")), cJSON_GetArraySize(at("moves")) + 1);
    }
    run("farwood query island height 0 0");
    const double height = number("height");
    run("farwood query island path 0 '~' 0 250 '~' 250");
    assert_string_equal(at("status")->valuestring, "no_way");
    assert_near(number("points.0.1"), height, 1e-6);
}

TEST(a_streamed_list_is_whole)
{
    run("farwood query forest trees 0 0 4000 4000 --count");
    const long count = (long)number("count");
    assert_true(count > 20000);

    /* One dense row in an empty region must not be taken for a full one. */
    assert_int_equal(shell("(echo x,z; seq -f '%g,0' 12000) >row.csv; farwood query forest trees "
                           "0 0 1e6 1e6 --set trees.density=0 --set site.camp.chance=0 "
                           "--set trees.list=row.csv | grep -c '^  id '"),
                     0);
    assert_string_equal(output, "12000\n");

    assert_int_equal(shell("farwood query forest trees 0 0 4000 4000 | grep -c '^  id '"), 0);
    assert_int_equal(strtol(output, NULL, 10), count);
    run("farwood query forest sites 0 0 20000 20000");
    assert_true(cJSON_GetArraySize(at("sites")) > 10 && number("sites.9.radius") == 22);
    run("farwood query island sites 0 0 9 9");
    assert_string_equal(output, "{\"sites\":[]}\n");
    assert_int_equal(shell("farwood query forest trees 0 0 4000 4000 2>&1 >/dev/full"), 1);
    assert_contains(output, "cannot write to standard output");
}

TEST(block_queries_agree_with_each_other)
{
    run("farwood query blocks height -4416.5 -6624.5");
    const double height = number("height");
    char line[256];
    (void)snprintf(line, sizeof line, "farwood query blocks block -4416.5 %g -6625", height - 0.5);
    run(line);
    assert_string_equal(output, "{\"block\":\"grass\",\"state\":{},\"solid\":true}\n");
    run("farwood query blocks ray -4416.5 5000 -6624.5 0 -1 0 --set trees.density=0");
    assert_string_equal(at("kind")->valuestring, "block");
    assert_true(number("position.1") == height && number("place.0") == -4417);
    run("farwood query blocks block 0 9000 0");
    assert_string_equal(at("block")->valuestring, "air");
}

TEST(a_shot_has_the_same_bytes_however_it_is_made)
{
#define SHOT "farwood shot --size 320x180 --at -6700,~30,-1e4 --look 330,-8 --set view.quality=low "
    run(SHOT "-o a.png");
    assert_true(number("draws") > 0 && number("trees_3d") > 0 && number("resident_bytes") > 0);
    const double triangles = number("triangles");
    run(SHOT "-o b.png --no-cull --threads 0");
    assert_true(number("triangles") > 2 * triangles);
    run("export FARWOOD_SIMD=scalar; " SHOT "-o c.png --threads 7");
    run(SHOT "-o d.png --debug holes");
    assert_int_equal(shell("cmp a.png b.png && cmp a.png c.png && ! cmp -s a.png d.png"), 0);
    run("export FARWOOD_GL=3.3; " SHOT "-o e.png");
    assert_true(number("triangles") == triangles && number("draws") > 20);
}

static double field(const cJSON *tree, const char *key)
{
    return cJSON_GetNumberValue(cJSON_GetObjectItem(tree, key));
}

/* Within what a list keeps. */
static bool is_same_tree(const cJSON *a, const cJSON *b)
{
    return fabs(field(a, "x") - field(b, "x")) < 0.01 &&
           fabs(field(a, "y") - field(b, "y")) < 0.01 &&
           fabs(field(a, "z") - field(b, "z")) < 0.01 &&
           fabs(remainder(field(a, "yaw") - field(b, "yaw"), 360)) < 0.75 &&
           fabs(field(a, "scale") / field(b, "scale") - 1) < 0.005 &&
           cJSON_Compare(cJSON_GetObjectItem(a, "species"), cJSON_GetObjectItem(b, "species"),
                         true);
}

TEST(an_export_reads_back_as_the_same_trees)
{
    const char *const worlds[] = {"island", "blocks"};
    for (size_t i = 0; i < COUNT(worlds); i++) {
        assert_int_equal(setenv("WORLD", worlds[i], 1), 0);
        run("farwood export $WORLD --region 90,90,-90,-90 -o Trees.CSV");
        const double count = number("count");
        assert_true(count > 20);
        run("farwood query $WORLD trees -90 -90 90 90");
        assert_true(number("count") == count);
        cJSON *before = cJSON_Duplicate(at("trees"), true);
        run("farwood query $WORLD trees -91 -91 91 91 --set trees.density=0 "
            "--set trees.list=Trees.CSV");
        assert_true(number("count") == count);
        for (const cJSON *tree = before->child; tree; tree = tree->next) {
            const cJSON *twin = at("trees")->child;
            while (twin && !is_same_tree(tree, twin))
                twin = twin->next;
            assert_non_null(twin);
        }
        cJSON_Delete(before);
    }
}

TEST(exported_heights_read_back_as_the_same_ground)
{
    run("farwood export highlands --region 1000,2000,1400,2200 -o heights.png");
    assert_true(number("width") == 201 && number("height") == 101);
    const double low = at("height_range")->child->valuedouble,
                 high = at("height_range")->child->next->valuedouble;
    run("farwood query highlands height 1300 2040");
    const double expected = number("height");
    char command[200];
    (void)snprintf(command, sizeof command,
                   "farwood query heights.png height 100 -60 --set heightmap.cell_size=2 "
                   "--set heightmap.height_range=%g,%g",
                   low, high);
    run(command);
    assert_near(number("height"), expected, (high - low) / 65535);

    assert_int_equal(shell("farwood export --region 0,0,1e6,1e6 -o heights.png 2>&1"), 1);
    assert_contains(output, "--size");
    run("farwood export blocks --region 0,0,1e6,1e6 --size 9x5 -o heights.png");
    assert_true(at("cell_size")->child->next->valuedouble == 250000);
}

TEST(an_exported_scene_reads_back_with_its_triangles_where_the_region_is)
{
    run("farwood query island trees -60 20 40 80 --count");
    const double trees = number("count");
    const char *const worlds[] = {"island", "blocks"};
    for (size_t i = 0; i < COUNT(worlds); i++) {
        assert_int_equal(setenv("WORLD", worlds[i], 1), 0);
        run("farwood query $WORLD height -10 50");
        const double height = number("height");
        run("farwood export $WORLD --region -60,20,40,80 -o scene.glb");
        const double triangles = number("triangles");
        assert_true(triangles > 3000 && number("trees") == (i ? 0 : trees));
        assert_true(at("origin")->child->valuedouble == -10);
        run("farwood inspect scene.glb");
        assert_true(number("triangles") == triangles);
        assert_near(at("box_min")->child->valuedouble, -50, i ? 0 : 4);
        assert_near(cJSON_GetArrayItem(at("box_max"), 2)->valuedouble, 30, i ? 0 : 4);
        assert_true(at("box_min")->child->next->valuedouble < height &&
                    at("box_max")->child->next->valuedouble > height);
    }
}

TEST(exported_names_stay_text_and_a_failed_export_leaves_the_old_file)
{
#define EXPORT "farwood export island --region 0,0,9,9 --set trees.density=0 --set trees.list="
#define NAMES "oak red-oak '-1 '1e5 '007 '12:30 '-a 'mar-1 'true 'na '- "
    assert_int_equal(shell("(echo x,z,species; printf '1,1,%s\\n' oak red-oak -1 1e5 007 12:30 -a "
                           "mar-1 true \\'na \\'-) >names.csv"),
                     0);
    run(EXPORT "names.csv -o once.csv");
    run(EXPORT "once.csv -o twice.csv");
    assert_int_equal(shell("cmp once.csv twice.csv && cut -d, -f4 once.csv | tr '\\n' ' '"), 0);
    assert_string_equal(output, "species " NAMES);
    assert_int_equal(
        shell(
            "(echo x,z,species; printf '1,1,%s\\n' '=1+1' '\"a,\"\"b\"' \"'King'\" 木) >names.csv"),
        0);
    run(EXPORT "names.csv -o once.csv");
    run(EXPORT "once.csv -o twice.csv");
    assert_int_equal(shell("cmp once.csv twice.csv && sed -E 's/[-0-9.]{6,},?//g' once.csv"), 0);
    assert_contains(output, "\n'=1+1,\n\"a,\"\"b\",\n''King',\n木,\n");

    assert_int_equal(shell("trap '' XFSZ; ulimit -f 1; "
                           "farwood export island --region -99,-99,99,99 -o once.csv 2>&1"),
                     1);
    assert_contains(output, "once.csv: cannot write");
    assert_int_equal(shell("farwood export --region 0,0,1e8,1e8 -o once.csv 2>&1"), 1);
    assert_int_equal(shell("cmp once.csv twice.csv && echo once.csv*"), 0);
    assert_string_equal(output, "once.csv\n");
}

TEST(a_heightmap_is_a_world)
{
    FILE *file = fopen("ramp.r16", "wb");
    for (int n = 0; file && n < 9 * 9; n++)
        assert_int_equal(fwrite((uint8_t[]){0, (uint8_t)n}, 2, 1, file), 1);
    assert_true(file && fclose(file) == 0);

    run("farwood inspect ramp.r16");
    assert_string_equal(at("kind")->valuestring, "heightmap");
    assert_true(number("width") == 9 && number("max") == 80 * 256 && number("cell_size.1") == 10);
    assert_int_equal(shell("grep -q heightmap.cell_size notes.txt"), 0);
    run("farwood query ramp.r16 height 20 -60 --set heightmap.cell_size=20 "
        "--set heightmap.height_range=0,65535");
    assert_near(number("height"), (9 + 5) * 256, 1e-2);
    run("farwood map ramp.r16 -o map.png --size 40x30");
    assert_int_equal(shell("test -s map.png"), 0);

    assert_int_equal(shell("mkdir tiles && head -c 2884802 /dev/zero >tiles/N01E001.hgt && "
                           "ln tiles/N01E001.hgt tiles/N01E002.hgt"),
                     0);
    run("farwood inspect tiles");
    assert_true(number("width") == 2401 && number("height") == 1201);
}

TEST(a_mistake_gets_one_line_and_the_right_status)
{
    assert_int_equal(shell("head -c 999 /dev/zero >N44W072.hgt; echo hello >words.txt; "
                           "printf '[trees]\\ndensty = 2\\n' >typo.ini"),
                     0);
    const struct {
        const char *arguments, *cause;
        int status;
    } cases[] = {
        {"info nowhere.tif", "nowhere.tif", 1},
        {"inspect N44W072.hgt", "truncated", 1},
        {"info words.txt", "words.txt", 1},
        {"info typo.ini", "trees.density", 1},
        {"info --set view.distance=300000", "262144", 1},
        {"info --set trees.min_scale=3", "trees.max_scale", 1},
        {"query island height 2e9 0", "within", 1},
        {"query forest trees -1e5 -1e5 1e5 1e5", "over 2000000 trees", 1},
        {"query forest sites -1e7 -1e7 1e7 1e7 --set world.size=0", "over 2000000 sites", 1},
        {"query island block 0 0 0", "world.ground", 1},
        {"query blocks block 0 2e6 0", "1048576", 1},
        {"query island ray 0 0 0 0 0 0", "direction", 1},
        {"shot -o x.png --size 20000x10", "16384", 1},
        {"shot -o x.png --at nan,0,0", "finite", 1},
        {"map island -o no/such/x.png", "no/such/x.png", 1},
        {"view island", "display", 1},
        {"export island --region 0,0,9,9 -o no/such/x.csv", "no/such/x.csv", 1},
        {"export island --region 0,0,0,9 -o x.csv", "empty", 1},
        {"export island --region 0,0,9,9 -o x.obj", "ends in .glb", 2},
        {"export island -o x.csv", "--region", 2},
        {"shot island", "-o", 2},
        {"shot -o x.png --at 1,2", "X,Y,Z", 2},
        {"info --fov 9", "--fov", 2},
        {"query island height 1", "X Z", 2},
        {"query blocks material 0 0", "only smooth ground", 1},
        {"map continent -o m.png --region 0,0,1000,1e7", "the limit under generator 2", 1},
        {"bench nothing", "nothing", 2},
        {"bench cull --draw", "the scene frame", 2},
        {"bench cull island", "the scene frame", 2},
        {"bench frame --case nothing", "nothing", 1},
        {"bench frame island --case underground", "blocks", 1},
        {"bench cull --dump x", "the scene mesh", 2},
        {"dance", "dance", 2}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        char line[256];
        (void)snprintf(line, sizeof line,
                       "unset DISPLAY WAYLAND_DISPLAY XDG_RUNTIME_DIR SDL_VIDEODRIVER; "
                       "farwood %s --json 2>&1 >out.txt",
                       cases[i].arguments);
        if (shell(line) != cases[i].status || strchr(output, '\n') != output + strlen(output) - 1)
            FAIL("%s: %s", cases[i].arguments, output);
        assert_contains(output, cases[i].cause);
        assert_int_equal(shell("test ! -s out.txt && test ! -e x.png"), 0);
    }
}

TEST(each_benchmark_agrees_with_its_baselines)
{
    run("farwood bench");
    assert_int_equal(cJSON_GetArraySize(at("scenes")), 21);
    run("farwood bench light --frames 1");
    assert_true(number("speedup.queue") > 0 && number("cases.sky_alone.speedup.queue") > 0);
    run("farwood bench liquids --frames 1");
    assert_true(number("speedup.plain_queue") > 0 && number("cases.sand.changes") > 0);
    run("farwood bench paths --frames 1");
    assert_true(number("speedup.plain_astar") > 0 && number("cases.blocks.length_ratio") < 1.1);
    run("farwood bench movers --frames 2");
    assert_true(number("cases.blocks.results.farwood.steps_per_s") > 0);
    assert_true(number("cases.blocks.props.hindered") > 0);
    run("farwood bench crowd --frames 1");
    assert_true(number("pushed") > 0);
    run("farwood bench bodies --frames 1");
    assert_true(number("cases.ten_thousand.pairs") > 1000);
    run("farwood bench mesh --frames 1 --dump volumes/new");
    assert_true(number("cases.caves_ao.results.farwood.quads") <
                number("cases.caves_ao.results.stb.quads"));
    assert_int_equal(
        shell("test $(wc -c <volumes/new/caves.u8) = $((16 * 66 * 66 * 66)) && rm -r volumes"), 0);
    run("farwood bench noise --frames 1");
    assert_true(number("cases.perlin3.speedup.stb") > 0 && cJSON_IsObject(at("machine")));
    run("farwood bench cull --frames 1");
    assert_near(number("cases.shuffled.visible"), 2e5, 3e4);
    run("farwood bench island --frames 4");
    assert_true(number("results.farwood.frames") == 4 && number("results.naive.draws") > 1400);
    assert_true(number("results.farwood.triangles") < number("results.chunked.triangles") / 2);
    run("farwood bench stream --frames 2 --set view.distance=6000");
    assert_true(number("cases.highlands.results.farwood.frames_with_holes") == 0);
    assert_true(number("cases.blocks.results.farwood.frames_with_holes") == 0);
    run("farwood bench reach --frames 1 --set view.distance=600");
    assert_true(number("cases.blocks.memory_ratio") > 1);
    run("farwood bench edits --frames 1");
    assert_true(number("cases.ten_million.edits") == 1e4 && number("cases.apart.speedup.rows") > 0);
    run("farwood bench chunks --frames 1");
    assert_true(number("results.farwood.quads") > 1e4);
}

TEST(the_frame_benchmark_draws_only_when_asked)
{
    run("farwood bench frame --frames 2 --size 160x90 --set view.distance=300");
    assert_true(cJSON_IsFalse(at("driver_draws")) && number("speedup.unculled") > 0);
    assert_int_equal(cJSON_GetArraySize(at("cases")), 8);
    assert_true(number("cases.figures.figures_p50") > 900 && number("cases.figures.p50_ratio") > 0);
    assert_true(number("cases.figures.without.figures_p50") == 0);
    assert_true(number("results.farwood.frames") == 2 && number("cases.edits.frames") == 2);
    assert_true(number("results.farwood.triangles_p50") < number("results.unculled.triangles_p50"));
    assert_true(number("cases.double_size.resident_mb") > number("results.farwood.resident_mb"));

    run("farwood bench frame island --frames 1 --size 64x36 --case edits --draw");
    assert_true(cJSON_IsTrue(at("driver_draws")) && number("results.farwood.drawn_p50_ms") > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_presets_are_pinned_for_every_kernel_and_thread_count),
        cmocka_unit_test(queries_agree_with_each_other),
        cmocka_unit_test(block_queries_agree_with_each_other),
        cmocka_unit_test(a_shot_has_the_same_bytes_however_it_is_made),
        cmocka_unit_test(an_export_reads_back_as_the_same_trees),
        cmocka_unit_test(exported_heights_read_back_as_the_same_ground),
        cmocka_unit_test(an_exported_scene_reads_back_with_its_triangles_where_the_region_is),
        cmocka_unit_test(exported_names_stay_text_and_a_failed_export_leaves_the_old_file),
        cmocka_unit_test(a_heightmap_is_a_world),
        cmocka_unit_test(a_mistake_gets_one_line_and_the_right_status),
        cmocka_unit_test(each_benchmark_agrees_with_its_baselines),
        cmocka_unit_test(the_frame_benchmark_draws_only_when_asked),
        cmocka_unit_test(a_listed_river_has_water_at_its_level),
        cmocka_unit_test(a_path_of_a_kilometre_is_found_with_default_settings),
        cmocka_unit_test(a_streamed_list_is_whole),
    };
    return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
