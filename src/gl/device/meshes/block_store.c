/*
 * block.vert.glsl reads these layouts. Fields are listed from the lowest bit.
 *
 * A quad is two words. The first has 5 bits each for x, y, z and the two lengths minus 1, then 3
 * for the face, then the top 4 bits of the block id. The second has 2 bits of ambient occlusion for
 * each corner, 3 of dimness for each, and then the other 12 bits of the block id.
 *
 * A mesh that has lights keeps them after its quads, in the same order and with two words each.
 *
 * In a mesh of far quads, the occlusion bits hold one of these:
 * - a hillside's slope, as two codes of 4 bits, neither of which is 0;
 * - 0 and then 4 bits of mean occlusion, in fifths;
 * - a code for a wood's crowns, and then 0. In place of the dimness follow the hillside's slope,
 *   and the block that the quad is mixed with.
 *
 * In place of its face, the quad of a shape has 6, and that of a liquid has 7. Its true face takes
 * the first 3 bits of the lengths. The other 7, and then the first 10 after the occlusion, hold its
 * detail (see shaped_quads.h), and a bit that is set if it flows.
 *
 * The surface of a river or a far lake has 7 in both those places. Its true face follows, and then
 * a bit that is set for a lake. Its code (see far_shading.h) is in the occlusion, before its
 * lengths.
 *
 * Each block has a slot of 16 texels, which starts with a material for each side and one for a
 * cross. A material is two RGBA8 texels, which llvmpipe reads faster than one of integers. The
 * first is a colour. The second has 16 bits for the first tile, 15 for the count of animation
 * frames (0 if there is no texture), and 1 that marks a liquid.
 */
#include "gl/device/meshes/block_store.h"

#include "base/error.h"
#include "base/far_shading.h"
#include "gl/device/meshes/shape_table.h"

enum { SLOTS_PER_ROW = 64, PACKED_ACROSS = 4 };

static void write_materials(const fw_block_type *type, fwi_gl_slot slot)
{
    for (size_t n = 0; n <= FW_FACE_CROSS_A; n++) {
        const size_t face = n < FW_FACE_CROSS_A ? n : 0;
        const fw_tile *tile = type->tiles[face];
        const uint32_t word = (tile ? (tile->first_cell + 1) | tile->frame_count << 16 : 0) |
                              (uint32_t)type->water_shading << 31;
        memcpy(slot[2 * n], type->colors[face], 4);
        for (uint32_t k = 0; k < 4; k++)
            slot[2 * n + 1][k] = (uint8_t)(word >> 8 * k);
    }
}

static fw_result upload_slots(fwi_gl_blocks *blocks, const fwi_gl_device *device,
                              const fw_registry *registry, const fwi_gl_shape_table *shapes,
                              fw_error *error)
{
    const uint64_t rows = (shapes->slot_count + SLOTS_PER_ROW - 1) / SLOTS_PER_ROW;
    if (rows > device->max_texture_side)
        return FWI_FAIL(
            error, FW_ERROR_GL,
            "the blocks and the faces of their shapes number %.0f, but OpenGL has room for %u",
            (double)shapes->slot_count, device->max_texture_side * SLOTS_PER_ROW);
    const size_t bytes = (size_t)rows * SLOTS_PER_ROW * sizeof(fwi_gl_slot);
    fwi_gl_slot *slots = fwi_alloc_zeroed(&device->allocator, bytes);
    if (!slots)
        return FWI_NO_MEMORY(error, "the blocks' materials");
    for (uint32_t block = 0; block < registry->type_count; block++)
        write_materials(&registry->types[block], slots[block]);
    fwi_gl_shape_table_write(shapes, registry, slots);
    const GLuint texture = fwi_gl_bind_new_texture(GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, SLOTS_PER_ROW * FWI_GL_SLOT_TEXELS, (GLsizei)rows, 0,
                 GL_RGBA, GL_UNSIGNED_BYTE, slots);
    fwi_free(device->allocator, slots);
    blocks->materials = fwi_gl_texture_if_stored(device, texture);
    blocks->material_row_height = 1 / (float)rows;
    blocks->material_bytes = blocks->materials ? bytes : 0;
    return blocks->materials
               ? FW_OK
               : FWI_FAIL(error, FW_ERROR_GL, "OpenGL has no room for the blocks' materials");
}

