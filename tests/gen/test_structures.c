/* Generator 2's structures. */
#include "support/hooks.h"
#include "support/realm.h"
#include "support/shore.h"
#include "support/test.h"
#include "world/blocks/blocks.h"

enum { WIDTH = 9, HEIGHT = 12, LENGTH = 6, WALL = 1, MARK, STAIRS, LAMP };

#define SHRINE_BIOMES "forest, taiga, grassland, desert, scrub"

/* A hollow box without a floor. One voxel marks its north-west corner, and one lies on its roof. */
static fw_voxels make_hut(void)
{
    static fw_voxel voxels[WIDTH * HEIGHT * LENGTH];
    fw_voxels hut = {
        voxels, 0, {WIDTH, HEIGHT, LENGTH}, .palette = {[WALL] = {1, 2, 3, 255}, {255, 0, 0, 255}}};
    EACH_BLOCK(box_from(0, 0, 0, WIDTH - 1, HEIGHT - 1, LENGTH - 1))
    {
        const bool is_roof = y == HEIGHT - 1;
        const uint8_t color = !is_roof || z > 0 || x > 2 ? WALL : (uint8_t)(MARK + x);
        if (is_roof || x % (WIDTH - 1) == 0 || z % (LENGTH - 1) == 0)
            voxels[hut.count++] = (fw_voxel){(int16_t)x, (int16_t)y, (int16_t)z, color};
    }
    return hut;
}

static fw_voxels hut;
static fw_world *world;

static int set_up(void **state)
{
    (void)state;
    hut = make_hut();
    const fw_structure_desc rows[] = {
        {"hut", &hut, .spacing = 150, .chance = 1, .max_slope = 25,
         .blocks = "ff0000 brick, 3 planks_stairs[facing=north,half=top], 4 lamp"},
        {"crypt", &hut, .spacing = 400, .place = FW_STRUCTURE_UNDERGROUND, .depth = 40,
         .blocks = "4 lamp"},
        {"wreck", &hut, .spacing = 3000, .place = FW_STRUCTURE_ON_SEA_BED,
         .blocks = "3 planks_stairs"},
        {"shrine", &hut, .spacing = 700, .biomes = SHRINE_BIOMES, .lowest = {true, 100}},
        {"stone_circle", .chance = FW_NONE}};
    fw_world_desc desc = realm();
    desc.land = (fw_land_desc){.structures = rows, .structure_count = COUNT(rows)};
    world = make_world(desc);
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    fw_world_destroy(world);
    return 0;
}

typedef struct site_list {
    const char *kind;
    size_t count;
    fw_site at[40];
} site_list;

static bool add_site(void *user, const fw_site *site)
{
    site_list *list = user;
    if (strcmp(site->kind, list->kind) == 0)
        list->at[list->count++] = *site;
    return list->count < COUNT(list->at);
}

/* Searches squares along the x axis. */
static site_list find_sites(const char *kind, double step, double side, int squares)
{
    site_list list = {.kind = kind};
    for (int n = 0; n < squares && list.count < COUNT(list.at); n++)
        assert_ok(fw_world_sites(world, (fw_region){n * step, 0, n * step + side, side}, add_site,
                                 &list, NULL));
    return list;
}

static fw_block_box box_of(const fw_site *site)
{
    const bool is_turned = fmod(site->yaw, 180) != 0;
    const double x = (is_turned ? LENGTH : WIDTH) / 2.0, z = (is_turned ? WIDTH : LENGTH) / 2.0;
    const fw_vec3 at = site->position;
    return box_from((int)(at.x - x), (int)at.y, (int)(at.z - z), (int)(at.x + x) - 1,
                    (int)at.y + HEIGHT - 1, (int)(at.z + z) - 1);
}

TEST(a_structure_stands_whole_turned_and_founded_with_no_tree_in_it)
{
    const site_list huts = find_sites("hut", 3000, 400, 20);
    assert_true(huts.count >= 30);
    unsigned turns_seen = 0;
    size_t founded = 0;
    for (const fw_site *site = huts.at; site < huts.at + huts.count; site++) {
        const fw_block_box box = box_of(site);
        const int turns = (int)site->yaw / 90;
        turns_seen |= 1u << turns;
        assert_int_equal(count_blocks(world, box, "color:010203"), hut.count - 3);
        assert_int_equal(count_blocks(world, box, "air"), WIDTH * HEIGHT * LENGTH - hut.count);

        /* Turning clockwise takes the mark from the north-west corner to the north-east one. */
        const int x = turns == 1 || turns == 2 ? box.high.x : box.low.x,
                  z = turns >= 2 ? box.high.z : box.low.z;
        assert_string_equal(name_at(world, x, box.high.y, z), "brick");
        assert_true(fw_world_height(world, x + 0.5, z + 0.5) == box.high.y + 1);
        const char *const stairs[] = {
            "planks_stairs[half=top]", "planks_stairs[facing=east,half=top]",
            "planks_stairs[facing=south,half=top]", "planks_stairs[facing=west,half=top]"};
        assert_int_equal(count_blocks(world, box, stairs[turns]), 1);
        for (int y = box.low.y - 1; y > box.low.y - 4; y--)
            assert_true(fw_world_registry(world)
                            ->types[fw_world_block(world, (fw_block_place){x, y, z})]
                            .solid);
        founded += strcmp(name_at(world, x, box.low.y - 1, z), "color:010203") == 0;
    }
    assert_true(turns_seen == 15 && founded > 3);
}

