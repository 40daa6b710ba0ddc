/* Hands the solids of a box to a host's own physics engine. */
#include "base/error.h"
#include "motion/solids.h"
#include "world/blocks/blocks.h"

typedef struct handover {
    fw_collider *collider;
    const fw_shape_visitor *visitor;
} handover;

static bool hand_face(const handover *h, fw_block_place place, int axis, int outwards)
{
    int32_t beyond[3] = {place.x, place.y, place.z};
    beyond[axis] += outwards;
    if (fwi_matter_at(h->collider, beyond[0], beyond[1], beyond[2]) == FWI_MATTER_SOLID)
        return true;
    fw_vec3 corners[4];
    for (int n = 0; n < 4; n++) {
        double at[3] = {place.x, place.y, place.z};
        at[axis] += outwards > 0;
        at[(axis + 3 + outwards) % 3] += n == 1 || n == 2;
        at[(axis + 3 - outwards) % 3] += n >= 2;
        corners[n] = (fw_vec3){at[0], at[1], at[2]};
    }
    const fw_shape_visitor *v = h->visitor;
    return h->collider->result == FW_OK && v->triangle(v->user, corners) &&
           v->triangle(v->user, (fw_vec3[]){corners[0], corners[2], corners[3]});
}

static bool hand_over(void *user, const fwi_solid *solid)
{
    const handover *h = user;
    const fw_shape_visitor *v = h->visitor;
    if (solid->kind == FW_HIT_TREE)
        return !v->trunk || v->trunk(v->user, &solid->trunk->shape);
    if (solid->kind == FW_HIT_GROUND)
        return !v->triangle || v->triangle(v->user, solid->corners);
    for (int face = 0; v->triangle && face < 6; face++)
        if (!hand_face(h, solid->place, face / 2, face % 2 ? 1 : -1))
            return false;
    return true;
}

fw_result fw_collider_shapes(fw_collider *collider, fw_vec3 low, fw_vec3 high,
                             const fw_shape_visitor *visitor, fw_error *error)
{
    const fw_world *world = collider->world;
    const fw_vec3 size = fwi_along(high, low, -1);
    if (!fwi_in_range(low) || !fwi_in_range(high) || size.x < 0 || size.y < 0 || size.z < 0)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "a box must lie within %g m of the origin, with its lowest corner first",
                        FW_MAX_COORDINATE);

    /* A thin box costs as much as the parcels that it passes through. */
    const bool blocks = fwi_is_blocks(world);
    const double cell_x = blocks ? 1 : fwi_min(world->cell_x, FWI_PARCEL);
    const double cell_z = blocks ? 1 : fwi_min(world->cell_z, FWI_PARCEL);
    const double cells = fwi_max(size.x / cell_x, FWI_PARCEL) *
                         fwi_max(size.z / cell_z, FWI_PARCEL) *
                         (blocks ? fwi_max(size.y, FWI_PARCEL) : 1);
    if (cells > FW_MAX_BOX_BLOCKS)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "the box covers %.3g %s; the limit is 2^30", cells,
                        blocks ? "blocks" : "cells");
    fwi_collider_begin(collider, error);
    fwi_solids_visit(collider, low, high, hand_over, &(handover){collider, visitor});
    return collider->result;
}
