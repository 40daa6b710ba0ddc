/* Saves, on a machine that behaves. */
#include "store/support.h"
#include "support/waters.h"

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

TEST(random_edits_undos_reopenings_and_queries_agree_with_a_plain_array)
{
    enum { SIDE = 80, BLOCKS = SIDE * SIDE * SIDE, MOST_STEPS = 24 };
    const fw_block_box box = box_from(-40, -40, -40, 39, 39, 39);
    fw_save *save = create_save(PATH, lowland(FW_GROUND_BLOCKS));
    uint16_t *steps[MOST_STEPS] = {read_blocks(fw_save_world(save), box)};
    uint16_t *saved = read_blocks(fw_save_world(save), box);
    for (int i = 1; i < MOST_STEPS; i++)
        steps[i] = malloc(BLOCKS * sizeof *saved);
    uint64_t dice = 1;
    int now = 0, last = 0, reopenings = 0;
    for (int n = 0; n < 800; n++) {
        fw_world *world = fw_save_world(save);
        const double roll = random_between(&dice, 0, 1);
        int at[6];
        for (int k = 0; k < 3; k++) {
            at[k] = (int)floor(random_between(&dice, -40, 40));
            at[k + 3] = (int)fmin(at[k] + pow(70, random_between(&dice, -1, 1)), 39);
        }
        if (roll < 0.04 || now + 1 == MOST_STEPS) { /* what was not committed is gone */
            fw_save_close(save);
            save = open_save(PATH, (fw_save_desc){.no_threads = n & 1, .edit_mb = 1});
            memcpy(steps[now = last = 0], saved, BLOCKS * sizeof *saved);
            uint16_t *read = n % 3 ? NULL : read_blocks(fw_save_world(save), box);
            assert_true(!read || memcmp(read, saved, BLOCKS * sizeof *saved) == 0);
            free(read);
            reopenings++;
        } else if (roll < 0.2) {
            assert_ok(fw_save_commit(save, NULL, NULL));
            memcpy(saved, steps[now], BLOCKS * sizeof *saved);
        } else if (roll < 0.35 && now > 0) {
            assert_ok(fw_world_undo(world, NULL));
            now--;
        } else if (roll < 0.45 && now < last) {
            assert_ok(fw_world_redo(world, NULL));
            now++;
        } else {
            const fw_block_box edit = box_from(at[0], at[1], at[2], (int)fmax(at[3], at[0]),
                                               (int)fmax(at[4], at[1]), (int)fmax(at[5], at[2]));
            const uint16_t block = (uint16_t)fmax(random_between(&dice, -9, 26), 0);
            assert_ok(fill_blocks(world, edit, block, NULL));
            last = ++now;
            memcpy(steps[now], steps[now - 1], BLOCKS * sizeof *saved);
            EACH_BLOCK(edit)
            {
                steps[now][place_in(box, x, y, z)] = block;
            }
        }
        const fw_block_box column = box_from(at[0], -40, at[2], at[0], 39, at[2]);
        uint16_t *read = read_blocks(fw_save_world(save), column);
        EACH_BLOCK(column)
        {
            assert_int_equal(read[y + 40], steps[now][place_in(box, x, y, z)]);
        }
        free(read);
    }
    fw_save_close(save);
    assert_true(reopenings > 20);
    assert_string_equal(problems_of(PATH), "");
    for (int i = 0; i < MOST_STEPS; i++)
        free(steps[i]);
    free(saved);
}

TEST(every_kind_of_edit_comes_back_near_and_far)
{
    for (fw_ground ground = 0; ground <= FW_GROUND_BLOCKS; ground++) {
        fw_world *twin = make_world(lowland(ground));
        fw_save *save = create_save(PATH, lowland(ground));
        uint64_t dice = 2;
        for (int n = 1; n <= 120; n++) {
            const fw_edit edit = random_edit(twin, &dice, 40);
            assert_ok(fw_world_edit(twin, &edit, 1, NULL));
            assert_ok(fw_world_edit(fw_save_world(save), &edit, 1, NULL));
            if (n % 15)
                continue;
            commit(save);
            fw_save_close(save);
            save = open_save(PATH, (fw_save_desc){0});
            assert_true(n % 30 || survey_hash(fw_save_world(save), 40) == survey_hash(twin, 40));
        }
        fw_save_close(save);
        fw_world_destroy(twin);
        assert_string_equal(problems_of(PATH), "");
    }
}

