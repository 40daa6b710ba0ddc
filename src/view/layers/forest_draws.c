/*
 * Lists the trees of a frame. A visible cell is either all billboards, or mixed: near enough that
 * some trees are meshes. Only the trees of mixed cells are examined one by one. Farther trees are
 * merged into the ground's canopy, and are not loaded at all.
 */
#include "view/layers/forest.h"

#include "base/maths.h"
#include "world/flora/trees.h"

#include <float.h>

#define NEAR_SHARE 0.3f /* of the distance at which trees become billboards */
/*
 * Half-widths of a shadow map, in tree heights. Above the first, trees are drawn into the map as
 * billboards, and above the second not at all.
 */
#define SMALL_ON_MAP 12
#define SPECK 200
#define SWAY 0.018f    /* of a tree's height */
#define GUST_PACE 0.11 /* turns a second */

enum { SIDES = 15 }; /* of a frustum, as a mask of its planes */

typedef struct tree_pass {
    fwi_forest *forest;
    const fwi_terrain *terrain;
    const fwi_mesh_table *mesh_table;
    fwi_culler *culler;
    const fwi_horizon *horizon; /* NULL if nothing is hidden */
    const fwi_node *hint;
    const fwi_sight *sight;
    fwi_frame_arrays *arrays;
    double seconds;
    fwi_picks picks;
    uint32_t batch_count;

    /* These describe the stand layer that is being culled. */
    fw_billboard_batch bounds;
    bool undergrowth;
    float anchor[3]; /* relative to the eye */
    float far_per_metre;
    float max_shift; /* how far a tree may move to stand on the drawn ground */
} tree_pass;

/* Finds how far a clump's trees are from the ground as it is drawn, unless that is still known. */
static void settle(tree_pass *h, const fwi_drawn_cell *drawn, uint32_t clump)
{
    fwi_tree_cell *cell = drawn->cell;
    const fwi_terrain *terrain = h->terrain;
    const uint32_t revision = cell->settled[clump];
    if (revision == terrain->tree.revision)
        return;
    cell->settled[clump] = terrain->tree.revision;
    const fwi_box box = fwi_boxes_at(&cell->boxes, clump);
    const fw_region region = {drawn->x + box.low[0], drawn->z + box.low[2], drawn->x + box.high[0],
                              drawn->z + box.high[2]};
    if (!fwi_tile_tree_has_changed(&terrain->tree, &terrain->layer, region, revision))
        return;

    fwi_clump *c = &cell->clumps[clump];
    for (uint32_t i = 0; i < fwi_minu(cell->count - clump * FWI_CLUMP, FWI_CLUMP); i++) {
        const float ground =
            fwi_terrain_height(terrain, drawn->x + c->x[i], drawn->z + c->z[i], &h->hint);
        const float lift = cell->lifts ? cell->lifts[clump * FWI_CLUMP + i] : 0;
        c->shift[i] = isnan(ground) ? FLT_MAX : ground - (float)FWI_TREE_SINK + lift - c->y[i];
    }
}

static void prefetch_clump(const fwi_clump *clump)
{
    for (size_t offset = 0; offset < sizeof *clump; offset += 64)
        FWI_PREFETCH_LINE((const char *)clump + offset);
}

/*
 * The sight's volume, for boxes whose origin is `offset` from the eye. It is widened so that the
 * boxes may move up or down by `max_shift`.
 */
static fwi_volume localise(const tree_pass *h, const float offset[3], float radius, float max_shift)
{
    fwi_volume volume = h->sight->volume;
    volume.radius = radius;
    if (h->sight->parallel == 0 && !h->sight->mirrored && h->sight->camera->far_plane >= radius)
        volume.planes &= SIDES; /* the radius makes the other planes needless */
    for (int k = 0; k < 3; k++)
        volume.centre[k] = -offset[k];
    for (int p = 0; p < FWI_PLANES; p++) {
        float *plane = volume.frustum.planes[p];
        plane[3] += fabsf(plane[1]) * max_shift + plane[0] * offset[0] + plane[1] * offset[1] +
                    plane[2] * offset[2];
    }
    return volume;
}

