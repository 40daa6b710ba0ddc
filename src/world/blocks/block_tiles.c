#include "world/blocks/block_tiles.h"

#include "assets/texture/atlas.h"
#include "assets/texture/atlas_additions.h"
#include "assets/texture/builtin_textures.h"
#include "base/arena.h"
#include "base/error.h"
#include "base/maths.h"
#include "world/blocks/shapes/block_model.h"

/* Models' textures make the atlas's cells no larger than this. */
enum { LARGEST_CELL_FOR_MODELS = 128 };

typedef struct tile_list {
    fwi_arena scratch;
    fwi_new_tile *tiles;
    uint32_t count, least_cell_size;
} tile_list;

/* An atlas that release 1 stored, or that the host filled in, lacks the later built-in textures. */
static bool list_builtin_tiles(tile_list *list)
{
    fwi_builtin_textures *builtin = fwi_arena_alloc(&list->scratch, sizeof *builtin);
    if (!builtin)
        return false;
    fwi_builtin_textures_paint(builtin);
    for (size_t i = FWI_FIRST_RELEASE_TEXTURES; i < FWI_BUILTIN_TEXTURES; i++) {
        const fw_texture *texture = &builtin->textures[i];
        list->tiles[list->count++] =
            (fwi_new_tile){*texture, .frame_count = texture->image.height / FWI_CANVAS};
    }
    return true;
}

typedef struct model_tile_name {
    char text[FW_MAX_BLOCK_NAME + sizeof "'s palette"];
} model_tile_name;

static model_tile_name name_model_tile(const fw_block_desc *from, int tile)
{
    model_tile_name name;
    (void)snprintf(name.text, sizeof name.text, "%s's %s", from->name,
                   tile == FWI_MODEL_PALETTE_TILE ? "palette" : "texture");
    return name;
}

/* Returns the list's copy of the pixels, or NULL without memory. */
static uint8_t *list_model_tile(tile_list *list, const fw_block_desc *from, int tile,
                                fw_image image)
{
    const model_tile_name name = name_model_tile(from, tile);
    const char *kept = fwi_arena_copy(&list->scratch, name.text, strlen(name.text) + 1);
    uint8_t *rgba =
        fwi_arena_copy(&list->scratch, image.rgba, (size_t)4 * image.width * image.height);
    list->tiles[list->count++] = (fwi_new_tile){
        {kept, {rgba, image.width, image.height}, from->look == FW_LOOK_CUT_OUT}, .frame_count = 1};
    list->least_cell_size =
        fwi_maxu(list->least_cell_size,
                 fwi_minu(fwi_maxu(image.width, image.height), LARGEST_CELL_FOR_MODELS));
    return kept ? rgba : NULL;
}

static bool list_model_tiles(tile_list *list, const fw_block_desc *from)
{
    fwi_model_paint paint;
    fwi_model_paint_init(&paint, from->model);
    const fw_image palette = {(const uint8_t *)paint.palette, FWI_PALETTE_SIDE, FWI_PALETTE_SIDE};
    if (paint.color_count > 0 && !list_model_tile(list, from, FWI_MODEL_PALETTE_TILE, palette))
        return false;
    if (!paint.textured)
        return true;
    const fw_image texture = from->model->texture;
    uint8_t *rgba = list_model_tile(list, from, FWI_MODEL_TEXTURE_TILE, texture);
    for (size_t n = 0; rgba && n < (size_t)texture.width * texture.height; n++)
        fwi_tint_color(rgba + 4 * n, paint.texture_tint);
    return rgba != NULL;
}