TEST(each_block_is_where_it_was_put_after_reopening)
{
    const int32_t across[] = {-1000000000, -33, -32, -1, 0, 31, 32, 1000000000};
    const int32_t up[] = {-1048576, -1, 0, 1048576};
    fw_save *save = create_save(PATH, rugged_blocks());
    for (int checking = 0; checking < 2; checking++) {
        for (size_t n = 0; n < 8 * 4 * 8; n++) {
            const fw_block_place at = {across[n % 8], up[n / 8 % 4], across[n / 32]};
            const uint16_t block = (uint16_t)(FW_FIRST_OWN_BLOCK + n);
            if (checking)
                assert_int_equal(fw_world_block(fw_save_world(save), at), block);
            else
                assert_ok(set_block(fw_save_world(save), at, block));
        }
        commit(save);
        fw_save_close(save);
        save = open_save(PATH, (fw_save_desc){0});
    }
    assert_near(fw_world_height(fw_save_world(save), -33, 1e9), 1048577, 0);
    fw_save_close(save);
}

static bool hits_trunk(const fw_world *world, fw_vec3 foot)
{
    fw_hit hit;
    const fw_ray ray = {{foot.x - 1.5, foot.y + 1.5, foot.z}, {1, 0, 0}, .max_distance = 2};
    assert_ok(fw_world_ray(world, &ray, &hit, NULL));
    return hit.kind != FW_HIT_NONE;
}

TEST(a_felled_tree_and_its_trunk_stay_gone)
{
    for (fw_ground ground = 0; ground <= FW_GROUND_BLOCKS; ground++) {
        fw_save *save = create_save(PATH, lowland(ground));
        const fw_tree tree = first_tree(fw_save_world(save), (fw_region){-900, 50, -800, 150});
        assert_true(hits_trunk(fw_save_world(save), tree.position));
        assert_ok(fell(fw_save_world(save), tree.id));
        commit(save);
        fw_save_close(save);
        save = open_save(PATH, (fw_save_desc){.read_only = true});
        assert_false(hits_trunk(fw_save_world(save), tree.position));
        assert_int_equal(fw_world_tree(fw_save_world(save), tree.id, &(fw_tree){0}, NULL),
                         FW_ERROR_NOT_FOUND);
        fw_save_close(save);
    }
}

static void count_bricks(void *user, const fw_quad *quad, fw_vec3 corner, float scale)
{
    (void)scale;
    *(int *)user += quad->block == FW_FIRST_OWN_BLOCK && corner.y > 100;
}

static fw_block_place scattered(uint64_t *dice)
{
    return (fw_block_place){(int32_t)random_between(dice, 3000, 7000), -50,
                            (int32_t)random_between(dice, -2000, 2000)};
}

TEST(a_big_save_loads_only_what_is_asked_for_and_keeps_to_its_budget)
{
    enum { EDITS = 30000 };
    fw_save *save = create_save(PATH, lowland(FW_GROUND_BLOCKS));
    uint64_t dice = 3;
    for (int n = 0; n < EDITS; n++)
        assert_ok(set_block(fw_save_world(save), scattered(&dice), FW_AIR));
    assert_ok(fill_blocks(fw_save_world(save), box_from(4000, 0, -128, 4255, 255, 127),
                          FW_FIRST_OWN_BLOCK, NULL));
    commit(save);
    fw_save_close(save);

    save = open_save(PATH, (fw_save_desc){.edit_mb = 1});
    fw_world *world = fw_save_world(save);
    assert_int_equal(fw_world_edit_statistics(world).loads, 0);
    quarry q = quarry_open(world, (fw_view_desc){.distance = 8000, .quality = FW_QUALITY_LOW});
    const fw_camera camera = camera_at(0, 50, 0, 90, 0);
    quarry_load(&q, &camera);
    int bricks = 0;
    quarry_visit(&q, count_bricks, &bricks);
    assert_true(bricks > 0 && fw_world_edit_statistics(world).loads < 300);
    quarry_close(&q);

    dice = 3;
    for (int n = 0; n < EDITS; n++)
        assert_int_equal(fw_world_block(world, scattered(&dice)), FW_AIR);
    const fw_edit_stats stats = fw_world_edit_statistics(world);
    assert_true(stats.loads > 15000 && stats.resident_bytes < 1100000);
    fw_save_close(save);
}

