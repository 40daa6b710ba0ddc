#include "world/blocks/registry.h"

#include "assets/texture/atlas.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"
#include "world/blocks/property_keys.h"

enum { FACES = 6, SHADES = 4096 };

/* The slot that holds the name, or the free one where it would go. */
static uint16_t *find_slot(const fwi_registry *registry, const char *name)
{
    for (uint64_t at = fwi_hash_text(0, name);; at++) {
        uint16_t *slot = &registry->by_name[at % registry->slot_count];
        if (*slot == FW_NO_BLOCK || strcmp(registry->shown.types[*slot].name, name) == 0)
            return slot;
    }
}

uint16_t fwi_registry_find(const fwi_registry *registry, const char *name)
{
    return *find_slot(registry, name);
}

static fw_result check_properties(fw_block_desc type, fw_error *error)
{
    fw_error cause;
    if (fwi_keys_resolve(fwi_block_property_keys, FWI_BLOCK_PROPERTY_COUNT, &type, &cause) != FW_OK)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "block %s: %s", type.name, cause.message);
    if (type.liquid && !type.passable)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "block %s is both liquid and solid; make it passable (solid = no)",
                        type.name);
    return FW_OK;
}

static fw_result check(const fw_blocks_desc *blocks, size_t *out_text_bytes, fw_error *error)
{
    if (blocks->type_count > FW_MAX_OWN_BLOCKS)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "there are %u kinds of block; the limit is %d",
                        blocks->type_count, FW_MAX_OWN_BLOCKS);
    if (blocks->type_count && !blocks->types)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "blocks.types is NULL");
    for (uint32_t i = 0; i < blocks->type_count; i++) {
        const fw_block_desc *type = &blocks->types[i];
        const char *name = type->name ? type->name : "";
        const size_t length = strspn(name, FWI_NAME_LETTERS);
        if (length == 0 || length > FW_MAX_BLOCK_NAME || name[length])
            return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                            "block %u is named \"%.80s\", but a name is 1 to %d of a-z, 0-9, _, - "
                            "and :",
                            i, name, FW_MAX_BLOCK_NAME);
        if ((unsigned)type->look > FW_LOOK_INVISIBLE)
            return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "block %s has the unknown look %d",
                            name, (int)type->look);
        const fw_result result = check_properties(*type, error);
        if (result != FW_OK)
            return result;
        *out_text_bytes += length + 1;
        for (int face = 0; face < FACES; face++)
            *out_text_bytes += type->textures[face] ? strlen(type->textures[face]) + 1 : 0;
    }
    return FW_OK;
}

static const char *keep_text(char **room, const char *text)
{
    if (!text)
        return NULL;
    const size_t size = strlen(text) + 1;
    *room += size;
    return memcpy(*room - size, text, size);
}

static const fw_tile *find_tile(const fw_world_desc *desc, const fw_block_desc *from, int face)
{
    const char *name = from->textures[face];
    const fw_tile *tile = fw_atlas_find(desc->blocks.atlas, name);
    if (tile)
        return tile;
    bool told = false;
    for (int earlier = 0; earlier < face; earlier++)
        told |= from->textures[earlier] && strcmp(from->textures[earlier], name) == 0;
    if (!told && desc->logger.warn) {
        fw_error warning;
        fwi_explain(&warning, "block %s: there is no texture \"%s\", so it shows a checker pattern",
                    from->name, name);
        desc->logger.warn(desc->logger.user, warning.message);
    }
    return fw_atlas_find(desc->blocks.atlas, "missing");
}

/* Faces that `from` gives nothing stay as they are. */
static void style(fw_block_type *type, const fw_block_desc *from, const fw_world_desc *desc)
{
    const uint8_t *color = from->color;
    for (int face = 0; face < FACES; face++) {
        if (!from->textures[face] && !(color[0] | color[1] | color[2] | color[3]))
            continue;
        const fw_tile *tile = from->textures[face] ? find_tile(desc, from, face) : NULL;
        type->tiles[face] = tile;
        memcpy(type->colors[face], tile ? tile->color : color, 4);
        if (!tile && (type->look != FW_LOOK_TRANSLUCENT || color[3] == 0))
            type->colors[face][3] = type->look == FW_LOOK_TRANSLUCENT ? 128 : 255;
    }
}

