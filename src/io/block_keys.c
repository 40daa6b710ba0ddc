#include "io/block_keys.h"

#include "base/error.h"
#include "base/hash.h"
#include "io/spelling.h"
#include "io/values.h"

#define REFUSE(cause, ...) FWI_FAIL(cause, false, __VA_ARGS__)

enum { SLOT_COUNT = 1 << 17 }; /* never more than half full */

static const char *const key_names[FWI_BLOCK_KEYS] = {
    "west", "east", "bottom", "top", "north", "south", "side", "texture", "color", "look", "solid"};
static const char *const look_names[] = {"opaque", "cut_out",   "translucent",
                                         "cross",  "invisible", NULL};

bool fwi_block_prefix(fwi_span text, fwi_span *out_rest)
{
    const size_t end = fwi_span_find(text, ". \t");
    *out_rest = fwi_span_trim(fwi_span_from(text, end + 1));
    return end < text.length && fwi_span_is(fwi_span_before(text, end), "block");
}

/* FWI_BLOCK_KEYS if there is none. */
static size_t find_key(fwi_span key)
{
    size_t found = 0;
    while (found < FWI_BLOCK_KEYS && !fwi_span_is(key, key_names[found]))
        found++;
    return found;
}

bool fwi_is_block_key(fwi_span key)
{
    return find_key(key) < FWI_BLOCK_KEYS;
}

static const char *nearest_key(fwi_span typed)
{
    const char *nearest = key_names[0];
    size_t least = SIZE_MAX;
    for (size_t key = 0; key < FWI_BLOCK_KEYS; key++) {
        const size_t distance = fwi_spelling_distance(typed, fwi_span_of(key_names[key]));
        if (distance < least) {
            least = distance;
            nearest = key_names[key];
        }
    }
    return nearest;
}

static bool is_name(fwi_span name)
{
    for (size_t i = 0; i < name.length; i++)
        if (!strchr("abcdefghijklmnopqrstuvwxyz0123456789_-:", fwi_lower(name.text[i])))
            return false;
    return name.length > 0 && name.length <= FW_MAX_BLOCK_NAME;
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

static void begin_draft(fwi_block_draft *draft, fwi_span name)
{
    for (size_t i = 0; i < name.length; i++)
        draft->name[i] = (char)fwi_lower(name.text[i]);
    for (uint32_t id = 0; (draft->builtin = fw_builtin_block(id)); id++)
        if (strcmp(draft->builtin->name, draft->name) == 0) {
            draft->look = draft->builtin->look;
            break;
        }
}

/* Finds the block, or adds it. */
static fw_result find_draft(fwi_block_drafts *blocks, fwi_span name, const fwi_origin *origin,
                            fwi_block_draft **out_draft, fw_error *error)
{
    fw_error cause;
    if (!is_name(name)) {
        fwi_explain(&cause, "a block's name must be 1 to %d of a-z, 0-9, \"_\", \"-\" and \":\"",
                    FW_MAX_BLOCK_NAME);
        return fwi_origin_fail(origin, cause.message, error);
    }
    if (!blocks->slots)
        blocks->slots = fwi_alloc_zeroed(&blocks->allocator, SLOT_COUNT * sizeof *blocks->slots);
    if (!blocks->slots || !fwi_reserve(&blocks->allocator, &blocks->drafts,
                                       (blocks->count + 1) * sizeof(fwi_block_draft)))
        return FWI_NO_MEMORY(error, "the blocks");

    uint16_t *slot = slot_of(blocks, name);
    if (!*slot && blocks->count == FW_MAX_OWN_BLOCKS) {
        fwi_explain(&cause, "exceeds the limit of %d blocks", FW_MAX_OWN_BLOCKS);
        (void)fwi_origin_fail(origin, cause.message, error);
        return FW_ERROR_LIMIT;
    }
    if (!*slot) {
        *slot = (uint16_t)++blocks->count;
        begin_draft(draft_number(blocks, *slot), name);
    }
    *out_draft = draft_number(blocks, *slot);
    return FW_OK;
}

fw_result fwi_block_mention(fwi_block_drafts *blocks, fwi_span name, fwi_origin origin,
                            fw_error *error)
{
    char heading[256];
    (void)snprintf(heading, sizeof heading, "[block.%.*s]", FWI_SHOWN(name));
    origin.key = heading;
    fwi_block_draft *draft;
    return find_draft(blocks, name, &origin, &draft, error);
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

static bool set_key(fwi_block_draft *draft, fwi_span key_name, fwi_span value,
                    const fwi_origin *origin, fw_error *cause)
{
    const size_t key = find_key(key_name);
    if (key == FWI_BLOCK_KEYS)
        return REFUSE(cause, "unknown key; did you mean block.%s.%s?", draft->name,
                      nearest_key(key_name));
    fwi_origin *known = &draft->origins[key];
    if (origin->line > 0 && known->source == origin->source)
        return REFUSE(cause, "given twice, on lines %u and %u", known->line, origin->line);
    *known = (fwi_origin){origin->source, key_names[key], origin->line};
    if (value.length == 0)
        return REFUSE(cause, "the value is missing");

    if (key == FWI_BLOCK_COLOR)
        return set_color(draft, value, cause);
    if (key == FWI_BLOCK_LOOK)
        return set_look(draft, value, cause);
    if (key == FWI_BLOCK_SOLID)
        return set_solid(draft, value, cause);
    draft->textures[key] = value;
    return true;
}

fw_result fwi_block_set(fwi_block_drafts *blocks, fwi_span name, fwi_span key, fwi_span value,
                        fwi_origin origin, fw_error *error)
{
    char full_key[256];
    (void)snprintf(full_key, sizeof full_key, "block.%.*s.%.*s", FWI_SHOWN(name), FWI_SHOWN(key));
    origin.key = full_key;
    fwi_block_draft *draft = NULL;
    const fw_result result = find_draft(blocks, name, &origin, &draft, error);
    if (!draft)
        return result;
    fw_error cause;
    return set_key(draft, key, value, &origin, &cause)
               ? FW_OK
               : fwi_origin_fail(&origin, cause.message, error);
}

void fwi_block_drafts_free(fwi_block_drafts *blocks)
{
    fwi_free(blocks->allocator, blocks->drafts.data);
    fwi_free(blocks->allocator, blocks->slots);
}
