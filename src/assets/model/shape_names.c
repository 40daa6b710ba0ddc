#include "assets/model/model.h"

#include <string.h>

const char *fw_tree_shape_name(uint32_t index)
{
    static const char *const names[FWI_SHAPE_COUNT] = {
        "pine",   "oak",       "birch",     "cactus",   "poplar", "palm",   "bush",
        "rock",   "grass",     "tent",      "campfire", "spruce", "acacia", "kapok",
        "willow", "dead_tree", "sagebrush", "fern",     "reeds"};
    return index < FWI_SHAPE_COUNT ? names[index] : NULL;
}

fwi_shape fwi_shape_find(const char *name)
{
    fwi_shape shape = 0;
    while (shape < FWI_SHAPE_COUNT && strcmp(fw_tree_shape_name(shape), name) != 0)
        shape++;
    return shape;
}
