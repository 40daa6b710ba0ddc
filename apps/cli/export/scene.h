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

/* Adds a mesh of one shape, at the origin. */
void add_named_mesh(glb_scene *s, const char *name, const glb_shape *shape);

/* In water.c. Adds nothing if the grid has no river or lake. */
bool add_inland_water(glb_scene *s, const height_grid *grid);

#endif
