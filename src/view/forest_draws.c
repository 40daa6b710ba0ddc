/*
 * Classes each visible cell as a whole: canopy, which is not loaded at all; billboards; or mixed.
 * Only the trees of mixed cells are looked at one by one.
 */
#include "view/forest.h"

#include "base/maths.h"
#include "world/trees.h"

enum { BANDS = 8, KEYS_PER_MODEL = FW_MODEL_TIERS * 2 * BANDS, LIGHT_TIER = 128 /* triangles */ };

#define NEAR_SHARE 0.3f /* of the distance at which trees become billboards */
/* Half-widths of shadow maps, in tree heights, on which a billboard will do, or nothing. */
#define SMALL_ON_MAP 12
#define SPECK 200
#define SWAY 0.018f /* of a tree's height */

/*
 * The LOD value at which each tier has given way to the next, for a heavy and a light model. The
 * last tier of a light one would look cruder than its billboard, and save little.
 */
static const float tier_ends[2][FW_MODEL_TIERS] = {{0.8f, 0.4f, 0}, {0.8f, 0, 0}};

typedef struct found {
    fw_instance instance;
    uint32_t key; /* model, tier, whether it is fading, distance */
} found;

typedef struct harvest {
    fwi_forest *forest;
    const fwi_terrain *terrain;
    const fwi_ledger *ledger;
    fwi_culler *culler;
    const fwi_node *hint;
    fwi_sight sight;
    double clock;               /* in 65536ths of a second */
    bool light[FW_MAX_SPECIES]; /* by model */
    uint32_t tree_count, batch_count;

    /* Of the present grove. */
    fw_billboard_batch bounds;
    bool undergrowth;
    float usual, far_per_metre;
    float give; /* how far a tree may move to stand on the drawn ground */
} harvest;

/* Close to a sine of an angle in 65536ths of a turn. */
static float wave(double angle)
{
    const float t = (float)((int32_t)((int64_t)angle & 0xffff) - 0x8000) * 0x1p-16f;
    return t * (8 - 16 * fabsf(t));
}

/* Gusts roll through from the west, and each tree rocks in them at a pace of its own. */
static void sway(const harvest *h, double x, const fwi_cell_tree *tree, fw_instance *out)
{
    const float strength = SWAY * out->lod * (0.65f + 0.35f * wave(h->clock * 0.11 - x * 720));
    const float east = wave(h->clock * tree->pace + tree->phase);
    out->sway[0] = strength * east;
    out->sway[1] = strength * east * (fabsf(east) - 0.6f);
}

static float share_of(float lod, float end)
{
    return fwi_minf((lod - end) * (1 / FW_LOD_FADE), 1);
}

/* The tree is the next of those found. While it fades between two tiers, it is also the one after.
 */
static void add_tiers(harvest *h, found *tree, float lod, uint32_t model)
{
    const float *ends = tier_ends[h->light[model]];
    const uint32_t tier = (uint32_t)(lod <= ends[0]) + (lod <= ends[1]);
    const float share = share_of(lod, ends[tier]);
    tree->instance.shown[1] = share;
    tree->key = model * KEYS_PER_MODEL + (2 * tier + (share < 1)) * BANDS +
                (uint32_t)((1 - lod) * (BANDS - 1));
    h->tree_count++;
    if (share < 1 && ends[tier] > 0) {
        tree[1] = *tree;
        tree[1].instance.shown[0] = share;
        tree[1].instance.shown[1] = 1;
        tree[1].key += 2 * BANDS;
        h->tree_count++;
    }
}

