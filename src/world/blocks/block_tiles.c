#include "world/blocks/block_tiles.h"

#include "assets/texture/atlas.h"
#include "assets/texture/atlas_additions.h"
#include "assets/texture/builtin_textures.h"
#include "base/arena.h"
#include "base/error.h"

/* An atlas that release 1 stored, or that the host filled in, lacks the later built-in textures. */
static fw_result complete_atlas(fwi_block_atlases *atlases, const fw_allocator *allocator,
                                fw_error *error)
{
    fwi_builtin_textures *builtin = fwi_alloc(allocator, sizeof *builtin);
    if (!builtin)
        return FWI_NO_MEMORY(error, "the built-in textures");
    fwi_builtin_textures_paint(builtin);
    fwi_new_tile tiles[FWI_BUILTIN_TEXTURES - FWI_FIRST_RELEASE_TEXTURES];
    for (size_t i = 0; i < FWI_COUNT(tiles); i++) {
        const fw_texture *texture = &builtin->textures[FWI_FIRST_RELEASE_TEXTURES + i];
        tiles[i] = (fwi_new_tile){*texture, .frame_count = texture->image.height / FWI_CANVAS};
    }
    const fw_result result = fwi_atlas_add_tiles(atlases->described, tiles, FWI_COUNT(tiles), 0,
                                                 allocator, &atlases->extended, error);
    fwi_free(*allocator, builtin);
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
    return result == FW_OK && given ? complete_atlas(atlases, &desc->allocator, error) : result;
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

void fwi_block_style(fw_block_type *type, const fw_block_desc *from, const fw_atlas *atlas,
                     const fw_logger *logger)
{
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
