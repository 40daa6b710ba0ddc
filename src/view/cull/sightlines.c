/*
 * Finds the chunks that a line of sight may reach.
 *
 * Sight spreads from the eye through rooms (see chunks.h) that are not fully opaque. Like a ray, it
 * never turns back along any axis. So the search needs no queue: a front-to-back walk of the octree
 * meets each chunk after all the chunks that it can be entered from. A chunk's side is a mask of 8
 * by 8 rooms.
 */
#include "view/layers/chunks.h"

#include "base/maths.h"

enum { AHEAD = 8 }; /* chunks whose data is asked for before it is needed */

#define EACH_BYTE UINT64_C(0x0101010101010101)

/* Along which axes the bits of a side's mask run, within a byte and from byte to byte. */
static const int side_axes[3][2] = {{1, 2}, {0, 2}, {0, 1}};

static int child_bit(int axis)
{
    return (int)fwi_octant_bit((unsigned)axis);
}

static fwi_chunk_piece *piece_of(const fwi_node *node)
{
    return node->piece.data;
}

/* For a chunk that has one. Reading the piece's own pointer would wait for memory once more. */
static fwi_chunk_shape *shape_of(const fwi_node *node)
{
    return (fwi_chunk_shape *)(piece_of(node) + 1);
}

static int64_t key_along(const fwi_node *node, int axis)
{
    return axis == 0 ? node->key.x : axis == 1 ? node->key.y : node->key.z;
}

/* The drawn node that holds a cell of level 0; NULL if there is none. */
static const fwi_node *node_at(const fwi_layer *layer, const int64_t cell[3])
{
    const uint32_t top = layer->root_level + FWI_CHUNK_SHIFT;
    const fwi_node *node = fwi_layer_root(layer, cell[0] >> top, cell[1] >> top, cell[2] >> top);
    while (node && node->split > 0) {
        int child = 0;
        for (int k = 0; k < 3; k++)
            child |= cell[k] >> (node->key.level + FWI_CHUNK_SHIFT - 1) & 1 ? child_bit(k) : 0;
        node = &node->children[child];
    }
    return node;
}

static bool is_opaque(const fwi_node *node, const int64_t cell[3])
{
    const fwi_chunk_piece *piece = piece_of(node);
    if (!piece->shape || !piece->shape->opaque)
        return piece->open[0] == 0;
    const uint32_t level = node->key.level;
    return piece->shape->opaque[(cell[2] >> level & 31) * FWI_CHUNK + (cell[1] >> level & 31)] >>
               (cell[0] >> level & 31) &
           1;
}

double fwi_chunks_clear_eye(const fwi_chunks *chunks, fw_vec3 eye)
{
    const fwi_layer *layer = &chunks->layer;
    int64_t cell[3] = {fwi_floor(eye.x), fwi_floor(eye.y - layer->base_y), fwi_floor(eye.z)};
    const fwi_node *node = node_at(layer, cell);
    if (!node || node->key.level == 0 || !is_opaque(node, cell) ||
        eye.y < fw_world_height(chunks->world, eye.x, eye.z))
        return eye.y;
    for (; node && is_opaque(node, cell); node = node_at(layer, cell))
        cell[1] = ((cell[1] >> node->key.level) + 1) * ((int64_t)1 << node->key.level);
    return (double)cell[1] + layer->base_y + 1;
}

/* Whether the near plane may cut into a block, and so let the eye see through the ground. */
static bool looks_through_ground(const fwi_layer *layer, const fwi_sight *sight)
{
    const double eye[3] = {sight->eye.x, sight->eye.y - layer->base_y, sight->eye.z};
    fwi_cells near = {0};
    for (int k = 0; k < 3; k++) {
        if (sight->near.high[k] - sight->near.low[k] > 12)
            return true; /* too many cells to test, so assume that it does */
        near.low[k] = fwi_floor(eye[k] + sight->near.low[k]);
        near.high[k] = fwi_floor(eye[k] + sight->near.high[k]) + 1;
    }
    FWI_EACH_CELL(near)
    {
        const fwi_node *node = node_at(layer, (int64_t[]){x, y, z});
        if (!node || is_opaque(node, (int64_t[]){x, y, z}))
            return true;
    }
    return false;
}

typedef struct walk {
    fwi_culler *culler;
    const fwi_sight *sight;
    int64_t eye[3]; /* the cell that holds the eye */
    uint64_t cull;
    bool floods;
} walk;

