#include "fuzz.h"

const fuzz_target *const fuzz_targets[] = {&hgt_target,      &raw_target,
                                           &vox_target,      &csv_target,
                                           &world_target,    &edit_target,
                                           &record_target,   &description_target,
                                           &server_target,   &client_target,
                                           &entities_target, &gltf_target,
                                           &obj_target,      NULL};

static heap memory = {.most_bytes = 128000000};

fw_allocator fuzz_allocator(void)
{
    return heap_allocator(&memory);
}

bool fuzz_run(const fuzz_target *target, const uint8_t *bytes, size_t size)
{
    const bool taken = target->run(bytes, size);
    if (memory.blocks)
        FAIL("%s left %ld blocks of memory", target->name, (long)memory.blocks);
    return taken;
}

bool accepted(fw_result result, const fw_error *error)
{
    if (result != FW_OK && (!*error->message || strpbrk(error->message, "\n\r\033")))
        FAIL("error %d has the message \"%s\"", result, error->message);
    return result == FW_OK;
}

fw_world *fuzz_world(fw_ground ground)
{
    /* Building and measuring a model is most of the cost of a world, so this has the simplest. */
    static const fw_species_desc tree = {"tree", "grass", .height = 5, .trunk_radius = 0.3};
    static const fw_species_desc pine = {.name = "pine"};
    return make_world(
        (fw_world_desc){.ground = ground,
                        .terrain = {.shape = FW_SHAPE_HILLS, .amplitude = 3, .octaves = 1},
                        .trees = {.density = 1,
                                  .min_chance = 0.3,
                                  .species = ground ? &pine : &tree,
                                  .species_count = 1},
                        .allocator = fuzz_allocator()});
}

static bool is_sound(void *user, const fw_tree *tree)
{
    assert_true(isfinite(tree->position.x + tree->position.y + tree->position.z + tree->height));
    return ++*(int *)user < 100;
}

void question(const fw_world *world)
{
    if (fw_world_description(world)->generator == 2)
        return; /* each input would solve a continent */
    const double height = fw_world_height(world, 1.5, 2.5);
    assert_true(isfinite(height));
    fw_hit hit;
    fw_error error = {""};
    const fw_ray ray = {
        .origin = {1.5, height + 3, 2.5}, .direction = {1, -1, 0.5}, .max_distance = 9};
    accepted(fw_world_ray(world, &ray, &hit, &error), &error);
    accepted(fw_world_trees(world, (fw_region){-9, -9, 9, 9}, is_sound, &(int){0}, &error), &error);
    fw_water water;
    accepted(fw_world_water(world, 1.5, 2.5, &water, &error), &error);
    assert_true(isfinite(water.level) && water.depth >= 0);
    (void)fw_world_material(world, 1.25, 1.25);
    const uint16_t block = fw_world_block(world, (fw_block_place){1, 2, 3});
    assert_true(block == FW_AIR || block < fw_world_registry(world)->type_count);
}
