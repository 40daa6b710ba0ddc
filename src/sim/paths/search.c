#include "sim/paths/search.h"

#include "sim/paths/edges.h"
#include "sim/paths/probe.h"

/* How much more the estimate counts than the cost so far. */
#define GUIDED_WEIGHT 1.5
#define CORRECTED_WEIGHT 1.25
#define PLAIN_WEIGHT 1.15
#define FLYING_WEIGHT 2.0

#define HURRIED 1e-9f /* a share of the cost, as a priority that comes before all others */

enum {
    STALLED = 48,       /* expansions without progress, after which the flood runs */
    EAGER_FLOOD = 1024, /* steps that the flood takes in turn with the search */
    FLOOD_SHARE = 16,   /* expansions for each of its later steps */
    REQUEUES_PER_WORK = 8,
    SCREENED_PER_WORK = 64,
    LAST_EXPANSIONS = 512,     /* that come no nearer to an enclosed goal, once it is beside that */
    LAST_FAR_EXPANSIONS = 8192 /* the same before then */
};

fw_result fwi_search_start(fwi_path_search *s, fw_collider *c, const fw_path_desc *desc,
                           fw_error *error)
{
    *s = (fwi_path_search){.desc = *desc,
                           .status = FW_PATH_SEARCHING,
                           .nearest_distance = INFINITY,
                           .least_estimate = INFINITY};
    return fwi_agent_prepare(c, &s->desc, &s->agent, error);
}

static fw_vec3 place_of_node(const fwi_path_search *s, const fwi_path_node *node)
{
    return node->key == FWI_START_KEY  ? s->desc.start
           : node->key == FWI_GOAL_KEY ? s->desc.goal
                                       : fwi_node_place(&s->frontier, node);
}

static void begin_search(fwi_path_search *s)
{
    fwi_agent *agent = &s->agent;
    fw_collider *c = agent->walker.collider;
    fwi_path_edge start = {.to = s->desc.start}, goal = {.to = s->desc.goal};
    const bool starts = fwi_snap_to_floor(agent, s->desc.start, &start);
    const bool stands = fwi_snap_to_floor(agent, s->desc.goal, &goal);
    fwi_guide_start(&s->guide, agent, start.to, goal.to);
    if (!fwi_frontier_reserve(&s->frontier, &c->allocator, 1))
        fwi_collider_lacks_memory(c);
    if (c->result != FW_OK)
        return;
    s->begun = true;
    s->goal_stands = stands;
    s->desc.start = start.to;
    s->desc.goal = goal.to;

    const bool sinks = goal.move == FW_MOVE_SWIM && !agent->walker.rules.swims;
    s->flood = fwi_goal_flood_start(agent, goal.to, stands && !sinks, s->desc.tolerance);

    /* A character that cannot swim may still cross the deep water in which it starts. */
    if (start.move == FW_MOVE_SWIM && !agent->walker.rules.swims)
        s->flood.state = FWI_FLOOD_MET;
    s->frontier.origin_x = floor(start.to.x);
    s->frontier.origin_z = floor(start.to.z);
    if (starts)
        fwi_heap_push(&s->frontier.open, 0,
                      fwi_frontier_offer(&s->frontier, FWI_START_KEY, &start, 0, 0));
}

/* `fallback` stands in where a guide has no estimate. */
static double estimate_from(const fwi_path_search *s, fw_vec3 place, double fallback)
{
    const double guided = fwi_guide_estimate(&s->guide, place);
    const double direct = fwi_lattice_distance(place, s->desc.goal);
    if (!s->guide.tiles)
        return direct;

    /* Near the goal a coarse grid knows nothing that the straight line does not. */
    const double trust = fwi_min(direct / (4 * s->guide.spacing), 1);
    return direct + trust * fwi_max((guided < 0 ? fallback : guided) - direct, 0);
}

static double search_weight(const fwi_path_search *s)
{
    return s->agent.walker.rules.flies ? FLYING_WEIGHT
           : s->guide.corrected        ? CORRECTED_WEIGHT
           : s->guide.tiles            ? GUIDED_WEIGHT
                                       : PLAIN_WEIGHT;
}

