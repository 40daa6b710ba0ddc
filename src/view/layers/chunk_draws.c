/* Turns the visible chunks into runs of quads: those that face the eye, in the order to draw. */
#include "view/layers/chunks.h"

#include "base/maths.h"

typedef struct draw_list {
    const fw_allocator *allocator;
    fwi_buffer *draws;
    uint32_t count;
    bool all, failed;
    fw_vec3 origin;      /* the eye's position */
    const fw_vec3 *rays; /* the rays' direction if they are parallel, or else NULL */

    /* These describe the chunk that is being listed. */
    const fwi_node *node;
    const fwi_mesh_table *mesh_table;
    const fwi_chunk_piece *piece;
    const uint32_t *starts;
    fw_block_draw draw;
    int64_t eye[3]; /* the eye's cell, counted from the chunk's first cell */
} draw_list;

/* Asks for the parts of a later chunk's table of groups that a look needs. */
static void prefetch_groups(fwi_visible visible, uint32_t index, unsigned contents, unsigned first,
                            unsigned end)
{
    enum { AHEAD = 4, GROUPS_PER_LINE = 16 };
    if (index + 2 * AHEAD < visible.count)
        FWI_PREFETCH_LINE(&visible.nodes[index + 2 * AHEAD]->piece);
    if (index + AHEAD >= visible.count ||
        !(visible.nodes[index + AHEAD]->piece.contents & contents))
        return;
    const fwi_chunk_piece *piece = visible.nodes[index + AHEAD]->piece.data;
    const uint32_t *starts = ((const fwi_chunk_shape *)(piece + 1))->groups.starts;
    FWI_PREFETCH_LINE(&piece->octants);
    for (unsigned group = first; group < end + GROUPS_PER_LINE; group += GROUPS_PER_LINE)
        FWI_PREFETCH_LINE(&starts[group < end ? group : end]);
}

/* Makes `node` the present chunk. False if it has none of those contents. */
static bool enter(draw_list *l, const fwi_node *node, fw_block_look look, unsigned contents)
{
    if (!(node->piece.contents & contents))
        return false;
    l->node = node;
    l->piece = node->piece.data;
    l->starts = ((const fwi_chunk_shape *)(l->piece + 1))->groups.starts;
    const fwi_box cube = fwi_node_cube(node, l->origin);
    const int64_t key[3] = {node->key.x, node->key.y, node->key.z};
    const double at[3] = {l->origin.x, l->origin.y - node->layer->base_y, l->origin.z};
    for (int k = 0; k < 3; k++)
        l->eye[k] = (fwi_floor(at[k]) >> node->key.level) - key[k] * FWI_CHUNK;
    l->draw = (fw_block_draw){.look = look,
                              .offset = {cube.low[0], cube.low[1], cube.low[2]},
                              .scale = (float)fwi_level_scale(node->key.level)};
    return true;
}

static void add(draw_list *l, uint32_t first, uint32_t end)
{
    fw_block_draw draw = l->draw;
    for (; first < end; first += draw.quad_count) {
        draw.mesh = l->node->mesh_id;
        for (uint32_t skipped = FWI_MESH_QUADS; skipped <= first; skipped += FWI_MESH_QUADS)
            draw.mesh = fwi_mesh_table_next(l->mesh_table, draw.mesh);
        draw.first_quad = first % FWI_MESH_QUADS;
        draw.quad_count = fwi_minu(end - first, FWI_MESH_QUADS - draw.first_quad);

        fw_block_draw *last = l->count ? (fw_block_draw *)l->draws->data + l->count - 1 : NULL;
        if (last && last->mesh == draw.mesh && last->look == draw.look &&
            last->first_quad + last->quad_count == draw.first_quad)
            last->quad_count += draw.quad_count;
        else if (fwi_reserve(l->allocator, l->draws, (l->count + 1) * sizeof draw))
            ((fw_block_draw *)l->draws->data)[l->count++] = draw;
        else
            l->failed = true;
    }
}

static void add_groups(draw_list *l, unsigned first, unsigned end)
{
    if (l->starts[first] < l->starts[end])
        add(l, l->starts[first], l->starts[end]);
}

/* The first of an octant's slices that may have the eye in front of it. */
static unsigned first_facing(const draw_list *l, unsigned face, unsigned octant)
{
    if (l->rays && !l->all) {
        const double along = face / 2 == 0 ? l->rays->x : face / 2 == 1 ? l->rays->y : l->rays->z;
        return (face & 1 ? along < 0 : along > 0) ? 0 : FWI_SLICES;
    }
    const int64_t eye = l->eye[face / 2] - (octant & fwi_octant_bit(face / 2) ? FWI_OCTANT : 0);
    const int64_t plane = face & 1 ? FWI_OCTANT - eye : eye + 1;
    return l->all || plane < 0 ? 0 : plane < FWI_OCTANT ? (unsigned)plane / FWI_SLICE : FWI_SLICES;
}