static bool make_room(tree_pass *h, size_t clumps)
{
    fwi_forest *f = h->forest;
    const fw_allocator *allocator = &h->culler->allocator;
    const size_t picks = (h->picks.count + 2 * clumps * FWI_CLUMP) * sizeof(uint32_t);
    const bool room =
        fwi_reserve(allocator, &f->found,
                    (h->picks.found_count + clumps * FWI_CLUMP) * sizeof(fwi_found)) &&
        fwi_reserve(allocator, &f->places, picks) && fwi_reserve(allocator, &f->keys, picks);
    h->picks.found = f->found.data;
    h->picks.places = f->places.data;
    h->picks.keys = f->keys.data;
    return room;
}

static bool pick_near_trees(tree_pass *h, const fwi_drawn_cell *drawn,
                            const fw_billboard_batch *bounds)
{
    fwi_forest *forest = h->forest;
    const fwi_tree_cell *cell = drawn->cell;
    if (!fwi_reserve(&h->culler->allocator, &forest->visible_clumps,
                     (cell->boxes.count + FWI_BOX_SLACK) * sizeof(uint32_t)))
        return false;
    uint32_t *survivors = forest->visible_clumps.data;
    const fwi_volume volume = localise(h, bounds->offset, bounds->lod_far, h->max_shift);
    const uint32_t count =
        FWI_PICK_KERNEL(h->culler->simd, fwi_boxes_cull)(&cell->boxes, &volume, survivors);
    if (!make_room(h, count))
        return false;
    const double gust = h->seconds * (GUST_PACE * 65536) - drawn->x * FWI_GUST_PER_METRE;
    const fwi_near_job job = {cell->clumps,
                              &volume,
                              bounds,
                              .sway = forest->wind ? SWAY : 0,
                              .ticks = (uint32_t)(int64_t)(h->seconds * FWI_TICKS_PER_SECOND),
                              .gust = (uint32_t)(int64_t)gust << 16,
                              .undergrowth = h->undergrowth,
                              .max_shift = h->max_shift,
                              .horizon = h->horizon};
    for (uint32_t n = 0; h->terrain && n < count; n++) {
        prefetch_clump(&cell->clumps[survivors[n]]);
        settle(h, drawn, survivors[n]);
    }
    FWI_PICK_KERNEL(h->culler->simd, fwi_near_trees_pick)(&job, survivors, count, &h->picks);
    return true;
}

/* The squared distances from the eye to a box's nearest and farthest points. */
typedef struct distances {
    float nearest, farthest;
} distances;

static distances distances_to(const fwi_box *box)
{
    distances d = {0, 0};
    for (int k = 0; k < 3; k++) {
        const float gap = fwi_maxf(fwi_maxf(box->low[k], -box->high[k]), 0),
                    span = fwi_maxf(-box->low[k], box->high[k]);
        d.nearest += gap * gap;
        d.farthest += span * span;
    }
    return d;
}

static float fade_from(const fw_billboard_batch *b)
{
    return b->lod_far - FW_LOD_FADE * (b->lod_far - b->lod_near);
}

/* Handles a cell that may be near or hidden. It clears the batch's count if no billboard shows. */
static bool examine(tree_pass *h, const fwi_stand_layer *stand_layer, uint32_t n,
                    fw_billboard_batch *b)
{
    fwi_box box = fwi_boxes_at(&stand_layer->index.list.boxes, n);
    for (int k = 0; k < 3; k++) {
        box.low[k] += h->anchor[k];
        box.high[k] += h->anchor[k];
    }
    const distances d = distances_to(&box);
    const bool near = d.nearest < b->lod_far * b->lod_far;
    box.low[1] -= h->max_shift + b->sink * b->end;
    box.high[1] += near ? h->max_shift : 0;
    const bool hidden = h->horizon && fwi_horizon_hides(h->horizon, &box);
    if (hidden || d.farthest <= fade_from(b) * fade_from(b))
        b->count = 0;
    return hidden || !near || pick_near_trees(h, stand_layer->index.list.cells + n, b);
}

static bool room_for_batches(tree_pass *h, size_t more)
{
    return fwi_reserve(&h->culler->allocator, &h->arrays->billboards,
                       (h->batch_count + more) * sizeof(fw_billboard_batch));
}