/* On each axis, the neighbour towards the eye: a node of the same size, or a larger drawn one. */
typedef struct neighbours {
    const fwi_node *nodes[3];
} neighbours;

/* The eye's room along an axis: -1 if it is before the node, and FWI_ROOMS if it is past it. */
static int eye_room(const walk *w, const fwi_node *node, int axis)
{
    const int64_t room =
        (w->eye[axis] >> (node->key.level + 2)) - key_along(node, axis) * FWI_ROOMS;
    return room < 0 ? -1 : room < FWI_ROOMS ? (int)room : FWI_ROOMS;
}

/* The part of a side's mask that lies against `node`, which may be smaller than `from`. */
static uint64_t entry_from(const walk *w, const fwi_node *from, const fwi_node *node, int axis,
                           int room)
{
    if (!from)
        return UINT64_MAX;
    uint64_t mask =
        piece_of(from)->cull == w->cull ? piece_of(from)->exits[2 * axis + (room < 0)] : 0;
    for (uint32_t step = from->key.level - node->key.level; step-- > 0 && mask && ~mask;) {
        const int64_t u = key_along(node, side_axes[axis][0]) >> step & 1;
        const int64_t v = key_along(node, side_axes[axis][1]) >> step & 1;
        uint64_t quarter = mask >> (32 * v + 4 * u) & 0x0f0f0f0f;
        quarter = (quarter | quarter << 16) & 0x0000ffff0000ffff;
        quarter = (quarter | quarter << 8) & 0x00ff00ff00ff00ff;
        quarter = (quarter | quarter << 2) & 0x0033003300330033;
        quarter = (quarter | quarter << 1) & 0x0055005500550055;
        mask = quarter * 0x0303;
    }
    return mask;
}

/* Halves a side's mask in both directions, into the lowest quarter of the result. */
static uint64_t shrink(uint64_t mask)
{
    mask |= mask >> 8;
    mask = (mask | mask >> 1) & 0x0055005500550055;
    mask = (mask | mask >> 1) & 0x0033003300330033;
    mask = (mask | mask >> 2) & 0x000f000f000f000f;
    mask = (mask | mask >> 8) & 0x00000f0f00000f0f;
    return (mask | mask >> 16) & 0x0f0f0f0f;
}

/*
 * Spreads sight through the `open` rooms of one level of a chunk. `from` has, for each of the four
 * directions, the rooms from which sight may step that way.
 */
static uint64_t spread(uint64_t seen, uint64_t open, const uint64_t from[4])
{
    seen &= open;
    for (uint64_t before = 0; seen != before && seen != open;) {
        before = seen;
        seen |= ((seen & from[0]) << 1 | (seen & from[1]) >> 1) & open;
        seen |= ((seen & from[2]) << 8 | (seen & from[3]) >> 8) & open;
    }
    return seen;
}

static void flood(fwi_chunk_piece *piece, bool has_quads, const int room[3],
                  const uint64_t entries[3])
{
    const uint64_t east = room[0] < 0 ? 0xff : 0xffu << room[0], west = (1u << (room[0] + 1)) - 1;
    const uint64_t from[4] = {(east & 0x7f) * EACH_BYTE, (west & 0xfe) * EACH_BYTE,
                              room[2] < 0   ? UINT64_MAX
                              : room[2] < 8 ? UINT64_MAX << 8 * room[2]
                                            : 0,
                              room[2] < 0   ? 0
                              : room[2] < 8 ? UINT64_MAX >> 8 * (7 - room[2])
                                            : UINT64_MAX};
    const bool has_eye = (unsigned)(room[0] | room[1] | room[2]) < FWI_ROOMS;
    const int start = room[1] < 0 ? 0 : room[1] < FWI_ROOMS ? room[1] : FWI_ROOMS - 1;

    uint64_t seen[FWI_ROOMS] = {0}, *exits = piece->exits;
    for (int n = 0; n < FWI_ROOMS; n++) {
        const int y = start + n < FWI_ROOMS ? start + n : FWI_ROOMS - 1 - n;
        uint64_t entered = y > start ? seen[y - 1] : y < start ? seen[y + 1] : entries[1];
        entered |= (entries[0] >> y & EACH_BYTE) << (room[0] < 0 ? 0 : 7);
        entered |= (entries[2] >> 8 * y & 0xff) << (room[2] < 0 ? 0 : 56);
        if (has_eye && y == start)
            entered |= UINT64_C(1) << (8 * room[2] + room[0]);
        seen[y] = spread(entered, piece->open[y], from);
        if (has_quads)
            piece->shape->exposed[y] = entered | seen[y] | (seen[y] & from[0]) << 1 |
                                       (seen[y] & from[1]) >> 1 | (seen[y] & from[2]) << 8 |
                                       (seen[y] & from[3]) >> 8;
        exits[FW_FACE_WEST] |= (seen[y] & EACH_BYTE) << y;
        exits[FW_FACE_EAST] |= (seen[y] >> 7 & EACH_BYTE) << y;
        exits[FW_FACE_NORTH] |= (seen[y] & 0xff) << 8 * y;
        exits[FW_FACE_SOUTH] |= seen[y] >> 56 << 8 * y;
    }
    exits[FW_FACE_BOTTOM] = seen[0];
    exits[FW_FACE_TOP] = seen[FWI_ROOMS - 1];
}

