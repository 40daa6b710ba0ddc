#include "view/layers/blocks/quad_runs.h"

typedef struct listing {
    fwi_quad_runs *runs;
    const fwi_mesh_table *mesh_table;
    const fwi_node *node;
    const fwi_viewpoint *viewpoint;
    uint32_t first_run;
    fw_block_look look;
    bool shapes, failed;
} listing;

/* Counts a cell of level 0 in the chunk's own cells, from its first. */
static int64_t own_cell(fwi_node_key key, const int64_t cell[3], unsigned axis)
{
    return (cell[axis] >> key.level) - fwi_key_along(key, axis) * FWI_CHUNK;
}

static double component(const fw_vec3 *vector, unsigned axis)
{
    return axis == 0 ? vector->x : axis == 1 ? vector->y : vector->z;
}

unsigned fwi_viewpoint_directions(const fwi_viewpoint *viewpoint, fwi_node_key key)
{
    unsigned directions = FWI_ALL_DIRECTIONS;
    for (unsigned k = 0; k < 3; k++) {
        const fw_vec3 *rays = viewpoint->rays;
        if (rays ? component(rays, k) > 0 : own_cell(key, viewpoint->high, k) < 0)
            directions &= fwi_directions_through(2 * k + 1);
        if (rays ? component(rays, k) < 0 : own_cell(key, viewpoint->low, k) >= FWI_CHUNK)
            directions &= fwi_directions_through(2 * k);
    }
    return directions;
}

unsigned fwi_viewpoint_nearest_child(const fwi_viewpoint *viewpoint, fwi_node_key key)
{
    unsigned nearest = 0;
    for (unsigned k = 0; k < 3; k++)
        if (viewpoint->rays ? component(viewpoint->rays, k) < 0
                            : own_cell(key, viewpoint->low, k) >= FWI_OCTANT)
            nearest |= fwi_octant_bit(k);
    return nearest;
}

unsigned fwi_viewpoint_caps(const fwi_viewpoint *viewpoint, fwi_node_key key)
{
    unsigned caps = 0;
    for (unsigned k = 0; !viewpoint->rays && k < 3; k++)
        caps |= (unsigned)(own_cell(key, viewpoint->low, k) < 0) << 2 * k |
                (unsigned)(own_cell(key, viewpoint->high, k) >= FWI_CHUNK) << (2 * k + 1);
    return caps;
}

static void add(listing *l, uint32_t first, uint32_t end)
{
    fwi_quad_runs *runs = l->runs;
    while (first < end) {
        fwi_quad_run run = {l->node->mesh_id, (uint16_t)(first % FWI_MESH_QUADS), 0,
                            (uint8_t)l->look, l->shapes};
        for (uint32_t skipped = FWI_MESH_QUADS; skipped <= first; skipped += FWI_MESH_QUADS)
            run.mesh = fwi_mesh_table_next(l->mesh_table, run.mesh);
        run.quad_count = (uint16_t)fwi_minu(end - first, FWI_MESH_QUADS - (uint32_t)run.first_quad);
        first += run.quad_count;

        fwi_quad_run *last =
            runs->count > l->first_run ? (fwi_quad_run *)runs->memory.data + runs->count - 1 : NULL;
        if (last && last->mesh == run.mesh && last->look == run.look &&
            last->shapes == run.shapes && last->first_quad + last->quad_count == run.first_quad)
            last->quad_count = (uint16_t)(last->quad_count + run.quad_count);
        else if (fwi_reserve(&l->mesh_table->allocator, &runs->memory,
                             (runs->count + 1) * sizeof run))
            ((fwi_quad_run *)runs->memory.data)[runs->count++] = run;
        else
            l->failed = true;
    }
}

static const fwi_chunk_shape *shape_of(const listing *l)
{
    return fwi_chunk_of(l->node)->shape;
}

static void add_groups(listing *l, unsigned first, unsigned end)
{
    add(l, shape_of(l)->groups.starts[first], shape_of(l)->groups.starts[end]);
}

/* Adds all the quads from one of FWI_STARTS to the next. */
static void add_whole(listing *l, unsigned start)
{
    const fwi_chunk_summary *summary = fwi_summary_of(l->node);
    if (summary->has_starts)
        add(l, summary->starts[start], summary->starts[start + 1]);
    else
        add_groups(l, fwi_group_at(start), fwi_group_at(start + 1));
}

/* How many layers of cells, from the side that they face, have the eye behind their faces. */
static unsigned layers_facing_away(const listing *l, unsigned face)
{
    const fwi_viewpoint *viewpoint = l->viewpoint;
    if (viewpoint->sees_backs)
        return 0;
    if (viewpoint->rays) {
        const double along = component(viewpoint->rays, face / 2);
        return (face & 1 ? along < 0 : along > 0) ? 0 : FWI_CHUNK;
    }
    const int64_t layers = face & 1 ? FWI_CHUNK - own_cell(l->node->key, viewpoint->high, face / 2)
                                    : own_cell(l->node->key, viewpoint->low, face / 2) + 1;
    return layers < 0 ? 0 : layers < FWI_CHUNK ? (unsigned)layers : FWI_CHUNK;
}

