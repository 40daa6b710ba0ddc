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
    /** Towards the sun, of any length; its height sets the colours, and the moon is opposite. */
    fw_vec3 sun; /**< Zero selects an afternoon sun. */
    bool no_sky;
    bool no_sea; /**< Leaves out translucent blocks too. */
    bool no_fog;
    /**
     * Depth is normally that of an ordinary GL perspective with the camera's planes. With this it
     * runs from 1 at the near plane to 0 at the far one, which is far more exact in a float depth
     * buffer cleared to 0. It needs GL 4.5 or ARB_clip_control, and no `baseline`. For your own
     * models, set GL_ZERO_TO_ONE and GL_GREATER.
     */
    bool reversed_depth;
    /**
     * To look at a frame from outside, as for debugging: a copy of its camera with another
     * position, and another `forward` and `up` from fw_camera_look(). May be NULL.
     */
    const fw_camera *observer;
    fw_vec3 sunlight;     /**< Factors on its red, green and blue. Zero selects 1. */
    double haze;          /**< A factor on its density. 0 selects 1. */
    uint8_t fog_color[4]; /**< sRGB. Unless alpha is 0, fog ends in it, and the sky is plain. */
    double clouds;        /**< From clear, just above 0, to overcast at 1. 0 selects 0.35. */
    bool no_clouds;
    bool no_shadows;    /**< Nor shading of valleys. */
    bool no_reflection; /**< Of the land. Water still reflects the sky. */
    bool no_foliage;    /**< Single leaves, needles and blades of grass. */
    bool no_lantern;    /**< The light at the camera that shows caves. */
} fw_gl_draw_desc;

/** Towards the sun on an equinox, for an hour from 0 to 24, and degrees north. It needs no GL. */
FW_API fw_vec3 fw_sun_at(double hour, double latitude);

/**
 * Draws the shadows and the reflection that the next fw_gl_draw() shows, into textures of its own.
 * At low quality it does nothing. A host that never calls it gets neither.
 *
 * Call it after fw_gl_apply(), with the `desc` of the draw, either before or after the camera's own
 * fw_view_cull(). It overwrites only the view's secondary frame. Shadows are kept for as long as
 * nothing in them moves.
 */
FW_API fw_result fw_gl_prepare(fw_gl *gl, fw_view *view, const fw_camera *camera,
                               const fw_gl_draw_desc *desc, fw_error *error);

/**
 * Draws into the bound framebuffer and viewport. Clear its depth first; the sky fills the colour.
 *
 * `desc` may be NULL. Draw your opaque models before it, so that water covers them, and translucent
 * ones after.
 */
FW_API fw_result fw_gl_draw(fw_gl *gl, const fw_frame *frame, const fw_gl_draw_desc *desc,
                            fw_error *error);

/** Linear light, for the host's own models. docs/picture.md has the curve to show it with. */
typedef struct fw_gl_light {
    float towards[3]; /**< The sun or the moon, with length 1. */
    float direct[3], ambient[3];
    float fog[4]; /**< On its way to the camera, light becomes `light * fog[3] + fog[0..2]`. */
} fw_gl_light;

/**
 * For a model at `place`, out of the shade. A `desc` that is NULL, or that a draw would refuse,
 * selects every default. It needs no GL. Threads: any.
 */
FW_API fw_gl_light fw_gl_lighting(const fw_frame *frame, const fw_gl_draw_desc *desc,
                                  fw_vec3 place);

/** A frame is a draw, and the fw_gl_prepare() before it. */
typedef struct fw_gl_stats {
    uint32_t draws;        /**< GL draw calls in the last frame. A multi-draw is one. */
    uint64_t triangles;    /**< Submitted in the last frame. */
    uint64_t buffer_bytes; /**< Of all buffers and textures, their unused room included. */
    uint32_t shadow_maps;  /**< Drawn again in the last frame. */
} fw_gl_stats;

FW_API fw_gl_stats fw_gl_statistics(const fw_gl *gl);

#endif
