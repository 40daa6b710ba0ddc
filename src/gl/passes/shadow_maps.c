/*
 * Each map covers a cube whose centre is snapped to a lattice near the eye. So turning moves no
 * map, and walking seldom does. A map is redrawn only if its centre, the light or its casters have
 * changed.
 */
#include "gl/passes/shadow_maps.h"

#include "base/error.h"
#include "base/maths.h"
#include "gl/device/indexed_state.h"

#include <cglm/cglm.h>

#define SNAP 0.25   /* the lattice's spacing, as a share of a map's radius */
#define USABLE 0.75 /* the share of its radius that a map covers wherever the eye is */
#define MAX_LIGHT_LAG                                                                              \
    0.02 /* radians that a far map's light may lag while it waits for its turn                     \
          */

enum { TOP_DOWN_SIDE = 512 };

typedef struct shadow_map {
    double radius;  /* 0 if this quality has no such map */
    double coarsen; /* as in fw_cull_desc */
    bool drawn;
    fw_camera requested, camera; /* before and after the view resolved it */
    fw_vec3 pivot; /* the origin of the texel grid; a distant one would shimmer as the sun moves */
    uint64_t caster_hash;
    uint64_t caster_revision; /* as in fw_view_casters_changed() */
    uint64_t checked_epoch;   /* the epoch in which `caster_hash` was last computed */
} shadow_map;

/* Everything that depends on the view's quality and distance. Zeroed until it is needed. */
typedef struct map_set {
    fw_quality quality;
    double distance;
    GLuint depths, top_down, framebuffer;
    bool complete[2][2]; /* by whether depth and colour are attached; the driver is asked once */
    uint32_t side, cascade_count;
    shadow_map maps[FWI_GL_MAP_COUNT];
    uint32_t turn;  /* the one far map that this frame may check for changed casters */
    uint64_t epoch; /* grows whenever the casters may have changed */
    fw_vec3 eye;    /* at the last update */
    double seconds; /* at the last update */
    bool valid;     /* the last update succeeded */
    uint64_t bytes;
} map_set;

struct fwi_gl_shadow_maps {
    const fwi_gl_device *device;
    fwi_gl_encoder *encoder;
    const fwi_gl_mesh_store *meshes;
    map_set set;
};

/* The arguments of one update. */
typedef struct update {
    const fwi_gl_device *device;
    map_set *set;
    fwi_gl_encoder *encoder;
    fw_view *view;
    const fw_gl_draw_desc *draw;
    uint32_t drawn_count;
    fw_error *error;
} update;

static void delete_set(map_set *s)
{
    glDeleteTextures(1, &s->depths);
    glDeleteTextures(1, &s->top_down);
    glDeleteFramebuffers(1, &s->framebuffer);
    *s = (map_set){0};
}

fwi_gl_shadow_maps *fwi_gl_shadow_maps_create(const fwi_gl_device *device, fwi_gl_encoder *encoder,
                                              const fwi_gl_mesh_store *meshes)
{
    fwi_gl_shadow_maps *shadows = fwi_alloc(&device->allocator, sizeof *shadows);
    if (shadows)
        *shadows = (fwi_gl_shadow_maps){.device = device, .encoder = encoder, .meshes = meshes};
    return shadows;
}

void fwi_gl_shadow_maps_destroy(fwi_gl_shadow_maps *shadows)
{
    if (!shadows)
        return;
    if (!shadows->device->lost)
        delete_set(&shadows->set);
    fwi_free(shadows->device->allocator, shadows);
}

void fwi_gl_shadow_maps_invalidate(fwi_gl_shadow_maps *shadows, const fw_changes *changes)
{
    if (changes->first)
        delete_set(&shadows->set);
    shadows->set.epoch += changes->added_count || changes->removed_count;
}

static void set_filter(GLint filter)
{
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAG_FILTER, filter);
}

