/* What a world of blocks holds before any edit, and how it answers. */
#include "support/test.h"

#include "support/hooks.h"
#include "support/quarry.h"
#include "support/worlds.h"
#include "world/ground/ground.h"

static const fw_block_box land = {{-200, -60, -200}, {199, 259, 199}};

static const fw_block_type *type_of(const fw_world *world, uint16_t block)
{
    return &fw_world_registry(world)->types[block];
}

static bool is_of_tree(const fw_block_type *type)
{
    return strstr(type->name, "_log") || strstr(type->name, "_leaves") ||
           strstr(type->name, "cactus");
}

TEST(a_block_is_the_same_in_any_box_and_with_any_kernel)
{
    fw_world_desc desc = rugged_blocks();
    fw_world *world = make_world(desc);
    desc.no_simd = true;
    fw_world *portable = make_world(desc);
    uint64_t dice = 1;
    for (int n = 0; n < 60; n++) {
        const double far = n % 6 ? 500 : 9.9e8;
        const int i = (int)random_between(&dice, -far, far),
                  k = (int)random_between(&dice, -far, far);
        const int j = (int)fw_world_height(world, i, k);
        const fw_block_box box = box_from(i - 20, j - 45, k - 17, i + 21, j + 20, k + 18);
        const fw_block_box part =
            box_from(i - n % 19, j - n % 41, k - n % 7, i + n % 5, j + n % 13, k + n % 17);
        uint16_t *all = read_blocks(world, box), *some = read_blocks(portable, part);
        EACH_BLOCK(part)
        {
            assert_int_equal(some[place_in(part, x, y, z)], all[place_in(box, x, y, z)]);
        }
        for (int y = box.low.y; y <= box.high.y; y++)
            assert_int_equal(fw_world_block(world, (fw_block_place){i, y, k}),
                             all[place_in(box, i, y, k)]);
        free(all);
        free(some);
    }
    fw_world_destroy(world);
    fw_world_destroy(portable);
}

TEST(the_land_has_every_feature_and_nothing_floats)
{
    fw_world *world = make_world(rugged_blocks());
    uint16_t *blocks = read_blocks(world, land);
    const uint16_t water = block_named(world, "water");
    size_t counts[FW_FIRST_OWN_BLOCK] = {0}, hollows = 0;
    EACH_BLOCK(box_from(-199, -59, -199, 198, 258, 198))
    {
        const uint16_t block = blocks[place_in(land, x, y, z)];
        const uint16_t below = blocks[place_in(land, x, y - 1, z)];
        counts[block]++;
        hollows +=
            below == FW_AIR && type_of(world, block)->solid && !is_of_tree(type_of(world, block));
        if (type_of(world, block)->look == FW_LOOK_CROSS)
            assert_true(type_of(world, below)->look == FW_LOOK_OPAQUE);
        if (block == water) /* it lies below 5, and no cave opens into it */
            assert_true(y < 5 && below && blocks[place_in(land, x + 1, y, z)] &&
                        blocks[place_in(land, x, y, z - 1)]);
    }
    for (uint16_t id = 0; id < block_named(world, "planks"); id++)
        if (!counts[id])
            FAIL("there is no %s", type_of(world, id)->name);
    assert_true(hollows > 10000);
    free(blocks);
    fw_world_destroy(world);
}

TEST(rock_overhangs_only_where_it_is_asked_to)
{
    for (int overhangs = 0; overhangs <= 10; overhangs += 10) {
        fw_world_desc desc = rugged_blocks();
        desc.blocks = (fw_blocks_desc){.overhangs = overhangs};
        desc.trees.density = 0;
        fw_world *world = make_world(desc);
        uint16_t *blocks = read_blocks(world, land);
        size_t ceilings = 0;
        EACH_BLOCK(box_from(-200, -59, -200, 199, 259, 199))
        {
            ceilings += blocks[place_in(land, x, y, z)] && !blocks[place_in(land, x, y - 1, z)];
        }
        assert_in_range(ceilings, overhangs ? 500 : 0, overhangs ? 50000 : 0);
        free(blocks);
        fw_world_destroy(world);
    }
}

