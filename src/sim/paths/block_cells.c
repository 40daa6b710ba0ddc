/* The rules for plain ground among blocks. A cell is all the columns under the character's box. */
#include "sim/paths/cells.h"

#include "motion/block_escape.h"

enum { MOST_LAYERS = 62, GAP_DEPTH = 2 };

/* The layers that a move may touch, and the character's measures in them. */
typedef struct layer_window {
    int64_t bottom;
    int feet, count;
    int step, climb, drop, height;
} layer_window;

/* A bit for each layer of a window. */
typedef struct cell_bits {
    uint64_t solid, other; /* the second is for liquids and shapes */
} cell_bits;

static int whole_blocks(double metres)
{
    return (int)(metres + FWI_TOUCH);
}

static layer_window window_at(const fwi_agent *agent, double y, double climb, double drop)
{
    const fw_mover_desc *rules = &agent->walker.rules;
    layer_window w = {.step = whole_blocks(rules->step_height),
                      .climb = whole_blocks(climb),
                      .drop = whole_blocks(drop),
                      .height = (int)ceil(rules->height - FWI_TOUCH)};
    w.feet = (w.drop > GAP_DEPTH ? w.drop : GAP_DEPTH) + 1;
    w.bottom = fwi_floor(y + FWI_TOUCH) - w.feet;
    w.count = w.feet + w.climb + w.height;
    return w;
}

/* From layer `low` up to, but without, `high`. */
static uint64_t layer_mask(int low, int high)
{
    return ((uint64_t)1 << high) - ((uint64_t)1 << low);
}

static cell_bits read_cell(const fwi_agent *agent, const layer_window *w, int64_t x, int64_t z)
{
    if (!fwi_lattice_in_bounds(agent, x, z))
        return (cell_bits){layer_mask(0, w->count), 0};
    fw_collider *c = agent->walker.collider;
    const int64_t west = x - agent->width / 2, north = z - agent->width / 2;
    cell_bits cell = {0};
    for (int at = 0; at < w->count;) {
        const int64_t level = w->bottom + at - c->base;
        const int skipped = (int)fwi_in_entry(level);
        for (int64_t k = north; k < north + agent->width; k++) {
            for (int64_t i = west; i < west + agent->width; i++) {
                const fwi_block_bits bits = fwi_block_bits_of(c, i, level, k);
                cell.solid |= (uint64_t)(bits.solid >> skipped) << at;
                cell.other |= (uint64_t)((bits.liquid | bits.shaped) >> skipped) << at;
            }
        }
        at += FWI_ENTRY_SIDE - skipped;
    }
    cell.other &= layer_mask(0, w->count);
    return cell;
}

/* Whether there is room for feet that are anywhere between two layers. */
static bool has_room(const layer_window *w, cell_bits cell, int low, int high)
{
    return !(cell.solid & layer_mask(low, high + w->height));
}

static bool is_floor(const layer_window *w, cell_bits cell, int layer)
{
    return cell.solid >> (layer - 1) & 1 && has_room(w, cell, layer, layer);
}

/* Where a character at the window's feet lands by a step, or 0. It goes up only if it must. */
static int floor_by_step(const layer_window *w, cell_bits cell)
{
    if (has_room(w, cell, w->feet, w->feet)) {
        for (int layer = w->feet; layer >= w->feet - w->step; layer--)
            if (cell.solid >> (layer - 1) & 1)
                return layer;
        return 0;
    }
    for (int layer = w->feet + 1; layer <= w->feet + w->step; layer++)
        if (is_floor(w, cell, layer))
            return layer;
    return 0;
}

static fwi_path_cell block_cell(fwi_agent *agent, int64_t x, int64_t z, double y)
{
    const double step = agent->walker.rules.step_height;
    const layer_window w = window_at(agent, y, 3 * step, step);
    if (w.count > MOST_LAYERS)
        return (fwi_path_cell){.kind = FWI_CELL_INTRICATE};
    const cell_bits cell = read_cell(agent, &w, x, z);
    const int floor = floor_by_step(&w, cell);
    if (cell.other || !floor)
        return (fwi_path_cell){.kind = cell.other ? FWI_CELL_INTRICATE : FWI_CELL_CLOSED};
    int ceiling = floor;
    while (ceiling < w.feet + w.climb && has_room(&w, cell, floor, ceiling + 1))
        ceiling++;
    return (fwi_path_cell){FWI_CELL_PLAIN, FW_MOVE_WALK, (double)(w.bottom + floor),
                           (double)(w.bottom + ceiling)};
}

static bool block_square(const fwi_agent *agent, const fwi_path_cell cells[4])
{
    const double step = agent->walker.rules.step_height + FWI_TOUCH;
    double floor = -INFINITY, ceiling = INFINITY;
    for (int n = 0; n < 4; n++) {
        if (fabs(cells[n].floor - cells[(n + 1) % 4].floor) > step)
            return false;
        floor = fwi_max(floor, cells[n].floor);
        ceiling = fwi_min(ceiling, cells[n].ceiling);
    }
    return floor <= ceiling;
}

