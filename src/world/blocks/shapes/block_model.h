/*
 * A host's model as the shape of a block.
 *
 * A face of a shape has one tile and no colours of its own. So a model gets two tiles: its texture,
 * and a palette in which each triangle of one flat colour points at a single texel.
 */
#ifndef FWI_BLOCK_MODEL_H
#define FWI_BLOCK_MODEL_H

#include "world/blocks/shapes/shape_draft.h"

/* Indices into a type's tiles. */
enum { FWI_MODEL_TEXTURE_TILE, FWI_MODEL_PALETTE_TILE };
enum { FWI_PALETTE_SIDE = 16 };

/*
 * Checks the type's model, and replaces it by a copy that lies within the cell and has one tier.
 * A copy of that copy is the same.
 */
fw_result fwi_block_model_copy(fw_block_desc *type, fwi_arena *arena, fw_error *error);

/* A model shows its own colours unless the type has a texture or a colour. */
static inline bool fwi_shows_model_colors(const fw_block_desc *type)
{
    bool styled = type->color[0] | type->color[1] | type->color[2] | type->color[3];
    for (size_t face = 0; face < FWI_COUNT(type->textures); face++)
        styled |= type->textures[face] != NULL;
    return type->model && !styled;
}

typedef struct fwi_model_paint {
    uint8_t palette[FWI_PALETTE_SIDE * FWI_PALETTE_SIDE][4];
    uint32_t color_count;
    bool textured;           /* some triangles show the texture */
    uint8_t texture_tint[3]; /* the mean colour of their vertices */
    uint8_t mean[4];         /* of the whole surface */
} fwi_model_paint;

/* These two take a model that was copied. */
void fwi_model_paint_init(fwi_model_paint *paint, const fw_model *model);

/* Adds the faces, and the model's bounds if the draft has no box. */
void fwi_draft_model(fwi_shape_draft *draft, const fw_block_desc *type);

#endif
