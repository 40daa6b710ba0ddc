/* A region that is being written as a .glb. Its origin is the region's middle, at height 0. */
#ifndef EXPORT_SCENE_H
#define EXPORT_SCENE_H

#include "export.h"
#include "glb.h"

typedef struct glb_scene {
    export_job *job;
    glb file;
    fw_vec3 origin;
    uint64_t triangles, trees;
} glb_scene;

/* In blocks.c. */
bool add_blocks(glb_scene *s);

#endif
