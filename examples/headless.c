/* What a server asks of a world. There is no camera and no GL, and nothing to load first. */
#include <farwood/farwood.h>

#include <stdio.h>
#include <stdlib.h>

static fw_error error;

static void check(fw_result result)
{
    if (result != FW_OK) {
        (void)fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

static bool keep_first(void *user, const fw_tree *tree)
{
    *(fw_tree *)user = *tree;
    return false;
}

int main(void)
{
    check(fw_self_test(NULL, &error)); /* checks that this machine agrees with the players' */
    const fw_world_desc desc = {
        .seed = 7, .terrain.shape = FW_SHAPE_HILLS, .trees = {.density = 1, .min_chance = 0.5}};
    fw_world *world;
    check(fw_world_create(&desc, &world, &error));
    printf("A million kilometres east, the ground is at %.2f m.\n", fw_world_height(world, 1e9, 0));

    fw_tree tree = {0};
    check(fw_world_trees(world, (fw_region){0, 0, 100, 100}, keep_first, &tree, &error));
    const fw_vec3 foot = tree.position;
    const fw_ray arrow = {.origin = {foot.x - 2, foot.y + 1.5, foot.z}, .direction = {1, 0, 0}};
    fw_hit hit;
    check(fw_world_ray(world, &arrow, &hit, &error));
    if (hit.kind != FW_HIT_TREE)
        return 1;
    printf("An arrow hits the %s after %.2f m, and fells it.\n", tree.species, hit.distance);
    check(fw_world_edit(world, &(fw_edit){FW_EDIT_FELL, .fell = {hit.tree}}, 1, &error));

    fw_collider *collider;
    fw_mover player = {.position = arrow.origin};
    check(fw_collider_create(world, NULL, &collider, &error));
    for (int tick = 0; tick < 60; tick++)
        check(fw_mover_step(collider, NULL, &(fw_mover_input){.move = {1, 0, 0}}, 1.0 / 30, &player,
                            &error));
    printf("In two seconds a player walks %.2f m past where it stood.\n",
           player.position.x - foot.x);

    fw_collider_destroy(collider);
    fw_world_destroy(world);
    return player.position.x > foot.x ? 0 : 1;
}
