#include "world/flora/aliases.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"

static bool is_one_short_line(const char *text)
{
    size_t length = 0;
    while (text && (unsigned char)text[length] >= ' ' && text[length] != '\x7f')
        length++;
    return length > 0 && length <= FW_MAX_ALIAS_NAME && !text[length];
}

fw_result fwi_aliases_copy(fwi_aliases *aliases, const fw_species_alias *entries, uint32_t count,
                           const fw_allocator *allocator, fw_error *error)
{
    if (count == 0)
        return FW_OK;
    if (count > FW_MAX_ALIASES)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "trees.list has %u aliases; the limit is %d", count,
                        FW_MAX_ALIASES);
    size_t size = count * sizeof *entries;
    for (uint32_t i = 0; i < count; i++) {
        if (!entries || !is_one_short_line(entries[i].name))
            return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                            "alias %u: its name must be 1 to %d bytes, with no control character",
                            i + 1, FW_MAX_ALIAS_NAME);
        size += strlen(entries[i].name) + 1;
    }
    aliases->entries = fwi_alloc(allocator, size);
    if (!aliases->entries)
        return FWI_NO_MEMORY(error, "the aliases");
    aliases->count = count;
    char *name = (char *)(aliases->entries + count);
    for (uint32_t i = 0; i < count; i++) {
        const size_t bytes = strlen(entries[i].name) + 1;
        aliases->entries[i] =
            (fw_species_alias){memcpy(name, entries[i].name, bytes), entries[i].species};
        name += bytes;
    }
    return FW_OK;
}

void fwi_aliases_destroy(const fwi_aliases *aliases, const fw_allocator *allocator)
{
    fwi_free(*allocator, aliases->entries);
    fwi_free(*allocator, aliases->of_trees);
}

const fw_species_alias *fwi_aliases_find(const fwi_aliases *aliases, const char *name)
{
    for (uint32_t i = 0; i < aliases->count; i++)
        if (aliases->entries[i].name == name || strcmp(aliases->entries[i].name, name) == 0)
            return &aliases->entries[i];
    return NULL;
}

uint64_t fwi_aliases_hash(const fwi_aliases *aliases, uint32_t tree_count, uint64_t hash)
{
    for (uint32_t i = 0; i < aliases->count; i++)
        hash = fwi_hash_text(hash, aliases->entries[i].name);
    for (uint32_t i = 0; aliases->count && i < tree_count; i++)
        hash = fwi_hash(hash, aliases->of_trees[i]);
    return hash;
}