static bool note_key(void *user, const char *key)
{
    *(int *)user += 1 << (key[strlen(key) - 1] - '0');
    return true;
}

static void assert_value(fw_save *save, const char *key, const char *expected)
{
    char text[16] = "";
    size_t size;
    assert_int_equal(fw_save_get(save, key, text, sizeof text, &size, NULL),
                     expected ? FW_OK : FW_ERROR_NOT_FOUND);
    assert_true(!expected || (size == strlen(expected) && strcmp(text, expected) == 0));
}

TEST(the_hosts_data_is_read_back_at_once_and_kept_by_commits)
{
    fw_save *save = create_save(PATH, lowland(FW_GROUND_SMOOTH));
    static uint8_t large[5000000];
    large[sizeof large - 1] = 7;
    assert_ok(fw_save_put(save, "zone", large, sizeof large, NULL));
    for (int n = 0; n < 300; n++) {
        char key[16];
        (void)snprintf(key, sizeof key, n < 4 ? "player %d" : "other %d", n);
        assert_ok(fw_save_put(save, key, "old", n ? 3 : 0, NULL));
    }
    assert_ok(fw_save_commit(save, NULL, NULL));
    assert_ok(fw_save_put(save, "player 1", "new", 3, NULL));
    assert_ok(fw_save_put(save, "player 2", NULL, 0, NULL));
    assert_ok(fw_save_put(save, "player 5", "late", 4, NULL));
    for (int round = 0; round < 3; round++) {
        int keys = 0;
        assert_ok(fw_save_keys(save, "player ", note_key, &keys, NULL));
        assert_int_equal(keys, 1 + 2 + 8 + 32);
        assert_value(save, "player 0", "");
        assert_value(save, "player 1", "new");
        assert_value(save, "player 2", NULL);
        if (round == 0) {
            assert_ok(fw_save_wait(save, NULL));
            continue;
        }
        fw_save_status status;
        assert_ok(fw_save_poll(save, &status, NULL));
        assert_true(status.changed == (round == 1) && status.durable == status.changed);
        commit(save);
        assert_ok(fw_save_put(save, "player 1", "lost", 4, NULL));
        fw_save_close(save);
        save = open_save(PATH, (fw_save_desc){0});
    }
    size_t size;
    large[sizeof large - 1] = 0;
    assert_int_equal(fw_save_get(save, "zone", large, 10, &size, NULL), FW_ERROR_LIMIT);
    assert_ok(fw_save_get(save, "zone", large, size, &size, NULL));
    assert_true(size == sizeof large && large[size - 1] == 7);
    assert_int_equal(fw_save_put(save, "", "x", 1, NULL), FW_ERROR_INVALID_ARGUMENT);
    fw_save_close(save);
}

