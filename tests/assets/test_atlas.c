#include "support/hooks.h"
#include "support/test.h"

#include "assets/texture/atlas.h"

static const uint8_t red[4] = {255, 0, 0, 255}, green[4] = {0, 255, 0, 255};

static uint8_t *filled(uint32_t width, uint32_t height, const uint8_t color[4])
{
    uint8_t *rgba = malloc((size_t)width * height * 4);
    if (!rgba)
        FAIL("out of memory");
    for (size_t i = 0; i < (size_t)width * height; i++)
        memcpy(rgba + i * 4, color, 4);
    return rgba;
}

static fw_atlas *make_atlas(const fw_texture *textures, uint32_t count)
{
    fw_atlas *atlas;
    assert_ok(fw_atlas_create(&(fw_atlas_desc){textures, count, {0}}, &atlas, NULL));
    return atlas;
}

/* One frame at one level, found as a host would find it. */
typedef struct window {
    const uint8_t *corner;
    size_t side, size;
} window;

static window look_at(const fw_atlas *atlas, const char *name, double seconds, uint32_t level)
{
    const fw_tile *tile = fw_atlas_find(atlas, name);
    if (!tile)
        FAIL("no tile is named %s", name);
    float uv[4];
    fw_atlas_uv(atlas, tile, seconds, uv);
    const size_t side = atlas->side >> level;
    const size_t x = (size_t)(uv[0] * (float)side), y = (size_t)(uv[1] * (float)side);
    assert_true(uv[2] == uv[3] && uv[2] * (float)atlas->side == (float)atlas->cell_size);
    return (window){atlas->levels[level] + (y * side + x) * 4, side, atlas->cell_size >> level};
}

static const uint8_t *texel(window w, size_t i)
{
    return w.corner + (i / w.size * w.side + i % w.size) * 4;
}

static void assert_all(window w, const uint8_t *color, size_t channels)
{
    for (size_t i = 0; i < w.size * w.size; i++)
        assert_memory_equal(texel(w, i), color, channels);
}

static double coverage(window w)
{
    double passing = 0;
    for (size_t i = 0; i < w.size * w.size; i++)
        passing += texel(w, i)[3] >= 128;
    return passing / (double)(w.size * w.size);
}

TEST(a_green_tile_among_red_ones_has_no_red_at_any_level)
{
    uint8_t *reds = filled(7, 7 * 40, red), *greens = filled(50, 37, green);
    const fw_texture textures[] = {{"x3", {reds, 7, 7 * 40}, false},
                                   {"x2", {greens, 50, 37}, false},
                                   {"x1", {reds, 7, 7 * 40}, false}};
    fw_atlas *atlas = make_atlas(textures, 3);
    assert_int_equal(atlas->cell_size, 64);
    assert_int_equal(atlas->level_count, 7);
    assert_int_equal(atlas->side, 64 * 16);
    for (uint32_t level = 0; level < atlas->level_count; level++) {
        assert_all(look_at(atlas, "x2", 0, level), green, 4);
        assert_all(look_at(atlas, "x3", 0, level), red, 4);
    }
    fw_atlas_destroy(atlas);
    free(reds);
    free(greens);
}

/* Green where it is opaque and red elsewhere: at random, or in a pattern whose means all tie. */
static fw_atlas *leaves(uint32_t size, double share, bool regular, bool cut_out)
{
    uint64_t dice = size;
    uint8_t *rgba = filled(size, size, (const uint8_t[]){255, 0, 0, 0});
    for (size_t i = 0; i < (size_t)size * size; i++)
        if ((regular ? (double)((i % size * 3 + i / size) % 10) / 10 + 0.05
                     : random_between(&dice, 0, 1)) < share)
            memcpy(rgba + i * 4, green, 4);
    fw_atlas *atlas = make_atlas(&(fw_texture){"leaf", {rgba, size, size}, cut_out}, 1);
    free(rgba);
    return atlas;
}

