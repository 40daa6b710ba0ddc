/* `new`, `edit`, `check` and `repair`, and saves in the other commands. */
#include "support/program.h"

static void assert_block(const char *place, const char *name)
{
    char line[128];
    (void)snprintf(line, sizeof line, "farwood query b.farwood block %s", place);
    run(line);
    assert_string_equal(at("block")->valuestring, name);
}

static void assert_refused(const char *line, const char *cause)
{
    char whole[512];
    (void)snprintf(whole, sizeof whole, "%s 2>&1 >out.txt", line);
    if (shell(whole) != 1 || strchr(output, '\n') != output + strlen(output) - 1)
        FAIL("%s: %s", line, output);
    assert_contains(output, cause);
}

TEST(the_data_of_blocks_is_set_copied_and_read)
{
    run("farwood new signs.farwood --from blocks");
    run("printf 'fill 0 900 0 3 900 0 planks\\ndata 0 900 0 \"Zo\\303\\253 lives here\"\\n"
        "data 1 900 0 hex:00Ff private\\ndata 2 900 0 a\\ndata 2 900 0\\n"
        "data 3 900 0 b\\nset 3 900 0 air' | farwood edit signs.farwood");
    run("farwood new signs2.farwood --from signs.farwood");
    run("farwood query signs2.farwood data 0.5 900 0");
    assert_string_equal(at("text")->valuestring, "Zo\303\253 lives here");
    run("farwood query signs2.farwood data 2 900 0");
    assert_true(number("size") == 0 && cJSON_IsNull(at("text")));
    run("farwood query signs2.farwood data_in 1e9 1000 9 -1e9 0 -9");
    assert_true(number("count") == 2 && number("blocks.1.place.0") == 1);
    assert_string_equal(at("blocks.1.hex")->valuestring, "00ff");
    assert_true(cJSON_IsTrue(at("blocks.1.private")) && cJSON_IsNull(at("blocks.1.text")));
    assert_refused("echo data 3 900 0 b | farwood edit signs.farwood", "is air");
    assert_refused("echo data 0 900 0 hex:abc | farwood edit signs.farwood",
                   "two hexadecimal digits");
    assert_refused("echo data 0 900 0 two words | farwood edit signs.farwood", "in quotes");
    assert_refused("echo 'data 0 900 0 \"open' | farwood edit signs.farwood", "closing quote");
    run("echo 'data 0 900 0 \"\"' | farwood edit signs.farwood");
    run("farwood query signs.farwood data 0 900 0");
    assert_true(number("size") == 0);
}

TEST(step_moves_what_its_input_disturbed_and_a_later_step_goes_on)
{
    run("printf '[world]\\nground = blocks\\n[block.tar]\\nsolid = no\\nliquid = yes\\n"
        "hardens_into = Brick\\n' >tar.ini; farwood new b.farwood --from tar.ini");
    run("printf 'fill -9 5000 -9 9 5000 9 stone\\nset 9 5009 9 sand' | farwood edit b.farwood");
    run("printf 'set 0 5009 0 sand\\nset -9 5001 0 tar\\nset -8 5001 0 water\\nstep 3' | "
        "farwood edit b.farwood");
    assert_true(number("moved_blocks") > 6);
    assert_block("0 5006 0", "sand");
    assert_block("-9 5001 0", "brick");
    run("echo step 20 | farwood edit b.farwood");
    assert_block("0 5001 0", "sand");
    assert_block("9 5009 9", "sand");
    assert_refused("echo step 1.5 | farwood edit b.farwood", "whole number");
    run("farwood check b.farwood");
    assert_int_equal(shell("rm b.farwood"), 0);
}

TEST(states_are_set_and_read_and_rays_hit_what_they_are_asked_to)
{
    run("farwood new states.farwood --from blocks");
    run("printf 'fill 0 900 0 2 900 0 Planks_Stairs[facing=east, half=top]\\nset 0 901 0 "
        "water[level=4]"
        "\\nset 0 902 0 torch' | farwood edit states.farwood");
    run("farwood query states.farwood block 1 900 0");
    assert_string_equal(at("block")->valuestring, "planks_stairs");
    assert_string_equal(at("state.facing")->valuestring, "east");
    assert_string_equal(at("state.waterlogged")->valuestring, "false");
    run("farwood query states.farwood ray 0.5 910 0.5 0 -1 0");
    assert_true(number("position.1") == 901);
    run("farwood query states.farwood ray 0.5 910 0.5 0 -1 0 --liquids");
    assert_true(number("position.1") == 901.5);
    run("farwood query states.farwood ray 0.5 910 0.5 0 -1 0 --liquids --plants");
    assert_string_equal(at("block")->valuestring, "torch");
    assert_refused("echo 'set 0 0 0 door[hinge=top]' | farwood edit states.farwood", "left, right");
}

