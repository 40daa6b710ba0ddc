/* The ground that the baselines of `cubes` draw: a quadtree with GL buffers at its leaves. */
#ifndef CUBE_MAP_H
#define CUBE_MAP_H

#include "baseline_gl.h"
#include "cube_baselines.h"
#include "cube_meshes.h"

/* A chunk, or for `static` a whole leaf. */
typedef struct cube_part {
    vec3 box[2];
    fw_block_place origin;
    uint32_t starts[LOOKS + 1];   /* of its quads or cubes, by look */
    cube *cubes;                  /* used only by the naive baseline */
    GLuint buffer, arrays[LOOKS]; /* used by the other baselines */
} cube_part;

typedef struct cube_node {
    vec3 box[2];
    float middle_x, middle_z;
    struct cube_node *children[4]; /* x grows with bit 0 and z with bit 1; any may be NULL */
    uint32_t first_part, part_count;
} cube_node;

typedef struct cube_map {
    cubes_kind kind;
    cubes_plot plot;
    cube_node *root;
    fwi_buffer parts;
    uint32_t part_count, indexed_quads;
    GLuint indices, unit_cube, unit_array;
    uint64_t bytes;
} cube_map;

void cube_map_open(cube_map *map, cubes_kind kind, const cubes_plot *plot);

/* As cubes_build(). */
bool cube_map_build(cube_map *map, const cubes_reach *reach, bool *out_done, fw_error *error);
void cube_map_destroy(cube_map *map);

/* Lists the parts in sight, front to back, and returns their number. */
uint32_t cube_map_cull(const cube_map *map, lens *l, const cube_part **out_visible);

#endif