/* Every row of the table comes from here. Other code reads a property, and never works one out. */
static fw_block_type type_of(const fw_block_desc *from)
{
    fw_block_type type = {.name = from->name,
                          .look = from->look,
                          .solid = !from->passable,
                          .water_shading = from->look == FW_LOOK_TRANSLUCENT && from->passable};
#define COPY(field, ...) type.field = from->field;
    FWI_BLOCK_PROPERTIES(COPY)
#undef COPY
    return type;
}

static void add(fwi_registry *registry, fw_block_type *types, uint32_t id,
                const fw_block_desc *from, const fw_world_desc *desc)
{
    types[id] = type_of(from);
    style(&types[id], &(fw_block_desc){.color = {160, 160, 160}}, desc);
    style(&types[id], from, desc);
    *find_slot(registry, from->name) = (uint16_t)id;
}

void fwi_color_name(const uint8_t color[3], char out[FWI_COLOR_NAME_BYTES])
{
    memcpy(out, "color:rrggbb", FWI_COLOR_NAME_BYTES);
    for (int i = 0; i < 6; i++)
        out[6 + i] = "0123456789abcdef"[i & 1 ? color[i / 2] & 15 : color[i / 2] >> 4];
}

uint16_t fwi_registry_match(const fwi_registry *registry, const uint8_t color[3])
{
    char name[FWI_COLOR_NAME_BYTES];
    fwi_color_name(color, name);
    const uint16_t exact = fwi_registry_find(registry, name);
    if (exact != FW_NO_BLOCK)
        return exact;
    uint8_t shade[3];
    for (int k = 0; k < 3; k++)
        shade[k] = (uint8_t)((color[k] + 8) / 17 * 17);
    fwi_color_name(shade, name);
    return fwi_registry_find(registry, name);
}

/* Returns the room that is left after its name. A block of that name may be there already. */
static char *add_color(fwi_registry *registry, fw_block_type *types, uint32_t id,
                       const uint8_t color[3], const fw_world_desc *desc, char *room)
{
    fwi_color_name(color, room);
    if (*find_slot(registry, room) != FW_NO_BLOCK)
        return room;
    add(registry, types, id, &(fw_block_desc){room, .color = {color[0], color[1], color[2], 255}},
        desc);
    return room + FWI_COLOR_NAME_BYTES;
}

/* After the host's: a plain block for each colour of a species' voxels, and shades for stamps. */
static void add_colors(fwi_registry *registry, fw_block_type *types, const fw_world_desc *desc,
                       char *room)
{
    uint32_t id = FW_FIRST_OWN_BLOCK + desc->blocks.type_count;
    for (uint32_t s = 0; s < desc->trees.species_count; s++) {
        const fw_voxels *voxels = desc->trees.species[s].voxels;
        for (uint32_t i = 0; voxels && i < voxels->count; i++) {
            const uint8_t *color = voxels->palette[voxels->voxels[i].color];
            if (i > 0 && voxels->voxels[i].color == voxels->voxels[i - 1].color)
                continue;
            room = add_color(registry, types, id, color, desc, room);
            id += types[id].name != NULL;
        }
    }
    for (uint32_t n = 0; n < SHADES; n++) {
        const uint8_t shade[] = {(uint8_t)((n >> 8) * 17), (uint8_t)((n >> 4 & 15) * 17),
                                 (uint8_t)((n & 15) * 17)};
        room = add_color(registry, types, registry->first_shade + n, shade, desc, room);
    }
}

/* An upper bound, since species may share colours. */
static uint32_t count_colors(const fw_trees_desc *trees)
{
    uint32_t count = 0;
    for (const fw_species_desc *s = trees->species; s < trees->species + trees->species_count;
         s++) {
        bool used[256] = {0};
        for (uint32_t i = 0; s->voxels && i < s->voxels->count; i++) {
            count += !used[s->voxels->voxels[i].color];
            used[s->voxels->voxels[i].color] = true;
        }
    }
    return count;
}

