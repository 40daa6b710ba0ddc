/* What the mesher of smooth ground and fw_gl must agree on. */
#ifndef FWI_GROUND_LAYOUT_H
#define FWI_GROUND_LAYOUT_H

/* A skirt leans out by a step of its tile's grid, divided by this. ground.vert.glsl has it too. */
enum { FWI_SKIRT_STEEPNESS = 16 };

/* What fw_gl stores for ground that has maps, and so what a view counts. */
enum { FWI_GROUND_VERTEX_BYTES = 8, FWI_GROUND_TEXEL_BYTES = 6 /* of both maps together */ };

#endif