TEST(height_is_the_top_of_the_highest_solid_block_that_is_no_tree)
{
    fw_world *world = make_world(rugged_blocks());
    uint16_t *blocks = read_blocks(world, land);
    for (int z = -200; z < 200; z += 3) {
        for (int x = -200; x < 200; x += 3) {
            int y = land.high.y;
            while (!type_of(world, blocks[place_in(land, x, y, z)])->solid ||
                   is_of_tree(type_of(world, blocks[place_in(land, x, y, z)])))
                y--;
            assert_near(fw_world_height(world, x + 0.9, z + 0.1), y + 1, 0);
        }
    }
    free(blocks);
    fw_world_destroy(world);
}

TEST(any_height_source_turns_into_blocks)
{
    fw_world_desc descs[] = {surveyed_land(),
                             great_cliff(),
                             faceted_island(),
                             {.terrain.shape = FW_SHAPE_DIAMOND_SQUARE}};
    uint64_t dice = 2;
    for (size_t i = 0; i < COUNT(descs); i++) {
        descs[i].ground = FW_GROUND_BLOCKS;
        fw_world *world = make_world(descs[i]);
        for (int n = 0; n < 200; n++) {
            const double x = floor(random_between(&dice, -300, 300)) + 0.5;
            const double z = floor(random_between(&dice, -300, 300)) + 0.5;
            float height;
            assert_true(fwi_ground_grid(world, &(fw_axis){x, .count = 1}, &(fw_axis){z, .count = 1},
                                        &height));
            assert_near(fw_world_height(world, x, z), height, 0.501);
        }
        fw_world_destroy(world);
    }
}

static bool check_trunk(void *user, const fw_tree *tree)
{
    const fw_world *world = ((void **)user)[0];
    const fw_block_place foot = {(int)floor(tree->position.x), (int)tree->position.y,
                                 (int)floor(tree->position.z)};
    assert_near(fw_world_height(world, tree->position.x, tree->position.z), foot.y, 0);
    assert_contains(type_of(world, fw_world_block(world, foot))->name, tree->species);
    ++*(int *)((void **)user)[1];
    return true;
}

TEST(every_listed_tree_stands_on_the_ground_in_blocks)
{
    fw_world *world = make_world(rugged_blocks());
    int count = 0;
    assert_ok(fw_world_trees(world, (fw_region){-600, -600, 600, 600}, check_trunk,
                             (void *[]){world, &count}, NULL));
    assert_true(count > 1000);
    fw_world_destroy(world);
}

TEST(a_tree_of_forty_blocks_on_a_chunks_corner_is_whole_in_any_order)
{
    /* Trunks stand in the middle of squares of 128 m: at 64, 64, where eight chunks meet. */
    fw_world_desc desc = flat_blocks();
    desc.trees = (fw_trees_desc){.density = 100,
                                 .spacing = 128,
                                 .margin = 0.5,
                                 .min_chance = 0.9,
                                 .height = 40,
                                 .min_scale = 1,
                                 .max_scale = 1};
    fw_world *world = make_world(desc);
    const fw_block_box box = box_from(32, 0, 32, 95, 63, 95);
    uint16_t *whole = read_blocks(world, box);
    int top = 0, widest = 0;
    EACH_BLOCK(box_from(33, 0, 33, 95, 63, 95))
    {
        const uint16_t block = whole[place_in(box, x, y, z)];
        assert_int_equal(block, whole[place_in(box, 128 - x, y, z)]);
        assert_int_equal(block, whole[place_in(box, z, y, x)]);
        top = block && y >= top ? y + 1 : top;
        widest = block && x - 64 > widest ? x - 64 : widest;
    }
    assert_true(top == 40 && widest >= 9);

    for (int n = 0; n < 24; n++) {
        const int i = n * (2 * (n / 8) + 3) % 8, x0 = 32 + 32 * (i & 1), y0 = 16 * (i & 2),
                  z0 = 32 + 8 * (i & 4);
        const fw_block_box chunk = box_from(x0, y0, z0, x0 + 31, y0 + 31, z0 + 31);
        uint16_t *part = read_blocks(world, chunk);
        EACH_BLOCK(chunk)
        {
            assert_int_equal(part[place_in(chunk, x, y, z)], whole[place_in(box, x, y, z)]);
        }
        free(part);
    }
    free(whole);
    fw_world_destroy(world);
}

