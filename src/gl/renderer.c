/* The public renderer. It checks arguments, guards the host's GL state, and calls the modules. */
#include <farwood/gl.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/mirror.h"
#include "gl/device/host_state.h"
#include "gl/device/meshes/mesh_store.h"
#include "gl/figures/instance_check.h"
#include "gl/passes/encoder.h"
#include "gl/passes/host_shading.h"
#include "gl/passes/main_pass.h"
#include "gl/passes/moving_casters.h"
#include "gl/passes/reflection.h"
#include "gl/passes/shadow_maps.h"

/* Each module uses only those above it. */
struct fw_gl {
    fwi_gl_device device;
    fwi_gl_mesh_store *meshes;
    fwi_gl_encoder *encoder;
    fwi_gl_figure_store figures;
    fwi_gl_light_cache *lights;
    fwi_gl_crowd *crowd;
    fwi_gl_shadow_maps *shadows;
    fwi_gl_reflection *reflection;

    fw_gl_stats stats; /* without `buffer_bytes` */
    bool prepared;     /* fw_gl_prepare() was called since the last draw */

    double seconds;      /* of the last frame */
    bool has_new_update; /* the view has been updated since that frame */
    bool time_passes;    /* it did in the view's last update */
};

static fw_result null_argument(fw_error *error, const char *name)
{
    return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "%s is NULL", name);
}

static bool create_modules(fw_gl *gl)
{
    gl->meshes = fwi_gl_mesh_store_create(&gl->device);
    gl->encoder = fwi_gl_encoder_create(&gl->device, gl->meshes);
    gl->lights = fwi_gl_light_cache_create(&gl->device.allocator);
    gl->crowd = fwi_gl_crowd_create(&gl->device, &gl->figures, gl->lights);
    gl->shadows = fwi_gl_shadow_maps_create(&gl->device, gl->encoder, gl->meshes);
    gl->reflection = fwi_gl_reflection_create(&gl->device, gl->encoder);
    return gl->meshes && gl->encoder && gl->lights && gl->crowd && gl->shadows && gl->reflection;
}

fw_result fw_gl_create(const fw_gl_desc *desc, fw_gl **out_gl, fw_error *error)
{
    if (!out_gl)
        return null_argument(error, "out_gl");
    *out_gl = NULL;
    fwi_gl_device device;
    const fw_result result = fwi_gl_device_init(&device, desc ? desc : &(fw_gl_desc){0}, error);
    if (result != FW_OK)
        return result;

    fw_gl *gl = fwi_alloc(&device.allocator, sizeof *gl);
    if (gl)
        *gl = (fw_gl){.device = device};
    if (!gl || !create_modules(gl)) {
        fw_gl_destroy(gl);
        return FWI_NO_MEMORY(error, "the renderer");
    }
    *out_gl = gl;
    return FW_OK;
}

void fw_gl_destroy(fw_gl *gl)
{
    if (!gl)
        return;
    fwi_gl_reflection_destroy(gl->reflection);
    fwi_gl_shadow_maps_destroy(gl->shadows);
    fwi_gl_crowd_destroy(gl->crowd);
    fwi_gl_light_cache_destroy(gl->lights);
    fwi_gl_figure_store_destroy(&gl->figures, &gl->device);
    fwi_gl_encoder_destroy(gl->encoder);
    fwi_gl_mesh_store_destroy(gl->meshes);
    fwi_free(gl->device.allocator, gl);
}

void fw_gl_abandon(fw_gl *gl)
{
    if (gl)
        gl->device.lost = true;
    fw_gl_destroy(gl);
}

fw_quality fw_gl_quality(const fw_gl *gl)
{
    if (!gl)
        return FW_QUALITY_AUTO;
    return gl->device.software ? FW_QUALITY_LOW : FW_QUALITY_HIGH;
}

fw_gl_stats fw_gl_statistics(const fw_gl *gl)
{
    if (!gl)
        return (fw_gl_stats){0};
    fw_gl_stats stats = gl->stats;
    stats.buffer_bytes = fwi_gl_mesh_store_bytes(gl->meshes) + fwi_gl_encoder_bytes(gl->encoder) +
                         gl->figures.bytes + fwi_gl_crowd_bytes(gl->crowd) +
                         fwi_gl_shadow_maps_bytes(gl->shadows) +
                         fwi_gl_reflection_bytes(gl->reflection);
    return stats;
}

fw_result fw_gl_apply(fw_gl *gl, const fw_changes *changes, fw_error *error)
{
    if (!gl || !changes)
        return null_argument(error, gl ? "changes" : "the renderer");
    if (changes->first) {
        fwi_gl_shadow_maps_drop(gl->shadows);
        fwi_gl_light_cache_drop(gl->lights);
    }
    gl->has_new_update = true;
    fwi_gl_crowd_clear(gl->crowd);
    fwi_gl_mesh_store_remove(gl->meshes, changes);
    if (!changes->added_count && !changes->registry && !changes->impostor_count)
        return FW_OK;

    fwi_gl_host_state state;
    fwi_gl_host_state_save(&state, &gl->device);
    const fw_result result = fwi_gl_mesh_store_add(gl->meshes, changes, error);
    fwi_gl_host_state_restore(&state);
    return result;
}