static fwi_box part_of(const fwi_node *node, const fwi_box *cube, const fwi_quad_bounds *bounds)
{
    const float step = (float)fwi_level_scale(node->key.level);
    fwi_box box;
    for (int k = 0; k < 3; k++) {
        box.low[k] = cube->low[k] + (float)bounds->low[k] * step;
        box.high[k] = cube->low[k] + (float)bounds->high[k] * step;
    }
    return box;
}

/* Whether sight enters through every room of the sides that face the eye, as in open sky. */
static bool is_lit_whole(const int room[3], const uint64_t entries[3])
{
    bool whole = true;
    for (int k = 0; k < 3; k++)
        whole &= (unsigned)room[k] < FWI_ROOMS || entries[k] == UINT64_MAX;
    return whole;
}

static void visit_drawn(const walk *w, fwi_node *node, const neighbours *beside, const int room[3],
                        fwi_box box)
{
    fwi_chunk_piece *piece = piece_of(node);
    uint64_t entries[3] = {0};
    unsigned caps = 0, outside = 0;
    for (int k = 0; k < 3; k++) {
        const fwi_node *from = beside->nodes[k];
        if ((unsigned)room[k] < FWI_ROOMS)
            continue;
        outside++;
        entries[k] = w->floods ? entry_from(w, from, node, k, room[k]) : UINT64_MAX;
        if (from && (from->split > 0 || from->key.level != node->key.level))
            caps |= 1u << (2 * k + (room[k] > 0));
    }
    if (outside && !(entries[0] | entries[1] | entries[2]))
        return;
    const bool has_quads = node->piece.contents > FWI_HAS_CAPS;
    if (w->floods && !node->piece.contents && outside && is_lit_whole(room, entries))
        memset(piece->exits, 0xff, sizeof piece->exits);
    else if (w->floods)
        flood(piece, has_quads, room, entries);
    /* Caps depend on an eye, which parallel rays lack. */
    caps &= w->sight->parallel > 0 ? 0 : node->piece.contents;
    const bool may_hide_others = w->floods && node->piece.contents;
    if (!caps && !has_quads && !may_hide_others)
        return;
    if (!caps)
        box = part_of(node, &box, &shape_of(node)->groups.all);
    piece->caps = (uint8_t)caps;
    fwi_culler_add(w->culler, node, &box);
}

static bool is_beyond(const fwi_box *box, float radius)
{
    float squared = 0;
    for (int k = 0; k < 3; k++) {
        const float gap = fwi_maxf(fwi_maxf(box->low[k], -box->high[k]), 0);
        squared += gap * gap;
    }
    return radius > 0 && squared > radius * radius;
}

static void pass_exits_up(const walk *w, const fwi_node *node, int child)
{
    const fwi_chunk_piece *from = piece_of(&node->children[child]);
    for (int k = 0; from->cull == w->cull && k < 3; k++) {
        const int side = 2 * k + !!(child & child_bit(k));
        const int shift = (child & child_bit(side_axes[k][0]) ? 4 : 0) +
                          (child & child_bit(side_axes[k][1]) ? 32 : 0);
        piece_of(node)->exits[side] |= shrink(from->exits[side]) << shift;
    }
}

