#include "gl/passes/encoder.h"

#include "base/error.h"
#include "base/maths.h"
#include "gl/device/quad_buffer.h"
#include "gl/passes/draw_list.h"
#include "gl/shaders/noise_texture.h"

#include <cglm/cglm.h>

/* A tree this many pixels tall has nearly all its leaf cards. One a tenth as tall has none. */
#define FULL_FOLIAGE_PIXELS 320

/* Animations of up to 16 frames run on smoothly where the count of frames wraps. */
#define TICK_PERIOD 720720

/* A software rasteriser gets a pass's blocks in at most this many batches. */
enum { MAX_BATCHES = 16, MIN_BATCH_TRIANGLES = 1000 };

struct fwi_gl_encoder {
    const fwi_gl_device *device;
    fwi_gl_mesh_store *meshes;
    fwi_gl_programs *programs;
    fwi_gl_draw_list list; /* of the pass that was opened last */
    fwi_gl_draw_stream stream;
    GLuint empty_vertex_array;
    GLuint noise_texture;     /* created for the first pixel-lit pass */
    fwi_gl_quads grass_quads; /* only its indices are used: the shader makes the blades */
    fwi_gl_draw_counts counts;
};

fwi_gl_encoder *fwi_gl_encoder_create(const fwi_gl_device *device, fwi_gl_mesh_store *meshes)
{
    fwi_gl_encoder *encoder = fwi_alloc(&device->allocator, sizeof *encoder);
    if (!encoder)
        return NULL;
    *encoder = (fwi_gl_encoder){
        .device = device, .meshes = meshes, .programs = fwi_gl_programs_create(device)};
    if (!encoder->programs) {
        fwi_free(device->allocator, encoder);
        return NULL;
    }
    fwi_gl_draw_stream_init(&encoder->stream);
    glGenVertexArrays(1, &encoder->empty_vertex_array);
    return encoder;
}

void fwi_gl_encoder_destroy(fwi_gl_encoder *encoder)
{
    if (!encoder)
        return;
    const fwi_gl_device *device = encoder->device;
    if (!device->lost) {
        glDeleteVertexArrays(1, &encoder->empty_vertex_array);
        glDeleteTextures(1, &encoder->noise_texture);
    }
    fwi_gl_programs_destroy(encoder->programs);
    fwi_gl_draw_list_destroy(&encoder->list, &device->allocator);
    fwi_gl_draw_stream_destroy(&encoder->stream, device);
    fwi_gl_quads_destroy(&encoder->grass_quads, device);
    fwi_free(device->allocator, encoder);
}

fwi_gl_draw_counts fwi_gl_encoder_take_counts(fwi_gl_encoder *encoder)
{
    const fwi_gl_draw_counts counts = encoder->counts;
    encoder->counts = (fwi_gl_draw_counts){0};
    return counts;
}

uint64_t fwi_gl_encoder_bytes(const fwi_gl_encoder *encoder)
{
    return (encoder->noise_texture ? FWI_GL_NOISE_BYTES * 4 / 3 : 0) +
           fwi_gl_quads_bytes(&encoder->grass_quads);
}

GLuint fwi_gl_encoder_noise(const fwi_gl_encoder *encoder)
{
    return encoder->noise_texture;
}

bool fwi_gl_encoder_create_noise(fwi_gl_encoder *encoder)
{
    if (!encoder->noise_texture)
        encoder->noise_texture = fwi_gl_noise_texture_create(encoder->device);
    return encoder->noise_texture != 0;
}

static void to_floats(fw_vec3 from, vec3 to)
{
    glm_vec3_copy((vec3){(float)from.x, (float)from.y, (float)from.z}, to);
}

/* `camera` is the frame's own, or an observer that looks at the frame from elsewhere. */
static void set_camera(fwi_gl_pass *pass, const fw_frame *frame, const fw_camera *camera)
{
    vec3 eye, forward, up, right;
    to_floats(fwi_along(camera->position, frame->camera.position, -1), eye);
    to_floats(camera->forward, forward);
    to_floats(camera->up, up);
    glm_vec3_cross(forward, up, right);

    fwi_gl_uniforms *u = &pass->uniforms;
    const fw_matrices matrices = fw_camera_matrices(camera, pass->reversed_depth);
    mat4 view, projection;
    memcpy(view, matrices.view, sizeof view);
    memcpy(projection, matrices.projection, sizeof projection);
    glm_vec3_negate(eye);
    glm_translate(view, eye);
    glm_mat4_mul(projection, view, u->view_projection);
    glm_vec3_scale(right, 1 / projection[0][0], u->rays[0]);
    glm_vec3_scale(up, 1 / projection[1][1], u->rays[1]);
    glm_vec3_copy(forward, u->rays[2]);
    u->pixel_angle = 2 / (projection[1][1] * (float)camera->height);
}

