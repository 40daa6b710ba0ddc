#include "sim/paths/edges.h"

#include "motion/prop_solids.h"
#include "sim/paths/frontier.h"
#include "sim/paths/probe.h"

#define PANEL 0.1875  /* the thickness of a door or a ladder */
#define SIDESTEP 0.09 /* takes the widest box that fits past such a panel */
#define SNAP_DEPTH 256.0

bool fwi_props_are_near(const fwi_agent *agent, fw_vec3 a, fw_vec3 b)
{
    fw_collider *c = agent->walker.collider;
    if (!c->has_props)
        return false;
    const fw_mover_desc *rules = &agent->walker.rules;
    const fwi_bounds line = fwi_bounds_with((fwi_bounds){a, a}, b);
    const double beside = rules->radius + 1 + FWI_SKIN,
                 upright = fwi_max(agent->climb, agent->drop);
    return fwi_any_prop(
        c, &(fwi_bounds){{line.low.x - beside, line.low.y - upright, line.low.z - beside},
                         {line.high.x + beside, line.high.y + upright + rules->height,
                          line.high.z + beside}});
}

void fwi_edges_add_leap(fwi_agent *agent, fw_vec3 from, fw_vec3 to, fwi_path_edges *out)
{
    const fw_vec3 start = agent->backwards ? to : from, end = agent->backwards ? from : to;
    const fw_path_move move = end.y < start.y - FWI_SAME_FLOOR ? FW_MOVE_DROP : FW_MOVE_JUMP;
    if (fwi_probe_with_mover(agent, start, &(fwi_path_edge){end, move}))
        fwi_edges_add(out, (fwi_path_edge){to, move});
}

/* A probe stands on the very rim of a prop, or beside a steep slope, where a mover would slip. */
static bool is_secure(fwi_agent *agent, const fwi_path_edge *edge, bool near_props)
{
    if (!near_props)
        return agent->walker.collider->has_blocks ||
               fwi_smooth_cells
                       .cell(agent, fwi_floor(edge->to.x), fwi_floor(edge->to.z), edge->to.y)
                       .kind != FWI_CELL_CLOSED;
    fwi_agent slim = *agent;
    slim.walker.rules.radius /= 2;
    fwi_path_edge rest;
    agent->work++;
    return fwi_probe_stand(&slim, edge->to, agent->walker.rules.step_height, &rest);
}

static bool probe_step(fwi_agent *agent, fw_vec3 from, fw_vec3 to, bool near_props,
                       fwi_path_edge *out)
{
    const bool among_shapes = agent->walker.collider->has_blocks && !near_props;
    return fwi_probe_across(agent, from, to, 0, among_shapes ? SIDESTEP : 0, out) &&
           is_secure(agent, out, near_props);
}

/*
 * A box that nearly fills its cells gets through an open door only beside the lattice. It first
 * steps aside, and then goes on in line with that place.
 */
static void add_sidesteps(fwi_agent *agent, fw_vec3 from, fw_vec3 point, fwi_path_edges *out)
{
    if (agent->width / 2.0 - agent->walker.rules.radius >= PANEL)
        return;
    for (int n = 0; n < 8; n++) {
        const int *way = fwi_directions[n / 2];
        const double side = n % 2 ? SIDESTEP : -SIDESTEP;
        const fw_vec3 aside = {point.x + side * way[1], from.y, point.z + side * way[0]};
        const fw_vec3 ahead = {way[0], 0, way[1]};
        fwi_path_edge first, second;
        if (fwi_level_distance(from, aside) < FWI_SKIN) {
            if (fwi_probe_across(agent, from, fwi_along(from, ahead, 1), 0, 0, &first))
                fwi_edges_add(out, first);
        } else if (!fwi_probe_across(agent, from, fwi_along(point, ahead, 1), 0, 0, &first) &&
                   fwi_probe_across(agent, from, aside, 0, 0, &first) &&
                   fwi_probe_across(agent, first.to, fwi_along(aside, ahead, 1), 0, 0, &second)) {
            fwi_edges_add(out, first);
        }
    }
}

/* Adds the ways to the x and z of `to`. Returns whether one of them is a mere walk. */
static bool add_probed_edges(fwi_agent *agent, fw_vec3 from, fw_vec3 to, bool near_props,
                             fwi_path_edges *out)
{
    fwi_path_edge edge;
    const bool steps = probe_step(agent, from, to, near_props, &edge);
    const bool walks = steps && edge.move != FW_MOVE_DROP;
    double floor = steps ? edge.to.y : -(double)INFINITY;
    if (steps)
        fwi_edges_add(out, edge);
    if (!agent->backwards && (walks || !fwi_agent_jumps(agent)))
        return walks;

    /* A character drops from any height, so its reverse must try them all. */
    const int tries = agent->backwards ? (int)ceil(agent->climb * 2) : 1;
    for (int n = 1; n <= tries; n++) {
        if (fwi_probe_across(agent, from, to, agent->climb * n / tries, 0, &edge) &&
            fabs(edge.to.y - floor) > FWI_SAME_FLOOR && is_secure(agent, &edge, near_props)) {
            floor = edge.to.y;
            fwi_edges_add(out, edge);
        }
    }
    return walks;
}