static void note_expansion(fwi_path_search *s, uint32_t index, double distance, double estimate)
{
    s->since_nearer++;
    s->since_progress++;
    if (distance < s->nearest_distance) {
        s->nearest = index;
        s->nearest_distance = distance;
        s->since_nearer = 0;
    }
    if (estimate < s->least_estimate) {
        s->least_estimate = estimate;
        s->since_progress = 0;
    }
    if (s->since_progress > STALLED) {
        s->wasted++;
        s->flood_credit += s->flood_steps < EAGER_FLOOD ? FLOOD_SHARE : 1;
    }
}

static void expand_node(fwi_path_search *s, uint32_t index, fw_vec3 from)
{
    fwi_agent *agent = &s->agent;
    fw_collider *c = agent->walker.collider;
    fwi_frontier *f = &s->frontier;
    fwi_path_edges edges;
    agent->reached = f;
    (index == 0 ? fwi_edges_from_start : fwi_edges_from)(agent, from, &edges);
    agent->reached = NULL;
    fwi_path_edge last;
    const bool joins = s->goal_stands && fwi_edge_to(agent, from, s->desc.goal, &last);
    if (!fwi_frontier_reserve(f, &c->allocator, edges.count + 1))
        fwi_collider_lacks_memory(c);
    if (c->result != FW_OK)
        return;

    fwi_path_node *node = fwi_frontier_node(f, index);
    fwi_heap_pop(&f->open);
    node->closed = true;
    const double own = fwi_guide_estimate(&s->guide, from), weight = search_weight(s);
    note_expansion(s, index, fwi_distance(from, s->desc.goal), estimate_from(s, from, INFINITY));
    for (uint32_t n = 0; n < edges.count + joins; n++) {
        const fwi_path_edge *edge = n < edges.count ? &edges.list[n] : &last;
        const uint64_t key = edge == &last ? FWI_GOAL_KEY : fwi_place_key(agent, edge->to);
        const double step = fwi_agent_cost(agent, from, edge), cost = node->cost + step;
        const uint32_t next_new = f->count;
        const uint32_t reached = fwi_frontier_offer(f, key, edge, index, (float)cost);
        if (reached == UINT32_MAX)
            continue;
        if (reached == next_new)
            fwi_guide_note_reached(&s->guide, edge->to);
        const double rest = estimate_from(s, edge->to, own < 0 ? 1e9 : own + step);
        fwi_heap_push(&f->open, (float)(cost + weight * rest), reached);
        if (s->flood.state != FWI_FLOOD_MET && fwi_frontier_find(&s->flood.reached, key))
            s->flood.state = FWI_FLOOD_MET;
    }
    if (index > 0)
        fwi_guide_note_expanded(&s->guide, from);
}

static void correct_guide(fwi_path_search *s, fw_vec3 place)
{
    fwi_guide_correct(&s->guide, &s->agent, place);
    s->wasted = 0;
    s->least_estimate = INFINITY;
}

/* Puts the first node back in the queue if a new plan has raised its estimate. */
static bool requeue_if_outdated(fwi_path_search *s, uint32_t index, fw_vec3 place)
{
    fwi_heap *open = &s->frontier.open;
    if (!s->guide.corrected || s->flood.state == FWI_FLOOD_ENCLOSED)
        return false;
    const float priority = (float)(fwi_frontier_node(&s->frontier, index)->cost +
                                   search_weight(s) * estimate_from(s, place, 0));
    if (priority <= fwi_heap_first_priority(open) + 1)
        return false;
    fwi_heap_pop(open);
    fwi_heap_push(open, priority, index);
    s->agent.work += ++s->requeued % REQUEUES_PER_WORK == 0;
    return true;
}

/* Moves the open nodes around an enclosed goal to the front of the queue. */
static void hurry_nodes_near_goal(fwi_path_search *s)
{
    fw_collider *c = s->agent.walker.collider;
    fwi_frontier *f = &s->frontier;
    if (!fwi_heap_reserve(&f->open, &c->allocator, SCREENED_PER_WORK)) {
        fwi_collider_lacks_memory(c);
        return;
    }
    do {
        const fwi_path_node *node = fwi_frontier_node(f, s->screened);
        if (!node->closed && fwi_goal_flood_is_near(&s->flood, place_of_node(s, node)))
            fwi_heap_push(&f->open, node->cost * HURRIED, s->screened);
    } while (++s->screened % SCREENED_PER_WORK && s->screened < f->count);
    s->agent.work += s->screened % SCREENED_PER_WORK == 0;
}

