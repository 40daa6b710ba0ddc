#include "view/forest.h"

#include "base/maths.h"

enum { DISTANCE_BANDS = 32, SORT_KEYS = FWI_FOREST_MESHES * DISTANCE_BANDS };

typedef struct planted {
    float x, y, z; /* x and z from the cell's corner */
    float size, cos_yaw, sin_yaw, brightness;
    uint32_t species;
} planted;

typedef struct cell {
    fwi_boxes boxes;
    planted trees[];
} cell;

typedef struct found {
    fw_instance instance;
    uint32_t key; /* mesh, then distance */
} found;

/* Each tree is charged for its room in a frame too, so that no cull can break the budget. */
#define FRAME_BYTES ((sizeof(found) + sizeof(fw_instance)) * 3 / 2)

typedef struct planting {
    const fw_world *world;
    fw_region region;
    planted *trees;
    uint32_t count;
} planting;

static bool plant(void *user, const fwi_tree *grown)
{
    planting *p = user;
    const fw_tree *tree = &grown->tree;
    p->trees[p->count++] = (planted){.x = (float)(tree->position.x - p->region.x0),
                                     .y = (float)tree->position.y,
                                     .z = (float)(tree->position.z - p->region.z0),
                                     .size = (float)(tree->scale * p->world->desc.trees.height),
                                     .cos_yaw = (float)fwi_cos(tree->yaw),
                                     .sin_yaw = (float)fwi_sin(tree->yaw),
                                     .brightness = grown->brightness,
                                     .species = grown->species};
    return true;
}

static size_t cell_bytes(uint32_t count)
{
    return sizeof(cell) + count * sizeof(planted) + fwi_boxes_bytes(count);
}

static void pack_cell(const planting *p, cell *to, fwi_piece *out)
{
    *out = (fwi_piece){.data = to,
                       .bytes = cell_bytes(p->count) + p->count * FRAME_BYTES,
                       .min_y = INFINITY,
                       .max_y = -INFINITY};
    to->boxes = fwi_boxes_in(to->trees + p->count, p->count);
    for (uint32_t i = 0; i < p->count; i++) {
        const planted t = to->trees[i] = p->trees[i];
        const float radius = t.size * FWI_PLANT_RADIUS;
        const fwi_box box = {{t.x - radius, t.y - t.size * FWI_PLANT_ROOT, t.z - radius},
                             {t.x + radius, t.y + t.size * FWI_PLANT_TOP, t.z + radius}};
        fwi_boxes_add(&to->boxes, &box);
        out->min_y = fwi_minf(out->min_y, box.low[1]);
        out->max_y = fwi_maxf(out->max_y, box.high[1]);
    }
}

static bool build_cell(const void *context, fwi_node_key key, const fwi_piece *parent,
                       fwi_piece *out)
{
    (void)parent;
    const fwi_forest *forest = context;
    const fw_allocator *allocator = &forest->world->desc.allocator;
    const int64_t n = forest->squares;
    planting p = {forest->world, fwi_node_region(&forest->layer, key),
                  fwi_alloc(allocator, (size_t)(n * n) * sizeof(planted)), 0};
    if (!p.trees)
        return false;
    fwi_trees_scatter(forest->world,
                      (fwi_squares){key.x * n, key.z * n, (key.x + 1) * n, (key.z + 1) * n}, plant,
                      &p);
    cell *packed = fwi_alloc_zeroed(allocator, cell_bytes(p.count));
    if (packed)
        pack_cell(&p, packed, out);
    fwi_free(*allocator, p.trees);
    return packed != NULL;
}

