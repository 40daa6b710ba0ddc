/* Pinned results of each kind of arithmetic, for a host that compiles the core with its own flags.
 */
#include <farwood/farwood.h>

#include "base/error.h"
#include "base/hash.h"

enum { TICKS = 240 };

static const struct trial {
    const char *name;
    fw_ground ground;
    fw_terrain_shape shape;
    uint64_t fingerprint, walk;
} trials[] = {
    {"mountains", FW_GROUND_SMOOTH, FW_SHAPE_MOUNTAINS, 0xde24e97cde4b867f, 0xc6e169b9cb58c1a9},
    {"hills", FW_GROUND_SMOOTH, FW_SHAPE_HILLS, 0x4d3fb0f67ae0d0f8, 0x18e9f7fa8337484a},
    {"blocks", FW_GROUND_BLOCKS, FW_SHAPE_DIAMOND_SQUARE, 0x0ba74900410a9d1f, 0x93a697c0ad17cdc4}};

static fw_result walk(const fw_world *world, uint64_t *out_hash, fw_error *error)
{
    fw_collider *collider;
    fw_mover mover = {.position = {1e6, fw_world_height(world, 1e6, -3) + 1, -3}};
    fw_result result = fw_collider_create(world, NULL, &collider, error);
    for (int tick = 0; result == FW_OK && tick < TICKS; tick++) {
        const fw_mover_input input = {.move = {0.7, 0, tick & 64 ? -0.6 : 0.9},
                                      .jump = tick % 50 == 0};
        result = fw_mover_step(collider, NULL, &input, 1.0 / 30, &mover, error);
    }
    fw_collider_destroy(collider);
    const fw_vec3 at = mover.position;
    *out_hash = fwi_hash_double(fwi_hash_double(fwi_hash_double(0, at.x), at.y), at.z);
    return result;
}

static fw_result run(const struct trial *trial, fw_world_desc desc, fw_error *error)
{
    desc.ground = trial->ground;
    desc.terrain.shape = trial->shape;
    fw_world *world;
    uint64_t walked = 0;
    fw_result result = fw_world_create(&desc, &world, error);
    if (result != FW_OK)
        return result;
    const uint64_t fingerprint = fw_world_fingerprint(world);
    result = walk(world, &walked, error);
    fw_world_destroy(world);
    if (result == FW_OK && (fingerprint != trial->fingerprint || walked != trial->walk))
        return FWI_FAIL(
            error, FW_ERROR_MISMATCH,
            "this build differs from others in %s %s%s; compile Farwood with no fast math and no "
            "fused multiply-add (-ffp-contract=off)",
            fingerprint != trial->fingerprint ? "generating" : "walking on", trial->name,
            desc.no_simd ? " in portable C" : "");
    return result;
}

fw_result fw_self_test(const fw_allocator *allocator, fw_error *error)
{
    fw_world_desc desc = {.seed = 7,
                          .terrain.cliffs = 20,
                          .trees = {.density = 1, .min_chance = 0.3},
                          .blocks = {.caves = 1, .overhangs = 1},
                          .allocator = allocator ? *allocator : (fw_allocator){0}};
    fw_result result = FW_OK;
    for (size_t n = 0; result == FW_OK && n < 2 * sizeof trials / sizeof *trials; n++) {
        desc.no_simd = n & 1;
        result = run(&trials[n / 2], desc, error);
    }
    return result;
}
