/* The GL context as the renderer sees it: what the driver can do, and whether it is still there. */
#ifndef FWI_GL_DEVICE_H
#define FWI_GL_DEVICE_H

#include <farwood/gl.h>

#include <epoxy/gl.h>

/* The renderer owns one. Every other module only reads it. */
typedef struct fwi_gl_device {
    fw_allocator allocator;
    bool es; /* OpenGL ES, which lacks 16-bit normalised textures and a texture's LOD bias */
    bool multi_draw, clip_control;
    bool clip_distances, depth_clamp; /* without them, the fragment shaders do their work */
    bool texture_queries;             /* glGetTexLevelParameteriv() exists */
    uint32_t max_texture_side, max_layers;
    uint32_t quad_row_bits; /* log2 of the width of a texture of quads */

    /* State that the host can set in this context, even if `baseline` keeps the renderer from it.
     */
    struct {
        bool clip_distances, depth_clamp;
        bool buffer_switches;  /* each draw buffer has its own blend switch and colour mask */
        bool buffer_functions; /* and its own blend function */
        bool viewports;        /* there are several, each with a depth range and a scissor test */
    } host;

    bool restore;  /* the host wants its state back after each call */
    bool software; /* the driver rasterises on the processor */
    bool lost;     /* the context is gone, so destroying a module must only free its memory */
} fwi_gl_device;

/* A buffer of vertices, and the function that points the bound vertex array at one of them. */
typedef struct fwi_gl_vertex_source {
    GLuint buffer;
    void (*bind)(GLuint buffer, uint32_t first);
} fwi_gl_vertex_source;

/* The texture unit of each sampler. */
enum {
    FWI_GL_UNIT_MATERIAL, /* the texture of whatever is being drawn */
    FWI_GL_UNIT_QUADS,
    FWI_GL_UNIT_TRANSFORMS = FWI_GL_UNIT_QUADS,    /* no shader reads both */
    FWI_GL_UNIT_MATERIAL_MAPS = FWI_GL_UNIT_QUADS, /* nor these */
    FWI_GL_UNIT_SHADOWS,
    FWI_GL_UNIT_TOP_DOWN,
    FWI_GL_UNIT_NOISE,
    FWI_GL_UNIT_REFLECTION,
    FWI_GL_UNIT_MATERIAL_TEXTURES = FWI_GL_UNIT_REFLECTION, /* an array, so both stay bound */
    FWI_GL_UNIT_BLOCK_MATERIALS,
    FWI_GL_UNIT_GROUND_NORMALS = FWI_GL_UNIT_BLOCK_MATERIALS, /* no shader reads both */
    FWI_GL_UNIT_COUNT
};

/* Examines the current context. Fails if there is none, or if it is too old. */
fw_result fwi_gl_device_init(fwi_gl_device *device, const fw_gl_desc *desc, fw_error *error);

/*
 * The next four detect a driver that is out of memory by reading a size back. glGetError() would
 * also tell, but it could consume an error that the host wants to see.
 */

/* Calls glBufferData() for the bound buffer. Returns false if the driver is out of memory. */
bool fwi_gl_fill_buffer(GLenum target, size_t size, const void *data, GLenum usage);

/*
 * Binds a buffer and fills it anew, for data that changes in each frame. `*most` is the largest
 * size that the driver is known to have stored there. Returns false if the driver is out of memory.
 */
bool fwi_gl_refill_buffer(GLenum target, GLuint buffer, const void *data, size_t size,
                          size_t *most);

/* `texture` must be bound, and have a colour-renderable format. It may change the read framebuffer.
 */
bool fwi_gl_texture_is_stored(const fwi_gl_device *device, GLenum target, GLuint texture);

/* Creates and binds a 2D texture of one level, which has no storage yet. */
GLuint fwi_gl_bind_new_texture(GLint filter);

/* Returns a 2D texture if it is stored. Otherwise deletes it and returns 0. */
GLuint fwi_gl_texture_if_stored(const fwi_gl_device *device, GLuint texture);

/* Copies the corner of one 2D texture into the bound one. It changes the read framebuffer. */
void fwi_gl_copy_into_bound_texture(GLuint from, uint32_t width, uint32_t height);

/* GL takes offsets into its buffers as pointers. */
static inline const void *fwi_gl_buffer_offset(size_t offset)
{
    return (const void *)offset; /* NOLINT(performance-no-int-to-ptr) */
}

#endif
