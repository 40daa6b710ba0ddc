#include "assets/texture/atlas_additions.h"

#include "assets/texture/cell.h"
#include "base/error.h"
#include "base/memory.h"

static int compare_new_tiles(const void *a, const void *b)
{
    return strcmp(((const fwi_new_tile *)a)->texture.name, ((const fwi_new_tile *)b)->texture.name);
}

static int compare_tile_names(const void *a, const void *b)
{
    return strcmp(((const fw_tile *)a)->name, ((const fw_tile *)b)->name);
}

static uint32_t drop_taken_names(const fw_atlas *from, fwi_new_tile *tiles, uint32_t count)
{
    qsort(tiles, count, sizeof *tiles, compare_new_tiles);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!fw_atlas_find(from, tiles[i].texture.name) &&
            (kept == 0 || compare_new_tiles(&tiles[kept - 1], &tiles[i]) != 0))
            tiles[kept++] = tiles[i];
    return kept;
}

static size_t texel_offset(const fw_atlas *atlas, uint32_t level, uint32_t cell, uint32_t x,
                           uint32_t y)
{
    const size_t side = atlas->side >> level, size = atlas->cell_size >> level;
    const size_t along = cell * size; /* as if all cells were in one row */
    return 4 * ((along / side * size + y) * side + along % side + x);
}

/* Each level comes from the one of the same size, or from the largest, with its texels repeated. */
static void copy_cell(const fw_atlas *from, uint32_t from_cell, const uint8_t *tint,
                      fwi_owned_atlas *owned, uint32_t cell)
{
    for (uint32_t level = 0; level < owned->atlas.level_count; level++) {
        const uint32_t size = owned->atlas.cell_size >> level;
        uint32_t source = 0;
        while (from->cell_size >> source > size)
            source++;
        const uint32_t repeat = size / (from->cell_size >> source);
        for (uint32_t y = 0; y < size; y++) {
            const uint8_t *in =
                from->levels[source] + texel_offset(from, source, from_cell, 0, y / repeat);
            uint8_t *out = owned->levels[level] + texel_offset(&owned->atlas, level, cell, 0, y);
            for (size_t x = 0; x < size; x++) {
                memcpy(out + 4 * x, in + 4 * (x / repeat), 4);
                if (tint)
                    fwi_tint_color(out + 4 * x, tint);
            }
        }
    }
}

static uint32_t frames_of(const fwi_new_tile *tile)
{
    return tile->tinted ? tile->tinted->frame_count : tile->frame_count;
}

static void add_new_tile(const fw_atlas *from, const fwi_new_tile *added, fwi_owned_atlas *owned,
                         uint32_t first_cell)
{
    fw_tile tile = {added->texture.name, first_cell, frames_of(added), {0}};
    fw_image frame = added->texture.image;
    if (added->tinted) {
        memcpy(tile.color, added->tinted->color, sizeof tile.color);
        fwi_tint_color(tile.color, added->tint);
    } else {
        fwi_mean_color(frame, tile.color);
    }
    fwi_atlas_append(owned, tile);
    frame.height /= tile.frame_count;
    for (uint32_t n = 0; n < tile.frame_count; n++) {
        if (added->tinted) {
            copy_cell(from, added->tinted->first_cell + n, added->tint, owned, first_cell + n);
            continue;
        }
        fwi_cell_fill(owned, first_cell + n, frame, added->texture.cut_out);
        frame.rgba += (size_t)frame.width * frame.height * 4;
    }
}

fw_result fwi_atlas_add_tiles(const fw_atlas *from, fwi_new_tile *tiles, uint32_t count,
                              uint32_t least_cell_size, const fw_allocator *allocator,
                              fw_atlas **out, fw_error *error)
{
    *out = NULL;
    count = drop_taken_names(from, tiles, count);
    if (count == 0)
        return FW_OK;
    fw_atlas shape = *from;
    size_t name_bytes = 0;
    shape.tile_count += count;
    for (uint32_t i = 0; i < from->tile_count; i++)
        name_bytes += strlen(from->tiles[i].name) + 1;
    for (uint32_t i = 0; i < count; i++) {
        name_bytes += strlen(tiles[i].texture.name) + 1;
        shape.cell_count += frames_of(&tiles[i]);
    }
    if (shape.cell_count > FW_MAX_ATLAS_CELLS)
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "with the built-in textures, the tinted ones and those of models, the "
                        "blocks need %u cells; the limit is %d",
                        shape.cell_count, FW_MAX_ATLAS_CELLS);
    uint32_t columns = 1;
    while (columns * columns < shape.cell_count)
        columns *= 2;
    while (shape.cell_size < least_cell_size)
        shape.cell_size *= 2;
    while (shape.cell_size > 1 && columns * shape.cell_size > FWI_MAX_SHEET_SIDE)
        shape.cell_size /= 2;
    shape.side = columns * shape.cell_size;

    fwi_owned_atlas *owned = fwi_atlas_allocate(&shape, name_bytes, allocator);
    if (!owned)
        return FWI_NO_MEMORY(error, "the atlas");
    for (uint32_t cell = 0; cell < from->cell_count; cell++)
        copy_cell(from, cell, NULL, owned, cell);
    for (uint32_t i = 0; i < from->tile_count; i++)
        fwi_atlas_append(owned, from->tiles[i]);
    for (uint32_t i = 0, cell = from->cell_count; i < count; cell += frames_of(&tiles[i++]))
        add_new_tile(from, &tiles[i], owned, cell);
    qsort(owned->tiles, shape.tile_count, sizeof *owned->tiles, compare_tile_names);
    *out = &owned->atlas;
    return FW_OK;
}
