#include "fixture.h"

#include <stdio.h>
#include <sys/stat.h>

#define BLOCK_WORLD "[world]\nground = blocks\n"
#define RGBA(...) ((const uint8_t[]){__VA_ARGS__})

static const fw_blocks_desc *load_blocks(const char *text, const char *const *overrides)
{
    write_text("w.ini", text);
    return &load_world("w.ini", overrides)->world.blocks;
}

static void assert_refused(const char *text, const char *words)
{
    write_text("w.ini", text);
    assert_contains(refusal("w.ini", NULL, FW_ERROR_FORMAT), words);
}

TEST(the_most_specific_key_gives_a_face_its_texture)
{
    const fw_blocks_desc *blocks = load_blocks(BLOCK_WORLD "[block.Crate]\nnorth = Brick\n"
                                                           "side = planks\ntexture = dirt\n"
                                                           "top = snow\n",
                                               NULL);
    const char *const expected[] = {"planks", "planks", "dirt", "snow", "brick", "planks"};
    assert_int_equal(blocks->type_count, 1);
    assert_string_equal(blocks->types->name, "crate");
    for (size_t face = 0; face < 6; face++)
        assert_string_equal(blocks->types->textures[face], expected[face]);
    assert_null(blocks->atlas);
}

TEST(only_a_new_block_can_be_made_a_liquid)
{
    const fw_blocks_desc *blocks = load_blocks(
        BLOCK_WORLD "[block.lava]\nliquid = yes\nsolid = no\n[block.fog]\nsolid = no\n", NULL);
    assert_true(blocks->types[0].liquid && blocks->types[0].passable);
    assert_false(blocks->types[1].liquid);
    assert_refused("[block.sand]\nliquid = yes\n", "its liquid cannot be set");
    assert_refused("[block.lava]\nliquid = thick\n", "thick");
}

static const fw_block_type *row_in(const fw_world *world, const char *name)
{
    uint16_t id;
    assert_true(fw_world_find_block(world, name, &id));
    return &fw_world_registry(world)->types[id];
}

TEST(shapes_light_and_tints_reach_the_registry)
{
    write_text("roof.obj", "v 0 0 0\nv 4 0 0\nv 0 2 4\nf 1 3 2\n");
    static const uint8_t vox[] = {'V', 'O', 'X', ' ', 150, 0,   0,   0,   'M', 'A', 'I', 'N', 0, 0,
                                  0,   0,   48,  0,   0,   0,   'S', 'I', 'Z', 'E', 12,  0,   0, 0,
                                  0,   0,   0,   0,   1,   0,   0,   0,   1,   0,   0,   0,   2, 0,
                                  0,   0,   'X', 'Y', 'Z', 'I', 12,  0,   0,   0,   0,   0,   0, 0,
                                  2,   0,   0,   0,   0,   0,   0,   9,   0,   0,   1,   9};
    write_bytes("candle.vox", vox, sizeof vox);
    write_text("w.ini", BLOCK_WORLD "[block.sconce]\nshape = torch\nlight = 9\n"
                                    "[block.rungs]\nshape = Ladder\nabsorption = 3\n"
                                    "[block.tar]\nliquid = yes\nflow_reach = 2\nlight = 1, 2,3\n"
                                    "[block.table]\nshape = 0,14/16,0,1,1,1 | .25,0,.25,.75,1,.75\n"
                                    "[block.roof]\nboxes = 0,0,0,1,0.5,1\nshape = roof.obj\n"
                                    "[block.candle]\nshape = candle.vox\nfalls = yes\n"
                                    "[block.lava]\ncolor = #ffffff\nrestyles = yes\n"
                                    "[block.grass]\ntop = white\ntint = #102030\n");
    fw_world *world;
    assert_ok(fw_world_create(&load_world("w.ini", NULL)->world, &world, NULL));
    const fw_block_type *sconce = row_in(world, "sconce[facing=east]"),
                        *rungs = row_in(world, "rungs");
    assert_true(!sconce->solid && sconce->light[0] == 9 && sconce->light[2] == 9);
    assert_true(rungs->climbable && rungs->look == FW_LOOK_CUT_OUT && rungs->absorption == 3);
    assert_true(row_in(world, "tar[level=4]")->flow_reach == 2 &&
                row_in(world, "tar")->light[2] == 3);
    assert_true(row_in(world, "table")->covers == 1 << FW_FACE_TOP);
    const fw_block_geometry *roof = row_in(world, "roof")->variants,
                            *candle = row_in(world, "candle")->variants;
    assert_true(roof->face_count >= 1 && roof->boxes->high[1] == 0.5f);
    assert_true(candle->face_count == 6 && candle->boxes->high[1] == 0.125f &&
                candle->boxes->low[0] == 7.5f / 16);
    assert_true(row_in(world, "lava")->liquid && row_in(world, "lava")->colors[0][2] == 255);
    assert_memory_equal(row_in(world, "grass")->colors[FW_FACE_TOP], RGBA(16, 32, 48, 255), 4);
    fw_world_destroy(world);
    assert_survives_lack_of_memory("w.ini");
}

