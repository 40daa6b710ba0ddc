/* Sorts a chunk's blocks by what they do to light. A row has few kinds, so each is done at once. */
#include "light/optics.h"

#include "base/bits.h"
#include "base/light_levels.h"

typedef struct material {
    uint32_t clear, murky; /* all ones or 0 */
    fwi_optic_feature feature;
    bool is_feature;
    uint16_t block;
} material;

/*
 * A coarse cell is either opaque or clear. Crowns are clear, as they are in chunks that need no
 * light. So is water that lies in columns, since they give its true depth.
 */
static uint8_t coarse_absorption(const fw_world *world, uint16_t block)
{
    const fwi_registry *registry = world->registry;
    const fw_block_type *type = &registry->shown.types[block];
    if (registry->looks[1][block] == FW_LOOK_OPAQUE)
        return type->look == FW_LOOK_CUT_OUT ? 0 : FW_MAX_LIGHT;
    return type->fluid != FW_AIR && !world->generator->ops->columns;
}

OUT_OF_LINE material material_of(const fw_world *world, uint32_t level, uint16_t block)
{
    const fw_block_type *type = &world->registry->shown.types[block];
    const uint8_t absorption = level ? coarse_absorption(world, block) : type->absorption;
    const bool is_opaque = absorption >= FWI_OPAQUE_ABSORPTION;
    const fwi_optic_feature feature = {.light = fwi_light_of_color(type->light),
                                       .absorption = absorption > 1 && !is_opaque ? absorption : 0,
                                       .covers = is_opaque || level ? 0 : type->covers};
    return (material){absorption == 0 ? UINT32_MAX : 0, absorption == 1 ? UINT32_MAX : 0, feature,
                      feature.light || feature.absorption || feature.covers, block};
}

void FWI_KERNEL(fwi_optics_read)(const fw_world *world, uint32_t level, const uint16_t *blocks,
                                 fwi_optics_scratch *scratch)
{
    enum { KNOWN = 32 };
    material known[KNOWN];
    for (size_t i = 0; i < KNOWN; i++)
        known[i].block = FW_NO_BLOCK;
    scratch->feature_count = 0;
    for (uint32_t row = 0; row < FWI_CHUNK_ROWS; row++) {
        const uint16_t *ids = &blocks[fwi_optics_row_start(row)];
        uint32_t clear = 0, murky = 0, left = UINT32_MAX;
        do {
            const uint16_t block = ids[lowest_bit(left)];
            const uint32_t cells = bits_equal_to(ids, block);
            material *m = &known[block % KNOWN];
            if (m->block != block)
                *m = material_of(world, level, block);
            clear |= cells & m->clear;
            murky |= cells & m->murky;
            if (m->is_feature) {
                fwi_optic_feature *feature = &scratch->features[scratch->feature_count++];
                *feature = m->feature;
                feature->cells = cells;
                feature->row = (uint16_t)row;
            }
            left &= ~cells;
        } while (left);
        scratch->clear[row] = clear;
        scratch->murky[row] = murky;
    }
}
