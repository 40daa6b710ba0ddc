#include "view/cull/culler.h"

bool fwi_culler_begin(fwi_culler *culler, const fwi_layer *layer)
{
    const uint32_t most = (uint32_t)layer->piece_count;
    if (!fwi_reserve(&culler->allocator, &culler->nodes, (most + 1) * sizeof(fwi_node *)) ||
        !fwi_reserve(&culler->allocator, &culler->boxes, fwi_boxes_bytes(most)) ||
        !fwi_reserve(&culler->allocator, &culler->survivors,
                     (most + FWI_BOX_SLACK) * sizeof(uint32_t)))
        return false;
    culler->candidates = fwi_boxes_in(culler->boxes.data, most);
    return true;
}

fwi_visible fwi_culler_end(fwi_culler *culler, const fwi_sight *sight)
{
    const fwi_node **nodes = culler->nodes.data;
    uint32_t *survivors = culler->survivors.data;
    const uint32_t inside = FWI_PICK_KERNEL(culler->simd, fwi_boxes_cull)(
        &culler->candidates, &sight->volume, survivors);
    const uint32_t count =
        fwi_horizon_filter(&culler->horizon, &culler->candidates, survivors, inside);
    for (uint32_t i = 0; i < count; i++)
        nodes[i] = nodes[survivors[i]];
    return (fwi_visible){nodes, count};
}

size_t fwi_culler_bytes(const fwi_culler *culler)
{
    return culler->nodes.size + culler->boxes.size + culler->survivors.size +
           culler->horizon.sectors.size;
}

void fwi_culler_destroy(fwi_culler *culler)
{
    fwi_free(culler->allocator, culler->nodes.data);
    fwi_free(culler->allocator, culler->boxes.data);
    fwi_free(culler->allocator, culler->survivors.data);
    fwi_free(culler->allocator, culler->horizon.sectors.data);
}
