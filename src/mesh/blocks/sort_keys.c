#include "mesh/blocks/sort_keys.h"

#include "mesh/blocks/shapes.h"

static uint32_t middle_of(const fw_shape_face *face, const struct fwi_key_part *part)
{
    const float(*c)[3] = face->corners;
    const unsigned k = part->axis, steps = 1u << part->bits;
    return (uint32_t)fwi_clamp((c[0][k] + c[1][k] + c[2][k] + c[3][k]) / 4.0 * steps, 0, steps - 1);
}

/* No two faces of one box overlap on screen, and leaving them unsorted saves draws. */
static bool is_one_box(const fw_quad *quad, const fw_registry *registry)
{
    uint32_t number;
    return registry->types[quad->block].shape != FW_BLOCK_CUSTOM &&
           fwi_shape_variant_of(registry, quad, &number)->box_count == 1;
}

uint32_t fwi_sort_key(const fw_quad *quad, const fw_registry *registry)
{
    const fw_shape_face *face =
        quad->slope == FWI_SHAPE_QUAD ? fwi_shape_face_of(registry, quad) : NULL;
    const bool is_sloping = quad->slope == FWI_FLOWING_QUAD && quad->face == FW_FACE_TOP &&
                            fwi_quad_detail(quad) != FWI_FULL_HEIGHTS;
    const unsigned side = face ? face->side : is_sloping ? FW_NO_SIDE : quad->face;
    const unsigned parts = face && !is_one_box(quad, registry) ? FWI_KEY_PARTS : FWI_CELL_PARTS;
    uint32_t key = 0;
    for (unsigned n = 0; n < parts; n++) {
        const struct fwi_key_part *part = &fwi_key_parts[n];
        const uint32_t plane = 2u * quad->position[part->axis];
        if (part->axis == side / 2) /* within a plane, order does not matter */
            return key | (plane + 2 * (side & 1)) << part->shift;
        key |= (n < FWI_CELL_PARTS ? plane + 1 : middle_of(face, part)) << part->shift;
    }
    return key;
}
