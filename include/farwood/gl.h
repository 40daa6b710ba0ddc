/* The OpenGL renderer (library farwood_gl). It needs a 3.3 core context, or any later one.
 *
 * Call everything with the same context current. No call leaves GL state changed. */
#ifndef FARWOOD_GL_H
#define FARWOOD_GL_H

#include <farwood/frame.h>
#include <farwood/view.h>

/** Holds and draws the meshes of one view at a time. */
typedef struct fw_gl fw_gl;

typedef struct fw_gl_desc {
    bool baseline; /**< Uses nothing beyond GL 3.3. At ordinary depth the picture is the same. */
    fw_allocator allocator;
} fw_gl_desc;

/** `desc` may be NULL. On failure `*out_gl` is NULL. Release it with fw_gl_destroy(). */
FW_API fw_result fw_gl_create(const fw_gl_desc *desc, fw_gl **out_gl, fw_error *error);

/** Accepts NULL. */
FW_API void fw_gl_destroy(fw_gl *gl);

/** What FW_QUALITY_AUTO should mean here: low on a software rasteriser, else high. */
FW_API fw_quality fw_gl_quality(const fw_gl *gl);

/** Call it with the result of every update. A mesh that could not be stored is not drawn. */
FW_API fw_result fw_gl_apply(fw_gl *gl, const fw_changes *changes, fw_error *error);

typedef struct fw_gl_draw_desc {
    fw_vec3 sun; /**< Towards the sun, of any length. Zero selects an afternoon sun. */
    bool no_sky;
    bool no_sea; /**< Leaves out translucent blocks too. */
    bool no_fog;
    /**
     * Depth is normally that of an ordinary GL perspective with the camera's planes. With this it
     * runs from 1 at the near plane to 0 at the far one, which is far more exact in a float depth
     * buffer cleared to 0. It needs GL 4.5 or ARB_clip_control, and no `baseline`.
     */
    bool reversed_depth;
    /**
     * To look at a frame from outside, as for debugging: a copy of its camera with another
     * position, and another `forward` and `up` from fw_camera_look(). May be NULL.
     */
    const fw_camera *observer;
} fw_gl_draw_desc;

/**
 * Draws into the bound framebuffer and viewport. Clear its depth first; the sky fills the colour.
 *
 * `desc` may be NULL.
 */
FW_API fw_result fw_gl_draw(fw_gl *gl, const fw_frame *frame, const fw_gl_draw_desc *desc,
                            fw_error *error);

typedef struct fw_gl_stats {
    uint32_t draws;        /**< GL draw calls in the last frame. A multi-draw is one. */
    uint64_t triangles;    /**< Submitted in the last frame. */
    uint64_t buffer_bytes; /**< Of all buffers and textures, their unused room included. */
} fw_gl_stats;

/** It lives as long as the renderer. */
FW_API const fw_gl_stats *fw_gl_statistics(const fw_gl *gl);

#endif
