#include "io/worldfile/block_keys.h"

#include "assets/blocks/builtin_blocks.h"
#include "base/error.h"
#include "base/hash.h"
#include "io/worldfile/block_shape_values.h"
#include "io/worldfile/values.h"

#define REFUSE(cause, ...) FWI_FAIL(cause, false, __VA_ARGS__)

enum { SLOT_COUNT = 1 << 17 }; /* never more than half full */

static const char *const key_names[FWI_BLOCK_FIRST_PROPERTY] = {
    "west",    "east",  "bottom", "top",   "north", "south",       "side",
    "texture", "color", "look",   "solid", "boxes", "hardens_into"};
static const char *const look_names[] = {"opaque", "cut_out",   "translucent",
                                         "cross",  "invisible", NULL};

const char *fwi_block_key_name(uint32_t index)
{
    if (index < FWI_BLOCK_FIRST_PROPERTY)
        return key_names[index];
    return index < FWI_BLOCK_KEYS ? fwi_block_property_keys[index - FWI_BLOCK_FIRST_PROPERTY].name
                                  : NULL;
}

static fwi_block_draft *draft_number(const fwi_block_drafts *blocks, uint32_t number)
{
    return (fwi_block_draft *)blocks->drafts.data + (number - 1);
}

/* The slot that holds the name, or the empty one where it would go. */
static uint16_t *slot_of(const fwi_block_drafts *blocks, fwi_span name)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < name.length; i++)
        hash = fwi_hash(hash, (uint64_t)fwi_lower(name.text[i]));
    for (;; hash++) {
        uint16_t *slot = &blocks->slots[hash % SLOT_COUNT];
        if (!*slot || fwi_span_is(name, draft_number(blocks, *slot)->name))
            return slot;
    }
}

static const fw_block_desc *find_builtin(const char *name, uint32_t end)
{
    for (uint32_t id = 0; id < end; id++)
        if (strcmp(fw_builtin_block(id)->name, name) == 0)
            return fw_builtin_block(id);
    return NULL;
}

/* Finds the block, or adds it. */
static fw_result find_draft(fwi_block_drafts *blocks, fwi_span name,
                            const fwi_key_location *given_at, fwi_block_draft **out_draft,
                            fw_error *error)
{
    fw_error cause;
    fwi_name lower;
    if (!fwi_name_parse("block", name, &lower, &cause))
        return fwi_key_fail(given_at, cause.message, error);
    if (!blocks->slots)
        blocks->slots = fwi_alloc_zeroed(&blocks->allocator, SLOT_COUNT * sizeof *blocks->slots);
    if (!blocks->slots || !fwi_reserve(&blocks->allocator, &blocks->drafts,
                                       (blocks->count + 1) * sizeof(fwi_block_draft)))
        return FWI_NO_MEMORY(error, "the blocks");

    uint16_t *slot = slot_of(blocks, name);
    if (!*slot && blocks->count == FW_MAX_OWN_BLOCKS)
        return fwi_section_fail_limit(given_at, FW_MAX_OWN_BLOCKS, "blocks", error);
    if (!*slot) {
        *slot = (uint16_t)++blocks->count;
        memcpy(draft_number(blocks, *slot)->name, lower.text, sizeof lower.text);
    }
    *out_draft = draft_number(blocks, *slot);
    return FW_OK;
}

static bool set_color(fwi_block_draft *draft, fwi_span value, fw_error *cause)
{
    bool has_alpha;
    if (!fwi_value_color(value, draft->color, &has_alpha, cause))
        return false;
    return !has_alpha || draft->color[3] > 0 ||
           REFUSE(cause, "an alpha of 0 would hide the block; for that, use look = invisible");
}

static bool set_look(fwi_block_draft *draft, fwi_span value, fw_error *cause)
{
    int look = 0;
    const bool known = fwi_value_choice(value, look_names, &look, cause);
    draft->look = (fw_block_look)look;
    return known;
}

static bool set_boxes(fwi_block_draft *draft, fwi_span value, fw_error *cause)
{
    fw_shape_box boxes[FW_MAX_SHAPE_BOXES];
    draft->boxes = value;
    return fwi_boxes_parse(value, boxes, &(uint32_t){0}, cause);
}

static bool set_shape(fwi_block_draft *draft, const fwi_key *key, fwi_span value, fw_error *cause)
{
    if (!fwi_block_key_location(draft, "boxes")->source)
        draft->boxes = (fwi_span){0};
    draft->model = fwi_names_model(value) ? value : (fwi_span){0};
    draft->properties.shape = FW_BLOCK_CUSTOM;
    if (fwi_names_boxes(value))
        return set_boxes(draft, value, cause);
    return draft->model.length ||
           (!fwi_span_is(value, "custom") &&
            fwi_value_parse(key, fwi_span_is(value, "axis") ? fwi_span_of("log") : value,
                            &draft->properties, NULL)) ||
           REFUSE(cause,
                  "\"%.*s\" is not a shape: write cube, slab, stairs, fence, pane, door, ladder, "
                  "torch, log, a list of boxes, or the file of a model",
                  FWI_SHOWN(value));
}

