/*
 * Each map is a cube around a point of a lattice near the eye, so turning changes none, and walking
 * seldom does. A map is drawn again only if that point, the light or its list of casters changed.
 */
#include "gl/passes.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/maths.h"

#define LATTICE 0.25 /* of a map's radius */
#define USABLE 0.75  /* of that, wherever the eye is in its cell */
#define NEAR_RELIEF 400.0
#define STALE_LIGHT 0.02 /* radians that a far map's light may lag while it waits its turn */

enum { RELIEF_SIDE = 512 };

static void make_array(GLuint *texture, GLint format, GLenum layout, uint32_t side, uint32_t layers)
{
    glGenTextures(1, texture);
    glBindTexture(GL_TEXTURE_2D_ARRAY, *texture);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, format, (GLsizei)side, (GLsizei)side, (GLsizei)layers, 0,
                 layout, GL_UNSIGNED_SHORT, NULL);
}

static void compare_depths(const fwi_gl_shadows *s, bool compare)
{
    glBindTexture(GL_TEXTURE_2D_ARRAY, s->depths);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_COMPARE_MODE,
                    compare ? GL_COMPARE_REF_TO_TEXTURE : GL_NONE);
}

static void lay_out(fwi_gl_shadows *s, const fw_frame *frame)
{
    const bool high = frame->quality == FW_QUALITY_HIGH;
    fwi_gl_shadows_destroy(s);
    *s = (fwi_gl_shadows){.quality = frame->quality,
                          .distance = frame->distance,
                          .side = high ? 2048 : 1024,
                          .relief_count = high && frame->distance > NEAR_RELIEF ? 2 : 1,
                          .first_radius = high ? 24 : 32};
    const double span = fwi_max(frame->distance / USABLE / s->first_radius, 2);
    s->cascade_count =
        1 + (uint32_t)fwi_min(ceil(log(span) / log(high ? 4.5 : 6.1)), FWI_CASCADES - 1);
    s->ratio = pow(span, 1.0 / (s->cascade_count - 1));

    /* One more layer, in which each relief is drawn before it is blurred. */
    make_array(&s->reliefs, GL_R16, GL_RED, RELIEF_SIDE, FWI_RELIEFS);
    make_array(&s->depths, GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, s->side, s->cascade_count + 1);
    compare_depths(s, true);
    glGenFramebuffers(1, &s->framebuffer);
    s->bytes = 2 * ((uint64_t)s->side * s->side * (s->cascade_count + 1) +
                    (uint64_t)RELIEF_SIDE * RELIEF_SIDE * FWI_RELIEFS);
}

/* From a position relative to `eye` to -1..1. Texels keep their places as the map moves. */
static void project(const fwi_depth_map *map, uint32_t side, fw_vec3 eye, float out[16])
{
    const fw_camera *c = &map->camera;
    const fw_vec3 axes[3] = {fwi_cross(c->forward, c->up), c->up, c->forward};
    const fw_vec3 away = fwi_along(eye, c->position, -1);
    memset(out, 0, sizeof(float[16]));
    for (int k = 0; k < 3; k++) {
        const double slip = k < 2 ? fmod(fwi_dot(c->position, axes[k]), 2 * map->radius / side) : 0;
        out[k] = (float)(axes[k].x / map->radius);
        out[4 + k] = (float)(axes[k].y / map->radius);
        out[8 + k] = (float)(axes[k].z / map->radius);
        out[12 + k] = (float)((fwi_dot(away, axes[k]) + slip) / map->radius);
    }
    out[15] = 1;
}

static uint64_t hash_words(uint64_t hash, const void *items, size_t size)
{
    for (size_t i = 0; i < size; i += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const char *)items + i, sizeof word);
        hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
        hash ^= hash >> 29;
    }
    return hash;
}

