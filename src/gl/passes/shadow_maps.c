#include "gl/passes/shadow_maps.h"

#include "base/error.h"
#include "base/maths.h"
#include "gl/device/depth_layers.h"
#include "gl/device/indexed_state.h"
#include "gl/passes/shadow_schedule.h"

#include <cglm/cglm.h>

enum { TOP_DOWN_SIDE = 512 };

/* How a map's picture lies in the world. */
typedef struct placement {
    fw_camera camera; /* as the view resolved it */
    fw_vec3 pivot; /* the origin of the texel grid; a distant one would shimmer as the sun moves */
} placement;

typedef struct overlay {
    bool is_in_use;
    bool is_copy;   /* of the map's present picture, outside `dirty` */
    GLint dirty[4]; /* the texels that what moves may have changed */
} overlay;

typedef struct shadow_map {
    fwi_gl_map_state state;
    double coarsen; /* as in fw_cull_desc */
    placement placement;
    uint32_t layer;           /* of a cascade, in the texture of depths */
    uint64_t caster_hash;     /* of a near map */
    uint64_t caster_revision; /* as in fw_view_casters_changed() */
    overlay overlay;
} shadow_map;

/* The far map that is being drawn into the spare layer. */
typedef struct redrawing {
    uint32_t index, next_strip; /* there is none while `next_strip` is 0 */
    fwi_gl_map_wish wish;
    uint64_t caster_revision;
} redrawing;

/* Everything that depends on the view's quality and distance. Zeroed until it is needed. */
typedef struct map_set {
    fw_quality quality;
    double distance;
    GLuint depths, top_down, grass_depths, framebuffer;
    GLuint copy_framebuffer; /* 0 until `depths` has the overlays, which are its last layers */
    bool complete[2][2]; /* by whether depth and colour are attached; the driver is asked once */
    uint32_t side, cascade_count, spare_layer;
    shadow_map maps[FWI_GL_MAP_COUNT];
    redrawing redrawing;
    bool has_near_trees; /* in the nearest cascade, where they sway */
    bool valid;          /* the last update succeeded */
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
    bool has_wind;
    uint32_t drawn_count;
    fw_error *error;
} update;

static void delete_set(map_set *s)
{
    glDeleteTextures(1, &s->depths);
    glDeleteTextures(1, &s->top_down);
    glDeleteTextures(1, &s->grass_depths);
    glDeleteFramebuffers(1, &s->framebuffer);
    glDeleteFramebuffers(1, &s->copy_framebuffer);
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

void fwi_gl_shadow_maps_drop(fwi_gl_shadow_maps *shadows)
{
    delete_set(&shadows->set);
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
    const double first = high ? 24 : 32,
                 span = fwi_max(frame->distance / FWI_GL_USABLE_RADIUS / first, 2);
    const double steps = fwi_min(ceil(log(span) / log(high ? 4.5 : 6.1)), FWI_GL_MAX_CASCADES - 1);
    s->cascade_count = 1 + (uint32_t)steps;
    for (uint32_t i = 0; i < s->cascade_count; i++) {
        s->maps[i].state.radius = first * pow(span, i / steps);
        s->maps[i].coarsen = i ? s->maps[i - 1].state.radius * FWI_GL_USABLE_RADIUS / 2 : 0;
        s->maps[i].layer = i;
    }
    s->spare_layer = s->cascade_count;
    s->maps[FWI_GL_FAR_OCCLUSION_MAP] =
        (shadow_map){.state.radius = first * span, .coarsen = first * span / 8};
    s->maps[FWI_GL_NEAR_OCCLUSION_MAP].state.radius = high && frame->distance > 400 ? 400 : 0;

    /* Integers are the only 16-bit colours that ES 3.0 can draw. top_down.glsl filters them. */
    s->top_down = create_array_texture(device->es ? GL_RGBA16UI : GL_RGBA16,
                                       device->es ? GL_RGBA_INTEGER : GL_RGBA, TOP_DOWN_SIDE,
                                       FWI_GL_TOP_DOWN_MAP_COUNT);

    s->grass_depths =
        create_array_texture(GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, TOP_DOWN_SIDE, 1);
    s->depths = create_array_texture(GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, s->side,
                                     s->cascade_count + 1);
    set_depth_comparison(device, s, true);
    glGenFramebuffers(1, &s->framebuffer);
    s->bytes = (uint64_t)s->side * s->side * (s->cascade_count + 1) * 2 +
               (uint64_t)TOP_DOWN_SIDE * TOP_DOWN_SIDE * (FWI_GL_TOP_DOWN_MAP_COUNT * 8 + 2);
}

static double texel_of(const map_set *s, uint32_t index)
{
    return 2 * s->maps[index].state.radius /
           (index < FWI_GL_MAX_CASCADES ? s->side : TOP_DOWN_SIDE);
}

/*
 * Makes the matrix from a position relative to `eye` into a map's clip space. The map moves only by
 * whole texels, so that the edges of shadows do not crawl.
 */
static void make_matrix(const map_set *s, uint32_t index, const placement *place, fw_vec3 eye,
                        float out[16])
{
    const double radius = s->maps[index].state.radius;
    const fw_camera *c = &place->camera;
    const fw_vec3 axes[3] = {fwi_cross(c->forward, c->up), c->up, c->forward};
    const fw_vec3 away = fwi_along(eye, c->position, -1),
                  moved = fwi_along(c->position, place->pivot, -1);
    memset(out, 0, sizeof(float[16]));
    for (int k = 0; k < 3; k++) {
        const double snap = k < 2 ? fmod(fwi_dot(moved, axes[k]), texel_of(s, index)) : 0;
        out[k] = (float)(axes[k].x / radius);
        out[4 + k] = (float)(axes[k].y / radius);
        out[8 + k] = (float)(axes[k].z / radius);
        out[12 + k] = (float)((fwi_dot(away, axes[k]) + snap) / radius);
    }
    out[15] = 1;
}

/* Returns false if the driver is out of memory. */
static bool bind_target(const update *u, uint32_t index, bool depth, bool color)
{
    map_set *s = u->set;
    const float side = color ? TOP_DOWN_SIDE : (float)s->side;
    glBindFramebuffer(GL_FRAMEBUFFER, s->framebuffer);
    const uint32_t layer = fwi_gl_map_is_near(index) ? s->maps[index].layer : s->spare_layer;
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT,
                              !depth  ? 0
                              : color ? s->grass_depths
                                      : s->depths,
                              0, (GLint)layer);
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
    pass->uniforms.layer = (float)u->set->spare_layer;
    set_depth_comparison(u->device, u->set, false);
    fwi_gl_pass_draw_strip(pass, FWI_GL_SHADER_HEIGHT_BLUR, 3);
    set_depth_comparison(u->device, u->set, true);
    return pass->result;
}