TEST(woods_too_thick_to_list_grow_the_same)
{
    fw_world_desc desc = flat_blocks();
    desc.trees = (fw_trees_desc){.density = 1, .spacing = 1, .min_chance = 0.6, .height = 5};
    fw_world *world = make_world(desc);
    const fw_block_box box = box_from(0, 0, 0, 31, 9, 31);
    uint16_t *blocks = read_blocks(world, box);
    EACH_BLOCK(box_from(0, 0, 7, 31, 9, 7))
    {
        assert_int_equal(fw_world_block(world, (fw_block_place){x, y, z}),
                         blocks[place_in(box, x, y, z)]);
    }
    free(blocks);
    fw_world_destroy(world);
}

TEST(a_ray_stops_at_the_first_solid_block_that_small_steps_find)
{
    fw_world *world = make_world(rugged_blocks());
    uint16_t *blocks = read_blocks(world, land);
    uint64_t dice = 3;
    int hits = 0;
    for (int n = 0; n < 400; n++) {
        fw_ray ray = {{random_between(&dice, -90, 90), 0, random_between(&dice, -90, 90)},
                      {n % 5 ? random_between(&dice, -1, 1) : 0, random_between(&dice, -0.5, 0.2),
                       n % 7 ? random_between(&dice, -1, 1) : 0},
                      .max_distance = 45};
        ray.origin.y = fmax(fw_world_height(world, ray.origin.x, ray.origin.z), 5) +
                       random_between(&dice, -4, 16);
        fw_hit hit;
        assert_ok(fw_world_ray(world, &ray, &hit, NULL));
        const fw_vec3 d = ray.direction, o = ray.origin;
        const double length = sqrt(d.x * d.x + d.y * d.y + d.z * d.z),
                     end = hit.kind ? hit.distance : 45;
        for (int step = 0; step * 0.01 < end - 1e-6; step++) {
            const double t = step * 0.01 / length;
            const size_t at = place_in(land, (int)floor(o.x + d.x * t), (int)floor(o.y + d.y * t),
                                       (int)floor(o.z + d.z * t));
            assert_false(type_of(world, blocks[at])->solid);
        }
        if (!hit.kind)
            continue;
        hits++;
        const fw_block_place p = hit.place;
        assert_true(hit.kind == FW_HIT_BLOCK && type_of(world, hit.block)->solid);
        assert_int_equal(hit.block, blocks[place_in(land, p.x, p.y, p.z)]);
        assert_near(hit.position.y, o.y + d.y * hit.distance / length, 1e-9);
        const fw_vec3 off = {hit.position.x - p.x - 0.5, hit.position.y - p.y - 0.5,
                             hit.position.z - p.z - 0.5};
        if (hit.distance > 0)
            assert_near(off.x * hit.normal.x + off.y * hit.normal.y + off.z * hit.normal.z, 0.5,
                        1e-9);
    }
    assert_true(hits > 200 && hits < 390);
    free(blocks);
    fw_world_destroy(world);
}