static GLuint create_array_texture(GLint format, GLenum layout, uint32_t side, uint32_t layers)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D_ARRAY, texture);
    set_filter(layout == GL_RGBA_INTEGER ? GL_NEAREST : GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, format, (GLsizei)side, (GLsizei)side, (GLsizei)layers, 0,
                 layout, GL_UNSIGNED_SHORT, NULL);
    return texture;
}

/* Leaves the depth texture bound. */
static void set_depth_comparison(const fwi_gl_device *device, const map_set *s, bool enabled)
{
    glBindTexture(GL_TEXTURE_2D_ARRAY, s->depths);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_COMPARE_MODE,
                    enabled ? GL_COMPARE_REF_TO_TEXTURE : GL_NONE);
    if (device->es) /* which filters depths only while it compares them */
        set_filter(enabled ? GL_LINEAR : GL_NEAREST);
}

static void create_set(const fwi_gl_device *device, map_set *s, const fw_frame *frame)
{
    const bool high = frame->quality == FW_QUALITY_HIGH;
    *s = (map_set){.quality = frame->quality,
                   .distance = frame->distance,
                   .side = fwi_minu(high ? 2048 : 1024, device->max_texture_side)};
    const double first = high ? 24 : 32, span = fwi_max(frame->distance / USABLE / first, 2);
    const double steps = fwi_min(ceil(log(span) / log(high ? 4.5 : 6.1)), FWI_GL_MAX_CASCADES - 1);
    s->cascade_count = 1 + (uint32_t)steps;
    for (uint32_t i = 0; i < s->cascade_count; i++) {
        s->maps[i].radius = first * pow(span, i / steps);
        s->maps[i].coarsen = i ? s->maps[i - 1].radius * USABLE / 2 : 0;
    }
    s->maps[FWI_GL_FAR_OCCLUSION_MAP] =
        (shadow_map){.radius = first * span, .coarsen = first * span / 8};
    s->maps[FWI_GL_NEAR_OCCLUSION_MAP].radius = high && frame->distance > 400 ? 400 : 0;

    /* Integers are the only 16-bit colours that ES 3.0 can draw. top_down.glsl filters them. */
    s->top_down = create_array_texture(device->es ? GL_RGBA16UI : GL_RGBA16,
                                       device->es ? GL_RGBA_INTEGER : GL_RGBA, TOP_DOWN_SIDE,
                                       FWI_GL_TOP_DOWN_MAP_COUNT);

    /* The extra layer is the depth buffer of whichever top-down map is being drawn. */
    s->depths = create_array_texture(GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, s->side,
                                     s->cascade_count + 1);
    set_depth_comparison(device, s, true);
    glGenFramebuffers(1, &s->framebuffer);
    s->bytes = (uint64_t)s->side * s->side * (s->cascade_count + 1) * 2 +
               (uint64_t)TOP_DOWN_SIDE * TOP_DOWN_SIDE * FWI_GL_TOP_DOWN_MAP_COUNT * 8;
}

/*
 * Makes the matrix from a position relative to `eye` into a map's clip space. The map moves only by
 * whole texels, so that the edges of shadows do not crawl.
 */
static void make_matrix(const map_set *s, uint32_t index, fw_vec3 eye, float out[16])
{
    const shadow_map *map = &s->maps[index];
    const uint32_t side = index < FWI_GL_MAX_CASCADES ? s->side : TOP_DOWN_SIDE;
    const fw_camera *c = &map->camera;
    const fw_vec3 axes[3] = {fwi_cross(c->forward, c->up), c->up, c->forward};
    const fw_vec3 away = fwi_along(eye, c->position, -1),
                  moved = fwi_along(c->position, map->pivot, -1);
    memset(out, 0, sizeof(float[16]));
    for (int k = 0; k < 3; k++) {
        const double snap = k < 2 ? fmod(fwi_dot(moved, axes[k]), 2 * map->radius / side) : 0;
        out[k] = (float)(axes[k].x / map->radius);
        out[4 + k] = (float)(axes[k].y / map->radius);
        out[8 + k] = (float)(axes[k].z / map->radius);
        out[12 + k] = (float)((fwi_dot(away, axes[k]) + snap) / map->radius);
    }
    out[15] = 1;
}