static void clear_target(const update *u, bool grass_map)
{
    glClearBufferfv(GL_DEPTH, 0, &(float){1});
    if (grass_map && u->device->es)
        glClearBufferuiv(GL_COLOR, 0, (GLuint[]){UINT16_MAX, UINT16_MAX, UINT16_MAX, UINT16_MAX});
    else if (grass_map)
        glClearBufferfv(GL_COLOR, 0, (float[]){1, 1, 1, 1});
}

static fw_cull_desc cull_desc_of(const map_set *s, uint32_t index)
{
    return (fw_cull_desc){.parallel = s->maps[index].state.radius,
                          .coarsen = s->maps[index].coarsen,
                          .texel = index == FWI_GL_GRASS_MAP ? 0 : texel_of(s, index),
                          .secondary = true};
}

/* Some strips of one map, on their way from the view to the driver. */
typedef struct strips {
    uint32_t index, first, end;
    const fwi_gl_map_wish *wish;
    placement placement;
    fwi_gl_pass pass;
} strips;

static fw_result open_strips(const update *u, strips *part)
{
    const uint32_t index = part->index;
    const shadow_map *map = &u->set->maps[index];
    const fw_camera camera = {.position = part->wish->centre, .forward = part->wish->rays};
    fw_cull_desc cull = cull_desc_of(u->set, index);
    cull.strip[0] = 2.0 * part->first / FWI_GL_STRIPS - 1;
    cull.strip[1] = 2.0 * part->end / FWI_GL_STRIPS - 1;
    const fw_frame *culled;
    const fw_result result = fw_view_cull(u->view, &camera, &cull, &culled, u->error);
    if (result != FW_OK)
        return result;
    const bool turned = !fwi_is_zero(fwi_along(map->state.rays, part->wish->rays, -1));
    part->placement =
        (placement){culled->camera, turned && index < FWI_GL_MAX_CASCADES ? culled->camera.position
                                                                          : map->placement.pivot};
    if (index == 0)
        u->set->has_near_trees = culled->instance_count > 0;
    fw_frame casters = *culled;
    fw_gl_draw_desc draw = *u->draw;
    draw.no_foliage |= index > 1; /* leaf cards cast only in the two nearest cascades */
    const bool grass_map = index == FWI_GL_GRASS_MAP;
    if (grass_map)
        casters.batch_count = casters.instance_count = casters.billboard_count = 0;
    else
        casters.water_count = 0;
    const fwi_gl_pass_desc desc = {
        .frame = &casters, .draw = &draw, .variant = FWI_GL_CASTER, .grass_map = grass_map};
    return fwi_gl_pass_open(&part->pass, u->encoder, &desc, u->error);
}