static void add_ladder_edges(fwi_agent *agent, fw_vec3 from, fwi_path_edges *out)
{
    const double heights[] = {floor(from.y + FWI_SAME_FLOOR) + 1,
                              ceil(from.y - FWI_SAME_FLOOR) - 1};
    for (size_t n = 0; n < FWI_COUNT(heights); n++)
        if (fwi_probe_climb(agent, from, heights[n] - from.y))
            fwi_edges_add(out, (fwi_path_edge){{from.x, heights[n], from.z}, FW_MOVE_CLIMB});
}

static fw_vec3 lattice_point_near(const fwi_agent *agent, fw_vec3 at, int east, int south)
{
    return (fw_vec3){fwi_lattice_coordinate(agent, fwi_lattice_index(agent, at.x) + east), at.y,
                     fwi_lattice_coordinate(agent, fwi_lattice_index(agent, at.z) + south)};
}

static bool is_on_lattice(const fwi_agent *agent, fw_vec3 at)
{
    const fw_vec3 point = lattice_point_near(agent, at, 0, 0);
    return point.x == at.x && point.z == at.z;
}

/* A flier's lattice has a point every metre upwards too. */
static void add_flights(fwi_agent *agent, fw_vec3 from, fwi_path_edges *out)
{
    for (int n = 0; n < 27; n++) {
        const int east = n % 3 - 1, up = n / 3 % 3 - 1, south = n / 9 - 1;
        fwi_path_edge edge = {lattice_point_near(agent, from, east, south), FW_MOVE_FLY};
        edge.to.y = floor(from.y + 0.5) + up;
        if (east * south * up == 0 && fwi_distance(from, edge.to) > FWI_SKIN &&
            fwi_probe_line(agent, agent->walker.rules.radius, from, &edge, FWI_SKIN))
            fwi_edges_add(out, edge);
    }
}

/* Probes among props are so costly that a search takes the first way to a place that it finds. */
static bool is_reached(const fwi_agent *agent, fw_vec3 at)
{
    return agent->reached && fwi_frontier_find(agent->reached, fwi_place_key(agent, at));
}

static void add_fine_edges(fwi_agent *agent, fw_vec3 from, fwi_path_edges *out)
{
    const double x = floor(from.x * FWI_FINE_STEPS + 0.5), z = floor(from.z * FWI_FINE_STEPS + 0.5);
    for (int n = 0; n < FWI_NEIGHBOUR_CELLS; n++) {
        const fw_vec3 to = {(x + fwi_directions[n][0]) / FWI_FINE_STEPS, from.y,
                            (z + fwi_directions[n][1]) / FWI_FINE_STEPS};
        fwi_path_edge edge;
        if (!is_reached(agent, to) && probe_step(agent, from, to, true, &edge))
            fwi_edges_add(out, edge);
    }
}

/* Probes the points of the lattice within `range` along each axis. False if one is no walk away. */
static bool add_edges_within(fwi_agent *agent, fw_vec3 from, double range, bool near_props,
                             fwi_path_edges *out)
{
    const int side = (int)(range + 0.5);
    const bool is_fine = near_props && !is_on_lattice(agent, from);
    bool all = true;
    for (int south = -side; south <= side; south++) {
        for (int east = -side; east <= side; east++) {
            const fw_vec3 to = lattice_point_near(agent, from, east, south);
            const double distance = fwi_max(fabs(to.x - from.x), fabs(to.z - from.z));

            if (distance > FWI_SKIN && distance <= range && !(is_fine && is_reached(agent, to)))
                all &= add_probed_edges(agent, from, to, near_props, out);
        }
    }
    return all;
}

static bool has_level_edge(const fwi_path_edges *edges, fw_vec3 to)
{
    for (const fwi_path_edge *e = edges->list; e < edges->list + edges->count; e++)
        if (fwi_distance(e->to, to) < FWI_SKIN && e->move != FW_MOVE_JUMP)
            return true;
    return false;
}