fw_result fw_gl_add_figure(fw_gl *gl, const fw_figure *figure, fw_gl_figure *out_figure,
                           fw_error *error)
{
    if (!out_figure)
        return null_argument(error, "out_figure");
    *out_figure = 0;
    fw_result result = gl ? fw_figure_check(figure, error) : null_argument(error, "the renderer");
    if (result != FW_OK)
        return result;
    fwi_gl_crowd_clear(gl->crowd);
    fwi_gl_host_state state;
    fwi_gl_host_state_save(&state, &gl->device);
    result = fwi_gl_figure_store_add(&gl->figures, &gl->device, figure, out_figure, error);
    fwi_gl_host_state_restore(&state);
    return result;
}

bool fw_gl_remove_figure(fw_gl *gl, fw_gl_figure figure)
{
    if (!gl)
        return false;
    fwi_gl_crowd_clear(gl->crowd);
    return fwi_gl_figure_store_remove(&gl->figures, &gl->device, figure);
}

/* A second camera in one update has the same time as the first, but is no still picture. */
static bool time_stands_still(fw_gl *gl, const fw_frame *frame)
{
    if (gl->has_new_update || frame->seconds != gl->seconds)
        gl->time_passes = frame->seconds != gl->seconds;
    gl->has_new_update = false;
    gl->seconds = frame->seconds;
    return !gl->time_passes;
}

static fw_result list_figures(fw_gl *gl, const fw_gl_draw_desc *desc,
                              const fwi_gl_figure_passes *passes, fw_error *error)
{
    const bool still = time_stands_still(gl, passes->frame);
    if (desc->instance_count)
        fwi_gl_light_cache_begin(gl->lights, passes->frame, still);
    return fwi_gl_crowd_list(gl->crowd, desc, passes, error);
}

static fw_result check_draw_desc(const fw_gl *gl, const fw_gl_draw_desc *desc, fw_error *error)
{
    if (desc->reversed_depth && !gl->device.clip_control)
        return FWI_FAIL(error, FW_ERROR_GL,
                        "reversed depth needs OpenGL 4.5 or ARB_clip_control, and no baseline");
    return fwi_gl_atmosphere_check(desc, error);
}

static void add_draw_counts(fw_gl *gl)
{
    const fwi_gl_draw_counts counts = fwi_gl_encoder_take_counts(gl->encoder);
    gl->stats.draws += counts.draws;
    gl->stats.triangles += counts.triangles;
}

/* `frame` has no meshes, and is not the view's secondary frame. */
static fw_result draw_textures(fw_gl *gl, fw_view *view, const fw_frame *frame,
                               const fw_gl_draw_desc *draw, fw_error *error)
{
    const bool reflects =
        frame->quality == FW_QUALITY_HIGH && !draw->no_sea && !draw->no_reflection;
    const bool has_casters = draw->instance_count || draw->cast_shadows;
    fwi_gl_figure_passes passes = {.frame = frame,
                                   .reflection = reflects &&
                                                 (frame->sea.exists || frame->inland.exists) &&
                                                 fwi_mirror_y(frame) < 0};
    fw_result result = FW_OK;
    if (frame->quality != FW_QUALITY_LOW) {
        result =
            fwi_gl_shadow_maps_update(gl->shadows, view, frame, draw, time_stands_still(gl, frame),
                                      &gl->stats.shadow_maps, error);
        for (uint32_t i = 0; i < FWI_GL_OVERLAYS && has_casters; i++)
            passes.cascades[i] =
                fwi_gl_shadow_maps_cascade(gl->shadows, i, frame->camera.position, draw);
    }
    if (result == FW_OK)
        result = list_figures(gl, draw, &passes, error);
    if (result == FW_OK)
        result = fwi_gl_crowd_upload(gl->crowd, gl->encoder, error);
    if (result == FW_OK && has_casters)
        result = fwi_gl_draw_moving_casters(&(fwi_gl_moving_casters){&gl->device, gl->encoder,
                                                                     gl->shadows, gl->crowd,
                                                                     &passes, draw},
                                            error);
    if (result == FW_OK && reflects)
        result = fwi_gl_reflection_update(gl->reflection, view, &frame->camera, draw, gl->shadows,
                                          gl->crowd, error);
    return result;
}

