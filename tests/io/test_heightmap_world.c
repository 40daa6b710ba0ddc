#include "fixture.h"

enum { SIDE = 20 };

/* A ramp through every level, of which the first `low_count` samples are at the lowest. */
static void write_ramp(size_t low_count)
{
    uint16_t words[SIDE * SIDE];
    for (size_t i = 0; i < COUNT(words); i++)
        words[i] = i < low_count ? 0 : (uint16_t)(i * UINT16_MAX / (COUNT(words) - 1));
    write_words("m.r16", words, COUNT(words), false);
}

TEST(only_real_heights_with_much_ground_at_zero_have_a_sea)
{
    write_ramp(40);
    assert_true(load_world("m.r16", SET("heightmap.height_range=0,99"))->world.sea_level.enabled);
    assert_false(load_world("m.r16", NULL)->world.sea_level.enabled);
    write_ramp(2);
    assert_false(load_world("m.r16", SET("heightmap.height_range=0,99"))->world.sea_level.enabled);
}

TEST(hills_are_wooded_to_the_top)
{
    write_ramp(0);
    const fw_world_desc *world =
        &load_world("m.r16", SET("heightmap.height_range=3000,3500"))->world;
    assert_int_equal(world->heightmap.width, SIDE);
    assert_true(world->trees.density > 0 && world->trees.patch_size < 10 * SIDE);
    assert_false(world->trees.lowest.enabled || world->trees.highest.enabled);
    assert_false(world->terrain.rock_line.enabled || world->terrain.snow_line.enabled);
}

TEST(high_mountains_have_woods_then_rock_then_snow)
{
    write_ramp(0);
    const fw_world_desc *world =
        &load_world("m.r16", SET("heightmap.height_range=450,4800"))->world;
    const fw_level lines[] = {{true, 450},
                              world->trees.highest,
                              world->terrain.rock_line,
                              world->terrain.snow_line,
                              {true, 4800}};
    for (size_t i = 1; i < COUNT(lines); i++)
        assert_true(lines[i].enabled && lines[i].height > lines[i - 1].height);
}

TEST(keys_beat_what_the_heightmap_suggests)
{
    write_ramp(0);
    write_text("w.ini", "[trees]\nhighest = 7\n[heightmap]\nfile = m.r16\n");
    const fw_world_desc *world = &load_world("w.ini", SET("world.sea_level=3"))->world;
    assert_true(world->trees.highest.height == 7 && world->sea_level.height == 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_real_heights_with_much_ground_at_zero_have_a_sea),
        cmocka_unit_test(hills_are_wooded_to_the_top),
        cmocka_unit_test(high_mountains_have_woods_then_rock_then_snow),
        cmocka_unit_test(keys_beat_what_the_heightmap_suggests),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