static void add_side(listing *l, unsigned face, unsigned octants)
{
    const bool opaque = l->look == FW_LOOK_OPAQUE;
    const unsigned start = (opaque ? FWI_OPAQUE_STARTS : FWI_CUT_OUT_STARTS) + fwi_side_rank(face);
    const unsigned away = layers_facing_away(l, face);
    const fwi_chunk_summary *summary = fwi_summary_of(l->node);
    if (away == FWI_CHUNK ||
        (summary->has_starts && summary->starts[start] == summary->starts[start + 1]))
        return;
    if (away == 0 && octants == UINT8_MAX) {
        add_whole(l, start);
        return;
    }
    const unsigned first = fwi_group_at(start), groups = opaque ? FWI_SLICES : 1;
    for (unsigned n = 0; n < FWI_OCTANTS; n++) {
        const unsigned before = n & fwi_octant_bit(face / 2) ? FWI_OCTANT : 0;
        const unsigned slice = away > before ? (away - before) / FWI_SLICE : 0;
        if (octants >> fwi_octant_turn(face, n) & 1 && slice < FWI_SLICES)
            add_groups(l, first + n * groups + (opaque ? slice : 0), first + (n + 1) * groups);
    }
}

static void add_sides(listing *l, fw_block_look look, unsigned octants)
{
    static const uint8_t by_rank[FWI_SIDES] = {FW_FACE_WEST,   FW_FACE_NORTH, FW_FACE_TOP,
                                               FW_FACE_BOTTOM, FW_FACE_SOUTH, FW_FACE_EAST};
    l->look = look;
    for (unsigned rank = 0; rank < FWI_SIDES; rank++)
        add_side(l, by_rank[rank], octants);
}

/* Adds quads that are grouped only by octant. `start` is one of FWI_STARTS. */
static void add_octants(listing *l, unsigned start, unsigned octants)
{
    if (octants == UINT8_MAX)
        add_whole(l, start);
    for (unsigned octant = 0; octants != UINT8_MAX && octant < FWI_OCTANTS; octant++)
        if (octants >> octant & 1)
            add_groups(l, fwi_group_at(start) + octant, fwi_group_at(start) + octant + 1);
}

static void add_shapes(listing *l, unsigned octants)
{
    l->shapes = true;
    for (l->look = FW_LOOK_OPAQUE; l->look <= FW_LOOK_CUT_OUT; l->look++)
        add_octants(l, FWI_SHAPE_STARTS + (unsigned)l->look, octants);
    l->shapes = false;
}

static uint32_t sort_key(const listing *l, uint32_t quad)
{
    return shape_of(l)->order[quad - shape_of(l)->groups.starts[FWI_TRANSLUCENT_GROUP]];
}

static int64_t key_part(const listing *l, uint32_t quad, unsigned depth)
{
    return fwi_read_key(sort_key(l, quad), depth);
}

/* The eye, in the units of that part of a quad's key. */
static int64_t eye_part(const listing *l, uint32_t quad, unsigned depth)
{
    const struct fwi_key_part *part = &fwi_key_parts[depth];
    const int64_t cell = own_cell(l->node->key, l->viewpoint->low, part->axis);
    if (depth < FWI_CELL_PARTS)
        return 2 * cell + 1;

    /* The parts within a cell take the axes in the opposite order. */
    const int64_t cells_away = cell - key_part(l, quad, FWI_KEY_PARTS - 1 - depth) / 2;
    return (16 * cells_away + l->viewpoint->sixteenths[part->axis]) >> (4 - part->bits);
}

/* Works inwards to the eye from both ends, along y, then z, then x. That is exactly back to front.
 */
static void add_sorted(listing *l, uint32_t first, uint32_t end, unsigned depth)
{
    const int64_t eye = eye_part(l, first, depth);
    while (first < end) {
        uint32_t from = first, to = end;
        const bool before = key_part(l, first, depth) < eye;
        const int64_t at = key_part(l, before ? first : end - 1, depth);
        if (before) {
            for (to = first; to < end && key_part(l, to, depth) == at;)
                to++;
            first = to;
        } else {
            for (from = end; from > first && key_part(l, from - 1, depth) == at;)
                from--;
            end = from;
        }
        if (sort_key(l, from) != sort_key(l, to - 1))
            add_sorted(l, from, to, depth + 1);
        else
            add(l, from, to);
    }
}

static void add_translucent(listing *l)
{
    uint32_t first = l->runs->count;
    if (l->node->piece.contents & FWI_NEEDS_SORTING)
        add_sorted(l, shape_of(l)->groups.starts[FWI_TRANSLUCENT_GROUP],
                   shape_of(l)->groups.starts[FWI_GROUPS], 0);
    else
        add_whole(l, FWI_TRANSLUCENT_START);
    fwi_quad_run *runs = l->runs->memory.data;
    for (uint32_t end = l->runs->count; first + 1 < end; first++, end--) {
        const fwi_quad_run nearer = runs[end - 1];
        runs[end - 1] = runs[first];
        runs[first] = nearer;
    }
}

bool fwi_quad_runs_add(fwi_quad_runs *runs, const fwi_mesh_table *mesh_table, const fwi_node *node,
                       const fwi_viewpoint *viewpoint, fwi_exposure exposure)
{
    const unsigned contents = node->piece.contents;
    listing l = {runs, mesh_table, node, viewpoint, runs->count, FW_LOOK_OPAQUE, false, false};
    for (unsigned face = 0; exposure.caps >> face; face++)
        if (exposure.caps >> face & 1)
            add_whole(&l, FWI_CAP_STARTS + face);
    if (contents & FWI_HAS_OPAQUE)
        add_sides(&l, FW_LOOK_OPAQUE, exposure.octants);
    if (contents & FWI_HAS_CUT_OUT)
        add_sides(&l, FW_LOOK_CUT_OUT, exposure.octants);
    l.look = FW_LOOK_CROSS;
    if (contents & FWI_HAS_CROSSES)
        add_octants(&l, FWI_CROSS_START, exposure.octants);
    if (contents & FWI_HAS_SHAPES)
        add_shapes(&l, exposure.octants);
    l.look = FW_LOOK_TRANSLUCENT;
    if (contents & FWI_HAS_TRANSLUCENT && exposure.is_in_sight && !viewpoint->rays)
        add_translucent(&l);
    return !l.failed;
}
