/* fw_atlas_create(): which textures go into the sheet, and where. */
#include "assets/texture/builtin_textures.h"
#include "assets/texture/cell.h"
#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"

enum { MIN_CELL_SIZE = 16 };

static uint32_t count_frames(fw_image image)
{
    return image.height % image.width ? 1 : image.height / image.width;
}

static fw_image frame_of(fw_image image, uint32_t frame)
{
    image.height /= count_frames(image);
    image.rgba += (size_t)frame * image.width * image.height * 4;
    return image;
}

static fw_result check_texture(const fw_texture *texture, uint32_t index, fw_error *error)
{
    const fw_image *image = &texture->image;
    if (!texture->name || !*texture->name)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "texture %u has no name", index);
    if (image->rgba && (!image->width || !image->height))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "texture \"%s\" has pixels, but a size of %u x %u", texture->name,
                        image->width, image->height);
    if (image->width > FW_MAX_IMAGE_SIDE || image->height > FW_MAX_IMAGE_SIDE)
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "texture \"%s\" is %u x %u pixels; the limit is %d a side", texture->name,
                        image->width, image->height, FW_MAX_IMAGE_SIDE);
    return FW_OK;
}

static fw_result check_desc(const fw_atlas_desc *desc, fw_error *error)
{
    if (!fwi_allocator_is_valid(&desc->allocator))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "an allocator needs both its functions");
    if (desc->texture_count && !desc->textures)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "texture_count is %u, but textures is NULL", desc->texture_count);
    if (desc->texture_count > FW_MAX_ATLAS_CELLS)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "there are %u textures; the limit is %d cells",
                        desc->texture_count, FW_MAX_ATLAS_CELLS);
    fw_result result = FW_OK;
    for (uint32_t i = 0; i < desc->texture_count && result == FW_OK; i++)
        result = check_texture(&desc->textures[i], i, error);
    return result;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const fw_texture *)a)->name, ((const fw_texture *)b)->name);
}

/*
 * The host's textures and the built-in ones that they do not replace, sorted by name, and all with
 * pixels.
 */
typedef struct contents {
    fwi_builtin_textures builtin;
    uint32_t count;
    fw_texture textures[];
} contents;

static fw_result gather(const fw_atlas_desc *desc, contents *c, fw_error *error)
{
    fwi_builtin_textures_paint(&c->builtin);
    for (c->count = 0; c->count < desc->texture_count; c->count++) {
        c->textures[c->count] = desc->textures[c->count];
        if (!c->textures[c->count].image.rgba)
            c->textures[c->count].image = c->builtin.textures[FWI_TEXTURE_MISSING].image;
    }
    qsort(c->textures, c->count, sizeof *c->textures, compare_names);
    for (uint32_t i = 1; i < c->count; i++)
        if (compare_names(&c->textures[i - 1], &c->textures[i]) == 0)
            return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "two textures are named \"%s\"",
                            c->textures[i].name);

    for (uint32_t i = 0; i < FWI_BUILTIN_TEXTURES; i++) {
        const fw_texture *builtin = &c->builtin.textures[i];
        if (!bsearch(builtin, c->textures, desc->texture_count, sizeof *builtin, compare_names))
            c->textures[c->count++] = *builtin;
    }
    qsort(c->textures, c->count, sizeof *c->textures, compare_names);
    return FW_OK;
}

static fw_result choose_shape(const contents *c, fw_atlas *shape, fw_error *error)
{
    const fw_texture *longest = c->textures;
    uint32_t cells = 0, largest = 0;
    for (const fw_texture *t = c->textures; t < c->textures + c->count; t++) {
        const fw_image frame = frame_of(t->image, 0);
        largest = fwi_maxu(largest, fwi_maxu(frame.width, frame.height));
        cells += count_frames(t->image);
        if (count_frames(t->image) > count_frames(longest->image))
            longest = t;
    }
    if (cells > FW_MAX_ATLAS_CELLS)
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "the textures need %u cells with the built-in ones; the limit is %d (each "
                        "frame takes one, and \"%s\" has the most: %u)",
                        cells, FW_MAX_ATLAS_CELLS, longest->name, count_frames(longest->image));

    uint32_t columns = 1, size = MIN_CELL_SIZE;
    while (columns * columns < cells)
        columns *= 2;
    while (size < largest && size < FWI_MAX_CELL_SIZE && columns * size < FWI_MAX_SHEET_SIDE)
        size *= 2;
    *shape = (fw_atlas){
        .side = columns * size, .cell_size = size, .cell_count = cells, .tile_count = c->count};
    return FW_OK;
}

static fw_result pack(const contents *c, const fw_allocator *allocator, fw_atlas **out_atlas,
                      fw_error *error)
{
    fw_atlas shape;
    const fw_result result = choose_shape(c, &shape, error);
    if (result != FW_OK)
        return result;
    size_t name_bytes = 0;
    for (uint32_t i = 0; i < c->count; i++)
        name_bytes += strlen(c->textures[i].name) + 1;
    fwi_owned_atlas *owned = fwi_atlas_allocate(&shape, name_bytes, allocator);
    if (!owned)
        return FWI_NO_MEMORY(error, "the atlas");

    uint32_t cell = 0;
    for (const fw_texture *t = c->textures; t < c->textures + c->count; t++) {
        fw_tile tile = {.name = t->name, .first_cell = cell, .frame_count = count_frames(t->image)};
        fwi_mean_color(t->image, tile.color);
        fwi_atlas_append(owned, tile);
        for (uint32_t frame = 0; frame < tile.frame_count; frame++)
            fwi_cell_fill(owned, cell++, frame_of(t->image, frame), t->cut_out);
    }
    *out_atlas = &owned->atlas;
    return FW_OK;
}

fw_result fw_atlas_create(const fw_atlas_desc *desc, fw_atlas **out_atlas, fw_error *error)
{
    if (!out_atlas)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "out_atlas is NULL");
    *out_atlas = NULL;
    const fw_atlas_desc d = desc ? *desc : (fw_atlas_desc){0};
    fw_result result = check_desc(&d, error);
    if (result != FW_OK)
        return result;

    const size_t most = (size_t)d.texture_count + FWI_BUILTIN_TEXTURES;
    contents *c = fwi_alloc(&d.allocator, sizeof *c + most * sizeof(fw_texture));
    if (!c)
        return FWI_NO_MEMORY(error, "the built-in textures");
    result = gather(&d, c, error);
    if (result == FW_OK)
        result = pack(c, &d.allocator, out_atlas, error);
    fwi_free(d.allocator, c);
    return result;
}
