#include "model/model.h"

const char *fw_builtin_shape(uint32_t index)
{
    static const char *const names[FWI_SHAPE_COUNT] = {"pine",   "oak",  "birch",   "cactus",
                                                       "poplar", "palm", "bush",    "rock",
                                                       "grass",  "tent", "campfire"};
    return index < FWI_SHAPE_COUNT ? names[index] : NULL;
}
