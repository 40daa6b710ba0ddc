/* A NULL handle is a likely mistake, since that is what a failed creation leaves behind. */
#include "support/test.h"

#include <farwood/farwood.h>

#define assert_refused(call, what)                                                                 \
    (error.message[0] = '\0', check_refused(call, &error, what " is NULL", #call))

static void check_refused(fw_result result, const fw_error *error, const char *words,
                          const char *call)
{
    if (result != FW_ERROR_INVALID_ARGUMENT)
        FAIL("%s gave %d", call, (int)result);
    assert_contains(error->message, words);
}

TEST(queries_of_no_world_fail)
{
    const fw_region region = {0, 0, 1, 1};
    const fw_axis axis = {.step = 1, .count = 1};
    const fw_ray ray = {.direction.y = -1};
    fw_error error;
    fw_collider *collider;
    fw_tree tree;
    fw_hit hit;
    float height;
    uint16_t block;
    uint8_t rgba[4];
    assert_refused(fw_world_ground(NULL, &axis, &axis, &height, NULL, &error), "world");
    assert_refused(fw_world_water(NULL, 0, 0, &(fw_water){0}, &error), "world");
    assert_refused(fw_world_water_levels(NULL, &axis, &axis, &height, &error), "world");
    assert_refused(fw_world_blocks(NULL, (fw_block_box){0}, &block, &error), "world");
    assert_refused(
        fw_world_block_data(NULL, (fw_block_place){0}, NULL, 0, &(fw_block_data){0}, &error),
        "world");
    assert_refused(fw_world_block_data_in(NULL, (fw_block_box){0}, NULL, NULL, &error), "world");
    assert_refused(fw_world_trees(NULL, region, NULL, NULL, &error), "world");
    assert_refused(fw_world_undergrowth(NULL, region, NULL, NULL, &error), "world");
    assert_refused(fw_world_sites(NULL, region, NULL, NULL, &error), "world");
    assert_refused(fw_world_tree(NULL, 1, &tree, &error), "world");
    assert_refused(fw_world_ray(NULL, &ray, &hit, &error), "world");
    assert_refused(fw_world_map(NULL, region, 1, 1, rgba, &error), "world");
    assert_refused(fw_world_prepare(NULL, region, &error), "world");
    assert_false(fw_world_is_ready(NULL, region));
    assert_refused(fw_world_material_texture(NULL, 0, 1, rgba, &error), "world");
    assert_refused(fw_collider_create(NULL, NULL, &collider, &error), "world");
}

TEST(values_of_no_world_are_nothing)
{
    fw_region bounds;
    uint16_t id;
    assert_null(fw_world_description(NULL));
    assert_null(fw_world_registry(NULL));
    assert_null(fw_world_model(NULL, "oak"));
    assert_null(fw_world_material(NULL, 0, 0));
    assert_null(fw_world_materials(NULL, NULL));
    assert_int_equal(fw_world_fingerprint(NULL), 0);
    assert_int_equal(fw_world_terrain_fingerprint(NULL), 0);
    assert_false(fw_world_bounds(NULL, &bounds));
    assert_false(fw_world_find_block(NULL, "stone", &id));
    assert_true(isnan(fw_world_height(NULL, 0, 0)));
    assert_true(isnan(fw_world_spawn(NULL).position.y));
    assert_int_equal(fw_world_block(NULL, (fw_block_place){0}), FW_NO_BLOCK);
}

TEST(states_and_plans_need_a_registry_or_a_world)
{
    const fw_block_place at = {0};
    fw_error error;
    fw_build_plan plan;
    uint16_t id;
    assert_refused(fw_world_parse_block(NULL, "stone", &id, &error), "world");
    assert_refused(fw_block_with_state(NULL, 1, "half", "top", &id, &error), "registry");
    assert_refused(fw_plan_place(NULL, 1, NULL, (fw_vec3){0}, &plan, &error), "world");
    assert_refused(fw_plan_use(NULL, at, &plan, &error), "world");
    assert_refused(fw_plan_break(NULL, at, &plan, &error), "world");
    assert_null(fw_block_state(NULL, 1, "half"));
    assert_null(fw_block_variant(NULL, 1, NULL));
    assert_null(fw_world_block_geometry(NULL, at));
    assert_int_equal(fw_liquid_block(NULL, 1, 1, false), FW_NO_BLOCK);
}

TEST(motion_without_a_collider_fails)
{
    const fw_vec3 at = {0};
    fw_error error;
    fw_mover mover = {0};
    fw_bodies *bodies;
    bool walkable;
    assert_refused(fw_mover_step(NULL, NULL, NULL, 0.1, &mover, &error), "collider");
    assert_refused(fw_mover_walkable(NULL, NULL, at, &walkable, &error), "collider");
    assert_refused(fw_mover_place(NULL, NULL, 0, 0, &mover, &error), "collider");
    assert_refused(fw_mover_check_edit(NULL, NULL, &mover, NULL, &error), "collider");
    assert_refused(fw_movers_push(NULL, NULL, 0, &error), "collider");
    assert_refused(fw_props_set(fw_world_props(NULL), 1, NULL, &error), "props");
    assert_refused(fw_collider_shapes(NULL, at, at, &(fw_shape_visitor){0}, &error), "collider");
    assert_refused(fw_bodies_create(NULL, NULL, &bodies, &error), "collider");
}

TEST(calls_on_no_set_of_bodies_fail)
{
    fw_error error;
    fw_body body = {0};
    fw_body_id id;
    const fw_body_id *ids;
    const fw_body_pair *pairs;
    const fw_contact *contacts;
    size_t count;
    assert_refused(fw_bodies_add(NULL, &body, &id, &error), "bodies");
    assert_refused(fw_bodies_set(NULL, 1, &body, &error), "bodies");
    assert_refused(fw_bodies_step(NULL, 0.1, &contacts, &count, &error), "bodies");
    assert_refused(fw_bodies_all(NULL, &ids, &count, &error), "bodies");
    assert_refused(fw_bodies_near(NULL, body.position, 1, &ids, &count, &error), "bodies");
    assert_refused(fw_bodies_pairs(NULL, 0, &pairs, &count, &error), "bodies");
    assert_false(fw_bodies_remove(NULL, 1));
    assert_false(fw_bodies_get(NULL, 1, &body));
}

TEST(calls_on_no_simulation_fail)
{
    fw_error error;
    fw_sim *sim;
    assert_refused(fw_sim_create(NULL, NULL, &sim, &error), "world");
    assert_refused(fw_sim_step(NULL, &error), "simulation");
    assert_refused(fw_sim_update(NULL, 1, &error), "simulation");
    assert_refused(fw_sim_focus(NULL, NULL, 0, &error), "simulation");
    assert_refused(fw_sim_disturb(NULL, (fw_block_box){0}, &error), "simulation");
    assert_int_equal(fw_sim_statistics(NULL).steps, 0);
    fw_sim_destroy(NULL);
}

TEST(no_mesher_and_no_atlas_give_nothing)
{
    fw_error error;
    const fw_quad *quads;
    size_t count;
    float rectangle[4] = {1, 1, 1, 1};
    assert_refused(fw_mesher_run(NULL, &(fw_volume){0}, &quads, &count, &error), "mesher");
    fw_atlas_uv(NULL, fw_atlas_find(NULL, "stone"), 0, rectangle);
    assert_true(rectangle[2] == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queries_of_no_world_fail),
        cmocka_unit_test(values_of_no_world_are_nothing),
        cmocka_unit_test(motion_without_a_collider_fails),
        cmocka_unit_test(calls_on_no_set_of_bodies_fail),
        cmocka_unit_test(calls_on_no_simulation_fail),
        cmocka_unit_test(no_mesher_and_no_atlas_give_nothing),
        cmocka_unit_test(states_and_plans_need_a_registry_or_a_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