TEST(a_ray_may_leave_the_face_that_it_starts_on_and_may_come_from_far_above)
{
    fw_world *world = make_world(flat_blocks());
    fw_hit hit;
    assert_ok(fw_world_ray(world, &(fw_ray){{0, 0, 0}, {1, 1, 0}, .max_distance = 0}, &hit, NULL));
    assert_int_equal(hit.kind, FW_HIT_NONE);
    assert_ok(
        fw_world_ray(world, &(fw_ray){{-3, 0, 2}, {1, -0.1, 0}, .max_distance = 0}, &hit, NULL));
    assert_true(hit.distance == 0 && hit.normal.y == 1 && hit.place.y == -1);
    assert_ok(
        fw_world_ray(world, &(fw_ray){{0.5, 2e5, 0.5}, {0, -1, 0}, .max_distance = 0}, &hit, NULL));
    fw_hit beyond;
    fill_with(world, box_from(1000000000, -1, 0, 1000000000, -1, 0), "air");
    assert_ok(fw_world_ray(world, &(fw_ray){{1e9, -0.5, 0.5}, {1, 0, 0}, .max_distance = 0},
                           &beyond, NULL));
    assert_int_equal(beyond.kind, FW_HIT_NONE);
    assert_true(hit.distance == 2e5 && hit.block == block_named(world, "grass"));
    fw_world_destroy(world);
}

TEST(diamond_square_gives_a_place_one_height_on_any_grid_and_has_no_seams)
{
    fw_world *world = make_world((fw_world_desc){
        .terrain = {FW_SHAPE_DIAMOND_SQUARE, .cell_size = 1, .wavelength = 64, .amplitude = 100}});
    enum { SIDE = 257 };
    static float all[SIDE * SIDE], some[9 * 9];
    const fw_axis wide = {0, 1, -128, SIDE};
    assert_true(fwi_ground_grid(world, &wide, &wide, all));
    for (int step = 1; step <= 32; step++) {
        const fw_axis axis = {0, step, -4, 9};
        assert_true(fwi_ground_grid(world, &axis, &axis, some));
        for (int n = 0; n < 81; n++)
            assert_true(some[n] ==
                        all[(128 + (n / 9 - 4) * step) * SIDE + 128 + (n % 9 - 4) * step]);
    }

    /* The last diamond step: a point is its neighbours' mean, give or take the last displacement.
     */
    const double last = 100.0 / 64 / (3 - 1.0 / 32);
    double worst[2] = {0};
    for (int z = 1; z < SIDE - 1; z++) {
        for (int x = 1 + (z & 1); x < SIDE - 1; x += 2) {
            const float *h = &all[z * SIDE + x];
            double *kind = &worst[x % 64 == 0 || z % 64 == 0];
            *kind = fmax(*kind, fabs(*h - (h[-1] + h[1] + h[-SIDE] + h[SIDE]) / 4.0));
        }
    }
    assert_near(worst[0], last, 0.01);
    assert_near(worst[1], last, 0.01); /* on the borders of patches */
    fw_world_destroy(world);
}

static void marble_ball(void *user, const fw_axis *x, const fw_axis *y, const fw_axis *z,
                        uint16_t *out)
{
    (void)user;
    for (uint32_t k = 0; k < z->count; k++)
        for (uint32_t j = 0; j < y->count; j++)
            for (uint32_t i = 0; i < x->count; i++, out++)
                if (hypot(hypot(fw_axis_at(x, i), fw_axis_at(z, k)), fw_axis_at(y, j) - 500) < 20)
                    *out = fw_axis_at(x, i) < -15 ? 9999 : FW_FIRST_OWN_BLOCK;
}

TEST(the_host_can_supply_the_blocks)
{
    const fw_block_desc marble = {"marble", .color = {240, 240, 230}};
    fw_world *world = make_world((fw_world_desc){
        .ground = FW_GROUND_BLOCKS,
        .sea_level = {true, 7},
        .blocks = {&marble, 1,
                   .source = {marble_ball, NULL, .min_height = 490, .max_height = 600}}});
    assert_int_equal(fw_world_block(world, (fw_block_place){0, 519, 0}),
                     block_named(world, "marble"));
    assert_int_equal(fw_world_block(world, (fw_block_place){0, 490, 0}), FW_FIRST_OWN_BLOCK);
    assert_int_equal(fw_world_block(world, (fw_block_place){0, 489, 0}), FW_AIR); /* out of range */
    assert_int_equal(fw_world_block(world, (fw_block_place){-18, 500, 0}), FW_AIR); /* unknown */
    assert_near(fw_world_height(world, 0, 0), 520, 0);
    assert_near(fw_world_height(world, 50, 0), 490, 0);
    assert_true(fw_world_spawn(world).position.y > 520);
    uint8_t map[8 * 8 * 4];
    assert_ok(fw_world_map(world, (fw_region){-32, -32, 32, 32}, 8, 8, map, NULL));
    assert_true(map[0] == 0 && map[(4 * 8 + 4) * 4] > 100);
    fw_world_destroy(world);
}