TEST(a_second_writer_is_refused_and_a_reader_keeps_what_it_opened)
{
    fw_world *world = make_world(lowland(FW_GROUND_BLOCKS));
    const fw_block_place a = {0, 99, 0}, b = {5000, 99, 0};
    assert_ok(fill_blocks(world, (fw_block_box){a, b}, 1, NULL)); /* before it has a save */
    fw_save *writer, *other;
    fw_error error;
    assert_ok(fw_save_create("b.farwood", world,
                             &(fw_save_desc){.view = &(fw_view_desc){.distance = 77}}, &writer,
                             NULL));
    commit(writer);
    assert_int_equal(symlink("b.farwood", "link.farwood"), 0);
    assert_int_equal(fw_save_open("link.farwood", NULL, &other, &error), FW_ERROR_BUSY);
    assert_contains(error.message, "link.farwood: is locked: another writer, process");

    fw_save *reader = open_save("b.farwood", (fw_save_desc){.read_only = true});
    assert_ok(set_block(world, b, 2));
    commit(writer);
    assert_int_equal(fw_world_block(fw_save_world(reader), b), 1);
    assert_int_equal(fw_save_commit(reader, NULL, NULL), FW_ERROR_INVALID_ARGUMENT);
    assert_int_equal(fw_save_copy(writer, "link.farwood", &error), FW_ERROR_FILE);
    assert_contains(error.message, "never overwritten");
    assert_ok(fw_save_copy(writer, "copy.farwood", NULL));
    fw_save_close(writer);
    fw_save_close(reader);

    other = open_save("copy.farwood", (fw_save_desc){0});
    assert_true(fw_world_block(fw_save_world(other), b) == 2 &&
                fw_save_view_description(other)->distance == 77);
    fw_save_close(other);
    fw_save_close(open_save("b.farwood", (fw_save_desc){0}));
}

TEST(a_host_brings_its_own_terrain_and_may_change_its_blocks)
{
    const fw_block_desc first[] = {{.name = "gold"}, {.name = "tin"}};
    const fw_block_desc second[] = {{.name = "lead"}, {.name = "iron"}, {.name = "gold"}};
    const fw_block_place gold = {0, 5, 0}, tin = {900, 5, 0};
    fw_world_desc desc = flat_blocks();
    desc.blocks = (fw_blocks_desc){first, .type_count = 2};
    fw_save *save = create_save(PATH, desc);
    assert_ok(set_block(fw_save_world(save), gold, FW_FIRST_OWN_BLOCK));
    assert_ok(set_block(fw_save_world(save), tin, FW_FIRST_OWN_BLOCK + 1));
    commit(save);
    fw_save_close(save);
    assert_string_equal(problems_of(PATH), "");
    assert_int_equal(fw_save_open(PATH, NULL, &save, NULL), FW_ERROR_INVALID_ARGUMENT);

    desc.blocks = (fw_blocks_desc){second, .type_count = 3};
    desc.logger = listener();
    assert_int_equal(fw_save_open(PATH, &(fw_save_desc){.world = &desc}, &save, NULL),
                     FW_ERROR_MISMATCH);
    for (int replace = 1; replace >= 0; replace--) {
        save = open_save(PATH, (fw_save_desc){.world = &desc, .replace = replace});
        assert_int_equal(fw_world_block(fw_save_world(save), gold), FW_FIRST_OWN_BLOCK + 2);
        assert_int_equal(fw_world_block(fw_save_world(save), tin),
                         block_named(fw_save_world(save), "tin"));
        fw_save_close(save);
    }
    assert_string_equal(heard(), "");
    desc.sea_level = (fw_level){true, -3};
    assert_int_equal(
        fw_save_open(PATH, &(fw_save_desc){.world = &desc, .replace = true}, &save, NULL),
        FW_ERROR_MISMATCH);
}

/* Each description rewrites the record, so a name that was lost on the way would show at the end.
 */
TEST(states_outlast_any_change_of_the_description)
{
    static const char *const names[] = {"step[facing=east,half=top]", "step[waterlogged=true]",
                                        "sconce[facing=north]",       "tar[level=3]",
                                        "torch[facing=west]",         "door[open=true]"};
    const fw_block_desc first[] = {{"step", .shape = FW_BLOCK_STAIRS},
                                   {"sconce", .shape = FW_BLOCK_TORCH},
                                   {"tar", .passable = true, .liquid = true}};
    const fw_block_desc second[] = {
        {.name = "torch"}, {"sconce", .shape = FW_BLOCK_LADDER}, {"step", .shape = FW_BLOCK_SLAB}};
    const fw_blocks_desc stages[] = {{second, .type_count = 3}, {0}, {first, .type_count = 3}};
    fw_world_desc desc = flat_blocks();
    desc.blocks = stages[2];
    fw_save *save = create_save(PATH, desc);
    for (int n = 0; n < (int)COUNT(names); n++)
        fill_with(fw_save_world(save), box_from(n, 5, 0, n, 5, 0), names[n]);
    for (int stage = 0; stage < (int)COUNT(stages); stage++) {
        commit(save);
        fw_save_close(save);
        assert_string_equal(problems_of(PATH), "");
        desc.blocks = stages[stage];
        save = open_save(PATH, (fw_save_desc){.world = &desc, .replace = true});
        fw_world *world = fw_save_world(save);
        const fw_block_type *types = fw_world_registry(world)->types;
        for (int n = 0; n < (int)COUNT(names); n++)
            assert_string_equal(types[fw_world_block(world, (fw_block_place){n, 5, 0})].full_name,
                                names[n]);
        assert_string_equal(types[fw_world_block(world, (fw_block_place){0, 5, 0})].name, "step");
        assert_near(fw_world_height(world, 1.5, 0.9), stage == 1 ? 6 : 5.5, 0);
        fill_with(world, box_from(stage, 5, 3, stage, 5, 3), "brick");
    }
    fw_save_close(save);
}

