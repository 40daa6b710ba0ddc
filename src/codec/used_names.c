#include "codec/used_names.h"

#include "base/error.h"
#include "world/blocks/blocks.h"
#include "world/edits/plots.h"
#include "world/materials/material_table.h"

/* A planted tree keeps its scale only if its species allows that. */
#define LARGEST_SCALE 4

static fwi_reader start(const fwi_used_names *names)
{
    return (fwi_reader){names->list.buffer.data, names->list.size, false};
}

/* NULL at the end. */
static const char *next(fwi_reader *in, fwi_name_kind *out_kind)
{
    *out_kind = (fwi_name_kind)fwi_get_count(in, FWI_MATERIAL_NAME);
    const char *name = fwi_get_text(in);
    return in->failed ? NULL : name;
}

void fwi_used_names_add(fwi_used_names *names, fwi_name_kind kind, const char *name)
{
    const size_t length = strlen(name);
    if (kind == FWI_BLOCK_NAME ? !fwi_is_block_name(name) : !fwi_is_flora_name(name))
        return;
    fwi_reader in = start(names);
    fwi_name_kind listed_kind;
    for (const char *listed; (listed = next(&in, &listed_kind));)
        if (listed_kind == kind && strcmp(listed, name) == 0)
            return;
    char entry[FW_MAX_FULL_BLOCK_NAME + 2] = {(char)kind}; /* to add it whole or not at all */
    memcpy(entry + 1, name, length + 1);
    fwi_put_bytes(&names->list, entry, length + 2);
}

void fwi_used_names_add_list(fwi_used_names *names, fwi_reader in)
{
    fwi_name_kind kind;
    for (const char *name; (name = next(&in, &kind));)
        fwi_used_names_add(names, kind, name);
}

static void add_blocks(fwi_used_names *names, const fwi_registry *registry, const fwi_words *runs)
{
    for (uint32_t n = 0; n < runs->count; n++) {
        const uint16_t id = (uint16_t)runs->at[n];
        const uint8_t bit = (uint8_t)(1 << id % 8);
        if (id < FWI_FIRST_REPLACEABLE || id == FW_NO_BLOCK ||
            id - registry->first_shade < FWI_SHADE_COUNT || names->listed_blocks[id / 8] & bit)
            continue;
        fwi_used_names_add(names, FWI_BLOCK_NAME, registry->shown.types[id].full_name);
        names->listed_blocks[id / 8] |= names->list.failed ? 0 : bit;
    }
}

static void add_painted_materials(fwi_used_names *names, const fwi_material_table *materials,
                                  const fwi_words *runs)
{
    uint64_t used = 0;
    for (uint32_t n = 0; n < runs->count; n++)
        for (int layer = 0; layer < 2; layer++)
            used |= (uint64_t)(fwi_blend_weight((uint32_t)runs->at[n], layer) > 0)
                    << fwi_blend_material((uint32_t)runs->at[n], layer);
    for (uint32_t id = 0; id < materials->count; id++)
        if (used >> id & 1)
            fwi_used_names_add(names, FWI_MATERIAL_NAME, materials->names[id]);
}

void fwi_used_names_add_record(fwi_used_names *names, const fw_world *world,
                               const fwi_record *record)
{
    const fwi_words *words = record->words;
    if (!words || record->key.level > 0)
        return;
    if (record->key.kind == FWI_BLOCK_RECORD)
        add_blocks(names, world->registry, words);
    if (record->key.kind == FWI_PAINT_RECORD)
        add_painted_materials(names, world->materials, words);
    for (uint32_t at = 0; record->key.kind == FWI_TREE_RECORD && at < words->count;
         at += FWI_PLANTING_WORDS) {
        const fwi_planting tree = fwi_planting_at(words, at);
        if (fwi_is_planted(tree.id))
            fwi_used_names_add(names, FWI_SPECIES_NAME,
                               world->flora->species[tree.species].desc->name);
    }
}

/* A voxel's colour is in its name. Any other block shows the checker of a missing texture. */
static fw_block_desc placeholder_block(const char *name)
{
    fw_block_desc type = {.name = name};
    const char *digits = name + strlen("color:");
    if (strncmp(name, "color:", strlen("color:")) == 0 && strlen(digits) == 6 &&
        strspn(digits, "0123456789abcdef") == 6) {
        const unsigned long color = strtoul(digits, NULL, 16) << 8 | 255;
        for (int k = 0; k < 4; k++)
            type.color[k] = (uint8_t)(color >> (24 - 8 * k));
        return type;
    }
    for (size_t face = 0; face < FWI_COUNT(type.textures); face++)
        type.textures[face] = "missing";
    return type;
}

/* A state that is spelled otherwise here, as a new default is, would not survive being saved. */
static bool is_saved_as(const fwi_registry *registry, const char *name)
{
    const uint16_t id = fwi_registry_find(registry, name);
    return id != FW_NO_BLOCK && strcmp(registry->shown.types[id].full_name, name) == 0;
}

