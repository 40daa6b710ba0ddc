#include "support/test.h"

#include "support/hooks.h"
#include "support/worlds.h"

typedef struct list {
    fw_tree trees[20000];
    size_t count;
} list;

static bool add(void *user, const fw_tree *tree)
{
    list *l = user;
    assert_true(l->count < COUNT(l->trees));
    l->trees[l->count++] = *tree;
    return true;
}

static int by_id(const void *a, const void *b)
{
    const uint64_t x = ((const fw_tree *)a)->id, y = ((const fw_tree *)b)->id;
    return (x > y) - (x < y);
}

static void list_trees(const fw_world *world, fw_region region, list *l)
{
    assert_ok(fw_world_trees(world, region, add, l, NULL));
    qsort(l->trees, l->count, sizeof *l->trees, by_id);
}

static list whole, parts;

TEST(an_area_lists_the_same_trees_however_it_is_cut)
{
    fw_world *world = make_world((fw_world_desc){.trees = {.density = 1, .min_chance = 0.3}});
    const double centres[] = {0, -1e9 + 400, 1e9 - 400};
    for (size_t i = 0; i < COUNT(centres); i++) {
        const double c = centres[i], cuts[] = {c - 400, c - 128, c - 3.7, c + 91.01, c + 400};
        whole.count = parts.count = 0;
        list_trees(world, (fw_region){cuts[0], cuts[0], cuts[4], cuts[4]}, &whole);
        for (int n = 15; n >= 0; n--)
            list_trees(world,
                       (fw_region){cuts[n % 4], cuts[n / 4], cuts[n % 4 + 1], cuts[n / 4 + 1]},
                       &parts);
        assert_true(whole.count > 2000);
        assert_int_equal(whole.count, parts.count);
        for (size_t n = 0; n < whole.count; n++) /* up to the padding */
            assert_memory_equal(&whole.trees[n], &parts.trees[n], offsetof(fw_tree, fixture) + 1);
        for (size_t n = 1; n < whole.count; n++)
            assert_true(whole.trees[n].id != whole.trees[n - 1].id);
    }
    fw_world_destroy(world);
}

TEST(every_tree_keeps_to_the_rules)
{
    fw_world_desc desc = faceted_island();
    desc.trees.margin = 0.2;
    desc.trees.lowest = (fw_level){true, 1};
    desc.trees.highest = (fw_level){true, 11};
    desc.trees.clearing = 16;
    desc.trees.max_slope = 20;
    fw_world *world = make_world(desc);
    whole.count = 0;
    list_trees(world, (fw_region){-999, -999, 999, 999}, &whole);
    assert_true(whole.count > 500);

    bool taken[128][128] = {{0}};
    double yaws = 0, scales = 0;
    for (const fw_tree *tree = whole.trees; tree < whole.trees + whole.count; tree++) {
        const double x = tree->position.x, z = tree->position.z;
        const double ground = fw_world_height(world, x, z);
        assert_near(tree->position.y, ground - 0.15, 1e-9);
        assert_near(ground, 6, 5);
        assert_true(hypot(x, z) >= 16);
        assert_near(x / 4 - floor(x / 4), 0.5, 0.3);
        assert_near(z / 4 - floor(z / 4), 0.5, 0.3);
        assert_near(tree->scale, 1.1, 0.3);
        const double slope = hypot(fw_world_height(world, x + 1e-7, z) - ground,
                                   fw_world_height(world, x, z + 1e-7) - ground) /
                             1e-7;
        assert_true(slope < tan(20.01 * M_PI / 180));

        bool *square = &taken[(int)floor(x / 4) + 64][(int)floor(z / 4) + 64];
        assert_false(*square);
        *square = true;
        yaws += tree->yaw;
        scales += tree->scale;
    }
    assert_near(yaws / (double)whole.count, 180, 15);
    assert_near(scales / (double)whole.count, 1.1, 0.03);
    fw_world_destroy(world);
}

TEST(less_density_thins_the_same_wood)
{
    fw_world_desc desc = faceted_island();
    list *lists[] = {&whole, &parts};
    for (int i = 0; i < 2; i++) {
        desc.trees.density = i ? 0.5 : 1;
        fw_world *world = make_world(desc);
        lists[i]->count = 0;
        list_trees(world, (fw_region){-256, -256, 256, 256}, lists[i]);
        fw_world_destroy(world);
    }
    assert_near((double)parts.count / (double)whole.count, 0.5, 0.05);
    for (size_t n = 0; n < parts.count; n++)
        assert_non_null(bsearch(&parts.trees[n], whole.trees, whole.count, sizeof(fw_tree), by_id));
}

TEST(a_ray_meets_the_trunk_that_it_is_aimed_at)
{
    fw_world_desc desc = faceted_island();
    desc.trees.margin = 0.25;
    fw_world *world = make_world(desc);
    whole.count = 0;
    list_trees(world, (fw_region){-60, -60, 60, 60}, &whole);
    assert_true(whole.count > 50);
    for (const fw_tree *tree = whole.trees; tree < whole.trees + whole.count; tree++) {
        const fw_vec3 at = tree->position;
        fw_ray ray = {{at.x - 1, at.y + 2, at.z}, {1, 0, 0}, .max_distance = 1.5};
        fw_hit hit;
        assert_ok(fw_world_ray(world, &ray, &hit, NULL));
        assert_true(hit.kind == FW_HIT_TREE && hit.tree == tree->id);
        assert_near(hit.distance, 1 - tree->trunk_radius, 1e-9);
        assert_near(hit.normal.x, -1, 1e-9);
        assert_near(tree->trunk_radius,
                    (strcmp(tree->species, "birch") ? 0.175 : 0.1) * tree->scale, 1e-9);

        ray.origin.z += 0.3;
        assert_ok(fw_world_ray(world, &ray, &hit, NULL));
        assert_int_equal(hit.kind, FW_HIT_NONE);

        ray = (fw_ray){{at.x, 500, at.z}, {0, -1, 0}, .max_distance = 0};
        assert_ok(fw_world_ray(world, &ray, &hit, NULL));
        assert_true(hit.kind == FW_HIT_TREE && hit.normal.y == 1);
        ray.no_trees = true;
        assert_ok(fw_world_ray(world, &ray, &hit, NULL));
        assert_near(hit.position.y, at.y + 0.15, 1e-6);
    }
    fw_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_area_lists_the_same_trees_however_it_is_cut),
        cmocka_unit_test(every_tree_keeps_to_the_rules),
        cmocka_unit_test(less_density_thins_the_same_wood),
        cmocka_unit_test(a_ray_meets_the_trunk_that_it_is_aimed_at),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
