/*
 * Replaces the pieces that edits have outdated, all in one update, so that no frame shows half an
 * edit. Each piece is rebuilt in a replacement node, and the old one is drawn until the swap.
 *
 * If there are too many to build at once, they become a batch for the workers. Later edits wait for
 * the next batch, or a steady stream of edits would keep this batch from ever ending.
 *
 * Pieces whose light alone has changed join the others, unless they are all that would keep those
 * from being built at once. Then workers rebuild them one by one.
 */
#include "view/stream/streamer.h"

/*
 * The calling thread's budget, in pieces. It is large for a few edits, and small for a stream of
 * them. One block touches at most eight chunks. A single forest cell can take longer than a frame.
 */
enum { MOST_AT_ONCE = 32, MOST_CHUNKS_IN_STREAM = 8 };

/* An update with outdated pieces adds to a layer's `edit_load`, and any other takes 1 off. */
enum { LOAD_OF_EDIT = 8, LOAD_OF_STREAM = 4 * LOAD_OF_EDIT };

typedef struct refresh_pass {
    fwi_streamer *streamer;
    fwi_layer *layer;
    uint32_t due;     /* nodes that are outdated */
    uint32_t lacking; /* outdated nodes with no replacement that is ready and up to date */
    uint32_t awaited; /* replacements that are not ready */
} refresh_pass;

typedef void step(refresh_pass *r, fwi_node *node);

/* Which of the outdated nodes a walk takes. */
typedef enum node_kind {
    TOGETHER,
    LATER,
    RELIT /* those of LATER whose light alone is old */
} node_kind;

/* A node that its children have replaced keeps its old light until it is drawn again. */
static bool is_due_for_light(const fwi_node *node)
{
    return node->has_old_light && node->split < 1;
}

static bool is_of_kind(const fwi_layer *layer, const fwi_node *node, node_kind kind)
{
    if (!node->outdated)
        return is_due_for_light(node) && kind != TOGETHER;
    const bool is_later =
        node->split == 1 && !node->awaits_return && fwi_layer_refreshes_unseen_later(layer);
    return kind == (is_later ? LATER : TOGETHER);
}

static void walk_below(refresh_pass *r, fwi_node *node, node_kind kind, step *take)
{
    if (!node->holds_outdated)
        return;
    if (node->state == FWI_READY && is_of_kind(r->layer, node, kind))
        take(r, node);
    node->holds_outdated = node->outdated || is_due_for_light(node);
    for (uint32_t i = 0; node->children && i < fwi_layer_fanout(r->layer); i++) {
        walk_below(r, &node->children[i], kind, take);
        node->holds_outdated |= node->children[i].holds_outdated;
    }
}

static refresh_pass walk(fwi_streamer *streamer, fwi_layer *layer, node_kind kind, step *take)
{
    refresh_pass r = {.streamer = streamer, .layer = layer};
    for (uint32_t n = 0; n < fwi_layer_slots(layer); n++)
        if (layer->roots[n])
            walk_below(&r, layer->roots[n], kind, take);
    return r;
}

static bool is_stale(const fwi_node *node)
{
    return node->outdated || node->has_old_light;
}

static void count(refresh_pass *r, fwi_node *node)
{
    const bool ready = node->replacement && node->replacement->state == FWI_READY;
    r->due++;
    r->lacking += !ready || is_stale(node->replacement);
    r->awaited += node->replacement && !ready;
}

static void add_replacement(refresh_pass *r, fwi_node *node)
{
    if (!node->replacement)
        node->replacement = fwi_streamer_new_nodes(r->streamer, r->layer, node->key, NULL);
}

/*
 * A tile morphs from its parent, so its replacement must wait for its parent's. False until then.
 */
static bool find_basis(const refresh_pass *r, const fwi_node *node)
{
    const fwi_node *parent = r->layer->transition == FWI_MORPHS ? node->parent : NULL;
    if (parent && parent->replacement)
        parent = parent->replacement;
    if (parent && parent->state != FWI_READY)
        return false;
    if (node->replacement->state == FWI_MISSING)
        node->replacement->basis = parent ? parent->piece.data : NULL;
    return true;
}

static void build_replacement(refresh_pass *r, fwi_node *node)
{
    if (node->replacement &&
        (is_stale(node->replacement) || node->replacement->state == FWI_BUILDING))
        fwi_streamer_drop_root(r->streamer, r->layer, &node->replacement);
    add_replacement(r, node);
    if (node->replacement && node->replacement->state != FWI_READY && find_basis(r, node) &&
        (r->streamer->may_solve || !fwi_streamer_lacks_land(r->streamer, node)))
        fwi_streamer_build_now(r->streamer, r->layer, &node->replacement);
    count(r, node);
}

static void request_replacement(refresh_pass *r, fwi_node *node)
{
    if (node->replacement && node->replacement->state != FWI_READY && find_basis(r, node))
        fwi_streamer_request(r->streamer, node->replacement,
                             FWI_REPLACEMENT_URGENCY * (node->split < 1 ? 2.0f : 1.0f));
}