static void set_inputs(fwi_gl_pass *pass, const fwi_gl_pass_inputs *inputs)
{
    pass->shadow_maps = inputs->shadow_maps;
    pass->top_down_maps = inputs->top_down_maps;
    pass->reflection = inputs->reflection;
    pass->uniforms.reflection_height = inputs->reflection_height;
    pass->uniforms.shadows = inputs->shadows;
    memcpy(pass->uniforms.reflection_matrix, inputs->reflection_matrix,
           sizeof inputs->reflection_matrix);
}

static fwi_gl_foliage choose_foliage(fwi_gl_uniforms *u, const fw_frame *frame)
{
    const bool has_grass_map =
        u->shadows.has_top_down_map[FWI_GL_GRASS_MAP - FWI_GL_MAX_CASCADES] > 0;
    const bool below_water = frame->sea.underwater || (frame->sea.exists && frame->sea.y > 0);
    fwi_gl_foliage foliage = {.leaf_card_density = 1 / (u->pixel_angle * FULL_FOLIAGE_PIXELS),
                              .grass = has_grass_map && frame->ground_count && !below_water};
    vec4 planes[6];
    glm_frustum_planes(u->view_projection, planes);
    memcpy(foliage.side_planes, planes, sizeof foliage.side_planes);
    return foliage;
}

fw_result fwi_gl_pass_open(fwi_gl_pass *pass, fwi_gl_encoder *encoder, const fwi_gl_pass_desc *desc,
                           fw_error *error)
{
    const fw_frame *frame = desc->frame;
    const fw_gl_draw_desc *draw = desc->draw;
    const fwi_gl_mesh_lookup meshes = fwi_gl_mesh_store_lookup(encoder->meshes);
    const bool reversed = draw->reversed_depth && desc->variant != FWI_GL_CASTER;
    const float map = (float)meshes.atlas->map_size;
    *pass = (fwi_gl_pass){
        .uniforms = {.atmosphere = fwi_gl_atmosphere_of(frame, draw),
                     .lights = fwi_gl_moving_lights_of(draw, frame->camera.position),
                     .map_size = {map / fwi_maxf((float)meshes.atlas->width, 1),
                                  map / fwi_maxf((float)meshes.atlas->height, 1),
                                  0.5f / fwi_maxf(map, 1)},
                     .far_depth = reversed ? 0 : 1,
                     .tick = (float)floor(
                         fmod(fwi_max(frame->seconds, 0) * FW_ANIMATION_RATE, TICK_PERIOD)),
                     .packed_tiles = meshes.packed_tiles,
                     .impostor_radii = meshes.impostor_radii},
        .reversed_depth = reversed,
        .encoder = encoder,
        .variant = desc->variant,
        .quality = frame->quality,
        .grass_map = desc->grass_map,
        .error = error};
    memcpy(pass->uniforms.row_heights, meshes.row_heights, sizeof meshes.row_heights);
    fwi_gl_water_of(frame, draw, pass->uniforms.water);
    set_camera(pass, frame, draw->observer ? draw->observer : &frame->camera);
    const bool pixel_lit = desc->variant == FWI_GL_PIXEL_LIT;
    if (pixel_lit && desc->inputs)
        set_inputs(pass, desc->inputs);

    const fwi_gl_foliage foliage = frame->quality == FW_QUALITY_HIGH && !draw->no_foliage
                                       ? choose_foliage(&pass->uniforms, frame)
                                       : (fwi_gl_foliage){0};
    pass->uniforms.leaf_card_density = foliage.leaf_card_density;
    pass->grass = foliage.grass;

    const fwi_gl_device *device = encoder->device;
    if (desc->variant != FWI_GL_CASTER || desc->grass_map)
        pass->result = fwi_gl_mesh_store_prepare_materials(encoder->meshes, frame,
                                                           &pass->uniforms.materials, error);
    if (foliage.grass && pass->result == FW_OK)
        pass->result = fwi_gl_quads_open(&encoder->grass_quads, device, 0, error);
    if ((pixel_lit && !fwi_gl_encoder_create_noise(encoder)) ||
        !fwi_gl_draw_list_build(&encoder->list, &device->allocator, &meshes, frame, &foliage))
        pass->result = FWI_NO_MEMORY(error, "the frame's draws");
    return pass->result;
}