/* Stone everywhere, and a count of the columns that were asked for. */
static void count_columns(void *user, const fw_axis *x, const fw_axis *y, const fw_axis *z,
                          uint16_t *out)
{
    *(uint64_t *)user += x->count * z->count;
    for (uint32_t n = 0; n < x->count * y->count * z->count; n++)
        out[n] = FW_FIRST_OWN_BLOCK;
}

TEST(a_map_samples_a_few_columns_for_each_pixel_whatever_its_region)
{
    enum { SIDE = 32 };
    uint64_t columns = 0;
    const fw_block_desc stone = {.name = "granite"};
    fw_world *world = make_world((fw_world_desc){
        .ground = FW_GROUND_BLOCKS,
        .blocks = {&stone, 1,
                   .source = {count_columns, &columns, .min_height = 0, .max_height = 8}}});
    const fw_region regions[] = {{-1e9, -1e9, 1e9, 1e9},
                                 {0, 0, 4e6, 4e6},
                                 {0, -1e9, 32, 1e9},
                                 {0, 0, 500, 32},
                                 {0, 0, 32, 32}};
    for (size_t i = 0; i < COUNT(regions); i++) {
        uint8_t map[SIDE * SIDE * 4];
        columns = 0;
        assert_ok(fw_world_map(world, regions[i], SIDE, SIDE, map, NULL));
        assert_in_range(columns, SIDE * SIDE, 9 * SIDE * SIDE);
    }
    fw_world_destroy(world);
}

static void remember(void *user, const char *message)
{
    strncat(user, message, 200);
}

TEST(own_blocks_get_their_ids_and_looks_and_a_missing_texture_is_named)
{
    char name[] = "lamp", warnings[1024] = "";
    const fw_block_desc types[] = {
        {name, FW_LOOK_TRANSLUCENT, true, {255, 200, 0}, .textures[FW_FACE_TOP] = "brick"},
        {"grass", FW_LOOK_CROSS, .textures = {[FW_FACE_TOP] = "snow"}},
        {"odd", .textures = {"nowhere", "nowhere"}}};
    fw_world_desc desc = flat_blocks();
    desc.blocks = (fw_blocks_desc){types, .type_count = 3};
    desc.logger = (fw_logger){remember, warnings};
    fw_world *world = make_world(desc);
    name[0] = 'x';

    const fw_block_type *lamp = type_of(world, FW_FIRST_OWN_BLOCK);
    assert_int_equal(block_named(world, "lamp"), FW_FIRST_OWN_BLOCK);
    assert_true(!lamp->solid && !lamp->tiles[FW_FACE_WEST]);
    assert_memory_equal(lamp->colors[FW_FACE_WEST], ((uint8_t[]){255, 200, 0, 128}), 4);
    assert_string_equal(lamp->tiles[FW_FACE_TOP]->name, "brick");
    const fw_block_type *grass = type_of(world, fw_world_block(world, (fw_block_place){0, -1, 0}));
    assert_true(grass->look == FW_LOOK_OPAQUE && !type_of(world, FW_FIRST_OWN_BLOCK + 1)->name);
    assert_string_equal(grass->tiles[FW_FACE_TOP]->name, "snow");
    assert_string_equal(grass->tiles[FW_FACE_WEST]->name, "grass_side");
    assert_string_equal(type_of(world, block_named(world, "odd"))->tiles[1]->name, "missing");
    assert_string_equal(
        warnings, "block odd: there is no texture \"nowhere\", so it shows a checker pattern");
    fw_world_destroy(world);
}

