/* Turns the visible chunks into runs of quads: those that face the eye, in the order to draw. */
#include "view/chunks.h"

#include "base/maths.h"

typedef struct lister {
    const fw_allocator *allocator;
    fwi_buffer *draws;
    uint32_t count;
    bool all, failed;

    /* Of the present chunk. */
    const fwi_node *node;
    const fwi_ledger *ledger;
    const fwi_chunk_shape *shape;
    fw_block_draw draw;
    int64_t eye[3]; /* its cell, counted from the chunk's first */
} lister;

static void enter(lister *l, const fwi_node *node, fw_vec3 eye, fw_block_look look)
{
    const fwi_box cube = fwi_node_cube(node, eye);
    const int64_t key[3] = {node->key.x, node->key.y, node->key.z};
    const double at[3] = {eye.x, eye.y - node->layer->base_y, eye.z};
    for (int k = 0; k < 3; k++)
        l->eye[k] = (fwi_floor(at[k]) >> node->key.level) - key[k] * FWI_CHUNK;
    l->node = node;
    l->shape = ((const fwi_chunk_piece *)node->piece.data)->shape;
    l->draw = (fw_block_draw){.look = look,
                              .offset = {cube.low[0], cube.low[1], cube.low[2]},
                              .scale = (float)fwi_level_scale(node->key.level)};
}

static void add(lister *l, uint32_t first, uint32_t end)
{
    fw_block_draw draw = l->draw;
    for (; first < end; first += draw.quad_count) {
        draw.mesh = l->node->mesh_id;
        for (uint32_t skipped = FWI_MESH_QUADS; skipped <= first; skipped += FWI_MESH_QUADS)
            draw.mesh = fwi_ledger_next(l->ledger, draw.mesh);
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

/* The first of a side's planes that has the eye in front of it. */
static uint32_t first_facing(const lister *l, unsigned face)
{
    const int64_t eye = l->eye[face / 2], plane = face & 1 ? FWI_CHUNK - eye : eye + 1;
    return l->all || plane < 0 ? 0 : plane < FWI_CHUNK ? (uint32_t)plane : FWI_CHUNK;
}

static void add_opaque(lister *l)
{
    for (unsigned face = 0; face < FWI_SIDES; face++) {
        const uint32_t *planes = l->shape->groups.sides[face].planes;
        const bool capped = l->node->marks[0] >> face & 1;
        add(l, capped ? l->shape->groups.sides[face].cap : planes[first_facing(l, face)],
            planes[FWI_CHUNK]);
    }
}

static void add_cut_out(lister *l)
{
    const fwi_block_groups *groups = &l->shape->groups;
    for (unsigned face = 0; groups->cut_out[0] < groups->crosses && face < FWI_SIDES; face++)
        if (first_facing(l, face) < FWI_CHUNK)
            add(l, groups->cut_out[face],
                face + 1 < FWI_SIDES ? groups->cut_out[face + 1] : groups->crosses);
}

static int64_t half_cells(const lister *l, uint32_t quad, int depth)
{
    return l->shape->order[quad - l->shape->groups.translucent] >>
               FWI_HALF_CELL_BITS * (2 - depth) &
           ((1 << FWI_HALF_CELL_BITS) - 1);
}

/* Works inwards to the eye from both ends, along y, then z, then x. That is exactly back to front.
 */
static void add_translucent(lister *l, uint32_t first, uint32_t end, int depth)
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

bool fwi_chunks_cull(fwi_chunks *chunks, const fwi_ledger *ledger, fwi_culler *culler,
                     const fwi_sight *sight, fw_frame *frame)
{
    fwi_sight snapped = *sight;
    snapped.eye = (fw_vec3){fwi_snap(sight->eye.x), fwi_snap(sight->eye.y), fwi_snap(sight->eye.z)};
    fwi_visible visible;
    if (!fwi_chunks_in_sight(chunks, culler, &snapped, &visible))
        return false;

    lister l = {&culler->allocator, &chunks->draws, .all = !sight->occludes, .ledger = ledger};
    for (fw_block_look look = FW_LOOK_OPAQUE; look <= FW_LOOK_CUT_OUT; look++) {
        for (uint32_t i = 0; i < visible.count; i++) {
            enter(&l, visible.nodes[i], snapped.eye, look);
            (look == FW_LOOK_OPAQUE ? add_opaque : add_cut_out)(&l);
        }
    }
    for (uint32_t i = 0; i < visible.count; i++) {
        enter(&l, visible.nodes[i], snapped.eye, FW_LOOK_CROSS);
        add(&l, l.shape->groups.crosses, l.shape->groups.translucent);
    }
    for (uint32_t i = visible.count; i-- > 0;) {
        enter(&l, visible.nodes[i], snapped.eye, FW_LOOK_TRANSLUCENT);
        add_translucent(&l, l.shape->groups.translucent, l.shape->groups.end, 0);
    }
    frame->blocks = chunks->draws.data;
    frame->block_count = l.count;
    return !l.failed;
}