/* Cuts the last batch into one for each of its cell's meshes, and keeps room for `more`. */
static bool split_batch(tree_pass *h, uint32_t more)
{
    const fw_billboard_batch *last =
        (fw_billboard_batch *)h->arrays->billboards.data + h->batch_count - 1;
    if (!room_for_batches(h, last->count / FWI_MESH_BILLBOARDS + more))
        return false;
    fw_billboard_batch *b = (fw_billboard_batch *)h->arrays->billboards.data + h->batch_count - 1;
    for (; b->count > FWI_MESH_BILLBOARDS; b++, h->batch_count++) {
        b[1] = *b;
        b[1].mesh = fwi_mesh_table_next(h->mesh_table, b->mesh);
        b[1].count -= FWI_MESH_BILLBOARDS;
        b->count = FWI_MESH_BILLBOARDS;
    }
    return true;
}

static bool add_cells(tree_pass *h, const fwi_stand_layer *stand_layer, const uint32_t *list,
                      uint32_t count)
{
    const fw_vec3 eye = h->sight->eye;
    const fw_billboard_batch bounds = h->bounds;
    const float half = (float)stand_layer->layer.size_x / 2, usual = stand_layer->usual,
                far_per_metre = h->far_per_metre;
    if (!room_for_batches(h, count))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const fwi_drawn_cell *drawn = stand_layer->index.list.cells + list[i];
        fw_billboard_batch *b = (fw_billboard_batch *)h->arrays->billboards.data + h->batch_count;

        /* A giant tree is a mesh from farther away. That affects its own cell, and no other. */
        const float far = fwi_maxf(usual, drawn->tallest) * far_per_metre;
        const float x = (float)(drawn->x - eye.x), z = (float)(drawn->z - eye.z);
        *b = (fw_billboard_batch){
            drawn->mesh,        drawn->count, {x, (float)-eye.y, z}, NEAR_SHARE * far, far,
            bounds.shrink_from, bounds.end,   bounds.least_size,     bounds.sink};
        const bool afar = fwi_maxf(fabsf(x + half), fabsf(z + half)) - half >= far;
        if ((!afar || h->horizon) && !examine(h, stand_layer, list[i], b))
            return false;
        if (b->count == 0 || b->end <= fade_from(b))
            continue;
        h->batch_count++;
        if (b->count > FWI_MESH_BILLBOARDS && !split_batch(h, count - i))
            return false;
    }
    return true;
}

static bool add_stand_layer(tree_pass *h, fwi_stand_layer *stand_layer, float range)
{
    const fwi_forest *forest = h->forest;
    const float focal = (float)forest->focal_length;
    h->far_per_metre = focal / forest->quality.tallest_billboard;
    if (h->sight->parallel > stand_layer->tallest * SPECK)
        return true;
    if (h->sight->parallel > stand_layer->tallest * SMALL_ON_MAP)
        h->far_per_metre = 1e-3f;

    /* Where trees reach as far as the view, fog hides their end, and they need not shrink. */
    h->bounds = (fw_billboard_batch){
        .shrink_from = range * (range < forest->distance ? 0.75f : 0.999f),
        .end = range,
        .least_size = stand_layer->fixed_range > 0
                          ? 0
                          : fwi_smallest_tree(&forest->quality, stand_layer->stand) / focal,
        .sink = 0.4f * forest->quality.height_error / focal};
    h->undergrowth = stand_layer->stand > 0;
    h->max_shift = fwi_minf((float)stand_layer->tallest * h->far_per_metre, range) / 40 + 1;
    fwi_culler *culler = h->culler;
    if (!fwi_cell_index_update(&stand_layer->index, &stand_layer->layer, h->sight->eye,
                               &culler->allocator) ||
        !fwi_reserve(&culler->allocator, &h->forest->visible_cells,
                     (stand_layer->index.list.boxes.count + FWI_BOX_SLACK) * sizeof(uint32_t)))
        return false;

    const fw_vec3 away = fwi_along(stand_layer->index.list.anchor, h->sight->eye, -1);
    memcpy(h->anchor, (float[]){(float)away.x, (float)away.y, (float)away.z}, sizeof h->anchor);
    const fwi_volume volume = localise(h, h->anchor, range, h->max_shift + h->bounds.sink * range);
    uint32_t *survivors = h->forest->visible_cells.data;
    return add_cells(h, stand_layer, survivors,
                     FWI_PICK_KERNEL(culler->simd, fwi_boxes_cull)(&stand_layer->index.list.boxes,
                                                                   &volume, survivors));
}