static void add_sides(draw_list *l)
{
    const bool opaque = l->draw.look == FW_LOOK_OPAQUE;
    for (unsigned face = 0; face < FWI_SIDES; face++) {
        if (opaque && l->piece->caps >> face & 1)
            add_groups(l, fwi_cap_group(face), fwi_cap_group(face) + 1);
        for (unsigned n = 0; n < FWI_OCTANTS; n++) {
            const unsigned octant = fwi_octant_turn(face, n);
            if (!(l->piece->octants >> octant & 1))
                continue;
            const unsigned slice = first_facing(l, face, octant);
            if (opaque)
                add_groups(l, fwi_opaque_group(face, octant) + slice,
                           fwi_opaque_group(face, octant) + FWI_SLICES);
            else if (slice < FWI_SLICES)
                add_groups(l, fwi_cut_out_group(face, octant), fwi_cut_out_group(face, octant) + 1);
        }
    }
}

static void add_crosses(draw_list *l)
{
    for (unsigned octant = 0; octant < FWI_OCTANTS; octant++)
        if (l->piece->octants >> octant & 1)
            add_groups(l, FWI_CROSS_GROUPS + octant, FWI_CROSS_GROUPS + octant + 1);
}

static int64_t half_cells(const draw_list *l, uint32_t quad, int depth)
{
    return l->piece->shape->order[quad - l->starts[FWI_TRANSLUCENT_GROUP]] >>
               FWI_HALF_CELL_BITS * (2 - depth) &
           ((1 << FWI_HALF_CELL_BITS) - 1);
}

/* Works inwards to the eye from both ends, along y, then z, then x. That is exactly back to front.
 */
static void add_translucent(draw_list *l, uint32_t first, uint32_t end, int depth)
{
    static const int axes[3] = {1, 2, 0};
    const int64_t eye = 2 * l->eye[axes[depth]] + 1;
    while (first < end) {
        uint32_t from = first, to = end;
        const bool before = half_cells(l, first, depth) < eye;
        const int64_t at = half_cells(l, before ? first : end - 1, depth);
        if (before) {
            for (to = first; to < end && half_cells(l, to, depth) == at;)
                to++;
            first = to;
        } else {
            for (from = end; from > first && half_cells(l, from - 1, depth) == at;)
                from--;
            end = from;
        }
        if (at & 1 && depth < 2)
            add_translucent(l, from, to, depth + 1);
        else
            add(l, from, to);
    }
}

static bool list_draws(fwi_chunks *chunks, const fwi_mesh_table *mesh_table, fwi_culler *culler,
                       const fwi_sight *sight, fwi_frame_arrays *arrays, fw_frame *frame)
{
    fwi_sight snapped = *sight;
    snapped.eye = (fw_vec3){fwi_snap(sight->eye.x), fwi_snap(sight->eye.y), fwi_snap(sight->eye.z)};
    fwi_visible visible;
    if (!fwi_chunks_in_sight(chunks, culler, &snapped, &visible))
        return false;

    draw_list l = {&culler->allocator,
                   &arrays->blocks,
                   .all = !sight->volume.planes,
                   .origin = snapped.eye,
                   .rays = sight->parallel > 0 ? &sight->camera->forward : NULL,
                   .mesh_table = mesh_table};
    for (uint32_t i = 0; i < visible.count; i++) {
        prefetch_groups(visible, i, FWI_HAS_OPAQUE, 0, FWI_CUT_OUT_GROUPS);
        if (enter(&l, visible.nodes[i], FW_LOOK_OPAQUE, FWI_HAS_OPAQUE | FWI_HAS_CAPS))
            add_sides(&l);
    }
    for (uint32_t i = 0; i < visible.count; i++) {
        prefetch_groups(visible, i, FWI_HAS_CUT_OUT, FWI_CUT_OUT_GROUPS, FWI_CROSS_GROUPS);
        if (enter(&l, visible.nodes[i], FW_LOOK_CUT_OUT, FWI_HAS_CUT_OUT))
            add_sides(&l);
    }
    for (uint32_t i = 0; i < visible.count; i++)
        if (enter(&l, visible.nodes[i], FW_LOOK_CROSS, FWI_HAS_CROSSES))
            add_crosses(&l);
    for (uint32_t i = l.rays ? 0 : visible.count; i-- > 0;)
        if (enter(&l, visible.nodes[i], FW_LOOK_TRANSLUCENT, FWI_HAS_TRANSLUCENT))
            add_translucent(&l, l.starts[FWI_TRANSLUCENT_GROUP], l.starts[FWI_GROUPS], 0);
    frame->blocks = arrays->blocks.data;
    frame->block_count = l.count;
    return !l.failed;
}

bool fwi_chunks_cull(fwi_chunks *chunks, const fwi_mesh_table *mesh_table, fwi_culler *culler,
                     const fwi_sight *sight, fwi_frame_arrays *arrays, fw_frame *frame)
{
    if (sight->parallel > 0)
        return list_draws(chunks, mesh_table, culler, sight, arrays, frame);
    fwi_still_draws *still = &chunks->still[sight->mirrored];
    if (!fwi_still_draws_match(still, sight, chunks->layer.revision)) {
        if (!list_draws(chunks, mesh_table, culler, sight, arrays, frame))
            return false;
        fwi_still_draws_offer(still, frame->blocks, frame->block_count, &culler->allocator);
        return true;
    }
    const size_t bytes = still->count * sizeof *frame->blocks;
    if (!fwi_reserve(&culler->allocator, &arrays->blocks, bytes))
        return false;
    if (bytes > 0)
        memcpy(arrays->blocks.data, still->draws.data, bytes);
    frame->blocks = arrays->blocks.data;
    frame->block_count = still->count;
    return true;
}
