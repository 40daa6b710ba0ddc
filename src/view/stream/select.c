/*
 * Decides which nodes of a layer are drawn, which are loaded and which are dropped.
 *
 * A node splits only once all its children are ready, so there is never a hole or an overlap.
 *
 * Each decision compares a distance with a threshold. So a subtree in which nothing is under way
 * cannot change until the focus has moved by the smallest such gap, and is not walked until then.
 */
#include "view/stream/streamer.h"

#include "base/maths.h"

#define FADE_SECONDS 0.4
#define HYSTERESIS 1.08
#define LONGEST_TRAVEL 1e8 /* metres, after which the count starts again so that it stays exact */
#define TRAVEL_ROUNDING 1e-4
/* Metres within which even hidden pieces are refined, ready for digging. */
#define HIDDEN_REACH 64
#define NEAREST 0.5 /* a floor on distances, or the nodes around the focus could never merge */

typedef struct pass {
    fwi_streamer *streamer;
    fwi_layer *layer;
    const fwi_focus *focus;
    fw_vec3 ahead; /* where the focus will soon be */
    double range, finest_range;
    uint32_t fanout;
    double pixels;         /* covered by a metre, one metre away, at the present detail */
    double unseen_pixels;  /* the same outside the frustum, where zooming in does not count */
    double prefetch, keep; /* factors on a node's reach */
    bool may_settle;
} pass;

/* What a node may do, given the state of its ancestors. */
typedef struct permissions {
    bool split, load, keep;
    bool hurry; /* an ancestor is waiting to merge */
} permissions;

static double distance_to(fw_region r, double min_y, double max_y, fw_vec3 p)
{
    const double x = fwi_outside(p.x, r.x0, r.x1), y = fwi_outside(p.y, min_y, max_y);
    const double z = fwi_outside(p.z, r.z0, r.z1);
    return fwi_max(sqrt(x * x + y * y + z * z), NEAREST);
}

static bool is_seen(const pass *p, const fwi_node *node, double min_y, double max_y)
{
    const fwi_box box = fwi_node_box(node, min_y, max_y, p->focus->position);
    return fwi_frustum_cuts(&p->focus->frustum, FWI_ALL_PLANES, &box) != FWI_OUTSIDE;
}

/* The distance within which the node is too coarse, and must split. */
static double needed_within(const pass *p, const fwi_node *node, double min_y, double max_y)
{
    const fwi_piece *piece = &node->piece;
    const double doubt = 4.0 * piece->error; /* finer pieces may reach beyond this one's bounds */
    const bool plain =
        p->unseen_pixels == p->pixels || is_seen(p, node, min_y - doubt, max_y + doubt);
    const double needed = piece->error * (plain ? p->pixels : p->unseen_pixels);
    return fwi_max(piece->is_hidden ? fwi_min(needed, HIDDEN_REACH) : needed, p->finest_range);
}

/* A larger error on screen is more urgent, so coarse comes before fine, and near before far. */
static float urgency(const pass *p, const fwi_node *node, double min_y, double max_y, double excess)
{
    return (float)(fwi_min(excess, 1e6) * (is_seen(p, node, min_y, max_y) ? 4 : 1));
}

/*
 * A load shows nothing until it ends, so its order only has to suit the caches. It goes by level,
 * and then outwards across the map, so that the chunks of a stack come together.
 */
static float load_order(const pass *p, const fwi_node *node, fw_region region)
{
    const double away = distance_to(region, -INFINITY, INFINITY, p->focus->position);
    return (float)(node->key.level + p->range / (away + p->range));
}

/* How far a fade advances in this update. An overdue one, as after a teleport, runs faster. */
static float fade_step(const pass *p, double overdue)
{
    const double haste = fwi_clamp(overdue, 1, 100);
    return p->focus->seconds == 0 || haste > 4 || p->layer->transition == FWI_SWITCHES
               ? 1
               : (float)fwi_min(p->focus->seconds / FADE_SECONDS * haste * haste * haste, 1);
}

