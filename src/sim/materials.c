#include "sim/materials.h"

#include "base/memory.h"
#include "world/blocks/shapes/block_shapes.h"

enum { ALL_FACES = 63 };

static bool is_liquid_source(const fw_registry *registry, uint32_t id)
{
    return id != FW_AIR && registry->types[id].name && registry->types[id].fluid == id;
}

static fwi_liquid describe_liquid(const fw_registry *registry, uint16_t source)
{
    const fw_block_type *type = &registry->types[source];
    fwi_liquid liquid = {
        .hardened = type->hardens_into, .delay = type->flow_delay, .renews = type->renews};
    for (uint32_t level = 1; level < FWI_POURING; level++)
        liquid.blocks[level] = fw_liquid_block(registry, source, level, false);
    liquid.blocks[FWI_POURING] = fw_liquid_block(registry, source, FW_SOURCE_LEVEL, true);
    liquid.blocks[FWI_SOURCE] = source;

    /* A liquid with a shorter reach skips levels, and always ends on level 1. */
    for (uint32_t step = 0; step < type->flow_reach; step++) {
        const uint32_t level = 1 + step * (FW_SOURCE_LEVEL - 1) / type->flow_reach;
        for (uint32_t strength = level + 1; strength < FWI_STRENGTHS; strength++)
            liquid.thinner[strength] = (uint8_t)level;
    }
    return liquid;
}

/* The sources have their numbers already. A shape that joins others counts as if it stood alone. */
static fwi_material describe_block(const fwi_materials *materials, const fw_registry *registry,
                                   uint32_t id)
{
    const fw_block_type *type = &materials->types[id];
    if (id == FW_AIR || (type->fragile && type->fluid == FW_AIR))
        return (fwi_material){.yields = true};
    if (type->waterlogged != FW_NO_BLOCK && !fwi_is_watertight(type))
        return (fwi_material){materials->by_id[materials->types[type->waterlogged].fluid].liquid,
                              type->fluid_level ? FWI_SOURCE : 0,
                              fw_block_variant(registry, (uint16_t)id, NULL)->full_sides,
                              .soaks = true, .falls = type->falls};
    if (type->liquid) {
        const uint8_t level = type->fluid_level == FW_SOURCE_LEVEL ? FWI_SOURCE : type->fluid_level;
        return (fwi_material){materials->by_id[type->fluid].liquid,
                              type->fluid_falling ? FWI_POURING : level, .yields = true};
    }
    return (fwi_material){.closed = ALL_FACES, .falls = type->falls};
}

bool fwi_materials_init(fwi_materials *materials, const fw_world *world)
{
    const fw_allocator *allocator = &world->desc->allocator;
    const fw_registry *registry = &world->registry->shown;
    size_t count = 1;
    for (uint32_t id = 0; id < registry->type_count; id++)
        count += is_liquid_source(registry, id);
    *materials = (fwi_materials){
        .types = registry->types,
        .by_id = fwi_alloc_zeroed(allocator, (registry->type_count + 1) * sizeof(fwi_material)),
        .liquids = fwi_alloc_zeroed(allocator, count * sizeof(fwi_liquid)),
        .wall = (uint16_t)registry->type_count};
    if (!materials->by_id || !materials->liquids)
        return false;

    for (uint16_t id = 0, number = 0; id < registry->type_count; id++) {
        if (is_liquid_source(registry, id)) {
            materials->by_id[id].liquid = ++number;
            materials->liquids[number] = describe_liquid(registry, id);
        }
    }
    for (uint32_t id = 0; id < registry->type_count; id++)
        if (registry->types[id].name)
            materials->by_id[id] = describe_block(materials, registry, id);
    materials->by_id[materials->wall].closed = ALL_FACES;
    if (world->desc->sea_level.enabled && registry->type_count > 0)
        materials->sea = materials->by_id[FWI_SEA_BLOCK].liquid;
    return true;
}

void fwi_materials_destroy(fwi_materials *materials, const fw_allocator *allocator)
{
    fwi_free(*allocator, materials->by_id);
    fwi_free(*allocator, materials->liquids);
}
