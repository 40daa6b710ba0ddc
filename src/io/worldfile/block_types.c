#include "io/worldfile/block_types.h"

#include "base/error.h"
#include "io/file.h"

enum { TRANSLUCENT_ALPHA = 128 };

static char *lower_case_copy(fwi_span text, const fw_allocator *allocator)
{
    char *copy = fwi_alloc_zeroed(allocator, text.length + 1);
    for (size_t i = 0; copy && i < text.length; i++)
        copy[i] = (char)fwi_lower(text.text[i]);
    return copy;
}

/* The most specific of the keys that cover a face. */
static size_t key_of_face(const fwi_block_draft *draft, size_t face)
{
    if (draft->textures[face].length)
        return face;
    const bool is_side = face != FW_FACE_TOP && face != FW_FACE_BOTTOM;
    return is_side && draft->textures[FWI_BLOCK_SIDE].length ? FWI_BLOCK_SIDE : FWI_BLOCK_TEXTURE;
}

/* What a shape or a liquid nearly always wants, for the keys that the section leaves out. */
static void apply_defaults(const fwi_block_draft *draft, fw_block_desc *type)
{
    const bool has_holes = type->shape == FW_BLOCK_DOOR || type->shape == FW_BLOCK_LADDER ||
                           (type->model && type->model->texture.rgba);
    type->look =
        has_holes && !draft->keys_given_at[FWI_BLOCK_LOOK].source ? FW_LOOK_CUT_OUT : draft->look;
    if (draft->keys_given_at[FWI_BLOCK_SOLID].source)
        type->passable = !draft->solid;
    else if (draft->builtin)
        type->passable = draft->builtin->passable;
    else
        type->passable =
            draft->look == FW_LOOK_CROSS || type->liquid || type->shape == FW_BLOCK_TORCH;
    if (type->shape == FW_BLOCK_LADDER && !fwi_block_key_location(draft, "climbable")->source)
        type->climbable = true;
}

static fw_result describe_shape(const fwi_block_draft *draft, const fw_load_desc *desc,
                                fwi_block_model_file *model_file, fw_block_desc *type,
                                fw_error *error)
{
    fw_shape_box boxes[FW_MAX_SHAPE_BOXES];
    if (draft->boxes.length && fwi_boxes_parse(draft->boxes, boxes, &type->box_count, NULL)) {
        fw_shape_box *kept = fwi_alloc(&desc->allocator, type->box_count * sizeof *kept);
        if (!kept)
            return FWI_NO_MEMORY(error, "the blocks");
        type->boxes = memcpy(kept, boxes, type->box_count * sizeof *kept);
    }
    if (!draft->model.length)
        return FW_OK;
    const fwi_key_location *given_at = fwi_block_key_location(draft, "shape");
    char *path = fwi_path_beside(fwi_key_file(given_at), draft->model, &desc->allocator);
    if (!path)
        return FWI_NO_MEMORY(error, "the blocks");
    fw_error cause;
    const fw_result result = fwi_block_model_load(path, desc, model_file, &type->model, &cause);
    if (result != FW_OK)
        (void)fwi_key_fail(given_at, cause.message, error);
    fwi_free(desc->allocator, path);
    return result;
}

/* False without memory. */
static bool describe_appearance(const fwi_block_draft *draft, const fw_allocator *allocator,
                                fw_block_desc *type)
{
    memcpy(type->color, draft->color, sizeof type->color);
    if (draft->keys_given_at[FWI_BLOCK_COLOR].source && !draft->color[3])
        type->color[3] = draft->look == FW_LOOK_TRANSLUCENT ? TRANSLUCENT_ALPHA : UINT8_MAX;

    for (size_t face = 0; face < FWI_COUNT(type->textures); face++) {
        const size_t key = key_of_face(draft, face);
        const fwi_span texture = draft->textures[key];
        if (!texture.length)
            continue;
        type->textures[face] =
            fwi_names_image(texture)
                ? fwi_path_beside(fwi_key_file(&draft->keys_given_at[key]), texture, allocator)
                : lower_case_copy(texture, allocator);
        if (!type->textures[face])
            return false;
    }
    if (draft->hardens_into.length &&
        !(type->hardens_into = lower_case_copy(draft->hardens_into, allocator)))
        return false;
    type->name = lower_case_copy(fwi_span_of(draft->name), allocator);
    return type->name != NULL;
}

static fw_result append(const fwi_block_drafts *blocks, bool builtin, const fw_load_desc *desc,
                        fwi_block_types *out, fw_error *error)
{
    const fwi_block_draft *drafts = blocks->drafts.data;
    for (uint32_t i = 0; i < blocks->count; i++) {
        if ((drafts[i].builtin != NULL) != builtin)
            continue;
        fw_block_desc *type = &out->types[out->count];
        *type = drafts[i].properties;
        const fw_result result =
            describe_shape(&drafts[i], desc, &out->models[out->count++], type, error);
        if (result != FW_OK)
            return result;
        apply_defaults(&drafts[i], type);
        if (!describe_appearance(&drafts[i], &desc->allocator, type))
            return FWI_NO_MEMORY(error, "the blocks");
    }
    return FW_OK;
}

fw_result fwi_block_types_make(const fwi_block_drafts *blocks, const fw_load_desc *desc,
                               fwi_block_types *out, fw_error *error)
{
    if (blocks->count == 0)
        return FW_OK;
    out->types = fwi_alloc_zeroed(&desc->allocator, blocks->count * sizeof *out->types);
    out->models = fwi_alloc_zeroed(&desc->allocator, blocks->count * sizeof *out->models);
    if (!out->types || !out->models)
        return FWI_NO_MEMORY(error, "the blocks");

    /* The file's new blocks come first, so that restyling a built-in block changes no id. */
    const fw_result result = append(blocks, false, desc, out, error);
    return result == FW_OK ? append(blocks, true, desc, out, error) : result;
}

void fwi_block_types_free(fwi_block_types *types, const fw_allocator *allocator)
{
    for (uint32_t i = 0; i < types->count; i++) {
        const fw_block_desc *type = &types->types[i];
        fwi_free(*allocator, (char *)type->name);
        fwi_free(*allocator, (char *)type->hardens_into);
        fwi_free(*allocator, (fw_shape_box *)type->boxes);
        fwi_block_model_free(&types->models[i], allocator);
        for (size_t face = 0; face < FWI_COUNT(type->textures); face++)
            fwi_free(*allocator, (char *)type->textures[face]);
    }
    fwi_free(*allocator, types->types);
    fwi_free(*allocator, types->models);
}