static bool set_property(fwi_block_draft *draft, const fwi_key *key, fwi_span value,
                         fw_error *cause)
{
    return key->offset == offsetof(fw_block_desc, shape)
               ? set_shape(draft, key, value, cause)
               : fwi_value_parse(key, value, &draft->properties, cause);
}

static bool set_key(fwi_block_draft *draft, const fwi_section_entry *entry, fw_error *cause)
{
    uint32_t key;
    if (!fwi_section_find_key("block", fwi_block_key_name, entry, draft->keys_given_at, &key,
                              cause))
        return false;
    const fwi_span value = entry->value;
    if (key == FWI_BLOCK_COLOR)
        return set_color(draft, value, cause);
    if (key == FWI_BLOCK_LOOK)
        return set_look(draft, value, cause);
    if (key == FWI_BLOCK_SOLID)
        return fwi_value_flag(value, &draft->solid, cause);
    if (key == FWI_BLOCK_BOXES)
        return set_boxes(draft, value, cause);
    if (key >= FWI_BLOCK_FIRST_PROPERTY)
        return set_property(draft, &fwi_block_property_keys[key - FWI_BLOCK_FIRST_PROPERTY], value,
                            cause);
    *(key == FWI_BLOCK_HARDENS_INTO ? &draft->hardens_into : &draft->textures[key]) = value;
    return true;
}

fw_result fwi_block_take(fwi_block_drafts *blocks, const fwi_section_entry *entry, fw_error *error)
{
    fwi_block_draft *draft = NULL;
    const fw_result result = find_draft(blocks, entry->name, &entry->given_at, &draft, error);
    if (!draft || entry->is_heading)
        return result;
    fw_error cause;
    return set_key(draft, entry, &cause) ? FW_OK
                                         : fwi_key_fail(&entry->given_at, cause.message, error);
}

const fwi_key_location *fwi_block_key_location(const fwi_block_draft *draft, const char *key)
{
    return &draft->keys_given_at[fwi_names_find(fwi_block_key_name, fwi_span_of(key))];
}

/* Generated ground, and so the fingerprint, depends on all but the appearance of a built-in block.
 */
static bool may_restyle(const fwi_block_draft *draft, uint32_t key, fw_error *cause)
{
    const fw_block_desc *builtin = draft->builtin;
    if (key == FWI_BLOCK_LOOK)
        return draft->look == builtin->look ||
               REFUSE(cause, "%s is built in, and its look stays %s; give a new block another name",
                      draft->name, look_names[builtin->look]);
    if (key == FWI_BLOCK_SOLID)
        return draft->solid != builtin->passable ||
               REFUSE(cause, "%s is built in, and is %s solid; give a new block another name",
                      draft->name, draft->solid ? "never" : "always");
    return key < FWI_BLOCK_BOXES ||
           (key >= FWI_BLOCK_FIRST_PROPERTY &&
            fwi_block_property_keys[key - FWI_BLOCK_FIRST_PROPERTY].cosmetic) ||
           REFUSE(cause, "%s is built in, and its %s cannot be set; give a new block another name",
                  draft->name, fwi_block_key_name(key));
}

static fw_result finish_draft(fwi_block_draft *draft, fw_error *error)
{
    const bool restyles = draft->properties.restyles;
    draft->builtin =
        find_builtin(draft->name, restyles ? FWI_BUILTIN_COUNT : FWI_FIRST_REPLACEABLE);
    if (restyles && !draft->builtin)
        return fwi_key_fail(fwi_block_key_location(draft, "restyles"),
                            "there is no built-in block of that name", error);
    fw_error cause;
    for (uint32_t key = 0; draft->builtin && key < FWI_BLOCK_KEYS; key++)
        if (draft->keys_given_at[key].source && !may_restyle(draft, key, &cause))
            return fwi_key_fail(&draft->keys_given_at[key], cause.message, error);
    if (draft->builtin)
        draft->look = draft->builtin->look;
    if (draft->keys_given_at[FWI_BLOCK_BOXES].source && !draft->model.length)
        return fwi_key_fail(&draft->keys_given_at[FWI_BLOCK_BOXES],
                            "this key is for a shape that is a model; to draw the boxes, give them "
                            "as the shape",
                            error);
    return FW_OK;
}

fw_result fwi_block_drafts_finish(fwi_block_drafts *blocks, fw_error *error)
{
    fw_result result = FW_OK;
    for (uint32_t number = 1; result == FW_OK && number <= blocks->count; number++)
        result = finish_draft(draft_number(blocks, number), error);
    return result;
}

void fwi_block_drafts_free(fwi_block_drafts *blocks)
{
    fwi_free(blocks->allocator, blocks->drafts.data);
    fwi_free(blocks->allocator, blocks->slots);
}