static fw_result add_all(fwi_registry *registry, fw_block_type *types, const fw_world_desc *desc,
                         char *room, fw_error *error)
{
    for (uint32_t id = 0; id < FWI_BUILTIN_COUNT; id++)
        add(registry, types, id, fw_builtin_block(id), desc);
    for (uint32_t i = 0; i < desc->blocks.type_count; i++) {
        const fw_block_desc *from = &desc->blocks.types[i];
        const uint16_t known = *find_slot(registry, from->name);
        if (known == FW_NO_BLOCK)
            add(registry, types, FW_FIRST_OWN_BLOCK + i, from, desc);
        else if (known < FW_FIRST_OWN_BLOCK)
            style(&types[known], from, desc);
        else
            return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "two blocks are named %s",
                            from->name);
    }

    add_colors(registry, types, desc, room);

    /* From afar the holes in leaves are too small to see, and so are plants. */
    for (uint32_t id = 0; id < registry->shown.type_count; id++) {
        const fw_block_look look = types[id].look =
            types[id].name ? types[id].look : FW_LOOK_INVISIBLE;
        registry->looks[0][id] = look;
        registry->looks[1][id] = look == FW_LOOK_CUT_OUT ? FW_LOOK_OPAQUE
                                 : look == FW_LOOK_CROSS ? FW_LOOK_INVISIBLE
                                                         : look;
    }
    return FW_OK;
}

fw_result fwi_registry_init(fwi_registry *registry, fw_world_desc *desc, fw_error *error)
{
    fw_blocks_desc *blocks = &desc->blocks;
    size_t text_bytes = 0;
    fw_result result = check(blocks, &text_bytes, error);
    if (result == FW_OK)
        result = blocks->atlas
                     ? fwi_atlas_copy(blocks->atlas, &desc->allocator, &registry->atlas, error)
                     : fw_atlas_create(&(fw_atlas_desc){.allocator = desc->allocator},
                                       &registry->atlas, error);
    if (result != FW_OK)
        return result;

    const uint32_t own = blocks->type_count;
    const uint32_t colors = count_colors(&desc->trees);
    if (own + colors > FW_MAX_OWN_BLOCKS)
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "with the colours of voxels there are over %d kinds of block",
                        FW_MAX_OWN_BLOCKS);
    text_bytes += (colors + SHADES + 1) * FWI_COLOR_NAME_BYTES;
    registry->first_shade = FW_FIRST_OWN_BLOCK + own + colors;
    const uint32_t count = registry->first_shade + SHADES;
    registry->look_count = own ? FW_FIRST_OWN_BLOCK + own : FWI_BUILTIN_COUNT;
    registry->slot_count = 2 * count;
    fw_block_type *types = registry->memory = fwi_alloc_zeroed(
        &desc->allocator, count * (sizeof(fw_block_type) + 2 * sizeof(fw_block_look)) +
                              own * sizeof(fw_block_desc) +
                              registry->slot_count * sizeof(uint16_t) + text_bytes);
    if (!types)
        return FWI_NO_MEMORY(error, "the kinds of block");
    fw_block_desc *copies = (fw_block_desc *)(types + count);
    registry->looks[0] = (fw_block_look *)(copies + own);
    registry->looks[1] = registry->looks[0] + count;
    registry->by_name = (uint16_t *)(registry->looks[1] + count);
    memset(registry->by_name, 0xff, registry->slot_count * sizeof(uint16_t));

    char *room = (char *)(registry->by_name + registry->slot_count);
    for (uint32_t i = 0; i < own; i++) {
        copies[i] = blocks->types[i];
        copies[i].name = keep_text(&room, copies[i].name);
        for (int face = 0; face < FACES; face++)
            copies[i].textures[face] = keep_text(&room, copies[i].textures[face]);
    }
    blocks->types = copies;
    blocks->atlas = registry->atlas;
    registry->shown = (fw_registry){types, count, registry->atlas};
    return add_all(registry, types, desc, room, error);
}

void fwi_registry_destroy(fwi_registry *registry, const fw_allocator *allocator)
{
    fw_atlas_destroy(registry->atlas);
    fwi_free(*allocator, registry->memory);
}

/* 0 while every property is 0, so that a new property changes no fingerprint. */
static uint64_t hash_properties(const fw_block_type *type)
{
    fw_block_desc desc = {0};
#define COPY(field, ...) desc.field = type->field;
    FWI_BLOCK_PROPERTIES(COPY)
#undef COPY
    return fwi_keys_hash(fwi_block_property_keys, FWI_BLOCK_PROPERTY_COUNT, &desc);
}

uint64_t fwi_registry_hash(const fwi_registry *registry, uint64_t hash)
{
    for (uint32_t id = FW_FIRST_OWN_BLOCK; id < registry->first_shade; id++) {
        const fw_block_type *type = &registry->shown.types[id];
        if (type->name)
            hash = fwi_hash_text(fwi_hash(hash, 2 * id + type->solid), type->name) +
                   hash_properties(type);
    }
    return hash;
}