/* Returns false if the driver is out of memory. */
static bool bind_target(const update *u, uint32_t index, bool depth, bool color)
{
    map_set *s = u->set;
    const float side = color ? TOP_DOWN_SIDE : (float)s->side;
    glBindFramebuffer(GL_FRAMEBUFFER, s->framebuffer);
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depth ? s->depths : 0, 0,
                              (GLint)fwi_minu(index, s->cascade_count));
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, color ? s->top_down : 0, 0,
                              color ? (GLint)index - FWI_GL_MAX_CASCADES : 0);
    glDrawBuffers(1, &(GLenum){color ? GL_COLOR_ATTACHMENT0 : GL_NONE});
    glReadBuffer(GL_NONE);
    fwi_gl_set_viewport(u->device, (GLfloat[]){0, 0, side, side});
    bool *complete = &s->complete[depth][color];
    *complete = *complete || glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    return *complete;
}

/* Turns the depth that was just drawn from above into an occlusion map. */
static fw_result blur_heights(const update *u, fwi_gl_pass *pass, uint32_t index)
{
    if (!bind_target(u, index, false, true))
        return FWI_FAIL(u->error, FW_ERROR_GL, "OpenGL has no room for the shading of valleys");
    glm_mat3_identity(pass->uniforms.rays);
    pass->uniforms.layer = (float)u->set->cascade_count;
    set_depth_comparison(u->device, u->set, false);
    fwi_gl_pass_draw_strip(pass, FWI_GL_SHADER_HEIGHT_BLUR, 3);
    set_depth_comparison(u->device, u->set, true);
    return pass->result;
}

static fw_result draw_map(update *u, fwi_gl_pass *pass, uint32_t index)
{
    const fw_camera *camera = &u->set->maps[index].camera;
    const bool grass_map = index == FWI_GL_GRASS_MAP;
    if (!bind_target(u, index, true, grass_map))
        return FWI_FAIL(u->error, FW_ERROR_GL, "OpenGL has no room for the shadow maps");
    make_matrix(u->set, index, camera->position, (float *)pass->uniforms.view_projection);
    float *light = pass->uniforms.atmosphere.light;
    light[0] = (float)-camera->forward.x;
    light[1] = (float)-camera->forward.y;
    light[2] = (float)-camera->forward.z;

    fwi_gl_pass_begin(pass);
    glClearBufferfv(GL_DEPTH, 0, &(float){1});
    if (grass_map && u->device->es)
        glClearBufferuiv(GL_COLOR, 0, (GLuint[]){UINT16_MAX, UINT16_MAX, UINT16_MAX, UINT16_MAX});
    else if (grass_map)
        glClearBufferfv(GL_COLOR, 0, (float[]){1, 1, 1, 1});
    if (grass_map)
        fwi_gl_pass_draw_meshes(pass, FWI_GL_SHADER_GROUND, FWI_GL_SHADER_FADING_GROUND);
    else
        fwi_gl_pass_draw_meshes(pass, FWI_GL_SHADER_SOLID, FWI_GL_SHADER_FAR_BLOCKS);
    u->drawn_count++;
    if (index < FWI_GL_MAX_CASCADES || grass_map || pass->result != FW_OK)
        return pass->result;
    return blur_heights(u, pass, index);
}

static double distance_between(fw_vec3 a, fw_vec3 b)
{
    const fw_vec3 between = fwi_along(a, b, -1);
    return sqrt(fwi_dot(between, between));
}

