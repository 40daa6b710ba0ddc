/* What grows in generator 2's biomes, nearby and from afar. */
#include "support/test.h"

#include "support/hooks.h"
#include "support/worlds.h"

#include "gen/weighted_names.h"
#include "world/ground/ground.h"

static const fw_ground grounds[] = {FW_GROUND_SMOOTH, FW_GROUND_BLOCKS};
static fw_world *worlds[COUNT(grounds)];

typedef struct census {
    const fw_world *world;
    const char *biome; /* NULL counts all */
    size_t count, strays, wet;
    size_t of_species[FW_MAX_SPECIES];
} census;

static fw_world_desc wooded(fw_ground ground)
{
    return (fw_world_desc){.generator = 2, .seed = 1, .ground = ground, .trees.density = 1};
}

static bool biome_names(const fw_world *world, const char *biome, const char *species)
{
    const fw_biome_desc *row = world->generator->biomes;
    while (strcmp(row->name, biome) != 0)
        row++;
    fwi_weighted_name entry;
    for (const char *list = row->species; fwi_weighted_next(&list, &entry);)
        if (strcmp(entry.name, species) == 0)
            return true;
    return false;
}

static bool count_plant(void *user, const fw_tree *tree)
{
    census *c = user;
    const char *biome = fw_world_biome(c->world, tree->position.x, tree->position.z);
    if (c->biome && strcmp(biome, c->biome) != 0)
        return true;
    c->count++;
    c->strays += !biome_names(c->world, biome, tree->species);
    c->of_species[fwi_flora_find(c->world->flora, tree->species)]++;
    return true;
}

static census count_over_continent(const fw_world *world, const char *biome)
{
    census c = {world, biome, 0, 0, 0, {0}};
    for (int j = -20; j < 20; j++) {
        for (int i = -20; i < 20; i++) {
            const fw_region plot = {i * 4000, j * 4000, i * 4000 + 32, j * 4000 + 32};
            assert_ok(fw_world_trees(world, plot, count_plant, &c, NULL));
            assert_ok(fw_world_undergrowth(world, plot, count_plant, &c, NULL));
        }
    }
    return c;
}

TEST(the_default_species_grow_in_the_biomes_that_name_them)
{
    for (size_t i = 0; i < COUNT(grounds); i++) {
        const census c = count_over_continent(worlds[i], NULL);
        size_t kinds = 0;
        for (uint32_t s = 0; s < FW_MAX_SPECIES; s++)
            kinds += c.of_species[s] > 0;
        assert_true(c.count > 2000 && kinds + 2 >= worlds[i]->flora->species_count && kinds > 8);

        /* A few squares share one sample, so a plant may stand just over a border. */
        assert_true(c.strays < c.count / 40);
    }
}

static bool count_wet(void *user, const fw_tree *tree)
{
    census *c = user;
    fw_water water;
    assert_ok(fw_world_water(c->world, tree->position.x, tree->position.z, &water, NULL));
    c->count++;
    c->wet += water.kind != FW_WATER_NONE;
    return true;
}

static bool count_along_river(void *user, const fw_river *river)
{
    census *c = user;
    const fw_vec3 at = river->points[river->point_count / 2];
    const fw_region around = {at.x - 30, at.z - 30, at.x + 30, at.z + 30};
    assert_ok(fw_world_trees(c->world, around, count_wet, c, NULL));
    assert_ok(fw_world_undergrowth(c->world, around, count_wet, c, NULL));
    return c->count < 12000;
}

/* Among blocks there is no rock, which is all that ice and beaches name. */
TEST(a_biome_that_names_no_tree_has_none)
{
    for (size_t i = 0; i < COUNT(grounds); i++) {
        const fwi_flora *flora = worlds[i]->flora;
        for (uint32_t b = 0; b < worlds[i]->generator->biome_count; b++) {
            const char *biome = worlds[i]->generator->biomes[b].name;
            for (const fwi_species *s = flora->species; s < flora->species + flora->species_count;
                 s++)
                if (s->fitness[b] > 0 && !biome_names(worlds[i], biome, s->desc->name))
                    FAIL("%s grows in %s", s->desc->name, biome);
        }
    }
}

TEST(nothing_grows_in_a_river_or_a_lake)
{
    for (size_t i = 0; i < COUNT(grounds); i++) {
        census c = {.world = worlds[i]};
        assert_ok(fw_world_rivers(worlds[i], (fw_region){-2e4, -2e4, 2e4, 2e4}, count_along_river,
                                  &c, NULL));
        assert_true(c.count > 1000);
        assert_int_equal(c.wet, 0);
    }
}

static bool count_wet_site(void *user, const fw_site *site)
{
    for (int step = -4; step <= 4; step++)
        count_wet(user,
                  &(fw_tree){.position = fwi_along(site->position, (fw_vec3){4, 0, 0}, step)});
    return true;
}

