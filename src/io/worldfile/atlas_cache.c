/* A file holds a header, the tiles, the levels, the notes and the tiles' names. Numbers are in the
 * machine's byte order: on a machine of the other order, the key does not match. */
#include "io/worldfile/atlas_cache.h"

#include "base/memory.h"
#include "io/cache_folder.h"
#include "io/file.h"

#include <zlib.h>

typedef struct header {
    uint64_t checksum; /* of all that follows it */
    uint64_t key;
    uint32_t side, cell_size, cell_count, level_count, tile_count, name_bytes;
} header;

typedef struct stored_tile {
    uint32_t first_cell, frame_count;
    uint8_t color[4];
} stored_tile;

/* The file's bytes follow the tiles. */
typedef struct cached_atlas {
    fw_atlas atlas;
    fw_tile tiles[];
} cached_atlas;

static uint64_t body_size(const header *h, const fwi_cache_entry *entry)
{
    uint64_t size = h->tile_count * sizeof(stored_tile) + entry->note_bytes + h->name_bytes;
    for (uint32_t level = 0; level < h->level_count; level++)
        size += fwi_level_bytes(h->side, level);
    return size;
}

static uint64_t checksum(const header *h, const uint8_t *body, size_t size)
{
    const size_t skipped = offsetof(header, key);
    return crc32_z(crc32_z(0, (const uint8_t *)h + skipped, sizeof *h - skipped), body, size);
}

static bool is_plausible(const header *h)
{
    if (h->level_count < 1 || h->level_count > FW_MAX_ATLAS_LEVELS ||
        h->cell_size != 1u << (h->level_count - 1) || h->side > FWI_MAX_SHEET_SIDE)
        return false;
    const uint32_t columns = h->side / h->cell_size;
    return h->cell_count <= columns * columns && h->tile_count <= FW_MAX_ATLAS_CELLS;
}

/* Points the atlas into `body`. */
static bool unpack(const header *h, const uint8_t *body, const fwi_cache_entry *entry,
                   cached_atlas *cached)
{
    cached->atlas = (fw_atlas){.side = h->side,
                               .cell_size = h->cell_size,
                               .cell_count = h->cell_count,
                               .level_count = h->level_count,
                               .tiles = cached->tiles,
                               .tile_count = h->tile_count};
    const uint8_t *next = body + h->tile_count * sizeof(stored_tile);
    for (uint32_t level = 0; level < h->level_count; level++) {
        cached->atlas.levels[level] = next;
        next += fwi_level_bytes(h->side, level);
    }

    const char *name = (const char *)next + entry->note_bytes, *end = name + h->name_bytes;
    for (uint32_t i = 0; i < h->tile_count; i++) {
        stored_tile stored;
        memcpy(&stored, body + i * sizeof stored, sizeof stored);
        const char *terminator = memchr(name, '\0', (size_t)(end - name));
        if (!terminator || (uint64_t)stored.first_cell + stored.frame_count > h->cell_count)
            return false;
        cached->tiles[i] = (fw_tile){name, stored.first_cell, stored.frame_count, {0}};
        memcpy(cached->tiles[i].color, stored.color, sizeof stored.color);
        name = terminator + 1;
    }
    memcpy(entry->notes, next, entry->note_bytes);
    return true;
}

static fw_atlas *read_atlas(const fwi_file *file, const fwi_cache_entry *entry,
                            const fw_allocator *allocator)
{
    header h;
    if (fwi_file_read(file, &h, sizeof h, NULL) != FW_OK || h.key != entry->key ||
        !is_plausible(&h) || file->size != sizeof h + body_size(&h, entry))
        return NULL;
    const size_t size = (size_t)file->size - sizeof h;
    cached_atlas *cached =
        fwi_alloc(allocator, sizeof *cached + h.tile_count * sizeof(fw_tile) + size);
    if (!cached)
        return NULL;
    uint8_t *body = (uint8_t *)(cached->tiles + h.tile_count);
    if (fwi_file_read(file, body, size, NULL) == FW_OK && checksum(&h, body, size) == h.checksum &&
        unpack(&h, body, entry, cached))
        return &cached->atlas;
    fwi_free(*allocator, cached);
    return NULL;
}

fw_atlas *fwi_atlas_cache_fetch(const fwi_cache_entry *entry, const fw_allocator *allocator)
{
    fwi_cache_path path;
    fwi_file file;
    if (!fwi_cache_locate(entry->folder, entry->key, &path) ||
        fwi_file_open(path.text, &file, NULL) != FW_OK)
        return NULL;
    fw_atlas *atlas = read_atlas(&file, entry, allocator);
    fwi_file_close(&file);
    if (atlas)
        fwi_cache_touch(&path);
    return atlas;
}

static uint8_t *put(uint8_t *out, const void *bytes, size_t size)
{
    memcpy(out, bytes, size);
    return out + size;
}

static void pack(const fw_atlas *atlas, const fwi_cache_entry *entry, uint8_t *out)
{
    for (const fw_tile *tile = atlas->tiles; tile < atlas->tiles + atlas->tile_count; tile++) {
        stored_tile stored = {tile->first_cell, tile->frame_count, {0}};
        memcpy(stored.color, tile->color, sizeof stored.color);
        out = put(out, &stored, sizeof stored);
    }
    for (uint32_t level = 0; level < atlas->level_count; level++)
        out = put(out, atlas->levels[level], fwi_level_bytes(atlas->side, level));
    out = put(out, entry->notes, entry->note_bytes);
    for (uint32_t i = 0; i < atlas->tile_count; i++)
        out = put(out, atlas->tiles[i].name, strlen(atlas->tiles[i].name) + 1);
}

void fwi_atlas_cache_store(const fwi_cache_entry *entry, const fw_atlas *atlas,
                           const fw_allocator *allocator)
{
    header h = {.key = entry->key,
                .side = atlas->side,
                .cell_size = atlas->cell_size,
                .cell_count = atlas->cell_count,
                .level_count = atlas->level_count,
                .tile_count = atlas->tile_count};
    for (uint32_t i = 0; i < atlas->tile_count; i++)
        h.name_bytes += (uint32_t)strlen(atlas->tiles[i].name) + 1;
    const size_t size = (size_t)body_size(&h, entry);
    uint8_t *bytes = fwi_alloc(allocator, sizeof h + size);
    if (!bytes)
        return;
    pack(atlas, entry, bytes + sizeof h);
    h.checksum = checksum(&h, bytes + sizeof h, size);
    memcpy(bytes, &h, sizeof h);
    fwi_cache_write(entry->folder, entry->key, bytes, sizeof h + size);
    fwi_free(*allocator, bytes);
}
