/* Leaf cards: small textured quads of leaves or needles, scattered over a plant's crown. */
#ifndef FWI_GL_LEAF_CARDS_H
#define FWI_GL_LEAF_CARDS_H

#include "gl/device/meshes/vertex.h"

enum {
    FWI_GL_LEAF_CARDS = 1200, /* for each mesh; must equal LEAF_CARDS in vertex.glsl */
    FWI_GL_LEAF_TEXTURE_BYTES = 256 * 128 * 4
};

/*
 * Writes four vertices and six indices for each card. Any prefix of the cards covers the whole
 * crown evenly, so a far tree draws only the first few. Returns false if no triangle is green.
 */
bool fwi_gl_leaf_cards_scatter(const fwi_gl_vertex *vertices, const uint16_t *indices,
                               uint32_t index_count, fw_foliage kind, fwi_gl_vertex *out_vertices,
                               uint16_t *out_indices);

/*
 * Paints the cards' texture, with leaves on the left and needles on the right. Red holds the
 * brightness, and green and blue tilt the normal.
 */
fw_image fwi_gl_leaf_cards_paint(uint8_t rgba[FWI_GL_LEAF_TEXTURE_BYTES]);

#endif
