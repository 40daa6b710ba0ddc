/* The part of a view's frame that serves the forest, without any of its work for the ground. */
#ifndef FOREST_VIEW_H
#define FOREST_VIEW_H

#include "view/layers/forest.h"

typedef struct forest_view {
    const fw_world *world;
    fw_view_desc desc;
    fwi_streamer streamer;
    fwi_culler culler;
    fwi_forest forest;
    fwi_focus focus;
    fw_frame frame;
    fwi_frame_arrays arrays;
    const fw_changes *changes;

    struct {
        void (*run)(void *task);
        void *task;
    } tasks[FWI_QUEUE_SIZE];
    uint32_t task_count;

    fwi_buffer mesh_bytes; /* size_t, by id: a renderer's copy of the billboards */
    size_t held, uploaded; /* the sum of those, now and ever */
} forest_view;

/* Close it even if this fails. It must not move. */
bool forest_view_open(forest_view *v, const fw_world *world, fw_view_desc desc, fw_error *error);
void forest_view_close(forest_view *v);

/* As fw_view_update(), or fw_view_load() if `load`, and then fw_view_cull(). */
bool forest_view_frame(forest_view *v, const fw_camera *camera, bool load, fw_error *error);

/*
 * Call it after each frame. It does the renderer's part by taking the changes, and runs the
 * workers' jobs.
 */
bool forest_view_serve(forest_view *v, fw_error *error);

/* A renderer's copy of the models, impostors and billboards. */
size_t forest_view_renderer_bytes(const forest_view *v);

#endif
