/* This follows view.c step by step, so that the streamer behaves as it does in a real view. */
#include "forest_view.h"

#include "timings.h"

#include "base/maths.h"
#include "view/view_keys.h"
#include "world/world.h"

#define LEAD_SECONDS 0.6

static void submit(void *user, void (*run)(void *task), void *task)
{
    forest_view *v = user;
    if (v->task_count == FWI_COUNT(v->tasks)) {
        run(task);
        return;
    }
    v->tasks[v->task_count].run = run;
    v->tasks[v->task_count++].task = task;
}

static void run_tasks(forest_view *v)
{
    while (v->task_count) {
        v->task_count--;
        v->tasks[v->task_count].run(v->tasks[v->task_count].task);
    }
}

bool forest_view_open(forest_view *v, const fw_world *world, fw_view_desc desc, fw_error *error)
{
    desc.workers = (fw_workers){.submit = submit, .user = v};
    *v = (forest_view){world, desc,
                       .culler = {.allocator = world->desc->allocator, .simd = world->simd}};
    return fwi_keys_resolve(fwi_view_keys, FWI_COUNT(fwi_view_keys), &v->desc, error) == FW_OK &&
           fwi_streamer_init(&v->streamer, world, &v->desc, error) == FW_OK;
}

void forest_view_close(forest_view *v)
{
    if (!v->world)
        return;
    run_tasks(v);
    fwi_streamer_destroy(&v->streamer);
    fwi_culler_destroy(&v->culler);
    fwi_forest_destroy(&v->forest, &v->world->desc->allocator);
    fwi_frame_arrays_destroy(&v->arrays, &v->world->desc->allocator);
    free(v->mesh_bytes.data);
}

static void follow(forest_view *v, const fw_camera *camera, bool load)
{
    const fwi_focus last = v->focus;
    const fw_vec3 move = fwi_along(camera->position, last.position, -1);
    const double focal_length = fwi_camera_focal_length(camera);
    v->focus = (fwi_focus){.position = camera->position,
                           .focal_length = focal_length,
                           .unzoomed_length = focal_length,
                           .frustum = fwi_camera_frustum(camera),
                           .seconds = load ? 0 : FRAME_SECONDS,
                           .moved = !fwi_is_zero(move) || focal_length != last.focal_length,
                           .exact = load};
    if (load)
        return;
    const fw_vec3 lead = fwi_along((fw_vec3){0}, move, LEAD_SECONDS / FRAME_SECONDS);
    v->focus.lead = fwi_along(last.lead, fwi_along(lead, last.lead, -1), 8 * FRAME_SECONDS);
}

static bool update(forest_view *v, const fw_camera *camera, bool load)
{
    fwi_streamer *streamer = &v->streamer;
    fwi_mesh_table_open(&streamer->mesh_table);
    fwi_forest_forget_impostors(&v->forest, &streamer->allocator);
    follow(v, camera, load);
    const bool planted = fwi_forest_start(&v->forest, v->world, &v->desc, streamer);
    fwi_forest_focus(&v->forest, v->focus.unzoomed_length);
    streamer->other_bytes = fwi_culler_bytes(&v->culler) + fwi_forest_bytes(&v->forest) +
                            fwi_frame_arrays_bytes(&v->arrays);
    const bool streamed = fwi_streamer_update(streamer, &v->focus);
    v->changes = fwi_mesh_table_close(&streamer->mesh_table);
    return planted && streamed;
}

static bool cull(forest_view *v, const fw_camera *camera)
{
    v->frame = (fw_frame){.camera = *camera,
                          .distance = v->desc.distance,
                          .seconds = v->frame.seconds + v->focus.seconds,
                          .quality = v->desc.quality};
    const fwi_sight sight = {.camera = camera,
                             .eye = camera->position,
                             .volume = {.frustum = v->focus.frustum,
                                        .planes = FWI_ALL_PLANES,
                                        .radius = (float)v->desc.distance},
                             .focal_length = v->focus.focal_length};
    return fwi_forest_cull(&v->forest, NULL, &v->streamer, &v->culler, &sight, &v->arrays,
                           &v->frame);
}

bool forest_view_frame(forest_view *v, const fw_camera *camera, bool load, fw_error *error)
{
    fw_camera resolved;
    return fwi_camera_resolve(camera, v->desc.distance, &resolved, error) == FW_OK &&
           ((update(v, &resolved, load) && cull(v, &resolved)) ||
            REFUSE(error, "bench forest: out of memory"));
}

bool forest_view_serve(forest_view *v, fw_error *error)
{
    if (!fwi_reserve(&(fw_allocator){0}, &v->mesh_bytes,
                     v->streamer.mesh_table.id_count * sizeof(size_t)))
        return REFUSE(error, "bench forest: out of memory");
    size_t *bytes = v->mesh_bytes.data;
    for (uint32_t i = 0; i < v->changes->removed_count; i++)
        v->held -= bytes[v->changes->removed[i]];
    for (uint32_t i = 0; i < v->changes->added_count; i++) {
        const fw_mesh_info *mesh = fw_mesh_describe(v->changes->added[i]);
        bytes[mesh->id] = (size_t)mesh->billboard_count * FWI_BILLBOARD_BYTES;
        v->held += bytes[mesh->id];
        v->uploaded += bytes[mesh->id];
    }
    run_tasks(v);
    return true;
}

size_t forest_view_renderer_bytes(const forest_view *v)
{
    return v->forest.models.renderer_bytes + v->held;
}
