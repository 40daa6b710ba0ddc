#include "sim/paths/flood.h"

#include "sim/paths/edges.h"
#include "sim/paths/probe.h"

#define SURROUNDINGS 8.0 /* room for the last move in, and for the stairs that lead to it */

fwi_goal_flood fwi_goal_flood_start(const fwi_agent *agent, fw_vec3 goal, bool stands,
                                    double tolerance)
{
    return (fwi_goal_flood){
        .agent = fwi_agent_reversed(agent),
        .goal = goal,
        .tolerance = tolerance,
        .left_goal = !stands,
        .reached = {.origin_x = floor(goal.x), .origin_z = floor(goal.z)},
        .extent = {goal.x - tolerance, goal.z - tolerance, goal.x + tolerance, goal.z + tolerance}};
}

/* The seeds are the points of the lattice in a cube around the goal, with `side` along each edge.
 */
static void try_seed(fwi_goal_flood *flood, int64_t side, fwi_path_edges *out)
{
    fwi_agent *agent = &flood->agent;
    const int64_t n = flood->seeds, half = side / 2;
    const int64_t x = fwi_lattice_index(agent, flood->goal.x) + n % side - half;
    const int64_t z = fwi_lattice_index(agent, flood->goal.z) + n / side % side - half;
    const int64_t y = fwi_floor(flood->goal.y + 0.5) + n / side / side - half;
    const fw_vec3 at = {fwi_lattice_coordinate(agent, x), (double)y,
                        fwi_lattice_coordinate(agent, z)};
    agent->work++;
    out->count = fwi_level_distance(at, flood->goal) <= flood->tolerance &&
                 fwi_probe_stand(agent, at, 1, out->list) &&
                 fwi_distance(out->list->to, flood->goal) <= flood->tolerance;
}

void fwi_goal_flood_step(fwi_goal_flood *flood, const fwi_frontier *search)
{
    fw_collider *c = flood->agent.walker.collider;
    fwi_frontier *reached = &flood->reached;
    const uint32_t side = 2 * (uint32_t)ceil(flood->tolerance) + 1;
    const bool seeding = flood->left_goal && side > 1 && flood->seeds < side * side * side;
    fwi_path_edges edges;
    flood->agent.reached = reached;
    if (!flood->left_goal) {
        fwi_edges_from_start(&flood->agent, flood->goal, &edges);
    } else if (seeding) {
        try_seed(flood, side, &edges);
    } else if (flood->next < reached->count) {
        const fw_vec3 from = fwi_node_place(reached, fwi_frontier_node(reached, flood->next));
        fwi_edges_from(&flood->agent, from, &edges);
    } else {
        flood->state = FWI_FLOOD_ENCLOSED;
        return;
    }
    if (!fwi_frontier_reserve(reached, &c->allocator, edges.count))
        fwi_collider_lacks_memory(c);
    if (c->result != FW_OK)
        return;
    flood->seeds += seeding;
    flood->next += flood->left_goal && !seeding;
    flood->left_goal = true;
    for (const fwi_path_edge *edge = edges.list; edge < edges.list + edges.count; edge++) {
        const uint64_t key = fwi_place_key(&flood->agent, edge->to);
        (void)fwi_frontier_offer(reached, key, edge, 0, 0);
        const fw_region r = flood->extent;
        flood->extent = (fw_region){fwi_min(r.x0, edge->to.x), fwi_min(r.z0, edge->to.z),
                                    fwi_max(r.x1, edge->to.x), fwi_max(r.z1, edge->to.z)};
        if (fwi_frontier_find(search, key))
            flood->state = FWI_FLOOD_MET;
    }
}

bool fwi_goal_flood_is_near(const fwi_goal_flood *flood, fw_vec3 place)
{
    const fw_region r = flood->extent;
    return fwi_outside(place.x, r.x0, r.x1) <= SURROUNDINGS &&
           fwi_outside(place.z, r.z0, r.z1) <= SURROUNDINGS;
}
