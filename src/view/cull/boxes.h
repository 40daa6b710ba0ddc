/* Boxes in a structure of arrays, to be culled a vector at a time. */
#ifndef FWI_BOXES_H
#define FWI_BOXES_H

#include "base/cpu.h"
#include "view/cull/camera.h"

#include <stddef.h>

/* Every array, the list of survivors included, needs room for this many beyond its count. */
enum { FWI_BOX_SLACK = 8 };

typedef struct fwi_boxes {
    float *low[3], *high[3];
    uint32_t count;
} fwi_boxes;

static inline size_t fwi_boxes_bytes(uint32_t capacity)
{
    return 6 * ((size_t)capacity + FWI_BOX_SLACK) * sizeof(float);
}

/* `memory` has fwi_boxes_bytes(capacity) bytes. */
static inline fwi_boxes fwi_boxes_in(void *memory, uint32_t capacity)
{
    float *at = memory;
    const size_t n = (size_t)capacity + FWI_BOX_SLACK;
    return (fwi_boxes){{at, at + n, at + 2 * n}, {at + 3 * n, at + 4 * n, at + 5 * n}, 0};
}

static inline void fwi_boxes_add(fwi_boxes *boxes, const fwi_box *box)
{
    for (int k = 0; k < 3; k++) {
        boxes->low[k][boxes->count] = box->low[k];
        boxes->high[k][boxes->count] = box->high[k];
    }
    boxes->count++;
}

static inline fwi_box fwi_boxes_at(const fwi_boxes *boxes, uint32_t i)
{
    return (fwi_box){{boxes->low[0][i], boxes->low[1][i], boxes->low[2][i]},
                     {boxes->high[0][i], boxes->high[1][i], boxes->high[2][i]}};
}

/* What a box must touch: each plane in the mask, and a sphere unless its radius is 0. */
typedef struct fwi_volume {
    fwi_frustum frustum;
    int planes;
    float centre[3], radius;
} fwi_volume;

/* Lists, in order, the boxes that may be in the volume, and returns how many there are. */
FWI_DECLARE_KERNEL(uint32_t, fwi_boxes_cull,
                   (const fwi_boxes *boxes, const fwi_volume *volume, uint32_t *survivors));

#endif
