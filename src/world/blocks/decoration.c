#include "world/blocks/decoration.h"

#include "base/hash.h"
#include "base/maths.h"

typedef struct decoration_call {
    fw_decoration shown;
    const fw_world *world;
    bool has_failed;
} decoration_call;

fw_result fwi_decoration_init(fw_world *world, fw_error *error)
{
    fw_block_decorator *decorator = &world->desc->blocks.decorator;
    if (!decorator->decorate) {
        *decorator = (fw_block_decorator){0};
        return FW_OK;
    }
    fwi_generator *generator = world->generator;
    if (world->desc->ground != FW_GROUND_BLOCKS)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "a decorator needs world.ground to be blocks");
    if (!generator->ops->columns)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "a world takes its own blocks or a decorator, not both");
    if (decorator->height > FW_MAX_DECORATION_HEIGHT)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "the decorator's height is %u; the limit is %d",
                        decorator->height, FW_MAX_DECORATION_HEIGHT);
    decorator->height = decorator->height ? decorator->height : 32;
    generator->max_block += decorator->height + 1;
    generator->may_emit_light = generator->places_any_block = true;
    return FW_OK;
}

/* One more than its height, for the plant that may stand on the ground. */
static int64_t decoration_cells(const fw_world *world, uint32_t level)
{
    return ((world->desc->blocks.decorator.height - 1) >> level) + 2;
}

void fwi_decoration_widen(const fw_world *world, uint32_t level, fwi_column_bounds *bounds)
{
    bounds->ceiling = fwi_floor(fwi_max((double)bounds->ceiling, bounds->highest_water)) +
                      decoration_cells(world, level);
}

/* Whatever the box, a cell is then air or not by its own column alone. */
static void clear_above_reach(const fw_world *world, const fwi_column *columns,
                              const fwi_cells *cells, uint16_t *blocks)
{
    const int64_t reach = decoration_cells(world, cells->level);
    for (int64_t z = cells->low[2]; z < cells->high[2]; z++) {
        for (int64_t x = cells->low[0]; x < cells->high[0]; x++) {
            const fwi_column *column = fwi_column_at(columns, cells, x, z);
            const int64_t end = fwi_floor(fwi_maxf(fwi_column_top(column), column->water)) + reach;
            for (int64_t y = end > cells->low[1] ? end : cells->low[1]; y < cells->high[1]; y++)
                blocks[fwi_cells_index(cells, x, y, z)] = FW_AIR;
        }
    }
}

bool fwi_decorate(const fw_world *world, const fwi_column *columns, const fwi_cells *cells,
                  uint16_t *blocks)
{
    const fwi_generator *generator = world->generator;
    int32_t ground[FWI_PADDED_ROWS];
    for (size_t n = 0; n < (size_t)fwi_cells_size(cells, 0) * fwi_cells_size(cells, 2); n++)
        ground[n] = (int32_t)(cells->level ? fwi_floor(columns[n].metres + 0.5)
                                           : fwi_floor(columns[n].height) + generator->base);
    decoration_call call = {{fwi_cells_axis(generator, cells, 0),
                             fwi_cells_axis(generator, cells, 1),
                             fwi_cells_axis(generator, cells, 2), blocks, ground},
                            world,
                            false};
    const fw_block_decorator *decorator = &world->desc->blocks.decorator;
    if (!decorator->decorate(decorator->user, &call.shown) || call.has_failed)
        return false;
    clear_above_reach(world, columns, cells, blocks);
    return true;
}

uint64_t fwi_decoration_hash(const fw_world_desc *desc, uint64_t hash)
{
    const fw_block_decorator *decorator = &desc->blocks.decorator;
    return decorator->decorate ? fwi_hash(fwi_hash(hash, decorator->height), decorator->version)
                               : hash;
}

uint16_t fw_decoration_block(const fw_decoration *box, const char *name)
{
    return box && name ? fwi_registry_find(((const decoration_call *)box)->world->registry, name)
                       : FW_NO_BLOCK;
}

fw_ground_column fw_decoration_column(fw_decoration *box, int32_t x, int32_t z)
{
    decoration_call *call = (decoration_call *)box;
    if (!call)
        return (fw_ground_column){0};
    const fwi_generator *generator = call->world->generator;
    const fwi_column_place place = {(int64_t)fwi_clamp(x, -FW_MAX_COORDINATE, FW_MAX_COORDINATE),
                                    (int64_t)fwi_clamp(z, -FW_MAX_COORDINATE, FW_MAX_COORDINATE)};
    fwi_column column;
    if (!generator->ops->footings(generator, &place, 1, &column)) {
        call->has_failed = true;
        return (fw_ground_column){.biome = "none"};
    }
    const int64_t ground = fwi_floor(column.height);
    return (fw_ground_column){.ground = (int32_t)ground + generator->base,
                              .water_depth = (uint32_t)fwi_max(column.water - (double)ground, 0),
                              .surface = column.surface,
                              .biome = generator->biomes ? generator->biomes[column.biome].name
                                                         : "none"};
}
