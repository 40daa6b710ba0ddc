#include "support/realm.h"

#include "support/test.h"

fw_world_desc realm(void)
{
    return (fw_world_desc){.generator = 2,
                           .seed = 3,
                           .ground = FW_GROUND_BLOCKS,
                           .blocks = {.caves = 1, .overhangs = 9, .plants = 0.1},
                           .trees = {.density = 1, .spacing = 9, .height = 10}};
}

static bool add_river(void *user, const fw_river *river)
{
    river_places *list = user;
    for (uint32_t i = 1; i < river->point_count; i++) {
        const fw_vec3 a = river->points[i - 1], b = river->points[i];
        const bool is_mouth = river->into == 0 && i + 1 == river->point_count;
        if (!is_mouth && fmax(fabs(a.x), fabs(a.z)) > 12000)
            continue;
        if (list->count % 1024 == 0) {
            river_place *longer = realloc(list->at, (list->count + 1024) * sizeof *longer);
            if (!longer)
                FAIL("out of memory");
            list->at = longer;
        }
        list->at[list->count++] =
            (river_place){{(int32_t)floor(a.x), (int32_t)floor(a.y - 0.5), (int32_t)floor(a.z)},
                          river->width,
                          (a.y - b.y) / fmax(hypot(b.x - a.x, b.z - a.z), 1),
                          is_mouth};
    }
    return true;
}

river_places find_rivers(const fw_world *world)
{
    river_places list = {0};
    assert_ok(fw_world_rivers(world, (fw_region){-100000, -12000, 100000, 12000}, add_river, &list,
                              NULL));
    assert_true(list.count > 1000);
    return list;
}

fw_block_place find_lake(const fw_world *world, const river_places *rivers)
{
    for (size_t i = 0; i < rivers->count; i++) {
        const fw_block_place at = rivers->at[i].top;
        fw_water water;
        if (rivers->at[i].drop != 0)
            continue;
        assert_ok(fw_world_water(world, at.x, at.z, &water, NULL));
        if (water.kind == FW_WATER_LAKE && water.depth > 8)
            return (fw_block_place){at.x, (int32_t)water.level - 1, at.z};
    }
    FAIL("there is no lake");
}

fw_block_place find_pool(const fw_world *world, const char *liquid)
{
    const uint16_t wanted = block_named(world, liquid);
    for (int east = 0; east < 4000; east += 32) {
        const fw_block_box box = box_from(east, -400, 40, east, -300, 71);
        uint16_t *blocks = read_blocks(world, box);
        EACH_BLOCK(box)
        {
            if (y > box.low.y + 2 && blocks[place_in(box, x, y, z)] == FW_AIR &&
                blocks[place_in(box, x, y - 3, z)] == wanted &&
                blocks[place_in(box, x, y - 1, z)] == wanted) {
                free(blocks);
                return (fw_block_place){x, y - 1, z};
            }
        }
        free(blocks);
    }
    FAIL("there is no pool of %s", liquid);
}

fw_block_box box_around(fw_block_place middle, int across, int up)
{
    return box_from(middle.x - across, middle.y - up, middle.z - across, middle.x + across,
                    middle.y + up, middle.z + across);
}
