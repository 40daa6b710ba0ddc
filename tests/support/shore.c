#include "support/shore.h"

#include "base/hash.h"
#include "support/hooks.h"
#include "support/test.h"

enum { STONE = 1, WATER = 10 };

static void shore_blocks(void *user, const fw_axis *x, const fw_axis *y, const fw_axis *z,
                         uint16_t *out)
{
    (void)user;
    for (uint32_t k = 0; k < z->count; k++) {
        for (uint32_t j = 0; j < y->count; j++) {
            const double height = fw_axis_at(y, j);
            const uint16_t sea = height < -SHORE_DEPTH ? STONE : height < 0 ? WATER : FW_AIR;
            for (uint32_t i = 0; i < x->count; i++)
                *out++ = fw_axis_at(x, i) < SHORE_X ? sea : height < 1 ? STONE : FW_AIR;
        }
    }
}

fw_world_desc shore(void)
{
    static const fw_block_desc types[] = {
        {"oil", .passable = true, .liquid = true, .flow_reach = 2},
        {"tar", .passable = true, .liquid = true, .flow_delay = 3, .hardens_into = "gravel"},
        {"ash", .falls = true}};
    return (fw_world_desc){
        .ground = FW_GROUND_BLOCKS,
        .sea_level = {true, 0},
        .blocks = {types, COUNT(types),
                   .source = {shore_blocks, .min_height = -100, .max_height = 1}}};
}

void put_block(fw_world *world, int32_t x, int32_t y, int32_t z, const char *block)
{
    fill_with(world, box_from(x, y, z, x, y, z), block);
}

fw_sim *make_sim(fw_world *world, fw_sim_desc desc)
{
    fw_sim *sim;
    assert_ok(fw_sim_create(world, &desc, &sim, NULL));
    return sim;
}

void take_steps(fw_sim *sim, uint32_t count)
{
    fw_error error;
    for (; count > 0; count--)
        if (fw_sim_step(sim, &error) != FW_OK)
            FAIL("a step failed: %s", error.message);
}

uint32_t run_to_rest(fw_sim *sim)
{
    enum { MOST_STEPS = 100000 };
    uint32_t steps = 0;
    for (; !fw_sim_statistics(sim).at_rest; steps++) {
        if (steps == MOST_STEPS)
            FAIL("it has not come to rest");
        take_steps(sim, 1);
    }
    return steps;
}

const char *name_at(const fw_world *world, int32_t x, int32_t y, int32_t z)
{
    const uint16_t block = fw_world_block(world, (fw_block_place){x, y, z});
    assert_int_not_equal(block, FW_NO_BLOCK);
    return fw_world_registry(world)->types[block].full_name;
}

static size_t size_of_box(fw_block_box box)
{
    return place_in(box, box.high.x, box.high.y, box.high.z) + 1;
}

size_t count_blocks(const fw_world *world, fw_block_box box, const char *name)
{
    const fw_block_type *types = fw_world_registry(world)->types;
    const uint16_t wanted = name ? block_named(world, name) : FW_NO_BLOCK;
    const size_t size = size_of_box(box);
    size_t count = 0;
    uint16_t *blocks = read_blocks(world, box);
    for (size_t n = 0; n < size; n++)
        count += name ? blocks[n] == wanted : types[blocks[n]].fluid != FW_AIR;
    free(blocks);
    return count;
}

uint64_t hash_box(const fw_world *world, fw_block_box box)
{
    const size_t size = size_of_box(box);
    uint16_t *blocks = read_blocks(world, box);
    uint64_t hash = 0;
    for (size_t n = 0; n < size; n++)
        if (n == 0 || blocks[n] != blocks[n - 1])
            hash = fwi_hash_text(fwi_hash(hash, n),
                                 fw_world_registry(world)->types[blocks[n]].full_name);
    free(blocks);
    return hash;
}

uint64_t hash_after_steps(void (*start)(fw_world *world), fw_block_box box, uint32_t steps)
{
    fw_world *world = make_world(shore());
    fw_sim *sim = make_sim(world, (fw_sim_desc){0});
    start(world);
    take_steps(sim, steps);
    const uint64_t hash = hash_box(world, box);
    fw_sim_destroy(sim);
    fw_world_destroy(world);
    return hash;
}