/* Appends to the two arrays of `desc`, which have room. False if the world lacks nothing. */
static bool add_placeholders(const fwi_used_names *names, const fw_world *world,
                             fw_world_desc *desc, fw_block_desc *types, fw_species_desc *species)
{
    const fwi_registry *registry = world->registry;
    uint32_t room = fwi_is_blocks(world) ? fwi_registry_room(registry) : 0;
    fwi_reader in = start(names);
    fwi_name_kind kind;
    for (const char *name; (name = next(&in, &kind));) {
        if (kind == FWI_BLOCK_NAME && room > 0 && !is_saved_as(registry, name)) {
            types[desc->blocks.type_count++] = placeholder_block(name);
            room--;
        } else if (kind == FWI_SPECIES_NAME && desc->trees.species_count < FW_MAX_SPECIES &&
                   fwi_flora_find(world->flora, name) == FW_MAX_SPECIES) {
            species[desc->trees.species_count++] =
                (fw_species_desc){.name = name, .max_scale = LARGEST_SCALE, .unscattered = true};
        }
    }
    return desc->blocks.type_count > world->desc->blocks.type_count ||
           desc->trees.species_count > world->desc->trees.species_count;
}

/* These need no new world, and are no part of its description. */
static void add_placeholder_materials(const fwi_used_names *names, fw_world *world)
{
    fwi_reader in = start(names);
    fwi_name_kind kind;
    for (const char *name; (name = next(&in, &kind));)
        if (kind == FWI_MATERIAL_NAME)
            fwi_materials_provide(world->materials, name);
}

fw_result fwi_used_names_provide(fwi_used_names *names, fw_world **world, fw_error *error)
{
    enum { SHORTEST_ENTRY = 3 };
    fw_world_desc desc = *(*world)->desc;
    fw_species_desc species[FW_MAX_SPECIES];
    fw_block_desc *types =
        fwi_alloc(&desc.allocator,
                  (desc.blocks.type_count + names->list.size / SHORTEST_ENTRY) * sizeof *types);
    if (!types || names->list.failed) {
        fwi_free(desc.allocator, types);
        return FWI_NO_MEMORY(error, "the names of blocks and species");
    }
    for (uint32_t i = 0; i < desc.blocks.type_count; i++)
        types[i] = desc.blocks.types[i];
    memcpy(species, desc.trees.species, desc.trees.species_count * sizeof *species);
    desc.blocks.types = types;
    desc.trees.species = species;

    fw_world *complete = NULL;
    const fw_result result =
        add_placeholders(names, *world, &desc, types, species)
            ? fwi_world_create(&desc, &(*world)->flora->listed, &complete, error)
            : FW_OK;
    fwi_free(desc.allocator, types);
    if (complete) {
        const fw_world *old = *world;
        complete->placeholder_blocks =
            old->placeholder_blocks + desc.blocks.type_count - old->desc->blocks.type_count;
        complete->placeholder_species =
            old->placeholder_species + desc.trees.species_count - old->desc->trees.species_count;
        fw_world_destroy(*world);
        *world = complete;
        memset(names->listed_blocks, 0, sizeof names->listed_blocks); /* ids have moved */
    }
    add_placeholder_materials(names, *world);
    return result;
}

void fwi_placeholders_write(const fw_world *world, fwi_writer *out)
{
    const fw_blocks_desc *blocks = &world->desc->blocks;
    const fw_trees_desc *trees = &world->desc->trees;
    for (uint32_t left = world->placeholder_blocks; left > 0; left--) {
        fwi_put_count(out, FWI_BLOCK_NAME);
        fwi_put_text(out, blocks->types[blocks->type_count - left].name);
    }
    for (uint32_t left = world->placeholder_species; left > 0; left--) {
        fwi_put_count(out, FWI_SPECIES_NAME);
        fwi_put_text(out, trees->species[trees->species_count - left].name);
    }
    const fwi_material_table *materials = world->materials;
    for (uint32_t id = FWI_BUILT_IN_MATERIALS; id < materials->count; id++) {
        fwi_put_count(out, FWI_MATERIAL_NAME);
        fwi_put_text(out, materials->names[id]);
    }
}

/* Paint is sent by number, and a material that only has looks is no part of the fingerprint. */
static fw_result number_materials_as_listed(fwi_reader in, fw_world *world, fw_error *error)
{
    fwi_name_kind kind;
    uint32_t wanted = FWI_BUILT_IN_MATERIALS;
    for (const char *name; (name = next(&in, &kind));) {
        if (kind != FWI_MATERIAL_NAME)
            continue;
        const uint32_t id = fwi_materials_find(world->materials, name);
        if (id == FWI_NO_MATERIAL || id < wanted)
            return FWI_FAIL(error, FW_ERROR_FORMAT, "the world has no room for its material %.80s",
                            name);
        fwi_materials_swap(world->materials, id, wanted++);
    }
    return FW_OK;
}

/* The list is taken as it is, since making the world refuses a name that is bad or repeated. */
fw_result fwi_placeholders_read(fwi_reader in, fw_world **world, fw_error *error)
{
    fwi_name_kind kind;
    for (fwi_reader rest = in; rest.left > 0;) {
        const char *name = next(&rest, &kind);
        if (!name || !*name)
            return FWI_FAIL(error, FW_ERROR_FORMAT, "its list of placeholders is damaged");
    }
    const fw_allocator allocator = (*world)->desc->allocator;
    fwi_used_names names = {.list.allocator = &allocator};
    const size_t size = in.left;
    fwi_put_bytes(&names.list, fwi_get_bytes(&in, size), size);
    fw_result result = fwi_used_names_provide(&names, world, error);
    if (result == FW_OK)
        result = number_materials_as_listed(start(&names), *world, error);
    fwi_free(allocator, names.list.buffer.data);
    return result;
}