/* A walk mostly waits for memory, so it asks for what it will need from all eight at once. */
static void prefetch_children(const walk *w, const fwi_node *node)
{
    for (const fwi_node *child = node->children; child < node->children + 8; child++) {
        const fwi_chunk_piece *piece = piece_of(child);
        const bool has_quads = child->split == 0 && child->piece.contents > FWI_HAS_CAPS;
        if (w->floods)
            FWI_PREFETCH_LINE(piece->open);
        if (w->floods)
            FWI_PREFETCH_LINE(piece->exits);
        if (w->floods || has_quads)
            FWI_PREFETCH_LINE(&piece->caps);
        if (has_quads)
            FWI_PREFETCH_LINE(&shape_of(child)->groups.all);
    }
}

static void visit(const walk *w, fwi_node *node, const neighbours *beside, int planes)
{
    const fwi_box box = fwi_node_cube(node, w->sight->eye);
    planes = fwi_frustum_cuts(&w->sight->volume.frustum, planes, &box);
    if (planes == FWI_OUTSIDE || is_beyond(&box, w->sight->volume.radius))
        return;
    if (w->floods) {
        piece_of(node)->cull = w->cull;
        memset(piece_of(node)->exits, 0, sizeof piece_of(node)->exits);
    }
    const int room[3] = {eye_room(w, node, 0), eye_room(w, node, 1), eye_room(w, node, 2)};
    if (fwi_sight_stops_at(w->sight, node)) {
        visit_drawn(w, node, beside, room, box);
        return;
    }

    prefetch_children(w, node);
    int nearest = 0;
    for (int k = 0; k < 3; k++)
        nearest |= room[k] >= FWI_ROOMS / 2 ? child_bit(k) : 0;
    for (int i = 0; i < 8; i++) {
        const int child = nearest ^ i;
        if (!w->floods && node->children[child].split == 0 &&
            node->children[child].piece.contents <= (w->sight->parallel > 0 ? FWI_HAS_CAPS : 0))
            continue;
        neighbours inner;
        for (int k = 0; k < 3; k++) {
            const fwi_node *holder = i & child_bit(k) ? node : beside->nodes[k];
            inner.nodes[k] =
                holder && holder->split > 0 ? &holder->children[child ^ child_bit(k)] : holder;
        }
        visit(w, &node->children[child], &inner, planes);
        if (w->floods)
            pass_exits_up(w, node, child);
    }
}

static void visit_roots(const walk *w, const fwi_layer *layer)
{
    const uint32_t top = layer->root_level + FWI_CHUNK_SHIFT, span = layer->side + 1;
    for (uint32_t n = 0; n < span * span * span; n++) {
        const int64_t away[3] = {fwi_outwards(n % span), fwi_outwards(n / span % span),
                                 fwi_outwards(n / (span * span))};
        int64_t at[3];
        for (int k = 0; k < 3; k++)
            at[k] = (w->eye[k] >> top) + away[k];
        fwi_node *root = fwi_layer_root(layer, at[0], at[1], at[2]);
        if (!root)
            continue;
        neighbours beside;
        for (int k = 0; k < 3; k++) {
            int64_t next[3] = {at[0], at[1], at[2]};
            next[k] += away[k] < 0 ? 1 : -1;
            beside.nodes[k] = away[k] ? fwi_layer_root(layer, next[0], next[1], next[2]) : NULL;
        }
        visit(w, root, &beside, w->sight->volume.planes);
    }
}

static void add_stacks(fwi_horizon *horizon, const fwi_node *node, fw_vec3 eye)
{
    const fwi_chunk_shape *shape = piece_of(node)->shape;
    const fwi_box cube = fwi_node_cube(node, eye);
    const float step = (float)fwi_level_scale(node->key.level), side = FWI_STACK * step;
    for (uint32_t n = 0; n < FWI_STACKS * FWI_STACKS; n++) {
        const uint32_t row = n / FWI_STACKS;
        const float x = cube.low[0] + (float)(n % FWI_STACKS) * side;
        const float z = cube.low[2] + (float)row * side;
        const float low = shape->stacks[n].low, high = shape->stacks[n].high;
        if (high > low)
            fwi_horizon_add(horizon, &(fwi_box){{x, cube.low[1] + low * step, z},
                                                {x + side, cube.low[1] + high * step, z + side}});
    }
}

