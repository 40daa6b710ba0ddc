#include "io/worldfile/block_keys.h"

#include "assets/blocks/builtin_blocks.h"
#include "base/error.h"
#include "base/hash.h"
#include "io/worldfile/values.h"

#define REFUSE(cause, ...) FWI_FAIL(cause, false, __VA_ARGS__)

enum { SLOT_COUNT = 1 << 17 }; /* never more than half full */

static const char *const key_names[FWI_BLOCK_FIRST_PROPERTY] = {
    "west", "east",    "bottom", "top",  "north", "south",
    "side", "texture", "color",  "look", "solid", "hardens_into"};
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

static void begin_draft(fwi_block_draft *draft, const fwi_name *name)
{
    memcpy(draft->name, name->text, sizeof draft->name);
    for (uint32_t id = 0; id < FWI_FIRST_REPLACEABLE; id++)
        if (strcmp(fw_builtin_block(id)->name, draft->name) == 0) {
            draft->builtin = fw_builtin_block(id);
            draft->look = draft->builtin->look;
        }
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
        begin_draft(draft_number(blocks, *slot), &lower);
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

/* Generated ground, and so the fingerprint, depends on these two of a built-in block. */

static bool set_look(fwi_block_draft *draft, fwi_span value, fw_error *cause)
{
    int look;
    if (!fwi_value_choice(value, look_names, &look, cause))
        return false;
    draft->look = (fw_block_look)look;
    return !draft->builtin || draft->look == draft->builtin->look ||
           REFUSE(cause, "%s is built in, and its look stays %s; give a new block another name",
                  draft->name, look_names[draft->builtin->look]);
}

static bool set_solid(fwi_block_draft *draft, fwi_span value, fw_error *cause)
{
    if (!fwi_value_flag(value, &draft->solid, cause))
        return false;
    return !draft->builtin || draft->solid != draft->builtin->passable ||
           REFUSE(cause, "%s is built in, and is %s solid; give a new block another name",
                  draft->name, draft->solid ? "never" : "always");
}

static bool set_property(fwi_block_draft *draft, const fwi_key *key, fwi_span value,
                         fw_error *cause)
{
    if (draft->builtin && !key->cosmetic)
        return REFUSE(cause,
                      "%s is built in, and its %s cannot be set; give a new block another name",
                      draft->name, key->name);
    return fwi_value_parse(key, value, &draft->properties, cause);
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
        return set_solid(draft, value, cause);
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

void fwi_block_drafts_free(fwi_block_drafts *blocks)
{
    fwi_free(blocks->allocator, blocks->drafts.data);
    fwi_free(blocks->allocator, blocks->slots);
}
