/* A world's table of block types: the built-in ones, then the host's, then plain colours. */
#ifndef FWI_REGISTRY_H
#define FWI_REGISTRY_H

#include <farwood/world.h>

#include "assets/blocks/builtin_blocks.h"
#include "world/blocks/block_descs.h"
#include "world/blocks/block_tiles.h"

enum { FWI_SHADE_COUNT = 4096 };

typedef struct fwi_registry {
    fw_registry shown;
    fwi_block_atlases atlases;
    fwi_arena arena;   /* all the arrays, names and geometry */
    uint16_t *by_name; /* ids, hashed; FW_NO_BLOCK in a free slot */
    uint32_t slot_count;
    uint32_t look_count;      /* all blocks from this id on are opaque cubes */
    uint32_t first_late_look; /* and so are those from FW_FIRST_OWN_BLOCK up to this one */
    uint32_t own_state_count; /* as FW_MAX_OWN_STATES counts them */
    uint32_t first_shade;     /* the first of the 4096 colours that every world has */
    fw_block_look *looks[2];  /* by id: at full detail, and from afar. See mesher_looks.h */
    /*
     * By id. Where two things grow into one cell the higher rank wins, so the order of growing does
     * not matter: plants, then leaves, then logs, then colours. Nothing grows into a rank of 0.
     */
    uint32_t *growth_ranks;
} fwi_registry;

/* `shown` came from fw_world_registry(). */
static inline const fwi_registry *fwi_registry_of(const fw_registry *shown)
{
    return (const fwi_registry *)shown;
}

/* What stands for a block from afar. There a liquid has no levels, and thin shapes leave only their
 * water. */
static inline uint16_t fwi_far_block(const fwi_registry *registry, uint16_t block)
{
    const fw_block_type *type = &registry->shown.types[block];
    const bool is_liquid = type->liquid || registry->looks[1][block] == FW_LOOK_INVISIBLE;
    return type->fluid && is_liquid ? type->fluid : block;
}

/* Whether a text may name a species or a kind of site. Those names may be in any script. */
static inline bool fwi_is_flora_name(const char *name)
{
    size_t length = 0;
    while (name[length] && (name[length] & 0x80 || strchr(FWI_NAME_LETTERS, name[length])))
        length++;
    return length > 0 && length <= FW_MAX_BLOCK_NAME && !name[length];
}

/* Copies what `desc->blocks` points to, and points it at the copies. Destroy it even on failure. */
fw_result fwi_registry_init(fwi_registry *registry, fw_world_desc *desc, fw_error *error);
void fwi_registry_destroy(fwi_registry *registry);

enum { FWI_COLOR_NAME_BYTES = sizeof "color:rrggbb" };

/* Writes the name of the plain block of a colour. */
void fwi_color_name(const uint8_t color[3], char out[FWI_COLOR_NAME_BYTES]);

/* These find a block by name, with or without a state. They give FW_NO_BLOCK if there is none. */
fw_result fwi_registry_parse(const fwi_registry *registry, const char *name, uint16_t *out_id,
                             fw_error *error);
uint16_t fwi_registry_find(const fwi_registry *registry, const char *name);

/* A built-in block, or the host's type that has replaced it. */
static inline uint16_t fwi_registry_builtin(const fwi_registry *registry, fwi_builtin block)
{
    return registry->shown.types[block].name
               ? (uint16_t)block
               : fwi_registry_find(registry, fw_builtin_block(block)->name);
}

/* The block named for that very colour if there is one, and else the nearest shade. */
uint16_t fwi_registry_match(const fwi_registry *registry, const uint8_t color[3]);

/* How many more plain cubes a world of the same description could have. */
static inline uint32_t fwi_registry_room(const fwi_registry *registry)
{
    const uint32_t kinds = FW_FIRST_OWN_BLOCK + FW_MAX_OWN_BLOCKS - registry->first_shade;
    const uint32_t states = FW_MAX_OWN_STATES - registry->own_state_count;
    return kinds < states ? kinds : states;
}

static inline bool fwi_registry_has(const fwi_registry *registry, uint32_t id)
{
    return id < registry->shown.type_count && registry->shown.types[id].name;
}

/* Whether the block, which the registry has, is named for a colour, as those of voxels are. */
static inline bool fwi_is_color(const fwi_registry *registry, uint32_t id)
{
    return strncmp(registry->shown.types[id].name, "color:", strlen("color:")) == 0;
}

/* Of a block that the registry has. Trees of voxels are made of the blocks named for colours. */
static inline fwi_block_origin fwi_registry_origin(const fwi_registry *registry, uint32_t id)
{
    if (id < FW_FIRST_OWN_BLOCK)
        return fwi_builtin_origin(id);
    return fwi_is_color(registry, id) ? FWI_ORIGIN_GROWTH : FWI_ORIGIN_BUILT;
}

/*
 * Adds the properties that shape the world to a fingerprint, and not those that only change its
 * look.
 */
uint64_t fwi_registry_hash(const fwi_registry *registry, const fw_blocks_desc *blocks,
                           uint64_t hash);

#endif