TEST(bad_shapes_and_light_are_refused_with_their_line)
{
    assert_refused("[block.a]\nlight = 16\n", "w.ini:2");
    assert_refused("[block.a]\nlight = 1,2\n", "R,G,B, or one number");
    assert_refused("[block.a]\nshape = wedge\n", "\"wedge\" is not a shape: write cube, slab");
    assert_refused("[block.a]\nshape = 0,0,0,16,8,16\n", "sixteenths are written as 3/16");
    assert_refused("[block.a]\nshape = 0,0,0,1,1\n", "5 numbers");
    assert_refused("[block.a]\nshape = 0,1,0,1,0,1\n", "box 1 has no size in y");
    assert_refused("[block.a]\nboxes = 0,0,0,1,1,1\n", "for a shape that is a model");
    assert_refused("[block.a]\nrestyles = yes\n", "no built-in block");
    assert_refused("[block.door]\nshape = slab\nrestyles = yes\n", "its shape cannot be set");
    char text[1024] = "[block.a]\nshape =";
    for (int n = 0; n <= FW_MAX_SHAPE_BOXES; n++)
        (void)snprintf(text + strlen(text), sizeof text - strlen(text), " 0,0,0,1,1,1");
    assert_refused(text, "the limit is 32");
    write_text("w.ini", "[block.a]\nshape = lost.glb\n");
    assert_contains(refusal("w.ini", NULL, FW_ERROR_FILE), "lost.glb");
}

TEST(colours_take_every_form)
{
    const fw_blocks_desc *blocks =
        load_blocks("[block.a]\ncolor = #ff8800 # orange\n[block b]\ncolor = 0A0b0c0d\n"
                    "[BLOCK.c]\ncolor = 1, 2 ,3\nlook = translucent\n"
                    "[block.d]\nlook = translucent\ncolor = \"1,2,3,255\"\n[block.e]\n"
                    "[block.glass]\ncolor=#010203\n",
                    NULL);
    const uint8_t expected[][4] = {{255, 136, 0, 255}, {10, 11, 12, 13}, {1, 2, 3, 128},
                                   {1, 2, 3, 255},     {0, 0, 0, 0},     {1, 2, 3, 128}};
    assert_int_equal(blocks->type_count, COUNT(expected));
    for (size_t i = 0; i < COUNT(expected); i++)
        assert_memory_equal(blocks->types[i].color, expected[i], 4);

    const char *const bad[] = {"red",     "#red",        "#ff880",   "1,2",
                               "1,2,256", "0.5,0.5,0.5", "1,2,3,4,5"};
    for (size_t i = 0; i < COUNT(bad); i++) {
        char text[64];
        (void)snprintf(text, sizeof text, "[block.a]\ncolor = %s\n", bad[i]);
        assert_refused(text, "is not a colour");
    }
}

TEST(own_blocks_keep_their_order_and_overrides_win)
{
    const fw_blocks_desc *blocks =
        load_blocks("[block.stone]\ncolor = 1,1,1\nlook = opaque\n[block.fern]\nlook = cross\n"
                    "[block.mod:ore]\ncolor = 1,2,3,4\n[block.post]\nsolid = yes\nlook = cross\n"
                    "[block.fern]\ntexture = shrub\nworld.seed = 5\nblock.mist.solid = no\n",
                    SET("block.MOD:ore.color=#050607", "block.late.look=cut_out"));
    const char *const names[] = {"fern", "mod:ore", "post", "mist", "late", "stone"};
    assert_int_equal(blocks->type_count, COUNT(names));
    for (size_t i = 0; i < COUNT(names); i++) {
        assert_string_equal(blocks->types[i].name, names[i]);
        assert_int_equal(blocks->types[i].passable, i == 0 || i == 3);
    }
    assert_string_equal(blocks->types[0].textures[0], "shrub");
    assert_memory_equal(blocks->types[1].color, RGBA(5, 6, 7, 255), 4);
    assert_int_equal(blocks->types[4].look, FW_LOOK_CUT_OUT);
}

TEST(mistakes_give_the_file_the_line_and_the_key)
{
    assert_refused("[block.a]\ncolour = 1,2,3\n",
                   "w.ini:2: block.a.colour: unknown key; did you mean block.a.color?");
    assert_refused("[block.a]\ntop = snow\n[block.A]\ntop = dirt\n", "on lines 2 and 4");
    assert_refused("[block.a]\nlook = shiny\n", "w.ini:2: block.a.look: \"shiny\" is not one of");
    assert_refused("[block.a]\ntop = # none\n", "the value is missing");
    assert_refused("[block.a]\ncolor = 1,2,3,0\n", "look = invisible");
    assert_refused("\n[block.red brick]\n", "w.ini:2: [block.red brick]: a block's name");
    assert_refused("[blocks.a]\ncolor = 1,2,3\n", "[block.NAME]");
    assert_refused("[block]\ncaves = 1\n", "blocks.caves");
    assert_refused("[block.stone]\nlook = cross\n", "its look stays opaque");
    assert_refused("[block.water]\nsolid = true\n", "never solid");
    assert_contains(refusal("island", SET("block.a.solid=maybe"), FW_ERROR_INVALID_ARGUMENT),
                    "override \"block.a.solid=maybe\"");
}