static uint64_t fingerprint_with(fw_block_desc type, double snow_line)
{
    fw_world_desc desc = flat_blocks();
    desc.blocks = (fw_blocks_desc){&type, .type_count = 1};
    desc.terrain.snow_line = (fw_level){true, snow_line};
    fw_world *world = make_world(desc);
    const uint64_t before = fw_world_fingerprint(world);
    fill_with(world, box_from(-9, -9, -9, 9, 9, 9), "brick");
    assert_int_equal(fw_world_fingerprint(world), before);
    fw_world_destroy(world);
    return before;
}

TEST(the_fingerprint_covers_what_blocks_are_but_not_their_colours_or_edits)
{
    const uint64_t plain = fingerprint_with((fw_block_desc){.name = "a"}, 900);
    assert_int_equal(plain, fingerprint_with((fw_block_desc){"a", .color = {1, 2, 3}}, 900));
    assert_int_not_equal(plain, fingerprint_with((fw_block_desc){.name = "b"}, 900));
    assert_int_not_equal(plain, fingerprint_with((fw_block_desc){"a", .passable = true}, 900));
    assert_int_not_equal(plain, fingerprint_with((fw_block_desc){.name = "a"}, 901));
}

TEST(bad_descriptions_are_refused_by_name)
{
    const fw_block_desc twins[] = {{.name = "a"}, {.name = "a"}}, shouting = {.name = "Big Rock"};
    const fw_block_desc strange = {"a", .look = (fw_block_look)9};
    const struct {
        fw_world_desc desc;
        const char *cause;
    } cases[] = {
        {{.ground = FW_GROUND_BLOCKS, .blocks = {twins, .type_count = 2}},
         "two blocks are named a"},
        {{.ground = FW_GROUND_BLOCKS, .blocks = {&shouting, .type_count = 1}}, "\"Big Rock\""},
        {{.ground = FW_GROUND_BLOCKS, .blocks = {&strange, .type_count = 1}}, "unknown look"},
        {{.ground = FW_GROUND_BLOCKS, .blocks = {twins, .type_count = 60001}}, "limit is 60000"},
        {{.ground = FW_GROUND_BLOCKS,
          .blocks.source = {marble_ball, NULL, .min_height = 5, .max_height = -5}},
         "must ascend"},
        {{.blocks.source.blocks = marble_ball}, "world.ground"},
        {{.ground = FW_GROUND_BLOCKS, .trees = {1, .height = 200}}, "trees.spacing"},
        {{.blocks.caves = 7}, "blocks.caves"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        fw_world *world;
        fw_error error;
        assert_int_not_equal(fw_world_create(&cases[i].desc, &world, &error), FW_OK);
        assert_contains(error.message, cases[i].cause);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_block_is_the_same_in_any_box_and_with_any_kernel),
        cmocka_unit_test(the_land_has_every_feature_and_nothing_floats),
        cmocka_unit_test(rock_overhangs_only_where_it_is_asked_to),
        cmocka_unit_test(height_is_the_top_of_the_highest_solid_block_that_is_no_tree),
        cmocka_unit_test(any_height_source_turns_into_blocks),
        cmocka_unit_test(every_listed_tree_stands_on_the_ground_in_blocks),
        cmocka_unit_test(a_tree_of_forty_blocks_on_a_chunks_corner_is_whole_in_any_order),
        cmocka_unit_test(woods_too_thick_to_list_grow_the_same),
        cmocka_unit_test(a_ray_stops_at_the_first_solid_block_that_small_steps_find),
        cmocka_unit_test(a_ray_may_leave_the_face_that_it_starts_on_and_may_come_from_far_above),
        cmocka_unit_test(diamond_square_gives_a_place_one_height_on_any_grid_and_has_no_seams),
        cmocka_unit_test(the_host_can_supply_the_blocks),
        cmocka_unit_test(own_blocks_get_their_ids_and_looks_and_a_missing_texture_is_named),
        cmocka_unit_test(the_fingerprint_covers_what_blocks_are_but_not_their_colours_or_edits),
        cmocka_unit_test(bad_descriptions_are_refused_by_name),
        cmocka_unit_test(a_map_samples_a_few_columns_for_each_pixel_whatever_its_region),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