TEST(a_block_or_species_that_is_gone_is_a_placeholder_that_keeps_its_name)
{
    const fw_species_desc species[] = {{.name = "oak"},
                                       {.name = "elm", .max_scale = 3, .unscattered = true}};
    fw_world_desc with = lowland(FW_GROUND_BLOCKS), without;
    with.trees.species = species;
    with.trees.species_count = 1;
    without = with;
    with.trees.species_count = 2;
    with.blocks =
        (fw_blocks_desc){(fw_block_desc[]){{.name = "tin"}, {.name = "unused"}}, .type_count = 2};
    const fw_block_place kept = {0, 90, 0}, dug = {1, 90, 0}, added = {2, 90, 0};
    fw_save *save = create_save(PATH, with);
    uint64_t elm, oak;
    assert_ok(
        fill_blocks(fw_save_world(save), (fw_block_box){kept, dug}, FW_FIRST_OWN_BLOCK, NULL));
    assert_ok(plant(fw_save_world(save), (fw_plant_edit){"elm", 40, 40, .scale = 2.5}, &elm));
    commit(save);
    fw_save_close(save);

    save = open_save(PATH, (fw_save_desc){.world = &without, .replace = true});
    fw_world *world = fw_save_world(save);
    assert_int_equal(fw_world_block(world, dug), block_named(world, "tin"));
    assert_false(fw_world_find_block(world, "unused", &(uint16_t){0}));
    assert_true(set_block(world, dug, FW_AIR) == FW_OK && set_block(world, added, 2) == FW_OK);
    assert_ok(plant(world, (fw_plant_edit){"oak", .x = 60, .z = 40}, &oak));
    commit(save);
    fw_save_close(save);

    for (int back = 0; back < 2; back++) {
        assert_string_equal(problems_of(PATH), "");
        save = open_save(PATH, (fw_save_desc){.world = back ? &with : NULL, .replace = back});
        world = fw_save_world(save);
        fw_tree tree;
        assert_int_equal(fw_world_block(world, kept), block_named(world, "tin"));
        assert_true(fw_world_block(world, dug) == FW_AIR && fw_world_block(world, added) == 2);
        assert_ok(fw_world_tree(world, elm, &tree, NULL));
        assert_true(strcmp(tree.species, "elm") == 0 && tree.scale == 2.5);
        assert_ok(fw_world_tree(world, oak, &tree, NULL));
        fw_save_close(save);
    }
}

TEST(the_terrain_fingerprint_ignores_all_but_the_shape_of_the_ground)
{
    fw_world_desc descs[5];
    for (size_t i = 0; i < COUNT(descs); i++)
        descs[i] = lowland(FW_GROUND_BLOCKS);
    descs[1].trees.density = 2;
    descs[2].blocks = (fw_blocks_desc){&(fw_block_desc){.name = "tin"}, .type_count = 1};
    descs[3].seed++;
    descs[4].blocks.caves = 1;
    fw_save_close(create_save(PATH, descs[0]));
    fw_save_identity stored;
    assert_ok(fw_save_identify(PATH, &stored, NULL));
    for (size_t i = 0; i < COUNT(descs); i++) {
        fw_world *world = make_world(descs[i]);
        assert_int_equal(fw_world_fingerprint(world) == stored.fingerprint, i == 0);
        assert_int_equal(fw_world_terrain_fingerprint(world) == stored.terrain_fingerprint, i < 3);
        fw_world_destroy(world);
    }
}