static void swap(refresh_pass *r, fwi_node *node)
{
    fwi_node *replacement = node->replacement;
    if (replacement) {
        if (r->layer->finish_replacement)
            r->layer->finish_replacement(replacement);
        const fwi_piece piece = node->piece;
        const uint32_t mesh_id = node->mesh_id;
        const bool has_mesh = node->has_mesh;
        node->piece = replacement->piece;
        node->mesh_id = replacement->mesh_id;
        node->has_mesh = replacement->has_mesh;
        node->outdated = replacement->outdated;
        node->has_old_light = replacement->has_old_light;
        replacement->piece = piece;
        replacement->mesh_id = mesh_id;
        replacement->has_mesh = has_mesh;
        fwi_node_redraw(r->layer, node, &node->piece_revision);
        fwi_streamer_drop_root(r->streamer, r->layer, &node->replacement);
    }
    r->due += node->outdated || is_due_for_light(node);
}

static void swap_if_ready(refresh_pass *r, fwi_node *node)
{
    if (node->replacement && node->replacement->state == FWI_READY)
        swap(r, node);
    else
        r->due++;
}

static uint32_t most_built_at_once(const fwi_layer *layer)
{
    if (!layer->in_batch && layer->edit_load <= LOAD_OF_STREAM - LOAD_OF_EDIT)
        return MOST_AT_ONCE;
    return layer->size_y > 0 ? MOST_CHUNKS_IN_STREAM : 0;
}

static void join_others(refresh_pass *r, fwi_node *node)
{
    (void)r;
    node->outdated = true;
}

void fwi_streamer_refresh(fwi_streamer *streamer, fwi_layer *layer, bool may_wait)
{
    if (layer->outdate)
        layer->outdate(layer);
    if (!layer->outdated) {
        layer->edit_load = may_wait || layer->edit_load == 0 ? 0 : layer->edit_load - 1;
        return;
    }
    const uint32_t budget = may_wait ? 0 : most_built_at_once(layer);
    refresh_pass r = walk(streamer, layer, TOGETHER, count);
    const uint32_t relit = layer->in_batch ? 0 : walk(streamer, layer, RELIT, count).due;
    if (relit > 0 && r.lacking > 0 && (r.lacking + relit <= budget || r.lacking > budget)) {
        walk(streamer, layer, RELIT, join_others);
        r = walk(streamer, layer, TOGETHER, count);
    }
    if (r.lacking > 0 && r.lacking <= budget)
        r = walk(streamer, layer, TOGETHER, build_replacement);
    layer->edit_load = fwi_minu(layer->edit_load + LOAD_OF_EDIT, LOAD_OF_STREAM);
    if (r.lacking == 0 || (layer->in_batch && r.awaited == 0)) {
        r = walk(streamer, layer, TOGETHER, swap);
        layer->in_batch = false;
    } else if (!layer->in_batch) {
        walk(streamer, layer, TOGETHER, add_replacement);
        layer->in_batch = true;
    }
    layer->outdated = r.due + walk(streamer, layer, LATER, swap_if_ready).due > 0;
}

void fwi_streamer_request_replacements(fwi_streamer *streamer, fwi_layer *layer)
{
    if (!layer->outdated)
        return;
    if (!layer->in_batch) {
        walk(streamer, layer, TOGETHER, add_replacement);
        layer->in_batch = walk(streamer, layer, TOGETHER, count).due > 0;
    }
    walk(streamer, layer, TOGETHER, request_replacement);
    walk(streamer, layer, LATER, add_replacement);
    walk(streamer, layer, LATER, request_replacement);
    streamer->selection.complete = false;
}

typedef struct edit_marker {
    fwi_layer *layer;
    double rim;
    fwi_node_marker mark;
} edit_marker;

static void mark_below(const edit_marker *f, fwi_node *node, const fwi_change *change)
{
    const fwi_cells *cells = &change->cells;
    const fw_region r = fwi_node_region(f->layer, node->key);
    const double x = (r.x1 - r.x0) * f->rim, z = (r.z1 - r.z0) * f->rim;
    if ((double)cells->low[0] >= r.x1 + x || (double)cells->high[0] <= r.x0 - x ||
        (double)cells->low[2] >= r.z1 + z || (double)cells->high[2] <= r.z0 - z)
        return;
    f->mark(f->layer, node, change);
    for (int i = 0; node->children && i < 4; i++)
        mark_below(f, &node->children[i], change);
}

static void mark_edit(void *user, const fwi_change *change)
{
    const edit_marker *f = user;
    for (uint32_t n = 0; n < fwi_layer_slots(f->layer); n++)
        if (f->layer->roots[n])
            mark_below(f, f->layer->roots[n], change);
}

void fwi_layer_follow(fwi_layer *layer, fwi_edits *edits, uint64_t *revision, double rim,
                      fwi_node_marker mark)
{
    fwi_edits_since(edits, revision, mark_edit, &(edit_marker){layer, rim, mark});
}
