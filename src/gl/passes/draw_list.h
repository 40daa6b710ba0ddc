/* Turns a frame into instances and draw commands, grouped by shader. It makes no GL call. */
#ifndef FWI_GL_DRAW_LIST_H
#define FWI_GL_DRAW_LIST_H

#include "gl/device/draw_stream.h"
#include "gl/device/meshes/mesh_store.h"
#include "gl/shaders/programs.h"

/* Start from zero. Only draw_list.c changes these fields. */
typedef struct fwi_gl_draw_list {
    fwi_gl_instance *instances;
    fwi_gl_command *commands;
    GLuint *textures; /* by command; set only for textured trees */
    uint32_t instance_count, command_count;
    uint32_t tree_count;                /* the first instances are trees, which sway */
    uint32_t ends[FWI_GL_SHADER_COUNT]; /* a shader's commands start where the last one's end */
    uint64_t triangles;
    uint32_t newest_serial; /* among the meshes that are drawn */
    fwi_buffer instance_memory, command_memory, texture_memory;
} fwi_gl_draw_list;

/* The foliage that high quality adds to a frame. Zeroed, it adds none. */
typedef struct fwi_gl_foliage {
    float leaf_card_density; /* see vertex.glsl */
    bool grass;
    float side_planes[4][4]; /* of the frustum, to cull the grass */
} fwi_gl_foliage;

/* Replaces the list's contents. Returns false when out of memory. */
bool fwi_gl_draw_list_build(fwi_gl_draw_list *list, const fw_allocator *allocator,
                            const fwi_gl_mesh_lookup *meshes, const fw_frame *frame,
                            const fwi_gl_foliage *foliage);

/* Two lists with the same hash draw the same geometry. Wind counts only with `with_sway`. */
uint64_t fwi_gl_draw_list_hash(const fwi_gl_draw_list *list, bool with_sway);

void fwi_gl_draw_list_destroy(fwi_gl_draw_list *list, const fw_allocator *allocator);

#endif