/* Culls a map's casters, and redraws the map unless they and its camera are as they were. */
static fw_result refresh_map(update *u, uint32_t index, const fw_camera *camera)
{
    shadow_map *map = &u->set->maps[index];
    const fw_cull_desc cull = {.parallel = map->radius, .coarsen = map->coarsen, .secondary = true};
    const bool changed = fw_view_casters_changed(u->view, camera, &cull, &map->caster_revision);
    if (!changed && map->drawn && distance_between(map->requested.forward, camera->forward) == 0 &&
        distance_between(map->requested.position, camera->position) == 0 && index > 0) {
        map->checked_epoch = u->set->epoch;
        return FW_OK;
    }
    const bool was_drawn = map->drawn;
    map->drawn = false;
    map->requested = *camera;
    const fw_frame *culled;
    fw_result result = fw_view_cull(u->view, camera, &cull, &culled, u->error);
    if (result != FW_OK)
        return result;
    fw_frame casters = *culled;
    fw_gl_draw_desc draw = *u->draw;
    draw.no_foliage |= index > 1; /* leaf cards cast only in the two nearest cascades */
    const bool grass_map = index == FWI_GL_GRASS_MAP;
    if (grass_map)
        casters.batch_count = casters.instance_count = casters.billboard_count = 0;
    const fwi_gl_pass_desc desc = {
        .frame = &casters, .draw = &draw, .variant = FWI_GL_CASTER, .grass_map = grass_map};
    fwi_gl_pass pass;
    if (fwi_gl_pass_open(&pass, u->encoder, &desc, u->error) != FW_OK)
        return pass.result;

    /* Wind is visible only in the nearest cascade. */
    const uint64_t hash = fwi_gl_pass_hash(&pass, index == 0);
    const bool turned = distance_between(map->camera.forward, casters.camera.forward) > 0;
    const bool unchanged = was_drawn && map->caster_hash == hash && !turned &&
                           distance_between(map->camera.position, casters.camera.position) == 0;
    if (turned && index < FWI_GL_MAX_CASCADES)
        map->pivot = casters.camera.position;
    map->camera = casters.camera;
    map->caster_hash = hash;
    map->checked_epoch = u->set->epoch;
    result = unchanged ? FW_OK : draw_map(u, &pass, index);
    map->drawn = result == FW_OK;
    return result;
}

static fw_camera snapped_camera(double radius, fw_vec3 eye, fw_vec3 light)
{
    const double cell = SNAP * radius, most = FW_MAX_COORDINATE;
    return (fw_camera){.position = {fwi_clamp(round(eye.x / cell) * cell, -most, most),
                                    fwi_clamp(round(eye.y / cell) * cell, -most, most),
                                    fwi_clamp(round(eye.z / cell) * cell, -most, most)},
                       .forward = fwi_along((fw_vec3){0}, light, -1)};
}

static bool is_wanted(const map_set *s, uint32_t index, const fw_gl_draw_desc *draw)
{
    return s->maps[index].radius > 0 &&
           !(index == FWI_GL_GRASS_MAP ? draw->no_foliage : draw->no_shadows);
}

/*
 * Decides whether a map is culled again in this frame. The nearest cascade always is, and so is a
 * map that no longer fits `camera`. The far maps that may merely be stale take turns, unless time
 * stands still, as it does for a still picture.
 */
static bool needs_refresh(const map_set *s, uint32_t index, const fw_camera *camera, bool still)
{
    const shadow_map *map = &s->maps[index];
    const double lag = distance_between(map->camera.forward, camera->forward);
    if (index == 0 || !map->drawn || lag > MAX_LIGHT_LAG ||
        distance_between(map->camera.position, camera->position) > 0)
        return true;
    const bool may_be_stale = map->checked_epoch != s->epoch || lag > 1e-9;
    return may_be_stale && (still || index == s->turn || index == FWI_GL_GRASS_MAP);
}

