/*
 * The rules for plain smooth ground. A cell is the square metre around a point of the lattice, and
 * is closed if any part of it is too steep or too deep.
 */
#include "sim/paths/cells.h"

#include "motion/currents.h"
#include "motion/solids.h"

#define TRUNK_MARGIN 0.08
#define SHORE_MARGIN 0.01
enum { LONGEST_LEAP = 3 };

typedef struct cell_relief {
    double lowest, highest;
    bool steep;
} cell_relief;

/* Adds the part of one square of the ground that lies between those shares of its sides. */
static void add_relief(const fwi_walker *w, int64_t i, int64_t j, const double u[2],
                       const double v[2], cell_relief *relief)
{
    fw_collider *c = w->collider;
    const float *corner = fwi_cell_corner(c, i, j);
    const bool even = fwi_cell_is_even(i, j);
    for (int side = -1; side <= 1; side += 2) {
        const fwi_facet facet = fwi_cell_facet(corner, FWI_ENTRY_PITCH, even, side);
        const double dx = facet.du / c->cell_x, dz = facet.dv / c->cell_z;
        const bool steep = dx * dx + dz * dz > w->steepest * w->steepest;
        for (int n = 0; n < 4; n++) {
            const double inside = side * fwi_diagonal_side(even, u[n & 1], v[n >> 1]);
            if (inside < 0)
                continue;
            const double height = facet.height + facet.du * u[n & 1] + facet.dv * v[n >> 1];
            relief->lowest = fwi_min(relief->lowest, height);
            relief->highest = fwi_max(relief->highest, height);
            relief->steep |= steep && inside > 0;
        }
    }
}

static cell_relief relief_of(fwi_agent *agent, int64_t x, int64_t z)
{
    const fw_collider *c = agent->walker.collider;
    const double west = (double)x / c->cell_x, east = (double)(x + 1) / c->cell_x;
    const double north = (double)z / c->cell_z, south = (double)(z + 1) / c->cell_z;
    cell_relief relief = {INFINITY, -INFINITY, false};
    uint64_t squares = 0;
    for (int64_t j = fwi_floor(north); (double)j < south; j++) {
        const double v[] = {fwi_max(north - (double)j, 0), fwi_min(south - (double)j, 1)};
        for (int64_t i = fwi_floor(west); (double)i < east; i++, squares++) {
            const double u[] = {fwi_max(west - (double)i, 0), fwi_min(east - (double)i, 1)};
            add_relief(&agent->walker, i, j, u, v, &relief);
        }
    }
    agent->work += squares / 32;
    return relief;
}

/* The height below which water is deep. */
static double wading_limit(const fwi_walker *w, int64_t x, int64_t z)
{
    return fwi_water_level_at(w->collider, (double)x + 0.5, (double)z + 0.5) - w->rules.wade_depth;
}

/* A character that cannot swim may still leave deep water, if `y` shows it to be in some. */
static fwi_path_cell smooth_cell(fwi_agent *agent, int64_t x, int64_t z, double y)
{
    const fwi_walker *w = &agent->walker;
    const fwi_path_cell closed = {.kind = FWI_CELL_CLOSED};
    if (!fwi_lattice_in_bounds(agent, x, z))
        return closed;
    const cell_relief relief = relief_of(agent, x, z);
    const double deep = wading_limit(w, x, z), afloat = deep - FWI_FLOATING;
    if (relief.lowest < deep + SHORE_MARGIN && !w->rules.swims && y >= deep + SHORE_MARGIN)
        return closed;
    if (relief.steep && relief.highest > afloat) {
        const bool has_steps = relief.highest - relief.lowest <= w->rules.step_height;
        return has_steps ? (fwi_path_cell){.kind = FWI_CELL_INTRICATE} : closed;
    }
    const double ground = fwi_collider_ground(w->collider, (double)x + 0.5, (double)z + 0.5).height;
    return (fwi_path_cell){FWI_CELL_PLAIN, ground < deep ? FW_MOVE_SWIM : FW_MOVE_WALK,
                           fwi_max(ground, afloat), INFINITY};
}

static bool smooth_square(const fwi_agent *agent, const fwi_path_cell cells[4])
{
    (void)agent, (void)cells;
    return true;
}

/* Tests lines that share their start against the trunks around them. */
typedef struct trunk_test {
    const fw_mover_desc *rules;
    fw_vec3 from;
    const fwi_path_edge *edges;
    uint32_t count;
    unsigned blocked; /* a bit for each edge */
    double sag;       /* how far the ground may be from a line */
} trunk_test;