/* Wind counts only where it shows. */
static uint64_t hash_casters(const fwi_gl_lists *l, bool swaying)
{
    uint64_t hash = hash_words(l->newest, l->commands, l->command_count * sizeof *l->commands);
    for (uint32_t i = 0; i < l->instance_count; i++)
        hash = hash_words(hash, &l->instances[i],
                          swaying ? sizeof *l->instances : offsetof(fwi_gl_instance, more));
    return hash;
}

static bool attach(const fwi_gl_shadows *s, bool depth, uint32_t layer)
{
    const GLsizei side = depth ? (GLsizei)s->side : RELIEF_SIDE;
    glBindFramebuffer(GL_FRAMEBUFFER, s->framebuffer);
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depth ? s->depths : 0, 0,
                              (GLint)layer);
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, depth ? 0 : s->reliefs, 0,
                              (GLint)layer);
    glDrawBuffer(depth ? GL_NONE : GL_COLOR_ATTACHMENT0);
    glReadBuffer(GL_NONE);
    glViewport(0, 0, side, side);
    return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

static fw_result draw_map(fwi_painter *p, uint32_t index)
{
    fwi_gl_shadows *s = &p->gl->shadows;
    const fwi_depth_map *map = &s->maps[index];
    const bool relief = index >= FWI_CASCADES;
    if (!attach(s, true, relief ? s->cascade_count : index))
        return FWI_FAIL(p->error, FW_ERROR_GL, "OpenGL has no room for the shadow maps");
    project(map, s->side, map->camera.position, (float *)p->view_projection);
    const fw_vec3 rays = map->camera.forward;
    memcpy(p->air.light, (float[]){(float)-rays.x, (float)-rays.y, (float)-rays.z},
           sizeof(float[3]));

    fwi_painter_begin(p);
    glClearBufferfv(GL_DEPTH, 0, &(float){1});
    glEnable(GL_DEPTH_CLAMP); /* what lies nearer the sun than the cube still casts */
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(relief ? 0 : 1.5f, relief ? 0 : 2);
    fwi_paint_meshes(p, FWI_PASS_SOLID, FWI_PASS_FAR_BLOCKS);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glDisable(GL_DEPTH_CLAMP);
    p->gl->stats.shadow_maps++;
    if (!relief || p->result)
        return p->result;

    if (!attach(s, false, index - FWI_CASCADES))
        return FWI_FAIL(p->error, FW_ERROR_GL, "OpenGL has no room for the shading of valleys");
    glm_mat3_identity(p->rays);
    p->layer = (float)s->cascade_count;
    compare_depths(s, false);
    fwi_paint_corners(p, FWI_PASS_RELIEF, 3);
    compare_depths(s, true);
    return p->result;
}

static fwi_depth_map place_map(const fwi_gl_shadows *s, uint32_t index, fw_vec3 eye, fw_vec3 light)
{
    fwi_depth_map map = {.radius = index < FWI_CASCADES    ? s->first_radius * pow(s->ratio, index)
                                   : index == FWI_CASCADES ? s->distance / USABLE
                                                           : NEAR_RELIEF};
    const double cell = LATTICE * map.radius, most = FW_MAX_COORDINATE;
    map.camera.position = (fw_vec3){fwi_clamp(round(eye.x / cell) * cell, -most, most),
                                    fwi_clamp(round(eye.y / cell) * cell, -most, most),
                                    fwi_clamp(round(eye.z / cell) * cell, -most, most)};
    map.camera.forward =
        index < FWI_CASCADES ? fwi_along((fw_vec3){0}, light, -1) : (fw_vec3){0, -1, 0};
    return map;
}

static double gap(fw_vec3 a, fw_vec3 b)
{
    const fw_vec3 between = fwi_along(a, b, -1);
    return sqrt(fwi_dot(between, between));
}

