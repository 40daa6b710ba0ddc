/* The GL copy of far trees: packed billboards, and the impostor textures that they show. */
#ifndef FWI_GL_BILLBOARD_STORE_H
#define FWI_GL_BILLBOARD_STORE_H

#include <farwood/trees.h>

#include "gl/device/quad_buffer.h"

enum { FWI_GL_BILLBOARD_BYTES = 16 };

/* Start from zero. Only billboard_store.c changes these fields. */
typedef struct fwi_gl_billboards {
    fwi_gl_quads quads;
    GLuint impostors;
    GLint filter;
    float radii[FW_MAX_SPECIES]; /* by impostor */
    uint64_t impostor_bytes;     /* 0 until a view has sent its impostors */
} fwi_gl_billboards;

/* Uploads the impostors in `changes`, and replaces those of any earlier view. */
fw_result fwi_gl_billboards_set_impostors(fwi_gl_billboards *billboards,
                                          const fwi_gl_device *device, const fw_changes *changes,
                                          fw_error *error);

/* `staging` has FWI_GL_BILLBOARD_BYTES for each billboard. `pending` is as in fwi_gl_pool_add(). */
fw_result fwi_gl_billboards_add(fwi_gl_billboards *billboards, const fwi_gl_device *device,
                                const fw_mesh_info *mesh, void *staging, uint64_t pending,
                                fwi_gl_range *out, fw_error *error);
void fwi_gl_billboards_remove(fwi_gl_billboards *billboards, fwi_gl_range range);

/* Binds the vertex array and the textures. Returns false if no billboard was ever added. */
bool fwi_gl_billboards_bind(fwi_gl_billboards *billboards, fw_quality quality);

uint64_t fwi_gl_billboards_bytes(const fwi_gl_billboards *billboards);
void fwi_gl_billboards_destroy(fwi_gl_billboards *billboards, const fwi_gl_device *device);

#endif
