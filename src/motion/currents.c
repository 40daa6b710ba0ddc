#include "motion/currents.h"

#include <farwood/sim.h>

#include "world/blocks/blocks.h"
#include "world/blocks/shapes/block_shapes.h"

/* Metres a second, for a liquid with no delay. The default swimmer can just beat it. */
#define CURRENT_SPEED 1.5

#define BED_MARGIN 0.01 /* what rests on a river's bed is in the river, whatever the rounding */

/* West, east, north and south. */
static const int32_t sides[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};

/* Whether a point, that far above the bottom of its cell, is in a liquid that flows. */
static bool is_in_flow(const fw_block_type *type, double height)
{
    return type->liquid && (type->fluid_falling || type->fluid_level < FW_SOURCE_LEVEL) &&
           height < fwi_fluid_height(type);
}

/* 0 for a waterlogged shape too, whose state does not tell how much water passes through it. */
static int32_t level_of(const fw_block_type *type)
{
    return !type->liquid ? 0 : type->fluid_falling ? FW_SOURCE_LEVEL : type->fluid_level;
}

static fw_vec3 current_between(const fw_block_type *type, const int32_t levels[4])
{
    fw_vec3 downhill = {0, type->fluid_falling ? -FW_SOURCE_LEVEL : 0, 0};
    for (int k = 0; k < 4; k++) {
        const int32_t drop = levels[k] ? level_of(type) - levels[k] : 0;
        downhill.x += drop * sides[k][0];
        downhill.z += drop * sides[k][1];
    }
    return fwi_is_zero(downhill)
               ? downhill
               : fwi_along((fw_vec3){0}, fwi_unit(downhill), CURRENT_SPEED / type->flow_delay);
}

bool fwi_river_columns_sample(const fw_world *world, const fwi_cells *cells, fwi_river_column *out,
                              bool *out_any)
{
    /* A step's face and the bed under it lie well below the land's own height. */
    enum { COLUMNS = FWI_ENTRY_SIDE * FWI_ENTRY_SIDE, BED_ALLOWANCE = 4 };
    const fwi_generator *generator = world->generator;
    *out_any = false;
    if (!generator->ops->land)
        return true;
    const fw_axis x = fwi_cells_axis(generator, cells, 0), z = fwi_cells_axis(generator, cells, 2);
    float heights[COLUMNS], water[COLUMNS], flow_x[COLUMNS], flow_z[COLUMNS];
    if (!generator->ops->land(
            generator, &x, &z,
            &(fwi_land){.heights = heights, .water = water, .flow_x = flow_x, .flow_z = flow_z}))
        return false;
    for (size_t n = 0; n < (size_t)x.count * z.count; n++) {
        out[n] = (fwi_river_column){0};
        if (water[n] <= heights[n] || (flow_x[n] == 0 && flow_z[n] == 0))
            continue;
        out[n] = (fwi_river_column){(int32_t)fwi_floor(heights[n]) - BED_ALLOWANCE,
                                    (int32_t)fwi_floor(water[n] + 0.5f), flow_x[n], flow_z[n]};
        *out_any |= out[n].bed < cells->high[1] && out[n].level > cells->low[1];
    }
    return true;
}

static bool is_in_river(const fwi_river_column *river, const fw_block_type *type, double y)
{
    return type->fluid == FWI_WATER && y >= river->bed && y < river->level &&
           y - floor(y) < fwi_fluid_height(type);
}

static fw_vec3 river_current(const fwi_river_column *river, const fw_block_type *type)
{
    return (fw_vec3){river->flow_x, type->fluid_falling ? -CURRENT_SPEED : 0, river->flow_z};
}

fwi_water_surface fwi_inland_water_at(fw_collider *c, double x, double z)
{
    const double across = x / c->cell_x, down = z / c->cell_z;
    const int64_t i = fwi_floor(across), j = fwi_floor(down);
    const fwi_cached_ground *ground = fwi_cached_ground_of(c, i, j);
    if (!ground->has_water)
        return (fwi_water_surface){.level = -INFINITY};
    const fwi_cached_water *water = (const fwi_cached_water *)(ground + 1);
    const int64_t n = fwi_in_entry(j) * FWI_ENTRY_PITCH + fwi_in_entry(i);
    return fwi_water_in_cell(&water->levels[n], &water->flow_x[n], &water->flow_z[n],
                             FWI_ENTRY_PITCH, across - (double)i, down - (double)j);
}

double fwi_immersed_share(fw_collider *c, fw_vec3 bottom, double height)
{
    if (!c->has_blocks)
        return fwi_clamp((fwi_water_level_at(c, bottom.x, bottom.z) - bottom.y) / height, 0, 1);
    const int64_t x = fwi_floor(bottom.x), z = fwi_floor(bottom.z);
    double immersed = 0;
    for (int64_t y = fwi_floor(bottom.y); (double)y < bottom.y + height; y++) {
        const unsigned matter = fwi_matter_at(c, x, y, z);
        if (!(matter & FWI_MATTER_LIQUID))
            continue;
        const double fill =
            matter & FWI_MATTER_SHAPED
                ? fwi_fluid_height(&c->registry->types[fwi_cached_block(c, x, y, z)])
                : 1;
        immersed +=
            fwi_max(fwi_min((double)y + fill, bottom.y + height) - fwi_max((double)y, bottom.y), 0);
    }
    return immersed / height;
}