TEST(edits_are_kept_by_each_commit_and_at_the_end_but_not_past_a_bad_line)
{
    run("farwood new b.farwood --from blocks");
    assert_int_equal(
        shell("printf '\\357\\273\\277SET -33 9000 -1 Brick\\r\\n\\r\\n# a note\\ncommit\\n"
              "\\tfill 3 9002 3  0 9000 0 glass \\nset 0 9000 0 air\\nundo' | "
              "farwood edit b.farwood"),
        0);
    assert_string_equal(output, "committed 1\ncommitted 2\n");
    assert_refused(
        "printf 'set 5 9000 5 sand\\ncommit\\nset 6 9000 6 sand\\nset 7 9000 7 gold\\n' | "
        "farwood edit b.farwood",
        "b.farwood: line 4 of the input: there is no block \"gold\"");
    assert_block("-33 9000 -1", "brick");
    assert_block("0 9000 0", "glass");
    assert_block("5 9000 5", "sand");
    assert_block("6 9000 6", "air");
    run("farwood check b.farwood");
    assert_true(cJSON_IsTrue(at("ok")) && number("format_version") == 2 && !at("problems")->child);

    const char *const lines[][2] = {{"set 1 2 stone", "X Y Z BLOCK"},
                                    {"set 1.5 2 3 stone", "whole"},
                                    {"set 1 2e6 3 stone", "1048576"},
                                    {"fill 0 0 0 2000 2000 2000 air", "2^30"},
                                    {"raise 0 0 5 1", "smooth"},
                                    {"fell 12", "no tree"},
                                    {"fell oak", "id"},
                                    {"plant baobab 0 0", "baobab"},
                                    {"stamp no such.vox 0 0 0", "no such.vox"},
                                    {"s\\0e\\0t\\0", "UTF-16"},
                                    {"dig 1 2 3", "\"dig\""}};
    for (size_t i = 0; i < COUNT(lines); i++) {
        char line[128];
        (void)snprintf(line, sizeof line, "printf '%s' | farwood edit b.farwood", lines[i][0]);
        assert_refused(line, lines[i][1]);
    }
    assert_refused("farwood new b.farwood", "never overwritten");
    assert_refused("farwood info b.farwood --set world.seed=2", "fixed");
    assert_refused("farwood edit blocks </dev/null", "farwood new");
    assert_refused("(ulimit -f 64; awk 'BEGIN { for (i = 0; i < 9000; i++) print \"set\", i * 40, "
                   "9000, 0, \"dirt\" }' |"
                   " farwood edit b.farwood)",
                   "b.farwood: cannot write: File too large");
    assert_block("0 9000 0", "glass");
}

TEST(a_save_needs_no_other_file_and_looks_the_same)
{
    assert_int_equal(
        shell("mkdir w; cd w; awk 'BEGIN { for (i = 0; i < 8450; i++) printf \"%c\", 65 + i % 23 "
              "}' >a.r16;"
              "printf 'x,z\\n3,4\\n' >t.csv;"
              "printf '[heightmap]\\nfile=a.r16\\ncell_size=9\\n[trees]\\nlist=t.csv\\n' >w.ini"),
        0);
    run("farwood new s.farwood --from w/w.ini --set view.distance=700");
    run("farwood shot w/w.ini -o a.png --size 160x90 --set view.distance=700");
    run("rm -r w; farwood shot s.farwood -o b.png --size 160x90");
    assert_int_equal(shell("cmp a.png b.png"), 0);

    run("printf 'flatten 3 4 30 12.5\\nlower 100 0 20 1\\nplant oak 5 4\\n' | farwood edit "
        "s.farwood");
    assert_true(number("edits") == 3 && number("commits") == 1);
    char line[128];
    (void)snprintf(line, sizeof line, "echo fell %s | farwood edit copy.farwood",
                   at("planted.0")->valuestring);
    run("farwood new copy.farwood --from s.farwood");
    run(line);
    run("farwood query s.farwood trees 2.9 3.9 5.1 4.1");
    assert_true(number("count") == 2 && number("trees.0.y") == 12.35 &&
                number("trees.1.y") == 12.35);
    run("farwood query copy.farwood trees 2.9 3.9 5.1 4.1");
    assert_true(number("count") == 1);

    assert_int_equal(
        shell("truncate -s 9000 s.farwood; farwood check s.farwood --json 2>notes.txt"), 1);
    assert_contains(output, "\"ok\":false");
    assert_refused("farwood query s.farwood height 3 4", "damaged");
}

