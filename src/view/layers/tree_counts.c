/* Counts the trees in a frame's frustum by how they are drawn. Nothing here is on a frame's path.
 */
#include "view/layers/forest.h"

#include "mesh/ground/tile.h"

typedef struct tree_counter {
    const fw_frame *frame;
    fwi_frustum frustum;
    fw_tree_counts counts;
    double standing; /* trees on the drawn ground inside the frustum */
} tree_counter;

static bool is_in_view(const tree_counter *c, const float at[3], float reach)
{
    const fwi_box box = {{at[0] - reach, at[1] - reach, at[2] - reach},
                         {at[0] + reach, at[1] + reach, at[2] + reach}};
    return fwi_frustum_cuts(&c->frustum, FWI_ALL_PLANES, &box) != FWI_OUTSIDE;
}

static float length_of(const float at[3])
{
    return sqrtf(at[0] * at[0] + at[1] * at[1] + at[2] * at[2]);
}

static void count_cell(tree_counter *c, const fwi_node *node)
{
    const fw_billboard_batch *b = c->frame->billboards, *end = b + c->frame->billboard_count;
    while (b < end && b->mesh != node->mesh_id)
        b++;
    const fwi_tree_cell *cell = node->piece.data;
    for (uint32_t n = 0; b < end && n < cell->count; n++) {
        const fwi_clump *t = &cell->clumps[n / FWI_CLUMP];
        const uint32_t i = n % FWI_CLUMP;
        const float foot[3] = {t->x[i] + b->offset[0], t->y[i] + b->offset[1],
                               t->z[i] + b->offset[2]};
        const float distance = length_of(foot);
        c->counts.billboards +=
            distance > b->lod_far - FW_LOD_FADE / 2 * (b->lod_far - b->lod_near) &&
            distance < b->end && t->size[i] > b->least_size * distance &&
            is_in_view(c, (float[]){foot[0], foot[1] + t->size[i] / 2, foot[2]}, t->size[i] / 2);
    }
}

/* The share of a tile's trees that are in view is judged at 16 places. */
static void count_tile(tree_counter *c, const fwi_node *node)
{
    const fw_ground_draw *draw = c->frame->ground, *end = draw + c->frame->ground_count;
    while (draw < end && draw->mesh != node->mesh_id)
        draw++;
    const fwi_tile *tile = node->piece.data;
    const fw_region region = fwi_node_region(node->layer, node->key);
    for (int n = 0; draw < end && n < 16; n++) {
        const double u = (n % 4 + 0.5) / 4, v = ((n >> 2) + 0.5) / 4;
        const float at[3] = {draw->offset[0] + (float)(u * (region.x1 - region.x0)),
                             draw->offset[1] + fwi_tile_height(tile, u, v),
                             draw->offset[2] + (float)(v * (region.z1 - region.z0))};
        c->standing +=
            is_in_view(c, at, 0) && length_of(at) < c->frame->distance ? tile->trees / 16.0 : 0;
    }
}

static void each_drawn(tree_counter *c, const fwi_node *node,
                       void (*count)(tree_counter *, const fwi_node *))
{
    for (int i = 0; node->split > 0 && i < 4; i++)
        each_drawn(c, &node->children[i], count);
    if (node->split == 0 && node->has_mesh)
        count(c, node);
}

static void count_layer(tree_counter *c, const fwi_layer *layer,
                        void (*count)(tree_counter *, const fwi_node *))
{
    for (uint32_t n = 0; n < fwi_layer_slots(layer); n++)
        if (layer->roots[n] && layer->roots[n]->state == FWI_READY)
            each_drawn(c, layer->roots[n], count);
}

fw_tree_counts fwi_forest_count_trees(const fwi_forest *forest, const fwi_terrain *terrain,
                                      const fw_frame *frame)
{
    if (!forest->stand_layer_count || frame->distance == 0)
        return (fw_tree_counts){0};
    tree_counter c = {frame, fwi_camera_frustum(&frame->camera), .standing = 0};
    const fw_instance *tree;
    for (uint32_t cursor = 0; fw_frame_next_tree(frame, &cursor, &tree);)
        c.counts.meshes += !tree->undergrowth && tree->lod >= FW_LOD_FADE / 2;
    count_layer(&c, &forest->stand_layers[0].layer, count_cell);
    count_layer(&c, &terrain->layer, count_tile);
    c.counts.canopy =
        (uint64_t)fwi_max(c.standing - (double)(c.counts.meshes + c.counts.billboards), 0);
    return c.counts;
}
