/* The OpenGL renderer (library farwood_gl). It needs a 3.3 core or an ES 3.0 context, or later.
 *
 * Use a renderer from one thread at a time, with the context that it was created in current. No
 * call leaves GL state changed, unless you set `no_restore`. For a NULL renderer, view, camera,
 * frame or fw_changes, a function returns FW_ERROR_INVALID_ARGUMENT, or zero if it returns a value.
 */
#ifndef FARWOOD_GL_H
#define FARWOOD_GL_H

#include <farwood/figure.h>
#include <farwood/frame.h>
#include <farwood/view.h>

/** Holds and draws the meshes of one view at a time. */
typedef struct fw_gl fw_gl;

typedef struct fw_gl_desc {
    bool baseline; /**< Draws with only GL 3.3 or ES 3.0. At ordinary depth it looks the same. */
    fw_allocator allocator;
    /**
     * Skips saving and restoring your GL state, so that a steady frame asks the driver nothing.
     * Set the state that you need after each call. fw_gl_apply() and fw_gl_add_figure() may change
     * the read framebuffer, and fw_gl_prepare() both framebuffers and the viewport. Any other state
     * that a call changes is left at GL's default.
     */
    bool no_restore;
} fw_gl_desc;

/** `desc` may be NULL. On failure `*out_gl` is NULL. Release it with fw_gl_destroy(). */
FW_API fw_result fw_gl_create(const fw_gl_desc *desc, fw_gl **out_gl, fw_error *error);

/** Deletes the renderer's GL objects, and frees its memory. Accepts NULL. */
FW_API void fw_gl_destroy(fw_gl *gl);

/**
 * Frees a renderer whose context was lost or destroyed. It makes no GL call, so it cannot delete
 * objects of a new context that have the same names. Accepts NULL.
 *
 * To go on with the same view, create a renderer in the new context, and call
 * fw_view_resend_meshes().
 */
FW_API void fw_gl_abandon(fw_gl *gl);

/** The quality that suits this driver: low on a software rasteriser, and otherwise high. */
FW_API fw_quality fw_gl_quality(const fw_gl *gl);

/**
 * Uploads and drops meshes. Call it with the changes of every update, even of one that failed.
 *
 * If memory runs out it stores what it can, and fails. The other meshes are not drawn until
 * fw_view_resend_meshes() brings them again.
 */
FW_API fw_result fw_gl_apply(fw_gl *gl, const fw_changes *changes, fw_error *error);

/** Figures that one renderer holds. */
#define FW_GL_MAX_FIGURES 4096
/** Instances in one draw, and the joints that they may have in all. */
#define FW_GL_MAX_INSTANCES 100000
#define FW_GL_MAX_INSTANCE_JOINTS 1048576

/** A figure that a renderer holds. Never 0. */
typedef uint32_t fw_gl_figure;

/**
 * Uploads a figure that passes fw_figure_check(), and keeps no pointer into it. The renderer holds
 * it through any change of view. On failure `*out_figure` is 0.
 */
FW_API fw_result fw_gl_add_figure(fw_gl *gl, const fw_figure *figure, fw_gl_figure *out_figure,
                                  fw_error *error);

/** False if the renderer holds no such figure. */
FW_API bool fw_gl_remove_figure(fw_gl *gl, fw_gl_figure figure);

/** One place where a figure is drawn. */
typedef struct fw_gl_instance {
    fw_gl_figure figure;
    fw_vec3 position;
    /** Degrees. It faces as fw_camera_look() does, and then rolls to its right. */
    double yaw, pitch, roll;
    double scale; /**< 0 selects 1. */
    fw_pose pose;
    uint8_t tint[4]; /**< sRGB. Alpha says how much of the tint its colours take: 0 for none. */
    /** The same, but it multiplies, and only the vertices that are pure grey: a team's colour. */
    uint8_t dye[4];
    float glow;       /**< From 0 to 1: how much it shines by itself, as a flame does. */
    bool no_shadow;   /**< It casts none. */
    bool only_shadow; /**< As for the player whose eyes the camera is. */
} fw_gl_instance;

/** Moving lights in one draw. */
#define FW_GL_MAX_LIGHTS 8

/** A light that is no block, such as a carried torch. It casts no shadows. */
typedef struct fw_gl_moving_light {
    fw_vec3 position;
    float light[3]; /**< Red, green and blue from 0 to 15, as a block emits them. */
} fw_gl_moving_light;

/** A shadow map into which the host casts. */
typedef struct fw_gl_shadow_map {
    float matrix[16]; /**< Column-major, from a position relative to `origin` into clip space. */
    fw_vec3 origin;   /**< The position of the frame's camera. */
    double radius;    /**< Half the side of the map, in metres. Its middle is near `origin`. */
    double texel;     /**< The side of a texel, in metres. A model no larger need not be drawn. */
} fw_gl_shadow_map;