static double height_in_save(const char *place)
{
    char line[100];
    (void)snprintf(line, sizeof line, "farwood query g.farwood height %s", place);
    run(line);
    return number("height");
}

static void assert_answer(const char *question, const char *key, const char *expected)
{
    char line[100];
    (void)snprintf(line, sizeof line, "farwood query g.farwood %s", question);
    run(line);
    assert_string_equal(at(key)->valuestring, expected);
}

TEST(lines_shape_and_paint_smooth_ground_with_any_number_of_points)
{
    run("farwood new g.farwood --from highlands --set terrain.amplitude=0.01 --set "
        "terrain.base=20");
    run("printf 'ramp 0 ~ 0 40 ~8 0 6\\nlower 0 90 20 5\\nlake 0 90 ~3\\nsmooth 40 0 3 0.1\\n"
        "road Sand 4 30%% 40 0 40 -30 90 -30\\npaint road 9 -50 0\\nerase 2 -50 0\\n' | farwood "
        "edit g.farwood");
    assert_true(number("edits") == 7);
    assert_near(height_in_save("20 1"), 24, 0.02);
    assert_answer("water 0 90", "kind", "lake");
    assert_answer("material 60 -30", "material", "sand");
    assert_answer("material -53.5 0", "material", "road");
    run("farwood query g.farwood material -50 0");
    assert_string_not_equal(at("material")->valuestring, "road");

    /* Each line has 20,000 points. The first is undone, as one step. */
    run("awk 'BEGIN { for (n = 0; n < 3; n++) { printf n == 2 ? \"road 5\" : \"paint snow 3\";"
        " for (i = 0; i < 20000; i++) printf \" %.3f %d\", i / 20, 200 + 20 * n; print n ? \"\" : "
        "\"\\nundo\" }"
        " print \"drain 0 90\" }' | farwood edit g.farwood");
    run("farwood query g.farwood material 2 200");
    assert_string_not_equal(at("material")->valuestring, "snow");
    assert_answer("material 999 220", "material", "snow");
    assert_answer("material 999 240", "material", "road");
    run("farwood query g.farwood water 0 90");
    assert_true(cJSON_IsNull(at("level")));

    assert_refused("echo paint road 3 1 2 3 | farwood edit g.farwood", "an X but no Z");
    assert_refused("echo paint road 3 1 | farwood edit g.farwood", "needs MATERIAL WIDTH X Z");
    assert_refused("echo road sand 3 5% 1 2 | farwood edit g.farwood", "two points");
    assert_refused("echo road 3 0% 1 2 3 4 | farwood edit g.farwood", "above 0%");
    assert_refused("echo road 3 1 2 3 4 5 6 7 8 9 x | farwood edit g.farwood",
                   "\"x\" is not a number");
    assert_refused("echo road 3 1% 40 0 0 0 | farwood edit g.farwood", "steeper grade");
}

TEST(a_camera_over_a_damaged_record_is_told_of_the_damage)
{
    run("farwood new d.farwood --from blocks --set view.distance=40");
    run("echo set 0 900 0 color:ff0000 | farwood edit d.farwood");
    assert_int_equal(shell("LC_ALL=C sed s/color:ff/color:00/g d.farwood >e.farwood"), 0);
    assert_refused("farwood shot e.farwood -o e.png --size 16x16 --at 0,~2,0", "is damaged");
}