/* `next` is the place that it would expand. */
static bool has_done_its_best(const fwi_path_search *s, fw_vec3 next)
{
    const fw_vec3 nearest = place_of_node(s, fwi_frontier_node(&s->frontier, s->nearest));
    const uint32_t most =
        fwi_goal_flood_is_near(&s->flood, nearest) ? LAST_EXPANSIONS : LAST_FAR_EXPANSIONS;
    return s->since_nearer > most && !fwi_goal_flood_is_near(&s->flood, next);
}

static bool is_past_limits(const fwi_path_search *s)
{
    const size_t bytes = fwi_frontier_bytes(&s->frontier) + fwi_frontier_bytes(&s->flood.reached) +
                         fwi_guide_bytes(&s->guide);
    return fwi_search_work(s) >= s->desc.max_work || bytes >> 20 >= s->desc.memory_mb;
}

/* Whether it has spent the step on that. */
static bool grow_if_crowded(fwi_path_search *s, fwi_frontier *f)
{
    fw_collider *c = s->agent.walker.collider;
    if (!fwi_frontier_needs_growing(f, FWI_MOST_EDGES + 1))
        return false;
    const uint32_t work = fwi_frontier_grow(f, &c->allocator);
    if (work == 0)
        fwi_collider_lacks_memory(c);
    s->agent.work += work;
    return true;
}

static void advance_search(fwi_path_search *s)
{
    if (grow_if_crowded(s, &s->frontier) || grow_if_crowded(s, &s->flood.reached))
        return;
    const bool enclosed = s->flood.state == FWI_FLOOD_ENCLOSED;
    if (enclosed && s->screened < s->frontier.count) {
        hurry_nodes_near_goal(s);
        return;
    }
    uint32_t index;
    if (!fwi_frontier_peek(&s->frontier, &index)) {
        s->status = FW_PATH_NO_WAY;
        return;
    }
    const fwi_path_node *node = fwi_frontier_node(&s->frontier, index);
    const fw_vec3 place = place_of_node(s, node);
    if (fwi_distance(place, s->desc.goal) <= s->desc.tolerance) {
        s->nearest = index;
        s->status = FW_PATH_FOUND;
    } else if (is_past_limits(s) || (enclosed && has_done_its_best(s, place))) {
        s->status = enclosed ? FW_PATH_NO_WAY : FW_PATH_GAVE_UP;
    } else if (s->flood.state == FWI_FLOOD_GOING && s->flood_credit >= FLOOD_SHARE) {
        fwi_goal_flood_step(&s->flood, &s->frontier);
        if (s->agent.walker.collider->result == FW_OK) {
            s->flood_credit -= FLOOD_SHARE;
            s->flood_steps++;
        }
    } else if (fwi_guide_is_behind(&s->guide, place)) {
        fwi_guide_step(&s->guide, &s->agent);
    } else if (!enclosed && fwi_guide_needs_correcting(&s->guide, s->wasted)) {
        correct_guide(s, place);
    } else if (!requeue_if_outdated(s, index, place)) {
        expand_node(s, index, place);
    }
}

void fwi_search_step(fwi_path_search *s)
{
    const uint64_t work = s->agent.work, flood_work = s->flood.agent.work;
    if (s->begun)
        advance_search(s);
    else
        begin_search(s);
    if (s->agent.walker.collider->result != FW_OK) {
        s->agent.work = work;
        s->flood.agent.work = flood_work;
    }
}

size_t fwi_search_trace(const fwi_path_search *s, fw_path_point *out)
{
    const fwi_frontier *f = &s->frontier;
    size_t count = f->count > 0;
    for (uint32_t at = s->nearest; at; at = fwi_frontier_node(f, at)->parent)
        count++;
    uint32_t at = s->nearest;
    for (size_t n = count; out && n-- > 0;) {
        const fwi_path_node *node = fwi_frontier_node(f, at);
        out[n] = (fw_path_point){place_of_node(s, node), (fw_path_move)node->move};
        at = node->parent;
    }
    return count;
}

void fwi_search_free(fwi_path_search *s, fw_allocator allocator)
{
    fwi_frontier_free(&s->frontier, allocator);
    fwi_frontier_free(&s->flood.reached, allocator);
    fwi_guide_free(&s->guide, allocator);
}