fwi_gl_pass fwi_gl_bare_pass(fwi_gl_encoder *encoder, fw_error *error)
{
    return (fwi_gl_pass){.uniforms.impostor_radii =
                             fwi_gl_mesh_store_lookup(encoder->meshes).impostor_radii,
                         .encoder = encoder,
                         .variant = FWI_GL_CASTER,
                         .error = error};
}

uint64_t fwi_gl_pass_hash(const fwi_gl_pass *pass, bool with_sway)
{
    return fwi_gl_draw_list_hash(&pass->encoder->list, with_sway);
}

uint64_t fwi_gl_pass_triangles(const fwi_gl_pass *pass)
{
    return pass->encoder->list.triangles;
}

static void bind_to_unit(GLenum unit, GLenum target, GLuint texture)
{
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(target, texture);
}

void fwi_gl_pass_fail(fwi_gl_pass *pass, const char *what)
{
    pass->result = FWI_FAIL(pass->error, FW_ERROR_GL, "OpenGL has no room for %s", what);
}

void fwi_gl_pass_count_draw(const fwi_gl_pass *pass, uint64_t triangles)
{
    pass->encoder->counts.draws++;
    pass->encoder->counts.triangles += triangles;
}

void fwi_gl_pass_set_depth_state(const fwi_gl_pass *pass)
{
    if (pass->encoder->device->clip_control)
        glClipControl(GL_LOWER_LEFT,
                      pass->reversed_depth ? GL_ZERO_TO_ONE : GL_NEGATIVE_ONE_TO_ONE);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(pass->reversed_depth ? GL_GREATER : GL_LESS);
    glDepthMask(GL_TRUE);
    glCullFace(GL_BACK);
    glFrontFace(GL_CCW);
}

void fwi_gl_pass_begin(fwi_gl_pass *pass)
{
    fwi_gl_encoder *encoder = pass->encoder;
    const fwi_gl_draw_list *list = &encoder->list;
    fwi_gl_pass_set_depth_state(pass);
    if (!fwi_gl_draw_stream_upload(&encoder->stream, encoder->device, list->instances,
                                   list->instance_count, list->commands, list->command_count))
        fwi_gl_pass_fail(pass, "the frame's draws");
    encoder->counts.triangles += list->triangles;
    if (pass->variant != FWI_GL_PIXEL_LIT)
        return;
    bind_to_unit(FWI_GL_UNIT_SHADOWS, GL_TEXTURE_2D_ARRAY, pass->shadow_maps);
    bind_to_unit(FWI_GL_UNIT_TOP_DOWN, GL_TEXTURE_2D_ARRAY, pass->top_down_maps);
    bind_to_unit(FWI_GL_UNIT_NOISE, GL_TEXTURE_2D, encoder->noise_texture);
    bind_to_unit(FWI_GL_UNIT_REFLECTION, GL_TEXTURE_2D, pass->reflection);
    glActiveTexture(GL_TEXTURE0);
}

static bool use_program(fwi_gl_pass *pass, fwi_gl_shader shader, const fwi_gl_uniforms *uniforms)
{
    if (pass->result == FW_OK)
        pass->result = fwi_gl_program_use(pass->encoder->programs, shader, pass->variant, uniforms,
                                          pass->error);
    return pass->result == FW_OK;
}

bool fwi_gl_pass_use(fwi_gl_pass *pass, fwi_gl_shader shader)
{
    return use_program(pass, shader, &pass->uniforms);
}

void fwi_gl_pass_compile_caster(fwi_gl_pass *pass, fwi_gl_shader shader)
{
    fwi_gl_programs *programs = pass->encoder->programs;
    if (pass->result == FW_OK &&
        !fwi_gl_program_is_compiled(programs, shader, FWI_GL_CASTER, &pass->uniforms))
        pass->result =
            fwi_gl_program_use(programs, shader, FWI_GL_CASTER, &pass->uniforms, pass->error);
}

