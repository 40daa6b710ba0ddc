/* The sections of materials, biomes, ores and structures. */
#include "fixture.h"

#include <stdio.h>
#include <sys/stat.h>

#define BARE "[world]\npreset = none\ngenerator = 2\n"

static const fw_land_desc *load_land(const char *text, const char *const *overrides)
{
    write_text("w.ini", text);
    return &load_world("w.ini", overrides)->world.land;
}

static void assert_refused(const char *text, fw_result result, const char *words)
{
    write_text("w.ini", text);
    assert_contains(refusal("w.ini", NULL, result), words);
}

/* Two voxels, `far_x` apart. */
static void write_vox(const char *path, uint8_t far_x)
{
    uint8_t bytes[] = "VOX \226\0\0\0MAIN\0\0\0\0\60\0\0\0"
                      "SIZE\14\0\0\0\0\0\0\0\0\1\0\0\1\0\0\0\1\0\0\0"
                      "XYZI\14\0\0\0\0\0\0\0\2\0\0\0\0\0\0\1\0\0\0\2";
    bytes[sizeof bytes - 5] = far_x;
    write_bytes(path, bytes, sizeof bytes - 1);
}

TEST(rows_keep_their_order_and_overrides_win)
{
    const fw_land_desc *land =
        load_land(BARE "[biome.Heath]\nrain = 700\nspecies = Birch 2, pine\nwoods = 0\n"
                       "[ore flint]\nsize = 5\n[biome.moor]\n[biome.heath]\nsoil = dirt\n",
                  SET("biome.HEATH.rain=900", "material.road.color=1,2,3"));
    assert_true(land->biome_count == 2 && land->ore_count == 1 && land->material_count == 1);
    assert_null(land->structures);
    const fw_biome_desc *heath = land->biomes;
    assert_string_equal(heath->name, "heath");
    assert_string_equal(heath->species, "birch 2, pine");
    assert_string_equal(heath->soil, "dirt");
    assert_true(heath->rain.height == 900 && heath->woods.enabled && heath->woods.height == 0);
    assert_true(!heath->temperature.enabled && !heath->surface && heath->color[3] == 0);
    assert_string_equal(land->biomes[1].name, "moor");
    assert_true(land->materials->color[2] == 3 && land->materials->texture_size == 0);
}

TEST(a_colour_after_a_comma_starts_no_comment)
{
    const char *text = BARE "[structure.hut]\nblocks = #64cc00 planks, #64CC01 lamp #decade, #1\n";
    assert_string_equal(load_land(text, NULL)->structures->blocks, "#64cc00 planks, #64cc01 lamp");
}

TEST(a_written_zero_differs_from_an_unset_number)
{
    const fw_material_desc *material = load_land(BARE "[material.a]\ncover = 0\n", NULL)->materials;
    assert_true(material->cover == FW_NONE && material->min_slope == 0);
    material = load_land(BARE "[material.a]\nbare = yes\nregular = false\n", NULL)->materials;
    assert_true(material->bare == FW_SWITCH_ON && material->regular == FW_SWITCH_OFF);
}

TEST(files_lie_beside_the_world_file_and_only_the_last_named_is_read)
{
    assert_int_equal(mkdir("deep", 0700), 0);
    write_plain_png("deep/moss.png", 3, 2, 0x204010ff);
    write_jpeg("moss.jpg", (uint8_t[12]){0}, 2, 2);
    write_vox("deep/hut.vox", 4);
    write_text("deep/w.ini", BARE "[material.moss]\ntexture = moss.png\n"
                                  "[structure.hut]\nmodel = hut.vox\n[biome.a]\nsoil = dirt\n");
    const fw_land_desc *land = &load_world("deep/w.ini", NULL)->world.land;
    assert_true(land->materials->texture.width == 3 && land->materials->texture.rgba[1] == 0x40);
    assert_true(land->structures->voxels->count == 2 && land->structures->voxels->size[0] == 5);
    assert_survives_lack_of_memory("deep/w.ini");

    assert_int_equal(remove("deep/moss.png"), 0);
    assert_contains(refusal("deep/w.ini", NULL, FW_ERROR_FILE),
                    "deep/w.ini:5: material.moss.texture: deep/moss.png");
    land = &load_world("deep/w.ini", SET("material.moss.texture=moss.jpg"))->world.land;
    assert_int_equal(land->materials->texture.width, 2);
    land = &load_world("deep/w.ini", SET("material.moss.texture=none"))->world.land;
    assert_null(land->materials->texture.rgba);
}

TEST(the_land_section_chooses_rows)
{
    const char *text = BARE "[ore.a]\n[ore.tin]\n[ore.c]\n[structure.hut]\nmodel = lost.vox\n"
                            "[land]\nores = C, a\nstructures = none\n";
    const fw_land_desc *land = load_land(text, NULL);
    assert_true(land->ore_count == 2 && land->structure_count == 0);
    assert_string_equal(land->ores[1].name, "c");
    assert_contains(refusal("w.ini", SET("land.ores=tim"), FW_ERROR_INVALID_ARGUMENT),
                    "there is no section [ore.tim] to keep; did you mean tin?");
    assert_int_equal(load_land(text, SET("land.ores=none", "world.generator=1"))->ore_count, 0);
}

TEST(mistakes_are_named_with_their_line)
{
    assert_refused(BARE "[biome.a]\nrian = 3\n", FW_ERROR_FORMAT,
                   "w.ini:5: biome.a.rian: unknown key; did you mean biome.a.rain?");
    assert_refused(BARE "[biomes.a]\nrain = 3\n", FW_ERROR_FORMAT, "a [biome.NAME] section");
    assert_refused(BARE "[ore.a]\nshare = 2\n", FW_ERROR_FORMAT, "ore.a.share: 2 is out of range");
    assert_refused(BARE "[ore.a]\nsize = 2\nsize = 3\n", FW_ERROR_FORMAT, "on lines 5 and 6");
    assert_refused(BARE "[ore.a/b]\n", FW_ERROR_FORMAT, "an ore's name must be");
    assert_refused("[world]\npreset = none\n[material.a]\n[biome.a]\n", FW_ERROR_FORMAT,
                   "w.ini:4: [biome.a]: generator 1 has no table of biomes");
    write_plain_png("wide.png", FW_MAX_IMAGE_SIDE, 1, 0xff);
    assert_refused(BARE "[material.a]\ntexture = wide.png\n", FW_ERROR_LIMIT,
                   "material.a.texture: wide.png: it is 16384 by 1; the limit is");
    assert_refused(BARE "[structure.a]\nmodel = wide.png\n", FW_ERROR_FORMAT,
                   "structure.a.model: wide.png");

    char text[2048] = BARE;
    for (int i = 0; i <= FW_MAX_ORES; i++)
        (void)snprintf(text + strlen(text), 20, "[ore.o%d]\n", i);
    assert_refused(text, FW_ERROR_LIMIT, "[ore.o32]: exceeds the limit of 32 ores");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_keep_their_order_and_overrides_win),
        cmocka_unit_test(a_colour_after_a_comma_starts_no_comment),
        cmocka_unit_test(a_written_zero_differs_from_an_unset_number),
        cmocka_unit_test(files_lie_beside_the_world_file_and_only_the_last_named_is_read),
        cmocka_unit_test(the_land_section_chooses_rows),
        cmocka_unit_test(mistakes_are_named_with_their_line),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
