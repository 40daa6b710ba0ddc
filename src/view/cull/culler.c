#include "view/cull/culler.h"

#include "base/maths.h"

static void refit(fwi_node *node)
{
    node->changed = false;
    if (node->split == 0) {
        node->min_y = node->piece.min_y - node->overhang;
        node->max_y = node->piece.max_y;
        return;
    }
    node->min_y = INFINITY;
    node->max_y = -INFINITY;
    for (fwi_node *child = node->children; child < node->children + 4; child++) {
        refit(child);
        node->min_y = fwi_minf(node->min_y, child->min_y);
        node->max_y = fwi_maxf(node->max_y, child->max_y);
    }
}

void fwi_layer_refit(const fwi_layer *layer)
{
    for (uint32_t n = 0; n < layer->side * layer->side; n++)
        if (layer->roots[n] && layer->roots[n]->state == FWI_READY)
            refit(layer->roots[n]);
}

typedef struct walk {
    const fwi_sight *sight;
    fwi_culler *culler;
} walk;

/* Inner nodes are tested here, against the planes that cut their parent; leaves later, together. */
static void gather(const walk *w, const fwi_node *node, int planes)
{
    const fwi_box box = fwi_node_box(node, node->min_y, node->max_y, w->sight->eye);
    if (fwi_sight_stops_at(w->sight, node)) {
        fwi_culler_add(w->culler, node, &box);
        return;
    }
    planes = fwi_frustum_cuts(&w->sight->volume.frustum, planes, &box);
    if (planes == FWI_OUTSIDE)
        return;
    const int nearest = (box.low[0] + box.high[0] < 0) | (box.low[2] + box.high[2] < 0) << 1;
    for (int i = 0; i < 4; i++)
        gather(w, &node->children[nearest ^ i], planes);
}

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

void fwi_culler_gather(fwi_culler *culler, const fwi_layer *layer, const fwi_sight *sight)
{
    const walk w = {sight, culler};
    const double scale = fwi_level_scale(layer->root_level);
    const int64_t x = fwi_floor(sight->eye.x / (layer->size_x * scale));
    const int64_t z = fwi_floor(sight->eye.z / (layer->size_z * scale));
    for (uint32_t j = 0; j <= layer->side; j++) {
        for (uint32_t i = 0; i <= layer->side; i++) {
            const fwi_node *root =
                fwi_layer_root(layer, x + fwi_outwards(i), 0, z + fwi_outwards(j));
            if (root && root->min_y <= root->max_y)
                gather(&w, root, sight->volume.planes);
        }
    }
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
