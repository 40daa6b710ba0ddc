/*
 * Ids are laid out like this: the built-in types and then their other states, all below
 * FW_FIRST_OWN_BLOCK; the host's types; the colours of voxels; the shades; the other states of the
 * host's types; the built-in states that found no room below FW_FIRST_OWN_BLOCK. The colours' ids
 * are in generated trees, so nothing may come before them.
 */
#include "world/blocks/registry.h"

#include "base/error.h"
#include "base/hash.h"
#include "world/blocks/block_rows.h"
#include "world/blocks/mesher_looks.h"
#include "world/blocks/property_keys.h"

/* The slot that holds the name, or the free one where it would go. */
static uint16_t *find_slot(const fwi_registry *registry, const char *name)
{
    for (uint64_t at = fwi_hash_text(0, name);; at++) {
        uint16_t *slot = &registry->by_name[at % registry->slot_count];
        if (*slot == FW_NO_BLOCK || strcmp(registry->shown.types[*slot].full_name, name) == 0)
            return slot;
    }
}

/* The type whose name comes before the state. */
static uint16_t find_plain(const fwi_registry *registry, const char *name)
{
    char plain[FW_MAX_BLOCK_NAME + 1] = "";
    const size_t length = strcspn(name, "[");
    if (length > FW_MAX_BLOCK_NAME)
        return FW_NO_BLOCK;
    memcpy(plain, name, length);
    return *find_slot(registry, plain);
}

fw_result fwi_registry_parse(const fwi_registry *registry, const char *name, uint16_t *out_id,
                             fw_error *error)
{
    *out_id = *find_slot(registry, name);
    if (*out_id != FW_NO_BLOCK)
        return FW_OK;
    const size_t length = strcspn(name, "[");
    const uint16_t base = find_plain(registry, name);
    if (base == FW_NO_BLOCK)
        return FWI_FAIL(error, FW_ERROR_NOT_FOUND, "there is no block \"%.*s\"",
                        length < 80 ? (int)length : 80, name);
    uint16_t id;
    const fw_result result =
        fwi_state_parse(&registry->shown.types[base], name + length, &id, error);
    *out_id = result == FW_OK ? id : FW_NO_BLOCK;
    return result;
}

uint16_t fwi_registry_find(const fwi_registry *registry, const char *name)
{
    uint16_t id;
    (void)fwi_registry_parse(registry, name, &id, NULL);
    return id;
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
    const uint16_t exact = *find_slot(registry, name);
    if (exact != FW_NO_BLOCK)
        return exact;
    uint8_t shade[3];
    for (int k = 0; k < 3; k++)
        shade[k] = (uint8_t)((color[k] + 8) / 17 * 17);
    fwi_color_name(shade, name);
    return *find_slot(registry, name);
}

typedef struct table_builder {
    fwi_registry *registry;
    fw_block_type *types;
    const fw_world_desc *desc;
    fw_error *error;
    fwi_row_maker rows;
    uint32_t tinted_count;
    fwi_tinted_row tinted[]; /* room for each of the host's types */
} table_builder;

/* The built-in block that a description only restyles, or FW_NO_BLOCK. */
static uint16_t restyled_block(const fw_block_desc *from)
{
    const uint16_t end = from->restyles ? FWI_BUILTIN_COUNT : FWI_FIRST_REPLACEABLE;
    for (uint16_t id = 0; id < end; id++)
        if (strcmp(fw_builtin_block(id)->name, from->name) == 0)
            return id;
    return FW_NO_BLOCK;
}

static bool keeps_unknown_state(const fw_block_desc *from)
{
    return strchr(from->name, '[') != NULL;
}

static void restyle_row(table_builder *b, uint32_t id, const fw_block_desc *from)
{
    fwi_block_style(&b->types[id], from, fwi_drawn_atlas(&b->registry->atlases), &b->desc->logger);
    if (fwi_has_tint(from))
        b->tinted[b->tinted_count++] = (fwi_tinted_row){&b->types[id], from};
}