static bool is_compiled(const fwi_gl_pass *pass, fwi_gl_shader shader)
{
    return fwi_gl_program_is_compiled(pass->encoder->programs, shader, pass->variant,
                                      &pass->uniforms);
}

/*
 * Drivers finish compiling a program at its first draw, which can take 100 ms. Drawing a triangle
 * off screen gets that done in the first frames, and not when the shader is first needed.
 */
static void warm_up(fwi_gl_pass *pass, fwi_gl_shader shader)
{
    fwi_gl_uniforms off_screen = pass->uniforms;
    glm_mat4_copy((mat4){[3] = {2, 2, 2, 1}}, off_screen.view_projection);
    if (use_program(pass, shader, &off_screen))
        glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void submit(fwi_gl_encoder *encoder, uint32_t first, uint32_t end)
{
    encoder->counts.draws +=
        fwi_gl_draw_stream_submit(&encoder->stream, encoder->device, first, end);
}

/*
 * A software rasteriser transforms vertices on this thread, and its own threads start to fill
 * pixels only at a flush. Blocks have many of both, so they go in batches, to keep all cores busy.
 */
static void submit_in_batches(fwi_gl_pass *pass, uint32_t first, uint32_t end)
{
    const fwi_gl_draw_list *list = &pass->encoder->list;
    const uint64_t batch = 3 * (list->triangles / MAX_BATCHES + MIN_BATCH_TRIANGLES);
    for (uint32_t next = first; first < end; first = next) {
        for (; next < end && pass->unflushed_indices < batch; next++)
            pass->unflushed_indices +=
                (uint64_t)list->commands[next].index_count * list->commands[next].instance_count;
        submit(pass->encoder, first, next);
        if (pass->unflushed_indices >= batch) {
            glFlush();
            pass->unflushed_indices = 0;
        }
    }
}

static void draw_commands(fwi_gl_pass *pass, fwi_gl_shader shader, uint32_t first, uint32_t end)
{
    fwi_gl_encoder *encoder = pass->encoder;
    const bool software = encoder->device->software;
    if (shader == FWI_GL_SHADER_TEXTURED_TREES) {
        for (; first < end; first++) {
            glBindTexture(GL_TEXTURE_2D, encoder->list.textures[first]);
            submit(encoder, first, first + 1);
        }
    } else if (software && fwi_gl_shader_draws_blocks(shader)) {
        submit_in_batches(pass, first, end);
    } else {
        submit(encoder, first, end);
        if (software && shader < FWI_GL_SHADER_MATERIAL_GROUND)
            glFlush();
    }
}

static fwi_gl_mesh_kind mesh_kind_of(fwi_gl_shader shader)
{
    switch (shader) {
    case FWI_GL_SHADER_SOLID:
        return FWI_GL_MESH_SOLID;
    case FWI_GL_SHADER_FADING_TREES:
        return FWI_GL_MESH_FADING_TREE;
    case FWI_GL_SHADER_TEXTURED_TREES:
        return FWI_GL_MESH_TEXTURED_TREE;
    case FWI_GL_SHADER_LEAF_CARDS:
        return FWI_GL_MESH_LEAF_CARDS;
    case FWI_GL_SHADER_INLAND_WATER:
        return FWI_GL_MESH_WATER;
    case FWI_GL_SHADER_MATERIAL_GROUND:
        return FWI_GL_MESH_MATERIAL_GROUND;
    case FWI_GL_SHADER_BILLBOARDS:
        return FWI_GL_MESH_BILLBOARDS;
    default:
        return fwi_gl_shader_draws_blocks(shader) ? FWI_GL_MESH_BLOCKS : FWI_GL_MESH_GROUND;
    }
}

/* Returns false if the shader has no geometry, and so needs no warming up either. */
static bool bind_geometry(const fwi_gl_pass *pass, fwi_gl_shader shader)
{
    fwi_gl_encoder *encoder = pass->encoder;
    if ((shader == FWI_GL_SHADER_GRASS && !pass->grass) ||
        (shader == FWI_GL_SHADER_SUBMERGED_BLOCKS && pass->variant != FWI_GL_VERTEX_LIT) ||
        (fwi_gl_shader_fades_blocks(shader) && pass->variant == FWI_GL_CASTER) ||
        (shader == FWI_GL_SHADER_LEAF_CARDS && !(pass->uniforms.leaf_card_density > 0)))
        return false;
    fwi_gl_vertex_source vertices = {0};
    if (shader == FWI_GL_SHADER_GRASS)
        fwi_gl_quads_bind(&encoder->grass_quads);
    else if (!fwi_gl_mesh_store_bind(encoder->meshes, mesh_kind_of(shader), pass->quality,
                                     &vertices))
        return false;
    fwi_gl_draw_stream_bind(&encoder->stream, vertices);
    return true;
}

/* set_position() in vertex.glsl writes the clip distances, or stands in for what the driver lacks.
 */
void fwi_gl_pass_set_culling(const fwi_gl_pass *pass, bool enabled)
{
    const PFNGLENABLEPROC set = enabled ? glEnable : glDisable;
    set(GL_CULL_FACE);
    const fwi_gl_device *device = pass->encoder->device;
    /* What lies between a shadow map's cube and the sun must still cast. */
    if (device->depth_clamp && pass->variant == FWI_GL_CASTER)
        set(GL_DEPTH_CLAMP);
    if (device->clip_distances && pass->variant != FWI_GL_CASTER)
        set(GL_CLIP_DISTANCE0);
    if (device->clip_distances && pass->variant == FWI_GL_PIXEL_LIT)
        set(GL_CLIP_DISTANCE1);
}

/* Under water the two translucent shaders change places, so that the idle one is warmed up. */
static fwi_gl_shader shader_used_for(const fwi_gl_pass *pass, fwi_gl_shader shader)
{
    if (shader == FWI_GL_SHADER_MATERIAL_GROUND && pass->variant == FWI_GL_CASTER)
        return pass->grass_map ? FWI_GL_SHADER_MATERIAL_GRASS_MAP : FWI_GL_SHADER_GROUND;
    if (pass->grass_map && shader != FWI_GL_SHADER_INLAND_WATER)
        return FWI_GL_SHADER_GRASS_MAP;
    if (pass->variant != FWI_GL_VERTEX_LIT || !(pass->uniforms.atmosphere.underwater > 0))
        return shader;
    return shader == FWI_GL_SHADER_TRANSLUCENT_BLOCKS ? FWI_GL_SHADER_SUBMERGED_BLOCKS
           : shader == FWI_GL_SHADER_SUBMERGED_BLOCKS ? FWI_GL_SHADER_TRANSLUCENT_BLOCKS
                                                      : shader;
}

void fwi_gl_pass_draw_meshes(fwi_gl_pass *pass, fwi_gl_shader first, fwi_gl_shader last)
{
    const uint32_t *ends = pass->encoder->list.ends;
    fwi_gl_pass_set_culling(pass, true);
    for (fwi_gl_shader shader = first; shader <= last; shader++) {
        const fwi_gl_shader used = shader_used_for(pass, shader);
        const uint32_t start = shader ? ends[shader - 1] : 0, end = ends[shader];
        if ((start == end && is_compiled(pass, used)) || !bind_geometry(pass, shader))
            continue;
        if (shader == FWI_GL_SHADER_INLAND_WATER) /* a diver sees it from below */
            glDisable(GL_CULL_FACE);
        if (start == end)
            warm_up(pass, used);
        else if (use_program(pass, used, &pass->uniforms))
            draw_commands(pass, shader, start, end);
    }
    fwi_gl_pass_set_culling(pass, false);
}

void fwi_gl_pass_draw_strip(fwi_gl_pass *pass, fwi_gl_shader shader, GLsizei vertex_count)
{
    fwi_gl_encoder *encoder = pass->encoder;
    glBindVertexArray(encoder->empty_vertex_array);
    if (vertex_count == 0) {
        if (!is_compiled(pass, shader))
            warm_up(pass, shader);
    } else if (use_program(pass, shader, &pass->uniforms)) {
        glDrawArrays(GL_TRIANGLE_STRIP, 0, vertex_count);
        fwi_gl_pass_count_draw(pass, (uint64_t)vertex_count - 2);
    }
}
