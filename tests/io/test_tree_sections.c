#include "fixture.h"

#include <stdio.h>
#include <sys/stat.h>

#define BARE "[world]\npreset = none\n"

static const fw_trees_desc *load_trees(const char *text, const char *const *overrides)
{
    write_text("w.ini", text);
    return &load_world("w.ini", overrides)->world.trees;
}

static void assert_refused(const char *text, fw_result result, const char *words)
{
    write_text("w.ini", text);
    assert_contains(refusal("w.ini", SET("world.preset=none"), result), words);
}

static void assert_species(const fw_trees_desc *trees, const char *expected)
{
    char names[512] = "";
    for (uint32_t i = 0; i < trees->species_count; i++) {
        const size_t used = strlen(names);
        (void)snprintf(names + used, sizeof names - used, "%s%s", i ? " " : "",
                       trees->species[i].name);
    }
    assert_string_equal(names, expected);
}

TEST(species_keep_their_order_and_overrides_win)
{
    const fw_trees_desc *trees =
        load_trees(BARE "[species.Fir]\nshape = PINE\nheight = 30\nlowest = 0\nrigid = yes\n"
                        "[species bush]\nspacing = 3\n[species.fir]\nclumping = 0.5\n",
                   SET("species.late.altitude=-1", "species.FIR.height=25"));
    assert_species(trees, "fir bush late");
    const fw_species_desc *fir = trees->species;
    assert_string_equal(fir->shape, "pine");
    assert_true(fir->height == 25 && fir->clumping == 0.5 && fir->rigid && fir->lowest.enabled);
    assert_true(trees->species[1].spacing == 3 && trees->species[2].altitude == -1);
    assert_null(load_trees(BARE, NULL)->species);
}

TEST(zero_unscatters_a_species_and_a_later_density_scatters_it)
{
    const char *text = BARE "[species.a]\ndensity = 0\nspacing = 4\n"
                            "[species.b]\nunscattered = yes\ndensity = 2\n";
    const fw_species_desc *species = load_trees(text, NULL)->species;
    assert_true(species[0].unscattered && species[1].unscattered);
    species = load_trees(text, SET("species.a.density=3", "species.a.spacing=0"))->species;
    assert_true(!species->unscattered && species->density == 3 && species->spacing == 0);
}

TEST(the_species_key_chooses_and_orders)
{
    const char *text = BARE "[species.a]\nmodel = lost.obj\n[species.b]\nheight = 3\n"
                            "[site.camp]\ncentre = a\nring = b\n[trees]\nspecies = Palm , b\n";
    const fw_trees_desc *trees = load_trees(text, NULL);
    assert_species(trees, "palm b");
    assert_true(trees->species[1].height == 3);
    assert_null(trees->sites->center);
    assert_string_equal(trees->sites->ring, "b");
    assert_string_equal(warnings(), "");
    assert_species(load_trees(text, SET("trees.species=none", "species.a.model=none")), "a b");
    assert_species(load_trees(text, SET("trees.species=pnie")), "pnie");
    assert_contains(warnings(), "did you mean pine?");
}

TEST(sites_take_props_and_can_be_removed)
{
    const char *text = BARE "[site.ruin]\nradius = 9\n[site Camp]\ncenter = Campfire\nring = tent\n"
                            "ring_count = 7\n";
    const fw_trees_desc *trees = load_trees(text, SET("site.ruin.chance=0"));
    assert_int_equal(trees->site_count, 1);
    assert_string_equal(trees->sites->name, "camp");
    assert_string_equal(trees->sites->center, "campfire");
    assert_int_equal(trees->sites->ring_count, 7);
    assert_species(trees, "pine oak birch campfire tent");
    assert_true(trees->species[4].unscattered && !trees->species[2].unscattered);
    assert_int_equal(load_trees(text, SET("site.ruin.chance=0", "site.ruin.chance=1"))->site_count,
                     2);
}

