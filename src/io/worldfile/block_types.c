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

/* False without memory. */
static bool describe(const fwi_block_draft *draft, const fw_allocator *allocator,
                     fw_block_desc *type)
{
    *type = draft->properties;
    type->look = draft->look;
    if (draft->keys_given_at[FWI_BLOCK_SOLID].source)
        type->passable = !draft->solid;
    else
        type->passable = draft->builtin ? draft->builtin->passable : draft->look == FW_LOOK_CROSS;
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

static bool append(const fwi_block_drafts *blocks, bool builtin, fwi_block_types *out)
{
    const fwi_block_draft *drafts = blocks->drafts.data;
    for (uint32_t i = 0; i < blocks->count; i++)
        if ((drafts[i].builtin != NULL) == builtin &&
            !describe(&drafts[i], &blocks->allocator, &out->types[out->count++]))
            return false;
    return true;
}

fw_result fwi_block_types_make(const fwi_block_drafts *blocks, fwi_block_types *out,
                               fw_error *error)
{
    if (blocks->count == 0)
        return FW_OK;
    out->types = fwi_alloc_zeroed(&blocks->allocator, blocks->count * sizeof *out->types);

    /* The file's new blocks come first, so that restyling a built-in block changes no id. */
    if (out->types && append(blocks, false, out) && append(blocks, true, out))
        return FW_OK;
    return FWI_NO_MEMORY(error, "the blocks");
}

void fwi_block_types_free(fwi_block_types *types, const fw_allocator *allocator)
{
    for (uint32_t i = 0; i < types->count; i++) {
        const fw_block_desc *type = &types->types[i];
        fwi_free(*allocator, (char *)type->name);
        fwi_free(*allocator, (char *)type->hardens_into);
        for (size_t face = 0; face < FWI_COUNT(type->textures); face++)
            fwi_free(*allocator, (char *)type->textures[face]);
    }
    fwi_free(*allocator, types->types);
}