static void place(harvest *h, const fwi_cell_tree *tree, const fwi_drawn_cell *cell,
                  const float offset[3])
{
    const fw_billboard_batch *b = &h->bounds;
    const float dx = tree->x + offset[0], dz = tree->z + offset[2];
    float dy = tree->y + offset[1];
    const fwi_species *species = &h->forest->world->flora.species[tree->species];
    const float distance = sqrtf(dx * dx + dy * dy + dz * dz);
    float size = tree->size;
    if (distance > b->shrink_from)
        size *= (float)fwi_ease((b->end - distance) / (b->end - b->shrink_from));
    const float reach = size * h->forest->reaches[tree->species];
    const float lod = fwi_minf((b->lod_far - distance) / (b->lod_far - b->lod_near), 1);
    if (size == 0 || lod <= 0)
        return;

    if (h->terrain) {
        const float ground =
            fwi_terrain_height(h->terrain, cell->x + tree->x, cell->z + tree->z, &h->hint);
        const float shift = ground - (float)FWI_TREE_SINK + tree->lift - tree->y;
        if (!(fabsf(shift) <= h->give))
            return; /* the ground here is still too coarse to carry it */
        dy += shift;
    }
    if (h->culler->horizon.ready &&
        fwi_horizon_hides(&h->culler->horizon,
                          &(fwi_box){{dx - reach, dy + size / 2 - reach, dz - reach},
                                     {dx + reach, dy + 1.02f * size, dz + reach}}))
        return;

    found *next = (found *)h->forest->found.data + h->tree_count;
    next->instance = (fw_instance){.id = tree->id,
                                   .offset = {dx, dy, dz},
                                   .scale = size,
                                   .cos_yaw = (float)tree->cos_yaw * (1.0f / INT16_MAX),
                                   .sin_yaw = (float)tree->sin_yaw * (1.0f / INT16_MAX),
                                   .brightness = (float)tree->brightness / 128,
                                   .lod = lod,
                                   .undergrowth = h->undergrowth};
    if (h->forest->wind && tree->pace > 0)
        sway(h, cell->x + tree->x, tree, &next->instance);
    add_tiers(h, next, lod, species->model);
}

/* The sight's volume as boxes see it that are `offset` from the eye, and may move up or down. */
static fwi_volume localise(const harvest *h, const float offset[3], float radius, float give)
{
    fwi_volume volume = h->sight.volume;
    volume.radius = radius;
    for (int k = 0; k < 3; k++)
        volume.centre[k] = -offset[k];
    for (int p = 0; p < FWI_PLANES; p++) {
        float *plane = volume.frustum.planes[p];
        plane[3] += fabsf(plane[1]) * give + plane[0] * offset[0] + plane[1] * offset[1] +
                    plane[2] * offset[2];
    }
    return volume;
}

/* Lists the trees of a box that are near enough, and whose spheres are within the four sides. */
static uint32_t sift(const harvest *h, const fwi_cell_tree *trees, uint32_t count,
                     const fwi_volume *volume, uint8_t out[restrict FWI_TREES_PER_BOX])
{
    /* Columns of a fixed length, which the compiler tests a vector at a time. */
    float x[FWI_TREES_PER_BOX], y[FWI_TREES_PER_BOX], z[FWI_TREES_PER_BOX], rise[FWI_TREES_PER_BOX],
        reach[FWI_TREES_PER_BOX];
    for (uint32_t i = 0; i < FWI_TREES_PER_BOX; i++) {
        const fwi_cell_tree *t = &trees[fwi_minu(i, count - 1)];
        x[i] = t->x;
        y[i] = t->y;
        z[i] = t->z;
        rise[i] = t->size / 2;
        reach[i] = t->size * h->forest->reaches[t->species];
    }
    const float(*planes)[4] = volume->frustum.planes;
    const int32_t all = !volume->planes;
    int32_t passes[FWI_TREES_PER_BOX];
    for (uint32_t i = 0; i < FWI_TREES_PER_BOX; i++) {
        const float dx = x[i] - volume->centre[0], dy = y[i] - volume->centre[1],
                    dz = z[i] - volume->centre[2];
        float least = INFINITY;
        for (int p = 0; p < 4; p++)
            least = fwi_minf(least, planes[p][0] * x[i] + planes[p][1] * (y[i] + rise[i]) +
                                        planes[p][2] * z[i] + planes[p][3]);
        passes[i] = (dx * dx + dy * dy + dz * dz < volume->radius * volume->radius) &
                    ((least >= -reach[i]) | all);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        out[kept] = (uint8_t)i;
        kept += (uint32_t)passes[i];
    }
    return kept;
}

