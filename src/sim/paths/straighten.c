#include "sim/paths/straighten.h"

#include "sim/paths/edges.h"
#include "sim/paths/probe.h"

enum { MOST_SKIPPED = 64 };

#define LONGEST_PROBED_LINE 24.0
#define WALL_MARGIN 0.05

/* How far the ground may be above or below a line. Among blocks it goes by whole steps. */
static double greatest_sag(const fwi_agent *agent)
{
    return agent->walker.collider->has_blocks ? 1.25 : 0.5;
}

/* A walk along a line, through the squares that have four points of the lattice as corners. */
typedef struct square_walk {
    fwi_agent *agent;
    fw_path_move move;
    int64_t x, z;             /* of the north-west corner */
    fwi_path_cell corners[4]; /* in a ring: north-west, north-east, south-east, south-west */
} square_walk;

static fwi_cell_kind read_corner(square_walk *w, int corner, double y)
{
    const fwi_path_cell cell = w->corners[corner] = fwi_cell_rules_of(w->agent)->cell(
        w->agent, w->x + (corner == 1 || corner == 2), w->z + (corner >= 2), y);
    return cell.kind == FWI_CELL_PLAIN && cell.move != w->move ? FWI_CELL_CLOSED : cell.kind;
}

/* The leading corners become the trailing ones, and new ones are read from their floors. */
static fwi_cell_kind enter_square(square_walk *w, bool along_x, bool forwards)
{
    static const int pairs[2][2][2] = {{{0, 3}, {1, 2}}, {{0, 1}, {3, 2}}};
    *(along_x ? &w->x : &w->z) += forwards ? 1 : -1;
    for (int n = 0; n < 2; n++) {
        const int leading = pairs[along_x][n][forwards], trailing = pairs[along_x][n][!forwards];
        w->corners[trailing] = w->corners[leading];
        const fwi_cell_kind kind = read_corner(w, leading, w->corners[trailing].floor);
        if (kind != FWI_CELL_PLAIN)
            return kind;
    }
    return FWI_CELL_PLAIN;
}

/* The height of the ground at a place in the square, as its corners give it. */
static double floor_in_square(const square_walk *w, fw_vec3 at)
{
    const double u = at.x - fwi_lattice_coordinate(w->agent, w->x);
    const double v = at.z - fwi_lattice_coordinate(w->agent, w->z);
    const fwi_path_cell *c = w->corners;
    return (1 - v) * ((1 - u) * c[0].floor + u * c[1].floor) +
           v * ((1 - u) * c[3].floor + u * c[2].floor);
}

/* The share of a line at which it leaves the square along one axis. */
static double leaves_square(const fwi_agent *agent, int64_t square, double from, double by)
{
    return by == 0 ? 2 : (fwi_lattice_coordinate(agent, square + (by > 0)) - from) / by;
}

/* Plain if the line is open, by the rules for plain ground. */
static fwi_cell_kind walk_squares(fwi_agent *agent, fw_vec3 from, const fwi_path_edge *edge)
{
    const fw_vec3 by = fwi_along(edge->to, from, -1), first = fwi_along(from, by, 1e-4);
    square_walk w = {.agent = agent,
                     .move = edge->move,
                     .x = fwi_floor(first.x - agent->offset),
                     .z = fwi_floor(first.z - agent->offset)};
    fwi_cell_kind kind = FWI_CELL_PLAIN;
    for (int n = 0; n < 4 && kind == FWI_CELL_PLAIN; n++)
        kind = read_corner(&w, n, from.y);
    for (uint32_t n = 0; kind == FWI_CELL_PLAIN; n++) {
        agent->work += n % 4 == 0;
        const double x = leaves_square(agent, w.x, from.x, by.x);
        const double z = leaves_square(agent, w.z, from.z, by.z);
        const double share = fwi_min(fwi_min(x, z), 1);
        const fw_vec3 at = fwi_along(from, by, share);
        if (!fwi_cell_rules_of(agent)->square(agent, w.corners) ||
            fabs(floor_in_square(&w, at) - at.y) > greatest_sag(agent))
            return FWI_CELL_CLOSED;
        if (share > 1 - 1e-4)
            break;
        kind = enter_square(&w, x <= z, (x <= z ? by.x : by.z) > 0);
    }
    return kind;
}

bool fwi_line_is_open(fwi_agent *agent, fw_vec3 from, const fwi_path_edge *edge)
{
    const bool flies = edge->move == FW_MOVE_FLY;
    if (!flies && fwi_level_distance(from, edge->to) < FWI_SKIN)
        return false;
    if (!flies && !fwi_props_are_near(agent, from, edge->to)) {
        const fwi_cell_kind kind = walk_squares(agent, from, edge);
        if (kind != FWI_CELL_INTRICATE)
            return kind == FWI_CELL_PLAIN && fwi_cell_rules_of(agent)->line(agent, from, edge->to);
    }

    /* A wider character proves a margin from walls, and a narrower one a margin from ledges. */
    const double radius = agent->walker.rules.radius, sag = flies ? FWI_SKIN : greatest_sag(agent);
    return (flies || fwi_distance(from, edge->to) <= LONGEST_PROBED_LINE) &&
           fwi_probe_line(agent, radius + WALL_MARGIN, from, edge, sag) &&
           (flies || fwi_probe_line(agent, radius / 2, from, edge, sag));
}

/* Edges that continue one another exactly need no margin, since the line is the same. */
static size_t last_in_line(const fwi_straightening *s, fw_vec3 from, size_t most)
{
    const fw_vec3 step = fwi_along(s->points[s->next].position, from, -1);
    size_t last = s->next;
    while (last < most && fwi_distance(fwi_along(s->points[last].position, step, 1),
                                       s->points[last + 1].position) < 1e-6)
        last++;
    return last;
}

void fwi_straighten_step(fwi_straightening *s, fwi_agent *agent)
{
    const fw_vec3 from = s->points[s->kept - 1].position;
    const fw_path_move move = s->points[s->next].move;
    size_t most = s->next;
    while (move != FW_MOVE_JUMP && move != FW_MOVE_DROP && most + 1 < s->count &&
           most - s->next < MOST_SKIPPED && s->points[most + 1].move == move)
        most++;
    agent->work++;

    /* A line that is open to a far point need not be to a near one, so this is only a good guess.
     */
    size_t last = last_in_line(s, from, most);
    for (size_t tried = most; move != FW_MOVE_CLIMB && last < most; tried = (last + most + 1) / 2) {
        if (fwi_line_is_open(agent, from, &(fwi_path_edge){s->points[tried].position, move}))
            last = tried;
        else
            most = tried - 1;
        if (most - last < (last - s->next) / 2)
            break;
    }
    if (agent->walker.collider->result != FW_OK)
        return;
    s->points[s->kept++] = s->points[last];
    s->next = last + 1;
}
