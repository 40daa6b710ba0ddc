/* The corners of the quads of shapes and liquids. block_shapes.glsl does the same. */
#include "mesh/blocks/shapes.h"

/* Water lies this far inside a waterlogged cell, so that it never fights with the shape's faces. */
#define WATER_INSET (1.0f / 512)

const fw_block_geometry *fwi_shape_variant_of(const fw_registry *registry, const fw_quad *quad,
                                              uint32_t *out_face)
{
    const fw_block_geometry *variant = registry->types[quad->block].variants;
    for (*out_face = fwi_quad_detail(quad); *out_face >= variant->face_count; variant++)
        *out_face -= variant->face_count;
    return variant;
}

const fw_shape_face *fwi_shape_face_of(const fw_registry *registry, const fw_quad *quad)
{
    uint32_t face;
    const fw_block_geometry *variant = fwi_shape_variant_of(registry, quad, &face);
    return &variant->faces[face];
}

void fwi_lower_liquid_corner(const fw_quad *quad, fw_corner *corner)
{
    float *at = corner->position;
    if (quad->slope == FWI_STILL_QUAD) {
        at[quad->face / 2] += quad->face & 1 ? -WATER_INSET : WATER_INSET;
    } else if (at[1] > (float)quad->position[1]) {
        const float drop =
            1 - fwi_surface_height(fwi_quad_detail(quad), at[0] > (float)quad->position[0],
                                   at[2] > (float)quad->position[2]);
        at[1] -= drop;
        corner->uv[1] += quad->face == FW_FACE_TOP ? 0 : drop;
    }
}

void fw_quad_shape_corners(const fw_quad *quad, const fw_registry *registry,
                           fw_corner out_corners[4])
{
    fw_quad_corners(quad, out_corners);
    if (quad->slope != FWI_SHAPE_QUAD || !registry)
        return;
    const fw_shape_face *face = fwi_shape_face_of(registry, quad);

    /* The ring starts at its second corner if that gives the better diagonal. */
    const int u = fwi_face_u(quad->face), v = fwi_face_v(quad->face);
    const int turn = out_corners->position[u] > (float)quad->position[u] ||
                     out_corners->position[v] > (float)quad->position[v];
    for (int i = 0; i < 4; i++) {
        fw_corner *corner = &out_corners[i];
        for (int k = 0; k < 3; k++)
            corner->position[k] = (float)quad->position[k] + face->corners[(i + turn) % 4][k];
        memcpy(corner->normal, face->normal, sizeof corner->normal);
        memcpy(corner->uv, face->uv[(i + turn) % 4], sizeof corner->uv);
    }
}
