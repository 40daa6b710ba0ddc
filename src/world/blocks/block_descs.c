#include "world/blocks/block_descs.h"

#include "base/error.h"
#include "world/blocks/property_keys.h"
#include "world/blocks/shapes/block_model.h"
#include "world/blocks/states.h"

#define REFUSE_BLOCK(error, ...) FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, __VA_ARGS__)

bool fwi_is_block_name(const char *text)
{
    const size_t length = strspn(text, FWI_NAME_LETTERS);
    return length > 0 && length <= FW_MAX_BLOCK_NAME && strlen(text) <= FW_MAX_FULL_BLOCK_NAME &&
           (!text[length] || fwi_state_is_well_formed(text + length));
}

static fw_result check_boxes(const fw_block_desc *type, fw_error *error)
{
    if (type->box_count > FW_MAX_SHAPE_BOXES)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "block %s has %u boxes; the limit is %d", type->name,
                        type->box_count, FW_MAX_SHAPE_BOXES);
    if (type->box_count && !type->boxes)
        return REFUSE_BLOCK(error, "the boxes of block %s are NULL", type->name);
    for (uint32_t n = 0; n < type->box_count; n++) {
        const fw_shape_box *box = &type->boxes[n];
        for (int k = 0; k < 3; k++)
            if (!(box->low[k] >= 0 && box->low[k] < box->high[k] && box->high[k] <= 1))
                return REFUSE_BLOCK(error,
                                    "box %u of block %s runs from %g to %g in %c, but must rise "
                                    "within 0 to 1",
                                    n + 1, type->name, (double)box->low[k], (double)box->high[k],
                                    "xyz"[k]);
    }
    return FW_OK;
}

static fw_result check_block_shape(const fw_block_desc *type, fw_error *error)
{
    const bool custom = type->box_count || type->model;
    if (custom != (type->shape == FW_BLOCK_CUSTOM))
        return REFUSE_BLOCK(error,
                            custom ? "block %s has boxes or a model, and also a built-in shape"
                                   : "block %s has a custom shape, but no boxes and no model",
                            type->name);
    if (type->shape != FW_BLOCK_CUBE && (type->liquid || type->look == FW_LOOK_CROSS))
        return REFUSE_BLOCK(error, "block %s is %s, so its shape must be a cube", type->name,
                            type->liquid ? "a liquid" : "a cross");
    return check_boxes(type, error);
}

static fw_result check_block_desc(const fw_block_desc *type, uint32_t index, fw_error *error)
{
    const char *name = type->name ? type->name : "";
    if (!fwi_is_block_name(name))
        return REFUSE_BLOCK(
            error,
            "block %u is named \"%.80s\", but a name is 1 to %d of a-z, 0-9, _, - and :", index,
            name, FW_MAX_BLOCK_NAME);
    if ((unsigned)type->look > FW_LOOK_INVISIBLE)
        return REFUSE_BLOCK(error, "block %s has the unknown look %d", name, (int)type->look);
    fw_error cause;
    fw_block_desc resolved = *type;
    if (fwi_keys_resolve(fwi_block_property_keys, FWI_BLOCK_PROPERTY_COUNT, &resolved, &cause) !=
        FW_OK)
        return REFUSE_BLOCK(error, "block %s: %s", name, cause.message);
    if (type->liquid && !type->passable)
        return REFUSE_BLOCK(
            error, "block %s is both liquid and solid; make it passable (solid = no)", name);
    if (type->hardens_into && !type->liquid)
        return REFUSE_BLOCK(error, "block %s has hardens_into, but is no liquid", name);
    if (type->fragile && type->falls)
        return REFUSE_BLOCK(error, "block %s is both fragile and falls; choose one", name);
    return check_block_shape(type, error);
}

static bool keep_text(fwi_arena *arena, const char **text)
{
    return !*text || (*text = fwi_arena_copy(arena, *text, strlen(*text) + 1)) != NULL;
}

static bool keep_block_desc(fwi_arena *arena, fw_block_desc *type)
{
    bool kept = keep_text(arena, &type->name) && keep_text(arena, &type->hardens_into);
    for (size_t face = 0; face < FWI_COUNT(type->textures); face++)
        kept &= keep_text(arena, &type->textures[face]);
    type->boxes = type->box_count
                      ? fwi_arena_copy(arena, type->boxes, type->box_count * sizeof *type->boxes)
                      : NULL;
    return kept && (type->boxes || !type->box_count);
}

fw_result fwi_block_descs_copy(fw_blocks_desc *blocks, fwi_arena *arena, fw_error *error)
{
    if (blocks->type_count > FW_MAX_OWN_BLOCKS)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "there are %u kinds of block; the limit is %d",
                        blocks->type_count, FW_MAX_OWN_BLOCKS);
    if (blocks->type_count && !blocks->types)
        return REFUSE_BLOCK(error, "blocks.types is NULL");
    fw_block_desc *copies =
        fwi_arena_copy(arena, blocks->types, blocks->type_count * sizeof *copies);
    if (!copies)
        return FWI_NO_MEMORY(error, "the kinds of block");
    for (uint32_t i = 0; i < blocks->type_count; i++) {
        fw_block_desc *type = &copies[i];
        if (type->shape == FW_BLOCK_CUBE && (type->box_count || type->model))
            type->shape = FW_BLOCK_CUSTOM;
        fw_result result = check_block_desc(type, i, error);
        if (result == FW_OK && type->model)
            result = fwi_block_model_copy(type, arena, error);
        if (result != FW_OK)
            return result;
        if (!keep_block_desc(arena, type))
            return FWI_NO_MEMORY(error, "the kinds of block");
    }
    blocks->types = copies;
    return FW_OK;
}
