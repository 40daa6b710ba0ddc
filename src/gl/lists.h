/* A frame as GL draws it: instances, and the commands of each pass. */
#ifndef FWI_GL_LISTS_H
#define FWI_GL_LISTS_H

#include "gl/renderer.h"

/* `a_place` and the two attributes after it in the shaders. */
typedef struct fwi_gl_instance {
    float offset[3], morph; /* for blocks, the scale */
    float extra[4], more[4];
} fwi_gl_instance;

/* As glMultiDrawElementsIndirect reads it. */
typedef struct fwi_gl_command {
    uint32_t index_count, instance_count, first_index, first_vertex, first_instance;
} fwi_gl_command;

typedef struct fwi_gl_lists {
    fwi_gl_instance *instances;
    fwi_gl_command *commands;
    GLuint *textures; /* by command, for textured trees */
    uint32_t instance_count, command_count;
    uint64_t triangles;
    uint32_t newest;               /* the highest serial of their meshes */
    uint32_t ends[FWI_PASS_COUNT]; /* each pass's commands follow those of the one before */
} fwi_gl_lists;

/* What high quality adds to a frame. Zeroed, it adds nothing. */
typedef struct fwi_gl_extras {
    float leafage; /* `u_leafage` in vertex.glsl */
    bool grass;
    float sides[4][4]; /* of the frustum, for that */
} fwi_gl_extras;

/* They lie in the renderer's memory. False when out of it. */
bool fwi_gl_lists_make(fw_gl *gl, const fw_frame *frame, const fwi_gl_extras *extras,
                       fwi_gl_lists *to);

#endif
