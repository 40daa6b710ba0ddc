/* Inland, a reflection in the sea would cost as much as the picture, and nothing would show it. */
#include "base/maths.h"
#include "view/layers/blocks/chunk.h"
#include "view/layers/blocks/chunks.h"

/* The sea's surface is the top of the nodes whose y is -1, at every level. */
static bool shows_sea(const fwi_sight *sight, const fwi_node *node, int planes)
{
    const fwi_box box = fwi_node_cube(node, sight->eye);
    planes = fwi_frustum_cuts(&sight->volume.frustum, planes, &box);
    const double x = fwi_outside(0, box.low[0], box.high[0]);
    const double z = fwi_outside(0, box.low[2], box.high[2]), range = sight->volume.radius;
    if (planes == FWI_OUTSIDE || (range > 0 && x * x + z * z > range * range))
        return false;
    if (node->split < 1 && node->piece.contents & FWI_HAS_TRANSLUCENT)
        return true;
    for (int i = FWI_OCTANTS / 2; node->split > 0 && i < FWI_OCTANTS; i++)
        if (shows_sea(sight, &node->children[i], planes))
            return true;
    return false;
}

bool fwi_chunks_show_sea(const fwi_chunks *chunks, const fwi_sight *sight)
{
    /* A mirrored sight's near plane is the surface itself, which those nodes only touch. */
    const int planes = sight->volume.planes & ~(1 << 4);
    bool shown = false;
    FWI_EACH_READY_ROOT(&chunks->layer, root)
    shown = shown || (root->key.y == -1 && shows_sea(sight, root, planes));
    return shown;
}