/* A caster that reaches beyond the strips is drawn whole, which does no harm. */
static fw_result draw_strips(const update *u, strips *part)
{
    fwi_gl_pass *pass = &part->pass;
    const fw_camera *camera = &part->placement.camera;
    const bool grass_map = part->index == FWI_GL_GRASS_MAP;
    if (!bind_target(u, part->index, true, grass_map))
        return FWI_FAIL(u->error, FW_ERROR_GL, "OpenGL has no room for the shadow maps");
    make_matrix(u->set, part->index, &part->placement, camera->position,
                (float *)pass->uniforms.view_projection);
    float *light = pass->uniforms.atmosphere.light;
    light[0] = (float)-camera->forward.x;
    light[1] = (float)-camera->forward.y;
    light[2] = (float)-camera->forward.z;

    fwi_gl_pass_begin(pass);
    if (part->first == 0)
        clear_target(u, grass_map);
    if (grass_map) {
        fwi_gl_pass_draw_meshes(pass, FWI_GL_SHADER_MATERIAL_GROUND, FWI_GL_SHADER_FADING_GROUND);
        fwi_gl_pass_draw_meshes(pass, FWI_GL_SHADER_INLAND_WATER, FWI_GL_SHADER_INLAND_WATER);
    } else {
        fwi_gl_pass_draw_meshes(pass, FWI_GL_SHADER_SOLID, FWI_GL_SHADER_FAR_BLOCKS);
    }
    fwi_gl_map_note_triangles(&u->set->maps[part->index].state, part->first, part->end,
                              fwi_gl_pass_triangles(pass));
    return pass->result;
}

/* Puts a map whose last strip is drawn into use. */
static fw_result finish_map(update *u, strips *part)
{
    map_set *s = u->set;
    shadow_map *map = &s->maps[part->index];
    map->placement = part->placement;
    map->state.centre = part->wish->centre;
    map->state.rays = part->wish->rays;
    map->state.is_drawn = true;
    map->overlay.is_copy = false;
    map->state.age = map->state.waited = 0;
    u->drawn_count++;
    if (fwi_gl_map_is_near(part->index))
        return FW_OK;
    if (part->index >= FWI_GL_MAX_CASCADES)
        return blur_heights(u, &part->pass, part->index);
    const uint32_t old_layer = map->layer;
    map->layer = s->spare_layer;
    s->spare_layer = old_layer;
    return FW_OK;
}

/* Asks the view whether the casters have changed since `*revision`, and brings that up to date. */
static bool casters_changed(const update *u, uint32_t index, fw_vec3 centre, fw_vec3 rays,
                            uint64_t *revision)
{
    const fw_cull_desc cull = cull_desc_of(u->set, index);
    return fw_view_casters_changed(u->view, &(fw_camera){.position = centre, .forward = rays},
                                   &cull, revision);
}

/* Culls a near map's casters, and draws it unless they and its place are as they were. */
static fw_result refresh_near_map(update *u, uint32_t index, const fwi_gl_map_wish *wish)
{
    shadow_map *map = &u->set->maps[index];
    strips whole = {index, 0, FWI_GL_STRIPS, .wish = wish};
    fw_result result = open_strips(u, &whole);
    if (result != FW_OK)
        return result;

    /* Wind is visible only in the nearest cascade. */
    const uint64_t hash = fwi_gl_pass_hash(&whole.pass, index == 0);
    const bool is_same = map->state.is_drawn && map->caster_hash == hash &&
                         fwi_is_zero(fwi_along(map->state.rays, wish->rays, -1)) &&
                         fwi_is_zero(fwi_along(map->state.centre, wish->centre, -1));
    map->caster_hash = hash;
    map->state.is_stale = false;
    map->state.age = 0;
    if (is_same)
        return FW_OK;
    map->state.is_drawn = false;
    result = draw_strips(u, &whole);
    return result == FW_OK ? finish_map(u, &whole) : result;
}

/* Gives up the far map that is being drawn, if there is one. */
static void begin_far_map(const update *u, uint32_t index, const fwi_gl_map_wish *wish)
{
    u->set->redrawing = (redrawing){index, 0, *wish, u->set->maps[index].caster_revision};
}

