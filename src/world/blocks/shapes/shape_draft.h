/* One variant of a shape while it is being made: its boxes, their faces, and ways to turn them. */
#ifndef FWI_SHAPE_DRAFT_H
#define FWI_SHAPE_DRAFT_H

#include <farwood/blocks.h>

#include "base/arena.h"

typedef struct fwi_shape_draft {
    uint32_t box_count, barrier_count; /* without barriers of its own, the boxes serve */
    uint32_t face_count;               /* passes the limit if the faces did not fit */
    fw_shape_box boxes[FW_MAX_SHAPE_BOXES], barriers[FW_MAX_SHAPE_BOXES];
    fw_shape_face faces[FW_MAX_SHAPE_FACES];
} fwi_shape_draft;

/* A turn or a reflection of the cell: axis k takes the old axis `from[k]`, perhaps reversed. */
typedef struct fwi_cell_map {
    uint8_t from[3];
    bool reversed[3];
} fwi_cell_map;

void fwi_draft_add_face(fwi_shape_draft *draft, const fw_shape_face *face);

/* One side of a box, with the part of the texture that a whole cube has there. */
fw_shape_face fwi_box_face(const fw_shape_box *box, fw_face side);

/* Adds the outside of the union of the boxes. */
void fwi_draft_cover_boxes(fwi_shape_draft *draft);

/* Moves the boxes, the barriers and the faces, which keep their textures. */
void fwi_draft_map(fwi_shape_draft *draft, fwi_cell_map map);

/* Turns clockwise, as seen from above. */
void fwi_draft_turn(fwi_shape_draft *draft, unsigned quarters);

/* Works out the faces' normals and sides, and copies it all. False without memory. */
bool fwi_draft_finish(fwi_shape_draft *draft, fwi_arena *arena, fw_block_geometry *out);

#endif