TEST(cut_outs_keep_their_coverage_down_the_mips)
{
    const uint32_t sizes[] = {20, 64, 100, 600};
    for (size_t i = 0; i < 2 * COUNT(sizes); i++) {
        fw_atlas *atlas = leaves(sizes[i / 2], 0.3, i % 2, true);
        for (uint32_t level = 0; atlas->cell_size >> level >= 4; level++)
            assert_near(coverage(look_at(atlas, "leaf", 0, level)), 0.3, 0.05);
        fw_atlas_destroy(atlas);
    }

    fw_atlas *plain = leaves(64, 0.3, false, false), *dense = leaves(64, 0.6, false, true);
    assert_near(coverage(look_at(plain, "leaf", 0, 3)), 0, 0.02);
    assert_near(texel(look_at(plain, "leaf", 0, 6), 0)[3], 0.3 * 255, 6);
    assert_near(coverage(look_at(dense, "leaf", 0, 6)), 1, 0);
    fw_atlas_destroy(plain);
    fw_atlas_destroy(dense);
}

TEST(tied_texels_are_spread_over_the_cell)
{
    uint8_t *rgba = filled(32, 32, (const uint8_t[]){0, 0, 0, 0});
    for (size_t i = 0; i < 32 * 32; i++)
        rgba[i * 4 + 3] = i % 2 || i / 32 % 2 ? 0 : 255;
    fw_atlas *atlas = make_atlas(&(fw_texture){"net", {rgba, 32, 32}, true}, 1);
    window quarter = look_at(atlas, "net", 0, 1);
    quarter.size /= 2;
    assert_near(coverage(quarter), 0.25, 0);
    fw_atlas_destroy(atlas);
    free(rgba);
}

TEST(the_colour_of_transparent_pixels_shows_nowhere)
{
    fw_atlas *atlas = leaves(32, 0.03, false, true);
    for (uint32_t level = 0; level < atlas->level_count; level++)
        assert_all(look_at(atlas, "leaf", 0, level), green, 3);
    const fw_tile *tile = fw_atlas_find(atlas, "leaf");
    assert_memory_equal(tile->color, green, 3);
    assert_near(tile->color[3], 0.03 * 255, 3);
    fw_atlas_destroy(atlas);
}

TEST(small_images_stay_sharp_and_large_ones_are_averaged)
{
    const uint8_t small[] = {255, 0, 0, 255, 0, 255, 0, 255, 255, 0, 0, 255};
    uint8_t *large = filled(768, 300, red);
    for (size_t i = 0; i < 768 * 300; i += 3)
        memcpy(large + i * 4, green, 4);
    const fw_texture textures[] = {{"small", {small, 3, 1}, false},
                                   {"large", {large, 768, 300}, false}};
    fw_atlas *atlas = make_atlas(textures, 2);
    assert_int_equal(atlas->cell_size, 256);
    assert_all(look_at(atlas, "large", 0, 0), (const uint8_t[]){170, 85, 0, 255}, 4);
    const window w = look_at(atlas, "small", 0, 0);
    for (size_t i = 0; i < 256 * 256; i++)
        assert_memory_equal(texel(w, i), i % 256 >= 85 && i % 256 < 171 ? green : red, 4);
    fw_atlas_destroy(atlas);
    free(large);
}