bool fwi_forest_init(fwi_forest *forest, const fw_world *world, const fw_view_desc *desc,
                     fwi_ledger *ledger)
{
    const fw_trees_desc *trees = &world->desc.trees;
    const fwi_quality quality = fwi_quality_bounds(desc->quality);

    /* By default, as far as a tree covers some pixels; less where they stand very close. */
    double range = desc->tree_distance;
    if (range == 0)
        range = fwi_min(quality.tree_reach * fwi_min(trees->height, 2 * trees->spacing), 8192);
    range = fwi_min(range, desc->distance);

    int64_t squares = 16;
    while (range > 10 * (double)squares * trees->spacing && squares < 128)
        squares *= 2;
    const double size = (double)squares * trees->spacing;
    const uint32_t most = (uint32_t)(squares * squares);
    *forest =
        (fwi_forest){.layer = {.build = build_cell,
                               .context = forest,
                               .size_x = size,
                               .size_z = size,
                               .margin = trees->height * trees->max_scale * FWI_PLANT_RADIUS / size,
                               .range = range,
                               .optional = true,
                               .largest_piece = cell_bytes(most) + most * FRAME_BYTES},
                     .world = world,
                     .quality = quality,
                     .squares = squares};

    for (uint32_t i = 0; i < FWI_FOREST_MESHES; i++) {
        fw_mesh *mesh = fwi_plant_mesh(&world->desc.allocator, (fwi_species)(i % FWI_SPECIES_COUNT),
                                       i / FWI_SPECIES_COUNT);
        if (!mesh || !fwi_ledger_add(ledger, mesh)) {
            fwi_free(world->desc.allocator, mesh);
            return false;
        }
        forest->mesh_ids[i] = mesh->info.id;
        forest->mesh_bytes += mesh->bytes;
    }
    return true;
}

typedef struct harvest {
    const fwi_terrain *terrain;
    const fwi_horizon *horizon;
    const fwi_node *hint;
    fwi_sight sight;
    float range;
    float fade_from;  /* trees shrink away between here and the range */
    float full_reach; /* in a tree's own heights: where it drops to the second tier */
    float give;       /* how far a tree may move to stand on the drawn ground */
    found *trees;
    uint32_t count;
    uint32_t totals[SORT_KEYS];
} harvest;

static void place(harvest *h, const planted *tree, fw_region region, float arrival)
{
    const fw_vec3 eye = h->sight.eye;
    const double x = region.x0 + tree->x, z = region.z0 + tree->z;
    const float y = fwi_terrain_height(h->terrain, x, z, &h->hint) - (float)FWI_TREE_SINK;
    if (!(fabsf(y - tree->y) <= h->give))
        return; /* the ground here is still too coarse to carry it */

    const float dx = (float)(x - eye.x), dy = (float)(y - eye.y), dz = (float)(z - eye.z);
    const float distance = sqrtf(dx * dx + dy * dy + dz * dz);
    const float left = (h->range - distance) / (h->range - h->fade_from);
    const float size = tree->size * arrival * (float)fwi_ease(left);
    const float radius = size * FWI_PLANT_RADIUS;
    const fwi_box box = {{dx - radius, dy - size * FWI_PLANT_ROOT, dz - radius},
                         {dx + radius, dy + size * FWI_PLANT_TOP, dz + radius}};
    if (size == 0 || fwi_horizon_hides(h->horizon, &box))
        return;

    const float reach = tree->size * h->full_reach;
    const uint32_t tier = (uint32_t)(distance > reach) + (distance > 1.7f * reach);
    const uint32_t band =
        fwi_minu((uint32_t)(sqrtf(distance / h->range) * DISTANCE_BANDS), DISTANCE_BANDS - 1);
    const uint32_t key = (tier * FWI_SPECIES_COUNT + tree->species) * DISTANCE_BANDS + band;
    h->trees[h->count++] =
        (found){{{dx, dy, dz}, size, tree->cos_yaw, tree->sin_yaw, tree->brightness}, key};
    h->totals[key]++;
}

/* The sight's volume as the cell's boxes see it, widened by how far a tree may move. */
static fwi_volume localise(const harvest *h, const fwi_node *node, fw_region region)
{
    const fw_vec3 eye = h->sight.eye;
    const fwi_box box = fwi_node_box(node, node->min_y - h->give, node->max_y + h->give, eye);
    fwi_volume volume = h->sight.volume;
    const int cuts = fwi_frustum_cuts(&volume.frustum, volume.planes, &box);
    volume.planes = cuts == FWI_OUTSIDE ? volume.planes : cuts;
    volume.centre[0] = (float)(eye.x - region.x0);
    volume.centre[1] = (float)eye.y;
    volume.centre[2] = (float)(eye.z - region.z0);
    volume.radius += h->give;
    for (int p = 0; p < FWI_PLANES; p++) {
        float *plane = volume.frustum.planes[p];
        plane[3] += fabsf(plane[1]) * h->give;
        for (int k = 0; k < 3; k++)
            plane[3] -= plane[k] * volume.centre[k];
    }
    return volume;
}

