/*
 * The maps of materials of the tiles that have one, in one texture that grows as needed.
 *
 * The texture is a grid of cells, each as large as a tile's colour map. An entry has the under map
 * in its first cell, and the map of materials in a square of 1, 2 or 4 cells a side to the right.
 */
#ifndef FWI_GL_MATERIAL_ATLAS_H
#define FWI_GL_MATERIAL_ATLAS_H

#include "gl/device/device.h"

/* `detail` is the side of the square, or 0 for no entry. */
typedef struct fwi_gl_material_entry {
    uint8_t column, row, detail;
} fwi_gl_material_entry;

/* A shelf is a rectangle of cells whose entries all have the same detail. */
enum { FWI_GL_MOST_SHELVES_ACROSS = 42, FWI_GL_MOST_SHELF_ROWS = 63 };

/* Start from zero. Only material_atlas.c changes these fields. */
typedef struct fwi_gl_material_atlas {
    GLuint texture;
    uint32_t cell_size, shelf_rows, shelf_columns;
    struct fwi_gl_shelf {
        uint16_t used; /* a bit for each entry */
        uint8_t detail;
    } shelves[FWI_GL_MOST_SHELF_ROWS][FWI_GL_MOST_SHELVES_ACROSS];
} fwi_gl_material_atlas;

/* Uploads a mesh's two maps. On failure it gives no entry. */
fw_result fwi_gl_material_atlas_add(fwi_gl_material_atlas *atlas, const fwi_gl_device *device,
                                    const fw_mesh_info *mesh, fwi_gl_material_entry *out,
                                    fw_error *error);

/* Accepts no entry. */
void fwi_gl_material_atlas_remove(fwi_gl_material_atlas *atlas, fwi_gl_material_entry entry);

uint64_t fwi_gl_material_atlas_bytes(const fwi_gl_material_atlas *atlas);
void fwi_gl_material_atlas_destroy(fwi_gl_material_atlas *atlas, const fwi_gl_device *device);

/* The entry as ground_materials.glsl reads it. `fades` says that the parent tile has none. */
static inline float fwi_gl_material_entry_code(fwi_gl_material_entry entry, bool fades)
{
    return (float)(entry.column | entry.row << 8 | entry.detail << 16 | fades << 19);
}

#endif
