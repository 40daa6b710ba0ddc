/* A column of blocks, read from the world and meshed for the baselines of `cubes`. */
#ifndef CUBE_MESHES_H
#define CUBE_MESHES_H

#include <farwood/world.h>

#include "base/memory.h"

/* A column is LEAF blocks a side, and ends FLOOR_DEPTH under its lowest surface. */
enum { LEAF = 32, FLOOR_DEPTH = 64, LOOKS = FW_LOOK_CROSS + 1 };

/* cube.vert.glsl has the layouts of these two. */
typedef struct cube_corner {
    uint32_t place, paint;
} cube_corner;

typedef struct cube {
    uint32_t place, layers[3];
} cube;

typedef struct column {
    const fw_registry *registry;
    fw_block_place origin; /* its lowest block */
    int32_t height;
    fwi_buffer blocks; /* with a border of one block */
} column;

/* The corners of quads, or cubes, by look. */
typedef struct cube_mesh {
    fwi_buffer lists[LOOKS];
    uint32_t counts[LOOKS];  /* of quads or cubes */
    int32_t low[3], high[3]; /* a box around them, from the column's origin */
} cube_mesh;

/* Reuses the memory of `c`, which starts from {0}. */
bool column_read(column *c, const fw_world *world, int32_t x, int32_t z, fw_error *error);

/* Lists the exposed faces of a range of layers, or else the cubes that have any. Reuses `out`. */
void column_mesh(const column *c, int32_t from_y, int32_t to_y, bool as_faces, cube_mesh *out);

/* A cube's six quads and then a cross's two, with no texture and no shade. */
void unit_cube(cube_corner out[8 * 4]);

#endif