/* Gives a type its id and its look. False if the name is taken. */
static bool name_row(table_builder *b, uint32_t id, const fw_block_desc *from)
{
    uint16_t *slot = find_slot(b->registry, from->name);
    if (*slot != FW_NO_BLOCK)
        return false;
    *slot = (uint16_t)id;
    b->types[id] = (fw_block_type){.name = from->name, .full_name = from->name, .look = from->look};
    restyle_row(b, id, &(fw_block_desc){.color = {160, 160, 160}});
    restyle_row(b, id, from);
    return true;
}

/* The host's types are named first, so that they replace the built-in ones that they may. */
static fw_result name_rows(table_builder *b)
{
    const fw_blocks_desc *blocks = &b->desc->blocks;
    for (uint32_t i = 0; i < blocks->type_count; i++) {
        const fw_block_desc *from = &blocks->types[i];
        if (restyled_block(from) != FW_NO_BLOCK)
            continue;
        if (from->restyles)
            return FWI_FAIL(b->error, FW_ERROR_INVALID_ARGUMENT,
                            "there is no built-in block %s to restyle", from->name);
        if (!name_row(b, FW_FIRST_OWN_BLOCK + i, from))
            return FWI_FAIL(b->error, FW_ERROR_INVALID_ARGUMENT, "two blocks are named %s",
                            from->name);
    }
    for (uint32_t id = 0; id < FWI_BUILTIN_COUNT; id++)
        (void)name_row(b, id, fw_builtin_block(id));
    for (uint32_t i = 0; i < blocks->type_count; i++) {
        const fw_block_desc *from = &blocks->types[i];
        if (b->types[FW_FIRST_OWN_BLOCK + i].name)
            continue;
        const uint16_t id = restyled_block(from);
        if (!b->types[id].name)
            return FWI_FAIL(b->error, FW_ERROR_INVALID_ARGUMENT,
                            "block %s is both restyled and replaced", from->name);
        restyle_row(b, id, from);
    }
    return fwi_block_tint(&b->registry->atlases, b->tinted, b->tinted_count, b->types,
                          FW_FIRST_OWN_BLOCK + blocks->type_count, &b->desc->allocator, b->error);
}

static fw_result add_states(table_builder *b, uint32_t id, const fw_block_desc *from,
                            uint32_t *next_state)
{
    if (!b->types[id].name)
        return FW_OK;
    const fw_result result =
        fwi_rows_make(&b->rows, from, b->types, (uint16_t)id, (uint16_t)*next_state, b->error);
    for (uint32_t n = 1; result == FW_OK && n < b->types[id].state_count; n++, ++*next_state) {
        uint16_t *slot = find_slot(b->registry, b->types[*next_state].full_name);
        *slot = *slot == FW_NO_BLOCK ? (uint16_t)*next_state : *slot;
    }
    return result;
}

/* A block of that name may be there already, and the id then stays free. */
static fw_result add_color(table_builder *b, uint32_t id, const uint8_t color[3])
{
    char name[FWI_COLOR_NAME_BYTES];
    fwi_color_name(color, name);
    if (*find_slot(b->registry, name) != FW_NO_BLOCK)
        return FW_OK;
    const fw_block_desc plain = {fwi_arena_copy(&b->registry->arena, name, sizeof name),
                                 .color = {color[0], color[1], color[2], 255}};
    if (!plain.name)
        return FWI_NO_MEMORY(b->error, "the kinds of block");
    (void)name_row(b, id, &plain);
    return fwi_rows_make(&b->rows, &plain, b->types, (uint16_t)id, 0, b->error);
}

/* The models of the species, and then those of the structures. May be NULL. */
static const fw_voxels *voxels_number(const fw_world_desc *desc, uint32_t n)
{
    const uint32_t species = desc->trees.species_count;
    return n < species ? desc->trees.species[n].voxels : desc->land.structures[n - species].voxels;
}

static uint32_t count_voxel_models(const fw_world_desc *desc)
{
    return desc->trees.species_count + desc->land.structure_count;
}