TEST(names_and_counts_reach_their_limits)
{
    FILE *file = fopen("many.ini", "w");
    if (!file)
        FAIL("cannot write many.ini");
    for (int i = 0; i < FW_MAX_OWN_BLOCKS; i++)
        (void)fprintf(file, "[block.%063d]\ncolor = %06x\n", i, (unsigned)i);
    assert_int_equal(fclose(file), 0);
    const fw_blocks_desc *blocks = &load_world("many.ini", NULL)->world.blocks;
    assert_int_equal(blocks->type_count, FW_MAX_OWN_BLOCKS);
    assert_int_equal(strlen(blocks->types[0x1234].name), FW_MAX_BLOCK_NAME);
    assert_memory_equal(blocks->types[0x1234].color, RGBA(0, 0x12, 0x34, 255), 4);
    assert_contains(refusal("many.ini", SET("block.more.solid=no"), FW_ERROR_LIMIT), "60000");

    char text[128];
    (void)snprintf(text, sizeof text, "[block.%064d]\n", 0);
    assert_refused(text, "1 to 63");
}

static const fw_tile *top_tile(const fw_blocks_desc *blocks, uint32_t type)
{
    const fw_tile *tile = fw_atlas_find(blocks->atlas, blocks->types[type].textures[FW_FACE_TOP]);
    if (!tile)
        FAIL("%s has no tile", blocks->types[type].name);
    return tile;
}

static uint8_t last_alpha(const fw_atlas *atlas, const fw_tile *tile)
{
    return atlas->levels[atlas->level_count - 1][tile->first_cell * 4 + 3];
}

TEST(images_are_found_beside_the_file_and_cut_out_if_their_block_is)
{
    assert_int_equal(mkdir("pack", 0700), 0);
    write_plain_png("pack/a.png", 20, 60, 0x102030c0);
    write_plain_png("pack/b.png", 8, 8, 0x405060c0);
    write_plain_png("a.png", 8, 8, 0x708090ff);
    write_text("pack/w.ini", BLOCK_WORLD "[block.x]\ntop = a.png\n[block.y]\ntop = b.png\n"
                                         "[block.oak_leaves]\ntexture = b.png\n");
    const fw_world_file *file = load_world("pack/w.ini", SET("block.z.top=a.png"));
    const fw_blocks_desc *blocks = &file->world.blocks;
    assert_string_equal(warnings(), "");
    assert_non_null(file->world.logger.warn);
    assert_int_equal(blocks->atlas->cell_size, 32);
    assert_int_equal(top_tile(blocks, 0)->frame_count, 3);
    assert_memory_equal(top_tile(blocks, 0)->color, RGBA(0x10, 0x20, 0x30, 0xc0), 4);
    assert_memory_equal(top_tile(blocks, 2)->color, RGBA(0x70, 0x80, 0x90, 0xff), 4);
    assert_int_equal(last_alpha(blocks->atlas, top_tile(blocks, 0)), 0xc0);
    assert_int_equal(last_alpha(blocks->atlas, top_tile(blocks, 1)), 0xff);

    assert_null(load_world("pack/w.ini", SET("world.ground=smooth"))->world.blocks.atlas);
    assert_survives_lack_of_memory("pack/w.ini");
}

TEST(a_missing_image_gives_one_warning_and_a_checker)
{
    const fw_blocks_desc *blocks = load_blocks(
        BLOCK_WORLD "[block.x]\ntexture = lost.png\n[block.y]\nside = lost.png\n", NULL);
    assert_contains(warnings(), "lost.png: cannot open: No such file");
    assert_string_equal(strchr(warnings(), '\n'), "\n");
    assert_memory_equal(top_tile(blocks, 0)->color, fw_atlas_find(blocks->atlas, "missing")->color,
                        4);
}

TEST(too_many_frames_are_refused_by_name)
{
    write_plain_png("long.png", 1, 3000, 0xffffffff);
    write_text("w.ini", BLOCK_WORLD "[block.x]\ntexture = long.png\n");
    assert_contains(refusal("w.ini", NULL, FW_ERROR_LIMIT), "long.png");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_most_specific_key_gives_a_face_its_texture),
        cmocka_unit_test(only_a_new_block_can_be_made_a_liquid),
        cmocka_unit_test(colours_take_every_form),
        cmocka_unit_test(own_blocks_keep_their_order_and_overrides_win),
        cmocka_unit_test(mistakes_give_the_file_the_line_and_the_key),
        cmocka_unit_test(names_and_counts_reach_their_limits),
        cmocka_unit_test(images_are_found_beside_the_file_and_cut_out_if_their_block_is),
        cmocka_unit_test(a_missing_image_gives_one_warning_and_a_checker),
        cmocka_unit_test(too_many_frames_are_refused_by_name),
        cmocka_unit_test(shapes_light_and_tints_reach_the_registry),
        cmocka_unit_test(bad_shapes_and_light_are_refused_with_their_line),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
