/*
 * Each map is a cube around a point of a lattice near the eye, so turning changes none, and walking
 * seldom does. A map is drawn again only if that point, the light or its list of casters changed.
 */
#include "gl/passes.h"

#include "base/error.h"
#include "base/maths.h"

#define LATTICE 0.25     /* of a map's radius */
#define USABLE 0.75      /* of that, wherever the eye is in its cell */
#define STALE_LIGHT 0.02 /* radians that a far map's light may lag while it waits its turn */

enum { RELIEF_SIDE = 512, RELIEFS = FWI_MAPS - FWI_CASCADES };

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
    *s = (fwi_gl_shadows){
        .quality = frame->quality, .distance = frame->distance, .side = high ? 2048 : 1024};
    const double first = high ? 24 : 32, span = fwi_max(frame->distance / USABLE / first, 2);
    const double steps = fwi_min(ceil(log(span) / log(high ? 4.5 : 6.1)), FWI_CASCADES - 1);
    s->cascade_count = 1 + (uint32_t)steps;
    for (uint32_t i = 0; i < s->cascade_count; i++) {
        s->maps[i].radius = first * pow(span, i / steps);
        s->maps[i].coarsen = i ? s->maps[i - 1].radius * USABLE / 2 : 0;
    }
    s->maps[FWI_VALLEYS] = (fwi_depth_map){.radius = first * span, .coarsen = first * span / 8};
    s->maps[FWI_COVER].radius = high && frame->distance > 400 ? 400 : 0;

    /* One more layer, for the depth of whichever relief is being drawn. */
    make_array(&s->reliefs, GL_RGBA16, GL_RGBA, RELIEF_SIDE, RELIEFS);
    make_array(&s->depths, GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, s->side, s->cascade_count + 1);
    compare_depths(s, true);
    glGenFramebuffers(1, &s->framebuffer);
    s->bytes = (uint64_t)s->side * s->side * (s->cascade_count + 1) * 2 +
               (uint64_t)RELIEF_SIDE * RELIEF_SIDE * RELIEFS * 8;
}

