#ifndef FWI_GL_RENDERER_H
#define FWI_GL_RENDERER_H

#include <farwood/gl.h>

#include "gl/atlas.h"
#include "gl/billboards.h"
#include "gl/blocks.h"
#include "gl/mirror.h"
#include "gl/pool.h"
#include "gl/programs.h"
#include "gl/shadows.h"
#include "gl/state.h"

/* One size for both kinds of mesh, so that they share a pool. */
typedef struct fwi_gl_vertex {
    float position[3];
    union {
        float morph;
        int16_t texture_uv[2]; /* in 2048ths */
    };
    union {
        float uv[2]; /* with maps */
        struct {
            uint8_t normal[4], color[4];
        };
    };
} fwi_gl_vertex;

typedef struct fwi_gl_mesh {
    fwi_range vertices, indices, quads, billboards; /* empty if it could not be stored */
    fwi_range spray_vertices, spray_indices;
    fwi_slot slot;
    GLuint texture;
    uint32_t serial; /* ids and places in the pools are used again, but this is not */
    bool mapped, sloped;
} fwi_gl_mesh;

struct fw_gl {
    fw_allocator allocator;
    fwi_gl_features features;
    bool software;
    fwi_program programs[FWI_STYLES][FWI_PASS_COUNT]; /* each made when it is first needed */
    GLuint vertex_array, empty_vertex_array, instance_buffer, command_buffer;

    fwi_pool vertices, indices;
    fwi_atlas atlas;
    fwi_gl_blocks blocks;
    fwi_gl_billboards billboards;
    fwi_buffer meshes; /* fwi_gl_mesh, by id */
    uint32_t serial;
    bool has_textures;

    GLuint grain, spray_picture;
    fwi_gl_quads blades; /* with nothing in its pool */
    fwi_gl_shadows shadows;
    fwi_gl_mirror mirror;
    bool prepared; /* since the last draw */

    fwi_buffer staging, instances, commands;
    fwi_buffer textures; /* GLuint, by command */

    fw_gl_stats stats;
};

void fwi_gl_count_bytes(fw_gl *gl);

/* An empty mesh if there is none with that id. */
static inline fwi_gl_mesh fwi_gl_find_mesh(const fw_gl *gl, uint32_t id)
{
    return id < gl->meshes.size / sizeof(fwi_gl_mesh) ? ((const fwi_gl_mesh *)gl->meshes.data)[id]
                                                      : (fwi_gl_mesh){0};
}

#endif
