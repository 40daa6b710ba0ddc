#include "assets/texture/atlas.h"

#include "base/error.h"
#include "base/memory.h"

#include <math.h>

static uint32_t count_levels(uint32_t cell_size)
{
    uint32_t count = 0;
    for (; cell_size; cell_size /= 2)
        count++;
    return count;
}

fwi_owned_atlas *fwi_atlas_allocate(const fw_atlas *shape, size_t name_bytes,
                                    const fw_allocator *allocator)
{
    const uint32_t level_count = count_levels(shape->cell_size);
    size_t size = sizeof(fwi_owned_atlas) + shape->tile_count * sizeof(fw_tile) + name_bytes;
    for (uint32_t level = 0; level < level_count; level++)
        size += fwi_level_bytes(shape->side, level);
    fwi_owned_atlas *owned = fwi_alloc_zeroed(allocator, size);
    if (!owned)
        return NULL;

    owned->allocator = *allocator;
    owned->atlas = (fw_atlas){.side = shape->side,
                              .cell_size = shape->cell_size,
                              .cell_count = shape->cell_count,
                              .level_count = level_count,
                              .tiles = owned->tiles};
    uint8_t *next = (uint8_t *)(owned->tiles + shape->tile_count);
    for (uint32_t level = 0; level < level_count; level++) {
        owned->atlas.levels[level] = owned->levels[level] = next;
        next += fwi_level_bytes(shape->side, level);
    }
    owned->next_name = (char *)next;
    return owned;
}

void fwi_atlas_append(fwi_owned_atlas *owned, fw_tile tile)
{
    const size_t size = strlen(tile.name) + 1;
    tile.name = memcpy(owned->next_name, tile.name, size);
    owned->next_name += size;
    owned->tiles[owned->atlas.tile_count++] = tile;
}

void fw_atlas_destroy(fw_atlas *atlas)
{
    fwi_owned_atlas *owned = (fwi_owned_atlas *)atlas;
    if (owned)
        fwi_free(owned->allocator, owned);
}

static bool is_power_of_two(uint32_t n)
{
    return n && !(n & (n - 1));
}

static fw_result check_sheet(const fw_atlas *atlas, fw_error *error)
{
    if (!is_power_of_two(atlas->side) || !is_power_of_two(atlas->cell_size) ||
        atlas->cell_size > atlas->side)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "the atlas's side (%u) and cell_size (%u) must be powers of two, with the "
                        "cell no larger than the sheet",
                        atlas->side, atlas->cell_size);
    if (atlas->side > FWI_MAX_SHEET_SIDE || atlas->cell_size > FWI_MAX_CELL_SIZE)
        return FWI_FAIL(
            error, FW_ERROR_LIMIT,
            "the atlas has a side of %u and a cell_size of %u; the limits are %d and %d",
            atlas->side, atlas->cell_size, FWI_MAX_SHEET_SIDE, FWI_MAX_CELL_SIZE);
    if (atlas->cell_count > FW_MAX_ATLAS_CELLS)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "the atlas has %u cells; the limit is %d",
                        atlas->cell_count, FW_MAX_ATLAS_CELLS);
    const uint32_t columns = atlas->side / atlas->cell_size;
    if (atlas->cell_count > columns * columns)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "the atlas's cell_count is %u, but its sheet has room for %u",
                        atlas->cell_count, columns * columns);
    if (atlas->level_count != count_levels(atlas->cell_size))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "the atlas's level_count is %u, but cells of %u pixels have %u levels",
                        atlas->level_count, atlas->cell_size, count_levels(atlas->cell_size));
    for (uint32_t level = 0; level < atlas->level_count; level++)
        if (!atlas->levels[level])
            return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "level %u of the atlas is NULL",
                            level);
    return FW_OK;
}

static fw_result check_tiles(const fw_atlas *atlas, fw_error *error)
{
    if (atlas->tile_count && !atlas->tiles)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "the atlas's tiles are NULL");
    for (uint32_t i = 0; i < atlas->tile_count; i++) {
        const fw_tile *tile = &atlas->tiles[i];
        if (!tile->name)
            return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "tile %u of the atlas has no name",
                            i);
        if (i && strcmp(tile[-1].name, tile->name) >= 0)
            return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                            "the atlas's tile \"%s\" follows \"%s\"; names must rise by strcmp()",
                            tile->name, tile[-1].name);
        if (!tile->frame_count ||
            (uint64_t)tile->first_cell + tile->frame_count > atlas->cell_count)
            return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                            "the atlas's tile \"%s\" has %u frames from cell %u; it needs one or "
                            "more, within the %u cells",
                            tile->name, tile->frame_count, tile->first_cell, atlas->cell_count);
    }
    return FW_OK;
}

fw_result fwi_atlas_copy(const fw_atlas *from, const fw_allocator *allocator, fw_atlas **out,
                         fw_error *error)
{
    *out = NULL;
    fw_result result = check_sheet(from, error);
    if (result == FW_OK)
        result = check_tiles(from, error);
    if (result != FW_OK)
        return result;

    size_t name_bytes = 0;
    for (uint32_t i = 0; i < from->tile_count; i++)
        name_bytes += strlen(from->tiles[i].name) + 1;
    fwi_owned_atlas *owned = fwi_atlas_allocate(from, name_bytes, allocator);
    if (!owned)
        return FWI_NO_MEMORY(error, "the atlas");
    for (uint32_t level = 0; level < owned->atlas.level_count; level++)
        memcpy(owned->levels[level], from->levels[level], fwi_level_bytes(from->side, level));
    for (uint32_t i = 0; i < from->tile_count; i++)
        fwi_atlas_append(owned, from->tiles[i]);
    *out = &owned->atlas;
    return FW_OK;
}

static int compare_with_tile(const void *name, const void *tile)
{
    return strcmp(name, ((const fw_tile *)tile)->name);
}

const fw_tile *fw_atlas_find(const fw_atlas *atlas, const char *name)
{
    if (!atlas || !name || !atlas->tile_count)
        return NULL;
    return bsearch(name, atlas->tiles, atlas->tile_count, sizeof(fw_tile), compare_with_tile);
}

static uint32_t frame_at(double seconds, uint32_t frame_count)
{
    const double ticks = floor(seconds * FW_ANIMATION_RATE);
    if (frame_count < 2 || !(fabs(ticks) < 0x1p62))
        return 0;
    const int64_t frame = (int64_t)ticks % frame_count;
    return (uint32_t)(frame < 0 ? frame + frame_count : frame);
}

void fw_atlas_uv(const fw_atlas *atlas, const fw_tile *tile, double seconds, float out_rectangle[4])
{
    if (!atlas || !tile) {
        memset(out_rectangle, 0, 4 * sizeof *out_rectangle);
        return;
    }
    const uint32_t columns = atlas->side / atlas->cell_size;
    const uint32_t cell = tile->first_cell + frame_at(seconds, tile->frame_count);
    const uint32_t column = cell % columns, row = cell / columns;
    const float size = 1 / (float)columns;
    out_rectangle[0] = (float)column * size;
    out_rectangle[1] = (float)row * size;
    out_rectangle[2] = out_rectangle[3] = size;
}