/* The cache keeps the id of every block with a liquid in it, except a plain source. */
fw_vec3 fwi_current_at(fw_collider *c, fw_vec3 place)
{
    if (c->has_inland_water) {
        const fwi_water_surface water = fwi_inland_water_at(c, place.x, place.z);
        return place.y < water.level ? (fw_vec3){water.flow_x, 0, water.flow_z} : (fw_vec3){0};
    }
    const int64_t x = fwi_floor(place.x), y = fwi_floor(place.y), z = fwi_floor(place.z);
    const unsigned matter = c->has_blocks ? fwi_matter_at(c, x, y, z) : 0;
    if (!(matter & FWI_MATTER_LIQUID))
        return (fw_vec3){0};
    const fw_block_type *types = c->registry->types;
    const fw_block_type *type =
        &types[matter & FWI_MATTER_SHAPED ? fwi_cached_block(c, x, y, z) : FWI_WATER];
    const fwi_cached_blocks *entry = fwi_cached_blocks_of(c, x, y - c->base, z);
    if (entry->rivers_at) {
        const fwi_river_column *river =
            (const fwi_river_column *)((const char *)entry + entry->rivers_at) +
            fwi_in_entry(z) * FWI_ENTRY_SIDE + fwi_in_entry(x);
        if (is_in_river(river, type, place.y))
            return river_current(river, type);
    }
    if (!is_in_flow(type, place.y - (double)y))
        return (fw_vec3){0};
    int32_t levels[4];
    for (int k = 0; k < 4; k++) {
        const int64_t i = x + sides[k][0], j = z + sides[k][1];
        levels[k] = fwi_matter_at(c, i, y, j) == FWI_MATTER_LIQUID
                        ? FW_SOURCE_LEVEL
                        : level_of(&types[fwi_cached_block(c, i, y, j)]);
    }
    return current_between(type, levels);
}

fw_result fw_world_current(const fw_world *world, fw_vec3 place, fw_vec3 *out_velocity,
                           fw_error *error)
{
    if (!out_velocity)
        return FWI_NULL_HANDLE(error, "out_velocity");
    *out_velocity = (fw_vec3){0};
    if (!world)
        return FWI_NO_WORLD(error);
    fw_result result = fwi_check_motion("a place", place, (fw_vec3){0}, error);
    if (result != FW_OK || fabs(floor(place.y)) > FW_MAX_HEIGHT)
        return result;
    if (!fwi_is_blocks(world)) {
        fw_water water;
        result = fw_world_water(world, place.x, place.z, &water, error);
        if (place.y < water.level && place.y >= water.level - water.depth - BED_MARGIN)
            *out_velocity = water.flow;
        return result;
    }

    /* The cells beyond the limits are air. */
    const int32_t edge = (int32_t)FW_MAX_COORDINATE;
    const fw_block_place at = {(int32_t)fwi_floor(place.x), (int32_t)fwi_floor(place.y),
                               (int32_t)fwi_floor(place.z)};
    const fw_block_box box = {{at.x - (at.x > -edge), at.y, at.z - (at.z > -edge)},
                              {at.x + (at.x < edge), at.y, at.z + (at.z < edge)}};
    uint16_t blocks[9];
    result = fw_world_blocks(world, box, blocks, error);
    if (result != FW_OK)
        return result;
    const int32_t width = box.high.x - box.low.x + 1;
    const uint16_t *own = &blocks[(at.z - box.low.z) * width + at.x - box.low.x];
    const fw_block_type *types = world->registry->shown.types;
    int32_t levels[4];
    for (int k = 0; k < 4; k++) {
        const bool is_within = abs(at.x + sides[k][0]) <= edge && abs(at.z + sides[k][1]) <= edge;
        levels[k] = is_within ? level_of(&types[own[sides[k][1] * width + sides[k][0]]]) : 0;
    }
    fwi_river_column river;
    bool has_river = false;
    const fwi_cells cell = {{at.x, at.y, at.z}, {at.x + 1, at.y + 1, at.z + 1}, 0};
    if (types[*own].fluid && !fwi_river_columns_sample(world, &cell, &river, &has_river))
        return FWI_GENERATOR_FAILED(world, error);
    if (has_river && is_in_river(&river, &types[*own], place.y))
        *out_velocity = river_current(&river, &types[*own]);
    else if (is_in_flow(&types[*own], place.y - at.y))
        *out_velocity = current_between(&types[*own], levels);
    return FW_OK;
}