static fw_result continue_far_map(update *u, uint32_t end)
{
    redrawing *r = &u->set->redrawing;
    strips part = {r->index, r->next_strip, end, .wish = &r->wish};
    r->next_strip = 0;
    fw_result result = open_strips(u, &part);
    if (result == FW_OK)
        result = draw_strips(u, &part);
    if (result != FW_OK || end < FWI_GL_STRIPS) {
        r->next_strip = result == FW_OK ? end : 0;
        return result;
    }
    shadow_map *map = &u->set->maps[r->index];
    map->caster_revision = r->caster_revision; /* so that changes since the first strip count */
    map->state.is_stale = false;
    return finish_map(u, &part);
}

static bool is_wanted(const map_set *s, uint32_t index, const fw_gl_draw_desc *draw)
{
    return s->maps[index].state.radius > 0 &&
           !(index == FWI_GL_GRASS_MAP ? draw->no_foliage : draw->no_shadows);
}

/* Draws the maps that cannot wait, and then some strips of the far map whose turn it is. */
static fw_result refresh_maps(update *u, fw_vec3 eye, fw_vec3 sun_rays, bool still)
{
    map_set *s = u->set;
    fwi_gl_map_wish next = {FWI_GL_MAP_KEEP, .urgency = -1};
    uint32_t next_index = 0;
    if (still)
        s->redrawing.next_strip = 0; /* it was begun for an earlier eye and sun */
    fw_result result = FW_OK;
    for (uint32_t index = 0; index < FWI_GL_MAP_COUNT && result == FW_OK; index++) {
        if (!is_wanted(s, index, u->draw))
            continue;
        fwi_gl_map_state *state = &s->maps[index].state;
        state->age += state->age < UINT32_MAX;
        state->is_stale |=
            casters_changed(u, index, state->centre, state->rays, &s->maps[index].caster_revision);
        state->is_stale |= index == 0 && u->has_wind && s->has_near_trees;
        const fw_vec3 rays = index < FWI_GL_MAX_CASCADES ? sun_rays : (fw_vec3){0, -1, 0};
        const fwi_gl_map_wish wish = fwi_gl_map_wish_of(state, index, eye, rays, still);
        state->waited += wish.need == FWI_GL_MAP_LATER;
        if (wish.need == FWI_GL_MAP_NOW && fwi_gl_map_is_near(index)) {
            result = refresh_near_map(u, index, &wish);
        } else if (wish.need == FWI_GL_MAP_NOW) {
            begin_far_map(u, index, &wish);
            result = continue_far_map(u, FWI_GL_STRIPS);
        } else if (wish.need == FWI_GL_MAP_LATER && wish.urgency > next.urgency) {
            next = wish;
            next_index = index;
        }
    }
    const redrawing *r = &s->redrawing;
    if (result != FW_OK || (r->next_strip == 0 && next.need == FWI_GL_MAP_KEEP))
        return result;
    if (r->next_strip == 0)
        begin_far_map(u, next_index, &next);
    return continue_far_map(
        u, fwi_gl_map_strips_end(&s->maps[r->index].state, r->next_strip, next.urgency));
}

fw_result fwi_gl_shadow_maps_update(fwi_gl_shadow_maps *shadows, fw_view *view,
                                    const fw_frame *frame, const fw_gl_draw_desc *draw, bool still,
                                    uint32_t *drawn_count, fw_error *error)
{
    map_set *s = &shadows->set;
    const fwi_gl_atmosphere atmosphere = fwi_gl_atmosphere_of(frame, draw);
    const float *towards = atmosphere.light;
    const fw_vec3 rays = fwi_unit((fw_vec3){-towards[0], -towards[1], -towards[2]});

    if (s->quality != frame->quality || s->distance != frame->distance) {
        delete_set(s);
        create_set(shadows->device, s, frame);
    }
    for (uint32_t index = 0; index < FWI_GL_OVERLAYS; index++)
        s->maps[index].overlay.is_in_use = false;
    const bool has_ground = !fwi_gl_atlas_is_empty(fwi_gl_mesh_store_lookup(shadows->meshes).atlas);
    s->maps[FWI_GL_GRASS_MAP].state.radius = s->quality == FW_QUALITY_HIGH && has_ground ? 64 : 0;

    update u = {.device = shadows->device,
                .set = s,
                .encoder = shadows->encoder,
                .view = view,
                .draw = draw,
                .has_wind = !still && !frame->no_wind,
                .error = error};
    const fw_result result = refresh_maps(&u, frame->camera.position, rays, still);
    *drawn_count += u.drawn_count;
    s->valid = result == FW_OK;
    if (result == FW_ERROR_GL)
        delete_set(s); /* so that the next frame asks the driver for the memory again */
    return result;
}