/* From a position relative to `eye` to -1..1. Texels keep their places as the map moves. */
static void project(const fwi_gl_shadows *s, uint32_t index, fw_vec3 eye, float out[16])
{
    const fwi_depth_map *map = &s->maps[index];
    const uint32_t side = index < FWI_CASCADES ? s->side : RELIEF_SIDE;
    const fw_camera *c = &map->camera;
    const fw_vec3 axes[3] = {fwi_cross(c->forward, c->up), c->up, c->forward};
    const fw_vec3 away = fwi_along(eye, c->position, -1),
                  moved = fwi_along(c->position, map->pivot, -1);
    memset(out, 0, sizeof(float[16]));
    for (int k = 0; k < 3; k++) {
        const double slip = k < 2 ? fmod(fwi_dot(moved, axes[k]), 2 * map->radius / side) : 0;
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

static bool attach(const fwi_gl_shadows *s, uint32_t index, bool depth, bool color)
{
    const GLsizei side = color ? RELIEF_SIDE : (GLsizei)s->side;
    glBindFramebuffer(GL_FRAMEBUFFER, s->framebuffer);
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depth ? s->depths : 0, 0,
                              (GLint)fwi_minu(index, s->cascade_count));
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, color ? s->reliefs : 0, 0,
                              color ? (GLint)index - FWI_CASCADES : 0);
    glDrawBuffer(color ? GL_COLOR_ATTACHMENT0 : GL_NONE);
    glReadBuffer(GL_NONE);
    glViewport(0, 0, side, side);
    return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

static fw_result draw_map(fwi_painter *p, uint32_t index)
{
    fwi_gl_shadows *s = &p->gl->shadows;
    const fw_camera *camera = &s->maps[index].camera;
    p->turf = index == FWI_TURF;
    if (!attach(s, index, true, p->turf))
        return FWI_FAIL(p->error, FW_ERROR_GL, "OpenGL has no room for the shadow maps");
    project(s, index, camera->position, (float *)p->view_projection);
    p->air.light[0] = (float)-camera->forward.x;
    p->air.light[1] = (float)-camera->forward.y;
    p->air.light[2] = (float)-camera->forward.z;

    fwi_painter_begin(p);
    glClearBufferfv(GL_DEPTH, 0, &(float){1});
    if (p->turf)
        glClearBufferfv(GL_COLOR, 0, (float[]){1, 1, 1, 1});
    glEnable(GL_DEPTH_CLAMP); /* what lies nearer the sun than the cube still casts */
    fwi_paint_meshes(p, p->turf ? FWI_PASS_GROUND : FWI_PASS_SOLID,
                     p->turf ? FWI_PASS_FADING : FWI_PASS_FAR_BLOCKS);
    glDisable(GL_DEPTH_CLAMP);
    p->gl->stats.shadow_maps++;
    if (index < FWI_CASCADES || p->turf || p->result)
        return p->result;

    if (!attach(s, index, false, true))
        return FWI_FAIL(p->error, FW_ERROR_GL, "OpenGL has no room for the shading of valleys");
    glm_mat3_identity(p->rays);
    p->layer = (float)s->cascade_count;
    compare_depths(s, false);
    fwi_paint_corners(p, FWI_PASS_RELIEF, 3);
    compare_depths(s, true);
    return p->result;
}

static fw_camera place_map(double radius, fw_vec3 eye, fw_vec3 light)
{
    const double cell = LATTICE * radius, most = FW_MAX_COORDINATE;
    return (fw_camera){.position = {fwi_clamp(round(eye.x / cell) * cell, -most, most),
                                    fwi_clamp(round(eye.y / cell) * cell, -most, most),
                                    fwi_clamp(round(eye.z / cell) * cell, -most, most)},
                       .forward = fwi_along((fw_vec3){0}, light, -1)};
}

static double gap(fw_vec3 a, fw_vec3 b)
{
    const fw_vec3 between = fwi_along(a, b, -1);
    return sqrt(fwi_dot(between, between));
}

static fw_result refresh(fw_gl *gl, fw_view *view, uint32_t index, const fw_camera *wanted,
                         const fw_gl_draw_desc *desc, fw_error *error)
{
    fwi_depth_map *map = &gl->shadows.maps[index];
    const fw_cull_desc cull = {.parallel = map->radius, .coarsen = map->coarsen, .secondary = true};
    const fw_frame *culled;
    fw_result result = fw_view_cull(view, wanted, &cull, &culled, error);
    if (result != FW_OK)
        return result;
    fw_frame casters = *culled;
    fw_gl_draw_desc own = *desc;
    own.no_foliage |= index > 1;
    if (index == FWI_TURF)
        casters.batch_count = casters.instance_count = casters.billboard_count = 0;
    fwi_painter painter;
    result = fwi_painter_open(&painter, gl, &casters, FWI_CASTER, &own, error);
    if (result != FW_OK)
        return result;

    const uint64_t hash = hash_casters(&painter.lists, index == 0);
    const bool turned = gap(map->camera.forward, casters.camera.forward) > 0;
    const bool same = map->drawn && map->casters == hash && !turned &&
                      gap(map->camera.position, casters.camera.position) == 0;
    if (turned && index < FWI_CASCADES)
        map->pivot = casters.camera.position;
    map->camera = casters.camera;
    map->casters = hash;
    map->checked = gl->shadows.epoch;
    result = same ? FW_OK : draw_map(&painter, index);
    map->drawn = result == FW_OK;
    return result;
}

static bool is_wanted(const fwi_gl_shadows *s, uint32_t index, const fw_gl_draw_desc *desc)
{
    return s->maps[index].radius > 0 && !(index == FWI_TURF ? desc->no_foliage : desc->no_shadows);
}

fw_result fwi_gl_shadows_update(fw_gl *gl, fw_view *view, const fw_frame *frame,
                                const fw_gl_draw_desc *desc, fw_error *error)
{
    fwi_gl_shadows *s = &gl->shadows;
    const fw_vec3 eye = frame->camera.position;
    const fw_gl_light lit = fw_gl_lighting(frame, desc, frame->camera.position);
    const fw_vec3 light = fwi_unit((fw_vec3){lit.towards[0], lit.towards[1], lit.towards[2]});

    /* With time at a stand, as for a still picture, no map waits for its turn. */
    const bool still = frame->seconds == s->seconds;
    if (s->quality != frame->quality || s->distance != frame->distance)
        lay_out(s, frame);
    s->maps[FWI_TURF].radius =
        s->quality == FW_QUALITY_HIGH && !fwi_atlas_is_empty(&gl->atlas) ? 64 : 0;
    s->epoch += !fw_view_statistics(view).complete || gap(eye, s->eye) > 0;
    s->seconds = frame->seconds;
    s->eye = eye;
    do
        s->turn = s->turn % (FWI_TURF - 1) + 1;
    while (s->maps[s->turn].radius == 0);

    fw_result result = FW_OK;
    for (uint32_t index = 0; index < FWI_MAPS && result == FW_OK; index++) {
        const fwi_depth_map *map = &s->maps[index];
        if (!is_wanted(s, index, desc))
            continue;
        const fw_camera wanted =
            place_map(map->radius, eye, index < FWI_CASCADES ? light : (fw_vec3){0, 1, 0});
        const double lag = gap(map->camera.forward, wanted.forward);
        const bool useless =
            !map->drawn || lag > STALE_LIGHT || gap(map->camera.position, wanted.position) > 0;
        const bool doubtful = map->checked != s->epoch || lag > 1e-9;
        if (useless || index == 0 || (doubtful && (still || index == s->turn || index == FWI_TURF)))
            result = refresh(gl, view, index, &wanted, desc, error);
    }
    s->ready = result == FW_OK;
    if (result == FW_ERROR_GL)
        fwi_gl_shadows_destroy(s); /* so that the next frame asks for room again */
    return result;
}

void fwi_gl_shadows_uniforms(const fwi_gl_shadows *s, fw_vec3 eye, const fw_gl_draw_desc *desc,
                             fwi_shadow_uniforms *out)
{
    bool has[FWI_MAPS];
    for (uint32_t index = 0; index < FWI_MAPS; index++) {
        float *matrix = out->maps[index];
        const fwi_depth_map *map = &s->maps[index];
        has[index] = is_wanted(s, index, desc) && map->drawn &&
                     gap(eye, map->camera.position) <= (1 - USABLE) * map->radius;
        if (has[index])
            project(s, index, eye, matrix);
        for (int k = 0; has[index] && k < 15; k++)
            matrix[k] = 0.5f * matrix[k] + (k >= 12 ? 0.5f : 0);
    }
    out->cascades[0] = has[0] ? (float)s->cascade_count : 0;
    out->cascades[1] = (float)log2(s->maps[0].radius * USABLE);
    out->cascades[2] = (float)(1 / log2(s->maps[1].radius / s->maps[0].radius));
    out->cascades[3] = 1 / (float)s->side;
    for (int i = 0; i < RELIEFS; i++)
        out->has_reliefs[i] = has[FWI_CASCADES + i];
}

void fwi_gl_shadows_destroy(fwi_gl_shadows *s)
{
    glDeleteTextures(1, &s->depths);
    glDeleteTextures(1, &s->reliefs);
    glDeleteFramebuffers(1, &s->framebuffer);
    *s = (fwi_gl_shadows){0};
}