static fw_result extend_atlas(fwi_block_atlases *atlases, const fw_world_desc *desc,
                              bool is_builtin, fw_error *error)
{
    const fw_blocks_desc *blocks = &desc->blocks;
    uint32_t models = 0;
    for (uint32_t i = 0; i < blocks->type_count; i++)
        models += fwi_shows_model_colors(&blocks->types[i]);
    if (is_builtin && models == 0)
        return FW_OK;
    tile_list list = {.scratch.allocator = desc->allocator};
    list.tiles =
        fwi_arena_alloc(&list.scratch, (FWI_BUILTIN_TEXTURES + 2 * models) * sizeof *list.tiles);
    bool listed = list.tiles && list_builtin_tiles(&list);
    for (uint32_t i = 0; listed && i < blocks->type_count; i++)
        listed = !fwi_shows_model_colors(&blocks->types[i]) ||
                 list_model_tiles(&list, &blocks->types[i]);
    const fw_result result =
        listed
            ? fwi_atlas_add_tiles(atlases->described, list.tiles, list.count, list.least_cell_size,
                                  &desc->allocator, &atlases->extended, error)
            : FWI_NO_MEMORY(error, "the textures of blocks");
    fwi_arena_destroy(&list.scratch);
    return result;
}

fw_result fwi_block_atlases_init(fwi_block_atlases *atlases, fw_world_desc *desc, fw_error *error)
{
    const fw_atlas *given = desc->blocks.atlas;
    const fw_result result =
        given ? fwi_atlas_copy(given, &desc->allocator, &atlases->described, error)
              : fw_atlas_create(&(fw_atlas_desc){.allocator = desc->allocator}, &atlases->described,
                                error);
    desc->blocks.atlas = atlases->described;
    return result == FW_OK ? extend_atlas(atlases, desc, !given, error) : result;
}

void fwi_block_atlases_destroy(fwi_block_atlases *atlases)
{
    fw_atlas_destroy(atlases->described);
    fw_atlas_destroy(atlases->extended);
}

static const fw_tile *find_tile(const fw_block_desc *from, int face, const fw_atlas *atlas,
                                const fw_logger *logger)
{
    const char *name = from->textures[face];
    const fw_tile *tile = fw_atlas_find(atlas, name);
    if (tile)
        return tile;
    bool told = false;
    for (int earlier = 0; earlier < face; earlier++)
        told |= from->textures[earlier] && strcmp(from->textures[earlier], name) == 0;
    if (!told) {
        fw_error warning;
        fwi_explain(&warning, "block %s: there is no texture \"%s\", so it shows a checker pattern",
                    from->name, name);
        fwi_warn(logger, &warning);
    }
    return fw_atlas_find(atlas, "missing");
}

/* Distant levels draw the colours, which are all the mean of the model. */
static void style_by_model(fw_block_type *type, const fw_block_desc *from, const fw_atlas *atlas)
{
    fwi_model_paint paint;
    fwi_model_paint_init(&paint, from->model);
    for (int face = 0; face < FW_NO_SIDE; face++) {
        const bool palette =
            !paint.textured || (face == FWI_MODEL_PALETTE_TILE && paint.color_count);
        type->tiles[face] = fw_atlas_find(
            atlas,
            name_model_tile(from, palette ? FWI_MODEL_PALETTE_TILE : FWI_MODEL_TEXTURE_TILE).text);
        memcpy(type->colors[face], paint.mean, sizeof paint.mean);
    }
}

void fwi_block_style(fw_block_type *type, const fw_block_desc *from, const fw_atlas *atlas,
                     const fw_logger *logger)
{
    if (fwi_shows_model_colors(from))
        style_by_model(type, from, atlas);
    const uint8_t *color = from->color;
    for (int face = 0; face < FW_NO_SIDE; face++) {
        if (!from->textures[face] && !(color[0] | color[1] | color[2] | color[3]))
            continue;
        const fw_tile *tile = from->textures[face] ? find_tile(from, face, atlas, logger) : NULL;
        type->tiles[face] = tile;
        memcpy(type->colors[face], tile ? tile->color : color, 4);
        if (!tile && (type->look != FW_LOOK_TRANSLUCENT || color[3] == 0))
            type->colors[face][3] = type->look == FW_LOOK_TRANSLUCENT ? 128 : 255;
    }
}

