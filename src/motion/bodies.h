/* A set of bodies' insides. */
#ifndef FWI_BODIES_H
#define FWI_BODIES_H

#include <farwood/bodies.h>

#include "motion/body_grid.h"
#include "motion/collider.h"

typedef struct fwi_body_slot {
    fw_body body;
    uint32_t generation; /* odd while it holds a body */
    uint32_t next_free;  /* counted from 1 */
} fwi_body_slot;

struct fw_bodies {
    fw_collider *collider;
    fw_allocator allocator;
    double cell_size;
    fwi_buffer slots;
    uint32_t slot_count, count, first_free;

    fwi_body_grid grid;
    bool grid_is_current; /* it holds each body as it is now */
    fwi_buffer flights, queue, contacts, all, ids, pairs;
};

static inline fwi_body_slot *fwi_body_slot_at(const fw_bodies *bodies, uint32_t slot)
{
    return (fwi_body_slot *)bodies->slots.data + slot;
}

static inline bool fwi_body_is_alive(const fw_bodies *bodies, uint32_t slot)
{
    return fwi_body_slot_at(bodies, slot)->generation & 1;
}

static inline fw_body_id fwi_body_id(const fw_bodies *bodies, uint32_t slot)
{
    return (uint64_t)fwi_body_slot_at(bodies, slot)->generation << 32 | slot;
}

/* Empties the grid, with cells for bodies that are `gap` wider and move for `seconds`. */
bool fwi_bodies_reset_grid(fw_bodies *bodies, double gap, double seconds);

#endif