static bool is_exposed(const fwi_chunk_shape *shape, const fwi_quad_bounds *bounds)
{
    uint32_t first[3], end[3];
    for (int k = 0; k < 3; k++) {
        first[k] = bounds->low[k] / FWI_ROOM;
        end[k] = (bounds->high[k] + FWI_ROOM - 1u) / FWI_ROOM;
    }
    uint64_t any = 0;
    for (uint32_t y = first[1]; y < end[1]; y++)
        any |= shape->exposed[y];
    return (any & ((1u << end[0]) - (1u << first[0])) * EACH_BYTE & UINT64_MAX << 8 * first[2] &
            UINT64_MAX >> 8 * (FWI_ROOMS - end[2])) != 0;
}

static uint8_t octants_in_sight(const walk *w, const fwi_node *node)
{
    const fwi_chunk_shape *shape = piece_of(node)->shape;
    const fwi_volume *volume = &w->sight->volume;
    const fwi_box cube = fwi_node_cube(node, w->sight->eye);
    const int cuts = fwi_frustum_cuts(&volume->frustum, volume->planes, &cube);
    unsigned octants = 0;
    for (unsigned i = 0; i < FWI_OCTANTS; i++) {
        const fwi_quad_bounds *bounds = &shape->groups.octants[i];
        if (bounds->low[0] > bounds->high[0] || (w->floods && !is_exposed(shape, bounds)))
            continue;
        const fwi_box box = part_of(node, &cube, bounds);
        if (fwi_frustum_cuts(&volume->frustum, cuts, &box) != FWI_OUTSIDE &&
            !is_beyond(&box, volume->radius) && !fwi_horizon_hides(&w->culler->horizon, &box))
            octants |= 1u << i;
    }
    return (uint8_t)octants;
}

bool fwi_chunks_in_sight(fwi_chunks *chunks, fwi_culler *culler, const fwi_sight *sight,
                         fwi_visible *out)
{
    const fwi_layer *layer = &chunks->layer;
    const walk w = {
        culler,
        sight,
        {fwi_floor(sight->eye.x), fwi_floor(sight->eye.y - layer->base_y), fwi_floor(sight->eye.z)},
        ++chunks->culls,
        sight->occludes && !looks_through_ground(layer, sight)};
    if (!fwi_culler_begin(culler, layer) ||
        !fwi_horizon_begin(&culler->horizon, &culler->allocator, layer->range))
        return false;
    visit_roots(&w, layer);
    if (w.floods) {
        const fwi_visible reached = fwi_culler_candidates(culler);
        for (uint32_t i = 0; i < reached.count; i++) {
            if (i + AHEAD < reached.count)
                FWI_PREFETCH_LINE(shape_of(reached.nodes[i + AHEAD])->stacks);
            add_stacks(&culler->horizon, reached.nodes[i], sight->eye);
        }
        fwi_horizon_finish(&culler->horizon, sight->camera);
    }
    *out = fwi_culler_end(culler, sight);
    for (uint32_t i = 0; i < out->count; i++) {
        if (i + AHEAD < out->count)
            FWI_PREFETCH_LINE(shape_of(out->nodes[i + AHEAD])->groups.octants);
        piece_of(out->nodes[i])->octants = octants_in_sight(&w, out->nodes[i]);
    }
    return true;
}

static bool has_changed(const fwi_sight *sight, const fwi_node *node, int planes, uint32_t revision)
{
    if ((int32_t)(node->subtree_revision - revision) <= 0)
        return false;
    const fwi_box box = fwi_node_cube(node, sight->eye);
    planes = fwi_frustum_cuts(&sight->volume.frustum, planes, &box);
    if (planes == FWI_OUTSIDE)
        return false;
    if ((int32_t)(node->piece_revision - revision) > 0 ||
        ((int32_t)(node->split_revision - revision) > 0 && node->piece.error >= sight->least_error))
        return true;
    for (int i = 0; !fwi_sight_stops_at(sight, node) && i < 8; i++)
        if (has_changed(sight, &node->children[i], planes, revision))
            return true;
    return false;
}

bool fwi_chunks_have_changed(const fwi_chunks *chunks, const fwi_sight *sight, uint32_t revision)
{
    const fwi_layer *layer = &chunks->layer;
    bool changed = (int32_t)(layer->roots_revision - revision) > 0;
    for (uint32_t n = 0; !changed && n < fwi_layer_slots(layer); n++)
        changed = layer->roots[n] && layer->roots[n]->state == FWI_READY &&
                  has_changed(sight, layer->roots[n], sight->volume.planes, revision);
    return changed;
}