/* When a built-in block is restyled in part, its other faces keep their colours. */
static bool takes_tint(const fwi_tinted_row *row, int face)
{
    const fw_block_desc *from = row->from;
    if (from->tint_faces != FW_TINT_ALL)
        return from->tint_faces == FW_TINT_TOP ? face == FW_FACE_TOP
                                               : face != FW_FACE_TOP && face != FW_FACE_BOTTOM;
    bool gives_any = false;
    for (int k = 0; k < FW_NO_SIDE; k++)
        gives_any |= from->textures[k] != NULL;
    return !gives_any || from->textures[face] || !row->type->tiles[face];
}

/* `names` gets that of the tinted tile for each face of each row, or NULL. False without memory. */
static bool list_tinted_tiles(const fwi_tinted_row *rows, uint32_t row_count, fwi_arena *scratch,
                              const char **names, fwi_new_tile *tiles, uint32_t *out_count)
{
    for (uint32_t n = 0; n < row_count * FW_NO_SIDE; n++) {
        const fwi_tinted_row *row = &rows[n / FW_NO_SIDE];
        const int face = (int)(n % FW_NO_SIDE);
        const uint8_t *tint = row->from->tint;
        const fw_tile *tile = row->type->tiles[face];
        memcpy(row->type->tint, tint, sizeof row->type->tint);
        if (!takes_tint(row, face))
            continue;
        fwi_tint_color(row->type->colors[face], tint);
        if (!tile)
            continue;
        const size_t size = strlen(tile->name) + sizeof " #rrggbb";
        char *name = fwi_arena_alloc(scratch, size);
        if (!name)
            return false;
        (void)snprintf(name, size, "%s #%02x%02x%02x", tile->name, tint[0], tint[1], tint[2]);
        names[n] = name;
        tiles[(*out_count)++] =
            (fwi_new_tile){{.name = name}, .tinted = tile, .tint = {tint[0], tint[1], tint[2]}};
    }
    return true;
}

static void move_to_atlas(fwi_block_atlases *atlases, fw_atlas *atlas, fw_block_type *types,
                          uint32_t type_count)
{
    for (fw_block_type *type = types; type < types + type_count; type++)
        for (int face = 0; face < FW_NO_SIDE; face++)
            if (type->tiles[face])
                type->tiles[face] = fw_atlas_find(atlas, type->tiles[face]->name);
    fw_atlas_destroy(atlases->extended);
    atlases->extended = atlas;
}

fw_result fwi_block_tint(fwi_block_atlases *atlases, const fwi_tinted_row *rows, uint32_t row_count,
                         fw_block_type *types, uint32_t type_count, const fw_allocator *allocator,
                         fw_error *error)
{
    if (row_count == 0)
        return FW_OK;
    fwi_arena scratch = {.allocator = *allocator};
    const uint32_t faces = row_count * FW_NO_SIDE;
    const char **names = fwi_arena_alloc(&scratch, faces * sizeof *names);
    fwi_new_tile *tiles = fwi_arena_alloc(&scratch, faces * sizeof *tiles);
    uint32_t count = 0;
    fw_atlas *tinted = NULL;
    const fw_result result =
        names && tiles && list_tinted_tiles(rows, row_count, &scratch, names, tiles, &count)
            ? fwi_atlas_add_tiles(fwi_drawn_atlas(atlases), tiles, count, 0, allocator, &tinted,
                                  error)
            : FWI_NO_MEMORY(error, "the tinted textures");
    if (tinted)
        move_to_atlas(atlases, tinted, types, type_count);
    for (uint32_t n = 0; result == FW_OK && n < faces; n++)
        if (names[n])
            rows[n / FW_NO_SIDE].type->tiles[n % FW_NO_SIDE] =
                fw_atlas_find(fwi_drawn_atlas(atlases), names[n]);
    fwi_arena_destroy(&scratch);
    return result;
}