static bool pick_near_trees(harvest *h, const fwi_drawn_cell *drawn, const float offset[3])
{
    fwi_forest *forest = h->forest;
    const fwi_cell *cell = drawn->cell;
    const fw_allocator *allocator = &h->culler->allocator;
    if (!fwi_reserve(allocator, &forest->survivors,
                     (cell->boxes.count + FWI_BOX_SLACK) * sizeof(uint32_t)))
        return false;
    uint32_t *survivors = forest->survivors.data;
    const fwi_volume volume = localise(h, offset, h->bounds.lod_far, h->give);
    const uint32_t count =
        FWI_PICK_KERNEL(h->culler->simd, fwi_boxes_cull)(&cell->boxes, &volume, survivors);
    for (uint32_t n = 0; n < count; n++) {
        const uint32_t first = survivors[n] * FWI_TREES_PER_BOX;
        if (!fwi_reserve(allocator, &forest->found,
                         ((size_t)h->tree_count + 2 * FWI_TREES_PER_BOX) * sizeof(found)))
            return false;
        uint8_t kept[FWI_TREES_PER_BOX] = {0};
        const uint32_t kept_count =
            sift(h, &cell->trees[first], fwi_minu(FWI_TREES_PER_BOX, cell->count - first), &volume,
                 kept);
        for (uint32_t i = 0; i < kept_count; i++)
            place(h, &cell->trees[first + kept[i]], drawn, offset);
    }
    return true;
}

static bool add_billboards(harvest *h, const fwi_drawn_cell *drawn, const float offset[3])
{
    fwi_buffer *batches = &h->forest->billboards;
    for (uint32_t done = 0, mesh = drawn->mesh; done < drawn->count; done += FWI_MESH_BILLBOARDS) {
        if (!fwi_reserve(&h->culler->allocator, batches,
                         (h->batch_count + 1) * sizeof(fw_billboard_batch)))
            return false;
        fw_billboard_batch *batch = (fw_billboard_batch *)batches->data + h->batch_count++;
        *batch = h->bounds;
        batch->mesh = mesh = done ? fwi_ledger_next(h->ledger, mesh) : mesh;
        batch->count = fwi_minu(drawn->count - done, FWI_MESH_BILLBOARDS);
        for (int k = 0; k < 3; k++)
            batch->offset[k] = offset[k];
    }
    return true;
}

/* `box` is relative to the eye. */
static bool add_cell(harvest *h, const fwi_drawn_cell *drawn, fwi_box box)
{
    float nearest = 0, farthest = 0;
    for (int k = 0; k < 3; k++) {
        const float gap = fwi_maxf(fwi_maxf(box.low[k], -box.high[k]), 0),
                    span = fwi_maxf(-box.low[k], box.high[k]);
        nearest += gap * gap;
        farthest += span * span;
    }
    /* A giant keeps its own cell in meshes from farther away, and no other. */
    fw_billboard_batch *b = &h->bounds;
    b->lod_far = fwi_maxf(h->usual, drawn->tallest) * h->far_per_metre;
    b->lod_near = NEAR_SHARE * b->lod_far;
    if (h->culler->horizon.ready) {
        box.low[1] -= h->give + b->sink * b->end;
        box.high[1] += nearest < b->lod_far * b->lod_far ? h->give : 0;
        if (fwi_horizon_hides(&h->culler->horizon, &box))
            return true;
    }
    const fw_vec3 eye = h->sight.eye;
    const float offset[3] = {(float)(drawn->x - eye.x), (float)-eye.y, (float)(drawn->z - eye.z)};
    const float fade_from = b->lod_far - FW_LOD_FADE * (b->lod_far - b->lod_near);
    return (nearest >= b->lod_far * b->lod_far || pick_near_trees(h, drawn, offset)) &&
           (farthest <= fade_from * fade_from || b->end <= fade_from ||
            add_billboards(h, drawn, offset));
}

