/* fw_world_water(), and how it reads a column of blocks. */
#include "base/maths.h"
#include "world/blocks/blocks.h"
#include "world/blocks/shapes/block_shapes.h"
#include "world/edits/snapshot.h"
#include "world/ground/ground.h"
#include "world/ground/water.h"

/* One column of blocks, read a stretch at a time. */
typedef struct column_reader {
    const fw_world *world;
    fwi_cells cells;
    uint16_t blocks[FWI_CHUNK];
    bool failed;
} column_reader;

/* How full of water the block at that height is, from 0 to 1. */
static double water_share(column_reader *r, int64_t y)
{
    const int64_t level = y - fwi_blocks_base(r->world);
    if (level < r->cells.low[1] || level >= r->cells.high[1]) {
        r->cells.low[1] = (level >> FWI_CHUNK_SHIFT) * FWI_CHUNK;
        r->cells.high[1] = r->cells.low[1] + FWI_CHUNK;
        r->failed |= !fwi_blocks_sample(r->world, &r->cells, false, r->blocks);
    }
    if (r->failed || fabs((double)y) > FW_MAX_HEIGHT)
        return 0;
    const fw_block_type *types = r->world->registry->shown.types;
    const fw_block_type *type = &types[r->blocks[level - r->cells.low[1]]];
    return type->fluid != FW_AIR && types[type->fluid].water_shading ? fwi_fluid_height(type) : 0;
}

/* Water that the generator does not know of is the sea's if it is as low, and else a lake's. */
static void classify_water(const fw_world *world, float generated, fw_vec3 flow, fw_water *water)
{
    const double bed =
        water->level - water->depth; /* on a fall the blocks are far from the level */
    const bool is_inland = generated >= bed - 2 && generated > fwi_sea_height(world);
    if (is_inland && !fwi_is_zero(flow)) {
        water->kind = FW_WATER_RIVER;
        water->flow = flow;
    } else {
        const bool is_low =
            world->desc->sea_level.enabled && water->level <= fwi_blocks_base(world);
        water->kind = is_low && !is_inland ? FW_WATER_SEA : FW_WATER_LAKE;
    }
}

static bool water_among_blocks(const fw_world *world, double x, double z, fw_water *out)
{
    const fwi_generator *generator = world->generator;
    const fw_axis across = {0.5, 1, fwi_floor(x), 1}, down = {0.5, 1, fwi_floor(z), 1};
    const double top = fwi_blocks_height(world, x, z);
    float ground = (float)top, level = -INFINITY, flow_x = 0, flow_z = 0;
    const fwi_land land = {
        .heights = &ground, .water = &level, .flow_x = &flow_x, .flow_z = &flow_z};
    if (isnan(top) ||
        !(generator->ops->land
              ? generator->ops->land(generator, &across, &down, &land)
              : !generator->ops->columns || fwi_ground_generate(world, &across, &down, &ground)))
        return false;

    /* The search goes on below the highest solid block, which may be ice, a bough or a bridge. */
    column_reader r = {
        .world = world,
        .cells = {{across.first, 0, down.first}, {across.first + 1, 0, down.first + 1}, 0}};
    int64_t y = fwi_floor(top);
    while (water_share(&r, y + 1) > 0)
        y++;
    while (water_share(&r, y) == 0 && (double)y >= fwi_min(top, ground))
        y--;
    const double share = water_share(&r, y);
    if (share > 0) {
        out->level = (double)y + share;
        while (water_share(&r, y - 1) > 0)
            y--;
        out->depth = out->level - (double)y;
        classify_water(world, level, (fw_vec3){flow_x, 0, flow_z}, out);
    }
    return !r.failed;
}

fw_result fw_world_water(const fw_world *world, double x, double z, fw_water *out_water,
                         fw_error *error)
{
    if (!out_water)
        return FWI_NULL_HANDLE(error, "out_water");
    *out_water = (fw_water){0};
    if (!world)
        return FWI_NO_WORLD(error);
    if (!fwi_in_range((fw_vec3){x, 0, z}))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "the place is %g,%g, but must be within %g m of the origin", x, z,
                        FW_MAX_COORDINATE);
    fwi_snapshot snapshot;
    const fw_world *now = fwi_snapshot_take(world, &snapshot);
    fw_water water = {0};
    const fw_result result =
        (fwi_is_blocks(now) ? water_among_blocks : fwi_water_at)(now, x, z, &water)
            ? fwi_edits_fault(now->edits, (fw_region){x, z, x, z}, error)
            : FWI_GENERATOR_FAILED(world, error);
    fwi_snapshot_release(&snapshot);
    if (result == FW_OK)
        *out_water = water;
    return result;
}