TEST(mistakes_give_the_file_the_line_and_the_key)
{
    const char *const cases[][2] = {
        {"[species.a]\nhieght = 2\n",
         "w.ini:2: species.a.hieght: unknown key; did you mean species.a.height?"},
        {"[species.a]\nshape = pien\n", "did you mean pine?"},
        {"[species.a]\nspacing = 0.1\n", "w.ini:2: species.a.spacing: 0.1 is out of range"},
        {"[species.?!]\n", "w.ini:1: [species.?!]: a species's name"},
        {"[species]\nheight = 2\n", "[species.NAME]"},
        {"[sites.a]\nradius = 2\n", "[site.NAME]"},
        {"[site.a]\ncentre = oak\ncenter = oak\n", "on lines 2 and 3"},
        {"[site.a]\nring = tnet\n",
         "w.ini:2: site.a.ring: \"tnet\": no such species; did you mean tent?"},
        {"[trees]\nspecies = oak, Oak\n", "w.ini:2: trees.species: \"Oak\": it is named twice"},
        {"[trees]\nmodle = a.obj\n", "trees.model?"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_refused(cases[i][0], FW_ERROR_FORMAT, cases[i][1]);
    assert_refused("[species.a]\nmodel = lost.glb\n", FW_ERROR_FILE,
                   "w.ini:2: species.a.model: lost.glb: cannot open");
    assert_refused("[trees]\nmodel = lost.vox\n", FW_ERROR_FILE, "w.ini:2: trees.model: lost.vox");
    assert_refused("[trees]\nmask = lost.png\n", FW_ERROR_FILE, "w.ini:2: trees.mask: lost.png");
}

static const char *many_sections(const char *kind, int count)
{
    static char text[4096];
    for (int i = 0, used = 0; i < count; i++)
        used += snprintf(text + used, sizeof text - (size_t)used, "[%s.n%d]\n", kind, i);
    return text;
}

TEST(counts_reach_their_limits)
{
    const char *const *bare = SET("world.preset=none");
    assert_int_equal(load_trees(many_sections("species", 64), bare)->species_count, 64);
    assert_refused(many_sections("species", 65), FW_ERROR_LIMIT,
                   "w.ini:65: [species.n64]: exceeds the limit of 64 species");
    assert_refused(many_sections("species", 200), FW_ERROR_LIMIT, "limit of 64 species");
    assert_int_equal(load_trees(many_sections("site", 8), bare)->site_count, 8);
    assert_refused(many_sections("site", 9), FW_ERROR_LIMIT, "w.ini:9: [site.n8]");
}

TEST(files_are_found_beside_the_world_file_and_loaded_once)
{
    static const char vox[] = "VOX \x96\0\0\0MAIN\0\0\0\0\x2c\0\0\0"
                              "SIZE\x0c\0\0\0\0\0\0\0\1\0\0\0\1\0\0\0\1\0\0\0"
                              "XYZI\x08\0\0\0\0\0\0\0\1\0\0\0\0\0\0\1";
    assert_int_equal(mkdir("pack", 0700), 0);
    write_bytes("pack/t.VOX", vox, sizeof vox - 1);
    write_text("pack/t.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    write_plain_png("pack/m.png", 3, 2, 0x008000ff);
    write_text("pack/w.ini", BARE "[trees]\nmodel = t.obj\nmask = m.png\n"
                                  "[species.a]\nmodel = t.VOX\n[species.b]\nmodel = t.obj\n");
    const fw_trees_desc *trees = &load_world("pack/w.ini", NULL)->world.trees;
    assert_int_equal(trees->model->index_counts[0], 3);
    assert_ptr_equal(trees->species[1].model, trees->model);
    assert_int_equal(trees->species[0].voxels->count, 1);
    assert_true(!trees->voxels && !trees->species[0].model && trees->mask.width == 3);

    trees =
        &load_world("pack/w.ini", SET("trees.model=pack/t.VOX", "trees.mask=none"))->world.trees;
    assert_ptr_equal(trees->species[0].voxels, trees->voxels);
    assert_true(!trees->model && trees->mask.width == 0);
    assert_survives_lack_of_memory("pack/w.ini");
}

TEST(a_heightmap_clears_the_heights_of_only_the_presets_species)
{
    write_words("m.r16", (const uint16_t[]){1, 2, 3, 4}, 4, false);
    const char *text = "[heightmap]\nfile = m.r16\n[species.own]\nhighest = 7\n";
    for (uint32_t preset = 0; fw_preset_name(preset); preset++) {
        char choice[64];
        (void)snprintf(choice, sizeof choice, "world.preset=%s", fw_preset_name(preset));
        const fw_trees_desc *trees = load_trees(text, SET(choice));
        for (const fw_species_desc *s = trees->species; s < trees->species + trees->species_count;
             s++) {
            assert_false(s->lowest.enabled);
            assert_int_equal(s->highest.enabled, strcmp(s->name, "own") == 0);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(species_keep_their_order_and_overrides_win),
        cmocka_unit_test(zero_unscatters_a_species_and_a_later_density_scatters_it),
        cmocka_unit_test(the_species_key_chooses_and_orders),
        cmocka_unit_test(sites_take_props_and_can_be_removed),
        cmocka_unit_test(mistakes_give_the_file_the_line_and_the_key),
        cmocka_unit_test(counts_reach_their_limits),
        cmocka_unit_test(files_are_found_beside_the_world_file_and_loaded_once),
        cmocka_unit_test(a_heightmap_clears_the_heights_of_only_the_presets_species),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