static fw_result add_materials(fwi_gl_blocks *blocks, const fwi_gl_device *device,
                               const fw_registry *registry, fw_error *error)
{
    fwi_gl_shape_table shapes;
    if (!fwi_gl_shape_table_plan(&shapes, registry, &device->allocator))
        return FWI_NO_MEMORY(error, "the blocks' materials");
    const fw_result result = upload_slots(blocks, device, registry, &shapes, error);
    fwi_free(device->allocator, shapes.users);
    return result;
}

/*
 * Tile 0 is white, and the atlas's cells follow. Each tile becomes an array layer, so that it can
 * repeat across a merged quad. Tiles that must share layers are repeated by block.frag.glsl.
 */
static fw_result add_tiles(fwi_gl_blocks *blocks, const fwi_gl_device *device,
                           const fw_atlas *atlas, fw_error *error)
{
    blocks->packed_tiles = atlas->cell_count >= device->max_layers;
    const uint32_t across = blocks->packed_tiles ? PACKED_ACROSS : 1, per_layer = across * across;
    const uint32_t layers = atlas->cell_count / per_layer + 1;
    const size_t cell_bytes = (size_t)atlas->cell_size * atlas->cell_size * 4;
    uint8_t *white = fwi_alloc(&device->allocator, cell_bytes);
    if (!white)
        return FWI_NO_MEMORY(error, "the blocks' textures");
    memset(white, 255, cell_bytes);

    glBindTexture(GL_TEXTURE_2D_ARRAY, blocks->tiles);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAX_LEVEL, (GLint)atlas->level_count - 1);
    const uint32_t per_row = atlas->side / atlas->cell_size;
    for (GLint level = 0; level < (GLint)atlas->level_count; level++) {
        const uint32_t size = atlas->cell_size >> level, side = atlas->side >> level;
        glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
        glTexImage3D(GL_TEXTURE_2D_ARRAY, level, GL_RGBA8, (GLsizei)(size * across),
                     (GLsizei)(size * across), (GLsizei)layers, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
        for (uint32_t tile = 0; tile <= atlas->cell_count; tile++) {
            const size_t row = (tile - 1) / per_row, column = (tile - 1) % per_row;
            glPixelStorei(GL_UNPACK_ROW_LENGTH, (GLint)(tile ? side : size));
            glTexSubImage3D(GL_TEXTURE_2D_ARRAY, level, (GLint)(tile % across * size),
                            (GLint)(tile / across % across * size), (GLint)(tile / per_layer),
                            (GLsizei)size, (GLsizei)size, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                            tile ? &atlas->levels[level][(row * side + column) * size * 4] : white);
        }
    }
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    fwi_free(device->allocator, white);
    blocks->tile_bytes = cell_bytes * per_layer * layers * 4 / 3;
    return fwi_gl_texture_is_stored(device, GL_TEXTURE_2D_ARRAY, blocks->tiles)
               ? FW_OK
               : FWI_FAIL(error, FW_ERROR_GL, "OpenGL has no room for the blocks' textures");
}

fw_result fwi_gl_blocks_set_types(fwi_gl_blocks *blocks, const fwi_gl_device *device,
                                  const fw_registry *registry, fw_error *error)
{
    if (!blocks->tiles)
        glGenTextures(1, &blocks->tiles);
    glDeleteTextures(1, &blocks->materials);
    blocks->materials = 0;
    fw_result result = fwi_gl_quads_open(&blocks->quads, device, FWI_GL_BLOCK_QUAD_BYTES, error);
    if (result == FW_OK)
        result = add_tiles(blocks, device, registry->atlas, error);
    return result == FW_OK ? add_materials(blocks, device, registry, error) : result;
}

static uint32_t pack_shading(const fw_quad *q)
{
    if (q->dimness & FWI_WOODED)
        return (q->dimness & 15u) | (uint32_t)q->slope << 8 | (q->dimness >> 4 & 15u) << 16;
    const uint32_t fifths = (5u * q->occlusion + FWI_OCCLUSION_UNIT / 2) / FWI_OCCLUSION_UNIT;
    const uint32_t code = q->slope == FWI_NO_HILLSIDE ? fifths << 4
                          : q->slope                  ? q->slope
                                                      : q->occlusion;
    return code | (uint32_t)q->dimness << 8;
}