static bool test_trunk(void *user, const fwi_solid *solid)
{
    trunk_test *t = user;
    const fw_trunk *trunk = &solid->trunk->shape;
    const double reach = trunk->radius + t->rules->radius + TRUNK_MARGIN;
    const fw_vec3 axis = {trunk->foot.x - t->from.x, 0, trunk->foot.z - t->from.z};
    for (uint32_t n = 0; n < t->count; n++) {
        const fw_vec3 to = t->edges[n].to, way = {to.x - t->from.x, 0, to.z - t->from.z};
        const double share = fwi_min(fwi_dot(axis, way) / fwi_dot(way, way), 1);
        const fw_vec3 gap = fwi_along(axis, way, -share);
        if (share <= 0 || fwi_dot(gap, gap) >= reach * reach)
            continue;
        const double lowest = fwi_min(t->from.y, to.y) - t->sag;
        const double highest = fwi_max(t->from.y, to.y) + t->sag;
        const bool low = trunk->foot.y + trunk->height <= lowest + t->rules->step_height / 2;
        const bool overhead = solid->trunk->lifted && trunk->foot.y >= highest + t->rules->height;
        t->blocked |= (unsigned)(!low && !overhead) << n;
    }
    return true;
}

static unsigned blocked_by_trunks(fwi_agent *agent, fw_vec3 from, const fwi_path_edge *edges,
                                  uint32_t count, double sag)
{
    trunk_test t = {&agent->walker.rules, from, edges, count, 0, sag};
    fw_region r = {from.x, from.z, from.x, from.z};
    for (uint32_t n = 0; n < count; n++)
        r = (fw_region){fwi_min(r.x0, edges[n].to.x), fwi_min(r.z0, edges[n].to.z),
                        fwi_max(r.x1, edges[n].to.x), fwi_max(r.z1, edges[n].to.z)};
    const double far = t.rules->radius + TRUNK_MARGIN;
    fwi_trunks_visit(agent->walker.collider,
                     (fw_region){r.x0 - far, r.z0 - far, r.x1 + far, r.z1 + far}, test_trunk, &t);
    return t.blocked;
}

/* A long line goes in pieces, so that trees are sampled only along it. */
static bool smooth_line(fwi_agent *agent, fw_vec3 from, fw_vec3 to)
{
    const int pieces = (int)(fwi_level_distance(from, to) / 4) + 1;
    const fw_vec3 whole = fwi_along(to, from, -1);
    for (int n = 0; n < pieces; n++) {
        const fwi_path_edge piece = {.to = fwi_along(from, whole, (n + 1.0) / pieces)};
        if (blocked_by_trunks(agent, fwi_along(from, whole, (double)n / pieces), &piece, 1, 1))
            return false;
    }
    return true;
}

/* Over a short stretch of steep ground, to the first plain cell beyond it. */
static void add_leap_over_slope(fwi_agent *agent, fw_vec3 from, int direction, fwi_path_edges *out)
{
    fw_collider *c = agent->walker.collider;
    const int *way = fwi_directions[direction];
    for (int distance = 2; distance <= LONGEST_LEAP; distance++) {
        const fw_vec3 to = {from.x + distance * way[0], 0, from.z + distance * way[1]};
        const double rise = fwi_collider_ground(c, to.x, to.z).height - from.y;
        if (rise > agent->climb || rise < -agent->drop)
            return;
        const fwi_path_cell cell = smooth_cell(agent, fwi_floor(to.x), fwi_floor(to.z), from.y);
        if (cell.kind == FWI_CELL_PLAIN) {
            if (cell.move == FW_MOVE_WALK)
                fwi_edges_add_leap(agent, from, (fw_vec3){to.x, cell.floor, to.z}, out);
            return;
        }
    }
}

static unsigned smooth_edges(fwi_agent *agent, fw_vec3 from, fwi_path_edges *out)
{
    const int64_t x = fwi_floor(from.x), z = fwi_floor(from.z);
    const fwi_path_cell own = smooth_cell(agent, x, z, from.y);
    if (own.kind != FWI_CELL_PLAIN || from.y > own.floor + FWI_SAME_FLOOR)
        return (1u << FWI_NEIGHBOUR_CELLS) - 1;
    fwi_cell_kind kinds[FWI_NEIGHBOUR_CELLS];
    fwi_path_edge edges[FWI_NEIGHBOUR_CELLS];
    uint32_t count = 0;
    unsigned probes = 0;
    for (int n = 0; n < FWI_NEIGHBOUR_CELLS; n++) {
        if (n >= 4 && (kinds[n - 4] != FWI_CELL_PLAIN || kinds[(n - 3) % 4] != FWI_CELL_PLAIN))
            continue;
        const int *way = fwi_directions[n];
        const fwi_path_cell cell = smooth_cell(agent, x + way[0], z + way[1], from.y);
        kinds[n] = cell.kind;
        if (cell.kind == FWI_CELL_PLAIN)
            edges[count++] =
                (fwi_path_edge){{from.x + way[0], cell.floor, from.z + way[1]}, cell.move};
        else if (cell.kind == FWI_CELL_INTRICATE)
            probes |= 1u << n;
        else if (n < 4 && own.move == FW_MOVE_WALK)
            add_leap_over_slope(agent, from, n, out);
    }
    const unsigned blocked = blocked_by_trunks(agent, from, edges, count, 0);
    for (uint32_t n = 0; n < count; n++)
        if (!(blocked >> n & 1))
            fwi_edges_add(out, edges[n]);
    return probes;
}

const fwi_cell_rules fwi_smooth_cells = {smooth_cell, smooth_edges, smooth_square, smooth_line};
