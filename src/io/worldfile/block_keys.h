/* The keys of [block.NAME] sections, gathered block by block. */
#ifndef FWI_BLOCK_KEYS_H
#define FWI_BLOCK_KEYS_H

#include <farwood/blocks.h>

#include "base/memory.h"
#include "io/worldfile/sections.h"
#include "world/blocks/property_keys.h"

/* Keys 0 to 5 are the faces, by fw_face. */
enum {
    FWI_BLOCK_SIDE = 6,
    FWI_BLOCK_TEXTURE,
    FWI_BLOCK_COLOR,
    FWI_BLOCK_LOOK,
    FWI_BLOCK_SOLID,
    FWI_BLOCK_BOXES,
    FWI_BLOCK_HARDENS_INTO,
    FWI_BLOCK_FIRST_PROPERTY, /* the rest are those of fwi_block_property_keys */
    FWI_BLOCK_KEYS = FWI_BLOCK_FIRST_PROPERTY + FWI_BLOCK_PROPERTY_COUNT
};

typedef struct fwi_block_draft {
    char name[FW_MAX_BLOCK_NAME + 1];
    const fw_block_desc *builtin; /* the built-in block that it restyles, or NULL */
    fwi_key_location keys_given_at[FWI_BLOCK_KEYS];
    fwi_span textures[FWI_BLOCK_TEXTURE + 1]; /* by key, and borrowed */
    fwi_span hardens_into;                    /* borrowed */
    fwi_span boxes, model;                    /* borrowed too */
    fw_block_look look;
    bool solid;
    fw_block_desc properties; /* only the fields of fwi_block_property_keys */
    uint8_t color[4];         /* an alpha of 0 means that none was given */
} fwi_block_draft;

/* Starts zeroed, but for the allocator. */
typedef struct fwi_block_drafts {
    fw_allocator allocator;
    fwi_buffer drafts; /* in the order of first mention */
    uint32_t count;
    uint16_t *slots; /* a hash table of their numbers, from 1 */
} fwi_block_drafts;

const char *fwi_block_key_name(uint32_t index);

/* A heading makes a block even if no key follows, so that later blocks keep their ids. */
fw_result fwi_block_take(fwi_block_drafts *blocks, const fwi_section_entry *entry, fw_error *error);

/* Where the key of that name was given. Its source is NULL if it was not. */
const fwi_key_location *fwi_block_key_location(const fwi_block_draft *draft, const char *key);

/* After all keys are taken: checks what depends on several of them, in whatever order they came. */
fw_result fwi_block_drafts_finish(fwi_block_drafts *blocks, fw_error *error);

void fwi_block_drafts_free(fwi_block_drafts *blocks);

#endif
