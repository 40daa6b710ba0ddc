/*
 * Reads the paint on smooth ground.
 *
 * Paint has a lattice of its own, FWI_PAINT_STEP apart whatever the size of the ground's cells. A
 * record holds runs of 32² texels, and a texel's value is a fwi_blend. At level 0 the texels lie on
 * the lattice's corners. Each texel above lies in the middle of the four that it stands for.
 */
#ifndef FWI_EDITS_PAINT_H
#define FWI_EDITS_PAINT_H

#include "world/edits/record.h"
#include "world/materials/blend.h"

/* The level to read for samples that are `step` metres apart. No line slips between them. */
uint32_t fwi_paint_level(double step);

/* The levels of ground whose tiles read that level of paint, or else the next above. */
void fwi_paint_ground_levels(const fw_world *world, uint32_t level, uint32_t *out_first,
                             uint32_t *out_end);

/* What stands for four texels from afar. Any of them, and the result, may be FWI_UNEDITED. */
uint32_t fwi_paint_merge(const uint32_t texels[4]);

/* Whether any paint of that level may show in the region. */
bool fwi_paint_touches(const fw_world *world, fw_region region, uint32_t level);

/* Whether it may differ from place to place there. */
bool fwi_paint_varies(const fw_world *world, fw_region region, uint32_t level);

/* Holds the records that were read last, so that neighbouring places need no look-up. */
typedef struct fwi_paint_reader {
    struct fwi_edits *edits; /* NULL if the world has no paint */
    uint32_t level;
    struct fwi_held_paint {
        int64_t x, z;
        fwi_words *runs;
        bool is_known;
    } held[4];
} fwi_paint_reader;

/* End it with fwi_paint_end(). */
fwi_paint_reader fwi_paint_begin(const fw_world *world, uint32_t level);
void fwi_paint_end(fwi_paint_reader *reader);

/* Interpolates between the texels around a place. */
fwi_blend fwi_paint_at(fwi_paint_reader *reader, double x, double z);

#endif