fw_result fw_gl_prepare(fw_gl *gl, fw_view *view, const fw_camera *camera,
                        const fw_gl_draw_desc *desc, fw_error *error)
{
    if (!gl || !view || !camera)
        return null_argument(error, !gl ? "the renderer" : !view ? "the view" : "the camera");
    fw_gl_draw_desc draw = desc ? *desc : (fw_gl_draw_desc){0};
    draw.observer = NULL;
    gl->stats = (fw_gl_stats){0};
    gl->prepared = true;
    fwi_gl_reflection_invalidate(gl->reflection);
    fwi_gl_crowd_clear(gl->crowd);
    fw_result result = check_draw_desc(gl, &draw, error);
    if (result == FW_OK)
        result = fwi_gl_instances_check(&gl->figures, &draw, error);
    if (result != FW_OK ||
        (fw_view_description(view)->quality == FW_QUALITY_LOW && !draw.instance_count))
        return result;

    const fw_cull_desc camera_only = {.nothing = true, .secondary = true};
    const fw_frame *culled;
    result = fw_view_cull(view, camera, &camera_only, &culled, error);
    if (result != FW_OK)
        return result;
    const fw_frame frame = *culled; /* the passes cull into the secondary frame too */

    fwi_gl_host_state state;
    fwi_gl_host_target target;
    fwi_gl_host_state_save(&state, &gl->device);
    fwi_gl_host_target_save(&target, &gl->device);
    result = draw_textures(gl, view, &frame, &draw, error);
    fwi_gl_host_target_restore(&target);
    fwi_gl_host_state_restore(&state);
    add_draw_counts(gl);
    return result;
}

/* The draw goes on in the host's framebuffer, so this restores that even with `no_restore`. */
static fw_result upload_within_draw(fw_gl *gl, fw_error *error)
{
    if (!fwi_gl_crowd_has_poses(gl->crowd))
        return fwi_gl_crowd_upload(gl->crowd, gl->encoder, error);
    fwi_gl_device restoring = gl->device;
    restoring.restore = true;
    fwi_gl_host_target target;
    fwi_gl_host_target_save(&target, &restoring);
    const fw_result result = fwi_gl_crowd_upload(gl->crowd, gl->encoder, error);
    fwi_gl_host_target_restore(&target);
    return result;
}

fw_result fw_gl_draw(fw_gl *gl, const fw_frame *frame, const fw_gl_draw_desc *desc, fw_error *error)
{
    if (!gl || !frame)
        return null_argument(error, gl ? "the frame" : "the renderer");
    const fw_gl_draw_desc draw = desc ? *desc : (fw_gl_draw_desc){0};
    if (!gl->prepared)
        gl->stats = (fw_gl_stats){0};
    const bool is_listed = gl->prepared && fwi_gl_crowd_is_listed(gl->crowd, frame, &draw);
    gl->prepared = false;
    fw_result result = check_draw_desc(gl, &draw, error);
    if (result == FW_OK && !is_listed)
        result = fwi_gl_instances_check(&gl->figures, &draw, error);
    if (result == FW_OK && !is_listed)
        result = list_figures(gl, &draw, &(fwi_gl_figure_passes){.frame = frame}, error);
    if (result != FW_OK)
        return result;

    gl->stats.figures = fwi_gl_crowd_seen(gl->crowd);
    fwi_gl_pass_inputs inputs = {0};
    fwi_gl_shadow_maps_fill_inputs(gl->shadows, frame->camera.position, &draw, &inputs);
    if (!draw.observer)
        fwi_gl_reflection_fill_inputs(gl->reflection, &frame->camera, &inputs);

    fwi_gl_host_state state;
    fwi_gl_host_state_save(&state, &gl->device);
    if (!is_listed)
        result = upload_within_draw(gl, error);
    if (result == FW_OK)
        result = fwi_gl_draw_main_pass(&gl->device, gl->encoder, gl->crowd, frame, &draw, &inputs,
                                       error);
    fwi_gl_host_state_restore(&state);
    add_draw_counts(gl);
    return result;
}

/* A host draws its opaque models first, so no pass may have needed the noise yet. */
static GLuint need_noise(fw_gl *gl)
{
    if (!fwi_gl_encoder_noise(gl->encoder)) {
        fwi_gl_host_state state;
        fwi_gl_host_state_save(&state, &gl->device);
        fwi_gl_encoder_create_noise(gl->encoder);
        fwi_gl_host_state_restore(&state);
    }
    return fwi_gl_encoder_noise(gl->encoder);
}

fw_result fw_gl_bind_shading(fw_gl *gl, const fw_frame *frame, const fw_gl_draw_desc *desc,
                             uint32_t program, fw_vec3 place, fw_error *error)
{
    if (!gl || !frame)
        return null_argument(error, gl ? "the frame" : "the renderer");
    if (!fwi_is_finite(place))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "the model's place must be finite");
    const fw_gl_draw_desc draw = desc ? *desc : (fw_gl_draw_desc){0};
    const fw_result result = fwi_gl_atmosphere_check(&draw, error);
    if (result != FW_OK)
        return result;

    fwi_gl_host_shading shading = {.frame = frame, .draw = &draw};
    if (frame->quality != FW_QUALITY_LOW) {
        shading.noise = need_noise(gl);
        if (!shading.noise)
            return FWI_NO_MEMORY(error, "the texture of noise");
        fwi_gl_shadow_maps_fill_inputs(gl->shadows, frame->camera.position, &draw, &shading.inputs);
    }
    fwi_gl_light_cache_begin(gl->lights, frame, time_stands_still(gl, frame));
    const double distance = fwi_min(fwi_distance(place, frame->camera.position), FW_MAX_DISTANCE);
    fwi_gl_light_cache_sample(gl->lights, place, (float)distance, &shading.light);
    return fwi_gl_host_shading_bind(&gl->device, &shading, program, error);
}