TEST(strips_play_downwards_and_loop)
{
    const uint8_t rgba[] = {10, 0,   0, 255, 20, 0,   0, 255, 30, 0,   0, 255, 0, 0,
                            0,  255, 0, 0,   0,  255, 0, 0,   0,  255, 0, 0,   0, 255,
                            0,  0,   0, 255, 0,  0,   0, 255, 0,  0,   0, 255};
    const fw_texture textures[] = {{"strip", {rgba, 1, 3}, false}, {"tall", {rgba, 2, 5}, false}};
    fw_atlas *atlas = make_atlas(textures, 2);
    assert_int_equal(fw_atlas_find(atlas, "strip")->frame_count, 3);
    assert_int_equal(fw_atlas_find(atlas, "strip")->color[0], 20);
    assert_int_equal(fw_atlas_find(atlas, "tall")->frame_count, 1);
    for (int tick = -6; tick < 9; tick++)
        assert_all(look_at(atlas, "strip", (tick + 0.5) / FW_ANIMATION_RATE, 2),
                   rgba + (tick + 6) % 3 * 4, 4);
    assert_all(look_at(atlas, "strip", NAN, 0), rgba, 4);
    assert_all(look_at(atlas, "strip", 1e300, 0), rgba, 4);
    fw_atlas_destroy(atlas);
}

TEST(built_in_blocks_have_textures_that_suit_their_look)
{
    fw_atlas *atlas;
    assert_ok(fw_atlas_create(NULL, &atlas, NULL));
    assert_int_equal(atlas->cell_size, 16);
    for (uint32_t id = FW_AIR + 1; fw_builtin_block(id); id++)
        for (size_t face = 0; face < 6; face++) {
            const fw_block_desc *block = fw_builtin_block(id);
            const window w = look_at(atlas, block->textures[face], 0, 0);
            if (block->look == FW_LOOK_OPAQUE && block->shape != FW_BLOCK_TORCH)
                assert_near(coverage(w), 1, 0);
            if (block->look == FW_LOOK_CUT_OUT && block->shape == FW_BLOCK_CUBE)
                assert_near(coverage(w), 0.85, 0.03);
            if (block->look == FW_LOOK_CROSS)
                assert_near(coverage(w), 0.25, 0.15);
        }
    assert_int_equal(fw_atlas_find(atlas, "water")->frame_count, 8);
    assert_all(look_at(atlas, "white", 0, 0), (const uint8_t[]){255, 255, 255, 255}, 4);
    assert_null(fw_atlas_find(atlas, "tar"));
    fw_atlas_destroy(atlas);
}

TEST(a_texture_replaces_its_built_in_namesake_and_one_without_pixels_is_a_checker)
{
    const fw_texture textures[] = {{"stone", {green, 1, 1}, false}, {.name = "lost"}};
    fw_atlas *atlas = make_atlas(textures, 2), *plain = make_atlas(NULL, 0);
    assert_int_equal(atlas->tile_count, plain->tile_count + 1);
    assert_all(look_at(atlas, "stone", 0, 0), green, 4);
    const window w = look_at(atlas, "lost", 0, 0);
    assert_memory_equal(texel(w, 0), ((const uint8_t[]){255, 0, 255, 255}), 4);
    assert_memory_equal(texel(w, 15), ((const uint8_t[]){0, 0, 0, 255}), 4);
    fw_atlas_destroy(atlas);
    fw_atlas_destroy(plain);
}

static void assert_refused(fw_texture second, fw_result expected, const char *words)
{
    const fw_texture textures[] = {{"first", {red, 1, 1}, false}, second};
    fw_atlas *atlas;
    fw_error error;
    assert_int_equal(fw_atlas_create(&(fw_atlas_desc){textures, 2, {0}}, &atlas, &error), expected);
    assert_null(atlas);
    assert_contains(error.message, words);
}

TEST(bad_textures_are_refused_by_name)
{
    assert_refused((fw_texture){.name = "first"}, FW_ERROR_INVALID_ARGUMENT, "named \"first\"");
    assert_refused((fw_texture){0}, FW_ERROR_INVALID_ARGUMENT, "texture 1 has no name");
    assert_refused((fw_texture){"flat", {red, 0, 4}, false}, FW_ERROR_INVALID_ARGUMENT, "flat");
    assert_refused((fw_texture){"wide", {red, 16385, 1}, false}, FW_ERROR_LIMIT, "wide");
    assert_refused((fw_texture){"long", {red, 1, FW_MAX_ATLAS_CELLS - 8}, false}, FW_ERROR_LIMIT,
                   "long");
}

