/* Marks the chunks whose blocks or light an edit has changed. */
#include "view/layers/blocks/chunks.h"

#include "world/edits/snapshot.h"

/* Looking at the blocks spares chunks, but takes too long for each of many changes. */
enum { MOST_CLOSE_LOOKS = 8 };

/* An edited chunk may have detail anywhere. Returns false if that was known. */
static bool expect_detail(fwi_node *node)
{
    const float error = fwi_chunks_full_error(node->layer->context, node->key.level);
    const bool is_news = node->piece.error != error || fwi_chunk_of(node)->awaits;
    node->piece.error = error;
    node->piece.is_hidden = false;
    fwi_chunk_of(node)->awaits = 0;
    return is_news;
}

/* One of a replacement's `marks`: an edit that its job may have missed lies below its level. */
enum { EDITED_BELOW };

void fwi_chunks_finish_replacement(fwi_node *replacement)
{
    if (replacement->marks[EDITED_BELOW])
        expect_detail(replacement);
}

static void mark_node(fwi_chunks *chunks, fwi_node *node, const fwi_change *change)
{
    const fwi_node_key key = node->key;
    const fwi_cells padded = fwi_chunk_cells(key.x, key.y, key.z, key.level, 1);
    const fwi_cells common = fwi_cells_common(fwi_cells_coarser(change->cells, key.level), &padded);
    if (fwi_cells_are_empty(&common) || key.level < change->first_level)
        return;
    if (node->state == FWI_READY && expect_detail(node))
        fwi_node_redraw(&chunks->layer, node, &node->piece_revision);
    if (key.level < change->end_level || node->state != FWI_READY)
        fwi_node_outdate(&chunks->layer, node);
    else if (node->replacement)
        node->replacement->marks[EDITED_BELOW] = true;
    for (int i = 0; node->children && i < 8; i++)
        mark_node(chunks, &node->children[i], change);
}

typedef struct edit_follower {
    fwi_chunks *chunks;
    uint32_t close_looks;

    /* Of the change in hand. */
    const fwi_cells *changed;
    uint32_t level;
    fwi_light_change light;
    bool is_tight; /* `light` will not get any tighter */
} edit_follower;

static bool meets(const fwi_node *node, const fwi_cells *cells)
{
    const fwi_node_key key = node->key;
    const fwi_cells padded = fwi_chunk_cells(key.x, key.y, key.z, key.level, 1);
    const fwi_cells common = fwi_cells_common(fwi_cells_coarser(*cells, key.level), &padded);
    return !fwi_cells_are_empty(&common);
}

static void look_closely(edit_follower *f)
{
    const fwi_cells *c = f->changed;
    f->is_tight = true;
    if (!fwi_land_is_ready(f->chunks->world, (fw_region){(double)c->low[0] - FWI_QUERY_REACH,
                                                         (double)c->low[2] - FWI_QUERY_REACH,
                                                         (double)c->high[0] + FWI_QUERY_REACH,
                                                         (double)c->high[2] + FWI_QUERY_REACH}))
        return; /* the loose bound stays */
    fwi_snapshot snapshot;
    f->light = fwi_light_change_find(fwi_snapshot_take(f->chunks->world, &snapshot), c);
    fwi_snapshot_release(&snapshot);
    f->close_looks++;
}

static bool may_differ_in_light(edit_follower *f, const fwi_node *node)
{
    if (!fwi_chunk_has_quads(node))
        return false;
    if (!f->is_tight)
        look_closely(f);
    const fwi_chunk *chunk = fwi_chunk_of(node);
    return !(chunk->is_dark && f->light.is_dark) &&
           meets(node, chunk->has_block_light ? &f->light.any : &f->light.fresh);
}

static void mark_light(edit_follower *f, fwi_node *node)
{
    if (!meets(node, &f->light.any))
        return;
    for (int i = 0; node->key.level > f->level && node->children && i < 8; i++)
        mark_light(f, &node->children[i]);
    if (node->key.level != f->level)
        return;
    if (node->state != FWI_READY)
        fwi_node_outdate(&f->chunks->layer, node);
    else if (node->outdated || node->has_old_light || may_differ_in_light(f, node))
        fwi_node_outdate_light(&f->chunks->layer, node);
}

static void mark_edit(void *user, const fwi_change *change)
{
    edit_follower *f = user;
    fwi_layer *layer = &f->chunks->layer;
    for (uint32_t n = 0; n < fwi_layer_slots(layer); n++)
        if (layer->roots[n])
            mark_node(f->chunks, layer->roots[n], change);
    f->changed = &change->cells;
    for (f->level = change->first_level; f->level < change->end_level; f->level++) {
        f->light = fwi_light_change_bound(f->changed, f->level);
        f->is_tight = f->level > 0 || f->close_looks == MOST_CLOSE_LOOKS;
        for (uint32_t n = 0; n < fwi_layer_slots(layer); n++)
            if (layer->roots[n])
                mark_light(f, layer->roots[n]);
    }
}

void fwi_chunks_follow_edits(fwi_layer *layer)
{
    fwi_chunks *chunks = (fwi_chunks *)layer;
    fwi_edits_since(chunks->world->edits, &chunks->revision, mark_edit,
                    &(edit_follower){.chunks = chunks});
}
