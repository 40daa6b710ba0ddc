/* Species that are solid as a box or a mesh. */
#include "prop_scenes.h"
#include "support/quarry.h"

static land land_of(fw_species_desc species)
{
    fw_world_desc desc = level_world(false);
    desc.trees = (fw_trees_desc){.species = &species, .species_count = 1};
    return open_land(desc);
}

static uint64_t plant_one(land l, double yaw)
{
    uint64_t id;
    assert_ok(plant(l.world, (fw_plant_edit){.x = 16, .z = 0, .yaw = yaw, .scale = 1}, &id));
    return id;
}

/* Whether a ray from above hits it 0.25 of its height from its axis, which a trunk never reaches.
 */
static bool is_broad(fw_species_desc species)
{
    species.height = 4;
    const land l = land_of(species);
    plant_one(l, 0);
    const fw_hit hit = cast(l, (fw_ray){{17, 9, 0.1}, .direction = {0, -1, 0}});
    close_land(l);
    return hit.kind == FW_HIT_TREE && hit.position.y > 2.5;
}

TEST(by_default_a_building_or_a_rock_is_a_mesh_and_a_plant_a_trunk)
{
    static model_maker tree, rock, fern;
    make_box(&tree, (fw_vec3){-0.1, 0, -0.1}, (fw_vec3){0.1, 2, 0.1});
    make_box(&tree, (fw_vec3){-2, 1, -2}, (fw_vec3){2, 4, 2});
    make_box(&rock, (fw_vec3){-0.5, 0, -0.5}, (fw_vec3){0.5, 1, 0.5});
    make_box(&rock, (fw_vec3){-2, 0.4, -2}, (fw_vec3){2, 4, 2});
    const fw_vec3 c[] = {{-2, 0, -2}, {-2, 0, 2}, {2, 4, 2}, {2, 4, -2}};
    make_quad(&fern, c[0], c[1], c[2], c[3]);
    make_quad(&fern, c[3], c[2], c[1], c[0]);
    fw_model leafy = rock.model;
    leafy.texture = (fw_image){.rgba = (const uint8_t[]){0, 90, 0, 0}, .width = 1, .height = 1};

    assert_true(is_broad((fw_species_desc){"house", .model = house_model()}));
    assert_true(is_broad((fw_species_desc){"boulder", .model = &rock.model, .spacing = 30}));
    assert_true(is_broad((fw_species_desc){"rock", .model = &tree.model}));
    assert_false(is_broad((fw_species_desc){"fir", .model = &tree.model}));
    assert_false(is_broad((fw_species_desc){"shrub", .model = &leafy}));
    assert_false(is_broad((fw_species_desc){"pine", .model = &rock.model}));
    assert_false(is_broad((fw_species_desc){"fern", .model = &fern.model, .spacing = 30}));
    assert_false(is_broad((fw_species_desc){"house", .model = house_model(), .trunk_radius = 0.5}));
    assert_false(is_broad((fw_species_desc){"house", .model = house_model(), .passable = true}));
    assert_false(is_broad((fw_species_desc){.name = "oak"}));

    assert_true(is_broad((fw_species_desc){"oak", .collision = FW_COLLISION_BOX}));
    assert_true(
        is_broad((fw_species_desc){"fir", .model = &tree.model, .collision = FW_COLLISION_MESH}));
    assert_false(is_broad(
        (fw_species_desc){"house", .model = house_model(), .collision = FW_COLLISION_TRUNK}));
}

TEST(a_vast_species_cannot_be_a_mesh)
{
    fw_species_desc town = {"town", .model = house_model(), .height = 100};
    fw_world_desc desc = {.trees = {.species = &town, .species_count = 1}};
    fw_world_destroy(make_world(desc));
    town.collision = FW_COLLISION_MESH;
    fw_world *world;
    fw_error error;
    assert_int_equal(fw_world_create(&desc, &world, &error), FW_ERROR_LIMIT);
    assert_contains(error.message, "128");
}