enum { ROUNDS = RACE_CHECKING ? 12 : 60, ROW = 40 };

typedef struct builder {
    fw_save *save;
    int z;
    bool ok;
} builder;

static void *build_rows(void *user)
{
    builder *b = user;
    fw_world *world = fw_save_world(b->save);
    for (int n = 0; n < ROUNDS; n++) {
        const fw_block_box wall = box_from(n * ROW, 20, b->z, n * ROW, 80, b->z + 60);
        uint64_t id;
        b->ok &= fill_blocks(world, wall, 1, NULL) == FW_OK &&
                 plant(world, (fw_plant_edit){.x = n, .z = b->z}, &id) == FW_OK &&
                 fell(world, id) == FW_OK && fw_save_commit(b->save, NULL, NULL) == FW_OK &&
                 fw_world_block(world, (fw_block_place){n / 2 * ROW, 80, b->z}) == 1;
    }
    return NULL;
}

THREADED_TEST(threads_edit_commit_and_load_beside_a_view)
{
    fw_save_close(create_save(PATH, lowland(FW_GROUND_BLOCKS)));
    fw_save *save = open_save(PATH, (fw_save_desc){.edit_mb = 1});
    builder builders[] = {{save, -20, true}, {save, 10, true}};
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, build_rows, &builders[i]), 0);
    quarry q =
        quarry_open(fw_save_world(save), (fw_view_desc){.distance = 50, .workers.thread_count = 2});
    for (int n = 0; n < ROUNDS / 2; n++) {
        const fw_camera camera = camera_at(n * 10, 30, 0, 0, 0);
        quarry_update(&q, &camera);
    }
    assert_ok(fw_save_copy(save, "beside-1.farwood", NULL));
    assert_ok(fw_save_rescue(save, "beside-2.farwood", NULL, NULL));
    assert_true(!*problems_of(PATH) && !*problems_of("beside-1.farwood") &&
                !*problems_of("beside-2.farwood"));
    for (int i = 0; i < 2; i++)
        assert_true(pthread_join(threads[i], NULL) == 0 && builders[i].ok);
    quarry_close(&q);
    fw_save_close(save);

    save = open_save(PATH, (fw_save_desc){.read_only = true});
    for (int n = 0; n < ROUNDS; n++)
        for (int z = -20; z <= 70; z += 45)
            assert_int_equal(fw_world_block(fw_save_world(save), (fw_block_place){n * ROW, 50, z}),
                             1);
    fw_save_close(save);
}

static bool level_if_up(void *is_up, const fw_axis *x, const fw_axis *z, float *out)
{
    memset(out, 0, (size_t)x->count * z->count * sizeof *out);
    return *(const bool *)is_up;
}

TEST(a_failed_terrain_callback_is_neither_saved_nor_taken_for_another_world)
{
    bool is_up = false;
    (void)remove(PATH);
    const fw_world_desc desc = {.source = {.try_heights = level_if_up, .user = &is_up}};
    fw_world *world = make_world(desc);
    fw_save *save;
    assert_int_equal(fw_save_create(PATH, world, NULL, &save, NULL), FW_ERROR_TERRAIN);
    assert_int_equal(size_of(PATH), -1);
    is_up = true;
    assert_ok(fw_save_create(PATH, world, NULL, &save, NULL));
    fw_save_close(save);

    is_up = false;
    assert_int_equal(fw_save_open(PATH, &(fw_save_desc){.world = &desc}, &save, NULL),
                     FW_ERROR_TERRAIN);
    is_up = true;
    fw_save_close(open_save(PATH, (fw_save_desc){.world = &desc}));
}

