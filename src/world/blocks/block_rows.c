#include "world/blocks/block_rows.h"

#include "assets/blocks/builtin_blocks.h"
#include "base/error.h"

enum { ALL_SIDES = 63, FARTHEST_FLOW = FW_SOURCE_LEVEL - 1 };

uint32_t fwi_count_states(const fw_block_desc *from)
{
    fw_block_type type;
    fwi_state_keys_init(&type, from->shape, from->liquid);
    return type.state_count;
}

static void copy_properties(fw_block_type *type, const fw_block_desc *from)
{
    type->name = type->full_name = from->name;
    type->look = from->look;
    type->solid = !from->passable;
    type->water_shading =
        from->look == FW_LOOK_TRANSLUCENT && from->passable && from->shape == FW_BLOCK_CUBE;
    type->falls = from->falls;
    type->fragile = from->fragile;
    type->climbable = from->climbable;
    memcpy(type->light, from->light, sizeof type->light);
    type->liquid = from->liquid;
    if (from->liquid) {
        type->flow_reach = (uint8_t)(from->flow_reach ? from->flow_reach : FARTHEST_FLOW);
        type->flow_delay = (uint8_t)(from->flow_delay ? from->flow_delay : 1);
        type->renews = from->renews;
    }
    fwi_state_keys_init(type, from->shape, from->liquid);
}

static void show_tile(fw_block_type *type, int side, const fw_block_type *base, int base_side)
{
    type->tiles[side] = base->tiles[base_side];
    memcpy(type->colors[side], base->colors[base_side], sizeof *base->colors);
}

/* A lying log has its ends on two sides, and each half of a door has one texture all round. */
static void arrange_tiles(fw_block_type *type, const fw_block_type *base, fw_block_shape shape,
                          fwi_block_state state)
{
    for (int side = 0; shape == FW_BLOCK_DOOR && side < FW_NO_SIDE; side++)
        show_tile(type, side, base, state.half == FWI_TOP_HALF ? FW_FACE_TOP : FW_FACE_BOTTOM);
    if (state.axis == FWI_ALONG_Y)
        return;
    const int ends = state.axis == FWI_ALONG_X ? FW_FACE_WEST : FW_FACE_NORTH;
    for (int k = 0; k < 2; k++) {
        show_tile(type, ends + k, base, FW_FACE_BOTTOM + k);
        show_tile(type, FW_FACE_TOP - k, base, ends + k);
    }
}

static fw_result make_variants(fwi_row_maker *maker, const fw_block_desc *from, fw_block_type *type,
                               fwi_block_state state, fw_error *error)
{
    /* `waterlogged` is the last key, so the wet states repeat the order of the dry ones. */
    const uint32_t dry = fwi_state_number(type) - (state.waterlogged ? type->state_count / 2u : 0);
    const fw_block_geometry **shared = &maker->variants[from->shape][dry];
    type->variant_count = fwi_shape_variant_count(from->shape);
    type->variants = *shared;
    if (*shared)
        return FW_OK;
    fw_block_geometry *variants =
        fwi_arena_alloc(maker->arena, type->variant_count * sizeof *variants);
    for (uint32_t n = 0; n < type->variant_count; n++) {
        fwi_shape_draft_variant(from, state, n, &maker->draft);
        if (maker->draft.face_count > FW_MAX_SHAPE_FACES)
            return FWI_FAIL(error, FW_ERROR_LIMIT, "the shape of block %s has over %d faces",
                            from->name, FW_MAX_SHAPE_FACES);
        if (!variants || !fwi_draft_finish(&maker->draft, maker->arena, &variants[n]))
            return FWI_NO_MEMORY(error, "the shapes of blocks");
    }
    type->variants = *shared = variants;
    return FW_OK;
}

static void set_fluid(fw_block_type *type, fwi_block_state state, uint16_t id)
{
    fwi_block_state dry = state, wet = state;
    dry.waterlogged = false;
    wet.waterlogged = true;
    const bool holds_water =
        type->shape != FW_BLOCK_CUBE && fwi_state_block(type, dry) != fwi_state_block(type, wet);
    type->dry = holds_water ? fwi_state_block(type, dry) : id;
    type->waterlogged = holds_water ? fwi_state_block(type, wet) : FW_NO_BLOCK;
    if (type->liquid || type->waterlogged == id) {
        type->fluid = type->liquid ? type->base : FWI_WATER;
        type->fluid_level = state.level;
        type->fluid_falling = state.falling;
    }
}

static void set_opacity(fw_block_type *type, const fw_block_desc *from)
{
    uint8_t full = ALL_SIDES;
    for (uint32_t n = 0; n < type->variant_count; n++)
        full &= type->variants[n].full_sides;
    type->full_sides = type->solid && type->look != FW_LOOK_CROSS ? full : 0;
    type->covers = type->look == FW_LOOK_OPAQUE && !type->liquid ? full : 0;

    const bool dims = type->fluid != FW_AIR || type->water_shading ||
                      (type->look == FW_LOOK_CUT_OUT && full == ALL_SIDES);
    type->absorption = type->covers == ALL_SIDES ? FW_MAX_LIGHT : dims;
    if (from->absorption)
        type->absorption = from->absorption == FW_NO_ABSORPTION
                               ? type->fluid != FW_AIR && !type->liquid
                               : (uint8_t)from->absorption;
}

static fw_result make_state_row(fwi_row_maker *maker, const fw_block_desc *from,
                                const fw_block_type *base, uint32_t number, fw_block_type *types,
                                fw_error *error)
{
    const uint16_t id = number ? (uint16_t)(base->first_state + number - 1) : base->base;
    fw_block_type *type = &types[id];
    *type = *base;
    fwi_state_set_number(type, number);
    if (number) {
        char name[FW_MAX_FULL_BLOCK_NAME + 1];
        fwi_state_spell(type, name);
        type->full_name = fwi_arena_copy(maker->arena, name, strlen(name) + 1);
        if (!type->full_name)
            return FWI_NO_MEMORY(error, "the states of blocks");
    }
    const fwi_block_state state = fwi_state_of(type);
    arrange_tiles(type, base, from->shape, state);
    const bool cube =
        state.half == FWI_BOTH_HALVES || (from->shape == FW_BLOCK_LOG && state.axis == FWI_ALONG_Y);
    type->shape = cube ? FW_BLOCK_CUBE : from->shape;
    type->variants = fwi_plain_geometry(type);
    type->variant_count = 1;
    const fw_result result =
        type->shape == FW_BLOCK_CUBE ? FW_OK : make_variants(maker, from, type, state, error);
    if (result != FW_OK)
        return result;
    set_fluid(type, state, id);
    set_opacity(type, from);
    return FW_OK;
}

fw_result fwi_rows_make(fwi_row_maker *maker, const fw_block_desc *from, fw_block_type *types,
                        uint16_t base, uint16_t first_state, fw_error *error)
{
    fw_block_type common = types[base];
    copy_properties(&common, from);
    common.base = base;
    common.first_state = common.state_count > 1 ? first_state : 0;
    if (from->shape == FW_BLOCK_CUSTOM)
        for (uint32_t n = 0; n < common.state_count; n++)
            maker->variants[FW_BLOCK_CUSTOM][n] = NULL;
    fw_result result = FW_OK;
    for (uint32_t number = 0; result == FW_OK && number < common.state_count; number++)
        result = make_state_row(maker, from, &common, number, types, error);
    return result;
}