static void set_split(const pass *p, fwi_node *node, float split)
{
    split = fwi_minf(fwi_maxf(split, 0), 1);
    if (split == node->split)
        return;
    const bool goes_on = node->split > 0 && node->split < 1 && split > 0 && split < 1;
    if (node->has_old_light && node->split == 1)
        fwi_node_outdate_light(p->layer, node);
    node->split = split;
    if (goes_on && p->layer->transition == FWI_DITHERS) {
        p->layer->fade_steps++; /* the same pieces are drawn, so what was kept of them holds */
        return;
    }
    if (goes_on) {
        fwi_node_note_morph(p->layer, node);
        return;
    }
    for (uint32_t i = 0; i < p->fanout; i++)
        node->children[i].changed = true;
    fwi_node_redraw(p->layer, node, &node->split_revision);
    p->layer->redrawn = true;
}

static double with_margin(const pass *p, double reach, double factor)
{
    const double most = p->layer->margin_reach;
    return reach + (factor - 1) * (most > 0 ? fwi_min(reach, most) : reach);
}

static double visit(const pass *p, fwi_node *node, permissions may);

/* Returns how far the focus may move before any decision here or below changes; 0 if one is due. */
static double decide(const pass *p, fwi_node *node, permissions may)
{
    fwi_selection *selection = &p->streamer->selection;
    const fwi_piece *piece = &node->piece;
    const fw_region region = fwi_node_region(p->layer, node->key);
    const bool cube = p->layer->size_y > 0;
    const double min_y = cube ? fwi_node_level_y(p->layer, node->key, 0) : piece->min_y;
    const double max_y = cube ? fwi_node_level_y(p->layer, node->key, 1) : piece->max_y;
    const double now = distance_to(region, min_y, max_y, p->focus->position);
    const double soon = fwi_min(now, distance_to(region, min_y, max_y, p->ahead));
    const double needed = needed_within(p, node, min_y, max_y), reach = fwi_min(needed, p->range);
    const bool sticky = node->split > 0 && !p->focus->exact;
    const bool wants_split = now < reach * (sticky ? HYSTERESIS : 1);

    const double load_within = with_margin(p, reach, p->prefetch);
    const double keep_within = with_margin(p, reach, p->keep);
    permissions below = {.load = may.load && soon < load_within,
                         .keep = may.keep && soon < keep_within};
    double gap = fwi_min(fabs(now - reach * (sticky ? HYSTERESIS : 1)),
                         fwi_min(fabs(soon - load_within), fabs(soon - keep_within)));
    if (below.load && !node->children)
        node->children = fwi_streamer_new_nodes(p->streamer, p->layer, node->key, node);
    if (!node->children) {
        selection->complete &= !(may.split && wants_split);
        return below.load || (may.split && wants_split) ? 0 : gap;
    }

    const double excess = needed / now;

    /* A fade would show merged blocks within the range that has none, or go unseen out of view. */
    const bool switches =
        p->layer->transition == FWI_DITHERS && (needed == p->finest_range || needed > p->range);
    const double least_haste = switches ? INFINITY : 1;
    for (uint32_t i = 0; i < p->fanout; i++) {
        FWI_PREFETCH_LINE(&node->children[i].state);
        FWI_PREFETCH_LINE(&node->children[i].settled);
        FWI_PREFETCH_LINE(&node->children[i].key.level);
    }
    bool ready = true;
    for (fwi_node *child = node->children; child < node->children + p->fanout; child++) {
        ready &= child->state == FWI_READY;
        if (child->state == FWI_BUILDING || (child->state == FWI_MISSING && below.load))
            gap = 0;
        if (child->state != FWI_READY && below.load)
            fwi_streamer_request(p->streamer, child,
                                 cube && p->focus->exact ? load_order(p, node, region)
                                                         : urgency(p, node, min_y, max_y, excess));
    }

    /*
     * No split starts during a batch of rebuilds: new pieces would show an edit that the rest do
     * not. One that has started goes on, since its pieces are drawn already.
     */
    const bool splits = may.split && wants_split;
    const float split_before = node->split;
    if (splits && ready && (node->split > 0 || !p->layer->in_batch))
        set_split(p, node, node->split + fade_step(p, fwi_max(excess, least_haste)));
    below.split = splits && node->split == 1;
    below.hurry = !splits;

    bool children_whole = true;
    for (fwi_node *child = node->children; child < node->children + p->fanout; child++) {
        if (child->state == FWI_READY)
            gap = fwi_min(gap, visit(p, child, below));
        children_whole &= child->split == 0;
    }
    const bool may_return = node->split < 1 || !fwi_layer_refreshes_unseen_later(p->layer) ||
                            (!node->outdated && !p->layer->in_batch);
    const bool merges = !splits && children_whole && node->split > 0;
    node->awaits_return = merges && !may_return;
    if (merges && may_return)
        set_split(p, node,
                  node->split -
                      fade_step(p, fwi_max(fwi_max(now / reach, least_haste), may.hurry ? 2 : 1)));
    selection->complete &= node->split == (splits ? 1.0f : 0.0f);
    if (!below.keep && node->split == 0)
        fwi_streamer_drop_children(p->streamer, p->layer, node);
    return node->split == split_before && node->split == (splits ? 1.0f : 0.0f) ? gap : 0;
}