fw_result fwi_gl_shadow_maps_update(fwi_gl_shadow_maps *shadows, fw_view *view,
                                    const fw_frame *frame, const fw_gl_draw_desc *draw,
                                    uint32_t *drawn_count, fw_error *error)
{
    map_set *s = &shadows->set;
    const fw_vec3 eye = frame->camera.position;
    const fwi_gl_atmosphere atmosphere = fwi_gl_atmosphere_of(frame, draw);
    const float *towards = atmosphere.light;
    const fw_vec3 light = fwi_unit((fw_vec3){towards[0], towards[1], towards[2]});

    const bool still = frame->seconds == s->seconds;
    if (s->quality != frame->quality || s->distance != frame->distance) {
        delete_set(s);
        create_set(shadows->device, s, frame);
    }
    const bool has_ground = !fwi_gl_atlas_is_empty(fwi_gl_mesh_store_lookup(shadows->meshes).atlas);
    s->maps[FWI_GL_GRASS_MAP].radius = s->quality == FW_QUALITY_HIGH && has_ground ? 64 : 0;
    s->epoch += !fw_view_statistics(view).complete || distance_between(eye, s->eye) > 0;
    s->seconds = frame->seconds;
    s->eye = eye;
    do
        s->turn = s->turn % (FWI_GL_GRASS_MAP - 1) + 1;
    while (s->maps[s->turn].radius == 0);

    update u = {.device = shadows->device,
                .set = s,
                .encoder = shadows->encoder,
                .view = view,
                .draw = draw,
                .error = error};
    fw_result result = FW_OK;
    for (uint32_t index = 0; index < FWI_GL_MAP_COUNT && result == FW_OK; index++) {
        if (!is_wanted(s, index, draw))
            continue;
        const fw_camera camera = snapped_camera(
            s->maps[index].radius, eye, index < FWI_GL_MAX_CASCADES ? light : (fw_vec3){0, 1, 0});
        if (needs_refresh(s, index, &camera, still))
            result = refresh_map(&u, index, &camera);
    }
    *drawn_count += u.drawn_count;
    s->valid = result == FW_OK;
    if (result == FW_ERROR_GL)
        delete_set(s); /* so that the next frame asks the driver for the memory again */
    return result;
}

void fwi_gl_shadow_maps_fill_inputs(const fwi_gl_shadow_maps *shadows, fw_vec3 eye,
                                    const fw_gl_draw_desc *draw, fwi_gl_pass_inputs *inputs)
{
    const map_set *s = &shadows->set;
    inputs->shadow_maps = s->depths;
    inputs->top_down_maps = s->top_down;
    if (!s->valid)
        return;

    fwi_gl_shadow_uniforms *out = &inputs->shadows;
    bool usable[FWI_GL_MAP_COUNT];
    for (uint32_t index = 0; index < FWI_GL_MAP_COUNT; index++) {
        const shadow_map *map = &s->maps[index];
        usable[index] = is_wanted(s, index, draw) && map->drawn &&
                        distance_between(eye, map->camera.position) <= (1 - USABLE) * map->radius;
        if (!usable[index])
            continue;
        float *matrix = out->map_matrices[index];
        make_matrix(s, index, eye, matrix);
        for (int k = 0; k < 15; k++) /* from clip space to texture coordinates */
            matrix[k] = 0.5f * matrix[k] + (k >= 12 ? 0.5f : 0);
    }
    out->cascades[0] = usable[0] ? (float)s->cascade_count : 0;
    out->cascades[1] = (float)log2(s->maps[0].radius * USABLE);
    out->cascades[2] = (float)(1 / log2(s->maps[1].radius / s->maps[0].radius));
    out->cascades[3] = 1 / (float)s->side;
    for (int i = 0; i < FWI_GL_TOP_DOWN_MAP_COUNT; i++)
        out->has_top_down_map[i] = usable[FWI_GL_MAX_CASCADES + i];
}

uint64_t fwi_gl_shadow_maps_bytes(const fwi_gl_shadow_maps *shadows)
{
    return shadows->set.bytes;
}