TEST(a_planted_house_has_walls_and_a_door_until_it_is_felled)
{
    const land l = land_of((fw_species_desc){"house", .model = house_model(), .height = 3});
    const uint64_t id = plant_one(l, 60);
    fw_tree tree;
    assert_ok(fw_world_tree(l.world, id, &tree, NULL));

    /* A model is centred on its bounds, which the ramp takes 1.4 m to the east. */
    fw_prop house = {tree.position, .yaw = tree.yaw};
    house.position = from_prop(&house, (fw_vec3){-1.4, 0, 0});
    const fw_vec3 inside = from_prop(&house, (fw_vec3){-2, 0, 0});
    const fw_mover outside = {.position = from_prop(&house, (fw_vec3){-2, 0.15, 7})};
    fw_mover m = outside;
    assert_false(walk_to(l, NULL, inside, &m));
    assert_true(walk_to(l, NULL, from_prop(&house, (fw_vec3){0, 0, 6}), &m));
    assert_true(walk_to(l, NULL, house.position, &m));
    assert_near(m.position.y, 0.05, 1e-6);
    for (int swept = 0; swept < 2; swept++) {
        fw_ray up = {{inside.x, 1, inside.z}, {0, 1, 0}, 9, .radius = 0.1 * swept};
        const fw_hit roof = cast(l, up);
        assert_true(roof.kind == FW_HIT_TREE && roof.tree == id && !roof.prop);
        assert_near(roof.position.y, 2.65, 1e-5);
        up.no_trunks = true;
        assert_int_equal(cast(l, up).tree, id);
        up.no_trees = true;
        assert_false(cast(l, up).kind);
    }

    assert_ok(flatten_ground(l.world, 16, 0, 3, -5)); /* the house sinks with its middle */
    assert_true(walkable(l, NULL, outside.position.x, 0, outside.position.z));
    m = mover_at(from_prop(&house, (fw_vec3){-4, 0, 4}).x, 9,
                 from_prop(&house, (fw_vec3){-4, 0, 4}).z);
    go(l, NULL, 0, 0, 60, &m);
    assert_near(m.position.y, 0, 0.01);

    assert_ok(flatten_ground(l.world, 16, 0, 30, 0));
    m = outside;
    assert_false(walk_to(l, NULL, inside, &m));
    assert_ok(fell(l.world, id));
    assert_true(walk_to(l, NULL, inside, &m));
    close_land(l);
}

TEST(a_ray_with_no_trunks_passes_through_one)
{
    const land l = land_of((fw_species_desc){.name = "oak"});
    plant_one(l, 0);
    for (int n = 0; n < 4; n++) {
        const fw_ray ray = {
            {0, 1, 0}, {1, 0, 0}, 30, .radius = n / 2 ? 0.1 : 0, .no_trunks = n % 2};
        assert_int_equal(cast(l, ray).kind, n % 2 ? FW_HIT_NONE : FW_HIT_TREE);
    }
    close_land(l);
}

static bool note_tree(void *user, const fw_tree *tree)
{
    *(fw_tree *)user = *tree;
    return false;
}

TEST(the_props_of_a_site_and_undergrowth_are_solid)
{
    const fw_species_desc species[] = {
        {"hut", .model = house_model(), .height = 3, .unscattered = true,
         .collision = FW_COLLISION_BOX},
        {"rock", .height = 2, .spacing = 90, .collision = FW_COLLISION_MESH},
        {"oak", .density = 0.0001, .lowest = {true, 999}}};
    fw_world_desc desc = level_world(false);
    desc.trees = (fw_trees_desc){.density = 1,
                                 .species = species,
                                 .species_count = COUNT(species),
                                 .sites = &(fw_site_desc){"farm", 200, 1, .center = "hut"},
                                 .site_count = 1};
    const land l = open_land(desc);
    const fw_region region = {-400, -400, 400, 400};
    fw_tree found[2] = {{0}};
    assert_ok(fw_world_trees(l.world, region, note_tree, &found[0], NULL));
    assert_ok(fw_world_undergrowth(l.world, region, note_tree, &found[1], NULL));
    for (const fw_tree *tree = found; tree < found + 2; tree++) {
        const fw_vec3 above = {tree->position.x, 9, tree->position.z};
        const fw_hit top = cast(l, (fw_ray){above, .direction = {0, -1, 0}});
        assert_true(tree->id && top.tree == tree->id && top.fixture);
        assert_true(top.position.y > 0.75 * tree->height - 0.15);
        fw_mover m = {.position = above};
        go(l, NULL, 0, 0, 30, &m);
        assert_near(m.position.y, top.position.y, 0.2);
    }
    close_land(l);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(by_default_a_building_or_a_rock_is_a_mesh_and_a_plant_a_trunk),
        cmocka_unit_test(a_vast_species_cannot_be_a_mesh),
        cmocka_unit_test(a_planted_house_has_walls_and_a_door_until_it_is_felled),
        cmocka_unit_test(a_ray_with_no_trunks_passes_through_one),
        cmocka_unit_test(the_props_of_a_site_and_undergrowth_are_solid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