/* After the host's: a plain block for each colour of those voxels, and shades for stamps. */
static fw_result add_colors(table_builder *b)
{
    uint32_t id = FW_FIRST_OWN_BLOCK + b->desc->blocks.type_count;
    fw_result result = FW_OK;
    for (uint32_t s = 0; s < count_voxel_models(b->desc); s++) {
        const fw_voxels *voxels = voxels_number(b->desc, s);
        for (uint32_t i = 0; result == FW_OK && voxels && i < voxels->count; i++) {
            if (i > 0 && voxels->voxels[i].color == voxels->voxels[i - 1].color)
                continue;
            result = add_color(b, id, voxels->palette[voxels->voxels[i].color]);
            id += b->types[id].name != NULL;
        }
    }
    for (uint32_t n = 0; result == FW_OK && n < FWI_SHADE_COUNT; n++) {
        const uint8_t shade[] = {(uint8_t)((n >> 8) * 17), (uint8_t)((n >> 4 & 15) * 17),
                                 (uint8_t)((n & 15) * 17)};
        result = add_color(b, b->registry->first_shade + n, shade);
    }
    return result;
}

/* Such a row acts as the nearest state of its type, and differs only in the name that is saved. */
static fw_result add_unknown_state(table_builder *b, uint32_t id, const fw_block_desc *from)
{
    fw_block_type *type = &b->types[id];
    const size_t length = strcspn(from->name, "[");
    uint16_t nearest = find_plain(b->registry, from->name);
    if (nearest == FW_NO_BLOCK) {
        char *plain = fwi_arena_alloc(&b->registry->arena, length + 1);
        if (!plain)
            return FWI_NO_MEMORY(b->error, "the kinds of block");
        type->name = memcpy(plain, from->name, length);
        return FW_OK;
    }
    (void)fwi_state_parse(&b->types[nearest], from->name + length, &nearest, NULL);
    if (strcmp(b->types[nearest].full_name, from->name) == 0)
        return FWI_FAIL(b->error, FW_ERROR_INVALID_ARGUMENT, "two blocks are named %s", from->name);
    *type = b->types[nearest];
    type->full_name = from->name;
    type->dry = type->dry == nearest ? (uint16_t)id : type->dry;
    type->waterlogged = type->waterlogged == nearest ? (uint16_t)id : type->waterlogged;
    return FW_OK;
}

/* Every block has its name by now. */
static fw_result find_hardened(table_builder *b, uint32_t id, const fw_block_desc *from)
{
    const fw_block_type *type = &b->types[id];
    if (!from->hardens_into || !type->name)
        return FW_OK;
    const uint16_t hardened = fwi_registry_find(b->registry, from->hardens_into);
    if (hardened == FW_NO_BLOCK || hardened == FW_AIR || b->types[hardened].fluid != FW_AIR)
        return FWI_FAIL(b->error, FW_ERROR_INVALID_ARGUMENT,
                        "block %s hardens into \"%.80s\", which is %s", from->name,
                        from->hardens_into,
                        hardened == FW_NO_BLOCK ? "no block" : "air or holds a liquid");
    b->types[id].hardens_into = hardened;
    for (uint32_t n = 1; n < type->state_count; n++)
        b->types[type->first_state + n - 1].hardens_into = hardened;
    return FW_OK;
}

static uint32_t rank_growth(const fwi_registry *registry, uint32_t id)
{
    const fw_block_type *type = &registry->shown.types[id];
    if (id < FWI_FIRST_REPLACEABLE || fwi_is_color(registry, id))
        return id < FWI_TALL_GRASS ? 0 : id << 16;
    const bool is_log =
        type->state_count > 1 && fw_block_state(&registry->shown, type->base, "axis");
    const uint32_t after = type->look == FW_LOOK_CROSS     ? FWI_SHRUB
                           : type->shape != FW_BLOCK_CUBE  ? 0
                           : type->look == FW_LOOK_CUT_OUT ? FWI_PINE_LEAVES
                           : is_log                        ? FWI_PINE_LOG
                                                           : 0;
    /* The ids of states move when a block is added, and what grows must not change with them. */
    return after ? after << 16 | type->base : 0;
}

