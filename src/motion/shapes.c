/* Hands the solids of a box to a host's own physics engine. */
#include "base/error.h"
#include "motion/solids.h"

typedef struct shape_listing {
    fw_collider *collider;
    const fw_shape_visitor *visitor;
    fwi_bounds box;
} shape_listing;

static bool list_face(const shape_listing *h, const fwi_solid *solid, int axis, int outwards)
{
    const fw_block_place place = solid->place;
    const fw_shape_box *box = solid->box;
    int32_t beyond[3] = {place.x, place.y, place.z};
    beyond[axis] += outwards;
    const bool on_side = outwards > 0 ? box->high[axis] == 1 : box->low[axis] == 0;
    if (on_side && fwi_matter_at(h->collider, beyond[0], beyond[1], beyond[2]) & FWI_MATTER_SOLID)
        return true;
    fw_vec3 corners[4];
    for (int n = 0; n < 4; n++) {
        double at[3] = {place.x, place.y, place.z};
        const int u = (axis + 3 + outwards) % 3, v = (axis + 3 - outwards) % 3;
        at[axis] += outwards > 0 ? box->high[axis] : box->low[axis];
        at[u] += n == 1 || n == 2 ? box->high[u] : box->low[u];
        at[v] += n >= 2 ? box->high[v] : box->low[v];
        corners[n] = (fw_vec3){at[0], at[1], at[2]};
    }
    const fw_shape_visitor *v = h->visitor;
    return h->collider->result == FW_OK && v->triangle(v->user, corners) &&
           v->triangle(v->user, (fw_vec3[]){corners[0], corners[2], corners[3]});
}

static bool list_solid(void *user, const fwi_solid *solid)
{
    const shape_listing *h = user;
    const fw_shape_visitor *v = h->visitor;
    if (solid->kind == FW_HIT_TREE)
        return !v->trunk || v->trunk(v->user, &solid->trunk->shape);
    if (solid->kind == FW_HIT_PROP && !solid->triangle)
        return !v->triangle || fwi_prop_shape_visit(solid->prop, &h->box, v->triangle, v->user);
    if (solid->kind != FW_HIT_BLOCK)
        return !v->triangle ||
               v->triangle(v->user, solid->kind == FW_HIT_PROP ? solid->triangle : solid->corners);
    for (int face = 0; v->triangle && face < 6; face++)
        if (!list_face(h, solid, face / 2, face % 2 ? 1 : -1))
            return false;
    return true;
}

fw_result fw_collider_shapes(fw_collider *collider, fw_vec3 low, fw_vec3 high,
                             const fw_shape_visitor *visitor, fw_error *error)
{
    if (!collider)
        return FWI_NULL_HANDLE(error, "the collider");
    const fw_vec3 size = fwi_along(high, low, -1);
    if (!fwi_in_range(low) || !fwi_in_range(high) || size.x < 0 || size.y < 0 || size.z < 0)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "a box must lie within %g m of the origin, with its lowest corner first",
                        FW_MAX_COORDINATE);

    /* A thin box costs as much as the entries that it passes through. */
    const bool blocks = collider->has_blocks;
    const double cell_x = fwi_min(collider->cell_x, FWI_ENTRY_SIDE);
    const double cell_z = fwi_min(collider->cell_z, FWI_ENTRY_SIDE);
    const double cells = fwi_max(size.x / cell_x, FWI_ENTRY_SIDE) *
                         fwi_max(size.z / cell_z, FWI_ENTRY_SIDE) *
                         (blocks ? fwi_max(size.y, FWI_ENTRY_SIDE) : 1);
    if (cells > FW_MAX_BOX_BLOCKS)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "the box covers %.3g %s; the limit is 2^30", cells,
                        blocks ? "blocks" : "cells");
    fwi_collider_begin(collider, error);
    fwi_solids_visit(collider, low, high, list_solid,
                     &(shape_listing){collider, visitor, {low, high}});
    return collider->result;
}