/* A counting sort. It is stable, so culling never changes the order of the trees that remain. */
static void make_batches(fwi_forest *forest, harvest *h, fw_frame *frame)
{
    uint32_t next = 0, batch_count = 0;
    for (uint32_t mesh = 0; mesh < FWI_FOREST_MESHES; mesh++) {
        const uint32_t first = next;
        for (uint32_t key = mesh * DISTANCE_BANDS; key < (mesh + 1) * DISTANCE_BANDS; key++) {
            const uint32_t total = h->totals[key];
            h->totals[key] = next;
            next += total;
        }
        if (next > first)
            forest->batches[batch_count++] =
                (fw_batch){forest->mesh_ids[mesh], first, next - first};
    }
    fw_instance *instances = forest->instances.data;
    for (uint32_t i = 0; i < h->count; i++)
        instances[h->totals[h->trees[i].key]++] = h->trees[i].instance;
    frame->batches = forest->batches;
    frame->batch_count = batch_count;
    frame->instances = instances;
    frame->instance_count = h->count;
}

bool fwi_forest_cull(fwi_forest *forest, const fwi_terrain *terrain, fwi_culler *culler,
                     const fwi_sight *sight, double range, fw_frame *frame)
{
    /* Where trees reach as far as the view, fog hides their end, and they need not shrink. */
    harvest h = {.terrain = terrain,
                 .horizon = &culler->horizon,
                 .sight = *sight,
                 .range = (float)range,
                 .fade_from = (float)(range * (range < terrain->layer.range ? 0.7 : 0.999)),
                 .full_reach = (float)sight->focal_length / forest->quality.full_tree,
                 .give = (float)(range / 40 + 1)};
    h.sight.volume.radius = h.range;

    if (!fwi_culler_begin(culler, &forest->layer))
        return false;
    fwi_culler_gather(culler, &forest->layer, &h.sight, h.give);
    const fwi_visible visible = fwi_culler_end(culler, &h.sight);
    size_t most = 1;
    for (uint32_t i = 0; i < visible.count; i++)
        most += ((const cell *)visible.nodes[i]->piece.data)->boxes.count;
    const size_t per_cell = (size_t)(forest->squares * forest->squares) + FWI_BOX_SLACK;
    if (!fwi_reserve(&culler->allocator, &forest->survivors, per_cell * sizeof(uint32_t)) ||
        !fwi_reserve(&culler->allocator, &forest->found, most * sizeof(found)) ||
        !fwi_reserve(&culler->allocator, &forest->instances, most * sizeof(fw_instance)))
        return false;
    h.trees = forest->found.data;

    uint32_t *survivors = forest->survivors.data;
    for (uint32_t i = 0; i < visible.count; i++) {
        const fwi_node *node = visible.nodes[i];
        const cell *trees = node->piece.data;
        const fw_region region = fwi_node_region(&forest->layer, node->key);
        const fwi_volume volume = localise(&h, node, region);
        const uint32_t count =
            FWI_PICK_KERNEL(culler->simd, fwi_boxes_cull)(&trees->boxes, &volume, survivors);
        for (uint32_t n = 0; n < count; n++)
            place(&h, &trees->trees[survivors[n]], region, node->arrival);
    }
    make_batches(forest, &h, frame);
    return true;
}

size_t fwi_forest_bytes(const fwi_forest *forest)
{
    return forest->mesh_bytes + forest->survivors.size;
}

void fwi_forest_trim(fwi_forest *forest, const fw_allocator *allocator)
{
    const size_t charged =
        forest->layer.bytes / (FRAME_BYTES + sizeof(planted) + sizeof(fwi_box)) * FRAME_BYTES;
    if (forest->found.size + forest->instances.size <= charged + 2 * FRAME_BYTES)
        return;
    fwi_free(*allocator, forest->found.data);
    fwi_free(*allocator, forest->instances.data);
    forest->found = forest->instances = (fwi_buffer){0};
}

void fwi_forest_destroy(fwi_forest *forest, const fw_allocator *allocator)
{
    fwi_free(*allocator, forest->survivors.data);
    fwi_free(*allocator, forest->found.data);
    fwi_free(*allocator, forest->instances.data);
}