/* A diagonal passes over the cells on both its sides, so those must be open and level. */
static void add_edges_in_directions(fwi_agent *agent, fw_vec3 from, unsigned directions,
                                    fwi_path_edges *out)
{
    for (int n = 0; directions >> n; n++) {
        const fw_vec3 to = {from.x + fwi_directions[n][0], 0, from.z + fwi_directions[n][1]};
        fwi_path_edge edge;
        if (!(directions >> n & 1))
            continue;
        if (n < 4)
            (void)add_probed_edges(agent, from, to, false, out);
        else if (has_level_edge(out, (fw_vec3){to.x, from.y, from.z}) &&
                 has_level_edge(out, (fw_vec3){from.x, from.y, to.z}) &&
                 probe_step(agent, from, to, false, &edge) && fabs(edge.to.y - from.y) < FWI_SKIN)
            fwi_edges_add(out, edge);
    }
}

void fwi_edges_from(fwi_agent *agent, fw_vec3 from, fwi_path_edges *out)
{
    out->count = 0;
    agent->work++;
    if (agent->walker.rules.flies) {
        add_flights(agent, from, out);
        return;
    }

    unsigned probes = (1u << FWI_NEIGHBOUR_CELLS) - 1;
    if (fwi_props_are_near(agent, from, from)) {
        /* The fine lattice is used only beside what is in the way, so open floors cost no more. */
        if (!add_edges_within(agent, from, 1, true, out))
            add_fine_edges(agent, from, out);
    } else if (!is_on_lattice(agent, from)) {
        (void)add_edges_within(agent, from, 1 + 2 * SIDESTEP, false, out);
    } else {
        probes = fwi_cell_rules_of(agent)->edges(agent, from, out);
        add_edges_in_directions(agent, from, probes, out);
    }
    if (!probes || !agent->walker.collider->has_blocks)
        return;
    add_sidesteps(agent, from, lattice_point_near(agent, from, 0, 0), out);
    if (probes == (1u << FWI_NEIGHBOUR_CELLS) - 1)
        add_ladder_edges(agent, from, out);
}

void fwi_edges_from_start(fwi_agent *agent, fw_vec3 from, fwi_path_edges *out)
{
    fwi_edges_from(agent, from, out);
    if (!agent->walker.collider->has_blocks && !agent->walker.rules.flies &&
        (out->count < 4 || agent->backwards))
        (void)add_edges_within(agent, from, FWI_JOIN_RANGE, fwi_props_are_near(agent, from, from),
                               out);
}

bool fwi_edge_to(fwi_agent *agent, fw_vec3 from, fw_vec3 to, fwi_path_edge *out)
{
    /* On smooth ground it may lie in a closed cell, and so be farther from an open one. */
    const double range = agent->walker.collider->has_blocks ? 1 - FWI_SKIN : FWI_JOIN_RANGE;
    if (fabs(from.x - to.x) > range || fabs(from.z - to.z) > range ||
        fabs(from.y - to.y) > FWI_JOIN_RANGE + fwi_max(agent->climb, agent->drop))
        return false;
    *out = (fwi_path_edge){to, FW_MOVE_FLY};
    if (agent->walker.rules.flies)
        return fwi_probe_line(agent, agent->walker.rules.radius, from, out, FWI_SKIN);
    if (fwi_level_distance(from, to) < FWI_SKIN && fabs(to.y - from.y) > FWI_SAME_FLOOR) {
        out->move = FW_MOVE_CLIMB;
        return fwi_probe_climb(agent, from, to.y - from.y);
    }
    for (int jumps = 0; jumps <= fwi_agent_jumps(agent); jumps++) {
        fwi_path_edge end;
        if (fwi_probe_across(agent, from, to, jumps ? agent->climb : 0, 0, &end) &&
            fabs(end.to.y - to.y) <= (end.move == FW_MOVE_CLIMB ? 0.5 : FWI_SAME_FLOOR)) {
            out->move = end.move;
            return true;
        }
    }
    return false;
}

bool fwi_snap_to_floor(fwi_agent *agent, fw_vec3 place, fwi_path_edge *out)
{
    /* The place itself, then the points of the lattice around it, and then those a little higher.
     */
    if (fwi_probe_stand(agent, place, SNAP_DEPTH, out))
        return true;
    double nearest = INFINITY;
    for (int n = 0; n < 50; n++) {
        fw_vec3 at = lattice_point_near(agent, place, n % 5 - 2, n / 5 % 5 - 2);
        at.y += n >= 25;
        fwi_path_edge rest;
        if (fwi_level_distance(at, place) <= FWI_JOIN_RANGE &&
            fwi_probe_stand(agent, at, agent->drop + 1, &rest) &&
            fwi_distance(rest.to, place) < nearest) {
            nearest = fwi_distance(rest.to, place);
            *out = rest;
        }
    }
    return nearest < (double)INFINITY;
}