TEST(a_lake_comes_back_near_and_far_and_can_then_be_drained)
{
    fw_save *save = create_save(PATH, lowland(FW_GROUND_SMOOTH));
    assert_ok(flatten_ground(fw_save_world(save), 0, 0, 80, 40));
    assert_ok(flatten_ground(fw_save_world(save), 0, 0, 40, 30));
    assert_ok(fill_lake(fw_save_world(save), 0, 0, 35, NULL));
    for (int is_drained = 0; is_drained < 2; is_drained++) {
        commit(save);
        fw_save_close(save);
        assert_string_equal(problems_of(PATH), "");
        save = open_save(PATH, (fw_save_desc){0});
        const fw_axis coarse = {0, 64, 0, 1};
        float level;
        assert_ok(fw_world_water_levels(fw_save_world(save), &coarse, &coarse, &level, NULL));
        assert_true(level == (is_drained ? -INFINITY : 35));
        assert_near(water_at(fw_save_world(save), 3, 3).depth, is_drained ? 0 : 5, 0);
        assert_int_equal(drain_lake(fw_save_world(save), 0, 0),
                         is_drained ? FW_ERROR_NOT_FOUND : FW_OK);
    }
    fw_save_close(save);
}

static bool turn_to_brick(void *user, fw_decoration *box)
{
    (void)user;
    for (uint32_t n = 0; n < box->x.count * box->y.count * box->z.count; n++)
        box->blocks[n] = box->blocks[n] == FW_AIR ? FW_AIR : fw_decoration_block(box, "brick");
    return true;
}

static bool leave_alone(void *user, fw_decoration *box)
{
    (void)user, (void)box;
    return true;
}

TEST(a_decorated_world_opens_only_with_the_same_decorator)
{
    fw_world_desc desc = lowland(FW_GROUND_BLOCKS);
    desc.trees.density = 0;
    desc.blocks.decorator = (fw_block_decorator){turn_to_brick, .version = 4};
    fw_save_close(create_save("decorated.farwood", desc));
    assert_string_equal(problems_of("decorated.farwood"), "");

    fw_save *save;
    fw_error error;
    assert_int_equal(fw_save_open("decorated.farwood", NULL, &save, &error),
                     FW_ERROR_INVALID_ARGUMENT);
    assert_contains(error.message, "version 4 of its program's own decorator");
    const fw_block_decorator others[] = {
        {0}, {turn_to_brick, .version = 5}, {leave_alone, .version = 4}};
    for (size_t i = 0; i < COUNT(others); i++) {
        fw_world_desc other = desc;
        other.blocks.decorator = others[i];
        assert_int_equal(
            fw_save_open("decorated.farwood", &(fw_save_desc){.world = &other}, &save, NULL),
            FW_ERROR_MISMATCH);
    }
    fw_save_close(open_save("decorated.farwood", (fw_save_desc){.world = &desc}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_decorated_world_opens_only_with_the_same_decorator),
        cmocka_unit_test(random_edits_undos_reopenings_and_queries_agree_with_a_plain_array),
        cmocka_unit_test(every_kind_of_edit_comes_back_near_and_far),
        cmocka_unit_test(a_lake_comes_back_near_and_far_and_can_then_be_drained),
        cmocka_unit_test(each_block_is_where_it_was_put_after_reopening),
        cmocka_unit_test(a_felled_tree_and_its_trunk_stay_gone),
        cmocka_unit_test(a_big_save_loads_only_what_is_asked_for_and_keeps_to_its_budget),
        cmocka_unit_test(the_hosts_data_is_read_back_at_once_and_kept_by_commits),
        cmocka_unit_test(a_second_writer_is_refused_and_a_reader_keeps_what_it_opened),
        cmocka_unit_test(a_host_brings_its_own_terrain_and_may_change_its_blocks),
        cmocka_unit_test(a_block_or_species_that_is_gone_is_a_placeholder_that_keeps_its_name),
        cmocka_unit_test(the_terrain_fingerprint_ignores_all_but_the_shape_of_the_ground),
        cmocka_unit_test(a_failed_terrain_callback_is_neither_saved_nor_taken_for_another_world),
        cmocka_unit_test(threads_edit_commit_and_load_beside_a_view),
        cmocka_unit_test(states_outlast_any_change_of_the_description),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