static void list_looks(fwi_registry *registry, fw_block_type *types)
{
    registry->first_late_look = registry->shown.type_count;
    for (uint32_t id = 0; id < registry->shown.type_count; id++) {
        types[id].look = types[id].name ? types[id].look : FW_LOOK_INVISIBLE;
        registry->looks[0][id] = fwi_near_look(&types[id]);
        registry->looks[1][id] = fwi_far_look(&types[id]);
        registry->growth_ranks[id] = types[id].name ? rank_growth(registry, id) : 0;
        if (!types[id].name || registry->looks[0][id] == FW_LOOK_OPAQUE)
            continue;
        registry->look_count = id + 1;
        if (id >= FW_FIRST_OWN_BLOCK && id < registry->first_late_look)
            registry->first_late_look = id;
    }
}

/* Whether the other states of a built-in type fit below the host's types, from `next_state` on. */
static bool states_fit(uint32_t id, uint32_t next_state)
{
    return next_state + fwi_count_states(fw_builtin_block(id)) - 1 <= FW_FIRST_OWN_BLOCK;
}

static uint32_t count_late_states(void)
{
    uint32_t next_state = FWI_BUILTIN_COUNT, late = 0;
    for (uint32_t id = 0; id < FWI_BUILTIN_COUNT; id++)
        *(states_fit(id, next_state) ? &next_state : &late) +=
            fwi_count_states(fw_builtin_block(id)) - 1;
    return late;
}

static fw_result fill_table(table_builder *b)
{
    const fw_blocks_desc *blocks = &b->desc->blocks;
    fw_result result = name_rows(b);
    uint32_t next_state = FWI_BUILTIN_COUNT;
    uint32_t next_late = b->registry->shown.type_count - count_late_states();
    for (uint32_t id = 0; result == FW_OK && id < FWI_BUILTIN_COUNT; id++) {
        uint32_t *next = states_fit(id, next_state) ? &next_state : &next_late, first = *next;
        *next += fwi_count_states(fw_builtin_block(id)) - 1; /* even if it has been replaced */
        result = add_states(b, id, fw_builtin_block(id), &first);
    }
    next_state = b->registry->first_shade + FWI_SHADE_COUNT;
    for (uint32_t i = 0; result == FW_OK && i < blocks->type_count; i++)
        result = add_states(b, FW_FIRST_OWN_BLOCK + i, &blocks->types[i], &next_state);
    if (result == FW_OK)
        result = add_colors(b);
    for (uint32_t id = 0; result == FW_OK && id < FWI_BUILTIN_COUNT; id++)
        result = find_hardened(b, id, fw_builtin_block(id));
    for (uint32_t i = 0; result == FW_OK && i < blocks->type_count; i++)
        result = find_hardened(b, FW_FIRST_OWN_BLOCK + i, &blocks->types[i]);
    for (uint32_t i = 0; result == FW_OK && i < blocks->type_count; i++)
        if (keeps_unknown_state(&blocks->types[i]))
            result = add_unknown_state(b, FW_FIRST_OWN_BLOCK + i, &blocks->types[i]);
    if (result == FW_OK)
        list_looks(b->registry, b->types);
    return result;
}

/* An upper bound, since models may share colours. */
static uint32_t count_colors(const fw_world_desc *desc)
{
    uint32_t count = 0;
    for (uint32_t n = 0; n < count_voxel_models(desc); n++) {
        const fw_voxels *voxels = voxels_number(desc, n);
        bool used[256] = {0};
        for (uint32_t i = 0; voxels && i < voxels->count; i++) {
            count += !used[voxels->voxels[i].color];
            used[voxels->voxels[i].color] = true;
        }
    }
    return count;
}

static fw_result count_ids(fwi_registry *registry, const fw_world_desc *desc, fw_error *error)
{
    const fw_blocks_desc *blocks = &desc->blocks;
    const uint32_t kinds = blocks->type_count + count_colors(desc);
    if (kinds > FW_MAX_OWN_BLOCKS)
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "with the colours of voxels there are over %d kinds of block",
                        FW_MAX_OWN_BLOCKS);
    uint32_t states = kinds;
    for (const fw_block_desc *from = blocks->types; from < blocks->types + blocks->type_count;
         from++) {
        const uint32_t others = fwi_count_states(from) - 1;
        if (others && keeps_unknown_state(from))
            return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                            "block %s has a state in its name, so it must be a plain cube",
                            from->name);
        states += others && restyled_block(from) == FW_NO_BLOCK ? others : 0;
    }
    if (states > FW_MAX_OWN_STATES)
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "the kinds of block have %u states together; the limit is %d", states,
                        FW_MAX_OWN_STATES);
    registry->first_shade = FW_FIRST_OWN_BLOCK + kinds;
    registry->own_state_count = states;
    registry->shown.type_count =
        FW_FIRST_OWN_BLOCK + states + FWI_SHADE_COUNT + count_late_states();
    return FW_OK;
}