TEST(a_copy_tells_of_damage_and_a_repair_lists_it)
{
    run("farwood new r.farwood --from blocks --set world.seed=5");
    run("printf 'set 70 900 0 color:ff0000\\nset 700 900 0 brick' | farwood edit r.farwood");
    assert_int_equal(shell("LC_ALL=C sed -i s/color:ff/color:00/g r.farwood"), 0);
    assert_int_equal(shell("farwood new r2.farwood --from r.farwood 2>&1"), 0);
    assert_contains(output, "r.farwood: is damaged");
    run("farwood repair r.farwood -o r3.farwood");
    assert_true(cJSON_GetArraySize(at("lost")) == 1 && number("lost.0.place.0") == 64 &&
                number("lost.0.size.1") == 32 && number("records") > 30);
    run("farwood check r3.farwood");

    assert_int_equal(shell("LC_ALL=C sed -i s/world/wOrld/g r.farwood"), 0);
    assert_refused("farwood repair r.farwood -o r4.farwood", "--from WORLD");
    assert_refused("farwood repair r.farwood -o r4.farwood --from blocks", "fingerprint");
    assert_refused("farwood repair r.farwood -o r3.farwood --from r3.farwood", "never overwritten");
    run("farwood repair r.farwood -o r4.farwood --from blocks --set world.seed=5");
    run("farwood query r4.farwood block 700 900 0");
    assert_string_equal(at("block")->valuestring, "brick");
}

TEST(edit_rescues_its_edits_from_a_save_that_is_overwritten)
{
    run("farwood new o.farwood --from blocks");
    assert_refused(
        "cp o.farwood backup; : >out.txt; (printf 'set 0 900 0 brick\\ncommit\\n'; "
        "until test -s out.txt; do sleep 0.02; done; cp backup o.farwood; "
        "echo set 1 900 0 glass) | farwood edit o.farwood",
        "it was overwritten while it was open; edits that were not in memory may be older");
    assert_int_equal(shell("cmp backup o.farwood && mv farwood/o-rescued-*.farwood b.farwood"), 0);
    assert_block("0 900 0", "brick");
    assert_block("1 900 0", "glass");

    /* Here it is an edit that meets the other file, since it must load a record. */
    run("echo set 5000 900 0 glass | farwood edit o.farwood");
    assert_refused(": >out.txt; (printf 'set 2 900 0 brick\\ncommit\\n'; "
                   "until test -s out.txt; do sleep 0.02; done; cp backup o.farwood; "
                   "echo set 5001 900 0 glass) | farwood edit o.farwood",
                   "is rescued in");
    assert_int_equal(shell("mv farwood/o-rescued-*.farwood b.farwood"), 0);
    assert_block("2 900 0", "brick");
}

TEST(the_viewer_is_the_one_writer_and_saves_on_a_signal)
{
    run("farwood new i.farwood --from island");
    for (int n = 0; n < 2; n++) {
        char line[512];
        (void)snprintf(
            line, sizeof line,
            "SDL_VIDEODRIVER=offscreen farwood view i.farwood --size 64x64 %s --json >v.json & "
            "until grep -q OFDLCK /proc/$!/fdinfo/* 2>/dev/null; do sleep 0.02; done; "
            "farwood edit i.farwood </dev/null 2>&1; kill -%s $! && wait $!",
            n ? "" : "--at 7,50,9", n ? "INT" : "TERM");
        assert_int_equal(shell(line), 0);
        assert_contains(output, "i.farwood: is locked: another writer");
        run("cat v.json #");
        assert_true(number("position.0") == 7 && number("position.2") == 9);
    }
    assert_int_equal(shell("ls i.farwood*"), 0);
    assert_string_equal(output, "i.farwood\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_data_of_blocks_is_set_copied_and_read),
        cmocka_unit_test(step_moves_what_its_input_disturbed_and_a_later_step_goes_on),
        cmocka_unit_test(edits_are_kept_by_each_commit_and_at_the_end_but_not_past_a_bad_line),
        cmocka_unit_test(a_save_needs_no_other_file_and_looks_the_same),
        cmocka_unit_test(lines_shape_and_paint_smooth_ground_with_any_number_of_points),
        cmocka_unit_test(a_camera_over_a_damaged_record_is_told_of_the_damage),
        cmocka_unit_test(a_copy_tells_of_damage_and_a_repair_lists_it),
        cmocka_unit_test(edit_rescues_its_edits_from_a_save_that_is_overwritten),
        cmocka_unit_test(the_viewer_is_the_one_writer_and_saves_on_a_signal),
        cmocka_unit_test(states_are_set_and_read_and_rays_hit_what_they_are_asked_to),
    };
    return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