TEST(no_river_runs_through_a_site)
{
    const fw_site_desc camp = {"camp", .spacing = 150, .chance = 1, .max_slope = 45};
    fw_world_desc desc = wooded(FW_GROUND_SMOOTH);
    desc.trees.sites = &camp;
    desc.trees.site_count = 1;
    fw_world *world = make_world(desc);
    census c = {.world = world};
    assert_ok(fw_world_sites(world, (fw_region){-4e3, -4e3, 4e3, 4e3}, count_wet_site, &c, NULL));
    assert_true(c.count > 5000);
    assert_int_equal(c.wet, 0);
    fw_world_destroy(world);
}

static bool count_tree(void *user, const fw_tree *tree)
{
    (void)tree;
    ++*(double *)user;
    return true;
}

TEST(the_far_canopy_has_as_many_stems_as_there_are_trees)
{
    static fwi_patch patch;
    const double step = 4, side = step * FWI_PATCH_STEPS;
    size_t open = 0, closed = 0;
    for (int n = 0; n < 100; n++) {
        const double x = (n % 10 - 5) * 12000.0, z = (n - 50) * 1200.0;
        double trees = 0;
        assert_ok(fw_world_trees(worlds[0], (fw_region){x, z, x + side, z + side}, count_tree,
                                 &trees, NULL));
        assert_true(fwi_ground_patch(worlds[0], (fw_axis){x, step, 0, FWI_PATCH_SIDE},
                                     (fw_axis){z, step, 0, FWI_PATCH_SIDE}, &patch));
        assert_near(patch.stems * side * side, trees, 25 + 0.25 * trees);
        open += trees < 40;
        closed += trees > 600;
    }
    assert_true(open > 5 && closed > 5);
}

TEST(a_species_that_no_biome_names_grows_where_its_shape_does)
{
    const fw_species_desc species[] = {
        {.name = "elm"}, {"saguaro", .shape = "cactus"}, {"thistle", .spacing = 9}};
    fw_world_desc desc = wooded(FW_GROUND_SMOOTH);
    desc.trees.species = species;
    desc.trees.species_count = COUNT(species);
    fw_world *world = make_world(desc);
    const census forest = count_over_continent(world, "forest");
    assert_true(forest.of_species[0] > 500 && forest.of_species[1] == 0 &&
                forest.of_species[2] > 100);
    const census all = count_over_continent(world, NULL);
    assert_true(all.of_species[1] > 0);

    /* The taiga has none of its own trees in this world. */
    assert_true(count_over_continent(world, "taiga").of_species[0] > 100);
    fw_world_destroy(world);
}

TEST(a_biomes_row_sets_its_woods_and_their_mix)
{
    const fw_biome_desc rows[] = {{"forest", .woods = {true, 1}, .species = "palm 3, acacia"},
                                  {"taiga", .species = "none"}};
    const fw_species_desc species[] = {{.name = "palm"}, {.name = "acacia"}};
    fw_world_desc desc = wooded(FW_GROUND_SMOOTH);
    desc.land = (fw_land_desc){.biomes = rows, .biome_count = COUNT(rows)};
    desc.trees.species = species;
    desc.trees.species_count = COUNT(species);
    fw_world *world = make_world(desc);
    const census forest = count_over_continent(world, "forest");
    assert_near((double)forest.of_species[0] / (double)forest.count, 0.75, 0.04);
    assert_true(count_over_continent(world, "taiga").count < forest.count / 100);
    fw_world_destroy(world);
}

TEST(a_name_alone_gives_a_newer_shape_only_under_generator_2)
{
    const fw_species_desc species[] = {{.name = "spruce"}, {"tree", .shape = "willow"}};
    for (uint32_t generator = 1; generator <= 2; generator++) {
        fw_world *world = make_world((fw_world_desc){
            .generator = generator, .trees = {.species = species, .species_count = 2}});
        const fw_species_desc *kept = fw_world_description(world)->trees.species;
        assert_string_equal(kept[0].shape, generator == 1 ? "oak" : "spruce");
        assert_string_equal(kept[1].shape, "willow");
        fw_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_species_grow_in_the_biomes_that_name_them),
        cmocka_unit_test(a_biome_that_names_no_tree_has_none),
        cmocka_unit_test(nothing_grows_in_a_river_or_a_lake),
        cmocka_unit_test(no_river_runs_through_a_site),
        cmocka_unit_test(the_far_canopy_has_as_many_stems_as_there_are_trees),
        cmocka_unit_test(a_species_that_no_biome_names_grows_where_its_shape_does),
        cmocka_unit_test(a_biomes_row_sets_its_woods_and_their_mix),
        cmocka_unit_test(a_name_alone_gives_a_newer_shape_only_under_generator_2),
    };
    for (size_t i = 0; i < COUNT(grounds); i++) {
        const fw_world_desc desc = wooded(grounds[i]);
        if (fw_world_create(&desc, &worlds[i], NULL) != FW_OK)
            return 1;
    }
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    for (size_t i = 0; i < COUNT(grounds); i++)
        fw_world_destroy(worlds[i]);
    return failures;
}
