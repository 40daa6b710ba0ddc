#include "assets/model/model.h"

const char *fw_tree_shape_name(uint32_t index)
{
    static const char *const names[FWI_SHAPE_COUNT] = {"pine",   "oak",  "birch",   "cactus",
                                                       "poplar", "palm", "bush",    "rock",
                                                       "grass",  "tent", "campfire"};
    return index < FWI_SHAPE_COUNT ? names[index] : NULL;
}
