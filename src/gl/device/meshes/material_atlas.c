#include "gl/device/meshes/material_atlas.h"

#include "base/error.h"
#include "base/maths.h"

enum { SHELF_COLUMNS = 6, SHELF_ROWS = 4 }; /* in cells */
enum { FIRST_SHELVES_ACROSS = 5 };

_Static_assert(FWI_GL_MOST_SHELVES_ACROSS *SHELF_COLUMNS <= 256 &&
                   FWI_GL_MOST_SHELF_ROWS * SHELF_ROWS <= 256,
               "an entry's column and row are bytes");

static uint32_t entries_across(uint32_t detail)
{
    return SHELF_COLUMNS / (detail + 1);
}

static uint32_t width_of(const fwi_gl_material_atlas *atlas, uint32_t shelf_columns)
{
    return shelf_columns * SHELF_COLUMNS * atlas->cell_size;
}

static uint32_t height_of(const fwi_gl_material_atlas *atlas, uint32_t shelf_rows)
{
    return shelf_rows * SHELF_ROWS * atlas->cell_size;
}

static uint32_t more_shelves(uint32_t count, uint32_t room, uint32_t most)
{
    return fwi_minu(count + 1 + count / 2, fwi_minu(room, most));
}

/* It grows downwards for as long as it can, and then to the right. */
static bool add_shelves(fwi_gl_material_atlas *atlas, const fwi_gl_device *device)
{
    const uint32_t rows = more_shelves(
        atlas->shelf_rows, device->max_texture_side / height_of(atlas, 1), FWI_GL_MOST_SHELF_ROWS);
    const uint32_t columns =
        rows > atlas->shelf_rows
            ? FIRST_SHELVES_ACROSS
            : more_shelves(atlas->shelf_columns, device->max_texture_side / width_of(atlas, 1),
                           FWI_GL_MOST_SHELVES_ACROSS);
    if (rows * columns <= atlas->shelf_rows * atlas->shelf_columns)
        return false;
    const GLuint larger = fwi_gl_bind_new_texture(GL_LINEAR);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, (GLsizei)width_of(atlas, columns),
                 (GLsizei)height_of(atlas, rows), 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    if (!fwi_gl_texture_if_stored(device, larger))
        return false;
    if (atlas->texture)
        fwi_gl_copy_into_bound_texture(atlas->texture, width_of(atlas, atlas->shelf_columns),
                                       height_of(atlas, atlas->shelf_rows));
    glDeleteTextures(1, &atlas->texture);
    atlas->texture = larger;
    atlas->shelf_rows = rows;
    atlas->shelf_columns = columns;
    return true;
}

static fwi_gl_material_entry claim_entry(fwi_gl_material_atlas *atlas, uint32_t detail)
{
    const uint32_t across = entries_across(detail), count = across * (SHELF_ROWS / detail);
    for (uint32_t row = 0; row < atlas->shelf_rows; row++) {
        for (uint32_t column = 0; column < atlas->shelf_columns; column++) {
            struct fwi_gl_shelf *shelf = &atlas->shelves[row][column];
            if (shelf->used && (shelf->detail != detail || shelf->used == (1u << count) - 1))
                continue;
            uint32_t k = 0;
            while (shelf->used >> k & 1)
                k++;
            *shelf = (struct fwi_gl_shelf){(uint16_t)(shelf->used | 1u << k), (uint8_t)detail};
            return (fwi_gl_material_entry){
                (uint8_t)(column * SHELF_COLUMNS + k % across * (detail + 1)),
                (uint8_t)(row * SHELF_ROWS + k / across * detail), (uint8_t)detail};
        }
    }
    return (fwi_gl_material_entry){0};
}

fw_result fwi_gl_material_atlas_add(fwi_gl_material_atlas *atlas, const fwi_gl_device *device,
                                    const fw_mesh_info *mesh, fwi_gl_material_entry *out,
                                    fw_error *error)
{
    const uint32_t detail = (mesh->material_size - 1) / (mesh->map_size - 1);
    atlas->cell_size = mesh->map_size;
    *out = claim_entry(atlas, detail);
    if (!out->detail && add_shelves(atlas, device))
        *out = claim_entry(atlas, detail);
    if (!out->detail)
        return FWI_FAIL(error, FW_ERROR_GL,
                        "OpenGL has no room for the materials of more tiles; lower view.memory_mb");
    const GLint cell = (GLint)mesh->map_size, x = out->column * cell, y = out->row * cell;
    glBindTexture(GL_TEXTURE_2D, atlas->texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, x, y, cell, cell, GL_RGBA, GL_UNSIGNED_BYTE, mesh->under_map);
    glTexSubImage2D(GL_TEXTURE_2D, 0, x + cell, y, (GLsizei)mesh->material_size,
                    (GLsizei)mesh->material_size, GL_RGBA, GL_UNSIGNED_BYTE, mesh->material_map);
    return FW_OK;
}

void fwi_gl_material_atlas_remove(fwi_gl_material_atlas *atlas, fwi_gl_material_entry entry)
{
    const uint32_t column = entry.column, row = entry.row, detail = entry.detail;
    if (!detail)
        return;
    const uint32_t k =
        row % SHELF_ROWS / detail * entries_across(detail) + column % SHELF_COLUMNS / (detail + 1);
    atlas->shelves[row / SHELF_ROWS][column / SHELF_COLUMNS].used &= (uint16_t) ~(1u << k);
}

uint64_t fwi_gl_material_atlas_bytes(const fwi_gl_material_atlas *atlas)
{
    return (uint64_t)width_of(atlas, atlas->shelf_columns) * height_of(atlas, atlas->shelf_rows) *
           4;
}

void fwi_gl_material_atlas_destroy(fwi_gl_material_atlas *atlas, const fwi_gl_device *device)
{
    if (!device->lost)
        glDeleteTextures(1, &atlas->texture);
}
