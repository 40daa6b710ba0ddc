/*
 * Replaces the pieces that edits have outdated, all in one update, so that no frame shows half an
 * edit. Each is built again as a twin of its node, which is drawn as it was until then.
 */
#include "view/streamer.h"

/* Up to this many are built at once, on the calling thread. That covers any edit by hand. */
enum { MOST_BUILT_AT_ONCE = 48 };

typedef enum step { COUNT, REQUEST, BUILD, SWAP } step;

static bool is_due(const fwi_node *node)
{
    return node->outdated && node->state == FWI_READY;
}

/* Returns how many still lack a twin that is ready. */
static uint32_t take_step(fwi_streamer *streamer, fwi_layer *layer, fwi_node *node, step what)
{
    if (node->twin && node->twin->outdated)
        fwi_streamer_drop_root(streamer, layer, &node->twin);
    if (is_due(node) && !node->twin && what != COUNT)
        node->twin = fwi_streamer_new_nodes(streamer, layer, node->key, NULL);
    if (node->twin && node->twin->state != FWI_READY && what == BUILD)
        fwi_streamer_build_now(streamer, layer, &node->twin);
    if (node->twin && node->twin->state != FWI_READY && what == REQUEST)
        fwi_streamer_request(streamer, node->twin, FWI_TWIN_URGENCY);

    if (node->twin && what == SWAP) {
        const fwi_piece old = node->piece;
        const uint32_t old_id = node->mesh_id;
        const bool had_mesh = node->has_mesh;
        node->piece = node->twin->piece;
        node->mesh_id = node->twin->mesh_id;
        node->has_mesh = node->twin->has_mesh;
        node->twin->piece = old;
        node->twin->mesh_id = old_id;
        node->twin->has_mesh = had_mesh;
        node->outdated = false;
        fwi_streamer_drop_root(streamer, layer, &node->twin);
    }

    uint32_t lacking = is_due(node) && !(node->twin && node->twin->state == FWI_READY);
    for (uint32_t i = 0; node->children && i < fwi_layer_fanout(layer); i++)
        lacking += take_step(streamer, layer, &node->children[i], what);
    return lacking;
}

static uint32_t walk(fwi_streamer *streamer, fwi_layer *layer, step what)
{
    uint32_t lacking = 0;
    for (uint32_t n = 0; n < fwi_layer_slots(layer); n++)
        lacking += layer->roots[n] ? take_step(streamer, layer, layer->roots[n], what) : 0;
    return lacking;
}

void fwi_streamer_refresh(fwi_streamer *streamer, fwi_layer *layer, bool may_wait)
{
    if (layer->outdate)
        layer->outdate(layer);
    if (!layer->outdated)
        return;
    const uint32_t lacking = walk(streamer, layer, COUNT);
    const bool now = lacking <= MOST_BUILT_AT_ONCE && !may_wait;
    if (lacking == 0 || (now && walk(streamer, layer, BUILD) == 0)) {
        walk(streamer, layer, SWAP);
        layer->outdated = false;
    }
}

void fwi_streamer_request_twins(fwi_streamer *streamer, fwi_layer *layer)
{
    if (!layer->outdated)
        return;
    walk(streamer, layer, REQUEST);
    streamer->survey.complete = false;
}