TEST(a_structure_shows_from_afar)
{
    const site_list huts = find_sites("hut", 3000, 400, 3);
    const uint16_t wall = block_named(world, "color:010203");
    for (size_t i = 0; i < huts.count; i++) {
        for (uint32_t level = 1; level < 4; level++) {
            const fw_vec3 at = huts.at[i].position;
            const fwi_cells cells = fwi_cells_wider(
                fwi_cells_coarser(
                    (fwi_cells){{(int64_t)at.x, (int64_t)at.y, (int64_t)at.z},
                                {(int64_t)at.x + 1, (int64_t)at.y + 1, (int64_t)at.z + 1},
                                0},
                    level),
                8);
            static uint16_t blocks[FWI_PADDED_BLOCKS];
            static fwi_column columns[FWI_PADDED_ROWS];
            static fwi_footprint footprint = {.columns = columns};
            assert_true(fwi_footprint_sample(world, &cells, FWI_ALL_TREES, &footprint) &&
                        fwi_footprint_fill(world, &footprint, &cells, blocks));
            int64_t top = INT64_MIN;
            FWI_EACH_CELL(cells)
            {
                const bool is_near =
                    fabs((double)x - at.x / (1 << level)) + fabs((double)z - at.z / (1 << level)) <
                    2 + (WIDTH >> level);
                top = is_near && blocks[fwi_cells_index(&cells, x, y, z)] == wall && y >= top
                          ? y + 1
                          : top;
            }
            assert_near((double)top * (1 << level), at.y + HEIGHT, 1 << level);
            assert_true(top <= footprint.bounds.ceiling);
        }
    }
    assert_true(huts.count > 0);
}

TEST(structures_keep_to_their_places)
{
    const site_list crypts = find_sites("crypt", 3000, 1000, 3),
                    wrecks = find_sites("wreck", 9000, 3000, 18);
    assert_true(crypts.count > 1 && wrecks.count > 1);
    for (const fw_site *site = crypts.at; site < crypts.at + crypts.count; site++) {
        const fw_block_box box = box_of(site);
        assert_true(fw_world_height(world, site->position.x, site->position.z) >= box.high.y + 30);
        assert_int_equal(count_blocks(world, box, "air"), WIDTH * HEIGHT * LENGTH - hut.count);
    }
    for (const fw_site *site = wrecks.at; site < wrecks.at + wrecks.count; site++)
        assert_int_equal(count_blocks(world, box_of(site), NULL),
                         WIDTH * HEIGHT * LENGTH - hut.count + 1);

    const site_list shrines = find_sites("shrine", 9000, 9000, 9);
    assert_true(shrines.count > 0);
    for (const fw_site *site = shrines.at; site < shrines.at + shrines.count; site++) {
        assert_contains(SHRINE_BIOMES, fw_world_biome(world, site->position.x, site->position.z));
        assert_true(site->position.y >= 100);
    }
    assert_true(find_sites("ruined_tower", 9000, 9000, 8).count > 0);
    assert_int_equal(find_sites("stone_circle", 9000, 9000, 8).count, 0);
}

TEST(a_wrong_structure_is_refused)
{
    const struct {
        fw_structure_desc row;
        const char *message;
    } cases[] = {
        {{.name = "a"}, "structure.a is not built in, so it needs a model"},
        {{"a", &hut, .biomes = "dessert"}, "there is no biome \"dessert\""},
        {{"a", &hut, .blocks = "ff0000 brik"}, "structure.a.blocks: there is no block \"brik\""},
        {{"a", &hut, .blocks = "00ff00 brick"}, "no voxel of the model has the colour 00ff00"},
        {{"a", &hut, .blocks = "brick"}, "must start with a colour"},
        {{"a", &hut, .foundation = "rock"}, "structure.a.foundation"},
        {{"a", &hut, .sink = HEIGHT}, "only 12 blocks high"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        fw_world_desc desc = realm();
        desc.land = (fw_land_desc){.structures = &cases[i].row, .structure_count = 1};
        fw_world *refused;
        fw_error error;
        assert_int_equal(fw_world_create(&desc, &refused, &error), FW_ERROR_INVALID_ARGUMENT);
        assert_contains(error.message, cases[i].message);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_structure_stands_whole_turned_and_founded_with_no_tree_in_it),
        cmocka_unit_test(a_structure_shows_from_afar),
        cmocka_unit_test(structures_keep_to_their_places),
        cmocka_unit_test(a_wrong_structure_is_refused)};
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