typedef struct fw_gl_draw_desc {
    /**
     * The direction towards the sun, of any length. Its elevation sets the colours, and the moon is
     * opposite it. Zero selects an afternoon sun.
     */
    fw_vec3 sun;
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
     * Draws the frame as another camera sees it, to debug culling. Pass a copy of the frame's
     * camera with a new position, and with `forward` and `up` from fw_camera_look(). May be NULL.
     */
    const fw_camera *observer;
    fw_vec3 sunlight;     /**< Factors on red, green and blue. Zero selects 1. */
    double haze;          /**< A factor on the haze's density. 0 selects 1. */
    uint8_t fog_color[4]; /**< sRGB. If alpha is not 0, both fog and sky have this colour. */
    double clouds;        /**< From clear, just above 0, to overcast at 1. 0 selects 0.35. */
    bool no_clouds;
    bool no_shadows;    /**< Also turns off the ambient occlusion of valleys. */
    bool no_reflection; /**< Water then reflects only the sky, and not the land. */
    bool no_foliage;    /**< Leaves out single leaves, needles and blades of grass. */
    bool no_lantern; /**< Turns off the faint light at the camera, which shows the nearest walls. */
    const fw_gl_moving_light *lights;
    uint32_t light_count;
    /**
     * The figures to draw, in any order. The renderer culls and groups them. If one is bad, as with
     * an unknown figure or a NaN, the call fails and draws nothing. A draw with the same
     * array, count and camera as the fw_gl_prepare() before it shows them as they were then.
     */
    const fw_gl_instance *instances;
    uint32_t instance_count;
    /**
     * If set, fw_gl_prepare() calls this for each of up to three shadow maps, for you to draw your
     * own opaque models. The framebuffer, viewport, depth test and back-face culling are set. Bind
     * your own program and vertex array, do not clear, and call no function of this renderer.
     */
    void (*cast_shadows)(void *user, const fw_gl_shadow_map *map);
    void *user;
} fw_gl_draw_desc;

/**
 * The direction towards the sun on an equinox. `hour` is from 0 to 24, and `latitude` is in degrees
 * north. Returns zero for an hour that is not finite, or a latitude beyond the poles. It needs no
 * GL. Threads: any.
 */
FW_API fw_vec3 fw_sun_at(double hour, double latitude);

/**
 * Draws the shadow maps, the reflection and the poses of figures that the next fw_gl_draw() shows,
 * into textures. Low quality has only the poses. A host that never calls it gets no shadows and no
 * reflection, and fw_gl_draw() then works out the poses.
 *
 * Call it after fw_gl_apply(), with the `desc` of the draw, either before or after the camera's own
 * fw_view_cull(). It overwrites only the view's secondary frame. Shadows are kept for as long as
 * nothing in them moves.
 */
FW_API fw_result fw_gl_prepare(fw_gl *gl, fw_view *view, const fw_camera *camera,
                               const fw_gl_draw_desc *desc, fw_error *error);

/**
 * Draws into the bound framebuffer and viewport. Clear the depth first; the sky fills the colour.
 *
 * `desc` may be NULL. Draw your opaque models before it, so that water covers them, and translucent
 * ones after.
 */
FW_API fw_result fw_gl_draw(fw_gl *gl, const fw_frame *frame, const fw_gl_draw_desc *desc,
                            fw_error *error);

/**
 * GLSL 3.30 or ES 3.00, to put after the `#version` line of your fragment shader. It defines
 *
 *     vec4 fw_shade(vec3 color, vec3 position, vec3 normal);
 *
 * which gives the final colour of a pixel, with an alpha of 1, just as a figure's would be. `color`
 * is sRGB from 0 to 1, and `position` is relative to the frame's camera. All other names that it
 * defines start with `fwi_`. The string is constant. It needs no GL. Threads: any.
 */
FW_API const char *fw_gl_shading_source(void);

/** fw_shade() reads textures from this unit and the next two. */
#define FW_GL_FIRST_SHADING_UNIT 13

/**
 * Makes your GL `program` current, and sets the uniforms and binds the textures of its fw_shade().
 * That state stays. `place` is the middle of the model, where it takes the light of blocks.
 *
 * Call it in each frame after fw_gl_prepare(), with the `desc` of the draw, which may be NULL.
 * Among blocks, call it again for each model. It fails for a program that does not use fw_shade().
 */
FW_API fw_result fw_gl_bind_shading(fw_gl *gl, const fw_frame *frame, const fw_gl_draw_desc *desc,
                                    uint32_t program, fw_vec3 place, fw_error *error);

/** Linear light, for models that cannot use fw_shade(). docs/guide/your-game.md has the
 * tone-mapping curve. */
typedef struct fw_gl_light {
    float towards[3]; /**< The direction towards the sun or the moon, with length 1. */
    float direct[3], ambient[3];
    float fog[4]; /**< On its way to the camera, light becomes `light * fog[3] + fog[0..2]`. */
} fw_gl_light;

/**
 * The light on a model at `place`, ignoring shadows. Among blocks it follows fw_world_light(), so
 * `direct` is 0 in a mine. The light of blocks and the moving lights are part of `ambient`. A
 * `desc` that is NULL, or that a draw would refuse, selects every default. It needs no GL. Threads:
 * any.
 */
FW_API fw_gl_light fw_gl_lighting(const fw_frame *frame, const fw_gl_draw_desc *desc,
                                  fw_vec3 place);

/** "The last frame" is the last fw_gl_draw(), together with the fw_gl_prepare() before it. */
typedef struct fw_gl_stats {
    uint32_t draws;        /**< GL draw calls in the last frame. A multi-draw is one. */
    uint64_t triangles;    /**< Submitted in the last frame. */
    uint64_t buffer_bytes; /**< Allocated for buffers and textures, used or not. */
    uint32_t shadow_maps;  /**< Of the land, that were redrawn in the last frame. */
    uint32_t figures;      /**< Instances that the camera's culling kept in the last frame. */
} fw_gl_stats;

FW_API fw_gl_stats fw_gl_statistics(const fw_gl *gl);

#endif