static double visit(const pass *p, fwi_node *node, permissions may)
{
    fwi_selection *selection = &p->streamer->selection;
    selection->demand += may.keep ? (double)(node->piece.bytes + sizeof *node) : 0;
    if (node->key.level == 0)
        return INFINITY;
    const uint8_t bits = (uint8_t)(may.split | may.load << 1 | may.keep << 2);
    const double travel = p->layer->travel, demand = selection->demand;
    if (p->may_settle && node->settled.until > travel && node->settled.permissions == bits) {
        selection->demand += node->settled.demand;
        return node->settled.until - travel;
    }
    const double gap = decide(p, node, may);
    node->settled.until = p->may_settle ? travel + gap - TRAVEL_ROUNDING : 0;
    node->settled.demand = selection->demand - demand;
    node->settled.permissions = bits;
    return gap;
}

/*
 * Adds the focus's move to the layer's travel. False if thresholds may have changed too, or depend
 * on where the camera points. The walk must then visit every node, and settles none.
 */
static bool follow_travel(const pass *p)
{
    fwi_layer *layer = p->layer;
    const bool same_thresholds = layer->walked.pixels == p->pixels &&
                                 layer->walked.range == p->range &&
                                 layer->walked.finest_range == p->finest_range;
    const double move = fwi_max(fwi_distance(layer->walked.position, p->focus->position),
                                fwi_distance(layer->walked.ahead, p->ahead));
    layer->walked.position = p->focus->position;
    layer->walked.ahead = p->ahead;
    layer->walked.pixels = p->pixels;
    layer->walked.range = p->range;
    layer->walked.finest_range = p->finest_range;
    layer->travel += move;
    if (same_thresholds && p->pixels == p->unseen_pixels && !p->focus->exact &&
        layer->travel < LONGEST_TRAVEL)
        return true;
    layer->travel = 0;
    return false;
}

/* A quadtree's roots are judged on the map alone: their heights are not known until built. */
static double root_distance(const pass *p, fwi_node_key key, fw_vec3 from)
{
    const fw_region r = fwi_node_region(p->layer, key);
    if (p->layer->size_y > 0)
        return distance_to(r, fwi_node_level_y(p->layer, key, 0),
                           fwi_node_level_y(p->layer, key, 1), from);
    return distance_to(r, from.y, from.y, from) - (r.x1 - r.x0) * p->layer->margin;
}