static void *note_size(void *user, size_t size)
{
    *(size_t *)user = size;
    return size < 1000000 ? malloc(size) : NULL;
}

static void release(void *user, void *block)
{
    (void)user;
    free(block);
}

TEST(cells_shrink_to_keep_the_sheet_within_8192)
{
    const fw_texture textures[] = {{"many", {red, 1, 1500}, false}, {"big", {red, 256, 1}, false}};
    size_t asked = 0;
    const fw_atlas_desc desc = {textures, 2, {note_size, release, &asked}};
    fw_atlas *atlas;
    assert_int_equal(fw_atlas_create(&desc, &atlas, NULL), FW_ERROR_OUT_OF_MEMORY);
    assert_near((double)asked, 8192.0 * 8192 * 4 * 4 / 3, 1e5);
}

TEST(a_copy_outlives_its_original_and_a_faulty_atlas_is_refused)
{
    fw_atlas *atlas = make_atlas(&(fw_texture){"own", {green, 1, 1}, false}, 1), *copy;
    const fw_tile unsorted[] = {{"b", 0, 1, {0}}, {"a", 1, 1, {0}}};
    fw_atlas faulty[] = {*atlas, *atlas, *atlas, *atlas, *atlas, *atlas};
    faulty[0].side = 100;
    faulty[1].level_count--;
    faulty[2].levels[1] = NULL;
    faulty[3].cell_count--;
    faulty[4].cell_count = 65;
    faulty[5].tiles = unsorted;
    faulty[5].tile_count = 2;
    const fw_allocator allocator = {0};
    for (size_t i = 0; i < COUNT(faulty); i++)
        assert_int_equal(fwi_atlas_copy(&faulty[i], &allocator, &copy, NULL),
                         FW_ERROR_INVALID_ARGUMENT);

    assert_ok(fwi_atlas_copy(atlas, &allocator, &copy, NULL));
    fw_atlas_destroy(atlas);
    for (uint32_t level = 0; level < copy->level_count; level++)
        assert_all(look_at(copy, "own", 0, level), green, 4);
    fw_atlas_destroy(copy);
}

TEST(any_allocation_may_fail)
{
    for (long call = 1;; call++) {
        heap h = {.failing_call = call};
        const fw_atlas_desc desc = {.allocator = heap_allocator(&h)};
        fw_atlas *atlas, *copy = NULL;
        fw_result result = fw_atlas_create(&desc, &atlas, NULL);
        if (result == FW_OK)
            result = fwi_atlas_copy(atlas, &desc.allocator, &copy, NULL);
        fw_atlas_destroy(atlas);
        fw_atlas_destroy(copy);
        assert_int_equal(h.blocks, 0);
        assert_int_equal(result, h.calls < call ? FW_OK : FW_ERROR_OUT_OF_MEMORY);
        if (result == FW_OK) {
            assert_true(call > 2);
            break;
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_green_tile_among_red_ones_has_no_red_at_any_level),
        cmocka_unit_test(cut_outs_keep_their_coverage_down_the_mips),
        cmocka_unit_test(tied_texels_are_spread_over_the_cell),
        cmocka_unit_test(the_colour_of_transparent_pixels_shows_nowhere),
        cmocka_unit_test(small_images_stay_sharp_and_large_ones_are_averaged),
        cmocka_unit_test(strips_play_downwards_and_loop),
        cmocka_unit_test(built_in_blocks_have_textures_that_suit_their_look),
        cmocka_unit_test(
            a_texture_replaces_its_built_in_namesake_and_one_without_pixels_is_a_checker),
        cmocka_unit_test(bad_textures_are_refused_by_name),
        cmocka_unit_test(cells_shrink_to_keep_the_sheet_within_8192),
        cmocka_unit_test(a_copy_outlives_its_original_and_a_faulty_atlas_is_refused),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