/* tests/world/test_block_states.c checks that the late built-in states fit too. */
_Static_assert(FW_FIRST_OWN_BLOCK + FW_MAX_OWN_STATES + FWI_SHADE_COUNT <= FW_NO_BLOCK,
               "every state has an id");

fw_result fwi_registry_init(fwi_registry *registry, fw_world_desc *desc, fw_error *error)
{
    fwi_arena *arena = &registry->arena;
    arena->allocator = desc->allocator;
    fw_result result = fwi_block_descs_copy(&desc->blocks, arena, error);
    if (result == FW_OK)
        result = count_ids(registry, desc, error);
    if (result == FW_OK)
        result = fwi_block_atlases_init(&registry->atlases, desc, error);
    if (result != FW_OK)
        return result;

    const uint32_t count = registry->shown.type_count;
    registry->slot_count = 2 * count;
    fw_block_type *types = fwi_arena_alloc(
        arena, count * (sizeof(fw_block_type) + 2 * sizeof(fw_block_look) + sizeof(uint32_t)) +
                   registry->slot_count * sizeof(uint16_t));
    table_builder *b = fwi_alloc_zeroed(&desc->allocator, sizeof *b + desc->blocks.type_count *
                                                                          sizeof(fwi_tinted_row));
    if (!types || !b) {
        fwi_free(desc->allocator, b);
        return FWI_NO_MEMORY(error, "the kinds of block");
    }
    registry->shown.types = types;
    registry->looks[0] = (fw_block_look *)(types + count);
    registry->looks[1] = registry->looks[0] + count;
    registry->growth_ranks = (uint32_t *)(registry->looks[1] + count);
    registry->by_name = (uint16_t *)(registry->growth_ranks + count);
    memset(registry->by_name, 0xff, registry->slot_count * sizeof(uint16_t));

    b->registry = registry;
    b->types = types;
    b->desc = desc;
    b->error = error;
    b->rows.arena = arena;
    result = fill_table(b);
    registry->shown.atlas = fwi_drawn_atlas(&registry->atlases);
    fwi_free(desc->allocator, b);
    return result;
}

void fwi_registry_destroy(fwi_registry *registry)
{
    fwi_block_atlases_destroy(&registry->atlases);
    fwi_arena_destroy(&registry->arena);
}

/* 0 while every property is 0, so that a new property changes no fingerprint. */
static uint64_t hash_properties(const fw_block_desc *from, const fw_block_type *type)
{
    uint64_t sum = fwi_keys_hash(fwi_block_property_keys, FWI_BLOCK_PROPERTY_COUNT, from);
    for (uint32_t n = 0; from->shape == FW_BLOCK_CUSTOM && n < type->variants->box_count; n++) {
        const fw_shape_box *box = &type->variants->boxes[n];
        for (int k = 0; k < 3; k++)
            sum = fwi_hash_double(fwi_hash_double(sum, box->low[k]), box->high[k]);
    }
    return from->hardens_into ? fwi_hash_text(sum, from->hardens_into) : sum;
}

uint64_t fwi_registry_hash(const fwi_registry *registry, const fw_blocks_desc *blocks,
                           uint64_t hash)
{
    for (uint32_t id = FW_FIRST_OWN_BLOCK; id < registry->first_shade; id++) {
        const fw_block_type *type = &registry->shown.types[id];
        const uint32_t own = id - FW_FIRST_OWN_BLOCK;
        if (type->name)
            hash = fwi_hash_text(fwi_hash(hash, 2 * id + type->solid), type->full_name) +
                   (own < blocks->type_count ? hash_properties(&blocks->types[own], type) : 0);
    }
    return hash;
}
