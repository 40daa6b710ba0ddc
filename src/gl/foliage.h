/* Sprays of leaves or needles: small cards that are strewn over the crown of a plant's mesh. */
#ifndef FWI_GL_FOLIAGE_H
#define FWI_GL_FOLIAGE_H

#include "gl/renderer.h"

/* `SPRAYS` in vertex.glsl. Any first few of them are spread over the whole crown. */
enum { FWI_SPRAYS = 1200, FWI_SPRAY_PICTURE_BYTES = 256 * 128 * 4 };

/* Writes four vertices and six indices for each. False if the mesh has nothing green. */
bool fwi_foliage_strew(const fwi_gl_vertex *vertices, const uint16_t *indices, uint32_t index_count,
                       fw_foliage kind, fwi_gl_vertex *out_vertices, uint16_t *out_indices);

/* Leaves on the left and needles on the right: red is a shade, and green and blue a tilt. */
fw_image fwi_foliage_paint(uint8_t rgba[FWI_SPRAY_PICTURE_BYTES]);

#endif