/* A counting sort. It is stable, so culling never changes the order of the trees that remain. */
static bool make_batches(tree_pass *h, fw_frame *frame)
{
    fwi_forest *forest = h->forest;
    const fwi_picks picks = h->picks;
    uint32_t starts[FW_MAX_SPECIES * FWI_KEYS_PER_MODEL + 1], count = 0;
    const uint32_t keys = forest->models.count * FWI_KEYS_PER_MODEL;
    memset(starts, 0, (keys + 1) * sizeof *starts);
    for (uint32_t i = 0; i < picks.count; i++)
        starts[picks.keys[i] % FWI_SECOND_PICK + 1]++;
    for (uint32_t key = 1, sum = 0; key <= keys; key++)
        starts[key] = sum += starts[key];

    for (uint32_t key = 0; key < keys; key += FWI_BANDS) {
        fw_tree_batch batch = {
            forest->models
                .mesh_ids[key / FWI_KEYS_PER_MODEL][key % FWI_KEYS_PER_MODEL / (2 * FWI_BANDS)],
            starts[key], starts[key + FWI_BANDS] - starts[key], key / FWI_BANDS & 1};
        for (; batch.instance_count && batch.mesh != FWI_NO_MESH;
             batch.mesh = fwi_mesh_table_next(h->mesh_table, batch.mesh)) {
            if (!fwi_reserve(&h->culler->allocator, &h->arrays->batches,
                             (count + 32) / 32 * 32 * sizeof batch))
                return false;
            ((fw_tree_batch *)h->arrays->batches.data)[count++] = batch;
        }
    }
    if (!fwi_reserve(&h->culler->allocator, &h->arrays->instances,
                     forest->keys.size / sizeof(uint32_t) * sizeof(fw_instance)))
        return false;
    fw_instance *instances = h->arrays->instances.data;
    FWI_PICK_KERNEL(h->culler->simd, fwi_near_trees_scatter)(&picks, starts, instances);
    frame->batches = h->arrays->batches.data;
    frame->batch_count = count;
    frame->instances = instances;
    frame->instance_count = picks.count;
    frame->billboards = h->arrays->billboards.data;
    frame->billboard_count = h->batch_count;
    return true;
}

bool fwi_forest_cull(fwi_forest *forest, const fwi_terrain *terrain, const fwi_streamer *streamer,
                     fwi_culler *culler, const fwi_sight *sight, fwi_frame_arrays *arrays,
                     fw_frame *frame)
{
    tree_pass h = {forest,
                   terrain,
                   &streamer->mesh_table,
                   culler,
                   .horizon = sight->occludes && culler->horizon.ready ? &culler->horizon : NULL,
                   .sight = sight,
                   .arrays = arrays,
                   .seconds = fwi_min(frame->seconds, 1e12)};
    for (fwi_stand_layer *stand_layer = forest->stand_layers;
         stand_layer < forest->stand_layers + forest->stand_layer_count; stand_layer++)
        if (!add_stand_layer(&h, stand_layer,
                             (float)fwi_streamer_range(streamer, &stand_layer->layer)))
            return false;
    return !forest->stand_layer_count || make_batches(&h, frame);
}

bool fw_frame_next_tree(const fw_frame *frame, uint32_t *cursor, const fw_instance **out_tree)
{
    /* A tree that fades between two meshes is in two batches, and only one has a shown[0] of 0. */
    while (*cursor < frame->instance_count && frame->instances[*cursor].shown[0] > 0)
        ++*cursor;
    *out_tree = *cursor < frame->instance_count ? &frame->instances[(*cursor)++] : NULL;
    return *out_tree != NULL;
}
