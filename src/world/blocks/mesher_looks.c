#include "world/blocks/mesher_looks.h"

#include "base/shaped_quads.h"
#include "world/blocks/states.h"

fw_block_look fwi_near_look(const fw_block_type *type)
{
    const bool flows = type->liquid && (type->fluid_level < FW_SOURCE_LEVEL || type->fluid_falling);
    if (type->shape != FW_BLOCK_CUBE || (flows && type->look != FW_LOOK_INVISIBLE))
        return FWI_LOOK_SHAPED;
    return type->look;
}

/* Whether a roof or a wall could be built of it. Anything thinner would swell into a large cube. */
static bool is_bulky(const fw_block_type *type)
{
    if (type->shape == FW_BLOCK_CUBE || type->shape == FW_BLOCK_PANE)
        return true;
    if (type->shape == FW_BLOCK_DOOR)
        return !fwi_state_of(type).open;
    float volume = 0;
    for (uint32_t i = 0; i < type->variants->box_count; i++) {
        const fw_shape_box *box = &type->variants->boxes[i];
        volume += (box->high[0] - box->low[0]) * (box->high[1] - box->low[1]) *
                  (box->high[2] - box->low[2]);
    }
    return type->solid && volume >= 0.25f;
}

/* From afar the holes in leaves are too small to see, and so are plants. */
fw_block_look fwi_far_look(const fw_block_type *type)
{
    if (type->look >= FW_LOOK_CROSS || !is_bulky(type))
        return FW_LOOK_INVISIBLE;
    return type->look == FW_LOOK_CUT_OUT ? FW_LOOK_OPAQUE : type->look;
}