static bool is_usable(const map_set *s, uint32_t index, fw_vec3 eye, const fw_gl_draw_desc *draw)
{
    return s->valid && is_wanted(s, index, draw) && fwi_gl_map_serves(&s->maps[index].state, eye);
}

fwi_gl_cascade fwi_gl_shadow_maps_cascade(const fwi_gl_shadow_maps *shadows, uint32_t index,
                                          fw_vec3 eye, const fw_gl_draw_desc *draw)
{
    const map_set *s = &shadows->set;
    if (!is_usable(s, index, eye, draw))
        return (fwi_gl_cascade){0};
    fwi_gl_cascade cascade = {.radius = (float)s->maps[index].state.radius,
                              .texel = (float)texel_of(s, index)};
    make_matrix(s, index, &s->maps[index].placement, eye, cascade.matrix);
    return cascade;
}

static uint32_t overlay_layer(const map_set *s, uint32_t index)
{
    return s->cascade_count + 1 + index;
}

/* Moves the cascades into a texture with more layers. A host with no figures never pays for it. */
static bool add_overlays(const fwi_gl_device *device, map_set *s)
{
    const uint32_t count = fwi_minu(FWI_GL_OVERLAYS, s->cascade_count);
    const GLuint larger = create_array_texture(GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, s->side,
                                               overlay_layer(s, count));
    fwi_gl_depth_layer_bind((fwi_gl_depth_layer){s->framebuffer, larger, 0});
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        glDeleteTextures(1, &larger);
        return false;
    }
    glGenFramebuffers(1, &s->copy_framebuffer);
    for (uint32_t layer = 0; layer < overlay_layer(s, 0); layer++)
        fwi_gl_depth_layer_copy((fwi_gl_depth_layer){s->copy_framebuffer, s->depths, layer},
                                (fwi_gl_depth_layer){s->framebuffer, larger, layer},
                                (GLint[]){0, 0, (GLint)s->side, (GLint)s->side});
    glDeleteTextures(1, &s->depths);
    s->depths = larger;
    set_depth_comparison(device, s, true);
    s->bytes += (uint64_t)s->side * s->side * count * 2;
    return true;
}

bool fwi_gl_shadow_maps_bind_overlay(fwi_gl_shadow_maps *shadows, uint32_t index,
                                     const float covered[4])
{
    map_set *s = &shadows->set;
    if (!s->copy_framebuffer && !add_overlays(shadows->device, s))
        return false;
    overlay *o = &s->maps[index].overlay;
    const GLint whole[4] = {0, 0, (GLint)s->side, (GLint)s->side};
    fwi_gl_depth_layer_copy(
        (fwi_gl_depth_layer){s->copy_framebuffer, s->depths, s->maps[index].layer},
        (fwi_gl_depth_layer){s->framebuffer, s->depths, overlay_layer(s, index)},
        o->is_copy ? o->dirty : whole);
    fwi_gl_set_viewport(shadows->device, (GLfloat[]){0, 0, (float)s->side, (float)s->side});
    o->is_in_use = o->is_copy = true;
    for (int k = 0; k < 4; k++)
        o->dirty[k] =
            (GLint)fwi_clamp((covered[k] + 1.0) * s->side / 2 + (k < 2 ? -1 : 2), 0, s->side);
    return true;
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
        usable[index] = is_usable(s, index, eye, draw);
        if (!usable[index])
            continue;
        float *matrix = out->map_matrices[index];
        make_matrix(s, index, &map->placement, eye, matrix);
        for (int k = 0; k < 15; k++) /* from clip space to texture coordinates */
            matrix[k] = 0.5f * matrix[k] + (k >= 12 ? 0.5f : 0);
        matrix[15] = (float)(map->overlay.is_in_use ? overlay_layer(s, index) : map->layer);
    }
    const double first = s->maps[0].state.radius;
    out->cascades[0] = usable[0] ? (float)s->cascade_count : 0;
    out->cascades[1] = (float)log2(first * FWI_GL_USABLE_RADIUS);
    out->cascades[2] = (float)(1 / log2(s->maps[1].state.radius / first));
    out->cascades[3] = 1 / (float)s->side;
    for (int i = 0; i < FWI_GL_TOP_DOWN_MAP_COUNT; i++)
        out->has_top_down_map[i] = usable[FWI_GL_MAX_CASCADES + i];
}

uint64_t fwi_gl_shadow_maps_bytes(const fwi_gl_shadow_maps *shadows)
{
    return shadows->set.bytes;
}
