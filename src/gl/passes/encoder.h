/*
 * Issues the GL calls of a pass, which is one frame drawn into one target: the host's framebuffer,
 * the reflection or a shadow map. The encoder owns what all passes share, such as the programs.
 *
 * A pass is opened, begun, and then drawn one range of shaders at a time. Its caller binds and
 * clears the target, and sets any blending.
 */
#ifndef FWI_GL_ENCODER_H
#define FWI_GL_ENCODER_H

#include "gl/device/meshes/mesh_store.h"
#include "gl/shaders/programs.h"

typedef struct fwi_gl_encoder fwi_gl_encoder;

/* What a pixel-lit pass reads from the passes before it. Zeroed, it reads nothing. */
typedef struct fwi_gl_pass_inputs {
    GLuint shadow_maps, top_down_maps;
    fwi_gl_shadow_uniforms shadows;
    GLuint reflection;
    float reflection_matrix[16], reflection_height;
} fwi_gl_pass_inputs;

typedef struct fwi_gl_pass_desc {
    const fw_frame *frame;
    const fw_gl_draw_desc *draw;
    fwi_gl_variant variant;
    const fwi_gl_pass_inputs *inputs; /* may be NULL */
    bool grass_map;                   /* the ground writes its colour and its depth */
} fwi_gl_pass_desc;

/* It lives on its caller's stack, and needs no closing. */
typedef struct fwi_gl_pass {
    fwi_gl_uniforms uniforms; /* the caller may change these between calls */
    bool reversed_depth;
    fw_result result; /* after a failure the pass draws nothing more */

    /* Only encoder.c uses the rest. */
    fwi_gl_encoder *encoder;
    fwi_gl_variant variant;
    fw_quality quality;
    bool grass, grass_map;
    GLuint shadow_maps, top_down_maps, reflection;
    uint64_t unflushed_indices;
    fw_error *error;
} fwi_gl_pass;

typedef struct fwi_gl_draw_counts {
    uint32_t draws;
    uint64_t triangles;
} fwi_gl_draw_counts;

/* Returns NULL when out of memory. `device` and `meshes` must outlive the encoder. */
fwi_gl_encoder *fwi_gl_encoder_create(const fwi_gl_device *device, fwi_gl_mesh_store *meshes);

/* Accepts NULL. */
void fwi_gl_encoder_destroy(fwi_gl_encoder *encoder);

/* Returns what has been drawn since the last call. */
fwi_gl_draw_counts fwi_gl_encoder_take_counts(fwi_gl_encoder *encoder);

uint64_t fwi_gl_encoder_bytes(const fwi_gl_encoder *encoder);

/* The texture of noise, or 0 until a pixel-lit pass or the next function has created it. */
GLuint fwi_gl_encoder_noise(const fwi_gl_encoder *encoder);

/* Does nothing if it exists. Returns false when out of memory. */
bool fwi_gl_encoder_create_noise(fwi_gl_encoder *encoder);

/* Builds the draw list and the uniforms. That ends the encoder's previous pass. */
fw_result fwi_gl_pass_open(fwi_gl_pass *pass, fwi_gl_encoder *encoder, const fwi_gl_pass_desc *desc,
                           fw_error *error);

/* The hash of the pass's draw list: see fwi_gl_draw_list_hash(). */
uint64_t fwi_gl_pass_hash(const fwi_gl_pass *pass, bool with_sway);

uint64_t fwi_gl_pass_triangles(const fwi_gl_pass *pass);

/* Uploads the draw list, binds the inputs, and sets the GL state for opaque geometry. */
void fwi_gl_pass_begin(fwi_gl_pass *pass);

/* Draws the meshes of each shader from `first` to `last`, inclusive. */
void fwi_gl_pass_draw_meshes(fwi_gl_pass *pass, fwi_gl_shader first, fwi_gl_shader last);

/* Draws a triangle strip whose shader makes its own vertices. A count of 0 only warms it up. */
void fwi_gl_pass_draw_strip(fwi_gl_pass *pass, fwi_gl_shader shader, GLsizei vertex_count);

/* The rest is for a module that issues draws of its own within a pass. */

/* Opens a caster's pass that has no frame: its uniforms are zero, and it needs no beginning. */
fwi_gl_pass fwi_gl_bare_pass(fwi_gl_encoder *encoder, fw_error *error);

/* Sets the depth test, the winding and the clip control for opaque geometry. */
void fwi_gl_pass_set_depth_state(const fwi_gl_pass *pass);

/* Turns the culling of back faces, and the pass's clipping, on or off. */
void fwi_gl_pass_set_culling(const fwi_gl_pass *pass, bool enabled);

/* Makes a shader current, with the pass's uniforms. Returns false once the pass has failed. */
bool fwi_gl_pass_use(fwi_gl_pass *pass, fwi_gl_shader shader);

/* Compiles a shader's variant for casters, unless that is done, and draws nothing. */
void fwi_gl_pass_compile_caster(fwi_gl_pass *pass, fwi_gl_shader shader);

void fwi_gl_pass_count_draw(const fwi_gl_pass *pass, uint64_t triangles);

/* Ends the pass, because the driver has no room for `what`. */
void fwi_gl_pass_fail(fwi_gl_pass *pass, const char *what);

#endif