static void visit_root(const pass *p, fwi_node_key key)
{
    fwi_streamer *streamer = p->streamer;
    fwi_node **slot = fwi_layer_slot(p->layer, key.x, key.y, key.z);
    const double now = root_distance(p, key, p->focus->position);
    const double soon = fwi_min(now, root_distance(p, key, p->ahead));
    const bool load = soon < p->range * p->prefetch, keep = soon < p->range * p->keep;

    if (*slot &&
        (!keep || (*slot)->key.x != key.x || (*slot)->key.y != key.y || (*slot)->key.z != key.z))
        fwi_streamer_drop_root(streamer, p->layer, slot);
    if (!*slot && load)
        *slot = fwi_streamer_new_nodes(streamer, p->layer, key, NULL);

    /* Only a cold start or a far teleport gets here, and the roots take about a millisecond. */
    const bool is_missing = *slot && (*slot)->state != FWI_READY && !p->layer->optional;
    const bool lacks_land =
        is_missing && !streamer->may_solve && fwi_streamer_lacks_land(streamer, *slot);
    if (is_missing && now < p->range && !lacks_land)
        fwi_streamer_build_now(streamer, p->layer, slot);

    fwi_node *root = *slot;
    if (root && root->state == FWI_READY) {
        visit(p, root, (permissions){.split = true, .load = load, .keep = true});
    } else if (root && load) {
        const double excess = fwi_min(p->range / fwi_max(now, 1e-3), 3);
        fwi_streamer_request(streamer, root,
                             urgency(p, root, -1e7, 1e7, excess) +
                                 (lacks_land ? FWI_CONTINENT_URGENCY : 0));
    }
    streamer->selection.complete &= now >= p->range || (root && root->state == FWI_READY);
}

static void select_afresh(fwi_streamer *streamer, fwi_layer *layer, const fwi_focus *focus)
{
    const double range = fwi_streamer_range(streamer, layer);
    const double lead = sqrt(fwi_dot(focus->lead, focus->lead)), most = FWI_MAX_LEAD * range;
    pass p = {.streamer = streamer,
              .layer = layer,
              .focus = focus,
              .ahead = fwi_along(focus->position, focus->lead, lead > most ? most / lead : 1),
              .range = range,
              .finest_range = layer->finest_range * streamer->budget.detail,
              .fanout = fwi_layer_fanout(layer),
              .pixels = focus->focal_length * streamer->budget.detail,
              .unseen_pixels = focus->unzoomed_length * streamer->budget.detail,
              .prefetch = focus->exact ? 1 : FWI_PREFETCH,
              .keep = FWI_KEEP};
    p.may_settle = follow_travel(&p);

    /* A window of roots around the focus, one for each slot. */
    const double scale = fwi_level_scale(layer->root_level);
    const int64_t half = layer->side / 2;
    const int64_t x = fwi_floor(focus->position.x / (layer->size_x * scale) + 0.5);
    const int64_t z = fwi_floor(focus->position.z / (layer->size_z * scale) + 0.5);
    const double height = layer->size_y * scale;
    const int64_t y =
        height > 0 ? fwi_floor((focus->position.y - layer->base_y) / height + 0.5) - half : 0;
    for (int64_t k = y; k < y + (height > 0 ? layer->side : 1); k++)
        for (int64_t j = z - half; j < z + half; j++)
            for (int64_t i = x - half; i < x + half; i++)
                visit_root(&p, (fwi_node_key){i, k, j, layer->root_level});
}

void fwi_streamer_select(fwi_streamer *streamer, fwi_layer *layer, const fwi_focus *focus)
{
    fwi_selection *selection = &streamer->selection;
    if (layer->gate && !*layer->gate) {
        selection->complete = false;
        return;
    }
    if (layer->select) {
        layer->select(streamer, layer, focus);
        return;
    }
    const double range = fwi_streamer_range(streamer, layer), slack = layer->slack * range;
    const fw_vec3 moved = fwi_along(focus->position, layer->last.position, -1);
    if (layer->last.range == range && fwi_dot(moved, moved) < slack * slack && !focus->exact &&
        !layer->redrawn) {
        selection->demand += layer->last.demand;
        return;
    }
    const bool others_complete = selection->complete;
    const uint32_t missing = selection->missing;
    const double demand = selection->demand;
    selection->complete = true;
    select_afresh(streamer, layer, focus);
    layer->redrawn |= focus->exact;
    layer->last.position = focus->position;
    layer->last.range = selection->complete && selection->missing == missing &&
                                !selection->out_of_memory && !selection->terrain_failed &&
                                !focus->exact
                            ? range
                            : 0;
    layer->last.demand = selection->demand - demand;
    selection->complete &= others_complete;
}