static void pack_shaped(const fw_quad *q, uint32_t packed[2])
{
    const uint32_t detail = fwi_quad_detail(q) | (uint32_t)(q->slope == FWI_FLOWING_QUAD) << 16;
    const uint32_t kind = q->slope == FWI_SHAPE_QUAD ? 6 : 7;
    packed[0] =
        (packed[0] & 0xf0007fff) | (uint32_t)q->face << 15 | (detail & 127) << 18 | kind << 25;
    packed[1] = q->occlusion | detail >> 7 << 8 | (uint32_t)q->block << 20;
}

static void pack_inland_surface(const fw_quad *q, uint32_t packed[2])
{
    packed[1] = q->occlusion | (packed[0] >> 15 & 1023) << 8 | (uint32_t)q->block << 20;
    packed[0] = (packed[0] & 0xf0007fff) | 7u << 15 | (uint32_t)q->face << 18 |
                (uint32_t)(q->slope == FWI_LOWERED_SURFACE) << 21 | 7u << 25;
}

fw_result fwi_gl_blocks_add(fwi_gl_blocks *blocks, const fwi_gl_device *device,
                            const fw_mesh_info *mesh, void *staging, uint64_t pending,
                            fwi_gl_range *out, fw_error *error)
{
    if (!blocks->materials)
        return FWI_FAIL(
            error, FW_ERROR_GL,
            "the renderer lacks the kinds of block, which a view's first update brings");
    uint32_t(*packed)[2] = staging;
    for (uint32_t i = 0; i < mesh->quad_count; i++) {
        const fw_quad *q = &mesh->quads[i];
        const uint32_t along = q->size[q->face <= FW_FACE_EAST ? 2 : 0] - 1u;
        const uint32_t up = q->size[q->face / 2 == 1 ? 2 : 1] - 1u;
        packed[i][0] = (uint32_t)(q->position[0] | q->position[1] << 5 | q->position[2] << 10) |
                       along << 15 | up << 20 | (uint32_t)q->face << 25 |
                       (uint32_t)q->block >> 12 << 28;
        packed[i][1] = pack_shading(q) | (uint32_t)q->block << 20;
        if (fwi_quad_is_shaped(q))
            pack_shaped(q, packed[i]);
        else if (fwi_quad_is_inland_surface(q))
            pack_inland_surface(q, packed[i]);
    }
    for (uint32_t i = 0; mesh->lights && i < mesh->quad_count; i++) {
        const uint16_t *corners = &mesh->lights[4 * i];
        packed[mesh->quad_count + i][0] = corners[0] | (uint32_t)corners[1] << 16;
        packed[mesh->quad_count + i][1] = corners[2] | (uint32_t)corners[3] << 16;
    }
    return fwi_gl_quads_add(&blocks->quads, device, packed, fwi_gl_block_texels(mesh), pending, out,
                            error);
}

void fwi_gl_blocks_remove(fwi_gl_blocks *blocks, fwi_gl_range range)
{
    fwi_gl_quads_remove(&blocks->quads, range);
}

bool fwi_gl_blocks_bind(fwi_gl_blocks *blocks, fw_quality quality)
{
    if (!blocks->materials)
        return false;
    glActiveTexture(GL_TEXTURE0 + FWI_GL_UNIT_BLOCK_MATERIALS);
    glBindTexture(GL_TEXTURE_2D, blocks->materials);
    fwi_gl_quads_bind(&blocks->quads);
    const GLint filter =
        quality == FW_QUALITY_LOW ? GL_NEAREST_MIPMAP_NEAREST : GL_LINEAR_MIPMAP_LINEAR;
    glBindTexture(GL_TEXTURE_2D_ARRAY, blocks->tiles);
    if (blocks->min_filter != filter)
        glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, filter);
    blocks->min_filter = filter;
    return true;
}

uint64_t fwi_gl_blocks_bytes(const fwi_gl_blocks *blocks)
{
    return fwi_gl_quads_bytes(&blocks->quads) + blocks->material_bytes + blocks->tile_bytes;
}

void fwi_gl_blocks_destroy(fwi_gl_blocks *blocks, const fwi_gl_device *device)
{
    if (!device->lost) {
        glDeleteTextures(1, &blocks->materials);
        glDeleteTextures(1, &blocks->tiles);
    }
    fwi_gl_quads_destroy(&blocks->quads, device);
}
