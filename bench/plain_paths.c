#include "plain_paths.h"

#include "sim/paths/edges.h"
#include "sim/paths/frontier.h"

typedef struct plain_search {
    fwi_agent agent;
    fwi_frontier frontier;
    fwi_path_edge start, goal;
} plain_search;

static void relax(plain_search *s, uint32_t parent, fw_vec3 from, const fwi_path_edge *edge,
                  uint64_t key)
{
    const double cost =
        fwi_frontier_node(&s->frontier, parent)->cost + fwi_agent_cost(&s->agent, from, edge);
    const uint32_t index = fwi_frontier_offer(&s->frontier, key, edge, parent, (float)cost);
    if (index != UINT32_MAX)
        fwi_heap_push(&s->frontier.open, (float)(cost + fwi_lattice_distance(edge->to, s->goal.to)),
                      index);
}

static fw_vec3 place_of(const plain_search *s, uint32_t index)
{
    return index ? fwi_node_place(&s->frontier, fwi_frontier_node(&s->frontier, index))
                 : s->start.to;
}

static void expand(plain_search *s, uint32_t index)
{
    const fw_vec3 from = place_of(s, index);
    fwi_heap_pop(&s->frontier.open);
    fwi_frontier_node(&s->frontier, index)->closed = true;
    fwi_path_edges edges;
    (index ? fwi_edges_from : fwi_edges_from_start)(&s->agent, from, &edges);
    for (uint32_t n = 0; n < edges.count; n++)
        relax(s, index, from, &edges.list[n], fwi_place_key(&s->agent, edges.list[n].to));
    fwi_path_edge last;
    if (fwi_edge_to(&s->agent, from, s->goal.to, &last))
        relax(s, index, from, &last, FWI_GOAL_KEY);
}

static double length_to(const plain_search *s, uint32_t index)
{
    double length = 0;
    for (uint32_t parent; index; index = parent) {
        parent = fwi_frontier_node(&s->frontier, index)->parent;
        length += fwi_distance(place_of(s, index), place_of(s, parent));
    }
    return length;
}

fw_result plain_path_find(fw_collider *collider, fw_path_desc desc, uint32_t most_expansions,
                          plain_path *out, fw_error *error)
{
    *out = (plain_path){.status = FW_PATH_NO_WAY};
    plain_search s = {
        .frontier = {.origin_x = floor(desc.start.x), .origin_z = floor(desc.start.z)}};
    const fw_result result = fwi_agent_prepare(collider, &desc, &s.agent, error);
    if (result != FW_OK)
        return result;
    if (!fwi_snap_to_floor(&s.agent, desc.start, &s.start) ||
        !fwi_snap_to_floor(&s.agent, desc.goal, &s.goal))
        return collider->result;
    for (uint32_t index; collider->result == FW_OK; out->expansions++) {
        if (!fwi_frontier_reserve(&s.frontier, &collider->allocator, FWI_MOST_EDGES + 2)) {
            fwi_collider_lacks_memory(collider);
            break;
        }
        if (s.frontier.count == 0)
            fwi_heap_push(&s.frontier.open, 0,
                          fwi_frontier_offer(&s.frontier, FWI_START_KEY, &s.start, 0, 0));
        if (!fwi_frontier_peek(&s.frontier, &index))
            break;
        const bool found = fwi_frontier_node(&s.frontier, index)->key == FWI_GOAL_KEY;
        if (found || out->expansions == most_expansions) {
            out->status = found ? FW_PATH_FOUND : FW_PATH_GAVE_UP;
            out->length = length_to(&s, index);
            break;
        }
        expand(&s, index);
    }
    fwi_frontier_free(&s.frontier, collider->allocator);
    return collider->result;
}