static bool block_line(fwi_agent *agent, fw_vec3 from, fw_vec3 to)
{
    (void)agent, (void)from, (void)to;
    return true;
}

/* A point of the lattice, whose own cell is plain. */
typedef struct block_point {
    fwi_agent *agent;
    layer_window window;
    int64_t x, z;
    cell_bits own, around[4];
    int floors[4]; /* by floor_by_step() */
} block_point;

static fw_vec3 place_beside(const block_point *p, int direction, int distance, int layer)
{
    return (fw_vec3){
        fwi_lattice_coordinate(p->agent, p->x + distance * fwi_directions[direction][0]),
        (double)(p->window.bottom + layer),
        fwi_lattice_coordinate(p->agent, p->z + distance * fwi_directions[direction][1])};
}

static void add_straight_edges(const block_point *p, int direction, fwi_path_edges *out)
{
    const layer_window *w = &p->window;
    const cell_bits cell = p->around[direction];
    for (int layer = w->feet - w->drop; layer <= w->feet + w->climb; layer++) {
        const bool rises = layer > w->feet;
        if (!is_floor(w, cell, layer) ||
            !(rises ? has_room(w, p->own, w->feet, layer) : has_room(w, cell, layer, w->feet)))
            continue;
        const fw_path_move move = layer == p->floors[direction] ? FW_MOVE_WALK
                                  : rises                       ? FW_MOVE_JUMP
                                                                : FW_MOVE_DROP;
        if (move != FW_MOVE_JUMP || p->agent->backwards || fwi_agent_jumps(p->agent))
            fwi_edges_add(out, (fwi_path_edge){place_beside(p, direction, 1, layer), move});
    }
}

/* A gap is a cell that it could not simply walk through, between two that are about level. */
static void add_leap_over_gap(const block_point *p, int direction, fwi_path_edges *out)
{
    const layer_window *w = &p->window;
    const cell_bits gap = p->around[direction];
    if (!has_room(w, gap, w->feet - (gap.other ? 1 : GAP_DEPTH), w->feet))
        return;
    const cell_bits far = read_cell(p->agent, w, p->x + 2 * fwi_directions[direction][0],
                                    p->z + 2 * fwi_directions[direction][1]);
    if (is_floor(w, far, w->feet) && !(far.other & layer_mask(w->feet, w->feet + w->height)))
        fwi_edges_add_leap(p->agent, place_beside(p, direction, 0, w->feet),
                           place_beside(p, direction, 2, w->feet), out);
}

/* Returns false if it needs a probe. The box passes over all four cells. */
static bool add_diagonal_edge(const block_point *p, int direction, fwi_path_edges *out)
{
    const layer_window *w = &p->window;
    const int left = direction - 4, right = (left + 1) % 4;
    if (p->around[left].other || p->around[right].other)
        return false;
    const int a = p->floors[left], b = p->floors[right];
    if (!a || !b)
        return true;
    const cell_bits cell = read_cell(p->agent, w, p->x + fwi_directions[direction][0],
                                     p->z + fwi_directions[direction][1]);
    if (cell.other)
        return false;
    const int floor = floor_by_step(w, cell);
    const int top = (int)fwi_max(fwi_max(a, b), fwi_max(floor, w->feet));
    if (floor && abs(floor - a) <= w->step && abs(floor - b) <= w->step &&
        has_room(w, p->own, w->feet, top) && has_room(w, p->around[left], a, top) &&
        has_room(w, p->around[right], b, top) && has_room(w, cell, floor, top))
        fwi_edges_add(out, (fwi_path_edge){place_beside(p, direction, 1, floor), FW_MOVE_WALK});
    return true;
}

static unsigned block_edges(fwi_agent *agent, fw_vec3 from, fwi_path_edges *out)
{
    const unsigned all = (1u << FWI_NEIGHBOUR_CELLS) - 1;
    block_point p = {.agent = agent,
                     .window = window_at(agent, from.y, agent->climb, agent->drop),
                     .x = fwi_lattice_index(agent, from.x),
                     .z = fwi_lattice_index(agent, from.z)};
    const layer_window *w = &p.window;
    if (w->count > MOST_LAYERS)
        return all;
    agent->work += (uint64_t)(agent->width * agent->width / 2);
    p.own = read_cell(agent, w, p.x, p.z);
    if (p.own.other >> (w->feet - 1) || !is_floor(w, p.own, w->feet))
        return all;
    unsigned probes = 0;
    for (int n = 0; n < 4; n++) {
        p.around[n] = read_cell(agent, w, p.x + fwi_directions[n][0], p.z + fwi_directions[n][1]);
        p.floors[n] = floor_by_step(w, p.around[n]);
        if (p.around[n].other)
            probes |= 1u << n;
        else
            add_straight_edges(&p, n, out);
        add_leap_over_gap(&p, n, out);
    }
    for (int n = 4; n < FWI_NEIGHBOUR_CELLS; n++)
        probes |= (unsigned)!add_diagonal_edge(&p, n, out) << n;
    return probes;
}

const fwi_cell_rules fwi_block_cells = {block_cell, block_edges, block_square, block_line};
