/* The ground that the baselines of `cubes` draw: a quadtree with GL buffers at its leaves. */
#ifndef CUBE_MAP_H
#define CUBE_MAP_H

#include "by_hand.h"
#include "cube_meshes.h"
#include "flight.h"

typedef enum cubes_kind {
    CUBES_NAIVE,     /* a draw for each cube that has an exposed face */
    CUBES_INSTANCED, /* those cubes as instances, in a buffer for each chunk of 32³ */
    CUBES_STATIC,    /* the exposed faces, unmerged, in a buffer for each leaf */
    CUBES_KINDS
} cubes_kind;

/* A chunk, or for `static` a whole leaf. */
typedef struct cube_part {
    vec3 box[2];
    fw_block_place origin;
    uint32_t starts[LOOKS + 1];   /* of its quads or cubes, by look */
    cube *cubes;                  /* `naive` has these, */
    GLuint buffer, arrays[LOOKS]; /* and the others these */
} cube_part;

typedef struct cube_node {
    vec3 box[2];
    float middle_x, middle_z;
    struct cube_node *children[4]; /* x grows with bit 0 and z with bit 1; any may be NULL */
    uint32_t first_part, part_count;
} cube_node;

typedef struct cube_map {
    cubes_kind kind;
    cube_node *root;
    fwi_buffer parts;
    uint32_t part_count;
    GLuint indices, unit_cube, unit_array;
    uint64_t bytes;
} cube_map;

/* Builds all that the flight can see. Destroy the map even if this fails. */
bool cube_map_build(cube_map *map, cubes_kind kind, const flight *f, fw_error *error);
void cube_map_destroy(cube_map *map);

/* Lists the parts in sight, front to back, and returns their number. */
uint32_t cube_map_cull(const cube_map *map, lens *l, const cube_part **out_visible);

#endif
