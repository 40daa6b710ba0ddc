/* What the renderer holds for far trees: billboards, and the impostors that they show. */
#ifndef FWI_GL_BILLBOARDS_H
#define FWI_GL_BILLBOARDS_H

#include <farwood/frame.h>
#include <farwood/trees.h>

#include "gl/quads.h"

enum { FWI_GL_BILLBOARD_BYTES = 16 };

/* Zeroed until a view sends its impostors. */
typedef struct fwi_gl_billboards {
    fwi_gl_quads quads;
    GLuint impostors;
    GLint filter;
    float radii[FW_MAX_SPECIES];
    uint64_t bytes; /* of the impostors */
} fwi_gl_billboards;

/* Replaces those of any earlier view. */
fw_result fwi_gl_billboards_set_impostors(fwi_gl_billboards *billboards,
                                          const fw_allocator *allocator, const fw_changes *changes,
                                          fw_error *error);

/* `staging` has FWI_GL_BILLBOARD_BYTES for each. `coming` is as for a pool. */
fw_result fwi_gl_billboards_add(fwi_gl_billboards *billboards, const fw_allocator *allocator,
                                const fw_mesh_info *mesh, void *staging, uint64_t coming,
                                fwi_range *out, fw_error *error);

void fwi_gl_billboards_bind(fwi_gl_billboards *billboards, fw_quality quality);
void fwi_gl_billboards_destroy(fwi_gl_billboards *billboards, const fw_allocator *allocator);

#endif