static fw_result refresh(fw_gl *gl, fw_view *view, uint32_t index, fwi_depth_map wanted,
                         const fw_gl_draw_desc *desc, fw_error *error)
{
    fwi_gl_shadows *s = &gl->shadows;
    fwi_depth_map *map = &s->maps[index];
    const double inner = index == FWI_CASCADES ? wanted.radius / 8
                         : index % FWI_CASCADES == 0 || index > FWI_CASCADES
                             ? 0
                             : wanted.radius / s->ratio * USABLE / 2;
    const fw_frame *casters;
    fw_result result =
        fw_view_cull(view, &wanted.camera,
                     &(fw_cull_desc){.parallel = wanted.radius, .coarsen = inner}, &casters, error);
    fwi_painter painter;
    if (result == FW_OK)
        result = fwi_painter_open(&painter, gl, casters, FWI_CASTER, desc, error);
    if (result != FW_OK)
        return result;

    wanted.camera = casters->camera;
    wanted.casters = hash_casters(&painter.lists, index == 0);
    wanted.checked = s->epoch;
    const bool same = map->radius > 0 && map->casters == wanted.casters &&
                      gap(map->camera.position, wanted.camera.position) == 0 &&
                      gap(map->camera.forward, wanted.camera.forward) == 0;
    *map = wanted;
    result = same ? FW_OK : draw_map(&painter, index);
    map->radius = result == FW_OK ? map->radius : 0;
    return result;
}

fw_result fwi_gl_shadows_update(fw_gl *gl, fw_view *view, const fw_frame *frame,
                                const fw_gl_draw_desc *desc, fw_error *error)
{
    fwi_gl_shadows *s = &gl->shadows;
    const fw_vec3 eye = frame->camera.position;
    const fw_gl_light lighting = fw_gl_lighting(frame, desc);
    const fw_vec3 light =
        fwi_unit((fw_vec3){lighting.towards[0], lighting.towards[1], lighting.towards[2]});
    if (s->quality != frame->quality || s->distance != frame->distance)
        lay_out(s, frame);

    /* With time at a stand, as for a still picture, no map waits for its turn. */
    const bool still = frame->seconds == s->seconds;
    s->epoch += !fw_view_statistics(view)->complete || gap(eye, s->eye) > 0;
    s->seconds = frame->seconds;
    s->eye = eye;
    s->ready = false;
    const uint32_t count = s->cascade_count + s->relief_count;
    s->turn = s->turn % (count - 1) + 1;

    fw_result result = FW_OK;
    for (uint32_t n = 0; n < count && result == FW_OK; n++) {
        const uint32_t index = n < s->cascade_count ? n : FWI_CASCADES + n - s->cascade_count;
        const fwi_depth_map *map = &s->maps[index], wanted = place_map(s, index, eye, light);
        const double lag = gap(map->camera.forward, wanted.camera.forward);
        const bool useless = map->radius == 0 || lag > STALE_LIGHT ||
                             gap(map->camera.position, wanted.camera.position) > 0;
        const bool doubtful = map->checked != s->epoch || lag > 1e-9;
        if (useless || n == 0 || (doubtful && (still || n == s->turn)))
            result = refresh(gl, view, index, wanted, desc, error);
    }
    s->ready = result == FW_OK;
    return result;
}

void fwi_gl_shadows_uniforms(const fwi_gl_shadows *s, fw_vec3 eye, fwi_shadow_uniforms *out)
{
    *out = (fwi_shadow_uniforms){.cascades = {(float)s->cascade_count,
                                              (float)log2(s->first_radius * USABLE),
                                              (float)(1 / log2(s->ratio)), 1 / (float)s->side},
                                 .has_reliefs = {1, s->relief_count > 1}};
    for (uint32_t index = 0; index < FWI_MAPS; index++) {
        float *matrix = out->maps[index];
        if (s->maps[index].radius == 0)
            continue;
        project(&s->maps[index], s->side, eye, matrix);
        for (int k = 0; k < 15; k++)
            matrix[k] = 0.5f * matrix[k] + (k >= 12 ? 0.5f : 0);
    }
}

void fwi_gl_shadows_destroy(fwi_gl_shadows *s)
{
    glDeleteTextures(1, &s->depths);
    glDeleteTextures(1, &s->reliefs);
    glDeleteFramebuffers(1, &s->framebuffer);
    *s = (fwi_gl_shadows){0};
}
