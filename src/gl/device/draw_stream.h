/*
 * Uploads a pass's instances and draw commands, and issues them: as one multi-draw where the driver
 * has that, and otherwise one by one. Only figures are drawn elsewhere.
 */
#ifndef FWI_GL_DRAW_STREAM_H
#define FWI_GL_DRAW_STREAM_H

#include "gl/device/device.h"

/* Vertex attributes 4, 5 and 6. Each vertex shader says what it reads from them. */
typedef struct fwi_gl_instance {
    float offset[3], morph; /* blocks keep their scale in `morph` */
    float params[4], more_params[4];
} fwi_gl_instance;

/* The layout that glMultiDrawElementsIndirect() reads. */
typedef struct fwi_gl_command {
    uint32_t index_count, instance_count, first_index, first_vertex, first_instance;
} fwi_gl_command;

/* Only draw_stream.c uses these fields. */
typedef struct fwi_gl_draw_stream {
    GLuint instance_buffer, command_buffer;
    size_t most_instance_bytes, most_command_bytes; /* that the driver is known to have stored */
    const fwi_gl_command *commands;                 /* of the last upload */
    fwi_gl_vertex_source vertices; /* of the bound vertex array; zero if it pulls its vertices */
    uint32_t first_vertex;         /* where that array's attributes point */
} fwi_gl_draw_stream;

void fwi_gl_draw_stream_init(fwi_gl_draw_stream *stream);
void fwi_gl_draw_stream_destroy(fwi_gl_draw_stream *stream, const fwi_gl_device *device);

/*
 * `instances` must hold one element even if `instance_count` is 0, and `commands` must stay valid
 * until the last submit. Returns false if the driver is out of memory.
 */
bool fwi_gl_draw_stream_upload(fwi_gl_draw_stream *stream, const fwi_gl_device *device,
                               const fwi_gl_instance *instances, uint32_t instance_count,
                               const fwi_gl_command *commands, uint32_t command_count);

/* Sets up the instance attributes of the bound vertex array. Call it once for each array. */
void fwi_gl_enable_instance_attributes(void);

/*
 * Points the bound vertex array at the uploaded instances, and at its vertices. Quads
 * have none, so their source is zero, and the `first_vertex` of their commands is 0.
 */
void fwi_gl_draw_stream_bind(fwi_gl_draw_stream *stream, fwi_gl_vertex_source vertices);

/* Draws the commands from `first` up to `end`. Returns how many GL draw calls that took. */
uint32_t fwi_gl_draw_stream_submit(fwi_gl_draw_stream *stream, const fwi_gl_device *device,
                                   uint32_t first, uint32_t end);

#endif
