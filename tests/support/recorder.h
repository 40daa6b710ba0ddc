/* A host's renderer that draws nothing: it keeps the meshes, to be asked what a frame shows. */
#ifndef RECORDER_H
#define RECORDER_H

#include <farwood/farwood.h>

enum { MOST_MESHES = 8192 };

typedef struct kept_mesh {
    float *positions, *morphs; /* NULL while the id is free */
    uint32_t *indices;
    uint32_t index_count;
    float size_x, size_z; /* of the surface, for ground */
} kept_mesh;

typedef struct recorder {
    fw_view *view;
    kept_mesh *meshes;
    const fw_frame *frame;
} recorder;

/* All of these fail the test if a call fails, or if an id is used against the rules. */
recorder recorder_open(const fw_world *world, fw_view_desc desc);
void recorder_close(recorder *r);
void recorder_apply(recorder *r, const fw_changes *changes);

/* Both also cull, keeping all that is in range. */
void recorder_update(recorder *r, const fw_camera *camera, double seconds);
void recorder_load(recorder *r, const fw_camera *camera);

/* How many pieces of the frame's ground lie over a place. */
int recorder_layers(const recorder *r, double x, double z);

/* The height of the drawn triangles at a place, by looking at every one. */
double recorder_height(const recorder *r, double x, double z);

#endif