static bool add_grove(harvest *h, fwi_grove *grove, float range)
{
    const fwi_forest *forest = h->forest;
    const float focal = (float)forest->focal_length;
    h->usual = grove->usual;
    h->far_per_metre = focal / forest->quality.tallest_billboard;
    if (h->sight.parallel > grove->tallest * SPECK)
        return true;
    if (h->sight.parallel > grove->tallest * SMALL_ON_MAP)
        h->far_per_metre = 1e-3f;

    /* Where trees reach as far as the view, fog hides their end, and they need not shrink. */
    h->bounds = (fw_billboard_batch){

        .shrink_from = range * (range < forest->distance ? 0.75f : 0.999f),
        .end = range,
        .least_size =
            grove->fixed_range > 0 ? 0 : fwi_smallest_tree(&forest->quality, grove->stand) / focal,
        .sink = 0.4f * forest->quality.height_error / focal};
    h->undergrowth = grove->stand > 0;
    h->give = fwi_minf((float)grove->tallest * h->far_per_metre, range) / 40 + 1;
    fwi_culler *culler = h->culler;
    if (!fwi_grove_index(grove, h->sight.eye) ||
        !fwi_reserve(&culler->allocator, &culler->survivors,
                     (grove->boxes.count + FWI_BOX_SLACK) * sizeof(uint32_t)))
        return false;

    const fw_vec3 away = fwi_along(grove->anchor, h->sight.eye, -1);
    const float offset[3] = {(float)away.x, (float)away.y, (float)away.z};
    const fwi_volume volume = localise(h, offset, range, h->give + h->bounds.sink * range);
    uint32_t *survivors = culler->survivors.data;
    const uint32_t count =
        FWI_PICK_KERNEL(culler->simd, fwi_boxes_cull)(&grove->boxes, &volume, survivors);
    for (uint32_t i = 0; i < count; i++) {
        fwi_box box = fwi_boxes_at(&grove->boxes, survivors[i]);
        for (int k = 0; k < 3; k++) {
            box.low[k] += offset[k];
            box.high[k] += offset[k];
        }
        if (!add_cell(h, (const fwi_drawn_cell *)grove->index.data + survivors[i], box))
            return false;
    }
    return true;
}

/* A counting sort. It is stable, so culling never changes the order of the trees that remain. */
static bool make_batches(harvest *h, fw_frame *frame)
{
    fwi_forest *forest = h->forest;
    const found *trees = forest->found.data;
    uint32_t starts[FW_MAX_SPECIES * KEYS_PER_MODEL + 1], count = 0;
    const uint32_t keys = forest->models.count * KEYS_PER_MODEL;
    memset(starts, 0, (keys + 1) * sizeof *starts);
    for (uint32_t i = 0; i < h->tree_count; i++)
        starts[trees[i].key + 1]++;
    for (uint32_t key = 0; key < keys; key++)
        starts[key + 1] += starts[key];

    for (uint32_t key = 0; key < keys; key += BANDS) {
        fw_batch batch = {
            forest->models.mesh_ids[key / KEYS_PER_MODEL][key % KEYS_PER_MODEL / (2 * BANDS)],
            starts[key], starts[key + BANDS] - starts[key], key / BANDS & 1};
        for (; batch.instance_count && batch.mesh != FWI_NO_MESH;
             batch.mesh = fwi_ledger_next(h->ledger, batch.mesh)) {
            if (!fwi_reserve(&h->culler->allocator, &forest->batches,
                             (count + 32) / 32 * 32 * sizeof batch))
                return false;
            ((fw_batch *)forest->batches.data)[count++] = batch;
        }
    }
    if (!fwi_reserve(&h->culler->allocator, &forest->instances,
                     forest->found.size / sizeof(found) * sizeof(fw_instance)))
        return false;
    fw_instance *instances = forest->instances.data;
    for (uint32_t i = 0; i < h->tree_count; i++)
        instances[starts[trees[i].key]++] = trees[i].instance;
    frame->batches = forest->batches.data;
    frame->batch_count = count;
    frame->instances = instances;
    frame->instance_count = h->tree_count;
    frame->billboards = forest->billboards.data;
    frame->billboard_count = h->batch_count;
    return true;
}

bool fwi_forest_cull(fwi_forest *forest, const fwi_terrain *terrain, const fwi_streamer *streamer,
                     fwi_culler *culler, const fwi_sight *sight, fw_frame *frame)
{
    harvest h = {forest, terrain,         &streamer->ledger,
                 culler, .sight = *sight, .clock = frame->seconds * 65536};
    for (uint32_t i = 0; i < forest->models.count; i++)
        h.light[i] = forest->world->flora.models[i]->shown.index_counts[1] <= 3 * LIGHT_TIER;
    for (fwi_grove *grove = forest->groves; grove < forest->groves + forest->grove_count; grove++)
        if (!add_grove(&h, grove, (float)fwi_streamer_range(streamer, &grove->layer)))
            return false;
    return !forest->grove_count || make_batches(&h, frame);
}

bool fw_frame_next_tree(const fw_frame *frame, uint32_t *cursor, const fw_instance **out_tree)
{
    /* A tree that is fading between two meshes is in two batches, and only one starts at 0. */
    while (*cursor < frame->instance_count && frame->instances[*cursor].shown[0] > 0)
        ++*cursor;
    *out_tree = *cursor < frame->instance_count ? &frame->instances[(*cursor)++] : NULL;
    return *out_tree != NULL;
}
